//! Turns the nodes of new streams into stations and reaches.
//!
//! Neighbouring tiles must agree on a station. It may therefore depend on all that is upstream of it, and
//! on the nodes of its own way down, but not on the other branches that join that way: they may lie
//! beyond the halo.

use super::network::{CLEARANCE_RADIUS, SOURCE_NODES, Streams};
use crate::endless::line::{Line, distance, unit};
use crate::endless::reach::{Reach, Station};
use crate::endless::relief::PIN_RADIUS;
use crate::endless::rough::Rough;
use crate::endless::{Model, lakes, signed_fraction, valley_floors};
use crate::flow_lattice::STAY;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use cuesta_noise_core::math::{clamp, max, min};

/// The most that a hash moves a station from its node along each axis, in cells. Tuned by eye.
const JITTER: f32 = 0.2;
/// The most that a station is moved towards its neighbours along each axis, in cells. Tuned by eye.
const MAX_SMOOTHING: f64 = 0.4;
/// If a stream's last reach would cross another river, it joins that one instead. This is how many
/// times that is tried. A stream that ends in still water is not checked, so its line may cross a
/// river's under a pool.
const MAX_REJOINS: usize = 3;
/// Where the land is kept, a stream lies below its node by this share of its fall across a cell. A steep one
/// would otherwise have too shallow a valley. Tuned by eye.
const ENTRENCHMENT: f32 = 0.5;
/// If it holds water, it is no steeper than this share of the talus slope. The ground beside it would slide away, and leave it
/// on a ridge. Tuned by eye.
const STEEPEST_STREAM: f32 = 0.55;
/// The sides of its node that a station is tried on, where the land is kept.
const QUADRANTS: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];

pub(super) struct Stations<'a> {
    streams: &'a Streams<'a>,
    /// Each stream's nodes, where the land is kept.
    placed: BTreeMap<usize, Placed>,
    /// [`Stations::end`], for the mouths met so far.
    ends: BTreeMap<usize, Station>,
}

/// A stream's node, on the floor of the base's valley.
#[derive(Clone, Copy)]
struct Placed {
    position: [f64; 2],
    /// The mean height of the base round it.
    around: f32,
    surface: f32,
}

impl<'a> Stations<'a> {
    pub(super) fn new(streams: &'a Streams<'a>) -> Self {
        let mut stations = Self { streams, placed: BTreeMap::new(), ends: BTreeMap::new() };
        if streams.model.params.keep_land && streams.level > 0 {
            stations.find_valley_floors();
        }
        stations
    }

    /// Puts each station on the lowest of a few places, and lowers its water to the lowest ground that it
    /// has crossed.
    fn find_valley_floors(&mut self) {
        let streams @ &Streams { model, level, .. } = self.streams;
        let (cell, sea) = (model.cell(level) as f32, model.sea);
        let nodes = streams.order.iter().rev().map(|&(node, steps)| (node as usize, steps));
        let nodes: Vec<_> = nodes.filter(|&(node, _)| streams.is_stream(node)).collect();
        let places = |&(node, steps): &(usize, u8)| match steps {
            1 => [self.mouth_position(node); 4],
            _ => QUADRANTS.map(|side| self.shifted(node, self.neighbours(node), Some(side))),
        };
        let places: Vec<[[f64; 2]; 4]> = nodes.iter().map(places).collect();
        let grounds = valley_floors::sample(model, level, places.as_flattened());

        let least_fall = |nodes: f32| Model::least_grade(nodes * cell * cell) * cell;
        let (mut arriving, highest) = (BTreeMap::new(), self.highest_surfaces(&nodes));
        for ((&(node, steps), places), grounds) in nodes.iter().zip(places).zip(grounds.chunks(4)) {
            let best = (1..4).fold(0, |a, b| if grounds[b] < grounds[a] { b } else { a });
            let fall = streams.heights[node] - streams.heights[streams.receiver(node)];
            let (height, ground) = (streams.heights[node], grounds[best]);
            let around = grounds.iter().sum::<f32>() / 4.0;
            // Water that reaches the sea stays at its level. A pond that this level cannot see does not count.
            let floor = if max(height, ground) <= sea {
                sea
            } else {
                max(
                    min(
                        min(height - ENTRENCHMENT * fall, highest[&node]),
                        valley_floors::floor(ground, around),
                    ),
                    sea.next_up(),
                )
            };
            let floor = arriving.remove(&node).map_or(floor, |above| min(floor, above));
            let below = max(floor - least_fall(streams.areas[node]), min(floor, sea.next_up()));
            let known = arriving.entry(streams.receiver(node)).or_insert(below);
            *known = min(*known, below);

            let least =
                if floor > sea { sea + least_fall(SOURCE_NODES) * f32::from(steps) } else { sea };
            self.placed.insert(
                node,
                Placed { position: places[best], around, surface: max(floor, least) },
            );
        }
    }

    /// The highest that the water may be at each of `nodes`, which are listed from the sources down.
    fn highest_surfaces(&self, nodes: &[(usize, u8)]) -> BTreeMap<usize, f32> {
        let streams @ &Streams { model, level, heights, .. } = self.streams;
        let cell = model.cell(level);
        let climb = STEEPEST_STREAM * model.repose() * cell as f32;
        let mut highest = BTreeMap::new();
        for &(node, _) in nodes.iter().rev() {
            let receiver = streams.receiver(node);
            let below =
                highest.get(&receiver).copied().unwrap_or(max(heights[receiver], model.sea));
            let has_channel =
                f64::from(streams.inflow(node)) * cell * cell >= model.params.river_catchment;
            highest.insert(
                node,
                if has_channel { min(heights[node], below + climb) } else { heights[node] },
            );
        }
        highest
    }

    /// The reach from a stream's node to its receiver.
    pub(super) fn reach(&mut self, node: usize) -> Reach {
        let streams = self.streams;
        let (receiver, mouth) = (streams.receiver(node), streams.mouths[node] as usize);
        let end = self.ends.get(&mouth).copied().unwrap_or_else(|| self.end(mouth));
        self.ends.insert(mouth, end);
        let upper = self.station(node, &end);
        if node != mouth {
            let joins = streams.main_donor(receiver) != Some(node);
            return Reach::between(upper, self.station(receiver, &end), joins);
        }
        let mut reach = Reach::between(upper, end, true);
        reach.enters_pool = streams.pool(receiver).is_some();
        reach
    }

    /// Where the streams end that pass `mouth`: on a river's station, or in still water.
    fn end(&self, mouth: usize) -> Station {
        let streams @ Streams { model, heights, parent, .. } = self.streams;
        let (wet, cell) = (streams.receiver(mouth), streams.lattice.spacing[0]);
        let river = parent.reaches.get(streams.rivers[wet] as usize);
        let Some(river) = river.filter(|_| streams.pool(wet).is_none()) else {
            let (position, surface) =
                (streams.window.position(wet, cell), streams.pool(wet).unwrap_or(heights[wet]));
            // Where the land is kept, no river runs below the closed lake that it ends in. It could bend out
            // of the lake, and drain it.
            let lake = lakes::at(&parent.lakes, position).filter(|_| model.params.keep_land);
            let surface = lake.map_or(surface, |lake| max(lake.level, surface));
            return Station { position, surface, area: f32::MAX, ..Station::default() };
        };
        let from = self.position(mouth);
        // Joining at the nearer end keeps a stream from running beside the river.
        let junction = |&Reach { upper, lower, .. }: &Reach| {
            let [up, down] = [upper, lower].map(|end| distance(from, end.position));
            if up < 0.92 * down && upper.surface <= heights[mouth] { upper } else { lower }
        };
        let mut end = junction(river);
        let has_channel =
            f64::from(streams.inflow(mouth)) * cell * cell >= model.params.river_catchment;
        if has_channel || !self.placed.is_empty() {
            for _ in 0..MAX_REJOINS {
                let Some(other) = self.crossed_river(Line([from, end.position])) else { break };
                end = junction(other);
            }
        }
        end
    }

    /// An inherited river that a line crosses.
    fn crossed_river(&self, line: Line) -> Option<&Reach> {
        let Streams { model, lattice, parent, .. } = self.streams;
        let within = 4.0 * f64::from(CLEARANCE_RADIUS) * lattice.spacing[0];
        let near = |reach: &&Reach| {
            let is_near = |a: usize| (reach.upper.position[a] - line.0[0][a]).abs() < within;
            is_near(0) & is_near(1)
        };
        let crosses =
            |reach: &&Reach| model.has_channel(&reach.lower) && reach.line().crosses(line);
        parent.reaches.iter().filter(near).find(crosses)
    }

    /// The positions of the nodes above and below.
    fn neighbours(&self, node: usize) -> [[f64; 2]; 2] {
        let streams = self.streams;
        [streams.main_donor(node).unwrap_or(node), streams.receiver(node)]
            .map(|node| streams.window.position(node, streams.lattice.spacing[0]))
    }

    /// Where a node's station lies.
    fn position(&self, node: usize) -> [f64; 2] {
        match self.placed.get(&node) {
            Some(placed) => placed.position,
            None => self.shifted(node, self.neighbours(node), None),
        }
    }

    /// Where a stream's last station before water lies, if the land is kept. That decides which of
    /// the river's stations it joins, and so how low all its branches may be. A tile may see only
    /// some of those branches, so this position must not depend on any of them.
    fn mouth_position(&self, node: usize) -> [f64; 2] {
        let at = self.streams.window.position(node, self.streams.lattice.spacing[0]);
        self.shifted(node, [at; 2], None)
    }

    /// A node's position, moved towards its `neighbours`, which rounds the lattice's corners. It is jittered
    /// too, to one `side` along each axis if that is given, but never onto an inherited river.
    fn shifted(
        &self,
        node: usize,
        [before, after]: [[f64; 2]; 2],
        side: Option<[f32; 2]>,
    ) -> [f64; 2] {
        let Streams { model, level, window, lattice, clearances, .. } = self.streams;
        let (cell, at) = (lattice.spacing[0], window.position(node, lattice.spacing[0]));
        let hash = model.seed.indexed(*level as u64).at_cell(window.place(node));
        let shift = [0, 1].map(|a| {
            let smoothing = (before[a] - at[a] + (after[a] - at[a])) / (4.0 * cell);
            let fraction = signed_fraction(hash, a as u32);
            let fraction = side.map_or(fraction, |side| side[a] * (0.6 + 0.4 * fraction));
            clamp(smoothing, -MAX_SMOOTHING, MAX_SMOOTHING) + f64::from(fraction * JITTER)
        });
        let room = clearances[node] - PIN_RADIUS / 2.0;
        let share = f64::from(min(room / (distance([0.0; 2], shift) + 1e-6), 1.0));
        [0, 1].map(|a| at[a] + shift[a] * share * cell)
    }

    /// The station at a node. Its surface is no lower than that of `end`, where the stream ends,
    /// and its area no larger.
    fn station(&self, node: usize, end: &Station) -> Station {
        let streams @ Streams { model, heights, .. } = self.streams;
        let (cell, receiver) = (streams.lattice.spacing[0], streams.receiver(node));
        let (position, [before, after]) = (self.position(node), self.neighbours(node));
        let after = if streams.steps[receiver] == STAY { end.position } else { after };
        let area = min(streams.inflow(node) * (cell * cell) as f32, end.area);
        let placed = self.placed.get(&node);
        let surface = max(placed.map_or(heights[node], |placed| placed.surface), end.surface);
        Station {
            position,
            heading: unit(before, after),
            surface,
            area,
            width: model.width(area),
            grade: (heights[node] - heights[receiver]) / cell as f32,
            incision: Rough::new(placed.map_or(0.0, |placed| placed.around - surface)),
            ..Station::default()
        }
    }
}
