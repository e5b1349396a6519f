//! Keeps the lines of a map's rivers from crossing.
//!
//! They can cross in two ways. Receivers are chosen by a weighed slope, so water may run along both diagonals of
//! one cell. And each line is rounded alone, so it may be moved over a neighbour. [`join_diagonals`] removes the
//! first kind from the network, which leaves it planar. [`keep_apart`] then takes back as much of the rounding as
//! it must. At worst it takes back all of it, so it cannot fail.

use crate::Drainage;
use crate::flow_lattice::{FlowLattice, MOVES};
use crate::network::Link;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::{clamp, max};
use glam::DVec2;

/// The least cells between two links that share no node. Tuned by eye. On the lattice they are at least 0.7 apart.
const CLEARANCE: f64 = 0.2;
/// Two links can come that close only if their upper nodes are within this many cells. Derived: each is a cell
/// long, and each of its ends has been moved by at most 0.8.
const REACH: usize = 3;
/// A point that is fewer cells than this from its node is put back on it. Chosen to bound the halvings at four.
const LEAST_SHIFT: f64 = 0.1;

/// Where two streams cross a cell's diagonals, this leads both to the lower of their receivers. `rainfall` must
/// be the one that was routed.
///
/// A node's rank is its surface, and then its number of steps to an outlet. That falls along every link, and
/// along the new ones too, so no water rises or runs in a circle.
pub(crate) fn join_diagonals(
    drainage: &mut Drainage,
    rainfall: Option<&[f32]>,
) -> Result<(), Error> {
    let lattice = drainage.network.lattice;
    let mut counts = lattice.filled(0.0)?;
    drainage.network.each_upstream([&mut counts], |Link { node, receiver, .. }, [counts]| {
        counts[node] = counts[receiver] + 1.0;
    });
    for node in 0..lattice.len() {
        let steps = &drainage.network.steps;
        // The step is diagonal. Its cell's other corners are beside this node and across from it.
        let Some(&[x @ (-1 | 1), z @ (-1 | 1)]) = MOVES.get(usize::from(steps[node])) else {
            continue;
        };
        let [beside, across] = [[x, 0], [0, z]].map(|it| lattice.follow(node, step_of(it)));
        let (other, theirs, turn) = if steps[beside] == step_of([-x, z]) {
            (beside, across, [0, z])
        } else if steps[across] == step_of([x, -z]) {
            (across, beside, [x, 0])
        } else {
            continue;
        };
        let rank = |node: usize| (drainage.surface_at(node), counts[node]);
        let is_ours_lower = rank(lattice.follow(node, steps[node])) < rank(theirs);
        drainage.network.steps[if is_ours_lower { other } else { node }] = step_of(turn);
    }
    drainage.network.gather_rain(rainfall);
    Ok(())
}

fn step_of(offset: [isize; 2]) -> u8 {
    MOVES.iter().take_while(|&&it| it != offset).count() as u8
}

/// Halves the `shifts` of points until no two links are too close. A river has a link from each node of `shifts` to
/// its receiver, and its point there has been moved by so many cells.
pub(crate) fn keep_apart(drainage: &Drainage, shifts: &mut BTreeMap<usize, DVec2>) {
    let (network, lattice) = (&drainage.network, &drainage.network.lattice);
    let link = |node: usize| [node, lattice.follow(node, network.steps[node])];
    let mut unchecked: BTreeSet<usize> = shifts.keys().copied().collect();
    while let Some(ours) = unchecked.pop_first().map(link) {
        let place = |node: usize| {
            let on_lattice = DVec2::from(lattice.sample(node).map(|index| index as f64));
            on_lattice + shifts.get(&node).copied().unwrap_or_default()
        };
        let line = ours.map(place);
        let clash = near(lattice, shifts, ours[0], REACH).map(link).find(|theirs| {
            !theirs.iter().any(|node| ours.contains(node)) && are_close(line, theirs.map(place))
        });
        for node in clash.into_iter().flat_map(|theirs| [ours, theirs]).flatten() {
            let Some(shift) = shifts.get_mut(&node).filter(|it| **it != DVec2::ZERO) else {
                continue;
            };
            *shift = if shift.length() < 2.0 * LEAST_SHIFT { DVec2::ZERO } else { *shift / 2.0 };
            // Those are all the links that end at this node, and so have moved.
            let moved: Vec<usize> = near(lattice, shifts, node, 1).collect();
            unchecked.extend(moved.into_iter().chain([ours[0]]));
        }
    }
}

/// The nodes of `shifts` that are within some `cells` of one, along each axis.
fn near<'a>(
    lattice: &FlowLattice,
    shifts: &'a BTreeMap<usize, DVec2>,
    node: usize,
    cells: usize,
) -> impl Iterator<Item = usize> + 'a {
    let ([x, z], width) = (lattice.sample(node), lattice.size[0]);
    let [west, east] = [x.saturating_sub(cells), (x + cells).min(width - 1)];
    let row = move |z: usize| shifts.range(z * width + west..=z * width + east).map(|it| *it.0);
    (z.saturating_sub(cells)..=z + cells).flat_map(row)
}

/// Whether two segments cross, or come within [`CLEARANCE`].
fn are_close(ours: [DVec2; 2], theirs: [DVec2; 2]) -> bool {
    let parts = |[from, to]: [DVec2; 2], ends: [DVec2; 2]| {
        let [a, b] = ends.map(|end| (to - from).perp_dot(end - from));
        a * b < 0.0
    };
    let grazes = |[from, to]: [DVec2; 2], ends: [DVec2; 2]| {
        ends.into_iter().any(|end| {
            let share = (end - from).dot(to - from) / max(from.distance_squared(to), 1e-12);
            let nearest = from + (to - from) * clamp(share, 0.0, 1.0);
            end.distance_squared(nearest) < CLEARANCE * CLEARANCE
        })
    };
    (parts(ours, theirs) && parts(theirs, ours)) || grazes(ours, theirs) || grazes(theirs, ours)
}
