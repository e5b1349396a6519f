//! The cheapest chain of moves.
//!
//! A turn has a cost, so the search's states are a node and the heading that it was reached on. Those are 64 times as
//! many as the nodes. So a first search, backwards and over the nodes alone, finds the cost to the finish if turns were
//! free. That never overestimates, and it guides the second (A*: Hart, Nilsson and Raphael 1968) along few states.

use super::corridor::Corridor;
use super::moves::{HEADINGS, Moves};
use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

/// The cheapest first. No two entries are equal, so the order does not depend on the heap.
type Queue = BinaryHeap<Reverse<(u32, u32)>>;

const UNREACHED: u32 = u32::MAX;

/// The nodes of the cheapest route from start to finish, and its cost, with a `planned` share of the grade.
pub(super) fn cheapest<const D: usize>(
    corridor: &Corridor<D>,
    planned: f64,
) -> Option<(Vec<usize>, u32)> {
    let (moves, [start, finish]) = (Moves::new(corridor, planned), corridor.ends);
    let remaining = costs_without_turns(corridor, &moves);
    // One state more, for the start, which has no heading.
    let origin = corridor.nodes.len() * HEADINGS;
    let any_heading: Vec<(usize, u32)> = (0..HEADINGS).map(|heading| (heading, 0)).collect();
    // Each is one more than the state's cost, so that pages which are never reached stay zero and untouched.
    let (mut costs, mut previous) = (vec![0_u32; origin + 1], vec![0_u32; origin]);
    // Many headings into a node try the same move out of it. Each is one more than its cost, once that is known.
    let mut move_costs = vec![0_u32; origin];
    let node_of = |state: usize| if state == origin { start } else { state / HEADINGS };
    costs[origin] = 1;
    let mut queue = Queue::from([Reverse((remaining[start].checked_add(1)?, origin as u32))]);

    while let Some(Reverse((estimate, state))) = queue.pop() {
        let (state, node) = (state as usize, node_of(state as usize));
        if estimate != costs[state] + remaining[node] {
            continue;
        }
        if node == finish {
            let back = |&state: &usize| (state != origin).then(|| previous[state] as usize);
            let mut nodes: Vec<usize> =
                core::iter::successors(Some(state), back).map(node_of).collect();
            nodes.reverse();
            return Some((nodes, costs[state] - 1));
        }
        for &(heading, turn) in
            if state == origin { &any_heading } else { &moves.turns[state % HEADINGS] }
        {
            let Some(end @ (to, _)) = moves.end(node, heading) else { continue };
            let (next, turned) = (to * HEADINGS + heading, costs[state].saturating_add(turn));
            let known = &mut move_costs[node * HEADINGS + heading];
            if *known == 0 {
                *known = moves.cost(node, heading, end).unwrap_or(UNREACHED).saturating_add(1);
            }
            let cost = turned.saturating_add(*known - 1);
            if (costs[next] == 0 || cost < costs[next])
                && cost.saturating_add(remaining[to]) != UNREACHED
            {
                (costs[next], previous[next]) = (cost, state as u32);
                queue.push(Reverse((cost + remaining[to], next as u32)));
            }
        }
    }
    None
}

/// For each node, no more than the cost from there to the finish (Dijkstra 1959).
fn costs_without_turns<const D: usize>(corridor: &Corridor<D>, moves: &Moves<'_, D>) -> Vec<u32> {
    let [start, finish] = corridor.ends;
    let mut costs = vec![UNREACHED; corridor.nodes.len()];
    costs[finish] = 0;
    let mut queue = Queue::from([Reverse((0, finish as u32))]);
    while let Some(Reverse((cost, node))) = queue.pop() {
        let node = node as usize;
        // The route will hardly stray to where half as much again remains, so a bound will do for the rest.
        if cost > costs[start].saturating_add(costs[start] / 2) {
            return costs.into_iter().map(|found| found.min(cost)).collect();
        }
        if cost > costs[node] {
            continue;
        }
        for heading in 0..HEADINGS {
            if let Some(end @ (to, _)) = moves.end(node, heading)
                && costs[to] > cost
                && let Some(total) =
                    moves.cost(node, heading, end).map(|step| step.saturating_add(cost))
                && total < costs[to]
            {
                costs[to] = total;
                queue.push(Reverse((total, to as u32)));
            }
        }
    }
    costs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Country, Datum, RouteParams, Shape};
    use alloc::collections::BTreeSet;
    use cuesta_noise_core::{NoiseFn, Perlin, Seed};
    use glam::DVec3;

    /// Dijkstra's algorithm as in a textbook, over every state.
    fn dijkstra(corridor: &Corridor<2>) -> Option<u32> {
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
                        .end(node, next)
                        .and_then(|end| Some((end.0, moves.cost(node, next, end)?)));
                    open.extend(step.map(|(to, step)| (cost + turn + step, to, Some(next))));
                }
            }
        }
        None
    }

    #[test]
    fn a_route_costs_the_same_as_dijkstras() {
        let params = RouteParams::default().corridor(70.0);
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
            if let Ok(corridor) =
                Corridor::new(params, &country, [DVec3::ZERO, DVec3::new(230.0, 30.0, 0.0)])
            {
                let cost = cheapest(&corridor, 0.85).map(|(_, cost)| cost);
                assert_eq!(cost, dijkstra(&corridor));
                found += usize::from(cost.is_some());
            }
        }
        assert!(found >= 5);
    }
}
