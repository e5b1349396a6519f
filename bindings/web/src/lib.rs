//! The WebAssembly half of cuesta's npm package. It turns JavaScript values into the library's types and back, and
//! computes nothing itself.
//!
//! `lib/cuesta.d.ts` declares and documents every export as JavaScript sees it. Arguments are taken as `JsValue`s and
//! checked here, since the generated glue would turn a wrong type into a NaN or a zero without a word.

#![allow(missing_docs, clippy::missing_errors_doc, reason = "see lib/cuesta.d.ts")]

mod argument;
mod fault;
mod geometry;
mod info;
mod places;
mod progress;
mod recipe;
mod record;
mod scheduler;
mod stroke;
mod world;

pub use places::chunk_region;
pub use recipe::{check_recipe, presets};
pub use scheduler::Scheduler;
pub use world::World;
