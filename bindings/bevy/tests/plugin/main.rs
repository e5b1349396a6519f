//! The plugin in an app with no window and no renderer, held against what the library gives a Rust program directly.

mod colliders;
mod editing;
mod game;
mod origin;
mod reloading;
mod streaming;
