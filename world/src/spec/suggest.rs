//! Errors for names that are not known, with the one that was probably meant.

use crate::heightfield::spelling::nearest;
use crate::{Error, ErrorKind};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// A longer list would bury the message. Every kind of layer has to fit.
const MOST_LISTED: usize = 40;
/// No known name is longer, so a longer word is not a near miss.
pub(super) const MAX_NAME: usize = 64;

/// The error for a key `name` whose value, `word`, is none of `known`.
pub(crate) fn unknown<'a>(
    name: &str,
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Error {
    let shown: String = word.chars().take(MAX_NAME + 1).collect();
    unknown_as(name, &format!("{shown:?}"), word, known)
}

/// [`unknown`], with the value described as `value`.
pub(super) fn unknown_as<'a>(
    name: &str,
    value: &str,
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Error {
    let known: Vec<&str> = known.into_iter().collect();
    let allowed = match known.len() {
        0 => "a name that is defined, but there are none".into(),
        1 => known[0].into(),
        len if len <= MOST_LISTED => format!("one of {}", known.join(", ")),
        len => format!("one of {} and {} more", known[..MOST_LISTED].join(", "), len - MOST_LISTED),
    };
    let error = Error::new(ErrorKind::Unknown, name, value, allowed).with_choices(known.clone());
    match nearest(word, &known) {
        Some(meant) => error.suggest(meant),
        None => error,
    }
}

/// Whether two spellings differ only in letter case and in how words are joined.
pub(super) fn same_word(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

fn letters(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter(|letter| !matches!(letter, '_' | '-' | ' ')).flat_map(char::to_lowercase)
}
