//! Writes each table of a recipe as JSON Schema, in draft 7, which both Taplo and Tombi read.
//!
//! A table with several forms says so twice. Editors give exact errors for `if` and `then`, but do not
//! complete from them. They complete from `anyOf`, for which Taplo only reports that the whole table is
//! wrong. So `if` does the checking, and an `anyOf` that always passes lists the same forms.

use crate::form::{self, Case, Form, Keys};
use crate::manual::Manual;
use crate::numbers::Examples;
use crate::trial::{NAME, Trial, join};
use crate::value::{self, merge, one_of, spellings};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;

/// The definition of the only table that can hold its own sort.
const LAYER: &str = "layer";

pub(crate) struct Schema {
    definitions: Map<String, Value>,
    manual: Manual,
    /// A table that takes these kinds is a layer.
    layer_kinds: Vec<String>,
    /// While a layer is being described, those of its keys that have been found to take layers.
    nesting_keys: Option<BTreeSet<String>>,
}

/// A table, and the way to one of its forms.
#[derive(Clone)]
struct Place<'a> {
    trials: &'a [Trial],
    path: &'a str,
    all_keys: &'a BTreeSet<&'a str>,
    /// The name of the form's definition.
    name: String,
    /// What the manual says of its kind.
    kind: Option<String>,
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn kinds(trial: &Trial, path: &str) -> Vec<String> {
    let empty = trial.with(path, json!({}));
    form::tag(&empty, path).map_or(Vec::new(), |tag| empty.words(&join(path, &tag)))
}

/// Makes `layer` apply to the layers under its `keys` too, and let pass whatever else may stand there.
///
/// Each kind could refer to the definition instead. But Tombi checks every branch of an `anyOf` to its end, and a
/// dozen kinds have a `source`, so each level of braces would take a dozen times as long.
fn nesting(mut layer: Value, keys: &BTreeSet<String>) -> Value {
    let forms = layer.as_object_mut().unwrap().remove("anyOf");
    let checks = layer["allOf"].as_array_mut().unwrap();
    checks.iter_mut().for_each(|check| check["if"]["type"] = "object".into());
    // Beside `patternProperties`, Tombi completes from an `anyOf` only if it is in an `allOf`.
    checks.insert(0, json!({ "anyOf": forms }));
    let pattern = format!("^({})$", Vec::from_iter(keys.iter().cloned()).join("|"));
    let more = json!({
        "type": ["number", "string", "array", "object"],
        "items": reference(LAYER),
        "patternProperties": { pattern: reference(LAYER) },
    });
    merge(&mut layer, more);
    layer
}

impl Schema {
    pub(crate) fn of_recipes() -> Value {
        let (trials, path) = (Trial::worlds(), join("layers", NAME));
        let mut schema = Self {
            definitions: Map::new(),
            manual: Manual::read(),
            layer_kinds: kinds(&trials[0], &path),
            nesting_keys: Some(BTreeSet::new()),
        };
        let layer = schema.any_table(&trials, &path);
        let layer = nesting(layer, &schema.nesting_keys.take().unwrap());
        schema.definitions.insert(LAYER.into(), layer);
        let mut root = schema.any_table(&trials, "");
        let heading = json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "$comment": "Generated from the reader and the manual. Do not edit: see CONTRIBUTING.md.",
            "title": "A cuesta recipe",
            "definitions": schema.definitions,
        });
        merge(&mut root, heading);
        root
    }

    /// The table at `path`, in any of the `trials`.
    pub(crate) fn table(&mut self, trials: &[Trial], path: &str) -> Value {
        if kinds(&trials[0], path) != self.layer_kinds {
            return self.any_table(trials, path);
        }
        let Some(keys) = &mut self.nesting_keys else {
            // Draft 7 ignores what stands beside a `$ref`. With `properties`, Taplo does not offer all of a
            // layer's keys, behind a dot, among those of the table that has it.
            return json!({ "allOf": [reference(LAYER)], "properties": {}, "additionalProperties": true });
        };
        keys.extend(path.rsplit('.').find(|&step| step != "0").map(String::from));
        json!({ "additionalProperties": true })
    }

    fn any_table(&mut self, trials: &[Trial], path: &str) -> Value {
        let form = Form::find(&trials[0].with(path, json!({})), path, &[]).expect(path);
        let steps = Vec::from_iter(path.split('.').filter(|step| ![NAME, "0"].contains(step)));
        let all_keys = &form.all_keys();
        self.form(&form, &Place { trials, path, all_keys, name: steps.join("."), kind: None })
    }

    fn form(&mut self, form: &Form, place: &Place<'_>) -> Value {
        let (key, cases, otherwise) = match form {
            Form::Plain(keys) => return self.plain(keys, place),
            Form::Switch { key, cases, otherwise } => (key, cases, otherwise),
        };
        let words = Vec::from_iter(cases.iter().filter_map(|(case, _)| match case {
            Case::Word(word) => Some(word.clone()),
            Case::Present => None,
        }));
        let (mut forms, mut checks) = (Vec::new(), Vec::new());
        for (case, form) in cases {
            let mut condition = json!({ "required": [key] });
            let (name, kind) = match case {
                Case::Present => (key, None),
                Case::Word(word) => {
                    condition["properties"] = json!({ key: word_schema(word) });
                    (word, self.manual.kind(word, &words))
                }
            };
            forms.push(self.define(form, place, name, kind));
            checks.push(json!({ "if": condition, "then": forms.last() }));
        }
        // Without `additionalProperties`, Tombi would refuse the keys that only the forms list.
        let mut schema = json!({ "type": "object", "additionalProperties": true });
        if let Some(form) = otherwise {
            let conditions = Vec::from_iter(checks.iter().map(|check| check["if"].clone()));
            forms.push(self.define(form, place, &format!("other_{key}"), None));
            checks.push(json!({ "if": { "anyOf": conditions }, "else": forms.last() }));
        } else {
            schema["required"] = json!([key]);
            if !words.is_empty() {
                schema["properties"] = json!({ key: one_of(&words) });
                schema["properties"][key]["type"] = "string".into();
            }
        }
        forms.push(json!({}));
        merge(&mut schema, json!({ "allOf": checks, "anyOf": forms }));
        schema
    }

    /// Adds a definition of the form that `case` leads to from `place`, and refers to it.
    fn define(
        &mut self,
        form: &Form,
        place: &Place<'_>,
        case: &str,
        kind: Option<String>,
    ) -> Value {
        let (name, kind) = (join(&place.name, case), kind.or(place.kind.clone()));
        let schema = self.form(form, &Place { name: name.clone(), kind, ..place.clone() });
        let earlier = self.definitions.insert(name.clone(), schema);
        assert!(earlier.is_none(), "two forms are called {name}");
        reference(&name)
    }

    fn plain(&mut self, keys: &Keys, place: &Place<'_>) -> Value {
        let trials = Vec::from_iter(place.trials.iter().filter_map(|trial| {
            // A world's own table stays, since its other tables may need what is in it.
            let own = trial.get(place.path).filter(|own| own.is_object());
            let mut table = own.cloned().unwrap_or(json!({}));
            merge(&mut table, keys.deciding.clone());
            Some(trial.with(place.path, table).completed()?.0)
        }));
        let examples = Examples::new(&trials, place.path);
        let mut properties = Map::new();
        for key in &keys.known {
            let path = join(place.path, key);
            let mut schema = match keys.deciding[key].as_str() {
                Some(word) if !trials[0].words(&path).is_empty() => word_schema(word),
                _ => value::describe(self, &trials, &path),
            };
            if ["number", "integer"].iter().any(|name| schema["type"].to_string().contains(name)) {
                let range = examples.range(&path, &schema);
                merge(&mut schema, range);
            }
            let (default, description) =
                (examples.default(&path), self.description(key, keys, place));
            // Editors look past a description that stands beside an `allOf`.
            if let (Some(Value::Array(parts)), Some(text)) = (schema.get_mut("allOf"), &description)
            {
                parts.insert(0, json!({ "description": text }));
            }
            merge(&mut schema, json!({ "default": default, "description": description }));
            properties.insert(key.clone(), schema);
        }
        let required = Vec::from_iter(keys.required.keys());
        let mut schema =
            json!({ "type": "object", "properties": properties, "additionalProperties": false });
        merge(&mut schema, json!({ "required": (!required.is_empty()).then_some(required) }));
        schema
    }

    /// The key's own row of the manual, or else its kind's, or else what the reader says if it is missing.
    fn description(&self, key: &str, keys: &Keys, place: &Place<'_>) -> Option<String> {
        if keys.deciding[key].is_string() && place.kind.is_some() {
            return place.kind.clone();
        }
        let own = self.manual.key(key, &keys.known, place.all_keys).map(String::from);
        let kind = place.kind.clone().filter(|text| text.contains(&format!("`{key}`")));
        own.or(kind).or_else(|| keys.required.get(key).map(|what| format!("Required: {what}")))
    }
}

fn word_schema(word: &str) -> Value {
    json!({ "type": "string", "pattern": spellings(&[word.into()]) })
}
