//! What every exported function needs in order to be called from C safely.

mod arrays;
mod failure;
mod handles;
#[allow(unsafe_code, reason = "the one module that reads and writes the caller's memory")]
mod pointers;

pub(crate) use arrays::{ArrayOut, Strings, give_text};
pub(crate) use failure::{Failure, call, choice, last_failure};
pub(crate) use handles::{Handle, free, live_count, lock};
pub(crate) use pointers::{In, Out};
