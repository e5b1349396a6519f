//! Results whose length the caller cannot know beforehand. It gets an array, to free as it frees a handle.

use super::failure::Failure;
use super::handles::keep;
use super::pointers::{Out, Slot, check_size, lay_out};
use std::any::Any;
use std::ffi::c_char;

/// The places for an array and its length.
pub(crate) struct ArrayOut<T> {
    items: Slot<*mut T>,
    /// The bytes from one item to the next, as the caller's header has them.
    size: usize,
    count: Option<Slot<usize>>,
}

impl<T> ArrayOut<T> {
    /// For structs that may grow.
    pub(crate) fn new(
        name: &str,
        items: Out<*mut T>,
        size: usize,
        count: Out<usize>,
    ) -> Result<Self, Failure> {
        let count = count.slot("count");
        let array = Self::uncounted(name, items, size)?;
        Ok(Self { count: Some(count?), ..array })
    }

    /// For structs whose number the caller knows.
    pub(crate) fn uncounted(name: &str, items: Out<*mut T>, size: usize) -> Result<Self, Failure> {
        Ok(Self { items: items.slot(name)?, size: check_size(name, size)?, count: None })
    }

    /// For numbers.
    pub(crate) fn of_numbers(
        name: &str,
        items: Out<*mut T>,
        count: Out<usize>,
    ) -> Result<Self, Failure> {
        let (items, count) = (items.slot(name), count.slot("count"));
        Ok(Self { items: items?, size: size_of::<T>(), count: Some(count?) })
    }

    /// Gives the caller a copy of `items`. They may point into the heap memory of `owner`, which lives as long as the copy.
    pub(crate) fn give(self, items: &[T], owner: impl Any + Send + Sync) -> Result<(), Failure> {
        if items.is_empty() {
            return Ok(());
        }
        let mut words = lay_out(items, self.size);
        let start = words.as_mut_ptr();
        keep(start.addr(), (words, owner));
        self.count.map_or(Ok(()), |count| count.set(items.len()))?;
        self.items.set(start.cast())
    }
}

/// Gives the caller the text that `write` makes, once `out` has been checked.
pub(crate) fn give_text(
    name: &str,
    out: Out<*mut c_char>,
    write: impl FnOnce() -> Result<String, Failure>,
) -> Result<(), Failure> {
    let array = ArrayOut { items: out.slot(name)?, size: 1, count: None };
    array.give(&write()?.bytes().chain([0]).map(|byte| byte as c_char).collect::<Vec<_>>(), ())
}

/// Owns the strings that an array's items point to.
#[derive(Default)]
pub(crate) struct Strings(Vec<String>);

impl Strings {
    pub(crate) fn add(&mut self, text: &str) -> *const c_char {
        self.0.push(format!("{text}\0"));
        self.0[self.0.len() - 1].as_ptr().cast()
    }
}
