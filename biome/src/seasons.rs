//! The year at one place, as two seasons, and the water that it leaves for rivers.
//!
//! Runoff is the precipitation `P` less what evaporates. That cannot exceed `P`, nor the potential evaporation `E`
//! that the warmth allows, and Budyko's curve joins those two limits. This is its Turc-Pike form, with Holdridge's
//! rule for `E`:
//!
//! ```text
//! runoff = P - P / √(1 + (P / E)²)
//! E = 58.93 mm × the mean over the year of the temperature, counted from 0 to 30 °C
//! ```

use crate::Koppen;
use cuesta_noise_core::math::{clamp, lerp, max, min, ramp, saturate, sqrt};

/// No year has more millimetres, which gives the fields finite bounds. Earth's record is 26,000.
pub(crate) const MOST_PRECIPITATION: f32 = 1e6;
/// The same, as metres of runoff.
pub(crate) const MOST_RUNOFF: f32 = MOST_PRECIPITATION / 1000.0;
/// Millimetres of potential evaporation a year, for each °C. Holdridge's published figure.
const EVAPORATION: f32 = 58.93;
/// The millimetres that even snow loses to the air in a year. Tuned by eye.
const SUBLIMATION: f32 = 60.0;
/// Where January and July differ by less than this, in °C, neither is wholly the summer. Without it, the summer's
/// share of the rain would jump along a line near the equator. Tuned by eye.
const NO_SUMMER: f32 = 1.0;

/// The year at one place. January and July stand for the solstices: July is the north's summer.
///
/// ```
/// use cuesta_biome::{Koppen, Seasons};
///
/// let lisbon = Seasons::new([11.5, 23.5], [590.0, 180.0]);
/// assert_eq!(lisbon.koppen(), Koppen::Csa);
/// assert!(lisbon.summer_rain() < 0.25 && lisbon.runoff() < 0.2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seasons {
    temperatures: [f32; 2],
    half_years: [f32; 2],
}

impl Seasons {
    /// From January's and July's mean temperatures in °C, and the millimetres that fall in the half-year round each.
    #[inline]
    pub fn new(temperatures: [f32; 2], half_years: [f32; 2]) -> Self {
        Self { temperatures, half_years }
    }

    /// January's and July's means, in °C.
    #[inline]
    pub fn temperatures(&self) -> [f32; 2] {
        self.temperatures
    }

    /// The millimetres that fall in the half-year round January, and in that round July.
    #[inline]
    pub fn half_years(&self) -> [f32; 2] {
        self.half_years
    }

    /// The year's mean, in °C.
    #[inline]
    pub fn temperature(&self) -> f32 {
        0.5 * (self.temperatures[0] + self.temperatures[1])
    }

    /// Millimetres a year.
    #[inline]
    pub fn precipitation(&self) -> f32 {
        self.half_years[0] + self.half_years[1]
    }

    /// The warmest month's mean, in °C.
    #[inline]
    pub fn summer(&self) -> f32 {
        max(self.temperatures[0], self.temperatures[1])
    }

    /// The coldest month's mean, in °C.
    #[inline]
    pub fn winter(&self) -> f32 {
        min(self.temperatures[0], self.temperatures[1])
    }

    /// The share of the precipitation that falls in the warmer half of the year, or 0.5 if none falls.
    #[inline]
    pub fn summer_rain(&self) -> f32 {
        let [january, july] = self.half_years;
        let july_is_summer =
            ramp(self.temperatures[1] - self.temperatures[0], -NO_SUMMER, NO_SUMMER);
        let total = self.precipitation();
        if total > 0.0 { lerp(january, july, july_is_summer) / total } else { 0.5 }
    }

    /// The metres of water a year that do not evaporate, and so run off into rivers.
    #[inline]
    pub fn runoff(&self) -> f32 {
        /// The cosines of 15°, 45° and 75°. The year is a sine wave, and each month is one of these from its mean.
        const MONTHS: [f32; 3] = [0.965_926, core::f32::consts::FRAC_1_SQRT_2, 0.258_819];
        let (mean, swing) = (self.temperature(), 0.5 * (self.summer() - self.winter()));
        let counted = |temperature: f32| clamp(temperature, 0.0, 30.0);
        let [a, b, c] = MONTHS.map(|at| counted(mean + swing * at) + counted(mean - swing * at));
        let potential = max(EVAPORATION / 6.0 * (a + b + c), SUBLIMATION);
        let (rain, wetness) = (self.precipitation(), self.precipitation() / potential);
        0.001 * (rain - rain / sqrt(1.0 + wetness * wetness))
    }

    /// The same year, with `factor` times the precipitation, as a [`RainShadow`](crate::RainShadow) gives it.
    #[inline]
    #[must_use]
    pub fn with_rain_times(self, factor: f32) -> Self {
        Self { half_years: self.half_years.map(|rain| rain * factor), ..self }
    }

    /// The same year, with no precipitation at a `moisture` of 0, the usual at 0.5, and three times that at 1.
    #[inline]
    #[must_use]
    pub fn with_moisture(self, moisture: f32) -> Self {
        let moisture = saturate(moisture);
        self.with_rain_times(moisture * (1.0 + 2.0 * moisture))
    }

    /// Its class in Köppen's scheme.
    pub fn koppen(&self) -> Koppen {
        Koppen::of(self)
    }
}
