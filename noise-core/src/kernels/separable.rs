//! Interpolation between the corners of a square lattice, one axis at a time.
//!
//! Each corner holds a linear function: a slope along each axis for Perlin noise, a constant for
//! value noise. Folding an axis blends two such functions into one of the remaining axes. Axis 1,
//! which runs down a grid's rows, is folded last. So a grid folds the other axes once for each
//! lattice row, and spends six operations on a sample, while a lone point does the very same
//! operations and gets the same bits.

use super::kernel::vector_starts;
use super::lattice::Lattice;
use crate::batch::advance;
use crate::lanes::{Lanes, MAX_LANES, Scalar, lerp};

/// Rows of a grid that are located at a time.
const BAND: usize = u64::BITS as usize;
/// Vectors of columns that go down a band side by side.
const STRIP: usize = 4;

pub(super) trait Separable<const D: usize> {
    /// Whether corners have slopes. If not, they have a value, in entry 0.
    const SLOPED: bool;

    fn lattice(&self) -> &Lattice<D>;

    fn corner<L: Lanes>(l: L, hash: L::Word) -> [L::Float; D];
}

/// A position between two lattice planes.
#[derive(Clone, Copy)]
struct Axis<L: Lanes> {
    hashes: [L::Word; 2],
    weights: Weights<L>,
}

#[derive(Clone, Copy)]
struct Weights<L: Lanes> {
    /// The share of the far plane.
    fade: L::Float,
    /// Each plane's share times the signed distance from it: what its slope is multiplied by.
    levers: [L::Float; 2],
}

/// The noise on a lattice row, once all other axes are folded.
#[derive(Clone, Copy)]
struct Row<L: Lanes> {
    value: L::Float,
    slope: L::Float,
}

/// Perlin's quintic, whose first and second derivatives are zero at both ends.
#[inline(always)]
fn fade<L: Lanes>(t: L::Float) -> L::Float {
    t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

#[inline(always)]
fn locate<L: Lanes, const D: usize>(l: L, lattice: &Lattice<D>, a: usize, at: L::Wide) -> Axis<L> {
    let place = lattice.locate(l, a, at);
    let (t, fade) = (place.fraction, fade::<L>(place.fraction));
    let product = t * fade;
    let weights = Weights { fade, levers: [t - product, product - fade] };
    Axis { hashes: lattice.hashes(l, a, place.cell, 0), weights }
}

#[inline(always)]
fn locate_all<L: Lanes, const D: usize>(
    l: L,
    lattice: &Lattice<D>,
    point: [L::Wide; D],
) -> [Axis<L>; D] {
    let mut axes = [locate(l, lattice, 0, point[0]); D];
    axes[1] = locate(l, lattice, 1, point[1]);
    if D > 2 {
        axes[2] = locate(l, lattice, 2, point[2]);
    }
    if D > 3 {
        axes[3] = locate(l, lattice, 3, point[3]);
    }
    axes
}

/// Folds axis `a`. Entry 0 of a function is its value, once axis 0 is folded; the rest are slopes.
#[inline(always)]
fn fold<L: Lanes, K: Separable<D>, const D: usize>(
    a: usize,
    near: [L::Float; D],
    far: [L::Float; D],
    weights: &Weights<L>,
) -> [L::Float; D] {
    let mut folded = near;
    for entry in 0..D {
        folded[entry] = lerp::<L>(near[entry], far[entry], weights.fade);
    }
    if K::SLOPED {
        let rise = near[a] * weights.levers[0] + far[a] * weights.levers[1];
        folded[0] = if a == 0 { rise } else { folded[0] + rise };
    }
    folded
}

#[inline(always)]
fn fold_x<L: Lanes, K: Separable<D>, const D: usize>(
    l: L,
    x: &Axis<L>,
    hash: L::Word,
) -> [L::Float; D] {
    let (near, far) = (K::corner(l, x.hashes[0] * hash), K::corner(l, x.hashes[1] * hash));
    fold::<L, K, D>(0, near, far, &x.weights)
}

#[inline(always)]
fn fold_xz<L: Lanes, K: Separable<D>, const D: usize>(
    l: L,
    x: &Axis<L>,
    z: &Axis<L>,
    hash: L::Word,
) -> [L::Float; D] {
    let near = fold_x::<L, K, D>(l, x, z.hashes[0] * hash);
    let far = fold_x::<L, K, D>(l, x, z.hashes[1] * hash);
    fold::<L, K, D>(2, near, far, &z.weights)
}

/// The lattice row with `hash`, at `x` and at the third and fourth of `axes`.
#[inline(always)]
fn row<L: Lanes, K: Separable<D>, const D: usize>(
    l: L,
    x: &Axis<L>,
    axes: &[Axis<L>; D],
    hash: L::Word,
) -> Row<L> {
    let folded = match D {
        2 => fold_x::<L, K, D>(l, x, hash),
        3 => fold_xz::<L, K, D>(l, x, &axes[2], hash),
        _ => {
            let near = fold_xz::<L, K, D>(l, x, &axes[2], axes[3].hashes[0] * hash);
            let far = fold_xz::<L, K, D>(l, x, &axes[2], axes[3].hashes[1] * hash);
            fold::<L, K, D>(3, near, far, &axes[3].weights)
        }
    };
    Row { value: folded[0], slope: folded[1] }
}

#[inline(always)]
fn between<L: Lanes>(sloped: bool, near: &Row<L>, far: &Row<L>, weights: &Weights<L>) -> L::Float {
    let value = lerp::<L>(near.value, far.value, weights.fade);
    if sloped {
        value + (near.slope * weights.levers[0] + far.slope * weights.levers[1])
    } else {
        value
    }
}

#[inline(always)]
pub(super) fn evaluate<L: Lanes, K: Separable<D>, const D: usize>(
    l: L,
    kernel: &K,
    point: [L::Wide; D],
) -> L::Float {
    let axes = locate_all(l, kernel.lattice(), point);
    let near = row::<L, K, D>(l, &axes[0], &axes, axes[1].hashes[0]);
    let far = row::<L, K, D>(l, &axes[0], &axes, axes[1].hashes[1]);
    between(K::SLOPED, &near, &far, &axes[1].weights)
}

/// Up to [`BAND`] rows of a grid, located on the lattice.
#[repr(C, align(64))]
struct Band {
    /// With room to compare the last row with a next.
    hashes: [[u32; BAND + MAX_LANES]; 2],
    fade: [f32; BAND],
    levers: [[f32; BAND]; 2],
    /// Bit `y` is set if row `y` is the last in its lattice cell, or in the band.
    ends: u64,
}

impl Band {
    #[inline(always)]
    fn locate<L: Lanes, const D: usize>(&mut self, l: L, lattice: &Lattice<D>, ys: &[f64]) {
        let len = ys.len();
        let mut padded = [0.0; MAX_LANES];
        let ys = if ys.len() < L::LEN {
            padded[..ys.len()].copy_from_slice(ys);
            &padded[..L::LEN]
        } else {
            ys
        };
        for start in vector_starts::<L>(ys.len()) {
            let y = locate(l, lattice, 1, l.load_wide(&ys[start..]));
            l.store(y.weights.fade, &mut self.fade[start..]);
            for side in 0..2 {
                l.store_word(y.hashes[side], &mut self.hashes[side][start..]);
                l.store(y.weights.levers[side], &mut self.levers[side][start..]);
            }
        }
        let mut ends = 0;
        for y in (0..BAND).step_by(L::LEN) {
            for hashes in &self.hashes {
                ends |= l.differences(&hashes[y..], &hashes[y + 1..]) << y;
            }
        }
        self.ends = (ends | 1 << (len - 1)) & u64::MAX >> (BAND - len);
    }
}

#[inline(always)]
pub(super) fn fill_grid<L: Lanes, K: Separable<D>, const D: usize>(
    l: L,
    kernel: &K,
    grid: [&[f64]; D],
    out: &mut [f32],
) {
    let (lattice, xs, ys) = (kernel.lattice(), grid[0], grid[1]);
    let width = xs.len();
    let mut band = Band {
        hashes: [[0; BAND + MAX_LANES]; 2],
        fade: [0.0; BAND],
        levers: [[0.0; BAND]; 2],
        ends: 0,
    };
    for (index, rows) in ys.chunks(BAND).enumerate() {
        band.locate(l, lattice, rows);
        let out = &mut out[index * BAND * width..];
        let mut start = 0;
        while start + STRIP * L::LEN <= width {
            fill_strip::<L, K, D, STRIP>(l, lattice, &band, grid, start, out);
            start += STRIP * L::LEN;
        }
        while start < width {
            fill_strip::<L, K, D, 1>(l, lattice, &band, grid, start.min(width - L::LEN), out);
            start += L::LEN;
        }
    }
}

/// Fills `N` vectors of columns from `start` on, down one band of every plane. The two lattice rows
/// around the current row stay in registers.
#[inline(always)]
fn fill_strip<L: Lanes, K: Separable<D>, const D: usize, const N: usize>(
    l: L,
    lattice: &Lattice<D>,
    band: &Band,
    grid: [&[f64]; D],
    start: usize,
    out: &mut [f32],
) {
    let width = grid[0].len();
    let mut columns = [locate(l, lattice, 0, l.load_wide(&grid[0][start..])); N];
    for (vector, x) in columns.iter_mut().enumerate().skip(1) {
        *x = locate(l, lattice, 0, l.load_wide(&grid[0][start + vector * L::LEN..]));
    }
    let (mut cursor, mut axes) = ([0; D], [columns[0]; D]);
    for plane in out.chunks_mut(width * grid[1].len()) {
        for a in 2..D {
            axes[a] = locate(l, lattice, a, l.wide(grid[a][cursor[a]]));
        }
        advance(&mut cursor, &grid, 2);
        let mut near = [Row { value: l.float(0.0), slope: l.float(0.0) }; N];
        let mut far = near;
        // Hashes are odd, so this matches none.
        let mut far_hash = 0;
        let (mut first, mut ends) = (0, band.ends);
        while ends != 0 {
            let last = ends.trailing_zeros() as usize;
            let hashes = [band.hashes[0][last], band.hashes[1][last]];
            if hashes[0] == far_hash {
                near = far;
            } else {
                for (near, x) in near.iter_mut().zip(&columns) {
                    *near = row::<L, K, D>(l, x, &axes, l.word(hashes[0]));
                }
            }
            far_hash = hashes[1];
            for (far, x) in far.iter_mut().zip(&columns) {
                *far = row::<L, K, D>(l, x, &axes, l.word(far_hash));
            }
            for y in first..last + 1 {
                let levers = [l.float(band.levers[0][y]), l.float(band.levers[1][y])];
                let weights = Weights { fade: l.float(band.fade[y]), levers };
                let out = &mut plane[y * width + start..][..N * L::LEN];
                for vector in 0..N {
                    let value = between(K::SLOPED, &near[vector], &far[vector], &weights);
                    l.store(value, &mut out[vector * L::LEN..]);
                }
            }
            (first, ends) = (last + 1, ends & (ends - 1));
        }
    }
}

/// The value and its derivative per metre: the product rule on each corner's share and function.
pub(super) fn sample_gradient<K: Separable<D>, const D: usize>(
    kernel: &K,
    point: [f64; D],
) -> (f32, [f32; D]) {
    let lattice = kernel.lattice();
    let axes = locate_all(Scalar, lattice, point);
    let t: [f32; D] = core::array::from_fn(|a| lattice.locate(Scalar, a, point[a]).fraction);
    let fade_slope = t.map(|t| 30.0 * (t * (t - 1.0)) * (t * (t - 1.0)));
    let mut gradient = [0.0; D];
    for corner in 0..1_usize << D {
        let side = |a: usize| corner >> a & 1;
        let share = |a: usize| [1.0 - axes[a].weights.fade, axes[a].weights.fade][side(a)];
        let function = K::corner(Scalar, (0..D).map(|a| axes[a].hashes[side(a)]).product());
        let (value, slopes) = if K::SLOPED {
            ((0..D).map(|a| function[a] * (t[a] - side(a) as f32)).sum(), function)
        } else {
            (function[0], [0.0; D])
        };
        for a in 0..D {
            let others: f32 = (0..D).filter(|&b| b != a).map(share).product();
            let share_slope = [-fade_slope[a], fade_slope[a]][side(a)];
            gradient[a] += others * (share(a) * slopes[a] + share_slope * value);
        }
    }
    let per_metre = core::array::from_fn(|a| gradient[a] * lattice.frequency[a] as f32);
    (evaluate(Scalar, kernel, point), per_metre)
}

/// Implements the traits of a noise for a [`Separable`] type with a `lattice` field.
macro_rules! noise_fn_from_separable {
    ($kernel:ident) => {
        impl<const D: usize> $crate::kernels::kernel::Kernel<D> for $kernel<D> {
            const TUNED: bool = D < 4;

            fn feature_size(&self) -> f64 {
                self.lattice.wavelength
            }

            fn lattice_mut(&mut self) -> Option<&mut Lattice<D>> {
                Some(&mut self.lattice)
            }

            #[inline(always)]
            fn evaluate<L: Lanes>(&self, l: L, point: [L::Wide; D]) -> L::Float {
                $crate::kernels::separable::evaluate(l, self, point)
            }

            #[inline(always)]
            fn fill_grid<L: Lanes>(&self, l: L, axes: [&[f64]; D], out: &mut [f32]) {
                $crate::kernels::separable::fill_grid(l, self, axes, out);
            }
        }

        impl<const D: usize> $crate::NoiseGradient<D> for $kernel<D>
        where
            Self: $crate::NoiseFn<D>,
        {
            fn sample_gradient(&self, point: [f64; D]) -> (f32, [f32; D]) {
                $crate::kernels::separable::sample_gradient(self, point)
            }

            fn octave_gradient(&self, frequency: f64, point: [f64; D]) -> (f32, [f32; D]) {
                let octave = $crate::kernels::kernel::periodic_octave(*self, frequency);
                octave.unwrap_or(*self).sample_gradient(point)
            }
        }

        $crate::kernels::kernel::noise_fn_from_kernel!($kernel: 2, 3, 4);
    };
}
pub(super) use noise_fn_from_separable;
