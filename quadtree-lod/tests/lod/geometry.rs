//! Brute-force checks of a shown set, which use no notion of a neighbour.

use cuesta_quadtree_lod::{NodeId, Seams};
use std::collections::BTreeMap;
use std::f64::consts::FRAC_PI_4;

/// Positions are whole numbers of the side of a node of this level.
const FINE: u32 = 26;

type Point = [i64; 3];

/// A point of a node, on the plane or on the unrounded cube.
fn point(id: NodeId, shares: [f64; 2]) -> Point {
    let Some(tile) = id.tile() else {
        let size = 1_i64 << (FINE - id.level());
        let [x, z] = [0, 1].map(|a| id.index()[a] * size + (shares[a] * size as f64) as i64);
        return [x, 0, z];
    };
    let direction = tile.direction(shares);
    let longest = direction.map(f64::abs).into_iter().max_by(f64::total_cmp).unwrap();
    direction.map(|part| {
        (libm::atan(part / longest) / FRAC_PI_4 * f64::from(1 << (FINE - 1))).round() as i64
    })
}

fn touch(a: &[Point; 2], b: &[Point; 2]) -> bool {
    (0..3).all(|i| a[0][i] <= b[1][i] && b[0][i] <= a[1][i])
}

/// Asserts that chunks that touch are within a level, and that their seams say what they touch.
pub(crate) fn assert_balanced(drawn: &BTreeMap<NodeId, Seams>) {
    let boxed = |&id: &NodeId| {
        let [a, b] = [[0.0; 2], [1.0; 2]].map(|shares| point(id, shares));
        (id.level(), [i64::min, i64::max].map(|pick| [0, 1, 2].map(|i| pick(a[i], b[i]))))
    };
    let boxes: Vec<_> = drawn.keys().map(boxed).collect();
    for ((&id, seams), (level, own)) in drawn.iter().zip(&boxes) {
        let around: Vec<_> = boxes.iter().filter(|(_, other)| touch(own, other)).collect();
        assert!(
            around.iter().all(|(other, _)| other.abs_diff(*level) <= 1),
            "{id:?} is unbalanced"
        );
        let expected = [level.wrapping_sub(1), level + 1].map(|wanted| {
            (0..8).fold(0, |mask, bit| {
                let probe = [point(id, Seams::STEPS[bit].map(|step| f64::from(step + 1) / 2.0)); 2];
                let found = around.iter().any(|(other, at)| *other == wanted && touch(at, &probe));
                mask | u8::from(found) << bit
            })
        });
        assert_eq!([seams.coarser(), seams.finer()], expected, "the seams of {id:?}");
    }
}

/// The roots that have anything shown, asserting that each is covered exactly once.
pub(crate) fn covered_roots(drawn: &BTreeMap<NodeId, Seams>) -> Vec<NodeId> {
    let mut areas = BTreeMap::new();
    for &id in drawn.keys() {
        let line: Vec<_> = std::iter::successors(Some(id), |id| id.parent()).collect();
        assert!(line[1..].iter().all(|above| !drawn.contains_key(above)), "{id:?} is overlapped");
        *areas.entry(line[line.len() - 1]).or_insert(0) += 1_u64 << (2 * (FINE - id.level()));
    }
    assert!(areas.values().all(|&area| area == 1 << (2 * FINE)), "a root has a hole");
    areas.into_keys().collect()
}
