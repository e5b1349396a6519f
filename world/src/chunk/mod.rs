//! Chunks and patches: a mesh, its maps, its plants and its rivers, built together.

mod contents;
mod cover;
mod flat;
mod patch;
mod round;

pub use contents::{Chunk, ChunkParams};
pub(crate) use flat::build_chunk;
pub(crate) use patch::{build_patch, footprint_of_level, no_such_node, patch_pattern};
