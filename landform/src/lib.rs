//! Landforms that can be evaluated at any point: plates, craters, gullies, outcrops and scree.
//!
//! ```
//! use cuesta_landform::noise::{NoiseFn, Perlin, Seed, fill_grid};
//! use cuesta_landform::{OutcropsParams, add_outcrops};
//!
//! // Smooth mountains, as 129 × 129 samples that are 5 m apart.
//! let (mut heights, seed) = (vec![0.0; 129 * 129], Seed::new(7));
//! fill_grid(&mut heights, [129, 129], 5.0, &Perlin::new(seed, 900.0)?.scale(600.0))?;
//! add_outcrops(&mut heights, [129, 129], 5.0, &OutcropsParams::default(), seed)?;
//! # Ok::<(), cuesta_landform::Error>(())
//! ```
//!
//! [`add_outcrops`] and [`add_gullies`] work on a bounded map. [`Outcrops`] and [`Gullies`] are noises, so
//! any piece of them can be computed alone. Each lies on a [`Hillside`]: any other noise, on a plane or a
//! sphere, with whatever should be left alone.
//!
//! ```
//! use cuesta_landform::noise::{NoiseFn, Perlin, Seed};
//! use cuesta_landform::{Hillside, OutcropsParams};
//!
//! let seed = Seed::new(7);
//! let mountains = Perlin::new(seed, 3000.0)?.fbm(4)?.scale(2000.0);
//! let crags = OutcropsParams::default().build(seed, Hillside::new(mountains).sea_level(0.0))?;
//! let (metres, bare) = (crags.sample([900.0, -40.0]), crags.rock().sample([900.0, -40.0]));
//! assert!(crags.bounds().contains(metres) && (0.0..=1.0).contains(&bare));
//! # Ok::<(), cuesta_landform::Error>(())
//! ```
//!
//! [`Plates`] and [`Craters`] need no ground under them. The first gives a planet its continents, ranges and sea
//! floor, and the second is added to any plane or sphere.
//!
//! # Cost
//!
//! Plates are solved once, in about a tenth of a second and 4 MB. Craters need no solve, and points that lie close
//! together share the search for them.
//!
//! Under gullies and outcrops, the ground is evaluated once for each sample, and once for each node of a lattice tens of metres wide,
//! which gives its broad slope. In a grid, or a list of points that lie close together, samples share those
//! nodes. A point on its own needs 9 of them for gullies, and 16 for outcrops.
//!
//! Nothing allocates once it is built. Each landform takes up to 128 KiB of stack, or three times that in an
//! unoptimised build, on top of what its ground [needs](noise#threads-and-the-stack).
//!
//! # Features
//!
//! `std` (default) picks the widest vector instructions at run time. `serde` derives `Serialize` and
//! `Deserialize` for parameters, with angles in degrees. Neither changes a value.

#![no_std]
#![forbid(unsafe_code)]
#![allow(clippy::needless_range_loop, reason = "a formula reads many arrays at one index")]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;

mod blocks;
mod charts;
mod craters;
mod cube;
mod gullies;
mod hillside;
mod lanes;
mod outcrops;
mod overlay;
mod plates;
mod slices;
mod trend;
mod triangles;

pub use craters::{Craters, CratersParams};
pub use cuesta_heightfield as heightfield;
pub use cuesta_noise_core as noise;
pub use cuesta_noise_core::Error;
pub use gullies::{Gullies, GulliesParams};
pub use hillside::Hillside;
pub use outcrops::{Outcrops, OutcropsParams};
pub use plates::{Plates, PlatesParams};
pub use slices::{add_gullies, add_outcrops};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
