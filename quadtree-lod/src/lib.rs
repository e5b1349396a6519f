//! Level of detail for terrain. Give it a camera, and learn which chunks of a plane or a planet to
//! build, show and drop. It knows nothing of noise or rendering.
//!
//! ```
//! use cuesta_quadtree_lod::{SelectionParams, Viewer, select};
//!
//! // 513 by 513 heights, 2 m apart, and a camera near their north-west corner.
//! let heights = vec![0.0; 513 * 513];
//! let camera = Viewer::new([40.0, 2.0, 40.0]).unwrap();
//! for chunk in select(&heights, [513, 513], 2.0, camera, SelectionParams::default()).unwrap() {
//!     println!("mesh {:?} by {:?} with a step of {}", chunk.columns(), chunk.rows(), chunk.step());
//! }
//! ```
//!
//! # A moving camera
//!
//! ```
//! use cuesta_quadtree_lod::noise::Interval;
//! use cuesta_quadtree_lod::{Changes, SelectionParams, Shape, RegularTreeParams, Viewer};
//!
//! let (radius, heights) = (6_371_000.0, Interval::new(-9000.0, 9000.0));
//! let planet = RegularTreeParams::default().spacing(0.5).build(Shape::Planet { radius }, heights)?;
//! let mut selection = SelectionParams::default().screen_error(4.0).build()?;
//! let mut changes = Changes::new();
//!
//! for _frame in 0..30 {
//!     let camera = Viewer::new([0.0, radius + 2.0, 0.0])?;
//!     selection.update(&planet, &[camera], &mut changes)?;
//!     // Apply `hidden`, `dropped`, `shown` and `restitched` here, before drawing.
//!     for &id in changes.build() {
//!         // Build it on any thread. In any later frame, say so, and how high its ground is.
//!         selection.ready(id, Interval::new(0.0, 0.0));
//!     }
//! }
//! assert!(selection.is_settled());
//! assert!(selection.shown().any(|chunk| chunk.id().level() == planet.depth()));
//! # Ok::<(), cuesta_quadtree_lod::Error>(())
//! ```
//!
//! | | |
//! |---|---|
//! | A quadtree over a square, an endless plane or a planet | [`Selection`], over a [`RegularTree`] or your own [`LodTree`] |
//! | Rebuilding the chunks that an edit has changed | [`Selection::invalidate`] |
//! | Equal chunks in bands of distance | [`Bands`] |
//!
//! Positions are in metres, with Y up. A planet's centre is the origin. Once their buffers have
//! grown, updates allocate nothing. The same calls give the same lists on every machine.
//!
//! # With glam
//!
//! Positions and directions go in as anything that converts to an array, and come out as arrays, so any
//! version of any vector library fits.
//!
//! ```
//! use cuesta_quadtree_lod::{Node, Viewer, noise::Interval};
//! use glam::{DQuat, DVec3};
//!
//! let (eye, turn) = (DVec3::new(-3.0, 4.0, 8.0), DQuat::from_rotation_y(0.5));
//! let camera = Viewer::new(eye).unwrap().facing(turn * DVec3::NEG_Z, turn * DVec3::Y).unwrap();
//! assert_eq!(DVec3::from(camera.position()), eye);
//! assert_eq!(Node::flat([0.0, 0.0], 32.0, Interval::new(0.0, 0.0), 0.0).distance(eye), 5.0);
//! ```
//!
//! # Features
//!
//! `std`, the default feature, only makes it faster. No feature adds an item or changes a result.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

extern crate alloc;

mod bands;
mod changes;
mod forest;
mod heightmap;
mod node;
mod node_id;
mod params;
mod priority;
mod rebuild;
mod refine;
mod regular_tree;
mod roots;
mod selection;
mod tree;
mod viewer;

pub use bands::{Band, BandChanges, BandChunk, Bands, BandsParams};
pub use changes::{Changes, Leaf};
pub use cuesta_noise_core as noise;
pub use cuesta_noise_core::Error;
pub use cuesta_noise_core::Seams;
pub use heightmap::{SelectedChunk, select};
pub use node::Node;
pub use node_id::NodeId;
pub use params::SelectionParams;
pub use regular_tree::{RegularTree, RegularTreeParams, Shape};
pub use selection::Selection;
pub use tree::{LodTree, Topology};
pub use viewer::Viewer;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
