//! Cuts a batch into blocks whose intermediate values fit on the stack and in the L1 cache.
//!
//! The outermost combinator does the cutting. Those inside it get a batch that already fits, and
//! pass it straight on.

use crate::batch::{Batch, Layout, advance};
use crate::lanes::{Lanes, MAX_LANES, vectorised, with_lanes};
use crate::point_list::PointList;
use crate::{NoiseFn, NoiseGradient};
use core::array;

/// The most samples in a block of a grid.
pub(crate) const BLOCK: usize = 4096;
/// The most points in a block of a list, and the most coordinates on one axis of a grid's block.
pub(crate) const RUN: usize = 256;
/// A middling block, which has room for a patch of 33² samples with a margin. It affects only speed.
const PATCH: usize = 1280;
/// The width of a tile cut from a wide grid. Square tiles share the most work among samples.
const TILE_WIDTH: usize = 64;
/// Grids up to this wide are cut into whole rows, which needs no copy. It takes in a chunk of
/// 129 samples with a margin.
const BAND_WIDTH: usize = 160;

/// Calls `fill` on blocks that together cover `batch`.
#[track_caller]
pub(crate) fn for_each_block<const D: usize>(
    batch: Batch<'_, D>,
    out: &mut [f32],
    fill: &mut dyn FnMut(Batch<'_, D>, &mut [f32]),
) {
    batch.assert_fits(out);
    match batch.layout {
        _ if out.is_empty() => {}
        Layout::List(list) => {
            for (start, out) in (0..).step_by(RUN).zip(out.chunks_mut(RUN)) {
                fill(batch.with_layout(Layout::List(list.slice(start..start + out.len()))), out);
            }
        }
        Layout::Grid(axes) if out.len() <= BLOCK && axes.iter().all(|axis| axis.len() <= RUN) => {
            fill(batch, out);
        }
        Layout::Grid(axes)
            if D > 2
                && axes[0].len() * axes[1].len() <= BLOCK
                && axes[..2].iter().all(|axis| axis.len() <= RUN) =>
        {
            cut_slabs(axes, out, &mut |axes, out| fill(batch.with_layout(Layout::Grid(axes)), out));
        }
        Layout::Grid(axes) => {
            let mut cursor = [0; D];
            let rows = axes.get(1).map_or(1, |axis| axis.len());
            for out in out.chunks_mut(axes[0].len() * rows) {
                let plane =
                    array::from_fn(|a| if a < 2 { axes[a] } else { &axes[a][cursor[a]..][..1] });
                cut_plane(plane, out, &mut |axes, out| {
                    fill(batch.with_layout(Layout::Grid(axes)), out);
                });
                advance(&mut cursor, &axes, 2);
            }
        }
    }
}

type FillGrid<'a, const D: usize> = dyn FnMut([&[f64]; D], &mut [f32]) + 'a;

/// Cuts a grid of small planes, such as a chunk of voxels, into slabs of as many as fit a block.
/// The planes of a slab share their lattice cells, and one call to each source.
fn cut_slabs<const D: usize>(axes: [&[f64]; D], out: &mut [f32], fill: &mut FillGrid<'_, D>) {
    let plane = axes[0].len() * axes[1].len();
    let (depth, mut cursor) = ((BLOCK / plane).min(RUN), [0; D]);
    for volume in out.chunks_mut(plane * axes[2].len()) {
        for (zs, out) in axes[2].chunks(depth).zip(volume.chunks_mut(plane * depth)) {
            let slab = array::from_fn(|a| match a {
                0 | 1 => axes[a],
                2 => zs,
                _ => &axes[a][cursor[a]..][..1],
            });
            fill(slab, out);
        }
        advance(&mut cursor, &axes, 3);
    }
}

fn cut_plane<const D: usize>(plane: [&[f64]; D], out: &mut [f32], fill: &mut FillGrid<'_, D>) {
    let width = plane[0].len();
    let tile_width = if width <= BAND_WIDTH { width } else { TILE_WIDTH };
    let tile_height = (BLOCK / tile_width).min(RUN);
    let bands = out.chunks_mut(width * tile_height).enumerate().map(|(index, out)| {
        let mut band = plane;
        if let Some(ys) = band.get_mut(1) {
            *ys = &ys[index * tile_height..][..out.len() / width];
        }
        (band, out)
    });
    if tile_width == width {
        return bands.for_each(|(band, out)| fill(band, out));
    }
    with_scratch(BLOCK, |scratch| {
        for (mut tile, out) in bands {
            for (column, xs) in plane[0].chunks(tile_width).enumerate() {
                let values = &mut scratch[..xs.len() * (out.len() / width)];
                tile[0] = xs;
                fill(tile, values);
                for (out, values) in out.chunks_mut(width).zip(values.chunks(xs.len())) {
                    out[column * tile_width..][..xs.len()].copy_from_slice(values);
                }
            }
        }
    });
}

/// Calls `f` with a buffer on the stack for `len` values, or for the largest block if that is less.
pub(crate) fn with_scratch(len: usize, f: impl FnOnce(&mut [f32])) {
    /// Aligned to a cache line, so that no vector straddles two.
    #[repr(align(64))]
    struct Aligned<const N: usize>([f32; N]);

    #[inline(never)]
    fn lend<const N: usize>(len: usize, f: impl FnOnce(&mut [f32])) {
        f(&mut Aligned([0.0; N]).0[..len.min(N)]);
    }

    // Safe code has to zero the whole array, so a small block gets a small one.
    match len {
        ..=RUN => lend::<RUN>(len, f),
        _ if len <= PATCH => lend::<PATCH>(len, f),
        _ => lend::<BLOCK>(len, f),
    }
}

/// Hands `fill` the positions of `batch` as runs of points that it may change, each with the index
/// of its first point and its part of `out`.
#[inline(never)]
pub(crate) fn for_each_run<T, const D: usize>(
    batch: Batch<'_, D>,
    out: &mut [T],
    mut fill: impl FnMut(usize, &mut [[f64; D]], &mut [T]),
) {
    batch.assert_fits(out);
    let mut points = [[0.0; D]; RUN];
    for (index, out) in out.chunks_mut(RUN).enumerate() {
        let points = &mut points[..out.len()];
        batch.copy_points(index * RUN, points);
        fill(index * RUN, points, out);
    }
}

/// The positions of `block`, each coordinate times its axis's `factor` plus its `shift`, kept in
/// `buffer`. A grid stays a grid.
pub(crate) fn stretch_block<'a, const D: usize>(
    block: Batch<'a, D>,
    factor: [f64; D],
    shift: [f64; D],
    buffer: &'a mut [[f64; D]; RUN],
) -> Batch<'a, D> {
    block.with_layout(match block.layout {
        Layout::List(PointList::Points(points)) => {
            stretch(points, factor, shift, buffer);
            Layout::List(PointList::Points(&buffer[..points.len()]))
        }
        Layout::List(PointList::Axes(axes)) => {
            Layout::List(PointList::Axes(stretch_axes(axes, factor, shift, buffer)))
        }
        Layout::List(PointList::AxesF32(axes)) => {
            Layout::List(PointList::Axes(stretch_axes(axes, factor, shift, buffer)))
        }
        Layout::Grid(axes) => Layout::Grid(stretch_axes(axes, factor, shift, buffer)),
    })
}

#[inline(never)]
fn stretch_axes<'a, T: Copy + Into<f64>, const D: usize>(
    axes: [&[T]; D],
    factor: [f64; D],
    shift: [f64; D],
    buffer: &'a mut [[f64; D]; RUN],
) -> [&'a [f64]; D] {
    let (lists, _) = buffer.as_flattened_mut().as_chunks_mut::<RUN>();
    vectorised(
        #[inline(always)]
        || {
            for (a, list) in lists.iter_mut().enumerate() {
                for (moved, &at) in list.iter_mut().zip(axes[a]) {
                    *moved = at.into() * factor[a] + shift[a];
                }
            }
        },
    );
    let lists = &*lists;
    array::from_fn(|a| &lists[a][..axes[a].len()])
}

#[inline(never)]
fn stretch<const D: usize>(
    points: &[[f64; D]],
    factor: [f64; D],
    shift: [f64; D],
    out: &mut [[f64; D]],
) {
    // The coordinates are taken as they lie. Given one point at a time, the compiler would sort them by
    // axis and back, which takes longer than the arithmetic.
    let (factors, shifts, out) =
        ([factor; MAX_LANES], [shift; MAX_LANES], &mut out[..points.len()]);
    let done = with_lanes!(l => {
        stretch_vectors(l, points, [factors.as_flattened(), shifts.as_flattened()], out)
    });
    for (moved, point) in out[done..].iter_mut().zip(&points[done..]) {
        for a in 0..D {
            moved[a] = point[a] * factor[a] + shift[a];
        }
    }
}

/// Does as many points as fill whole vectors, and says how many that is.
#[inline(always)]
fn stretch_vectors<L: Lanes, const D: usize>(
    l: L,
    points: &[[f64; D]],
    [factors, shifts]: [&[f64]; 2],
    out: &mut [[f64; D]],
) -> usize {
    for (moved, points) in out.chunks_exact_mut(L::LEN).zip(points.chunks_exact(L::LEN)) {
        for vector in 0..D {
            let at = vector * L::LEN;
            let scaled = l.load_wide(&points.as_flattened()[at..]) * l.load_wide(&factors[at..]);
            l.store_wide(scaled + l.load_wide(&shifts[at..]), &mut moved.as_flattened_mut()[at..]);
        }
    }
    points.len() - points.len() % L::LEN
}

/// Fills `out` from `source`, at each position of `batch` as `place` moves it.
#[inline(never)]
pub(crate) fn fill_placed<const D: usize, const E: usize>(
    source: &dyn NoiseFn<E>,
    batch: Batch<'_, D>,
    out: &mut [f32],
    place: impl Fn([f64; D]) -> [f64; E],
) {
    let mut placed = [[0.0; E]; RUN];
    for_each_run(batch, out, |_, points, out| {
        for (placed, &point) in placed.iter_mut().zip(&*points) {
            *placed = place(point);
        }
        source.fill(batch.with_points(&placed[..out.len()]), out);
    });
}

/// Hands `fill` the positions of `batch` as runs of points that it may change, each with its part of
/// both outputs.
pub(crate) fn for_each_gradient_run<const D: usize>(
    batch: Batch<'_, D>,
    values: &mut [f32],
    gradients: &mut [[f32; D]],
    mut fill: impl FnMut(&mut [[f64; D]], &mut [f32], &mut [[f32; D]]),
) {
    batch.assert_fits(gradients);
    for_each_run(batch, values, |start, points, values| {
        fill(points, values, &mut gradients[start..][..values.len()]);
    });
}

/// The values and gradients of one noise at a run of points.
pub(crate) struct GradientRun<const D: usize> {
    values: [f32; RUN],
    gradients: [[f32; D]; RUN],
}

impl<const D: usize> GradientRun<D> {
    pub(crate) const ZERO: Self = Self { values: [0.0; RUN], gradients: [[0.0; D]; RUN] };

    /// Evaluates `source` at up to [`RUN`] positions.
    pub(crate) fn fill(&mut self, source: &impl NoiseGradient<D>, run: Batch<'_, D>) {
        source.fill_gradient(run, &mut self.values[..run.len()], &mut self.gradients[..run.len()]);
    }

    pub(crate) fn get(&self, index: usize) -> (f32, [f32; D]) {
        (self.values[index], self.gradients[index])
    }
}

/// [`fill_placed`] with gradients, which `pull_back` takes from the source's axes to the batch's.
pub(crate) fn fill_placed_gradient<const D: usize, const E: usize>(
    source: &impl NoiseGradient<E>,
    batch: Batch<'_, D>,
    values: &mut [f32],
    gradients: &mut [[f32; D]],
    place: impl Fn([f64; D]) -> [f64; E],
    pull_back: impl Fn([f32; E]) -> [f32; D],
) {
    let (mut placed, mut slopes) = ([[0.0; E]; RUN], [[0.0; E]; RUN]);
    for_each_gradient_run(batch, values, gradients, |points, values, gradients| {
        for (placed, &point) in placed.iter_mut().zip(&*points) {
            *placed = place(point);
        }
        let run = batch.with_points(&placed[..points.len()]);
        source.fill_gradient(run, values, &mut slopes[..points.len()]);
        for (gradient, &slope) in gradients.iter_mut().zip(&slopes) {
            *gradient = pull_back(slope);
        }
    });
}
