//! Temperature and precipitation by latitude.
//!
//! ```text
//! T = lerp(equator, poles, COOLING(latitude)) - lapse_rate × altitude
//! P = precipitation × RISING_AIR(latitude) × held(T) × m (1 + 2 m)
//! T in July = T + SWING × sin(latitude) × sin(tilt) / sin(23.44°)
//! ```
//!
//! `m` is the moisture, and `held` rises from 0.05 in cold air to 1 in warm. This is a fit, not a
//! simulation: the curves are tuned by eye to follow Earth's means round each parallel.

use crate::Seasons;
use cuesta_noise_core::math::{clamp, lerp, max, saturate};
use cuesta_noise_core::{Curve, Error, Interpolation};

/// By degrees of latitude: the share of the way from the equator's temperature to the poles'. Tuned
/// by eye.
const COOLING: [[f32; 2]; 7] =
    [[0.0, 0.0], [15.0, 0.02], [30.0, 0.13], [45.0, 0.34], [60.0, 0.58], [75.0, 0.85], [90.0, 1.0]];
/// By degrees of latitude: air rises at the equator and the polar front, and sinks between them.
/// Tuned by eye.
const RISING_AIR: [[f32; 2]; 7] =
    [[0.0, 1.0], [5.0, 1.0], [14.0, 0.62], [25.0, 0.27], [37.0, 0.6], [52.0, 0.95], [90.0, 0.7]];
/// Air at this temperature, in °C, holds next to no water. Tuned by eye.
const DRY_COLD: f32 = -15.0;
/// Air at this temperature, in °C, holds enough for the full precipitation. It is the equator's
/// default.
const WET_WARMTH: f32 = 27.0;
/// Earth's axial tilt, in degrees. Published.
const EARTH_TILT: f32 = 23.44;
/// The default precipitation on the equator, in millimetres a year.
const EARTH_PRECIPITATION: f32 = 2000.0;
/// How much warmer than the year's mean July would be at the north pole, in °C, on land that is neither a coast nor
/// the heart of a continent. Tuned by eye.
const SWING: f32 = 16.0;
/// By degrees of latitude: how much more than half of the precipitation falls in summer. The rains follow the sun in
/// the tropics, and storms reach the subtropics only in winter. Tuned by eye.
const SUMMER_RAINS: [[f32; 2]; 7] = [
    [0.0, 0.0],
    [12.0, 0.35],
    [22.0, 0.25],
    [31.0, -0.18],
    [38.0, -0.18],
    [48.0, 0.03],
    [65.0, 0.1],
];

/// Temperature from latitude and altitude, and precipitation from those and moisture.
/// [`ClimateParams`] builds it.
///
/// ```
/// use cuesta_biome::ClimateParams;
///
/// let alps = ClimateParams::default().build()?.at(46_f32.to_radians());
/// assert!(alps.temperature(400.0) > 5.0 && alps.temperature(3000.0) < -5.0);
/// assert!(alps.precipitation(alps.temperature(400.0), 0.5) > 700.0);
/// # Ok::<(), cuesta_noise_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Climate {
    params: ClimateParams,
    cooling: Curve,
    rising_air: Curve,
    summer_rains: Curve,
    /// How strong the seasons are, where Earth's are 1.
    seasonality: f32,
}

/// The settings of a [`Climate`]. The defaults are Earth's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct ClimateParams {
    equator: f32,
    poles: f32,
    lapse_rate: f32,
    precipitation: f32,
    /// In degrees.
    tilt: f32,
}

/// The climate at one latitude.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Belt {
    at_sea_level: f32,
    per_metre: f32,
    precipitation: f32,
}

impl Default for ClimateParams {
    fn default() -> Self {
        Self {
            equator: 27.0,
            poles: -22.0,
            lapse_rate: 6.5,
            precipitation: EARTH_PRECIPITATION,
            tilt: EARTH_TILT,
        }
    }
}

impl ClimateParams {
    /// The temperature at sea level on the equator: 27 °C by default.
    pub fn equator(self, equator: f32) -> Self {
        Self { equator, ..self }
    }

    /// The same at the poles: -22 °C by default.
    pub fn poles(self, poles: f32) -> Self {
        Self { poles, ..self }
    }

    /// How many degrees colder it is for each kilometre up: 6.5 by default.
    pub fn lapse_rate(self, lapse_rate: f32) -> Self {
        Self { lapse_rate, ..self }
    }

    /// Millimetres a year on the equator, at 27 °C and a moisture of 0.5: 2,000 by default.
    pub fn precipitation(self, precipitation: f32) -> Self {
        Self { precipitation, ..self }
    }

    /// The axial tilt, in radians: from 0, which gives no seasons, to 90°. The default is Earth's, 23.44°. It leaves
    /// the yearly temperatures by latitude as they are.
    pub fn tilt(self, radians: f32) -> Self {
        Self { tilt: radians.to_degrees(), ..self }
    }

    /// The climate.
    ///
    /// # Errors
    ///
    /// Unless the temperatures are from -273 to 1,000, the lapse rate is within ±1,000, the
    /// precipitation is from 0 to 100,000, and the tilt is from 0° to 90°.
    pub fn build(self) -> Result<Climate, Error> {
        Error::check("equator", self.equator, -273.0..=1e3)?;
        Error::check("poles", self.poles, -273.0..=1e3)?;
        Error::check("lapse_rate", self.lapse_rate, -1e3..=1e3)?;
        Error::check("precipitation", self.precipitation, 0.0..=1e5)?;
        Error::check_degrees("tilt", self.tilt, 0.0..=90.0)?;
        let sine = |degrees: f32| libm::sinf(degrees.to_radians());
        Ok(Climate {
            params: self,
            cooling: Curve::new(&COOLING, Interpolation::Smooth)?,
            rising_air: Curve::new(&RISING_AIR, Interpolation::Smooth)?,
            summer_rains: Curve::new(&SUMMER_RAINS, Interpolation::Smooth)?,
            seasonality: sine(self.tilt) / sine(EARTH_TILT),
        })
    }
}

impl Climate {
    /// The climate at `latitude`, in radians north or south. Past a pole it is the pole's.
    pub fn at(&self, latitude: f32) -> Belt {
        let (ClimateParams { equator, poles, precipitation, .. }, degrees) =
            (self.params, latitude.abs().to_degrees());
        Belt {
            at_sea_level: lerp(equator, poles, self.cooling.at(degrees)),
            per_metre: self.lapse_per_metre(),
            precipitation: precipitation * self.rising_air.at(degrees),
        }
    }

    /// The seasons at `latitude`, in radians north, and at the sea's level. The year's temperature and precipitation
    /// are those of [`Climate::at`], at a moisture of 0.5.
    pub fn seasons(&self, latitude: f32) -> Seasons {
        let belt = self.at(latitude);
        let mean = belt.temperature(0.0);
        let swing = SWING * self.seasonality * libm::sinf(latitude);
        let summer = self.seasonality * self.summer_rains.at(latitude.abs().to_degrees());
        let july = 0.5 + clamp(if latitude < 0.0 { -summer } else { summer }, -0.5, 0.5);
        let rain = belt.precipitation(mean, 0.5);
        Seasons::new([mean - swing, mean + swing], [rain * (1.0 - july), rain * july])
    }

    /// How many degrees colder it is `altitude` metres above the sea than at its level. Below it, none.
    #[inline]
    pub fn cooling(&self, altitude: f32) -> f32 {
        self.lapse_per_metre() * max(altitude, 0.0)
    }

    /// In °C.
    #[inline]
    pub(crate) fn lapse_per_metre(&self) -> f32 {
        self.params.lapse_rate / 1000.0
    }

    /// How strong the seasons are, where Earth's are 1.
    pub(crate) fn seasonality(&self) -> f32 {
        self.seasonality
    }

    /// How much rain there is, where Earth has 1.
    pub(crate) fn wetness(&self) -> f32 {
        self.params.precipitation / EARTH_PRECIPITATION
    }
}

impl Belt {
    /// The yearly mean in °C, `altitude` metres above the sea. Below it, that of its surface.
    #[inline]
    pub fn temperature(&self, altitude: f32) -> f32 {
        self.at_sea_level - self.per_metre * if altitude > 0.0 { altitude } else { 0.0 }
    }

    /// Millimetres a year. Cold air brings little. A `moisture` of 0 gives none, 0.5 what is usual at
    /// this latitude, and 1 three times that.
    #[inline]
    pub fn precipitation(&self, temperature: f32, moisture: f32) -> f32 {
        let held =
            lerp(0.05, 1.0, saturate((temperature - DRY_COLD) * (1.0 / (WET_WARMTH - DRY_COLD))));
        let moisture = saturate(moisture);
        self.precipitation * held * moisture * (1.0 + 2.0 * moisture)
    }
}
