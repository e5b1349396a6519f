//! Leads water that has no way on to the sea, a lake or a lower river.
//!
//! This is Dijkstra's search over jittered nodes. Each path carries its water's height, which is the lowest ground so
//! far, and pays for the ground that it must cut. It may cross no river, but may join one. A river that is too high to
//! join can be lowered, at a price. The result is an ordinary generated river.

use super::network::Network;
use crate::endless::line::{Line, distance, unit};
use crate::endless::reach::{Origin, Reach, Station};
use crate::endless::rough::Rough;
use crate::endless::{Model, signed_fraction, territory};
use alloc::collections::{BTreeSet, BinaryHeap};
use alloc::vec::Vec;
use core::cmp::Reverse;
use cuesta_noise_core::math::{max, min};

/// The most nodes that a search visits. Chosen to bound its time: they make a disc about 100 cells across.
const MOST_NODES: usize = 8192;
/// How far a hash moves a node along each axis, in cells. Tuned by eye.
const JITTER: f32 = 0.22;
/// The cells that a path keeps from the rivers that it passes. Tuned by eye.
const CLEARANCE: f32 = 0.4;
/// The longest step, in cells. Derived: it is just over a diagonal one between jittered nodes.
const LONGEST_STEP: f32 = 2.1;
/// A step that cuts this many metres deep costs twice as much as a free one. Tuned by eye.
const DEAR_CUT: f32 = 3.0;
/// Lowering a river costs as much as cutting this many steps as deep. Tuned by eye.
const LOWERING_STEPS: f32 = 12.0;

/// A path, by its last step.
#[derive(Clone, Copy)]
struct Path {
    /// A start is its own.
    before: usize,
    position: [f64; 2],
    water: f32,
    cost: f32,
    goal: Goal,
}

#[derive(Clone, Copy)]
enum Goal {
    Start,
    Node([i64; 2]),
    /// A station to join, with the surface that it is to have.
    River(Station),
}

struct Search<'n, 'a> {
    network: &'n mut Network<'a>,
    /// The highest that the water at the end may be.
    ceiling: f32,
    least_fall: f32,
    paths: Vec<Path>,
    /// The bits of a cost, which sort as it does, and its path.
    queue: BinaryHeap<Reverse<(u32, usize)>>,
    visited: BTreeSet<[i64; 2]>,
}

impl Network<'_> {
    /// Starts a river like `source` at whichever of `starts` is best, and says which that was. There is none if every
    /// way costs more than `most_cost` free steps.
    pub(super) fn divert(
        &mut self,
        source: Station,
        starts: &[[f64; 2]],
        most_cost: f32,
    ) -> Option<[f64; 2]> {
        let least_fall = Model::least_grade(source.area) * self.cell as f32;
        let (paths, queue, visited) = Default::default();
        let ceiling = min(source.surface - least_fall / 8.0, source.surface.next_down());
        let mut search = Search { network: self, ceiling, least_fall, paths, queue, visited };
        for (before, &position) in starts.iter().enumerate() {
            let water = source.surface;
            search.offer(Path { before, position, water, cost: 0.0, goal: Goal::Start });
        }
        let (mut index, end, is_pool) = search.run(most_cost)?;
        let mut steps = Vec::new();
        while search.paths[index].before != index {
            index = search.paths[index].before;
            steps.push(search.paths[index]);
        }
        steps.reverse();
        self.lay(source, &steps, end, is_pool);
        Some(steps[0].position)
    }

    fn lay(&mut self, source: Station, steps: &[Path], end: Station, enters_pool: bool) {
        let (model, count) = (self.model, steps.len());
        let mut places: Vec<([f64; 2], f32)> = Vec::new();
        for (index, step) in steps.iter().enumerate() {
            let share = (count - index) as f32 / count as f32;
            let least_rise = min(source.surface - end.surface, 0.1 * count as f32) * share;
            let water = min(max(step.water, end.surface + least_rise), source.surface);
            places.push((step.position, water));
        }
        places.push((end.position, end.surface));
        // A lake's outlet is level until it is through the rim.
        let leaves_lake = self.lakes.iter().any(|lake| lake.basin.covers(places[0].0));
        if leaves_lake {
            let (from, to) = (places[0].0, places[1].0);
            let share = min(2.0 * model.params.cell_size / f64::from(distance(from, to)), 0.5);
            places.insert(1, ([0, 1].map(|a| from[a] + (to[a] - from[a]) * share), source.surface));
        }
        let station = |index: usize| {
            let ((position, surface), after) = (places[index], places[index + 1]);
            Station {
                position,
                surface,
                heading: match index {
                    0 if !leaves_lake => source.heading,
                    _ => unit(places[index.saturating_sub(1)].0, after.0),
                },
                grade: (surface - after.1) / distance(position, after.0),
                incision: Rough::new(self.land(position).height - surface),
                spread: Rough::default(),
                ..source
            }
        };
        let stations: Vec<Station> = (0..places.len() - 1).map(station).collect();
        self.deepen(end, end.surface);
        for (index, &upper) in stations.iter().enumerate() {
            let next = stations.get(index + 1);
            let mut reach = Reach::between(upper, *next.unwrap_or(&end), next.is_none());
            reach.enters_pool = enters_pool && next.is_none();
            reach.in_pool = [leaves_lake && index == 0, reach.enters_pool];
            reach.origin = if reach.in_pool[0] { Origin::Drawn } else { Origin::Generated };
            self.add(reach);
        }
        self.widen(end.position, source.area);
        self.shape_valley(&stations);
    }
}

impl Search<'_, '_> {
    fn offer(&mut self, path: Path) {
        self.queue.push(Reverse((path.cost.to_bits(), self.paths.len())));
        self.paths.push(path);
    }

    /// The cheapest path to water, its last station, and whether that is in a pool.
    fn run(&mut self, most_cost: f32) -> Option<(usize, Station, bool)> {
        loop {
            let Reverse((_, index)) = self.queue.pop()?;
            let Path { position, cost, goal, .. } = self.paths[index];
            if cost > most_cost || self.visited.len() > MOST_NODES {
                return None;
            }
            match goal {
                Goal::River(station) => return Some((index, station, false)),
                Goal::Node(place) if !self.visited.insert(place) => continue,
                Goal::Node(_) => match self.network.land(position).water {
                    Some((surface, _)) if surface > self.ceiling => continue,
                    Some((surface, is_pool)) => {
                        return Some((
                            index,
                            Station { position, surface, ..Station::default() },
                            is_pool,
                        ));
                    }
                    None => {}
                },
                Goal::Start => {}
            }
            let near =
                self.network.near(position, (LONGEST_STEP + CLEARANCE) * self.network.cell as f32);
            let near: Vec<Reach> = near.into_iter().map(|it| *self.network.reach(it)).collect();
            self.offer_steps(index, &near);
            self.offer_junctions(index, &near);
        }
    }

    fn offer_steps(&mut self, before: usize, near: &[Reach]) {
        let (from, model, cell) = (self.paths[before], self.network.model, self.network.cell);
        let [x, z] = self.network.square(from.position.map(|metres| metres + cell / 2.0), 1);
        let clearance = CLEARANCE * cell as f32;
        for place in (z - 2..=z + 2).flat_map(|z| (x - 2..=x + 2).map(move |x| [x, z])) {
            let hash = model.seed.named("diversions").at_cell(place);
            let jitter = |axis: usize| f64::from(JITTER * signed_fraction(hash, axis as u32));
            let position = [0, 1].map(|a| (place[a] as f64 + jitter(a)) * cell);
            let (line, cells) =
                (Line([from.position, position]), distance(from.position, position) / cell as f32);
            let is_clear = |reach: &Reach| match from.goal {
                // A start lies on the rivers that end there.
                Goal::Start => {
                    reach.line().distance_to(position) >= clearance && !reach.line().crosses(line)
                }
                _ => reach.line().gap(line) >= clearance,
            };
            if !(0.5..LONGEST_STEP).contains(&cells)
                || self.visited.contains(&place)
                || !near.iter().all(is_clear)
                || !self.is_open(position)
            {
                continue;
            }
            let middle = [0, 1].map(|a| (from.position[a] + position[a]) / 2.0);
            let [between, ground] = [middle, position].map(|at| self.network.land(at).height);
            let water = min(from.water - self.least_fall * cells, ground);
            let cut = max(ground - water, between - from.water);
            let cost = from.cost + cells * (1.0 + cut / DEAR_CUT);
            self.offer(Path { before, position, water, cost, goal: Goal::Node(place) });
        }
    }

    /// Whether a position is clear of drawn lakes, and of the border of a planet's chart.
    fn is_open(&self, position: [f64; 2]) -> bool {
        let Network { model, cell, lakes, .. } = &*self.network;
        let margin = territory::MARGIN * *cell as f32;
        !lakes.iter().any(|lake| lake.basin.covers(position))
            && model
                .territory
                .as_ref()
                .is_none_or(|it| it.outline.clearances(&[position])[0] > margin)
    }

    fn offer_junctions(&mut self, before: usize, near: &[Reach]) {
        let (from, cell) = (self.paths[before], self.network.cell as f32);
        let is_start = matches!(from.goal, Goal::Start);
        // Drawn reaches are short, and one station in each quarter of a cell is enough.
        let mut tried = BTreeSet::new();
        for &Reach { upper: mut station, origin, .. } in near {
            let position = station.position;
            let (line, cells) =
                (Line([from.position, position]), distance(from.position, position) / cell);
            let middle = [0, 1].map(|a| (from.position[a] + position[a]) / 2.0);
            let square = position.map(|metres| (2.0 * metres / f64::from(cell)) as i64);
            if !(0.1..LONGEST_STEP).contains(&cells)
                || (origin != Origin::Generated && station.surface > self.ceiling)
                || (origin != Origin::Generated && !tried.insert(square))
                || (is_start && !self.is_open(middle))
                || near.iter().any(|reach| reach.line().crosses(line))
                || self.network.lowest(station, self.ceiling) > self.ceiling
            {
                continue;
            }
            let cut = max(self.network.land(middle).height - from.water, 0.0);
            let lowered = max(station.surface - from.water, 0.0);
            station.surface = min(station.surface, self.ceiling);
            let cost = from.cost + cells + (cells * cut + LOWERING_STEPS * lowered) / DEAR_CUT;
            self.offer(Path { before, position, cost, goal: Goal::River(station), ..from });
        }
    }
}
