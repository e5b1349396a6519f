//! Reports the progress of long work to a JavaScript callback.

use crate::argument::Argument;
use crate::fault::{Fault, Result};
use cuesta::heightfield::Context;
use js_sys::Function;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use wasm_bindgen::JsValue;

/// Runs `work`, and calls `callback`, if there is one, with the share done. If that throws, the work is cancelled and
/// the same value is thrown on.
pub(crate) fn with_progress<T>(
    callback: &Argument,
    work: impl FnOnce(&mut Context<'_>) -> Result<T>,
) -> Result<T> {
    if callback.is_absent() {
        return work(&mut Context::new());
    }
    let callback: &Function = callback.instance("a function")?;
    let (cancel, thrown) = (AtomicBool::new(false), OnceLock::new());
    let report = |done: f32| {
        if let Err(error) = callback.call1(&JsValue::UNDEFINED, &done.into()) {
            thrown.get_or_init(|| error);
            cancel.store(true, Ordering::Relaxed);
        }
    };
    let result = work(&mut Context::new().with_progress(&report).with_cancel(&cancel));
    thrown.into_inner().map_or(result, |error| Err(Fault(error)))
}
