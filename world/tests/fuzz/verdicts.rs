//! Writes recipes with the reader's verdict on each, which `.ci/checks/schema` holds the JSON Schema to.

use crate::corpus::CORPUS;
use crate::dice::Dice;
use crate::sweep::sort;
use crate::tree::{Tree, join, number, raw};
use crate::{advice, case};
use cuesta::{Recipe, Seed};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::ops::Range;

/// Of the fuzzer.
const CASES: Range<u64> = 0..60;
/// The share of a limit by which it is passed, and then by one more, so that a count stays whole.
const NUDGE: f64 = 1e-3;

fn verdict(change: &str, path: &str, text: &str) -> Value {
    let error = Recipe::from_toml("", text).err().map(|error| error.to_string());
    json!({ "change": change, "path": path, "text": text, "error": error })
}

/// The verdict on the whole of `tree` with `value` at `path`. The text has only the part that changed and what every
/// recipe needs, since the validator is slow.
fn verdict_on_part(change: &str, tree: &Tree, path: &str, value: Value) -> Value {
    let tree = tree.with(path, value);
    let mut part =
        Tree(json!({ "version": 1, "terrain": { "height": 0, "range": [0, 1] }, "layers": {} }));
    let depth = if path.starts_with("layers.") { 2 } else { 1 };
    let changed = Vec::from_iter(path.split('.').take(depth)).join(".");
    part.set(&changed, tree.get(&changed).unwrap().clone());
    let mut verdict = verdict(change, path, &tree.text());
    verdict["text"] = part.text().into();
    verdict
}

/// Wrong values for the key at `path`, and right ones that are nearly wrong.
fn changes(tree: &Tree, path: &str) -> Vec<(&'static str, Value)> {
    let takes = |value: Value| tree.with(path, value).build().is_ok();
    let is_flag = tree.get(path).is_some_and(Value::is_boolean) || takes(true.into());
    let mut changes = vec![("type", if is_flag { raw(1) } else { true.into() })];
    let words = advice::words(tree, path);
    // The names of layers and biomes are offered too, but only the recipe knows them.
    if let Some(word) = words.iter().find(|word| takes(word.to_uppercase().into())) {
        changes.push(("spelling", word.to_uppercase().replace('_', " ").into()));
        changes.push(("word", format!("{word}s").into()));
    }
    for (limit, outward) in advice::limits(tree, path).into_iter().flatten().zip([-1.0, 1.0]) {
        changes.push(("limit", number(limit)));
        changes.push(("range", number(limit + outward * ((limit.abs() * NUDGE).floor() + 1.0))));
    }
    changes
}

#[test]
#[ignore = "it only writes a file: .ci/checks/schema runs it"]
fn write_verdicts() {
    let mut verdicts = Vec::from_iter(CASES.map(|number| {
        verdict("fuzzed", &format!("case {number}"), &case(&mut Dice::new(Seed::new(number))).1)
    }));
    verdicts.extend(CORPUS.iter().map(|(text, _)| verdict("none", "", text)));
    // The shortest recipes are the quickest to validate.
    let mut trees = Vec::from_iter(CORPUS.iter().map(|(_, tree)| tree));
    trees.sort_by_cached_key(|tree| tree.text().len());
    let (mut seen, mut tried) = (BTreeSet::new(), BTreeSet::new());
    for tree in trees {
        verdicts.push(verdict("none", "", &tree.text()));
        for (table, _) in tree.walk().into_iter().filter(|(_, value)| value.is_object()) {
            let (_, keys, kind) = sort(tree, &table);
            if keys.is_empty() || !seen.insert((keys.clone(), kind)) {
                continue;
            }
            let misspelt = join(&table, &format!("{}x", keys[0]));
            verdicts.push(verdict_on_part("key", tree, &misspelt, raw(1)));
            for key in &keys {
                let path = join(&table, key);
                // Every kind of layer has an `amplitude`, and trying one is enough.
                let is_new = |(_, value): &(_, Value)| {
                    tried.insert((
                        path.split('.').next().map(String::from),
                        key.clone(),
                        value.to_string(),
                    ))
                };
                for (change, value) in changes(tree, &path).into_iter().filter(is_new) {
                    verdicts.push(verdict_on_part(change, tree, &path, value));
                }
            }
        }
    }
    let file = concat!(env!("CARGO_TARGET_TMPDIR"), "/verdicts.json");
    std::fs::write(file, Value::from(verdicts).to_string()).unwrap();
}
