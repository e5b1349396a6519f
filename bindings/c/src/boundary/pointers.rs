//! The caller's pointers. This is all of the crate's unsafe code.
//!
//! Nothing in Rust can make an [`In`] or an [`Out`] that is not null: each comes from C, under the header's rules. Those say
//! that a pointer is null or leads to as much memory as the count or size that comes with it, and that nothing else changes
//! that memory during the call. So the methods here are sound if they are given that count or size, and what they lend is
//! not kept after the call. What can be checked is checked: null, alignment, and lengths that no memory could have.

use super::failure::Failure;
use crate::api::library::cuesta_status::*;
use crate::api::{chunks, edits, erosion, noise, places, recipes, scatter, streaming};
use cuesta::Error;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::{ptr, slice};

/// The most bytes that any release's struct may have. Chosen: a size that is garbage is likely to be larger.
const LARGEST_STRUCT: usize = 4096;

/// A type that may be read from the caller's memory.
///
/// # Safety
///
/// Any bytes must be a value of it.
pub(crate) unsafe trait Plain {}

macro_rules! plain {
    ($($name:ty),*) => { $(
        // SAFETY: each is a number, or a `repr(C)` struct of numbers and raw pointers. None holds an enum or a `bool`.
        unsafe impl Plain for $name {}
    )* };
}
plain!(u8, u32, i64, f32, f64, places::cuesta_region, places::cuesta_node);
plain!(recipes::cuesta_heightmap, noise::cuesta_noise_params, chunks::cuesta_chunk_params);
plain!(streaming::cuesta_streamer_params, streaming::cuesta_viewer, edits::cuesta_stroke);
plain!(erosion::cuesta_erode_params, scatter::cuesta_scatter_params, scatter::cuesta_class);

/// What the header calls `const T *`: memory to read.
#[repr(transparent)]
pub struct In<T>(*const T);

/// What the header calls `T *`: memory to write, which may be uninitialised.
#[repr(transparent)]
pub struct Out<T>(*mut T);

/// An [`Out`] that has been checked and cleared. It takes `size` bytes of a `T`.
pub(crate) struct Slot<T> {
    to: *mut T,
    size: usize,
}

impl<T> Default for In<T> {
    fn default() -> Self {
        Self(ptr::null())
    }
}

impl<T> Default for Out<T> {
    fn default() -> Self {
        Self(ptr::null_mut())
    }
}

impl<T: Plain> In<T> {
    pub(crate) fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// The `count` items of the argument called `name`. With none, it may be null.
    pub(crate) fn slice(&self, name: &str, count: usize) -> Result<&[T], Failure> {
        if count == 0 {
            return Ok(&[]);
        }
        check_array(name, self.0, count)?;
        // SAFETY: it is aligned and not null, the caller has promised `count` items, and any bytes are a `T`.
        Ok(unsafe { slice::from_raw_parts(self.0, count) })
    }

    /// The one item, of a type that never grows.
    pub(crate) fn value(&self, name: &str) -> Result<&T, Failure> {
        Ok(&self.slice(name, 1)?[0])
    }

    /// The first `needed` of `count` items.
    pub(crate) fn first(&self, name: &str, count: usize, needed: usize) -> Result<&[T], Failure> {
        check_length(name, count, needed)?;
        self.slice(name, needed)
    }
}

impl In<f64> {
    /// `count` points of `D` coordinates each.
    pub(crate) fn points<const D: usize>(
        &self,
        name: &str,
        count: usize,
    ) -> Result<&[[f64; D]], Failure> {
        Ok(self.slice(name, count.saturating_mul(D))?.as_chunks().0)
    }
}

/// Structs that may grow. One from an older header is shorter, and the fields that it lacks take their defaults. One from a
/// newer header is longer, and is accepted if the fields that this release lacks are zero, which is their default.
impl<T: Plain + Default> In<T> {
    pub(crate) fn sized(&self, name: &str, size: usize) -> Result<T, Failure> {
        Ok(self.sized_list(name, size, 1)?.remove(0))
    }

    /// As [`In::sized`], but null stands for the defaults.
    pub(crate) fn sized_or_default(&self, name: &str, size: usize) -> Result<T, Failure> {
        if self.is_null() { Ok(T::default()) } else { self.sized(name, size) }
    }

    pub(crate) fn sized_list(
        &self,
        name: &str,
        size: usize,
        count: usize,
    ) -> Result<Vec<T>, Failure> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let bytes = In(self.0.cast::<u8>());
        let bytes = bytes.slice(name, count.saturating_mul(check_size(name, size)?))?;
        let read = |bytes: &[u8]| {
            let (known, newer) = bytes.split_at(size.min(size_of::<T>()));
            if newer.iter().any(|&byte| byte != 0) {
                let message =
                    format!("`{name}` sets a field that this release of cuesta does not have");
                return Err(Failure::new(CUESTA_UNKNOWN, message));
            }
            let mut value = T::default();
            // SAFETY: `known` is no longer than `value`, and any bytes are a `T`.
            unsafe {
                ptr::copy_nonoverlapping(known.as_ptr(), (&raw mut value).cast(), known.len())
            };
            Ok(value)
        };
        bytes.chunks(size).map(read).collect()
    }
}

impl In<c_char> {
    pub(crate) fn text(&self, name: &str) -> Result<&str, Failure> {
        check_array(name, self.0, 1)?;
        // SAFETY: it is not null, and the caller has promised that it ends with a NUL.
        let text = unsafe { CStr::from_ptr(self.0) }.to_str();
        Ok(text.map_err(|_| Error::invalid(name, "not UTF-8", "UTF-8"))?)
    }
}

impl<T> Out<T> {
    /// The place for a result of a type that never grows.
    pub(crate) fn slot(&self, name: &str) -> Result<Slot<T>, Failure> {
        check_array(name, self.0, 1)?;
        Ok(Slot::cleared(self.0, size_of::<T>()))
    }

    /// The place for a struct that may grow, to which the caller's header gives `size` bytes.
    pub(crate) fn sized(&self, name: &str, size: usize) -> Result<Slot<T>, Failure> {
        check_array(name, self.0.cast::<u8>(), 1)?;
        Ok(Slot::cleared(self.0, check_size(name, size)?))
    }
}

impl Out<f32> {
    pub(crate) fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// Checks that a buffer of `capacity` values can take `needed`, and leaves it alone.
    pub(crate) fn check(&self, name: &str, capacity: usize, needed: usize) -> Result<(), Failure> {
        check_length(name, capacity, needed)?;
        check_array(name, self.0, needed)
    }

    /// The first `needed` of `capacity` values, set to zero.
    pub(crate) fn buffer(
        &mut self,
        name: &str,
        capacity: usize,
        needed: usize,
    ) -> Result<&mut [f32], Failure> {
        if needed == 0 {
            return Ok(&mut []);
        }
        self.check(name, capacity, needed)?;
        // SAFETY: it is aligned and not null, and the caller has promised `capacity` values that no other argument
        // overlaps. Clearing them first means that the slice holds nothing uninitialised.
        Ok(unsafe {
            self.0.write_bytes(0, needed);
            slice::from_raw_parts_mut(self.0, needed)
        })
    }

    /// The values that are there, for an argument that the header says is read as well as written.
    pub(crate) fn as_input(&self) -> In<f32> {
        In(self.0)
    }
}

impl<T> Slot<T> {
    fn cleared(to: *mut T, size: usize) -> Self {
        // SAFETY: it is not null, and the caller has promised `size` bytes.
        unsafe { to.cast::<u8>().write_bytes(0, size) };
        Self { to, size }
    }

    /// Writes the fields that both sides know.
    pub(crate) fn set(self, value: T) -> Result<(), Failure> {
        let size = self.size.min(size_of::<T>());
        // SAFETY: the caller's memory and `value` both have `size` bytes, and `value` is a local, so they do not overlap.
        unsafe { ptr::copy_nonoverlapping((&raw const value).cast(), self.to.cast::<u8>(), size) };
        Ok(())
    }
}

/// Lays `items` out `size` bytes apart, each cut short or padded with zeros, in memory that is aligned for any of our structs.
pub(super) fn lay_out<T>(items: &[T], size: usize) -> Vec<MaybeUninit<u64>> {
    let bytes = items.len().checked_mul(size).expect("the items fit in memory");
    let mut words = vec![MaybeUninit::new(0_u64); bytes.div_ceil(8)];
    let (start, known) = (words.as_mut_ptr().cast::<u8>(), size.min(size_of::<T>()));
    for (index, item) in items.iter().enumerate() {
        // SAFETY: `words` has `size` bytes for each item, and `known` is no more than that or than an item has.
        unsafe {
            ptr::copy_nonoverlapping(ptr::from_ref(item).cast(), start.add(index * size), known)
        };
    }
    words
}

/// Every field is a multiple of four bytes, so every release's struct is too.
pub(super) fn check_size(name: &str, size: usize) -> Result<usize, Failure> {
    if size == 0 || size > LARGEST_STRUCT || !size.is_multiple_of(4) {
        let message = format!("the size of `{name}` is {size}; expected the `sizeof` its struct");
        return Err(Failure::new(CUESTA_INVALID, message));
    }
    Ok(size)
}

fn check_length(name: &str, length: usize, needed: usize) -> Result<(), Failure> {
    if length < needed {
        let message = format!("`{name}` has {length} values; expected at least {needed}");
        return Err(Failure::new(CUESTA_SHORT_BUFFER, message));
    }
    Ok(())
}

fn check_array<T>(name: &str, start: *const T, count: usize) -> Result<(), Failure> {
    let (status, fault) = if start.is_null() {
        (CUESTA_NULL_POINTER, "null")
    } else if !start.is_aligned() {
        (CUESTA_INVALID, "not aligned")
    } else if count > isize::MAX as usize / size_of::<T>() {
        (CUESTA_LIMIT, "longer than any memory")
    } else {
        return Ok(());
    };
    Err(Failure::new(status, format_args!("`{name}` is {fault}")))
}
