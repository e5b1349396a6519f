//! The settings of outcrops, and their checks.

use super::Outcrops;
use super::model::OutcropModel;
use crate::Hillside;
use cuesta_noise_core::{Error, Seed};

/// The settings of [`Outcrops`]. The defaults suit Alpine mountainsides.
///
/// ```
/// use cuesta_landform::noise::{NoiseFn, Seed, from_fn};
/// use cuesta_landform::{Hillside, OutcropsParams};
///
/// let ramp = from_fn(|[x, _z]: [f64; 2]| 0.7 * x as f32);
/// let tors = OutcropsParams::default().size(0.3).exposure(0.3);
/// let outcrops = tors.build(Seed::new(7), Hillside::new(ramp))?;
/// assert!((outcrops.sample([1000.0, 30.0]) - 700.0).abs() < 25.0);
/// # Ok::<(), cuesta_landform::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct OutcropsParams {
    pub(super) size: f64,
    pub(super) strength: f32,
    pub(super) exposure: f32,
    pub(super) roughness: f32,
    pub(super) ledges: f32,
    /// In degrees, as is the next.
    pub(super) dip: f32,
    pub(super) talus_angle: f32,
}

impl Default for OutcropsParams {
    fn default() -> Self {
        Self {
            size: 1.0,
            strength: 1.0,
            exposure: 0.5,
            roughness: 1.0,
            ledges: 1.0,
            dip: 20.0,
            talus_angle: 34.0,
        }
    }
}

impl OutcropsParams {
    /// Scales every length and height: from 0.01 to 100. At the default of 1, chutes lie about 150 m apart, bands
    /// of cliffs 340 m above each other, and the smallest blocks are 2 m wide.
    pub fn size(self, size: f64) -> Self {
        Self { size, ..self }
    }

    /// Scales the height of the large forms, which are cliffs, ravines, ribs and cones: from 0 to 2, and 1 by default.
    /// Lower it to stay near a survey. The rock is as rough at any strength.
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// How much rock shows: from 0, where nearly all is buried, to 1, where most is bare. At the default
    /// of 0.5, about a quarter of a slope at the talus angle is.
    pub fn exposure(self, exposure: f32) -> Self {
        Self { exposure, ..self }
    }

    /// Scales the height of the blocks that rock and scree are made of: from 0 to 2, and 1 by default.
    pub fn roughness(self, roughness: f32) -> Self {
        Self { roughness, ..self }
    }

    /// How much thin beds step the rock: from 0 to 2.5, at which the treads are level. The default is 1.
    pub fn ledges(self, ledges: f32) -> Self {
        Self { ledges, ..self }
    }

    /// The usual tilt of the folded beds, in radians: from 0°, at which cliffs and ledges follow the contours, to
    /// 45°. The default is 20°.
    pub fn dip(self, radians: f32) -> Self {
        Self { dip: radians.to_degrees(), ..self }
    }

    /// The slope at which scree rests, in radians: from 10° to 60°, and 34° by default. Steeper ground is mostly
    /// rock, and ground that rises under a third as fast is left alone.
    pub fn talus_angle(self, radians: f32) -> Self {
        Self { talus_angle: radians.to_degrees(), ..self }
    }

    /// Lays the outcrops over a hillside.
    ///
    /// # Errors
    ///
    /// If a setting is outside its range, or the hillside's radius or sea level is.
    pub fn build<'a, const D: usize>(
        &self,
        seed: Seed,
        hillside: Hillside<'a, D>,
    ) -> Result<Outcrops<'a, D>, Error> {
        Error::check("size", self.size, 0.01..=100.0)?;
        Error::check("strength", self.strength, 0.0..=2.0)?;
        Error::check("exposure", self.exposure, 0.0..=1.0)?;
        Error::check("roughness", self.roughness, 0.0..=2.0)?;
        Error::check("ledges", self.ledges, 0.0..=2.5)?;
        Error::check_degrees("dip", self.dip, 0.0..=45.0)?;
        Error::check_degrees("talus_angle", self.talus_angle, 10.0..=60.0)?;
        Ok(Outcrops {
            hillside: hillside.checked()?,
            model: OutcropModel::new(self, seed.named("outcrops")),
        })
    }
}
