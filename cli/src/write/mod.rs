//! The last stage: files, which appear whole or not at all.

mod engines;
pub(crate) mod folder;
mod gltf;
mod instances;
pub(crate) mod json;
pub(crate) mod output_file;
pub(crate) mod piece;
mod piece_files;
mod plain_nodes;
mod replace;
mod rivers;
pub(crate) mod roads;
pub(crate) mod staging;
pub(crate) mod summary;
pub(crate) mod tiles;
