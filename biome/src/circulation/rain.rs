//! One season's precipitation, from the water vapour `q` that the winds carry.
//!
//! ```text
//! wind · ∇q - mixing ∇²q = evaporation - (1 - recycling) R - (sinking + climbing) q
//! R = rate × exp(lift) × q × (q / capacity)²
//! capacity = exp(0.065 (T - 27 °C))
//! ```
//!
//! The sea moistens the air towards its capacity, which follows the Clausius-Clapeyron relation. The rain `R`
//! rises steeply with the humidity. Air that crosses a range is cooled, so it sheds what it can no longer hold,
//! and is far from saturated once it has come down and warmed again: that is a rain shadow. Warm land returns much
//! of its rain to the air, which is how rain reaches the far side of Amazonia.
//!
//! What falls is `R`, in millimetres, and a share of what climbing takes from the air. `R` is cubic in `q`, so the
//! equation is solved by Newton's method. The constants are fitted, as the
//! [parent module](super) describes, unless they say otherwise.

use super::geography::Geography;
use super::globe::{Map, bell};
use super::transport::Transport;
use super::winds::Winds;
use cuesta_noise_core::math::{clamp, lerp, max, min, ramp};

/// The growth of the air's capacity for each °C, near 15 °C. Derived from the Clausius-Clapeyron relation.
const CAPACITY_GROWTH: f32 = 0.065;
/// The temperature at which the capacity is 1, in °C. It only sets the unit.
const TROPICAL: f32 = 27.0;
/// Beyond these temperatures, in °C, the capacity stays as it is. They keep an absurd planet from overflowing.
const TEMPERATURES: [f32; 2] = [-70.0, 50.0];
/// The least and the most lift that counts. Tuned by eye.
const LIFTS: [f32; 2] = [-4.0, 3.0];

/// The share of the way to saturation that air over open water goes in a day.
const SEA_EVAPORATION: f32 = 0.222;
/// The share of the way to [`SOIL_HUMIDITY`] that air over land or ice goes in a day. It leaves a planet with no sea
/// a little rain.
const SOIL_EVAPORATION: f32 = 0.0075;
/// The vapour that the ground alone would keep in the air, as a share of the capacity.
const SOIL_HUMIDITY: f32 = 0.3;
/// The share of its vapour that saturated air with no lift drops in a day.
const RAIN_RATE: f32 = 0.209;
/// The share of the rain that warm land returns to the air.
const RECYCLING: f32 = 0.92;
/// The temperature from which land returns that much, in °C. At 0 °C it returns none.
const RECYCLING_WARMTH: f32 = 28.0;
/// The share of the previous season's rain that it returns too.
const STORAGE: f32 = 0.46;
/// The most of that rain that the ground can hold, in millimetres a year.
const MOST_STORED: f32 = 909.0;
/// The share of its vapour that sinking air loses in a day, for each unit of lift below zero.
const SINKING_DRYNESS: f32 = 0.049;
/// The diffusivity of vapour in the tropics, in square degrees a day.
const TROPICAL_MIXING: f32 = 3.04;
/// What storms add to that in middle latitudes.
const STORM_MIXING: f32 = 15.2;
/// Their latitude and half-width, in degrees. Tuned by eye.
const STORMS: [f32; 2] = [55.0, 25.0];
/// The share of the ground's cooling that the air's capacity feels.
const COOLING_FELT: f32 = 0.556;
/// Rising air draws in vapour from around it, so more falls than the air there loses: by this power of `exp(lift)`.
const CONVERGENCE: f32 = 0.189;
/// Cold air rains more for its vapour than warm air does: by this power of one over its capacity.
const COLD_YIELD: f32 = 0.214;
/// There is less air above high ground, so the logarithm of its rain is this much less for each °C of its cooling.
const THIN_AIR: f32 = 0.0677;
/// The share of its vapour that air loses for each °C that it cools by climbing the ground.
const WRINGING: f32 = 0.0249;
/// Millimetres a year for each unit of vapour lost in that way in a day.
const UPSLOPE_MILLIMETRES: f32 = 4890.0;
/// Millimetres a year, for an `R` of 1.
const MILLIMETRES: f32 = 21400.0;
/// Newton's steps, each with one cycle of the solver. Twice as many change Earth's rain by about 1% at most.
const STEPS: usize = 4;

/// In millimetres a year, if the season lasted all year. `temperatures` are at the sea's level, and
/// `stored` is the rain of the season before, in the same unit.
pub(super) fn precipitation(
    geography: &Geography,
    ice: &[f32],
    winds: &Winds,
    temperatures: &[f32],
    stored: &[f32],
) -> Map {
    let Geography { globe, land, cooling, .. } = geography;
    let warmth = |cell: usize| temperatures[cell] - COOLING_FELT * cooling[cell];
    let log_capacity = |cell: usize| {
        CAPACITY_GROWTH * (clamp(warmth(cell), TEMPERATURES[0], TEMPERATURES[1]) - TROPICAL)
    };
    let lift = |cell: usize| clamp(winds.lift[cell], LIFTS[0], LIFTS[1]);
    let capacity = globe.map(|_, cell| libm::expf(log_capacity(cell)));
    let readiness = |cell: usize, power: f32| {
        RAIN_RATE * libm::expf(power * lift(cell) - 2.0 * log_capacity(cell))
    };

    // The equation's right side is `source - drain q - fallout q³`.
    let water = |cell: usize| 1.0 - land[cell] - ice[cell];
    let returned = |cell: usize| land[cell] * ramp(warmth(cell), 0.0, RECYCLING_WARMTH);
    let source = globe.map(|_, cell| {
        capacity[cell] * lerp(SOIL_EVAPORATION * SOIL_HUMIDITY, SEA_EVAPORATION, water(cell))
            + STORAGE * returned(cell) * min(stored[cell], MOST_STORED) / MILLIMETRES
    });
    let drain = globe.map(|_, cell| {
        lerp(SOIL_EVAPORATION, SEA_EVAPORATION, water(cell))
            + SINKING_DRYNESS * max(-lift(cell), 0.0)
            + WRINGING * winds.climb[cell]
    });
    let fallout = globe.map(|_, cell| (1.0 - RECYCLING * returned(cell)) * readiness(cell, 1.0));

    let transport = Transport::new(*globe, [&winds.east, &winds.north], |latitude| {
        TROPICAL_MIXING + STORM_MIXING * bell(latitude.abs(), STORMS[0], STORMS[1])
    });
    let mut vapour = globe.map(|_, cell| capacity[cell] * lerp(0.5, 0.75, water(cell)));
    for _ in 0..STEPS {
        // The tangent to q³ at q₀ is 3 q₀² q - 2 q₀³.
        let rate = |cell: usize| fallout[cell] * vapour[cell] * vapour[cell];
        let loss = globe.map(|_, cell| drain[cell] + 3.0 * rate(cell));
        let gain = globe.map(|_, cell| source[cell] + 2.0 * rate(cell) * vapour[cell]);
        transport.relax(&mut vapour, loss, &gain, 1);
        // A coarse correction can overshoot in the driest air.
        vapour.iter_mut().for_each(|vapour| *vapour = max(*vapour, 0.0));
    }
    globe.map(|_, cell| {
        // Air that is past saturation has been rained out on the slopes below.
        let vapour = min(vapour[cell], capacity[cell]);
        let yielded = MILLIMETRES
            * libm::expf(-COLD_YIELD * log_capacity(cell) - THIN_AIR * max(cooling[cell], 0.0));
        yielded * readiness(cell, 1.0 + CONVERGENCE) * vapour * vapour * vapour
            + UPSLOPE_MILLIMETRES * WRINGING * winds.climb[cell] * vapour * vapour / capacity[cell]
    })
}
