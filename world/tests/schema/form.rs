//! The keys that a table takes, and how one key decides the others.
//!
//! A `kind` does so by its word, and a `path` by being there. Both are found in the same way: give
//! each key a value, and see whether the reader then lists other keys or asks for others.

use crate::trial::{STRAY, Trial, join};
use cuesta::ErrorKind;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) enum Form {
    Plain(Keys),
    /// `otherwise` is for a table that is none of the `cases`, if it may be.
    Switch {
        key: String,
        cases: Vec<(Case, Form)>,
        otherwise: Option<Box<Form>>,
    },
}

#[derive(Clone)]
pub(crate) enum Case {
    Word(String),
    Present,
}

pub(crate) struct Keys {
    /// In the order that they are read.
    pub(crate) known: Vec<String>,
    /// Each with what the reader says that it is for.
    pub(crate) required: BTreeMap<String, String>,
    /// The keys, with their values, that make a table take this form.
    pub(crate) deciding: Value,
}

impl Form {
    /// That of the table at `path`, with the keys that `trial` gives it. Those in `settled` have had
    /// their turn to decide. There is none if the reader refuses every such table.
    pub(crate) fn find(trial: &Trial, path: &str, settled: &[&str]) -> Option<Self> {
        if let Some(tag) = tag(trial, path) {
            let cases = cases(trial, path, &tag);
            return Self::switch(path, tag, cases, None, settled);
        }
        let known = known(trial, path);
        let keys = Keys::find(trial, path);
        let required = keys.as_ref().map(|keys| &keys.required);
        for key in known.iter().filter(|key| !settled.contains(&key.as_str())) {
            let others = |required: &BTreeMap<String, String>| -> BTreeSet<String> {
                required.keys().filter(|other| *other != key).cloned().collect()
            };
            let mut cases = cases(trial, path, key);
            cases.retain(|(_, case)| {
                Keys::find(case, path).is_some_and(|case| {
                    case.known != known || Some(others(&case.required)) != required.map(others)
                })
            });
            if !cases.is_empty() {
                return Self::switch(path, key.clone(), cases, Some(trial), settled);
            }
        }
        keys.map(Self::Plain)
    }

    fn switch(
        path: &str,
        key: String,
        cases: Vec<(Case, Trial)>,
        otherwise: Option<&Trial>,
        settled: &[&str],
    ) -> Option<Self> {
        let settled = [settled, &[key.as_str()]].concat();
        let find = |trial: &Trial| Self::find(trial, path, &settled);
        let cases = cases.into_iter().filter_map(|(case, trial)| Some((case, find(&trial)?)));
        let (cases, otherwise) = (cases.collect(), otherwise.and_then(find).map(Box::new));
        Some(Self::Switch { key, cases, otherwise })
    }

    /// The keys of all its cases.
    pub(crate) fn all_keys(&self) -> BTreeSet<&str> {
        match self {
            Self::Plain(keys) => keys.known.iter().map(String::as_str).collect(),
            Self::Switch { cases, otherwise, .. } => {
                let forms = cases.iter().map(|(_, form)| form).chain(otherwise.as_deref());
                forms.flat_map(Self::all_keys).collect()
            }
        }
    }
}

impl Keys {
    fn find(trial: &Trial, path: &str) -> Option<Self> {
        let (known, (_, missing)) = (known(trial, path), trial.completed()?);
        let required = known.iter().filter_map(|key| {
            let error = missing.iter().find(|error| error.name() == join(path, key))?;
            Some((key.clone(), error.allowed().into()))
        });
        Some(Self { required: required.collect(), known, deciding: trial.get(path)?.clone() })
    }
}

fn known(trial: &Trial, path: &str) -> Vec<String> {
    let stray = join(path, STRAY);
    let error = trial.with(&stray, true).build().unwrap_err();
    if error.name() == stray { error.choices().into() } else { Vec::new() }
}

/// The key that the reader must have before it will list the others.
pub(crate) fn tag(trial: &Trial, path: &str) -> Option<String> {
    let error = trial.with(&join(path, STRAY), true).build().unwrap_err();
    let key = error.name().strip_prefix(&join(path, ""))?;
    (error.kind() == ErrorKind::Missing && !key.contains('.')).then(|| key.into())
}

/// The table with each word that `key` takes, or else with any value there.
fn cases(trial: &Trial, table: &str, key: &str) -> Vec<(Case, Trial)> {
    let path = join(table, key);
    let words = trial.words(&path);
    if words.is_empty() {
        return Vec::from_iter(trial.with_sample(&path).map(|trial| (Case::Present, trial)));
    }
    words.into_iter().map(|word| (Case::Word(word.clone()), trial.with(&path, word))).collect()
}
