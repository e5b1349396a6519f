//! The lines, heights and valleys of drawn rivers on a bounded map.

use super::floors::{FLOOR_GRADE, LEAST_GRADE, Station, Valley};
use super::{BANK_CELLS, Carved, Carver, Stretch};
use crate::Drainage;
use crate::drawn::{Cone, Course, Profile, SNAP_CELLS, STEEPEST_STREAM};
use crate::river::{MAX_SHIFT, smooth};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use alloc::{format, vec};
use cuesta_noise_core::Error;
use cuesta_noise_core::math::{clamp, lerp, max, min, smoothstep};
use glam::DVec2;

/// A river that comes back beside a node after this many others has made a loop. Chosen to let it turn a sharp corner.
const LEAST_LOOP: usize = 24;
/// The cells beyond its floor within which a valley's wall is cut back. Tuned by eye.
const WALL_CELLS: f32 = 4.0;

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
                    let more = self.way_on(
                        &[end],
                        surfaces[last],
                        Some(self.heading(&stretch)),
                        drainage,
                        &carved,
                    );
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
        nodes.dedup_by_key(|it| it.0);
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
        let places = self.places(course);
        for Stretch { nodes, places: own, .. } in &mut stretches {
            own.extend(nodes.iter().filter_map(|&(node, _)| Some((node, *places.get(&node)?))));
        }
        Ok(stretches)
    }

    /// For each node of a course, the point of it that is nearest.
    fn places(&self, course: &Course) -> BTreeMap<usize, [f64; 2]> {
        let (mut places, limit) = (BTreeMap::new(), DVec2::from(self.lattice.spacing) * MAX_SHIFT);
        for ends in course.positions.windows(2) {
            let (from, run) = (DVec2::from(ends[0]), DVec2::from(ends[1]) - DVec2::from(ends[0]));
            for node in ends.iter().filter_map(|&end| self.nearest(end)) {
                let centre = DVec2::from(self.lattice.position(node));
                let share = (centre - from).dot(run) / max(run.length_squared(), 1e-12);
                let shift = from + run * clamp(share, 0.0, 1.0) - centre;
                let ours = [0, 1].map(|a| centre[a] + clamp(shift[a], -limit[a], limit[a]));
                let known = places.entry(node).or_insert(ours);
                if centre.distance(ours.into()) < centre.distance((*known).into()) {
                    *known = ours;
                }
            }
        }
        places
    }

    /// Carries a river on to any drawn water that it only just misses.
    fn snap_mouth(&self, nodes: &mut Vec<(usize, f32)>, carved: &Carved) {
        let Some(&(end, half_width)) = nodes.last() else { return };
        let from = DVec2::from(self.lattice.position(end));
        let metres = |node: usize| from.distance(self.lattice.position(node).into());
        let snap = SNAP_CELLS * self.cell() + 2.0 * half_width;
        let lakes = self.nodes_in([from.into(); 2], snap).filter(|&it| self.lake_at(it).is_some());
        // The other river may have swung away from its own line by its width.
        let rivers = carved
            .rivers
            .iter()
            .filter(|(node, river)| metres(**node) as f32 <= snap + 2.0 * river.1);
        let wet = lakes.chain(rivers.map(|it| *it.0));
        let Some(goal) = wet.reduce(|a, b| if metres(b) < metres(a) { b } else { a }) else {
            return;
        };
        let run = DVec2::from(self.lattice.position(goal)) - from;
        let steps = (2.0 * (run / DVec2::from(self.lattice.spacing)).length()) as u32;
        let way = (1..=steps).map(|step| from + run * (f64::from(step) / f64::from(steps)));
        nodes.extend(way.filter_map(|at| Some((self.nearest(at.into())?, half_width))));
    }

    /// The highest surface of the rivers that have been carved on a node or beside it. A tributary that ended any lower
    /// would draw the river aside.
    pub(super) fn river_beside(&self, node: usize, carved: &Carved) -> Option<f32> {
        let near = self.neighbours(node).chain([node]).filter_map(|it| carved.rivers.get(&it));
        near.map(|river| river.0).reduce(max)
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
            least_fall: LEAST_GRADE * step,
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
        if !stretch.nodes.is_empty() {
            let valley = self.valley(stretch, surfaces)?;
            self.plane_floor(&valley, heights);
            let nodes = stretch.nodes.iter().map(|it| it.0);
            carved.places.extend(nodes.zip(valley.stations.iter().map(|it| it.position)));
            carved.valleys.push(valley);
        }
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

    /// A stretch as a smooth line. Where it was not drawn, it is rounded as a generated river is.
    pub(super) fn valley(&self, stretch: &Stretch, surfaces: &[f32]) -> Result<Valley, Error> {
        let positions = stretch.nodes.iter().map(|it| self.lattice.position(it.0));
        let mut rounded: Vec<_> = positions.map(|[x, z]| [x, 0.0, z]).collect();
        smooth(&mut rounded, self.lattice.spacing);
        let station = |index: usize| {
            let ((node, half_width), [x, _, z]) = (stretch.nodes[index], rounded[index]);
            let position = stretch.places.get(&node).copied().unwrap_or([x, z]);
            Station { position, surface: surfaces[index], half_width }
        };
        // Another river, or the land that it runs off over, may sink too. A drawn lake may not.
        let last = stretch.nodes[stretch.nodes.len() - 1].0;
        let lake = self.lake_beside(last).map(|lake| self.layout.basins[lake].level);
        let base_level = lake.filter(|&it| Some(it) == stretch.mouth).unwrap_or(self.outlets.sea());
        Valley::new(
            (0..rounded.len()).map(station).collect(),
            last,
            base_level,
            &self.lattice,
            self.seed,
        )
    }

    /// Lowers the ground on a valley's floor, and cuts back the foot of its walls.
    fn plane_floor(&self, valley: &Valley, heights: &mut [f32]) {
        let reach = WALL_CELLS * self.cell();
        for (node, beside, beyond) in valley.floor(&self.lattice, reach) {
            let top = beside.surface
                + FLOOR_GRADE * beside.metres
                + self.repose * beyond * beyond / reach;
            if top < heights[node] && self.lake_at(node).is_none() {
                heights[node] = lerp(top, heights[node], smoothstep(2.0 * beyond / reach - 1.0));
            }
        }
    }
}
