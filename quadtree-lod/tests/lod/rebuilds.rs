//! Edits, with an engine whose chunks record how many of the edits near them they have.

use crate::at;
use cuesta_noise_core::{CubeTile, Interval, Seed};
use cuesta_quadtree_lod::*;
use std::collections::{BTreeMap, BTreeSet};

const RADIUS: f64 = 2000.0;

fn level() -> Interval {
    Interval::new(0.0, 0.0)
}

fn tree(shape: Shape) -> RegularTree {
    RegularTreeParams::default().cells(8).spacing(4.0).build(shape, level()).unwrap()
}

/// Stands for a chunk's contents, after `edits`.
fn contents(tree: &RegularTree, id: NodeId, edits: &[[f64; 3]]) -> usize {
    let node = tree.node(id).unwrap();
    edits.iter().filter(|&&edit| node.distance(edit) < 10.0 + node.size() / 4.0).count()
}

#[test]
fn what_is_held_is_always_from_one_moment_whatever_the_order_of_builds() {
    let shapes = [
        Shape::Square { size: 2048.0 },
        Shape::Endless { range: 500.0 },
        Shape::Planet { radius: RADIUS },
    ];
    for (seed, shape) in (0..6).zip(shapes.into_iter().cycle()) {
        let (tree, mut rng) = (tree(shape), Seed::new(seed).stream());
        let ground = |x: f64, z: f64| match shape {
            Shape::Planet { .. } => crate::scaled([x + 1200.0, RADIUS, z + 1200.0], RADIUS),
            _ => [x, 0.0, z],
        };
        let mut selection = SelectionParams::default().distance(1.0).build().unwrap();
        let (mut changes, mut building) = (Changes::new(), BTreeMap::new());
        let (mut held, mut set_aside) = (BTreeMap::new(), BTreeMap::new());
        // How many of the edits are being built, and how many are on show.
        let (mut edits, mut taken, mut shown, mut rounds) = (Vec::new(), 0, 0, 0);
        for frame in 0..600 {
            let along = f64::from(frame.min(300)) * 3.0;
            if frame < 300 {
                edits.push(ground(along + 60.0 * rng.fraction(), along + 60.0 * rng.fraction()));
            }
            // Now and then a round is made longer.
            if !selection.is_rebuilding() || rng.fraction() < 0.03 {
                selection.invalidate(|id| {
                    let is_stale = contents(&tree, id, &edits[taken..]) > 0;
                    building.retain(|&other, _| !is_stale || other != id);
                    is_stale
                });
                taken = edits.len();
            }
            selection.update(&tree, &[at(ground(along, along))], &mut changes).unwrap();
            for id in changes.dropped() {
                for chunks in [&mut building, &mut held, &mut set_aside] {
                    chunks.remove(id);
                }
            }
            held.extend(changes.replaced().iter().map(|&id| (id, set_aside.remove(&id).unwrap())));
            for &id in changes.build() {
                assert!(building.insert(id, contents(&tree, id, &edits[..taken])).is_none());
            }
            assert!(selection.pending().collect::<BTreeSet<_>>().iter().eq(building.keys()));
            if !selection.is_rebuilding() {
                assert!(set_aside.is_empty());
                (rounds, shown) = (rounds + usize::from(shown != taken), taken);
            }
            assert!(selection.shown().all(|leaf| held.contains_key(&leaf.id())));
            if !changes.replaced().is_empty() || frame % 16 == 0 {
                for (&id, &chunk) in &held {
                    assert_eq!(chunk, contents(&tree, id, &edits[..shown]), "{id:?}");
                }
            }

            let done: Vec<_> = building.extract_if(.., |_, _| rng.fraction() < 0.4).collect();
            for (id, chunk) in done {
                if rng.fraction() < 0.02 {
                    assert!(selection.failed(id) && selection.retry(id));
                    continue;
                }
                assert!(selection.ready(id, level()) && !selection.ready(id, level()));
                if selection.is_rebuilding() { &mut set_aside } else { &mut held }
                    .insert(id, chunk);
            }
        }
        assert!(selection.is_settled() && shown == 300 && rounds > 15, "{rounds} rounds");
    }
}

fn settle(selection: &mut Selection, tree: &RegularTree, camera: Viewer, heights: Interval) {
    let mut changes = Changes::new();
    while {
        selection.update(tree, &[camera], &mut changes).unwrap();
        changes.build().iter().for_each(|&id| assert!(selection.ready(id, heights)));
        !selection.is_settled()
    } {}
}

#[test]
fn a_failed_rebuild_keeps_every_old_chunk_until_it_is_retried() {
    let (tree, camera) = (tree(Shape::Square { size: 64.0 }), at([0.0; 3]));
    let (mut selection, mut changes) =
        (SelectionParams::default().build().unwrap(), Changes::new());
    settle(&mut selection, &tree, camera, level());
    selection.invalidate(|_| true);
    let all: Vec<_> = selection.pending().collect();
    assert!(all.len() == 5 && selection.failed(all[2]));
    assert!([0, 1, 3, 4].iter().all(|&at| selection.ready(all[at], level())));
    selection.update(&tree, &[camera], &mut changes).unwrap();
    assert!(changes.is_empty() && selection.is_settled() && selection.shown().count() == 4);
    assert!(selection.failures().eq([all[2]]));

    assert!(selection.retry(all[2]) && selection.ready(all[2], level()));
    selection.update(&tree, &[camera], &mut changes).unwrap();
    assert_eq!(changes.replaced(), all);
}

#[test]
fn ground_that_sinks_below_a_planets_core_is_refined_and_seen() {
    let (tree, camera) = (tree(Shape::Planet { radius: RADIUS }), at([0.0, RADIUS - 498.0, 0.0]));
    let mut selection = SelectionParams::default().build().unwrap();
    settle(&mut selection, &tree, camera, level());
    selection.invalidate(|_| true);
    settle(&mut selection, &tree, camera, Interval::new(-500.0, -500.0));
    let under = CubeTile::containing([0.0, 1.0, 0.0], tree.depth()).unwrap();
    assert!(selection.visible(&camera).any(|leaf| leaf.id() == under.into()));
}

#[test]
fn a_node_is_the_same_after_travelling_as_numbers() {
    let flat = NodeId::flat(7, [-3, 1 << 40]).unwrap();
    let round = NodeId::from(CubeTile::containing([0.0, -1.0, 0.0], 3).unwrap());
    assert_eq!([flat, round].map(NodeId::to_numbers), [[-1, 7, -3, 1 << 40], [3, 3, 4, 4]]);
    for id in [flat, round] {
        assert_eq!(NodeId::from_numbers(id.to_numbers()), Ok(id));
    }
    for (numbers, name) in
        [([6, 0, 0, 0], "face"), ([-1, 31, 0, 0], "level"), ([0, 2, 4, 0], "index")]
    {
        assert_eq!(NodeId::from_numbers(numbers).unwrap_err().name(), name);
    }
}
