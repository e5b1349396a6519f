//! Errors, memory and threads.

use crate::boundary::{In, Out, call, free, last_failure, live_count};
use cuesta::{Error, Seed};
use std::ffi::{c_char, c_void};

/// How a call ended. A later release may add failures, so compare with `CUESTA_OK`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum cuesta_status {
    CUESTA_OK = 0,
    /// A value has the wrong type, or is outside what is allowed.
    CUESTA_INVALID = 1,
    /// A key, a name or a field is not known.
    CUESTA_UNKNOWN = 2,
    /// Something that is required was not given.
    CUESTA_MISSING = 3,
    /// A size or a count is past a stated limit.
    CUESTA_LIMIT = 4,
    /// The call's context was cancelled.
    CUESTA_CANCELLED = 5,
    CUESTA_NULL_POINTER = 6,
    CUESTA_SHORT_BUFFER = 7,
    /// A handle has been freed, or is of another type.
    CUESTA_BAD_HANDLE = 8,
    /// A bug in cuesta. The program can go on, but any handle that the call was changing is refused from then on.
    CUESTA_INTERNAL = 9,
}

/// The library's version, such as "0.1.0". Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Why this thread's last failed call failed, or "" if none has. It lasts until the thread's next failure. Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_error_message() -> *const c_char {
    last_failure().0
}

/// The line of the recipe at which that error lies, counted from 1, or 0 if it has none.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_error_line() -> u32 {
    last_failure().1
}

/// Frees any handle, array or text that cuesta gave you. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_free(object: *mut c_void) -> cuesta_status {
    call(|| if object.is_null() { Ok(()) } else { free(object.addr()) })
}

/// How many of those have not been freed. Use it to find leaks, which a leak checker cannot see.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_live_count() -> usize {
    live_count()
}

/// Sets how many threads share the work of large calls, from 1 to 1,024. By default each core has one. Call it before
/// anything else: it fails once they have started. In a library that was built with no threads, it does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_set_threads(threads: u32) -> cuesta_status {
    call(|| {
        Error::check("threads", threads, 1..=1024)?;
        #[cfg(feature = "rayon")]
        rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build_global().map_err(
            |cause| {
                let allowed = format!("to be set once, before any other call ({cause})");
                Error::invalid("threads", threads, allowed)
            },
        )?;
        Ok(())
    })
}

/// Derives a seed for a purpose. Prefer it to `seed + 1`, which is another world's seed.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_seed_named(
    seed: u64,
    name: In<c_char>,
    derived: Out<u64>,
) -> cuesta_status {
    call(|| derived.slot("derived")?.set(Seed::new(seed).named(name.text("name")?).value()))
}
