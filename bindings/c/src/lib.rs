//! cuesta as a C library. `include/cuesta.h` is its API, and `docs/c.md` its manual.
//!
//! `api` has the exported functions, which only translate to and from the `cuesta` crate. Their comments become the
//! header's. `boundary` has what they share: errors, handles, and the only code that reads or writes through C's pointers.

#![allow(non_camel_case_types, reason = "a type has the same name here as in the header")]
#![allow(
    unreachable_pub,
    reason = "cbindgen lists only what is `pub`, and no Rust program links to this"
)]

mod boundary;

#[allow(
    unsafe_code,
    reason = "only for `no_mangle`: every name starts with `cuesta_`, so none can clash"
)]
mod api;
