//! Mesas, buttes and spires.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod beds;
mod country;
mod heading;
mod ramp;
mod scarp;

pub use country::{Country, CountryParams, Strata};
