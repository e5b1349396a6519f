//! One season's temperatures, reduced to the sea's level.
//!
//! Each surface has a temperature of its own, to which it brings the air above it at some `rate`. Land follows the
//! sun closely, and the sea hardly at all. The wind carries the air on meanwhile, so a coast that it reaches from
//! the sea is mild, and the far side of the continent has harsh seasons.
//!
//! ```text
//! wind · ∇θ - mixing ∇²θ = rate (θ_surface - θ)
//! ```
//!
//! `θ` is the departure from the yearly mean at that latitude, which [`Climate`] gives. The constants are in °C
//! unless they say otherwise, and are fitted, as the [parent module](super) describes.

use super::geography::Geography;
use super::globe::{Map, bell};
use super::transport::Transport;
use super::winds::Winds;
use crate::Climate;
use cuesta_noise_core::math::{lerp, min, ramp};

/// The share of the way to the land's temperature that air goes in a summer's day.
const SUMMER_RATE: f32 = 0.215;
/// The same in winter, when cold air lies on the ground and mixes less with that above.
const WINTER_RATE: f32 = 0.183;
/// The same over open water.
const SEA_RATE: f32 = 1.06;
/// Heat is carried by a deeper layer of air than vapour is, which has this share of the wind near the ground.
const SURFACE_SHARE: f32 = 0.394;
/// It also has westerlies of its own, of this many degrees a day.
const ALOFT: f32 = 1.88;
/// Their latitude.
const ALOFT_AT: f32 = 54.1;
/// Their half-width, in degrees.
const ALOFT_WIDTH: f32 = 27.8;
/// The diffusivity of heat, in square degrees a day.
const HEAT_MIXING: f32 = 8.73;
/// How much warmer land is in summer than over the year, for each unit of the latitude's sine.
const LAND_SUMMER: f32 = 26.9;
/// How much colder it is in winter.
const LAND_WINTER: f32 = 30.6;
/// The same for the sea, both ways.
const SEA_SEASONS: f32 = 5.0;
/// How much warmer land is than its latitude's mean, under the clear skies of the subtropics.
const SUNNY_LAND: f32 = 6.3;
/// The latitude of those, in degrees.
const SUNNY_AT: f32 = 19.6;
/// Their half-width, in degrees.
const SUNNY_WIDTH: f32 = 10.8;
/// How much colder land is than that mean, for each unit of the squared sine of the latitude.
const POLAR_LAND: f32 = 1.34;
/// How much warmer open water is.
const POLAR_SEA: f32 = 6.51;
/// The share of its cooling that a plateau makes up, since the sun heats the air there from the ground.
const PLATEAU_WARMTH: f32 = 0.317;
/// The sea starts to freeze where the year's mean is this far below 0.
const FREEZING_STARTS: f32 = 3.82;
/// It is frozen all year where the mean is this much lower again.
const FREEZING_RANGE: f32 = 12.7;
/// The share of the land's seasons that sea ice has.
const ICE_SEASONS: f32 = 0.742;
/// An ice sheet starts to form where the year's mean is this far below 0.
const GLACIATION_STARTS: f32 = 21.0;
/// It covers the land where the mean is this much lower again.
const GLACIATION_RANGE: f32 = 16.4;
/// The share of the summer's warmth that it reflects.
const ICE_GLARE: f32 = 0.793;
/// The solver's cycles. Twice as many change no temperature on Earth by half a degree.
const CYCLES: usize = 3;

/// How much of each cell is sea ice, from 0 to 1.
pub(super) fn sea_ice(geography: &Geography, climate: &Climate) -> Map {
    let Geography { globe, land, currents, .. } = geography;
    globe.map_by_row(
        |latitude| yearly_mean(climate, latitude),
        |mean, cell| {
            let frost = -(mean + currents[cell]) - FREEZING_STARTS;
            (1.0 - land[cell]) * ramp(frost, 0.0, FREEZING_RANGE)
        },
    )
}

/// In °C. `season` is as for the winds.
pub(super) fn temperatures(
    geography: &Geography,
    climate: &Climate,
    ice: &[f32],
    (season, winds): (f32, &Winds),
) -> Map {
    let Geography { globe, land, cooling, currents, .. } = geography;
    let mut departures = globe.map_by_row(
        |latitude| Surfaces::at(climate, latitude, season),
        |surfaces, cell| match land[cell] > 0.0 {
            true => surfaces.land(cooling[cell]),
            false => lerp(surfaces.sea + currents[cell], surfaces.sea_ice(), ice[cell]),
        },
    );
    let rates = globe.map_by_row(
        |latitude| lerp(WINTER_RATE, SUMMER_RATE, ramp(season * latitude, -30.0, 30.0)),
        |&over_land, cell| lerp(SEA_RATE, over_land, land[cell] + ice[cell]),
    );
    let gain = globe.map(|_, cell| rates[cell] * departures[cell]);
    let aloft = |latitude: f32| ALOFT * bell(latitude.abs(), ALOFT_AT, ALOFT_WIDTH);
    let east = globe.map_by_row(aloft, |aloft, cell| aloft + SURFACE_SHARE * winds.east[cell]);
    let north = globe.map(|_, cell| SURFACE_SHARE * winds.north[cell]);
    let transport = Transport::new(*globe, [&east, &north], |_| HEAT_MIXING);
    transport.relax(&mut departures, rates, &gain, CYCLES);
    let mean = |latitude: f32| yearly_mean(climate, latitude);
    globe.map_by_row(mean, |mean, cell| mean + departures[cell])
}

fn yearly_mean(climate: &Climate, latitude: f32) -> f32 {
    climate.at(latitude.to_radians()).temperature(0.0)
}

/// The surfaces' own temperatures at one latitude, as departures from its yearly `mean`.
struct Surfaces {
    mean: f32,
    sea: f32,
    /// The land's, over the year.
    land: f32,
    /// What the season adds to that.
    swing: f32,
}

impl Surfaces {
    fn at(climate: &Climate, latitude: f32, season: f32) -> Self {
        let sine = libm::sinf(latitude.to_radians());
        let sun = season * sine;
        Self {
            mean: yearly_mean(climate, latitude),
            sea: POLAR_SEA * sine * sine + SEA_SEASONS * sun,
            land: SUNNY_LAND * bell(latitude.abs(), SUNNY_AT, SUNNY_WIDTH)
                - POLAR_LAND * sine * sine,
            swing: sun * if sun > 0.0 { LAND_SUMMER } else { LAND_WINTER },
        }
    }

    fn land(&self, cooling: f32) -> f32 {
        let glaciated = ramp(cooling - self.mean - GLACIATION_STARTS, 0.0, GLACIATION_RANGE);
        let swing = min(self.swing, self.swing * (1.0 - ICE_GLARE * glaciated));
        self.land + swing + PLATEAU_WARMTH * cooling * (1.0 - glaciated)
    }

    /// Melting holds it to 0 °C.
    fn sea_ice(&self) -> f32 {
        min(self.land + ICE_SEASONS * self.swing, -self.mean)
    }
}
