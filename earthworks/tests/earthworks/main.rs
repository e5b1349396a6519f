//! Tests through the public API.

mod edits;
mod features;
mod ground;
mod networks;
mod routes;
mod saved;
mod shapes;
