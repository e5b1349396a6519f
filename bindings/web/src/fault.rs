//! What a call throws.

use crate::record::record;
use cuesta::{Error, ErrorKind};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./error.js")]
extern "C" {
    type CuestaError;

    #[wasm_bindgen(constructor)]
    fn new(message: &str, details: JsValue) -> CuestaError;
}

pub(crate) type Result<T> = core::result::Result<T, Fault>;

/// A `CuestaError`, or whatever the caller's own getter or callback threw.
#[derive(Debug)]
pub struct Fault(pub(crate) JsValue);

impl Fault {
    /// For an error that may lie in the recipe `text`. JavaScript counts in UTF-16 where Rust counts in bytes.
    pub(crate) fn in_text(error: &Error, text: &str) -> Self {
        let location = error.location().map(|location| {
            let before = |byte: usize| &text[..text.floor_char_boundary(byte)];
            let units = |text: &str| text.encode_utf16().count();
            let (start, end) = (before(location.span().start), before(location.span().end));
            let column = units(start.rsplit('\n').next().unwrap_or_default()) + 1;
            record! { line: location.line(), column: column, start: units(start), end: units(end) }
        });
        let kind = match error.kind() {
            ErrorKind::Unknown => "unknown",
            ErrorKind::Missing => "missing",
            ErrorKind::Limit => "limit",
            _ => "invalid",
        };
        let details = record! {
            kind: kind,
            key: error.name(),
            suggestion: error.suggestion(),
            location: location,
        };
        Self(CuestaError::new(&error.to_string(), details).into())
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::in_text(&error, "")
    }
}

impl From<Fault> for JsValue {
    fn from(fault: Fault) -> Self {
        fault.0
    }
}
