//! A recipe to put to the reader, in which any value can be replaced.

use cuesta::{Draft, Error, ErrorKind, Recipe};
use serde::Deserialize;
use serde_json::{Value, json};

/// No table has this key, no choice is this word, and nothing may have this name.
pub(crate) const STRAY: &str = "?";
/// The name of whatever needs one. A layer that is called after this output takes the most: it needs
/// no `name`, and may have a `distance`.
pub(crate) const NAME: &str = "slope";
pub(crate) const COLOUR: &str = "#4A6B2E";
/// Outside every range.
pub(crate) const HUGE: f64 = 1e300;

#[derive(Clone)]
pub(crate) struct Trial {
    pub(crate) json: Value,
    /// What it gives to a key that needs a number. Trials differ in this, to show what depends on it.
    number: f64,
}

pub(crate) fn join(table: &str, key: &str) -> String {
    if table.is_empty() { key.into() } else { format!("{table}.{key}") }
}

pub(crate) fn pointer(path: &str) -> String {
    path.split('.').filter(|step| !step.is_empty()).map(|step| format!("/{step}")).collect()
}

/// Whether `error` names the value at `path`, or a part of it.
pub(crate) fn is_about(error: &Error, path: &str) -> bool {
    path.is_empty() || format!("{}.", error.name()).starts_with(&format!("{path}."))
}

impl Trial {
    /// Each sort of world, in each version. A range is found only for a table that can be built in one
    /// of them, so they have what other tables need, as `roads` need `sites`.
    /// The bounded map is coarse, since checking a lake lays it out on the map.
    pub(crate) fn worlds() -> Vec<Self> {
        let worlds = [
            json!({}),
            json!({ "rivers": {}, "sites": { "kinds": { NAME: {} } } }),
            json!({ "map": { "extent": 1000, "spacing": 25 }, "agents": [{ "kind": "erode" }] }),
            json!({ "planet": { "radius": 1e5 } }),
        ];
        let mut trials = Vec::new();
        for mut json in worlds {
            json["terrain"] = json!({ "height": 0, "range": [-100, 100], "sea_level": 0 });
            for version in [1, 2] {
                json["version"] = version.into();
                trials.push(Self { json: json.clone(), number: f64::from(10 * version) });
            }
        }
        trials
    }

    pub(crate) fn get(&self, path: &str) -> Option<&Value> {
        self.json.pointer(&pointer(path))
    }

    pub(crate) fn with(&self, path: &str, value: impl Into<Value>) -> Self {
        let mut changed = self.clone();
        let steps = path.split('.').filter(|step| !step.is_empty());
        let slot = steps.fold(&mut changed.json, |node, step| match step.parse::<usize>() {
            Ok(index) => &mut node[index],
            Err(_) => &mut node[step],
        });
        *slot = value.into();
        changed
    }

    pub(crate) fn build(&self) -> Result<Recipe, Error> {
        Draft::deserialize(&self.json).unwrap().build()
    }

    /// The first fault in reading it. A stray key at the top is the last that the reader looks for, so
    /// one stops it before it builds the world, and the recipe need not make sense as a whole.
    fn fault(mut self) -> Option<Error> {
        self.json[STRAY] = true.into();
        self.build().err().filter(|error| error.name() != STRAY)
    }

    /// Why the reader does not take `value` at `path`.
    pub(crate) fn refusal(&self, path: &str, value: impl Into<Value>) -> Option<Error> {
        self.with(path, value).fault().filter(|error| is_about(error, path))
    }

    /// The words that `path` takes, if it takes only some.
    pub(crate) fn words(&self, path: &str) -> Vec<String> {
        self.refusal(path, STRAY).map_or(Vec::new(), |error| error.choices().into())
    }

    /// With some value that the reader takes at `path`.
    pub(crate) fn with_sample(&self, path: &str) -> Option<Self> {
        let stray = self.refusal(path, STRAY);
        let range = self.refusal(path, self.number).and_then(|error| error.range());
        let samples = [
            json!(range.map_or(self.number, |range| *range.end())),
            json!(1),
            json!(true),
            json!([{}]),
            json!(
                stray.as_ref().and_then(|error| error.choices().first()).map_or(NAME, |word| word)
            ),
            json!(COLOUR),
            json!([1, 4]),
            json!([[1, 4], [90, 16], [250, 360]]),
            json!([NAME]),
            json!({ NAME: {} }),
            json!({ NAME: COLOUR }),
            json!({}),
        ];
        let fits = |sample: &Value| {
            self.refusal(path, sample.clone())
                .is_none_or(|error| error.kind() == ErrorKind::Missing)
        };
        let trial = self.with(path, samples.into_iter().find(fits)?);
        trial
            .filled(|trial| trial.clone().fault().filter(|error| is_about(error, path)))
            .map(|(trial, _)| trial)
    }

    /// With a sample for each key that it lacks, and the errors that asked for them. There is none if
    /// the reader refuses it even so.
    pub(crate) fn completed(&self) -> Option<(Self, Vec<Error>)> {
        // A stray key would hide a missing one beside it. The time is the first thing that building checks.
        self.filled(|trial| {
            trial.with("time", HUGE).build().err().filter(|error| error.name() != "time")
        })
    }

    fn filled(&self, fault: impl Fn(&Self) -> Option<Error>) -> Option<(Self, Vec<Error>)> {
        let (mut trial, mut missing) = (self.clone(), Vec::new());
        while let Some(error) = fault(&trial) {
            if error.kind() != ErrorKind::Missing || trial.get(error.name()).is_some() {
                return None;
            }
            trial = trial.with_sample(error.name()).unwrap_or_else(|| panic!("no sample: {error}"));
            missing.push(error);
        }
        Some((trial, missing))
    }
}
