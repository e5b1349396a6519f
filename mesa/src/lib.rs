//! Mesas, buttes and spires.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod agents;
mod beds;
mod country;
mod heading;
mod landscape;
mod ramp;
mod scarp;

pub use agents::{Fault, MesaAgent, MesaParams, Mesas};
pub use country::{Country, CountryParams, Strata};
pub use landscape::{Landscape, LandscapeParams};
