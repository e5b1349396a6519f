//! A planet shaped by plate tectonics, with no steps in time.
//!
//! The approach follows Cortial and others (2019) in classing borders by the plates' relative motion, but goes
//! straight to the result:
//!
//! 1. [`borders`] divides the sphere into moving plates.
//! 2. [`continents`] places the land, and fits its coasts to the ridges and trenches.
//! 3. [`belts`] raises mountains where plates close, and [`ocean`] sinks the floor as it leaves the ridges.
//! 4. [`fields`] keeps all that as smooth fields, in an [`atlas`].
//! 5. [`surface`] shapes the ground at any point from those fields and some noise.
//!
//! All of it is worked out in kilometres on a planet the size of Earth, and scaled to the radius asked for.

mod atlas;
mod belts;
mod borders;
mod continents;
mod fields;
mod model;
mod ocean;
mod params;
mod random;
mod sites;
mod surface;
mod threshold;

pub use params::PlatesParams;

use alloc::sync::Arc;
use core::fmt;
use cuesta_noise_core::math::max;
use cuesta_noise_core::{Batch, Interval, NoiseFn};
use model::{Model, Output};

/// In kilometres. Published.
const EARTH_RADIUS: f32 = 6371.0;

/// The heights of a planet with continents, ranges, rifts, trenches, island arcs, ridges and hotspot chains.
/// [`PlatesParams`] builds one.
///
/// It is a [`NoiseFn`] of metres above the sea, at points on the sphere. It has no feature under about a
/// thousandth of the radius, so add those with [`with_detail`](Self::with_detail). Features fade as the
/// [footprint](Batch::with_footprint) outgrows them.
///
/// ```
/// use cuesta_landform::PlatesParams;
/// use cuesta_landform::noise::{NoiseFn, Perlin, Seed, direction_at};
///
/// let (seed, radius) = (Seed::new(7), 6_371_000.0);
/// let plates = PlatesParams::default().land(0.4).build(seed, radius)?;
/// let ground = plates.with_detail(Perlin::new(seed, 10_000.0)?.fbm(12)?);
///
/// let point = direction_at(0.8, 0.1).map(|part| part * radius);
/// assert!((ground.sample(point) - plates.sample(point)).abs() <= plates.relief().sample(point));
/// # Ok::<(), cuesta_landform::Error>(())
/// ```
///
/// The map is the same at any radius. From Earth's radius up, so are the heights. On a smaller planet they shrink
/// with the radius to the power of 3/4.
///
/// A clone and each of the other outputs share the solved plates, and each costs as much to sample as the height.
#[derive(Clone)]
pub struct Plates(Arc<Model>);

impl Plates {
    /// The heights plus `detail` times the [`relief`](Self::relief), for one evaluation of the plates. A fractal from
    /// -1 to 1 with a wavelength of about 10 km suits a planet the size of Earth.
    pub fn with_detail<N: NoiseFn<3>>(&self, detail: N) -> impl NoiseFn<3> + use<N> {
        Detailed { plates: self.clone(), detail }
    }

    /// How rough the ground should be within a few kilometres, in metres: tens on plains and at the shore, hundreds in
    /// hills, and thousands in young mountains.
    pub fn relief(&self) -> impl NoiseFn<3> + use<> {
        self.part(Output::Relief)
    }

    /// How fast the ground is rising: 0 on plains, about 0.1 in worn ranges and on plateaus, 0.3 to 0.5 on the
    /// shoulders of rifts and on volcanic islands, and up to 1 in young ranges.
    pub fn uplift(&self) -> impl NoiseFn<3> + use<> {
        self.part(Output::Uplift)
    }

    /// How well the rock resists erosion, from 0 to 1: about 0.1 for the sediment of basins and rift valleys, 0.65
    /// for basalt, and 0.85 for shields and the cores of ranges.
    pub fn hardness(&self) -> impl NoiseFn<3> + use<> {
        self.part(Output::Hardness)
    }

    /// 1 where the rock lies in level beds, on the tablelands and around them, and 0 elsewhere.
    pub fn beds(&self) -> impl NoiseFn<3> + use<> {
        self.part(Output::Beds)
    }

    fn part(&self, output: Output) -> Part {
        Part { model: self.0.clone(), output }
    }
}

impl fmt::Debug for Plates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plates").finish_non_exhaustive()
    }
}

fn sample(noise: &impl NoiseFn<3>, point: [f64; 3]) -> f32 {
    let mut value = [0.0];
    noise.fill(Batch::points(&[point]), &mut value);
    value[0]
}

impl Model {
    #[track_caller]
    fn fill_output(&self, output: Output, batch: Batch<'_, 3>, out: &mut [f32]) {
        self.fill(batch, out, |rows, out| out.copy_from_slice(&rows[output as usize][..out.len()]));
    }

    fn bounds(&self, output: Output) -> Interval {
        match output {
            Output::Height => {
                Interval::new(self.limits[0] * self.vertical, self.limits[1] * self.vertical)
            }
            Output::Relief => Interval::new(0.0, surface::MAX_RELIEF * self.vertical),
            Output::Uplift | Output::Hardness | Output::Beds => Interval::new(0.0, 1.0),
        }
    }
}

impl NoiseFn<3> for Plates {
    fn sample(&self, point: [f64; 3]) -> f32 {
        sample(self, point)
    }

    fn fill(&self, batch: Batch<'_, 3>, out: &mut [f32]) {
        self.0.fill_output(Output::Height, batch, out);
    }

    fn bounds(&self) -> Interval {
        self.0.bounds(Output::Height)
    }
}

/// One output alone.
struct Part {
    model: Arc<Model>,
    output: Output,
}

impl NoiseFn<3> for Part {
    fn sample(&self, point: [f64; 3]) -> f32 {
        sample(self, point)
    }

    fn fill(&self, batch: Batch<'_, 3>, out: &mut [f32]) {
        self.model.fill_output(self.output, batch, out);
    }

    fn bounds(&self) -> Interval {
        self.model.bounds(self.output)
    }
}

struct Detailed<N> {
    plates: Plates,
    detail: N,
}

impl<N> Detailed<N> {
    /// Turns the detail in `values` into heights.
    fn add_ground(&self, batch: Batch<'_, 3>, values: &mut [f32]) {
        self.plates.0.fill(batch, values, |rows, values| {
            let (heights, reliefs) =
                (&rows[Output::Height as usize], &rows[Output::Relief as usize]);
            for ((value, height), relief) in values.iter_mut().zip(heights).zip(reliefs) {
                *value = height + relief * *value;
            }
        });
    }
}

impl<N: NoiseFn<3>> NoiseFn<3> for Detailed<N> {
    fn sample(&self, point: [f64; 3]) -> f32 {
        let mut value = [self.detail.sample(point)];
        self.add_ground(Batch::points(&[point]), &mut value);
        value[0]
    }

    fn fill(&self, batch: Batch<'_, 3>, out: &mut [f32]) {
        self.detail.fill(batch, out);
        self.add_ground(batch, out);
    }

    fn bounds(&self) -> Interval {
        let (heights, detail) = (self.plates.bounds(), self.detail.bounds());
        let relief = self.plates.0.bounds(Output::Relief).max();
        let [down, up] = [-detail.min(), detail.max()].map(|most| relief * max(most, 0.0));
        Interval::new(heights.min() - down, heights.max() + up)
    }
}
