//! Interpolation between the corners of a square lattice, one axis at a time.
//!
//! Each corner holds a linear function: a slope along each axis for Perlin noise, a constant for
//! value noise. Folding an axis blends two such functions into one of the remaining axes. Axis 1,
//! which runs down a grid's rows, is folded last. So a grid folds the other axes once for each
//! lattice row, and spends six operations on a sample, while a lone point does the very same
//! operations and gets the same bits.

use super::lattice::Lattice;
use crate::lanes::{Lanes, Scalar, lerp};

pub(super) trait Separable<const D: usize> {
    /// Whether corners have slopes. If not, they have a value, in entry 0.
    const SLOPED: bool;

    fn lattice(&self) -> &Lattice<D>;

    fn corner<L: Lanes>(l: L, hash: L::Word) -> [L::Float; D];
}

/// A position between two lattice planes.
#[derive(Clone, Copy)]
pub(super) struct Axis<L: Lanes> {
    pub(super) hashes: [L::Word; 2],
    pub(super) weights: Weights<L>,
}

#[derive(Clone, Copy)]
pub(super) struct Weights<L: Lanes> {
    /// The share of the far plane.
    pub(super) fade: L::Float,
    /// Each plane's share times the signed distance from it: what its slope is multiplied by.
    pub(super) levers: [L::Float; 2],
}

/// The noise on a lattice row, once all other axes are folded.
#[derive(Clone, Copy)]
pub(super) struct Row<L: Lanes> {
    pub(super) value: L::Float,
    pub(super) slope: L::Float,
}

/// Perlin's quintic, whose first and second derivatives are zero at both ends.
#[inline(always)]
fn fade<L: Lanes>(t: L::Float) -> L::Float {
    t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

#[inline(always)]
pub(super) fn locate<L: Lanes, const D: usize>(
    l: L,
    lattice: &Lattice<D>,
    a: usize,
    at: L::Wide,
) -> Axis<L> {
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
pub(super) fn fold<L: Lanes, K: Separable<D>, const D: usize>(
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
pub(super) fn fold_x<L: Lanes, K: Separable<D>, const D: usize>(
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
pub(super) fn row<L: Lanes, K: Separable<D>, const D: usize>(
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
pub(super) fn between<L: Lanes>(
    sloped: bool,
    near: &Row<L>,
    far: &Row<L>,
    weights: &Weights<L>,
) -> L::Float {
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
                $crate::kernels::separable_grid::fill_grid(l, self, axes, out);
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
