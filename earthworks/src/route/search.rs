//! The cheapest chain of moves.
//!
//! A turn has a cost, so the search's states are a node and the heading that it was reached on. Those are 64 times as
//! many as the nodes. So a first search, backwards and over the nodes alone, finds the cost to the finish if turns were
//! free. That never overestimates, and it guides the second (A*: Hart, Nilsson and Raphael 1968) along few states.
//!
//! Where a road has to wind, free turns are a poor guide. Two shortcuts keep that quick, and make a route a few percent
//! dearer than the cheapest. Similar headings share one state, as in hybrid A* (Dolgov, Thrun, Montemerlo and Diebel
//! 2008). And the difficulties that remain are weighted a little more than those so far (Pohl 1970).

use super::corridor::Corridor;
use super::moves::{HEADINGS, Moves, whole};
use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

/// The cheapest first: a cost in the high half, and a node or a state in the low. Entries that are equal are the same
/// entry, so the order does not depend on the heap.
type Queue = BinaryHeap<Reverse<u64>>;

const UNREACHED: u32 = u32::MAX;

/// How far a search departs from the exact one.
#[derive(Clone, Copy)]
pub(super) struct Shortcuts {
    /// The states at each node, among which the headings are shared out.
    sectors: usize,
    /// The sixteenths by which the remaining cost, beyond that of a straight and level road, is raised.
    haste: u32,
}

/// Tuned on mountains of fractal noise, for the least time with routes that look the same.
pub(super) const QUICK: Shortcuts = Shortcuts { sectors: 16, haste: 4 };

#[derive(Clone, Copy)]
struct State {
    cost: u32,
    previous: u32,
    heading: u8,
    is_done: bool,
}

/// The nodes of a cheap route from start to finish, and its cost, with a `planned` share of the grade.
pub(super) fn cheapest(
    corridor: &Corridor<'_>,
    planned: f64,
    Shortcuts { sectors, haste }: Shortcuts,
) -> Option<(Vec<usize>, u32)> {
    let (moves, [start, finish]) = (Moves::new(corridor, planned), corridor.ends);
    let remaining = costs_without_turns(corridor, &moves)?;
    let estimate = |(node, &cost): (usize, &u32)| {
        let straight = whole((corridor.nodes[finish].place - corridor.nodes[node].place).length());
        cost.saturating_add(cost.saturating_sub(straight) / 16 * haste)
    };
    let estimates: Vec<u32> = remaining.iter().enumerate().map(estimate).collect();
    // One state more, for the start, which has no heading.
    let origin = corridor.nodes.len() * sectors;
    let node_of = |state: usize| if state == origin { start } else { state / sectors };
    let any_heading: Vec<(usize, u32)> = (0..HEADINGS).map(|heading| (heading, 0)).collect();
    let mut states =
        vec![State { cost: UNREACHED, previous: 0, heading: 0, is_done: false }; origin + 1];
    // Many headings into a node try the same move out of it. So each node that is left gets a row of their costs, in
    // which zero stands for one that is not known yet.
    let (mut rows, mut move_costs) = (vec![UNREACHED; corridor.nodes.len()], Vec::new());
    states[origin].cost = 0;
    let mut queue = Queue::from([entry(0, origin)]);

    while let Some((_, index)) = pop(&mut queue) {
        let (state, node) = (states[index], node_of(index));
        if core::mem::replace(&mut states[index].is_done, true) {
            continue;
        }
        if node == finish {
            let back = |&index: &usize| (index != origin).then(|| states[index].previous as usize);
            let mut nodes: Vec<usize> =
                core::iter::successors(Some(index), back).map(node_of).collect();
            nodes.reverse();
            return Some((nodes, state.cost));
        }
        if rows[node] == UNREACHED {
            rows[node] = move_costs.len() as u32;
            move_costs.push([0_u32; HEADINGS]);
        }
        let turns =
            if index == origin { &any_heading } else { &moves.turns[usize::from(state.heading)] };
        let (position, known) = (corridor.position(node), &mut move_costs[rows[node] as usize]);
        for &(heading, turn) in turns {
            let Some(end @ (to, _)) = moves.end(position, heading) else { continue };
            let (next, turned) =
                (to * sectors + heading * sectors / HEADINGS, state.cost.saturating_add(turn));
            if states[next].is_done || turned >= states[next].cost {
                continue;
            }
            if known[heading] == 0 {
                known[heading] = moves.cost(node, heading, end, UNREACHED).unwrap_or(UNREACHED);
            }
            let cost = turned.saturating_add(known[heading]);
            if cost < states[next].cost && cost.saturating_add(estimates[to]) != UNREACHED {
                let (previous, heading) = (index as u32, heading as u8);
                states[next] = State { cost, previous, heading, is_done: false };
                queue.push(entry(cost + estimates[to], next));
            }
        }
    }
    None
}

/// For each node, no more than the cost from there to the finish (Dijkstra 1959). None if the start is cut off.
fn costs_without_turns(corridor: &Corridor<'_>, moves: &Moves<'_>) -> Option<Vec<u32>> {
    let [start, finish] = corridor.ends;
    let mut costs = vec![UNREACHED; corridor.nodes.len()];
    costs[finish] = 0;
    let mut queue = Queue::from([entry(0, finish)]);
    while let Some((cost, node)) = pop(&mut queue) {
        // The route will hardly stray to where an eighth more remains than at its start, so a bound will do for the rest.
        if cost > costs[start].saturating_add(costs[start] / 8) {
            return Some(costs.into_iter().map(|found| found.min(cost)).collect());
        }
        if cost > costs[node] {
            continue;
        }
        let position = corridor.position(node);
        for heading in 0..HEADINGS {
            if let Some(end @ (to, _)) = moves.end(position, heading)
                && costs[to] > cost
                && let Some(step) = moves.cost(node, heading, end, costs[to] - cost)
                && step.saturating_add(cost) < costs[to]
            {
                costs[to] = cost + step;
                queue.push(entry(cost + step, to));
            }
        }
    }
    (costs[start] != UNREACHED).then_some(costs)
}

fn entry(cost: u32, index: usize) -> Reverse<u64> {
    Reverse(u64::from(cost) << 32 | index as u64)
}

fn pop(queue: &mut Queue) -> Option<(u32, usize)> {
    queue.pop().map(|Reverse(entry)| ((entry >> 32) as u32, entry as u32 as usize))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::route::Setting;
    use crate::{Country, Datum, RouteParams, Shape};
    use alloc::collections::BTreeSet;
    use cuesta_noise_core::{NoiseFn, Perlin, Seed};
    use glam::DVec3;

    /// Dijkstra's algorithm as in a textbook, over every state.
    fn dijkstra(corridor: &Corridor<'_>) -> Option<u32> {
        let (moves, [start, finish]) = (Moves::new(corridor, 0.85), corridor.ends);
        let (mut open, mut done) = (BTreeSet::from([(0, start, None)]), BTreeSet::new());
        while let Some((cost, node, heading)) = open.pop_first() {
            if node == finish {
                return Some(cost);
            }
            if done.insert((node, heading)) {
                let first = || (0..HEADINGS).map(|next| (next, 0)).collect();
                for (next, turn) in
                    heading.map_or_else(first, |heading: usize| moves.turns[heading].clone())
                {
                    let step = moves
                        .end(corridor.position(node), next)
                        .and_then(|end| Some((end.0, moves.cost(node, next, end, UNREACHED)?)));
                    open.extend(step.map(|(to, step)| (cost + turn + step, to, Some(next))));
                }
            }
        }
        None
    }

    #[test]
    fn a_route_costs_the_same_as_dijkstras_and_a_quick_one_little_more() {
        let params = RouteParams::default().step(10.0).corridor(70.0);
        let river =
            [Shape::path(Datum::PLANE, &[[90.0, -300.0], [130.0, 0.0], [100.0, 300.0]], 25.0)
                .unwrap()];
        let mut found = 0;
        for seed in (0..8).map(Seed::new) {
            let ground = Perlin::new(seed, 200.0).unwrap().fbm(3).unwrap().scale(40.0);
            let ponds = Perlin::new(seed.indexed(1), 60.0).unwrap().offset(-0.45);
            let country = Country::new(Datum::PLANE, &ground).rivers(&river);
            let earlier = [params.build(&country, [0.0, 40.0], [240.0, -20.0]).unwrap()];
            let country = country.water(&ponds).roads(&earlier[..seed.value() as usize % 2]);
            let setting = Setting::new(params, &country, DVec3::ZERO, 400.0).unwrap();
            if let Ok(corridor) =
                Corridor::new(&setting, [DVec3::ZERO, DVec3::new(230.0, 30.0, 0.0)])
            {
                let [cost, quick] = [Shortcuts { sectors: HEADINGS, haste: 0 }, QUICK]
                    .map(|shortcuts| cheapest(&corridor, 0.85, shortcuts).map(|(_, cost)| cost));
                assert_eq!(cost, dijkstra(&corridor));
                assert!(quick >= cost && quick <= cost.map(|cost| cost + cost / 10));
                found += usize::from(cost.is_some());
            }
        }
        assert!(found >= 5);
    }
}
