//! Turns errors and panics into a status, and keeps each thread's last message.

use crate::api::library::cuesta_status::{self, *};
use cuesta::{Error, ErrorKind};
use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Why a call failed.
#[derive(Debug)]
pub(crate) struct Failure {
    status: cuesta_status,
    /// It ends with its only NUL.
    message: String,
    line: u32,
}

thread_local! {
    static LAST: RefCell<Option<Failure>> = const { RefCell::new(None) };
}

impl Failure {
    pub(crate) fn new(status: cuesta_status, message: impl Display) -> Self {
        Self { status, message: message.to_string().replace('\0', "\\0") + "\0", line: 0 }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Unknown => CUESTA_UNKNOWN,
            ErrorKind::Missing => CUESTA_MISSING,
            ErrorKind::Limit => CUESTA_LIMIT,
            ErrorKind::Cancelled => CUESTA_CANCELLED,
            _ => CUESTA_INVALID,
        };
        let line = error.location().map_or(0, |location| location.line() as u32);
        Self { line, ..Self::new(status, error) }
    }
}

/// Runs the body of an exported function.
pub(crate) fn call(body: impl FnOnce() -> Result<(), Failure>) -> cuesta_status {
    // Whatever a panic could leave half changed is behind a mutex, which it poisons.
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return CUESTA_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Failure::new(CUESTA_INTERNAL, format_args!("a bug in cuesta: {text}"))
        }
    };
    let status = failure.status;
    // A thread that is ending may have lost its locals already. It still gets the status.
    let _ = LAST.try_with(|last| last.replace(Some(failure)));
    status
}

/// The message and the line of this thread's last failure.
pub(crate) fn last_failure() -> (*const c_char, u32) {
    let read = |last: &Failure| (last.message.as_ptr().cast(), last.line);
    LAST.try_with(|last| last.borrow().as_ref().map(read))
        .ok()
        .flatten()
        .unwrap_or((c"".as_ptr(), 0))
}

/// The item of `all` that the caller's `number` stands for. C can pass any number for an enum, so none arrives as one.
pub(crate) fn choice<T: Copy>(name: &str, number: u32, all: &[T]) -> Result<T, Failure> {
    Ok(all[Error::check(name, number as usize, 0..=all.len() - 1)?])
}
