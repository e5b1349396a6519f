//! The settings of craters, and their checks.

use super::overlap::Geology;
use super::population::{Octave, Population};
use super::shape::{Crater, Shape};
use super::{Craters, Model, search::MAX_OVERLAP};
use alloc::sync::Arc;
use alloc::vec::Vec;
use cuesta_noise_core::math::{max, min};
use cuesta_noise_core::{Error, Seed, Simplex};

/// How far rays reach, in their crater's radii. Those of Copernicus reach about 17. Tuned by eye.
const RAY_REACH: f64 = 12.0;
/// On a sphere they reach no further than this many of its radii, which is well short of the antipode.
const FURTHEST: f64 = 1.5;

/// The settings of [`Craters`].
///
/// ```
/// use cuesta_landform::CratersParams;
/// use cuesta_landform::noise::{NoiseFn, Seed};
///
/// // Sparse, sharp shell holes, from 2 to 12 m across.
/// let holes = CratersParams::default().smallest(2.0).largest(12.0).density(0.01).wear(0.2);
/// let field = holes.build(Seed::new(7))?;
/// assert!(field.sample([40.0, 25.0]).abs() < 5.0);
/// # Ok::<(), cuesta_landform::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct CratersParams {
    largest: f64,
    smallest: f64,
    density: f64,
    transition: f32,
    wear: f32,
    fresh: f32,
}

impl Default for CratersParams {
    fn default() -> Self {
        Self {
            largest: 1e5,
            smallest: 4.0,
            density: 0.034,
            transition: 17_000.0,
            wear: 0.8,
            fresh: 0.02,
        }
    }
}

impl CratersParams {
    /// The greatest diameter, in metres: from 0.1 to 1e7, and 100,000 by default. On a sphere, no crater is wider than
    /// the sphere's radius. Another value gives other craters.
    pub fn largest(self, metres: f64) -> Self {
        Self { largest: metres, ..self }
    }

    /// The least diameter, in metres: from 0.1 to the largest, and 4 by default. The larger craters stay as they are.
    pub fn smallest(self, metres: f64) -> Self {
        Self { smallest: metres, ..self }
    }

    /// How many there are. An area of D² holds this many craters that are wider than D: from 0 to 0.15. The default is
    /// 0.034, which is ground so old that each new crater erases another.
    pub fn density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    /// The diameter from which craters have flat floors, terraces and central peaks, in metres: from 1 to 1e9. The
    /// default is the Moon's 17,000. It falls as gravity rises.
    pub fn transition(self, metres: f32) -> Self {
        Self { transition: metres, ..self }
    }

    /// The share of their depth that the oldest simple craters have lost: from 0, at which all are as sharp as new,
    /// to 1. The default is 0.8. Complex craters lose two thirds as much.
    pub fn wear(self, wear: f32) -> Self {
        Self { wear, ..self }
    }

    /// The share that are young enough to have [rays](Craters::rays): from 0 to 0.1, and 0.02 by default.
    pub fn fresh(self, fresh: f32) -> Self {
        Self { fresh, ..self }
    }

    /// Scatters craters over an endless plane.
    ///
    /// # Errors
    ///
    /// If a setting is outside its range.
    pub fn build(&self, seed: Seed) -> Result<Craters<2>, Error> {
        self.model(None, seed).map(Craters)
    }

    /// Scatters craters over a sphere around the origin.
    ///
    /// # Errors
    ///
    /// If a setting is outside its range, or `radius` is not from 1 to 1e10 m.
    pub fn build_on_sphere(&self, seed: Seed, radius: f64) -> Result<Craters<3>, Error> {
        self.model(Some(Error::check("radius", radius, 1.0..=1e10)?), seed).map(Craters)
    }

    fn model(&self, radius: Option<f64>, seed: Seed) -> Result<Arc<Model>, Error> {
        let largest = Error::check("largest", self.largest, 0.1..=1e7)?;
        let smallest = Error::check("smallest", self.smallest, 0.1..=largest)?;
        let density = Error::check("density", self.density, 0.0..=0.15)?;
        let (largest, seed) = (min(largest, radius.unwrap_or(largest)), seed.named("craters"));
        let geology = Geology {
            transition: Error::check("transition", self.transition, 1.0..=1e9)?,
            wear: Error::check("wear", self.wear, 0.0..=1.0)?,
            fresh: Error::check("fresh", self.fresh, 0.0..=0.1)?,
            radius,
            noise: Simplex::new(seed.named("lumps"), 1.0)?,
        };

        // Rays reach far, so the few craters that have them get coarser grids of their own.
        let (mut populations, mut top) = (Vec::new(), largest);
        for octave in 0.. {
            if top <= smallest {
                break;
            }
            let reach =
                min(RAY_REACH, radius.map_or(RAY_REACH, |radius| FURTHEST * radius / (0.5 * top)));
            let rays = max(reach as f32, Crater::REACH);
            for (name, ages, rays) in
                [("rayed", [0.0, self.fresh], Some(rays)), ("plain", [self.fresh, 1.0], None)]
            {
                if ages[0] < ages[1] {
                    let own = Octave { diameters: [0.5 * top, smallest], density, ages, rays };
                    populations.push(Population::new(
                        own,
                        radius,
                        seed.named(name).indexed(octave),
                    ));
                }
            }
            top *= 0.5;
        }
        // A crater just under the transition may be deeper than one just over it, but never by half.
        let Shape { depth, rim, .. } = Shape::new(largest as f32, geology.transition, 0.0, 0.0);
        Ok(Arc::new(Model { geology, populations, most: 2.0 * (depth + rim) * MAX_OVERLAP as f32 }))
    }
}
