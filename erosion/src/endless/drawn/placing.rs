//! Puts each drawn lake and river into the network, in place of the generated rivers that are in its way.
//!
//! Lakes come first, since their levels are fixed. A river comes after any that it ends on, and is cut into
//! stretches by the lakes that it passes through. Last, each lake that is fed overflows.

use super::PlacedLake;
use super::network::Network;
use crate::DrawnWaters;
use crate::drawn::{Course, Layout, Profile, SNAP_CELLS, STEEPEST_STREAM, Shoreline};
use crate::endless::channel::bank_height;
use crate::endless::line::{Line, distance, unit};
use crate::endless::reach::{Origin, Reach, Station};
use crate::endless::rough::Rough;
use crate::endless::{EndlessRiversParams, Model, valley_floors};
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::vec::Vec;
use cuesta_heightfield::Context;
use cuesta_noise_core::math::{max, min};
use cuesta_noise_core::{Error, Seed};

/// Generated rivers within this many cells of drawn water are removed. Tuned by eye.
const CLEARANCE: f32 = 0.5;
/// The same for one that ends in a pool. Derived: the next level drains a pool that is this near a lower river.
const POOL_CLEARANCE: f32 = 1.8;
/// The ground is surveyed this many of the finest cells from each bank too, so that a river on a hillside lies
/// under its downhill shoulder. Tuned by eye.
const SHOULDER_CELLS: f32 = 1.5;
/// A stream's area is capped at that of the reach that it joins. So a lake's shore is given this
/// many square cells, which is about the most that a stream of the next level drains.
const SHORE_CELLS: f32 = 270.0;
/// The width of a river's source, as a share of the rest. Tuned by eye.
const SPRING: f32 = 0.3;
/// A lake stays closed if its outlet would cost more than this many free steps. Tuned by eye.
const DEAREST_OUTLET: f32 = 150.0;

/// A part of a river that meets other drawn water only at its ends.
struct Stretch<'a> {
    name: &'a str,
    stations: Vec<Station>,
    step: f32,
    /// The station on a lake's shore that it starts from.
    source: Option<Station>,
    /// The station of a lake or a river that it ends on.
    mouth: Option<Station>,
}

/// Finds every fault of `waters` that does not depend on the land.
pub(in crate::endless) fn lay_out(
    waters: &DrawnWaters,
    params: EndlessRiversParams,
    sea: f32,
    seed: Seed,
) -> Result<Layout<'_>, Error> {
    let most = params.widest();
    for river in &waters.rivers {
        let widest = river.widths.iter().copied().fold(0.0, max);
        if widest > most {
            let allowed = format_args!("at most {most}, which is ten times `cell_size`");
            return Err(Error::invalid(&format!("{}.width", river.name), widest, allowed));
        }
    }
    Layout::new(waters, params.cell_size, sea, params.meanders, seed.named("drawn"))
}

pub(super) fn place(
    network: &mut Network<'_>,
    waters: &DrawnWaters,
    cx: &Context<'_>,
) -> Result<(), Error> {
    let model = network.model;
    let Layout { rivers, lakes, basins } = lay_out(waters, model.params, model.sea, model.seed)?;
    let levels: Vec<f32> = basins.iter().map(|basin| basin.level).collect();
    network.lakes.extend(basins.into_iter().map(|basin| PlacedLake { basin, outlet: None }));
    for (lake, &level) in lakes.iter().zip(&levels) {
        cx.report(0.0)?;
        network.place_lake(lake, level);
    }
    for (name, course) in &rivers {
        cx.report(0.0)?;
        for stretch in network.stretches(name, course)? {
            network.place_stretch(stretch)?;
        }
    }
    let mut downwards: Vec<usize> = (0..lakes.len()).collect();
    downwards.sort_by(|&a, &b| levels[b].total_cmp(&levels[a]));
    downwards.into_iter().for_each(|index| network.overflow(index, &lakes[index].pieces));
    Ok(())
}

/// The area that a river of some width drains, or the least that holds water.
fn area_of(model: &Model, width: f32) -> f32 {
    let root = width * 1e3 / model.params.river_width as f32;
    max(root * root, 1.01 * model.params.river_catchment as f32)
}

impl Network<'_> {
    fn place_lake(&mut self, lake: &Shoreline<'_>, level: f32) {
        let model = self.model;
        let area = max(SHORE_CELLS * (self.cell * self.cell) as f32, area_of(model, 0.0));
        let mut station = |position: [f64; 2]| Station {
            position,
            surface: level,
            area,
            width: model.params.cell_size as f32 / 2.0,
            incision: Rough::new(self.land(position).height - level),
            ..Station::default()
        };
        let pieces: Vec<[Station; 2]> =
            lake.pieces.iter().map(|piece| piece.map(&mut station)).collect();
        let stations: Vec<Station> = pieces.iter().map(|piece| piece[0]).collect();
        let mut cut_off = self.clear(&stations, None);
        cut_off.retain(|&end| !self.lakes.iter().any(|lake| lake.basin.covers(end)));
        for [upper, lower] in pieces {
            let mut reach = Reach::between(upper, lower, false);
            reach.origin = Origin::Shore;
            self.add(reach);
        }
        self.shape_valley(&stations);
        self.capture(lake.name, &cut_off, &stations);
    }

    /// Removes the generated water near some stations, but for a lake at the level that is `spared`. It gives the places
    /// where that cuts a river off.
    fn clear(&mut self, stations: &[Station], spared: Option<f32>) -> Vec<[f64; 2]> {
        let mut ends: Vec<_> =
            stations.iter().flat_map(|it| self.dry_lake(it.position, spared)).collect();
        let (cell, mut removed) = (self.cell as f32, BTreeSet::new());
        for &Station { position, width, .. } in stations {
            for index in self.near(position, POOL_CLEARANCE * cell + width) {
                let reach @ &Reach { upper, origin, enters_pool, .. } = self.reach(index);
                let cells = if enters_pool { POOL_CLEARANCE } else { CLEARANCE };
                let clearance = cells * cell + (width + upper.width) / 2.0;
                let is_in_the_way = reach.line().distance_to(position) < clearance;
                if is_in_the_way && origin == Origin::Generated && upper.surface > self.model.sea {
                    removed.insert(index);
                }
            }
        }
        ends.extend(self.remove(&removed));
        let mut seen = BTreeSet::new();
        ends.retain(|end| seen.insert(end.map(f64::to_bits)));
        ends
    }

    /// Joins each river that has been cut off to the nearest of `stations`, or diverts it if it cannot get there.
    fn capture(&mut self, name: &str, cut_off: &[[f64; 2]], stations: &[Station]) {
        let mut left = Vec::new();
        for &position in cut_off {
            let Some(upper) = self.arriving(position) else { continue };
            let mut lower = stations[nearest(stations, position)];
            // Lowering another river may have lowered the drawn one.
            if let Some(index) = self.below(lower.position) {
                lower.surface = self.reach(index).upper.surface;
            }
            let line = Line([position, lower.position]);
            if upper.surface < lower.surface || self.crosses_any(line) {
                left.push(position);
                continue;
            }
            self.add(Reach::between(upper, lower, true));
            self.widen(lower.position, upper.area);
        }
        left.into_iter().for_each(|position| self.lead_on(name, position));
    }

    /// Diverts the river that ends at a position. One with no way on ends in a pool there.
    fn lead_on(&mut self, name: &str, position: [f64; 2]) {
        let Some(end) = self.arriving(position) else { return };
        if self.divert(end, &[position], f32::MAX).is_none() && self.model.has_channel(&end) {
            self.end_in_pool(position);
            let surface = end.surface;
            self.warnings.push(format!(
                "`{name}` leaves a river at a height of {surface:.0} m with no way down to other water, so it ends in a pond"
            ));
        }
    }

    /// The nearest station of other drawn water that a river's touches, or is `snap` metres from touching.
    fn touched(&mut self, station: &Station, snap: f32) -> Option<(Station, Origin)> {
        let (position, mut best) = (station.position, None::<(f32, Station, Origin)>);
        for index in
            self.near(position, snap + station.width / 2.0 + self.model.params.widest() / 2.0)
        {
            let &Reach { upper, lower, origin, .. } = self.reach(index);
            for end in [upper, lower].into_iter().filter(|_| origin != Origin::Generated) {
                let metres = distance(position, end.position);
                let width = if origin == Origin::Shore { 0.0 } else { end.width };
                if metres < snap + (station.width + width) / 2.0
                    && best.is_none_or(|it| metres < it.0)
                {
                    best = Some((metres, end, origin));
                }
            }
        }
        best.map(|(_, end, origin)| (end, origin))
    }

    fn stretches<'n>(&mut self, name: &'n str, course: &Course) -> Result<Vec<Stretch<'n>>, Error> {
        let (model, Course { positions, widths, step, .. }) = (self.model, course);
        let (cell, last) = (model.params.cell_size as f32, positions.len() - 1);
        let new = |source| Stretch { name, stations: Vec::new(), step: *step, source, mouth: None };
        let (mut stretches, mut current) = (Vec::new(), new(None));
        let area = area_of(model, widths.iter().copied().fold(f32::MAX, min));
        for (index, (&position, &width)) in positions.iter().zip(widths).enumerate() {
            let width = min(width, model.params.widest());
            let station = Station { position, width, area, ..Station::default() };
            // Stations are at most a cell apart, so two lines that cross have a pair within this.
            let snap = if index == 0 || index == last { SNAP_CELLS * cell } else { 0.75 * cell };
            match self.touched(&station, snap) {
                Some((end, origin)) => {
                    let ended = core::mem::replace(&mut current, new(Some(end)));
                    stretches.push(Stretch { mouth: Some(end), ..ended });
                    if origin == Origin::Drawn {
                        break;
                    }
                }
                None if self.lakes.iter().any(|lake| lake.basin.covers(position)) => {}
                None => current.stations.push(station),
            }
        }
        stretches.push(current);
        stretches.retain(|stretch| !stretch.stations.is_empty());
        if stretches.is_empty() {
            let allowed =
                "a source that is clear of other drawn rivers, and some dry land to cross";
            return Err(Error::invalid(&format!("{name}.path"), "in other drawn water", allowed));
        }
        Ok(stretches)
    }

    fn place_stretch(&mut self, stretch: Stretch<'_>) -> Result<(), Error> {
        let Stretch { name, mut stations, step, source, mouth } = stretch;
        let model = self.model;
        if let Some(source) = source {
            stations.insert(0, Station { position: source.position, ..stations[0] });
        }
        if let Some(mouth) = mouth {
            stations.push(Station { position: mouth.position, ..stations[stations.len() - 1] });
        }
        for index in 0..stations.len() {
            let ends = [index.saturating_sub(1), min(index + 1, stations.len() - 1)];
            stations[index].heading = unit(stations[ends[0]].position, stations[ends[1]].position);
        }
        let top = source.map_or(f32::MAX, |source| source.surface);
        let still =
            if mouth.is_none() { self.end_in_still_water(&mut stations, top) } else { None };
        if still.is_some_and(|(_, _, wet)| wet == stations.len()) {
            self.warnings.push(format!("`{name}` lies under the sea or a lake, and is left out"));
            return Ok(());
        }

        let cut_off = self.clear(&stations, still.map(|still| still.0));
        let grounds = self.survey(&stations);
        let mut highest: Vec<f32> = stations
            .iter()
            .zip(&grounds)
            .map(|(it, ground)| ground - bank_height(it.width))
            .collect();
        for end in cut_off.iter().filter_map(|&position| self.arriving(position)) {
            let ceiling = &mut highest[nearest(&stations, end.position)];
            *ceiling = min(*ceiling, end.surface - bank_height(end.width) / 4.0);
        }
        let mut profile = Profile {
            least_fall: Model::least_grade(stations[0].area) * step,
            steepest_fall: STEEPEST_STREAM * model.repose() * step,
            source: source.map(|source| source.surface),
            mouth: still.map(|(level, _, wet)| (level, wet)),
            sea: model.sea + Model::least_grade(stations[0].area) * self.cell as f32,
        };
        if let Some(mouth) = mouth {
            let wanted = min(profile.fit(&highest)[stations.len() - 1], mouth.surface);
            let level = self.lowest(mouth, wanted);
            Profile::check_fall(name, top, level)?;
            self.deepen(mouth, level);
            profile.mouth = Some((level, 2));
        }
        let surfaces = profile.fit(&highest);
        for (index, station) in stations.iter_mut().enumerate() {
            let [above, below] = [index.saturating_sub(2), min(index + 2, surfaces.len() - 1)];
            station.grade = (surfaces[above] - surfaces[below]) / ((below - above) as f32 * step);
            station.surface = surfaces[index];
            station.incision = Rough::new(grounds[index] - surfaces[index]);
        }
        self.warnings.extend(Profile::warning(name, &grounds, &surfaces));
        let starts_a_river = |&end: &[f64; 2]| nearest(&stations, end) == 0;
        if source.is_none() && !cut_off.iter().any(starts_a_river) {
            stations[0].width *= SPRING;
        }

        self.add_chain(name, &stations, [source.is_some(), still.is_some_and(|still| still.1)])?;
        let (first, end) = (stations[0], stations[stations.len() - 1]);
        let left = self.lakes.iter_mut().find(|lake| lake.basin.covers(first.position));
        if let Some(lake) = left.filter(|_| source.is_some()) {
            lake.outlet = Some(first.position);
        }
        self.widen(end.position, end.area);
        self.shape_valley(&stations);
        self.capture(name, &cut_off, &stations);
        if profile.mouth.is_none() {
            self.lead_on(name, end.position);
        }
        Ok(())
    }

    fn add_chain(
        &mut self,
        name: &str,
        stations: &[Station],
        [leaves_lake, enters_pool]: [bool; 2],
    ) -> Result<(), Error> {
        for (index, pair) in stations.windows(2).enumerate() {
            let mut reach = Reach::between(pair[0], pair[1], false);
            reach.origin = Origin::Drawn;
            reach.enters_pool = index + 2 == stations.len() && enters_pool;
            reach.in_pool = [index == 0 && leaves_lake, reach.enters_pool];
            let near = self.near(pair[0].position, reach.length());
            let mut near = near.into_iter().map(|index| self.reach(index));
            if near.any(|it| it.origin == Origin::Drawn && it.line().crosses(reach.line())) {
                return Err(Course::loop_error(name));
            }
            self.add(reach);
        }
        Ok(())
    }

    /// If a river ends in generated still water that is under `top`, this cuts it short a cell from the shore. It
    /// gives that water's level, whether it is a pool, and how many stations are left in it.
    fn end_in_still_water(
        &mut self,
        stations: &mut Vec<Station>,
        top: f32,
    ) -> Option<(f32, bool, usize)> {
        let last = stations[stations.len() - 1].position;
        let water @ (level, is_pool) = self.land(last).water.filter(|water| water.0 <= top)?;
        let dry = stations.iter().rposition(|it| self.land(it.position).water != Some(water));
        let first = dry.map_or(0, |index| index + 1);
        let shore = stations[first].position;
        let is_near = |it: &&Station| f64::from(distance(it.position, shore)) < self.cell;
        let wet = stations[first..].iter().take_while(is_near).count();
        stations.truncate(first + wet);
        Some((level, is_pool, wet))
    }

    /// The lowest ground across the river at each station: the eroded land, less the base's finer hollows.
    fn survey(&mut self, stations: &[Station]) -> Vec<f32> {
        let shoulder = SHOULDER_CELLS * self.model.params.cell_size as f32;
        let across =
            |&Station { position: [x, z], heading: [east, south], width, .. }: &Station| {
                [0.0, -1.0, 1.0].map(|side: f32| {
                    let metres = side * (width / 2.0 + shoulder);
                    [x - f64::from(south * metres), z + f64::from(east * metres)]
                })
            };
        let places: Vec<[f64; 2]> = stations.iter().flat_map(across).collect();
        let mut grounds = valley_floors::sample(self.model, 2, &places);
        for (ground, &place) in grounds.iter_mut().zip(&places) {
            let land = self.land(place);
            let height = land.height + min(*ground - land.base, 0.0) * max(1.0 - land.floor, 0.0);
            *ground = land.water.map_or(height, |(level, _)| level);
        }
        grounds.chunks(3).map(|three| three.iter().copied().fold(f32::MAX, min)).collect()
    }

    /// Passes on what flows into a lake, by its drawn outlet or else by a new one.
    fn overflow(&mut self, index: usize, shore: &[[[f64; 2]; 2]]) {
        let ends: BTreeSet<[u64; 2]> =
            shore.iter().flatten().map(|it| it.map(f64::to_bits)).collect();
        let ends: Vec<[f64; 2]> = ends.into_iter().map(|it| it.map(f64::from_bits)).collect();
        let inflows = ends.iter().filter_map(|&position| self.arriving(position));
        let Some(largest) = inflows.reduce(|a, b| if b.area > a.area { b } else { a }) else {
            return;
        };
        if let Some(outlet) = self.lakes[index].outlet {
            self.widen(outlet, largest.area);
        } else if self.model.has_channel(&largest) {
            let mut squares = BTreeSet::new();
            let mut starts = ends;
            starts.retain(|&at| squares.insert(self.square(at.map(|metres| 2.0 * metres), 1)));
            self.lakes[index].outlet = self.divert(largest, &starts, DEAREST_OUTLET);
        }
    }
}

/// The index of the station that is nearest to a position.
fn nearest(stations: &[Station], position: [f64; 2]) -> usize {
    let metres = stations.iter().map(|station| distance(station.position, position)).enumerate();
    metres.fold((0, f32::MAX), |a, b| if b.1 < a.1 { b } else { a }).0
}
