//! Which plants stand where. What decides it does not depend on the caller's spacing or footprint,
//! so an instance is the same at every level of detail.

mod altered;
mod build;
mod flat;
mod group;
mod habitat;
mod kind;
mod round;
mod sites;
mod stand_in;

pub(crate) use altered::Natural;
pub(crate) use build::build;
pub use kind::Kind;
pub(crate) use sites::Plants;
pub use stand_in::StandIn;
