//! The types that a key takes, found by offering it a value of each.
//!
//! A keyword of JSON Schema applies to one type and lets the others pass, so a key with several types
//! has all of their keywords in one object. Editors give plainer errors for that than for `anyOf`.

use crate::table::Schema;
use crate::trial::{COLOUR, NAME, STRAY, Trial, join};
use cuesta::ErrorKind;
use serde_json::{Map, Value, json};

/// Up to here, every whole number is exact in the floats that validators compare.
const LARGEST_WHOLE: i64 = 1 << 53;
/// More than any list or table of names may hold, if it has a limit at all.
const LONGEST: i64 = 5000;
/// The least length of a list is no more than this.
const SHORT: i64 = 4;

/// Adds the keywords of `more` to `schema`.
pub(crate) fn merge(schema: &mut Value, more: Value) {
    let Value::Object(more) = more else { unreachable!("a schema is an object") };
    schema.as_object_mut().unwrap().extend(more.into_iter().filter(|(_, value)| !value.is_null()));
}

/// A regular expression for `words` as the reader takes them: in any letter case, and however the parts
/// are joined. JSON Schema's have no flag for that.
pub(crate) fn spellings(words: &[String]) -> String {
    let letter = |letter: char| format!("[{}{letter}][-_ ]*", letter.to_ascii_uppercase());
    let word = |word: &String| String::from_iter(word.replace('_', "").chars().map(letter));
    format!("^[-_ ]*({})$", Vec::from_iter(words.iter().map(word)).join("|"))
}

/// The keywords for one of `words`. The `anyOf` always passes, and is what editors complete from. The
/// `else` is what they report.
pub(crate) fn one_of(words: &[String]) -> Value {
    json!({
        "anyOf": [{ "enum": words }, {}],
        "if": { "pattern": spellings(words) },
        "else": { "enum": words },
    })
}

/// What the reader takes at `path` in any of the `trials`.
pub(crate) fn describe(schema: &mut Schema, trials: &[Trial], path: &str) -> Value {
    let takes_bool = trials.iter().any(|trial| trial.refusal(path, true).is_none());
    let found = [
        takes_bool.then(|| ("boolean", json!({}))),
        number(&trials[0], path),
        text(&trials[0], path),
        list(schema, trials, path),
        table(schema, trials, path),
    ];
    let (mut keywords, mut types) = (json!({}), Vec::new());
    for (name, more) in found.into_iter().flatten() {
        types.push(name);
        merge(&mut keywords, more);
    }
    match types[..] {
        [] => panic!("`{path}` takes nothing in any of the worlds tried"),
        [only] => keywords["type"] = only.into(),
        _ => keywords["type"] = types.into(),
    }
    keywords
}

/// The furthest number from `good` towards `end` that `is_good`, by bisection, unless `end` is too.
fn furthest(mut good: i64, end: i64, is_good: impl Fn(i64) -> bool) -> Option<i64> {
    let mut bad = Some(end).filter(|&end| !is_good(end))?;
    while good.abs_diff(bad) > 1 {
        let middle = good.midpoint(bad);
        *(if is_good(middle) { &mut good } else { &mut bad }) = middle;
    }
    Some(good)
}

fn number(trial: &Trial, path: &str) -> Option<(&'static str, Value)> {
    let good = match trial.refusal(path, 1) {
        None => 1,
        Some(error) => *error.range()?.start() as i64,
    };
    if trial.refusal(path, 1.5).is_none_or(|error| error.range().is_some()) {
        return Some(("number", json!({})));
    }
    let limit = |end| furthest(good, end, |whole| trial.refusal(path, whole).is_none());
    Some(("integer", json!({ "minimum": limit(-LARGEST_WHOLE), "maximum": limit(LARGEST_WHOLE) })))
}

fn text(trial: &Trial, path: &str) -> Option<(&'static str, Value)> {
    let (words, takes) = (trial.words(path), |text: &str| trial.refusal(path, text).is_none());
    let keywords = match () {
        () if !words.is_empty() => one_of(&words),
        () if takes(NAME) => json!({}),
        () if takes(COLOUR) => json!({ "pattern": r"^\s*#*[0-9A-Fa-f]{6}\s*$" }),
        () if takes(&u64::MAX.to_string()) => json!({ "pattern": r"^\+?[0-9]{19,}$" }),
        () => return None,
    };
    Some(("string", keywords))
}

/// Whether the reader gets as far as the parts of `value`, whatever it makes of them.
fn looks_inside(trial: &Trial, path: &str, value: Value) -> bool {
    trial.refusal(path, value).is_none_or(|error| error.name() != path)
}

fn list(schema: &mut Schema, trials: &[Trial], path: &str) -> Option<(&'static str, Value)> {
    let filler = |len| json!(vec![true; len as usize]);
    let fits = |len| looks_inside(&trials[0], path, filler(len));
    let least = (0..=SHORT).find(|&len| fits(len))?;
    let lists = Vec::from_iter(trials.iter().map(|trial| trial.with(path, filler(least.max(1)))));
    let keywords = json!({
        "minItems": (least > 0).then_some(least),
        "maxItems": furthest(least, LONGEST, fits),
        "items": describe(schema, &lists, &join(path, "0")),
    });
    Some(("array", keywords))
}

fn table(schema: &mut Schema, trials: &[Trial], path: &str) -> Option<(&'static str, Value)> {
    let stray = || json!({ STRAY: true });
    let trials = trials.iter().filter(|trial| looks_inside(trial, path, stray()));
    let trials = Vec::from_iter(trials.cloned());
    let error = trials.first()?.refusal(path, stray())?;
    if error.kind() != ErrorKind::Unknown || !error.choices().is_empty() {
        return Some(("object", schema.table(&trials, path)));
    }
    // It has no list of keys to offer, so they are names that the recipe chooses.
    let filler = |len| Map::from_iter((0..len).map(|index| (format!("n{index}"), true.into())));
    let most = furthest(0, LONGEST, |len| looks_inside(&trials[0], path, filler(len).into()));
    let named = Vec::from_iter(trials.iter().map(|trial| trial.with(path, json!({}))));
    let entry = describe(schema, &named, &join(path, NAME));
    Some(("object", json!({ "maxProperties": most, "additionalProperties": entry })))
}
