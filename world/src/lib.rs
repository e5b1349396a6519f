//! Seamless, deterministic procedural terrain.
//!
//! A [`Recipe`] describes a world in TOML, and a [`World`] computes any piece of it: alone, in any
//! order, on any machine, with the same bits.
//!
//! ```
//! use cuesta::heightfield::{Context, Grid, Region};
//! use cuesta::{Recipe, World};
//!
//! let world = World::new(&Recipe::preset("highlands")?)?;
//!
//! let chunk = Region::chunk([-3, 12], 128, 2.0)?;
//! let mut heights = Grid::filled(chunk.size(), 0.0)?;
//! world.heights(chunk, heights.view_mut(), &mut Context::new())?;
//!
//! assert_eq!(heights[[5, 9]], world.height_at(chunk.position([5, 9])));
//! # Ok::<(), cuesta::Error>(())
//! ```
//!
//! [`World::chunk`] gives a game biomes, colours, a mesh and plants as well. A world is also a
//! quadtree, on a plane or a planet, whose nodes [`World::patch`] builds. A [`Streamer`] keeps them round a camera, and
//! players change them with [`Edits`].
//!
//! The [`mod@reference`] has every key of a recipe. [`WorldParams`] describes a world in Rust instead.
//!
//! The other crates are re-exported as [`noise`], [`heightfield`], [`biome`], [`earthworks`], [`erosion`], [`landform`],
//! [`mesa`], [`lod`], [`mesh`] and [`scatter`], and each is useful alone. A world takes this crate's own [`Edits`], and gives its
//! own [`Change`], [`Site`] and [`Road`]. Those of [`earthworks`] are for ground that has no recipe.
//!
//! # Features
//!
//! | | |
//! |---|---|
//! | `std` (default) | Picks the widest vector instructions at run time |
//! | `toml` (default) | Recipes as TOML text, and the presets |
//! | `serde` | Recipes and worlds, from any self-describing format; implied by `toml` |
//! | `rayon` | Spreads large regions and agents over all cores |
//!
//! No feature changes a value.
//!
//! # Threads
//!
//! Layers keep their intermediate values on the stack, up to 48 KiB for each level of nesting. Give a worker
//! thread 2 MiB, which is Rust's default and holds the deepest recipe that is allowed. The presets need under
//! 512 KiB.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

// Each module imports only those above it. ARCHITECTURE.md says what each is for.
#[cfg(feature = "serde")]
mod memory;

#[cfg(feature = "serde")]
mod spec;

#[cfg(feature = "serde")]
mod domain;

#[cfg(feature = "serde")]
mod edits;

#[cfg(feature = "serde")]
mod layers;

#[cfg(feature = "serde")]
mod stages;

#[cfg(feature = "serde")]
mod cover;

#[cfg(feature = "serde")]
mod plants;

#[cfg(feature = "serde")]
mod compile;

#[cfg(feature = "serde")]
mod physics;

#[cfg(feature = "serde")]
mod ray;

#[cfg(feature = "serde")]
mod probe;

#[cfg(feature = "serde")]
mod chunk;

#[cfg(feature = "serde")]
mod recipe;

#[cfg(feature = "serde")]
mod world;

#[cfg(feature = "serde")]
mod stream;

#[cfg(feature = "serde")]
mod builder;

#[cfg(feature = "serde")]
mod params;

#[cfg(doc)]
pub mod reference;

pub use cuesta_biome as biome;
pub use cuesta_earthworks as earthworks;
pub use cuesta_erosion as erosion;
pub use cuesta_heightfield as heightfield;
pub use cuesta_landform as landform;
pub use cuesta_mesa as mesa;
pub use cuesta_mesh as mesh;
pub use cuesta_noise_core as noise;
pub use cuesta_noise_core::{Error, ErrorKind, Seed};
pub use cuesta_quadtree_lod as lod;
pub use cuesta_scatter as scatter;
#[cfg(feature = "toml")]
pub use recipe::Preset;
#[cfg(feature = "serde")]
pub use {
    builder::WorldBuilder,
    chunk::{Chunk, ChunkParams},
    cover::{Biome, Maps},
    edits::{Change, Edits},
    params::WorldParams,
    physics::Ground,
    plants::{Kind, StandIn},
    probe::{Probe, Probes},
    recipe::{Draft, Recipe},
    stages::{Road, Site},
    stream::{Job, PatchBuffers, SharedIndices, StreamEvent, Streamer},
    world::World,
};
