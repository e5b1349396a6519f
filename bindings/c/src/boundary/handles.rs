//! The table of everything that the caller owns.
//!
//! A handle is a key of this table, and not an address. So one that was freed, or is of another type, is an error and not a
//! crash, and a call keeps its objects alive even if another thread frees them. An array's key is its address, which is
//! even. Handles are odd.

use super::failure::Failure;
use crate::api::library::cuesta_status::*;
use std::any::{Any, type_name};
use std::collections::BTreeMap;
use std::ptr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

struct Table {
    objects: BTreeMap<usize, Arc<dyn Any + Send + Sync>>,
    last_handle: usize,
}

/// Handles start above the first page, since some languages' collectors reject pointers into it.
static TABLE: RwLock<Table> = RwLock::new(Table { objects: BTreeMap::new(), last_handle: 0xFFFF });

/// What the header calls `T *`, for an opaque `T`.
#[repr(transparent)]
pub struct Handle<T>(*mut T);

impl<T> Default for Handle<T> {
    fn default() -> Self {
        Self(ptr::null_mut())
    }
}

impl<T: Any + Send + Sync> Handle<T> {
    /// Gives `object` to the caller.
    pub(crate) fn new(object: T) -> Self {
        let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
        // With 32 bits, the count can come round again.
        let mut key = table.last_handle.wrapping_add(2);
        while table.objects.contains_key(&key) {
            key = key.wrapping_add(2);
        }
        table.last_handle = key;
        table.objects.insert(key, Arc::new(object));
        Self(ptr::without_provenance_mut(key))
    }

    pub(crate) fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// The object of the argument called `name`.
    pub(crate) fn get(&self, name: &str) -> Result<Arc<T>, Failure> {
        if self.is_null() {
            return Err(Failure::new(CUESTA_NULL_POINTER, format_args!("`{name}` is null")));
        }
        let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
        let object = table.objects.get(&self.0.addr()).and_then(|any| any.clone().downcast().ok());
        object.ok_or_else(|| {
            let wanted = type_name::<T>().rsplit("::").next().unwrap_or_default();
            let message = format!("`{name}` has been freed, or is not a {wanted}");
            Failure::new(CUESTA_BAD_HANDLE, message)
        })
    }
}

/// Keeps `memory` until the caller frees `address`, which lies in it.
pub(super) fn keep(address: usize, memory: impl Any + Send + Sync) {
    TABLE.write().unwrap_or_else(PoisonError::into_inner).objects.insert(address, Arc::new(memory));
}

pub(crate) fn free(key: usize) -> Result<(), Failure> {
    // A large object takes a while to drop, so the table is unlocked first.
    let object = TABLE.write().unwrap_or_else(PoisonError::into_inner).objects.remove(&key);
    let message = "`object` has been freed already, or is not one that cuesta gave";
    object.map(drop).ok_or_else(|| Failure::new(CUESTA_BAD_HANDLE, message))
}

pub(crate) fn live_count() -> usize {
    TABLE.read().unwrap_or_else(PoisonError::into_inner).objects.len()
}

/// Waits for the part of an object that can change.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> Result<MutexGuard<'_, T>, Failure> {
    let message = "an earlier call on this handle met a bug in cuesta; free it";
    mutex.lock().map_err(|_| Failure::new(CUESTA_INTERNAL, message))
}
