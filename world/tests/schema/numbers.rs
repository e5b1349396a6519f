//! The ranges and defaults of a table's keys.
//!
//! Most ranges are checked by a library's constructor, so they show only in a recipe that builds. Some
//! follow other keys, as a crater's `smallest` follows `largest`, and some are not checked in a world that
//! does not use the key. The schema must never refuse a good recipe, so it has a limit only if that is the
//! same, and is enforced, in every world tried and with the other numbers changed.

use crate::trial::{HUGE, NAME, Trial, is_about, join, pointer};
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// The share by which a number is moved: well over an `f32`'s rounding, and well within most ranges.
const NUDGE: f64 = 1e-3;

/// Recipes that have one form of a table.
pub(crate) struct Examples {
    /// Those that build, as they are and with their numbers moved. If none does, it has the others, in
    /// which the reader's own ranges still show.
    trials: Vec<Trial>,
    /// Those that build, with every default written out.
    written_out: Vec<Value>,
}

impl Examples {
    pub(crate) fn new(all: &[Trial], table: &str) -> Self {
        let (mut trials, mut written_out) = (Vec::new(), Vec::new());
        for trial in all {
            let Ok(recipe) = trial.build() else { continue };
            // By way of text, in which an `f32` has its shortest digits.
            let full = serde_json::from_str(&serde_json::to_string(&recipe).unwrap()).unwrap();
            trials.extend([trial.clone(), nudged(trial, &full, table)]);
            written_out.push(full);
        }
        Self { trials: if trials.is_empty() { all.into() } else { trials }, written_out }
    }

    /// The value of `path` when it is left out, unless that depends on anything.
    pub(crate) fn default(&self, path: &str) -> Option<Value> {
        let values = self.written_out.iter().map(|full| full.pointer(&pointer(path)));
        let is_left_out = self.trials.iter().any(|trial| trial.get(path).is_none());
        let value = unanimous(values)??;
        let is_empty = value.as_array().is_some_and(Vec::is_empty);
        (is_left_out && value != NAME && !value.is_object() && !is_empty).then(|| value.clone())
    }

    /// The `minimum` and `maximum` of `path`, if it has them. `typed` has those of its type.
    pub(crate) fn range(&self, path: &str, typed: &Value) -> Value {
        let is_whole = typed.get("minimum").is_some();
        let ends = [("minimum", -1.0), ("maximum", 1.0)].map(|(name, outward)| {
            (typed.get(name).and_then(Value::as_f64).unwrap_or(outward * HUGE), outward)
        });
        let offered = self.trials.iter().map(|trial| {
            Vec::from_iter(ends.iter().flat_map(|&(wrong, _)| ranges(trial, path, wrong)))
        });
        let offered = Vec::from_iter(offered.filter(|ranges| !ranges.is_empty()));
        let [least, most] = [0, 1].map(|end| {
            let outward = ends[end].1;
            let holds = |&limit: &f64| {
                let step = if is_whole { 1.0 } else { NUDGE * limit.abs() + 1e-30 };
                let refuses =
                    |trial: &Trial| trial.with(path, limit + outward * step).build().is_err();
                limit.abs() < f32::MAX.into()
                    && offered.iter().all(|ranges| ranges.iter().any(|range| range[end] == limit))
                    && self.trials.iter().all(refuses)
            };
            let limits = offered.first()?.iter().map(|range| range[end]).filter(holds);
            limits.min_by(|a, b| (a * outward).total_cmp(&(b * outward))).map(short)
        });
        json!({ "minimum": least, "maximum": most })
    }
}

/// The ranges that `path` is held to, on the way in from `wrong`. The reader's own may be wider than a library's.
fn ranges(trial: &Trial, path: &str, mut wrong: f64) -> Vec<[f64; 2]> {
    let mut ranges = Vec::new();
    while let Err(error) = trial.with(path, wrong).build()
        && let Some(range) = error.range().filter(|_| is_about(&error, path))
        && !range.contains(&wrong)
    {
        wrong = if wrong < *range.start() { *range.start() } else { *range.end() };
        if ranges.contains(&[*range.start(), *range.end()]) {
            break;
        }
        ranges.push([*range.start(), *range.end()]);
    }
    ranges
}

/// A whole number is written as one.
fn short(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e9 { json!(number as i64) } else { json!(number) }
}

fn unanimous<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

/// `trial`, with each float that it writes or that `table` has by default moved by a share of its own,
/// as far as it still builds. `full` has its defaults.
fn nudged(trial: &Trial, full: &Value, table: &str) -> Trial {
    let mut paths = BTreeSet::new();
    let mut waiting = vec![(String::new(), &trial.json)];
    waiting.extend(full.pointer(&pointer(table)).map(|own| (table.into(), own)));
    while let Some((path, value)) = waiting.pop() {
        let entries = value.as_object().into_iter().flatten();
        waiting.extend(entries.map(|(key, value)| (join(&path, key), value)));
        paths.insert(path);
    }
    let mut trial = trial.clone();
    for (count, path) in (1..).zip(paths) {
        let Some(usual) = full.pointer(&pointer(&path)).filter(|value| value.is_f64()) else {
            continue;
        };
        let usual = usual.as_f64().unwrap();
        let step = NUDGE * f64::from(count) * if usual == 0.0 { 1.0 } else { usual };
        let mut moved = [step, -step].into_iter().map(|step| trial.with(&path, usual + step));
        trial = moved.find(|moved| moved.build().is_ok()).unwrap_or(trial);
    }
    trial
}
