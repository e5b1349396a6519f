//! Impact craters of all sizes and ages, which can be evaluated at any point.
//!
//! Each octave of size is a hashed grid of craters ([`population`]). A run of points lists those that reach it
//! ([`search`]), and sums them from the oldest to the youngest ([`overlap`]). Each has the published profile for its
//! size ([`shape`]), bent by its own noise ([`outline`]) and softened by its age.

mod bounds;
mod outline;
mod overlap;
mod params;
mod population;
mod search;
mod shape;

pub use params::CratersParams;

use alloc::sync::Arc;
use alloc::vec::Vec;
use cuesta_noise_core::math::clamp;
use cuesta_noise_core::{Batch, Interval, NoiseFn};
use glam::DVec3;
use overlap::Geology;
use population::Population;
use search::Search;

/// The points that look for their craters together.
const RUN: usize = 256;
/// A point further than this many metres along an axis counts as that far, where an `f64` still holds millimetres.
const FURTHEST: f64 = 1e12;

/// A field of craters, on a plane (`D` is 2) or a sphere (`D` is 3). [`CratersParams`] builds one.
///
/// It is a [`NoiseFn`] of the metres that they raise the ground, to be added to any other. A crater fades as the
/// [footprint](Batch::with_footprint) grows from a quarter of its diameter to a half, and then costs nothing.
///
/// ```
/// use cuesta_landform::CratersParams;
/// use cuesta_landform::noise::{NoiseFn, Perlin, Seed};
///
/// let (seed, radius) = (Seed::new(7), 1_737_000.0);
/// let craters = CratersParams::default().largest(250_000.0).build_on_sphere(seed, radius)?;
/// let brightness = craters.rays();
/// let moon = craters.add(Perlin::new(seed, 900_000.0)?.fbm(8)?.scale(3000.0));
///
/// let pole = [0.0, radius, 0.0];
/// assert!(moon.sample(pole).abs() < 10_000.0 && (0.0..=1.0).contains(&brightness.sample(pole)));
/// # Ok::<(), cuesta_landform::Error>(())
/// ```
///
/// Neighbours in a batch share the search for their craters, so a grid or a patch is many times quicker for each
/// point than scattered points are.
#[derive(Clone, Debug)]
pub struct Craters<const D: usize>(Arc<Model>);

#[derive(Debug)]
struct Model {
    geology: Geology,
    /// From the largest craters to the smallest.
    populations: Vec<Population>,
    /// The ground moves by no more metres than this.
    most: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Output {
    Height,
    Ejecta,
    Rays,
}

impl<const D: usize> Craters<D> {
    /// How much fresh, broken rock covers the ground, from 0 to 1. It is greatest on the walls and rims of the
    /// youngest craters, and thins outwards as their ejecta do. It suits the density of boulders.
    pub fn ejecta(&self) -> impl NoiseFn<D> + use<D> {
        Cover(self.0.clone(), Output::Ejecta)
    }

    /// How much brighter the ground is, from 0 to 1: the ejecta of young craters, and the rays of the youngest, which
    /// reach six diameters.
    pub fn rays(&self) -> impl NoiseFn<D> + use<D> {
        Cover(self.0.clone(), Output::Rays)
    }
}

impl Model {
    fn sample<const D: usize>(&self, output: Output, point: [f64; D]) -> f32 {
        let mut value = [0.0];
        self.fill(output, Batch::points(&[point]), &mut value);
        value[0]
    }

    #[track_caller]
    fn fill<const D: usize>(&self, output: Output, batch: Batch<'_, D>, out: &mut [f32]) {
        assert_eq!(out.len(), batch.len(), "the output needs one value for each position");
        let mut search = Search::new(&self.geology, output, batch.footprint());
        let (mut points, mut run) = (batch.iter(), [DVec3::ZERO; RUN]);
        for out in out.chunks_mut(RUN) {
            for (place, point) in run[..out.len()].iter_mut().zip(&mut points) {
                *place = self.on_ground(DVec3::new(point[0], point[1], point[D - 1]));
            }
            search.fill(&self.populations, &run[..out.len()], out);
        }
    }

    /// The point of the plane or the sphere that is under `point`.
    #[inline]
    fn on_ground(&self, point: DVec3) -> DVec3 {
        let within = |part| clamp(part, -FURTHEST, FURTHEST);
        let point = DVec3::new(within(point.x), within(point.y), within(point.z));
        match (self.geology.radius, point.length()) {
            (None, _) => DVec3::new(point.x, 0.0, point.z),
            (Some(radius), length) if length > 1e-9 => point * (radius / length),
            (Some(radius), _) => DVec3::Y * radius,
        }
    }
}

impl<const D: usize> NoiseFn<D> for Craters<D> {
    fn sample(&self, point: [f64; D]) -> f32 {
        self.0.sample(Output::Height, point)
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        self.0.fill(Output::Height, batch, out);
    }

    fn bounds(&self) -> Interval {
        Interval::new(-self.0.most, self.0.most)
    }
}

/// An output from 0 to 1.
struct Cover(Arc<Model>, Output);

impl<const D: usize> NoiseFn<D> for Cover {
    fn sample(&self, point: [f64; D]) -> f32 {
        self.0.sample(self.1, point)
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        self.0.fill(self.1, batch, out);
    }

    fn bounds(&self) -> Interval {
        Interval::new(0.0, 1.0)
    }
}
