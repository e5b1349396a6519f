//! Erosion for terrain: where water runs, and what it does to the ground.
//!
//! ```
//! use cuesta_erosion::{EroderParams, Outlets, erode, noise::Seed};
//!
//! // Any heights in metres, row by row. These are a ramp of 129 × 129 samples, 40 m apart.
//! let mut heights: Vec<f32> = (0..129 * 129).map(|i| (i % 129) as f32 * 5.0).collect();
//! let (params, seed, outlets) = (EroderParams::v2(), Seed::new(7), Outlets::default());
//! let waters = erode(&mut heights, [129, 129], 40.0, params, seed, outlets)?;
//! assert!(!waters.rivers().is_empty());
//! # Ok::<(), cuesta_erosion::Error>(())
//! ```
//!
//! [`erode`] does the whole job on a bounded map, with no tuning. [`slump()`], [`rain`], [`fill()`] and
//! [`drain`] each do one part of it, on a slice too.
//!
//! The types behind those functions work on a [`Patch`](heightfield::Patch). That can lie anywhere in
//! the world, and carry [layers](heightfield::layer) for them to read or fill.
//!
//! ```
//! use cuesta_erosion::{EroderParams, Outlets};
//! use cuesta_erosion::heightfield::{Context, Grid, Patch, Region, layer};
//! use cuesta_erosion::noise::{NoiseFn, Perlin, Seed};
//!
//! let (seed, region) = (Seed::new(7), Region::new([0, 0], [129, 129], 40.0)?);
//! let mut heights = Grid::filled(region.size(), 0.0)?;
//! region.fill(&Perlin::new(seed, 4000.0)?.fbm(6)?.scale(900.0), 0.0, heights.view_mut());
//!
//! let mut water = Grid::filled(region.size(), 0.0)?;
//! let mut patch = Patch::new(region, heights.view_mut())?.with_layer(layer::WATER, water.view_mut())?;
//! let eroder = EroderParams::v2().build(seed, Outlets::default().sea_level(0.0))?;
//! for river in eroder.erode(&mut patch, &mut Context::new())?.rivers() {
//!     assert!(river.points().is_sorted_by(|above, below| above[1] >= below[1]));
//! }
//! # Ok::<(), cuesta_noise_core::Error>(())
//! ```
//!
//! Each process can also be used alone.
//!
//! | | Does | Reach |
//! |---|---|---|
//! | [`fill_depressions`] | Raises hollows to their spill | Global |
//! | [`Drainage`] | Receivers, drainage area, [`River`]s and [`Lake`]s | Global |
//! | [`StreamPower`] | Cuts valleys, with uplift, hardness and deposition | Global |
//! | [`Diffusion`] | Rounds hills by soil creep | Global |
//! | [`Talus`] | Lets steep ground slide to its angle of repose | Local |
//! | [`Droplets`] | Cuts gullies and leaves small fans | Local |
//! | [`Smooth`](cuesta_heightfield::Smooth) | Blurs with a circular kernel | Local |
//!
//! Global work needs a bounded map, whose water leaves by its [`Outlets`]. Local agents also run on
//! chunks of an endless world, through [`generate`](cuesta_heightfield::generate). For rivers and
//! valleys on such a world, use [`EndlessRivers`], and on a planet [`PlanetRivers`]. Both, and the [`Eroder`], take
//! rivers and lakes that are placed by hand, as [`DrawnWaters`].
//!
//! # Features
//!
//! `std` (default) picks the widest vector instructions at run time. `rayon` shares the work among
//! threads. `serde` derives `Serialize` and `Deserialize` for parameters. None changes a value.

#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod bands;
mod basins;
mod clip;
mod crossings;
mod diffusion;
mod drainage;
mod drawn;
mod droplets;
mod endless;
mod eroder;
mod fill;
mod flow_lattice;
mod grids;
mod implicit_diffusion;
mod incision;
mod lake;
mod network;
mod outlets;
mod pointer_jumping;
mod receivers;
mod river;
mod river_index;
mod river_point;
mod slices;
mod slump;
mod spanning_tree;
mod speed;
mod stream_power;
mod talus;
mod threads;
mod waters;

pub use cuesta_heightfield as heightfield;
pub use cuesta_heightfield::Side;
pub use cuesta_noise_core as noise;
pub use cuesta_noise_core::Error;
pub use diffusion::{Diffusion, DiffusionParams};
pub use drainage::Drainage;
pub use drawn::DrawnWaters;
pub use droplets::{Droplets, DropletsParams};
#[doc(hidden)]
pub use endless::Shelf;
pub use endless::{
    Cache, CacheLock, CacheStore, EndlessRivers, EndlessRiversParams, PlanetArea, PlanetRivers,
    Quantity, RiverMaps, RiverView,
};
pub use eroder::{Eroder, EroderParams};
pub use fill::fill_depressions;
pub use lake::Lake;
pub use outlets::Outlets;
pub use river::{Mouth, River};
pub use river_point::RiverPoint;
pub use slices::{drain, erode, fill, rain, slump};
pub use stream_power::{StreamPower, StreamPowerParams};
pub use talus::{Talus, TalusParams};
pub use waters::{Waters, WatersParams};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
