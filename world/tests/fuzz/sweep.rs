//! Takes every number of every kind of table to each of its limits, and just past it.

use crate::corpus::CORPUS;
use crate::tally::Tally;
use crate::tree::{Tree, join, number};
use crate::{advice, patience};
use cuesta::Seed;
use std::collections::BTreeSet;

/// Over an `f32`'s rounding, and under any step that a person would take.
const NUDGE: f64 = 1e-5;

/// The same for tables that take the same keys: layers of one kind, say, wherever they are.
pub(crate) fn sort(tree: &Tree, table: &str) -> (bool, Vec<String>, String) {
    let kind = tree.get(&join(table, "kind")).filter(|_| !table.starts_with("plants"));
    (tree.get("planet").is_some(), advice::keys(tree, table), format!("{kind:?}"))
}

fn try_key(tree: &Tree, path: &str, tally: &mut Tally) {
    let limits = advice::limits(tree, path).into_iter().flatten();
    for (limit, outward) in limits.zip([-1.0, 1.0]) {
        let past = limit + outward * (limit.abs() * NUDGE + 1e-30);
        let error = tree.with(path, number(past)).build().err();
        assert!(error.is_some_and(|error| error.name() == path), "{path} = {past} is let past");

        let at = tree.with(path, number(limit));
        if let Err(error) = at.build() {
            let is_same = error.name() == path && advice::numbers(&error).contains(&limit);
            assert!(!is_same, "{path} = {limit} is offered and then refused: {error}");
        }
        tally.run(&format!("{path} = {limit:e}"), &at.text(), Seed::new(0).named(path));
    }
}

#[test]
#[ignore = "slow: .ci/checks/recipes runs it"]
fn every_key_works_at_its_limits_and_is_refused_past_them() {
    let (mut seen, mut tally) = (BTreeSet::new(), Tally::new("sweep", patience()));
    // The shortest recipes are the quickest to bake.
    let mut trees = Vec::from_iter(CORPUS.iter().map(|(_, tree)| tree));
    trees.sort_by_cached_key(|tree| tree.text().len());
    for tree in trees {
        for (table, _) in tree.walk().into_iter().filter(|(_, value)| value.is_object()) {
            let sort = sort(tree, &table);
            if seen.insert(sort.clone()) {
                sort.1.iter().for_each(|key| try_key(tree, &join(&table, key), &mut tally));
            }
        }
    }
    assert!(tally.finish() > 0.5);
}
