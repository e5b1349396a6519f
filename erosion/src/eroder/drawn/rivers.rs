//! The lines, heights and banks of drawn rivers on a bounded map.

use super::{BANK_CELLS, Carved, Carver, Stretch};
use crate::Drainage;
use crate::drawn::{Cone, Course, Profile, SNAP_CELLS, STEEPEST_STREAM};
use crate::speed::DEPTH;
use alloc::collections::{BTreeMap, BinaryHeap};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::cmp::Reverse;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::{max, min, sqrt};
use glam::DVec2;

/// The least gradient of a river, and that of its banks. Tuned by eye.
const GRADES: [f32; 2] = [1e-3, 0.03];
/// A river that comes back beside a node after this many steps has made a loop. Derived: four steps make a cell at most,
/// so that is far more than it takes to pass one.
const LEAST_LOOP: usize = 32;
/// A bed reaches at least this many cells from its line. Derived: it then has the four nearest nodes, and so no gaps.
const LEAST_BED_CELLS: f32 = 1.01;
/// A step that cuts this many metres deep costs twice as much as a free one. Tuned by eye.
const DEAR_CUT: f32 = 3.0;
/// The most nodes that the search for a way on visits. Chosen to bound its time and memory.
const MOST_SEARCHED: usize = 1 << 20;

impl Carver<'_> {
    /// `drainage` is that of `heights`. A river that ends on dry ground is led on until it can run off.
    pub(super) fn cut_rivers(
        &self,
        heights: &mut [f32],
        drainage: &Drainage,
    ) -> Result<Carved, Error> {
        let overflows = vec![false; self.layout.basins.len()];
        let mut carved = Carved { overflows, ..Carved::default() };
        for (name, course) in &self.layout.rivers {
            let mut stretches = self.stretches(name, course, &carved)?;
            if let Some(last) = stretches.last_mut().filter(|last| last.mouth.is_none()) {
                self.end_in_still_water(last, heights, drainage);
            }
            stretches.retain(|stretch| stretch.nodes.len() > 1);
            let Some(first) = stretches.first() else {
                carved
                    .left_out
                    .push(format!("`{name}` crosses no dry ground of the map, and is left out"));
                continue;
            };
            carved
                .springs
                .push((first.nodes[1].0, course.widths.iter().copied().fold(f32::MAX, min)));
            for mut stretch in stretches {
                let top = stretch.source.map_or(f32::MAX, |lake| self.layout.basins[lake].level);
                stretch.mouth.map(|level| Profile::check_fall(name, top, level)).transpose()?;
                let (mut grounds, mut surfaces) = self.fit(&stretch, heights);
                carved.warnings.extend(Profile::warning(name, &grounds, &surfaces));
                if stretch.mouth.is_none() {
                    let last = stretch.nodes.len() - 1;
                    let (end, half_width) = stretch.nodes[last];
                    // The search must keep off the river itself, but for its last few nodes.
                    let own = stretch.nodes.iter().zip(&surfaces).take(last.saturating_sub(1));
                    carved
                        .rivers
                        .extend(own.map(|(&(node, half), &surface)| (node, (surface, half))));
                    let more = self.way_on(&[end], surfaces[last], f32::MAX, drainage, &carved);
                    stretch.nodes.extend(more.into_iter().skip(1).map(|node| (node, half_width)));
                    self.run_off(&mut stretch, surfaces[last], drainage, &carved);
                    (grounds, surfaces) = self.fit(&stretch, heights);
                }
                self.cut(&stretch, [&grounds, &surfaces], drainage, heights, &mut carved)?;
            }
        }
        Ok(carved)
    }

    /// The part of a course that is on the map, as chains of nodes.
    fn stretches(
        &self,
        name: &str,
        course: &Course,
        carved: &Carved,
    ) -> Result<Vec<Stretch>, Error> {
        let all = course.positions.iter().zip(&course.widths);
        let all = all.map(|(&position, &width)| Some((self.nearest(position)?, width / 2.0)));
        let mut nodes: Vec<(usize, f32)> =
            all.skip_while(Option::is_none).map_while(|it| it).collect();
        self.snap_mouth(&mut nodes, carved);
        let (mut stretches, mut current) = (Vec::new(), Stretch::default());
        let mut first_visits = BTreeMap::new();
        for (index, (node, half_width)) in nodes.into_iter().enumerate() {
            first_visits.entry(node).or_insert(index);
            let mut near = self.neighbours(node).filter_map(|it| first_visits.get(&it));
            if near.any(|&visit| index - visit > LEAST_LOOP) {
                return Err(Course::loop_error(name));
            }
            if let Some(lake) = self.lake_at(node) {
                let next = Stretch { source: Some(lake), ..Stretch::default() };
                let ended = core::mem::replace(&mut current, next);
                if ended.source != Some(lake) {
                    stretches
                        .push(Stretch { mouth: Some(self.layout.basins[lake].level), ..ended });
                }
                continue;
            }
            // An outlet that ran along the shore would drain its lake from below the level.
            if current.source.is_some() && self.lake_beside(node) == current.source {
                current.nodes.clear();
            }
            // Water would cut any corner, so the chain does too.
            let recent = current.nodes.len().saturating_sub(4);
            let is_beside =
                |it: &(usize, f32)| it.0 == node || self.neighbours(node).any(|n| n == it.0);
            if let Some(first) = current.nodes[recent..].iter().position(is_beside) {
                current.nodes.truncate(recent + first + 1);
            }
            if current.nodes.last().is_none_or(|last| last.0 != node) {
                current.nodes.push((node, half_width));
            }
            current.mouth = self.river_beside(node, carved);
            if current.mouth.is_some() {
                break;
            }
        }
        stretches.push(current);
        Ok(stretches)
    }

    /// Carries a river on to any drawn water that it only just misses.
    fn snap_mouth(&self, nodes: &mut Vec<(usize, f32)>, carved: &Carved) {
        let Some(&(end, half_width)) = nodes.last() else { return };
        let from = DVec2::from(self.lattice.position(end));
        let metres = |node: usize| from.distance(self.lattice.position(node).into());
        let near = self.nodes_in([from.into(); 2], SNAP_CELLS * self.cell() + 2.0 * half_width);
        let wet =
            near.filter(|node| carved.rivers.contains_key(node) || self.lake_at(*node).is_some());
        let Some(goal) = wet.reduce(|a, b| if metres(b) < metres(a) { b } else { a }) else {
            return;
        };
        let run = DVec2::from(self.lattice.position(goal)) - from;
        let steps = (2.0 * (run / DVec2::from(self.lattice.spacing)).length()) as u32;
        let way = (1..=steps).map(|step| from + run * (f64::from(step) / f64::from(steps)));
        nodes.extend(way.filter_map(|at| Some((self.nearest(at.into())?, half_width))));
    }

    /// The lowest surface of the rivers that have been carved on a node or beside it.
    fn river_beside(&self, node: usize, carved: &Carved) -> Option<f32> {
        let near = self.neighbours(node).chain([node]).filter_map(|it| carved.rivers.get(&it));
        near.map(|river| river.0).reduce(min)
    }

    /// If a stretch ends in the sea or a generated lake, this cuts it short at the shore. A lake that it has
    /// already been lower than is drained instead.
    fn end_in_still_water(&self, stretch: &mut Stretch, heights: &[f32], drainage: &Drainage) {
        let still = |node: usize| {
            let level = drainage.surface_at(node);
            let sea = Some(self.outlets.sea()).filter(|&sea| heights[node] <= sea);
            sea.or((heights[node] < level).then_some(level))
        };
        let top = stretch.source.map_or(f32::MAX, |lake| self.layout.basins[lake].level);
        let Some(level) = stretch.nodes.last().and_then(|end| still(end.0)) else { return };
        let wet = stretch.nodes.iter().rev().take_while(|it| still(it.0) == Some(level)).count();
        let dry = &stretch.nodes[..stretch.nodes.len() - wet];
        let arrival = dry.iter().map(|it| drainage.surface_at(it.0)).fold(top, min);
        if level <= arrival {
            stretch.mouth = Some(level);
            stretch.way_out = Some(stretch.nodes[dry.len()].0);
            stretch.nodes.truncate(dry.len());
        }
    }

    /// The lowest ground across a stretch at each node, and the water there.
    pub(super) fn fit(&self, stretch: &Stretch, heights: &[f32]) -> (Vec<f32>, Vec<f32>) {
        let step = self.lattice.cell_side() as f32;
        let lowest = |&(node, _): &(usize, f32)| {
            let dry = self.neighbours(node).filter(|&it| self.lake_at(it).is_none());
            dry.map(|other| heights[other]).fold(heights[node], min)
        };
        let mut grounds: Vec<f32> = stretch.nodes.iter().map(lowest).collect();
        let profile = Profile {
            least_fall: GRADES[0] * step,
            steepest_fall: STEEPEST_STREAM * self.repose * step,
            source: stretch.source.map(|lake| self.layout.basins[lake].level),
            mouth: stretch.mouth.map(|level| (level, 1)),
            sea: self.outlets.sea(),
        };
        // The water that it ends beside is one more station.
        grounds.extend(stretch.mouth);
        let mut surfaces = profile.fit(&grounds);
        grounds.truncate(stretch.nodes.len());
        surfaces.truncate(stretch.nodes.len());
        for index in 1..surfaces.len() {
            surfaces[index] = min(surfaces[index], surfaces[index - 1].next_down());
        }
        (grounds, surfaces)
    }

    /// The cheapest nodes from any of `starts`, where the water is at `level`, to one from which it runs off. This is
    /// Dijkstra's search, in which a step pays for the ground that it must cut. It is empty if all are too dear.
    pub(super) fn way_on(
        &self,
        starts: &[usize],
        level: f32,
        most_cost: f32,
        drainage: &Drainage,
        carved: &Carved,
    ) -> Vec<usize> {
        let (lengths, fall) = (self.lattice.lengths(), GRADES[0] * self.lattice.cell_side() as f32);
        // The bits of a cost, a node, the one before it, and the steps so far.
        let mut queue: BinaryHeap<_> =
            starts.iter().map(|&it| Reverse((0, it, it, 0_u32))).collect();
        let mut befores = BTreeMap::new();
        while let Some(Reverse((cost, node, before, steps))) = queue.pop() {
            let cost = f32::from_bits(cost);
            if cost > most_cost || befores.len() > MOST_SEARCHED {
                break;
            } else if befores.contains_key(&node) {
                continue;
            }
            befores.insert(node, before);
            let water = max(level - fall * steps as f32, drainage.sea.next_up());
            let river = self.river_beside(node, carved).filter(|_| steps > 0);
            let is_clear = steps > 0 && self.lake_beside(node).is_none();
            let runs_off = is_clear && drainage.surface_at(node) < water;
            let is_outlet =
                drainage.network.receiver(node).is_none() && drainage.surface_at(node) >= water;
            if river
                .map_or(runs_off || (is_outlet && !drainage.sinks.contains(&node)), |it| it < water)
            {
                let back = |node: &usize| Some(befores[node]).filter(|before| before != node);
                let mut nodes: Vec<usize> = core::iter::successors(Some(node), back).collect();
                nodes.reverse();
                return nodes;
            }
            for (step, other) in self.lattice.neighbours(self.lattice.sample(node)) {
                if river.is_none() && !befores.contains_key(&other) && self.lake_at(other).is_none()
                {
                    let cut = (drainage.heights[other] - water).abs();
                    let cost = cost + lengths[usize::from(step)] * (1.0 + cut / DEAR_CUT);
                    queue.push(Reverse((cost.to_bits(), other, node, steps + 1)));
                }
            }
        }
        Vec::new()
    }

    /// Gives a stretch its mouth, if [`Self::way_on`] has led it to ground or water that is under `level`.
    pub(super) fn run_off(
        &self,
        stretch: &mut Stretch,
        level: f32,
        drainage: &Drainage,
        carved: &Carved,
    ) {
        let [_, .., (goal, _)] = stretch.nodes[..] else { return };
        stretch.mouth = self.river_beside(goal, carved).filter(|&river| river < level);
        if stretch.mouth.is_none() && drainage.surface_at(goal) < level {
            (stretch.mouth, stretch.way_out) = (Some(drainage.surface_at(goal)), Some(goal));
            stretch.nodes.pop();
        }
    }

    /// Gives a stretch its valley and its line.
    pub(super) fn cut(
        &self,
        stretch: &Stretch,
        [grounds, surfaces]: [&[f32]; 2],
        drainage: &Drainage,
        heights: &mut [f32],
        carved: &mut Carved,
    ) -> Result<(), Error> {
        let stations = || stretch.nodes.iter().zip(surfaces);
        let cone = |((&(node, _), &surface), &ground): ((&(usize, f32), &f32), &f32)| {
            let cut = if ground < surface { ground - surface } else { heights[node] - surface };
            Cone { tip: self.lattice.position(node), surface, cut }
        };
        self.apply(&stations().zip(grounds).map(cone).collect::<Vec<_>>(), heights)?;
        for (&(node, half_width), &surface) in stations() {
            carved.rivers.insert(node, (surface, half_width));
            heights[node] = surface;
        }
        let below =
            core::iter::successors(stretch.way_out, |&node| drainage.network.receiver(node));
        // A bank reaches no further than this, and a river further down may need its own.
        let steps = stretch.nodes.last().map_or(0.0, |end| end.1) / self.cell() + 4.0 * BANK_CELLS;
        carved.ways_out.extend(below.take(2 * steps as usize));
        if let Some(lake) = stretch.source {
            carved.overflows[lake] = true;
        }
        Ok(())
    }

    /// Raises the ground beside every river above its water. That comes last, since one's valley may cut another's bank.
    pub(super) fn raise_banks(&self, carved: &Carved, heights: &mut [f32]) {
        let bank = BANK_CELLS * self.cell();
        for (&node, &(surface, half_width)) in &carved.rivers {
            self.for_each_node_within(node, half_width + bank, |other, metres| {
                // Further out, a steep river's bank need only be above the water that is abreast of it.
                let fall = STEEPEST_STREAM * self.repose * max(metres - bank, 0.0);
                let is_way_out = carved.ways_out.contains(&other);
                if heights[other] > self.outlets.sea()
                    && !is_way_out
                    && self.lake_at(other).is_none()
                {
                    heights[other] = max(heights[other], surface + GRADES[1] * metres - fall);
                }
            });
        }
        carved.rivers.iter().for_each(|(&node, &(surface, _))| heights[node] = surface);
    }

    /// Cuts the bed of each river across its width, and fills it. That waits until its line has been traced, which a
    /// broad floor would lead astray.
    pub(super) fn flood_rivers(&self, carved: &Carved, heights: &mut [f32], depths: &mut [f32]) {
        // For each node: the metres to the nearest river, and that river's surface and bed.
        let mut beds: BTreeMap<usize, [f32; 3]> = BTreeMap::new();
        for (&node, &(surface, half_width)) in carved.rivers.iter().filter(|it| it.1.1 > 0.0) {
            let radius = max(half_width, LEAST_BED_CELLS * self.cell());
            self.for_each_node_within(node, radius, |other, metres| {
                let across = metres / radius;
                let depth = DEPTH * sqrt(2.0 * half_width) * (1.0 - 0.6 * across * across);
                let ours = [metres, surface, self.above_sea(surface - depth)];
                let known = beds.entry(other).or_insert(ours);
                *known = if metres < known[0] { ours } else { *known };
            });
        }
        for (node, [_, surface, bed]) in beds {
            if heights[node] > self.outlets.sea() {
                heights[node] = min(heights[node], bed);
                depths[node] = max(surface - heights[node], 0.0);
            }
        }
    }

    fn for_each_node_within(&self, node: usize, radius: f32, mut visit: impl FnMut(usize, f32)) {
        let centre = self.lattice.position(node);
        for other in self.nodes_in([centre; 2], radius) {
            let metres = DVec2::from(centre).distance(self.lattice.position(other).into()) as f32;
            if metres <= radius {
                visit(other, metres);
            }
        }
    }
}
