//! One season's winds near the ground, and where the air rises.
//!
//! Two patterns are added.
//!
//! 1. **Belts.** Trade winds meet where the air rises near the equator, at the intertropical convergence zone
//!    (ITCZ). It sinks in the subtropics, and beyond those lie the stormy westerlies and then the polar
//!    easterlies. The belts follow the sun, and do so furthest over land and high plateaus.
//! 2. **Monsoons.** A continent is a centre of low pressure in summer, and of high pressure in winter. With `H`
//!    for that heating, air flows up its gradient against a friction `k`, and the Coriolis parameter `f` turns it
//!    (Ekman's balance):
//!
//! ```text
//! east  = (k ∂H/∂x + f ∂H/∂y) / (k² + f²)
//! north = (k ∂H/∂y - f ∂H/∂x) / (k² + f²)
//! ```
//!
//! Air that moves towards a pole rises, and air that moves towards the equator sinks (Sverdrup's balance). So a
//! subtropical summer is wet on a continent's east side and dry on its west, as in China and California.
//!
//! A jet towards the pole is added east of each subtropical range, and slopes lift the wind that climbs them.
//!
//! Speeds are in degrees of arc a day, which is 1.3 m/s on Earth. The constants are fitted, as the
//! [parent module](super) describes.

use super::geography::Geography;
use super::globe::{Map, bell};
use cuesta_noise_core::math::{clamp, max, sqrt};

/// The degrees by which every belt moves at a solstice.
const BELT_SHIFT: f32 = 6.98;
/// The degrees by which the tropical belts move further over a wide continent.
const LAND_SHIFT: f32 = 3.24;
/// And further again for each °C by which the land around is cooled by its height.
const PLATEAU_SHIFT: f32 = 0.957;
/// The latitude by which those two have faded to 1/e.
const SHIFT_WIDTH: f32 = 49.9;
/// The most degrees that a belt moves, on a planet of great tilt. Tuned by eye.
const MOST_SHIFT: f32 = 35.0;

/// The trade winds' westward speed.
const TRADES: f32 = 3.31;
/// Their latitude.
const TRADES_AT: f32 = 15.5;
/// Their half-width, in degrees.
const TRADES_WIDTH: f32 = 16.0;
/// Their greatest speed towards the ITCZ, roughly.
const INFLOW: f32 = 1.27;
/// The degrees from the ITCZ at which they converge fastest.
const INFLOW_WIDTH: f32 = 15.7;
/// How far a wind turns to the east as it leaves the equator: a trade wind that has crossed it is a westerly.
const TURNING: f32 = 1.34;
/// The westerlies' eastward speed.
const WESTERLIES: f32 = 5.8;
/// Their latitude.
const WESTERLIES_AT: f32 = 47.7;
/// Their half-width, in degrees.
const WESTERLIES_WIDTH: f32 = 14.9;
/// Their speed towards the pole.
const POLEWARD: f32 = 0.756;
/// The polar easterlies' speed, latitude and half-width. Tuned by eye.
const EASTERLIES: [f32; 3] = [1.5, 78.0, 9.0];

/// How far the heat of a continent spreads in the pressure, in degrees.
const HEATING_REACH: f32 = 6.54;
/// The latitude by which land has most of its seasonal heating.
const HEATING_ONSET: f32 = 23.4;
/// What high ground adds to that heating, for each °C of its cooling.
const PLATEAU_HEATING: f32 = 0.231;
/// The heating of land on the equator, all year.
const STEADY_HEATING: f32 = 0.619;
/// The latitude by which that has faded to 1/e.
const STEADY_WIDTH: f32 = 59.3;
/// The speed of a monsoon, for a heating that rises by 1 in a degree.
const MONSOON: f32 = 27.7;
/// The friction, in units in which the Coriolis parameter is the sine of the latitude.
const FRICTION: f32 = 0.319;

/// The speed towards the pole of the jet that forms east of a range, for each °C of the ground's cooling to its west.
/// It waters the Pampas and the Great Plains.
const JET: f32 = 0.378;
/// How far from the range it reaches, in degrees.
const JET_REACH: f32 = 5.88;

/// The lift in the ITCZ. A lift of 1 makes rain fall e times as readily.
const ITCZ_LIFT: f32 = 1.55;
/// Its half-width, in degrees.
const ITCZ_WIDTH: f32 = 12.2;
/// How much the air sinks in the subtropics.
const SUBTROPICAL_SINKING: f32 = 0.932;
/// Their latitude.
const SUBTROPICS_AT: f32 = 23.1;
/// Their half-width, in degrees.
const SUBTROPICS_WIDTH: f32 = 11.0;
/// The lift in the storm track.
const STORM_LIFT: f32 = 0.563;
/// Its latitude.
const STORMS_AT: f32 = 57.3;
/// Its half-width, in degrees.
const STORMS_WIDTH: f32 = 17.3;
/// The share by which storms strengthen in winter and weaken in summer.
const WINTER_STORMS: f32 = 0.365;
/// The lift for a heating of 1.
const HEATED_LIFT: f32 = 0.359;
/// The lift for each unit of a monsoon's speed towards the pole.
const POLEWARD_LIFT: f32 = 0.184;
/// The latitude at which that is strongest.
const POLEWARD_AT: f32 = 25.6;
/// Its half-width, in degrees.
const POLEWARD_WIDTH: f32 = 14.4;
/// The lift on a subtropical east coast, where storms form over the warm current. A west coast sinks as much, since
/// the air over its cold current is stable.
const EAST_COAST_LIFT: f32 = 0.842;
/// The latitude at which that is strongest.
const EAST_COASTS_AT: f32 = 31.5;
/// Its half-width, in degrees.
const EAST_COASTS_WIDTH: f32 = 11.2;
/// The share by which it strengthens in winter and weakens in summer.
const WINTER_COASTS: f32 = 0.415;
/// The lift for each °C a day that the wind cools by climbing the ground.
const UPSLOPE_LIFT: f32 = 0.0438;
/// The same where it descends.
const DOWNSLOPE_SINKING: f32 = 0.0978;
/// The most that slopes add to the lift, or take from it. Tuned by eye.
const MOST_SLOPE_LIFT: f32 = 1.5;
/// The degrees over which the ground is smoothed for that, since air starts to rise ahead of a range.
const SLOPE_REACH: f32 = 1.4;

pub(super) struct Winds {
    pub(super) east: Map,
    pub(super) north: Map,
    /// The logarithm of how readily rain falls. It is negative where the air sinks.
    pub(super) lift: Map,
    /// The °C a day by which the air cools as the wind drives it uphill. It is zero elsewhere.
    pub(super) climb: Map,
}

/// The smoothed ground that steers the winds in every season.
pub(super) struct Steering<'a> {
    geography: &'a Geography,
    /// The degrees by which the belts move at a solstice.
    shift: Map,
    /// The heating in a northern summer, less that at an equinox.
    summer_heating: Map,
    steady_heating: Map,
    /// The speed of the jets beside ranges, towards the pole.
    jets: Map,
    /// The gradient of the ground's cooling.
    slopes: [Map; 2],
}

impl<'a> Steering<'a> {
    pub(super) fn new(geography: &'a Geography) -> Self {
        let Geography { globe, land, cooling, .. } = geography;
        let spread = |map: Map| globe.blur(map, HEATING_REACH);
        let pull =
            spread(globe.map(|_, cell| LAND_SHIFT * land[cell] + PLATEAU_SHIFT * cooling[cell]));
        let shift = globe.map_by_row(
            |latitude| bell(latitude, 0.0, SHIFT_WIDTH),
            |share, cell| BELT_SHIFT + share * pull[cell],
        );
        let summer_heating = spread(globe.map_by_row(
            |latitude| latitude / sqrt(latitude * latitude + HEATING_ONSET * HEATING_ONSET),
            |sun, cell| sun * (land[cell] + PLATEAU_HEATING * cooling[cell]),
        ));
        let steady_heating = spread(globe.map_by_row(
            |latitude| STEADY_HEATING * bell(latitude, 0.0, STEADY_WIDTH),
            |sun, cell| sun * land[cell],
        ));
        let [to_west, to_east] = globe.either_side(cooling, JET_REACH);
        let jets = globe.map(|_, cell| JET * max(to_west[cell] - to_east[cell], 0.0));
        let jets = globe.blur(jets, 2.0 * SLOPE_REACH);
        let slopes = globe.gradient(&globe.blur(cooling.clone(), SLOPE_REACH));
        Self { geography, shift, summer_heating, steady_heating, jets, slopes }
    }

    /// The winds of a `season`: 1 in Earth's July, -1 in its January, and 0 at an equinox.
    pub(super) fn winds(&self, season: f32) -> Winds {
        let Geography { globe, eastward, .. } = self.geography;
        let heating =
            globe.map(|_, cell| self.steady_heating[cell] + season * self.summer_heating[cell]);
        let [to_east, to_north] = globe.gradient(&heating);
        let [east, north, lift, climb] = [0.0; 4].map(|zero| globe.filled(zero));
        let mut winds = Winds { east, north, lift, climb };
        for row in 0..globe.rows {
            let latitude = globe.latitude(row);
            let coriolis = libm::sinf(latitude.to_radians());
            let monsoon = MONSOON / (FRICTION * FRICTION + coriolis * coriolis);
            let turning =
                TURNING * latitude / INFLOW_WIDTH * bell(latitude, 0.0, 2.0 * INFLOW_WIDTH);
            let subtropical = bell(latitude.abs(), POLEWARD_AT, POLEWARD_WIDTH);
            let poleward = subtropical * clamp(latitude / 10.0, -1.0, 1.0);
            let coast_lift =
                EAST_COAST_LIFT * bell(latitude.abs(), EAST_COASTS_AT, EAST_COASTS_WIDTH);
            let coast_lift = coast_lift * max(1.0 - WINTER_COASTS * season * coriolis, 0.0);
            let storms = STORM_LIFT * max(1.0 - WINTER_STORMS * season * coriolis, 0.0);
            for cell in row * globe.columns()..(row + 1) * globe.columns() {
                let shift = clamp(season * self.shift[cell], -MOST_SHIFT, MOST_SHIFT);
                let belt = Belts::at(latitude - shift, storms);
                let (dx, dy) = (to_east[cell], to_north[cell]);
                let monsoon_north =
                    monsoon * (FRICTION * dy - coriolis * dx) + poleward * self.jets[cell];
                let east =
                    belt.east + turning * belt.north + monsoon * (FRICTION * dx + coriolis * dy);
                let north = belt.north + monsoon_north;
                let climb = east * self.slopes[0][cell] + north * self.slopes[1][cell];
                let slope_lift = climb * if climb > 0.0 { UPSLOPE_LIFT } else { DOWNSLOPE_SINKING };
                (winds.east[cell], winds.north[cell]) = (east, north);
                winds.climb[cell] = max(climb, 0.0);
                winds.lift[cell] = belt.lift
                    + HEATED_LIFT * heating[cell]
                    + POLEWARD_LIFT * poleward * monsoon_north
                    + coast_lift * eastward[cell]
                    + clamp(slope_lift, -MOST_SLOPE_LIFT, MOST_SLOPE_LIFT);
            }
        }
        winds
    }
}

/// The winds and the lift that a planet with no land would have.
struct Belts {
    east: f32,
    north: f32,
    lift: f32,
}

impl Belts {
    /// At `degrees` north of the ITCZ, where the storm track has a lift of `storms`.
    fn at(degrees: f32, storms: f32) -> Self {
        let away = degrees.abs();
        let westerlies = bell(away, WESTERLIES_AT, WESTERLIES_WIDTH);
        let inflow = 2.0 * INFLOW * degrees / INFLOW_WIDTH * bell(away, 0.0, INFLOW_WIDTH);
        Self {
            east: WESTERLIES * westerlies
                - TRADES * bell(away, TRADES_AT, TRADES_WIDTH)
                - EASTERLIES[0] * bell(away, EASTERLIES[1], EASTERLIES[2]),
            north: POLEWARD * westerlies * degrees / WESTERLIES_AT - inflow,
            lift: ITCZ_LIFT * bell(away, 0.0, ITCZ_WIDTH)
                - SUBTROPICAL_SINKING * bell(away, SUBTROPICS_AT, SUBTROPICS_WIDTH)
                + storms * bell(away, STORMS_AT, STORMS_WIDTH),
        }
    }
}
