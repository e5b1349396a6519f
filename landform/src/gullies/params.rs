//! The settings of gullies, and their checks.

use super::octaves::{Octaves, Pattern};
use super::{Gullies, GullyModel};
use crate::Hillside;
use cuesta_noise_core::{Error, Seed};

/// The largest gullies run about this many spacings between forks. Tuned by eye.
const LENGTH: f32 = 1.7;
/// The sides of each size of gully are this much as steep as those of the size before. Tuned by eye.
const PERSISTENCE: f32 = 0.78;
/// Each size's spacing over the next one's. Tuned by eye.
const LACUNARITY: f64 = 2.1;
/// The half width of their beds, over the spacing of the largest. Tuned by eye.
const BED_WIDTH: f32 = 0.04;

/// The settings of [`Gullies`].
///
/// ```
/// use cuesta_landform::noise::{NoiseFn, Seed, from_fn};
/// use cuesta_landform::{GulliesParams, Hillside};
///
/// let ramp = from_fn(|[x, _z]: [f64; 2]| 0.5 * x as f32);
/// let badlands = GulliesParams::default().spacing(40.0).strength(1.5);
/// let gullies = badlands.build(Seed::new(7), Hillside::new(ramp))?;
/// assert!((gullies.sample([1000.0, 30.0]) - 500.0).abs() < 10.0);
/// # Ok::<(), cuesta_landform::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct GulliesParams {
    spacing: f64,
    octaves: u32,
    strength: f32,
    branching: f32,
    /// In degrees.
    min_slope: f32,
}

impl Default for GulliesParams {
    fn default() -> Self {
        Self { spacing: 100.0, octaves: 5, strength: 1.0, branching: 1.0, min_slope: 8.0 }
    }
}

impl GulliesParams {
    /// The metres between the largest gullies: from 0.1 to 100,000, and 100 by default.
    pub fn spacing(self, spacing: f64) -> Self {
        Self { spacing, ..self }
    }

    /// How many sizes there are, each about half the last: from 1 to 10, and 5 by default.
    pub fn octaves(self, octaves: u32) -> Self {
        Self { octaves, ..self }
    }

    /// Scales their depth: from 0 to 4, and 1 by default. On a slope of 30°, the largest are then about an eighth
    /// of their spacing deep.
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// How much small gullies turn into larger ones: from 0, at which all run side by side, to 2. The default
    /// is 1.
    pub fn branching(self, branching: f32) -> Self {
        Self { branching, ..self }
    }

    /// The slope under which there are none, in radians: from 0.1° to 45°, and 8° by default. They have their
    /// full depth where the ground rises two and a half times as fast.
    pub fn min_slope(self, radians: f32) -> Self {
        Self { min_slope: radians.to_degrees(), ..self }
    }

    /// Lays the gullies over a hillside.
    ///
    /// # Errors
    ///
    /// If a setting is outside its range, or the hillside's radius or sea level is.
    pub fn build<'a, const D: usize>(
        &self,
        seed: Seed,
        hillside: Hillside<'a, D>,
    ) -> Result<Gullies<'a, D>, Error> {
        let pattern = Pattern {
            spacing: Error::check("spacing", self.spacing, 0.1..=1e5)?,
            octaves: Error::check("octaves", self.octaves, 1..=10)?,
            lacunarity: LACUNARITY,
            length: LENGTH,
            branching: Error::check("branching", self.branching, 0.0..=2.0)?,
            persistence: PERSISTENCE,
            bed_width: BED_WIDTH * self.spacing as f32,
        };
        let model = GullyModel {
            octaves: Octaves::new(seed.named("gullies"), pattern),
            strength: Error::check("strength", self.strength, 0.0..=4.0)?,
            min_slope: libm::tanf(
                Error::check_degrees("min_slope", self.min_slope, 0.1..=45.0)?.to_radians(),
            ),
        };
        Ok(Gullies { hillside: hillside.checked()?, model })
    }
}
