//! What people do to ground: pads, roads, stamps and holes, and the strokes of a player's brush.
//!
//! ```
//! use cuesta_earthworks::heightfield::{GridRef, Heightmap, Region};
//! use cuesta_earthworks::noise::Batch;
//! use cuesta_earthworks::{Datum, Features, PadParams, Shape};
//!
//! // Your own heights: 64 × 64 samples that are 2 m apart, on a ramp.
//! let mut heights: Vec<f32> = (0..64 * 64).map(|index| (index % 64) as f32).collect();
//! let map = Heightmap::new(Region::new([0, 0], [64, 64], 2.0)?, GridRef::new(&heights, [64, 64])?)?;
//! let site = PadParams::default().build(Shape::circle(Datum::PLANE, [60.0, 60.0], 20.0)?)?;
//! let features = Features::new([site], &map)?;
//!
//! let axis: Vec<f64> = (0..64).map(|index| f64::from(index) * 2.0).collect();
//! features.apply_to(Batch::grid([&axis, &axis]), &mut heights);
//! assert_eq!(heights[30 * 64 + 25], heights[30 * 64 + 35]);
//! # Ok::<(), cuesta_earthworks::Error>(())
//! ```
//!
//! | | |
//! |---|---|
//! | Places | [`Datum`], which is the plane or a sphere, and [`Shape`] |
//! | What a designer builds | [`Features`], from [`PadParams`], [`RoadParams`], [`StampParams`] and [`Feature::hole`] |
//! | Finding a road's way | [`RouteParams`], over a [`Country`], gives a [`Route`] |
//! | Villages and roads without end | [`NetworkParams`] and [`SiteParams`] give a [`Network`], whose [`Planner`] finds [`Site`]s and [`Road`]s |
//! | What a player changes | [`Edits`], by [`Stroke`]s, each of which gives a [`Change`]. To undo, go back to a clone. |
//!
//! The ground is any [`NoiseFn`](noise::NoiseFn) of heights in metres: in two dimensions on the plane, and in three on a
//! sphere. Features and edits do not hold it. They change its values at any points, so a chunk can be computed alone,
//! and gets the same bits as the whole.
//!
//! # Features
//!
//! `std` (default) picks the widest vector instructions for noise at run time. `serde` derives `Serialize` and
//! `Deserialize` for parameters. Neither changes a value.

#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;

mod arc;
mod box_tree;
mod datum;
mod edits;
mod features;
mod height;
mod network;
mod profile;
mod route;
mod runs;
mod shape;
mod spline;

pub use cuesta_heightfield as heightfield;
pub use cuesta_noise_core as noise;
pub use cuesta_noise_core::Error;
pub use datum::Datum;
pub use edits::{Change, Edits, Stroke, Tool};
pub use features::{Feature, Features, PadParams, RoadParams, StampMode, StampParams};
pub use network::{
    Network, NetworkParams, Plan, PlanCache, PlanKey, Planner, Road, Site, SiteParams, Weight,
};
pub use route::{Country, Route, RouteParams};
pub use shape::Shape;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
