//! What an engine needs to keep a world round its cameras, but for threads and graphics.

mod buffers;
mod indices;
mod job;
mod stale;
mod streamer;

pub use buffers::PatchBuffers;
pub use indices::SharedIndices;
pub use job::Job;
pub use streamer::{StreamEvent, Streamer};
