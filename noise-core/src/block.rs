//! Cuts a batch into blocks whose intermediate values fit on the stack and in the L1 cache.
//!
//! The outermost combinator does the cutting. Those inside it get a batch that already fits, and
//! pass it straight on.

use crate::NoiseFn;
use crate::batch::{Batch, Layout, advance};
use crate::lanes::with_lanes;
use core::array;

/// The most samples in a block of a grid.
pub(crate) const BLOCK: usize = 4096;
/// The most points in a block of a list, and the most coordinates on one axis of a grid's block.
pub(crate) const RUN: usize = 256;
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
        Layout::Points(points) => {
            for (points, out) in points.chunks(RUN).zip(out.chunks_mut(RUN)) {
                fill(batch.with_layout(Layout::Points(points)), out);
            }
        }
        Layout::Grid(axes) if out.len() <= BLOCK && axes.iter().all(|axis| axis.len() <= RUN) => {
            fill(batch, out);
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

/// Lends `f` room for `len` values, or for the largest block if that is less.
pub(crate) fn with_scratch(len: usize, f: impl FnOnce(&mut [f32])) {
    /// Aligned to a cache line, so that no vector straddles two.
    #[repr(align(64))]
    struct Aligned<const N: usize>([f32; N]);

    #[inline(never)]
    fn lend<const N: usize>(len: usize, f: impl FnOnce(&mut [f32])) {
        f(&mut Aligned([0.0; N]).0[..len.min(N)]);
    }

    // Safe code has to clear the room it takes, so small blocks take little.
    if len <= RUN { lend::<RUN>(len, f) } else { lend::<BLOCK>(len, f) }
}

/// Hands `fill` the positions of `batch` as runs of points that it may change, each with the index
/// of its first point and its part of `out`.
#[inline(never)]
pub(crate) fn for_each_run<const D: usize>(
    batch: Batch<'_, D>,
    out: &mut [f32],
    mut fill: impl FnMut(usize, &mut [[f64; D]], &mut [f32]),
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
/// `room`. A grid stays a grid.
pub(crate) fn stretch_block<'a, const D: usize>(
    block: Batch<'_, D>,
    factor: [f64; D],
    shift: [f64; D],
    room: &'a mut [[f64; D]; RUN],
) -> Batch<'a, D> {
    block.with_layout(match block.layout {
        Layout::Points(points) => {
            stretch(points, factor, shift, room);
            Layout::Points(&room[..points.len()])
        }
        Layout::Grid(axes) => {
            let (lists, _) = room.as_flattened_mut().as_chunks_mut::<RUN>();
            for (a, list) in lists.iter_mut().enumerate() {
                stretch(axes[a].as_chunks().0, [factor[a]], [shift[a]], list.as_chunks_mut().0);
            }
            let lists = &*lists;
            Layout::Grid(array::from_fn(|a| &lists[a][..axes[a].len()]))
        }
    })
}

#[inline(never)]
fn stretch<const D: usize>(
    points: &[[f64; D]],
    factor: [f64; D],
    shift: [f64; D],
    out: &mut [[f64; D]],
) {
    with_lanes!(_lanes => {
        for (moved, point) in out.iter_mut().zip(points) {
            for a in 0..D {
                moved[a] = point[a] * factor[a] + shift[a];
            }
        }
    });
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
        source.fill(batch.with_layout(Layout::Points(&placed[..out.len()])), out);
    });
}
