//! What the air feels of a planet's ground: land and sea, heights, and the ocean's currents.
//!
//! Currents are not simulated. Winds turn each ocean in gyres, which on Earth always leave the same marks, and
//! those are placed by which side of a stretch of sea the land lies on:
//!
//! | Latitude | Off a continent's west coast | Off its east coast |
//! |---|---|---|
//! | Subtropics | Cold, as off Peru and Namibia | Warm, as in the Gulf Stream |
//! | Subpolar | Warm, as off Norway and Alaska | Cold, as off Labrador and Kamchatka |
//!
//! The constants are fitted, as the [parent module](super) describes.

use super::globe::{Globe, Map, bell};
use cuesta_noise_core::math::{clamp, max};

/// The most that a height can cool or warm the air, in °C. It keeps absurd heights from overflowing.
const MOST_COOLING: f32 = 80.0;
/// How far from a coast its current is felt, in degrees.
const CURRENT_REACH: f32 = 10.7;
/// How far currents spread along a coast and past its end, in degrees.
const CURRENT_SPREAD: f32 = 1.52;
/// The subtropical gyre's latitude, in degrees.
const SUBTROPICAL_GYRE: f32 = 22.1;
/// Its half-width, in degrees.
const SUBTROPICAL_WIDTH: f32 = 15.3;
/// How much it cools the sea off a west coast, in °C.
const SUBTROPICAL_CURRENT: f32 = 5.98;
/// The subpolar gyre's latitude, in degrees.
const SUBPOLAR_GYRE: f32 = 64.5;
/// Its half-width, in degrees.
const SUBPOLAR_WIDTH: f32 = 21.0;
/// How much it warms the sea off a west coast, in °C.
const SUBPOLAR_CURRENT: f32 = 16.0;

pub(super) struct Geography {
    pub(super) globe: Globe,
    /// 1 on land and 0 at sea.
    pub(super) land: Map,
    /// How much colder the ground is than the sea's level, in °C. Heights act only through this, so a small
    /// planet with a steep lapse rate has the rain shadows of a large one.
    pub(super) cooling: Map,
    /// How much currents warm the sea, in °C. It runs on under the land, for the coasts to read.
    pub(super) currents: Map,
    /// Which side of a continent a cell is on: near 1 on an east coast, and -1 on a west coast.
    pub(super) eastward: Map,
}

impl Geography {
    /// `altitudes` are metres above the sea, and `lapse_rate` is in °C a metre.
    pub(super) fn new(globe: Globe, altitudes: &[f32], lapse_rate: f32) -> Self {
        let land = globe.map(|_, cell| f32::from(altitudes[cell] > 0.0));
        let cooling = globe.map(|_, cell| {
            clamp(max(altitudes[cell], 0.0) * lapse_rate, -MOST_COOLING, MOST_COOLING)
        });
        let [to_west, to_east] = globe.either_side(&land, CURRENT_REACH);
        let eastward =
            globe.blur(globe.map(|_, cell| to_west[cell] - to_east[cell]), CURRENT_SPREAD);
        let off_west_coasts = |latitude: f32| {
            SUBPOLAR_CURRENT * bell(latitude.abs(), SUBPOLAR_GYRE, SUBPOLAR_WIDTH)
                - SUBTROPICAL_CURRENT * bell(latitude.abs(), SUBTROPICAL_GYRE, SUBTROPICAL_WIDTH)
        };
        let currents = globe.map_by_row(off_west_coasts, |warmth, cell| -warmth * eastward[cell]);
        Self { globe, land, cooling, currents, eastward }
    }
}
