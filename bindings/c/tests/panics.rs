//! No input is known to make the library panic, so these tests panic inside its guard.
//!
//! They would be unit tests, but `--lib` builds those of every package that is named, and `.ci/checks/c` names many.

#![allow(non_camel_case_types, unreachable_pub, unsafe_code, reason = "as in the library")]

#[path = "../src/api/mod.rs"]
mod api;
#[path = "../src/boundary/mod.rs"]
mod boundary;

use api::library::cuesta_error_message;
use api::library::cuesta_status::{CUESTA_INTERNAL, CUESTA_OK};
use boundary::{call, lock};
use std::ffi::CStr;
use std::sync::Mutex;

fn message() -> String {
    // SAFETY: it ends with a NUL, and lasts until this thread's next failure.
    unsafe { CStr::from_ptr(cuesta_error_message()) }.to_string_lossy().into()
}

#[test]
fn a_panic_becomes_a_status_and_a_message() {
    assert_eq!(call(|| panic!("plain")), CUESTA_INTERNAL);
    assert_eq!(message(), "a bug in cuesta: plain");
    let nul = '\0';
    assert_eq!(call(|| panic!("with {nul} inside")), CUESTA_INTERNAL);
    assert_eq!(message(), "a bug in cuesta: with \\0 inside");
    assert_eq!(call(|| std::panic::panic_any(7)), CUESTA_INTERNAL);
    assert_eq!(call(|| Ok(())), CUESTA_OK);
}

#[test]
fn what_a_panic_left_half_changed_is_refused() {
    let value = Mutex::new(0);
    assert_eq!(call(|| lock(&value).map(drop)), CUESTA_OK);
    call(|| {
        let _held = lock(&value)?;
        panic!("half way")
    });
    assert_eq!(call(|| lock(&value).map(drop)), CUESTA_INTERNAL);
    assert!(message().contains("free it"));
}
