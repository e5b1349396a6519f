//! What covers the ground: biomes with blended borders, climate and colour.
//!
//! ```
//! use cuesta_biome::{ClassifierParams, Conditions, Factor, classify};
//!
//! // Biomes 0, 1 and 2 are sea, desert and forest, each from some height and moisture up.
//! let table = ClassifierParams::default().row(0, 0.0, 0.0).row(1, 0.2, 0.0).row(2, 0.2, 0.6);
//! let moisture = Conditions::new().with(Factor::Moisture, &[0.9, 0.3, 0.8, 0.1]);
//! let weights = classify(&[0.1, 0.5, 0.5, 0.9], [2, 2], 10.0, moisture, &table.build()?)?;
//! assert_eq!(weights[4..8], [0.0, 1.0, 0.0, 1.0]); // The desert's map
//! # Ok::<(), cuesta_biome::Error>(())
//! ```
//!
//! [`classify`] is the short way, for a heightmap. Behind it, a [`Classifier`] turns slices of
//! heights, moisture and so on into a weight for each biome, and a [`Palette`] turns those into
//! colours. Each sample is judged alone, so the slices may be a chunk, a patch of a planet or a list
//! of points, and pieces made apart fit together.
//!
//! ```
//! use cuesta_biome::{ClassifierParams, Conditions, Factor};
//!
//! let [sea, desert, forest] = [0, 1, 2];
//! let classifier = ClassifierParams::default()
//!     .row(sea, 0.0, 0.0)
//!     .row(desert, 0.2, 0.0)
//!     .row(forest, 0.2, 0.6)
//!     .blend(Factor::Moisture, 0.1)
//!     .build()?;
//!
//! let (heights, moisture) = ([0.1, 0.5, 0.5], [0.9, 0.3, 0.6]);
//! let conditions = Conditions::new().with(Factor::Height, &heights).with(Factor::Moisture, &moisture);
//! let mut weights = [0.0; 3 * 3];
//! classifier.weigh(&conditions, &mut weights)?;
//!
//! // A map for each biome. The last sample lies on the forest's border.
//! assert_eq!(weights.as_chunks().0, [[1.0, 0.0, 0.0], [0.0, 1.0, 0.5], [0.0, 0.0, 0.5]]);
//! # Ok::<(), cuesta_noise_core::Error>(())
//! ```
//!
//! | | |
//! |---|---|
//! | [`Climate`] | Temperature and precipitation, from latitude, altitude and moisture |
//! | [`Circulation`] | A whole planet's winds, [`Seasons`] and runoff, solved from its heights |
//! | [`RainShadow`] | The rain that a steady wind brings to a flat world |
//! | [`Whittaker`] | The nine biomes of Whittaker's diagram |
//! | [`Koppen`] | Köppen's thirty classes of climate |
//! | [`Response`] | A height curve that changes with moisture |
//! | [`Lakes`] | A whole landscape of mountains, lowlands, algae and water |
//!
//! Colours are red, green and blue in linear light, from 0 to 1. The `serde` feature derives
//! `Serialize` and `Deserialize` for parameters.

#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;

mod border;
mod circulation;
mod classifier;
mod climate;
mod colour;
mod conditions;
mod koppen;
mod lakes;
mod palette;
mod rain_shadow;
mod response;
mod rule;
mod seasons;
mod slices;
mod spline;
mod table;
mod whittaker;

pub use circulation::{Circulation, CirculationParams, PlanetClimate};
pub use classifier::{Classifier, ClassifierParams};
pub use climate::{Belt, Climate, ClimateParams};
pub use colour::{from_srgb, to_srgb};
pub use conditions::{Conditions, Factor};
pub use cuesta_heightfield as heightfield;
pub use cuesta_noise_core as noise;
pub use cuesta_noise_core::Error;
pub use koppen::Koppen;
pub use lakes::{LakeZone, Lakes, LakesParams};
pub use palette::Palette;
pub use rain_shadow::{RainShadow, RainShadowParams};
pub use response::Response;
pub use rule::Rule;
pub use seasons::Seasons;
pub use slices::classify;
pub use whittaker::Whittaker;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
