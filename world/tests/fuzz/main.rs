//! A seeded fuzzer: whatever recipe passes validation gives finite output in bounded time and memory,
//! and nothing panics.
//!
//! `CUESTA_FUZZ=FIRST..END` chooses the cases, and fails one that gets stuck. `.ci/checks/recipes`
//! sets it, caps the memory, and runs the ignored tests too.

mod advice;
mod bake;
mod capped;
mod corpus;
mod dice;
mod inspect;
mod mutate;
mod scribble;
mod stated;
mod sweep;
mod tally;
mod tree;
mod verdicts;
mod watch;

use corpus::CORPUS;
use cuesta::{Recipe, Seed};
use dice::Dice;
use mutate::Mutant;
use std::ops::Range;
use std::time::Duration;
use tally::Tally;
use watch::Patience;

const SHORT_RUN: Range<u64> = 0..60;
/// Enough to set keys of several tables against each other.
const MOST_CHANGES: usize = 6;
/// Most cases take a hundredth of this.
const CANCELLED: Duration = Duration::from_millis(400);
/// What cannot be cancelled is a few tiles of an endless world, each of a few seconds at the most.
const STUCK: Duration = Duration::from_secs(60);

fn chosen_cases() -> Option<Range<u64>> {
    let chosen = std::env::var("CUESTA_FUZZ").ok()?;
    let (first, end) = chosen.split_once("..").expect("CUESTA_FUZZ is FIRST..END");
    Some(first.parse().unwrap()..end.parse().unwrap())
}

/// The short run never fails on time, since a busy machine can be slow without limit.
fn patience() -> Patience {
    let until_stuck = chosen_cases().map_or(Duration::MAX, |_| STUCK);
    Patience { until_cancelled: CANCELLED, until_stuck }
}

/// A recipe with endless rivers is mostly passed over, since it takes as long as a hundred others.
fn start(dice: &mut Dice) -> usize {
    loop {
        let start = dice.below(CORPUS.len());
        if CORPUS[start].1.get("rivers").is_none() || dice.one_in(5) {
            return start;
        }
    }
}

/// What was changed, and the recipe's text.
fn case(dice: &mut Dice) -> (String, String) {
    let start = start(dice);
    let (text, tree) = &CORPUS[start];
    if dice.one_in(6) {
        let text = scribble::scribble(text, dice);
        let small = Recipe::from_toml("", &text).map(|recipe| corpus::small(&recipe).text());
        return (format!("recipe {start} with damaged text"), small.unwrap_or(text));
    }
    let (count, left_broken) = (1 + dice.below(MOST_CHANGES), dice.one_in(8));
    let mut mutant = Mutant { tree: tree.clone(), dice, changes: Vec::new() };
    (1..=count).for_each(|done| mutant.change(left_broken && done == count));
    (format!("recipe {start} with {}", mutant.changes.join("; ")), mutant.tree.text())
}

#[test]
fn a_changed_recipe_is_refused_or_bakes_finite_output() {
    let (cases, mut tally) = (chosen_cases().unwrap_or(SHORT_RUN), Tally::new("cases", patience()));
    for number in cases.clone() {
        let seed = Seed::new(number);
        let (changes, text) = case(&mut Dice::new(seed));
        tally.run(&format!("case {number}, {changes}"), &text, seed.named("bake"));
    }
    let valid = tally.finish();
    let is_few = cases.end - cases.start < SHORT_RUN.end;
    assert!(is_few || valid > 0.5, "too few recipes get past validation to test what follows");
}
