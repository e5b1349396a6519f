//! Progress and cancellation.
//!
//! Both are polled, so the library never calls back into the program, whose language may not expect that on our threads.

use super::library::cuesta_status;
use crate::boundary::{Failure, Handle, Out, call, lock};
use cuesta::Error;
use cuesta::heightfield::Context;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Mutex, PoisonError, TryLockError};

/// A call's scratch memory, its progress, and a flag that cancels it. It serves one call at a time, so keep one for each
/// thread. It never changes a result.
pub struct cuesta_context {
    scratch: Mutex<Context<'static>>,
    signals: Signals,
}

/// What a [`Context`] borrows. A struct cannot safely borrow from itself, so these few bytes live for ever, and pass from each
/// context that is freed to the next that is made.
#[derive(Clone, Copy)]
struct Signals {
    is_cancelled: &'static AtomicBool,
    /// The bits of an `f32`. It is never negative, so they are in the same order as the numbers.
    progress: &'static AtomicU32,
    report: &'static (dyn Fn(f32) + Sync),
}

static SPARE_SIGNALS: Mutex<Vec<Signals>> = Mutex::new(Vec::new());

impl Signals {
    fn take() -> Self {
        let spare = SPARE_SIGNALS.lock().unwrap_or_else(PoisonError::into_inner).pop();
        spare.inspect(Self::reset).unwrap_or_else(|| {
            let progress: &AtomicU32 = Box::leak(Box::default());
            let report = move |share: f32| {
                if (f32::MIN_POSITIVE..=1.0).contains(&share) {
                    progress.fetch_max(share.to_bits(), Relaxed);
                }
            };
            Self {
                is_cancelled: Box::leak(Box::default()),
                progress,
                report: Box::leak(Box::new(report)),
            }
        })
    }

    fn reset(&self) {
        self.is_cancelled.store(false, Relaxed);
        self.progress.store(0, Relaxed);
    }
}

impl Drop for cuesta_context {
    fn drop(&mut self) {
        SPARE_SIGNALS.lock().unwrap_or_else(PoisonError::into_inner).push(self.signals);
    }
}

/// Runs `work` in the caller's context, or in a new one if that is null.
pub(super) fn within<T>(
    context: Handle<cuesta_context>,
    work: impl FnOnce(&mut Context<'_>) -> Result<T, Error>,
) -> Result<T, Failure> {
    if context.is_null() {
        return Ok(work(&mut Context::new())?);
    }
    let context = context.get("context")?;
    let mut cx = match context.scratch.try_lock() {
        Ok(cx) => cx,
        Err(TryLockError::WouldBlock) => {
            Err(Error::invalid("context", "in use by another call", "one for each thread"))?
        }
        Err(TryLockError::Poisoned(poisoned)) => {
            drop(poisoned);
            lock(&context.scratch)?
        }
    };
    context.signals.progress.store(0, Relaxed);
    cx.report(0.0)?;
    let result = work(&mut cx)?;
    (context.signals.report)(1.0);
    Ok(result)
}

/// Makes a context.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_context_new(context: Out<Handle<cuesta_context>>) -> cuesta_status {
    call(|| {
        let (out, signals) = (context.slot("context")?, Signals::take());
        let cx = Context::new().with_cancel(signals.is_cancelled).with_progress(signals.report);
        out.set(Handle::new(cuesta_context { scratch: Mutex::new(cx), signals }))
    })
}

/// The share of its current or last call that is done, from 0 to 1. Ask from any thread, while that call runs.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_context_progress(
    context: Handle<cuesta_context>,
    share: Out<f32>,
) -> cuesta_status {
    call(|| {
        let out = share.slot("share")?;
        out.set(f32::from_bits(context.get("context")?.signals.progress.load(Relaxed)))
    })
}

/// Makes its current call end soon with `CUESTA_CANCELLED`, and every later one until it is reset. Call it from any thread.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_context_cancel(context: Handle<cuesta_context>) -> cuesta_status {
    call(|| context.get("context").map(|context| context.signals.is_cancelled.store(true, Relaxed)))
}

/// Lets a cancelled context work again, and sets its progress to 0.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_context_reset(context: Handle<cuesta_context>) -> cuesta_status {
    call(|| context.get("context").map(|context| context.signals.reset()))
}
