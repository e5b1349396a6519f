//! Triangle meshes of heightmaps: whole, simplified to an error that truly holds, or in chunks with no
//! cracks between levels of detail, on a plane or a planet.
//!
//! ```
//! // A round hill: 65 by 65 heights, 2 m apart.
//! let hill = |x: i32, z: i32| 40.0 - (x * x + z * z) as f32 / 50.0;
//! let heights: Vec<f32> = (0..65 * 65).map(|i| hill(i % 65 - 32, i / 65 - 32)).collect();
//!
//! // Few triangles, none more than 0.5 m from a sample. `triangulate` keeps every sample.
//! let mesh = cuesta_mesh::simplify(&heights, [65, 65], 2.0, 0.5).unwrap();
//! let (positions, normals, indices) = (mesh.positions(), mesh.normals(), mesh.indices());
//! assert!(positions.len() < heights.len() / 10);
//! ```
//!
//! # Chunks
//!
//! ```
//! use cuesta_mesh::heightfield::{Grid, Region};
//! use cuesta_mesh::{Mesh, MeshParams, Side};
//! use cuesta_mesh::noise::{NoiseFn, Perlin, Seed};
//!
//! let hills = Perlin::new(Seed::new(7), 800.0)?.fbm(6)?.scale(120.0);
//! let chunk = Region::chunk([-1, 0], 120, 2.0)?;
//!
//! // A margin of one sample makes the normals on a chunk's edge equal its neighbour's.
//! let padded = chunk.padded(1)?;
//! let mut heights = Grid::filled(padded.size(), 0.0)?;
//! padded.fill(&hills, 0.0, heights.view_mut());
//!
//! // A vertex at every fourth sample, beside a chunk that has one at every sixth.
//! let mut mesh = Mesh::new();
//! MeshParams::default().step(4).neighbour(Side::East, 6).build(chunk, heights.view(), &mut mesh)?;
//! assert_eq!(mesh.origin(), [-240.0, 0.0, 0.0]);
//! # Ok::<(), cuesta_mesh::Error>(())
//! ```
//!
//! [`MeshParams`] suits equal chunks with any steps. For the nodes of a quadtree, on a plane or a
//! planet, there is [`PatchParams`]. [`SimplifyParams`] keeps only the samples that a chunk needs to
//! stay within a vertical error.
//!
//! Meshes are right-handed with Y up, and triangles wind counter-clockwise seen from above. Building
//! into a [`Mesh`] that has held one as large allocates nothing.
//!
//! # With glam
//!
//! Positions go in as anything that converts to an array, and come out as arrays, so any version of any
//! vector library fits. With glam's `bytemuck` feature, a whole buffer converts without a copy.
//!
//! ```
//! use glam::{DVec2, DVec3, Vec2, Vec3};
//!
//! let mesh = cuesta_mesh::triangulate(&[0.0, 3.0, 0.0, 3.0], [2, 2], 4.0).unwrap();
//! let positions: &[Vec3] = bytemuck::cast_slice(mesh.positions());
//! let uvs: &[Vec2] = bytemuck::cast_slice(mesh.uvs());
//! assert_eq!((positions[3], uvs[3]), (Vec3::new(4.0, 3.0, 4.0), Vec2::ONE));
//! assert_eq!(DVec3::from(mesh.origin()), DVec3::ZERO);
//!
//! let (height, normal) = mesh.ground_at(DVec2::new(2.0, 1.0)).unwrap();
//! assert_eq!((height, Vec3::from(normal)), (1.5, Vec3::new(-0.6, 0.8, 0.0)));
//! ```
//!
//! # Features
//!
//! `std`, the default feature, only makes it faster. No feature adds an item or changes a result.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

extern crate alloc;

mod block_scan;
mod border;
mod delaunay;
mod ground_query;
mod heightmap;
mod holes;
mod layout;
mod mesh;
mod morph_values;
mod numbering;
mod params;
mod patch_params;
mod patch_topology;
mod patch_vertices;
mod point_location;
mod row_scan;
mod simplify;
mod sphere_patch;
mod triangles;
mod vertical_error;
mod vertices;
mod work_queue;

pub use cuesta_heightfield as heightfield;
pub use cuesta_heightfield::Side;
pub use cuesta_noise_core as noise;
pub use cuesta_noise_core::Error;
pub use heightmap::{simplify, triangulate};
pub use mesh::Mesh;
pub use params::MeshParams;
pub use patch_params::PatchParams;
pub use simplify::SimplifyParams;
pub use sphere_patch::SpherePatch;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
