//! The lattice that a route is searched on: a rectangle round the straight line, with both ends on nodes.

use super::country::Sounding;
use super::{Country, Lines, RouteParams, Setting};
use crate::datum::unit;
use alloc::vec::Vec;
use cuesta_noise_core::math::{max, min};
use cuesta_noise_core::{Error, ErrorKind};
use glam::DVec3;

/// The most nodes. Chosen so that a search takes 100 MB or so at worst.
const MOST_NODES: f64 = 131_072.0;
/// The toll of a slope of 1, which grows as its square. Tuned by eye: roads keep off cliffs.
const SIDEHILL_TOLL: f64 = 2.0;
/// The toll beside water. Tuned by eye: a road's banks then stay out of it unless there is no other way.
const SHORE_TOLL: f64 = 2.5;
/// How near to a road's middle a node is on it, in cells. Derived: over half a diagonal, so such nodes join up.
const ON_ROAD: f64 = 0.75;
/// How far from a node rivers are looked for, in cells. Chosen to tell which moves need a closer look.
const RIVER_SIGHT: f64 = 2.0;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) place: DVec3,
    pub(super) height: f64,
    /// What a metre of road costs here, beyond the metre itself.
    pub(super) toll: f64,
    /// Metres that can be covered from here with no bridge: negative over a river, and never beyond sight.
    pub(super) to_river: f64,
    /// In a lake, or out of bounds.
    pub(super) blocked: bool,
    /// In a lake, or next to a node that is.
    pub(super) lakeside: bool,
    pub(super) road: bool,
}

pub(super) struct Corridor<'a> {
    pub(super) params: RouteParams,
    pub(super) rivers: &'a Lines,
    pub(super) roads: &'a Lines,
    /// Metres between nodes.
    pub(super) cell: f64,
    pub(super) size: [i32; 2],
    pub(super) nodes: Vec<Node>,
    /// The nodes where the route starts and finishes.
    pub(super) ends: [usize; 2],
}

/// The metres between the nodes of a corridor whose ends are `length` apart, and its columns and rows.
pub(crate) fn lattice(params: RouteParams, length: f64) -> Result<(f64, [i32; 2]), Error> {
    if length < params.step {
        return Err(Error::invalid("to", format_args!("{length:.1} m away"), "a step or more"));
    }
    let cells = libm::round(length / params.step);
    let margin = libm::ceil(params.corridor * cells / length);
    let size = [cells + 2.0 * margin + 1.0, 2.0 * margin + 1.0];
    if size[0] * size[1] > MOST_NODES {
        let value = format_args!("{:.0} nodes", size[0] * size[1]);
        let allowed = format_args!("{MOST_NODES} at most: lengthen `step`, or narrow it");
        return Err(Error::new(ErrorKind::Limit, "corridor", value, allowed));
    }
    Ok((length / cells, size.map(|side| side as i32)))
}

impl<'a> Corridor<'a> {
    pub(super) fn new<const D: usize>(
        setting: &'a Setting<'a, D>,
        [from, to]: [DVec3; 2],
    ) -> Result<Self, Error> {
        let (cell, size @ [width, rows]) = lattice(setting.params, (to - from).length())?;
        let (datum, length, margin) = (setting.datum, f64::from(width) * cell, rows / 2);
        if datum.radius().is_some_and(|radius| length > radius) {
            let (value, allowed) =
                (format_args!("{length:.0} m long"), "the sphere's radius at most");
            return Err(Error::new(ErrorKind::Limit, "corridor", value, allowed));
        }

        let along = unit(to - from);
        let across = unit(datum.up(from + (to - from) * 0.5).cross(along));
        let offset = |x: i32, z: i32| {
            (along * f64::from(x - margin) + across * f64::from(z - margin)) * cell
        };
        let mut places: Vec<DVec3> = (0..width * rows)
            .map(|index| datum.project(from + offset(index % width, index / width)))
            .collect();
        let ends = [margin, width - 1 - margin].map(|x| (margin * width + x) as usize);
        (places[ends[0]], places[ends[1]]) = (from, to);

        let Setting { params, rivers, roads, .. } = setting;
        let mut corridor =
            Self { params: *params, rivers, roads, cell, size, nodes: Vec::new(), ends };
        corridor.survey(setting.country, &places)?;
        for (name, end) in ["from", "to"].into_iter().zip(ends) {
            if !setting.country.allows(places[end], setting.params.width / 2.0) {
                return Err(Error::invalid(name, "off the map", "a point on it"));
            }
            if !setting.country.is_clear(places[end], params.width / 2.0 + params.falloff) {
                let allowed = "a point from which the road's banks cannot reach one";
                return Err(Error::invalid(name, "beside a pad or a hole", allowed));
            }
            if corridor.nodes[end].blocked || corridor.nodes[end].to_river < 0.0 {
                return Err(Error::invalid(name, "in water, or on a river's bank", "dry ground"));
            }
        }
        Ok(corridor)
    }

    /// Nodes that are out of bounds are not surveyed.
    fn survey<const D: usize>(
        &mut self,
        country: &Country<'_, D>,
        places: &[DVec3],
    ) -> Result<(), Error> {
        let (params, roads) = (self.params, self.roads);
        // Smoothing moves the line by half a cell at most.
        let margin = (params.width + self.cell) / 2.0;
        let is_open = |index: usize| {
            self.ends.contains(&index)
                || country.allows(places[index], margin)
                    && country.is_clear(places[index], margin + params.falloff)
        };
        let open: Vec<usize> = (0..places.len()).filter(|&index| is_open(index)).collect();
        // Bumps that are finer than a cell will be graded away, so they should not steer the route.
        let soundings = country.sound(open.iter().map(|&index| places[index]), self.cell)?;
        let closed = |&place: &DVec3| {
            let (blocked, lakeside, road) = (true, false, false);
            Node { place, height: 0.0, toll: 0.0, to_river: 0.0, blocked, lakeside, road }
        };
        self.nodes = places.iter().map(closed).collect();
        // The ground's own height at each open node, and whether it is in a lake.
        let mut found = alloc::vec![None; places.len()];
        for (&index, Sounding { ground, depth }) in open.iter().zip(soundings) {
            let (place, (to_river, _)) = (places[index], self.river_at(places[index]));
            let road = (roads.nearest(place, self.cell))
                .filter(|road| road.to_middle.length() < ON_ROAD * self.cell);
            let node = &mut self.nodes[index];
            (node.height, node.road) = (road.map_or(ground, |road| road.height), road.is_some());
            (node.to_river, node.blocked) = (to_river, depth > 0.0 && to_river >= 0.0);
            found[index] = Some((ground, node.blocked));
        }
        let soils = country.soil_tolls(open.iter().map(|&index| places[index]));
        for (index, soil) in open.into_iter().zip(soils) {
            let [x, z] = self.position(index);
            let beside = |[east, south]: [i32; 2]| {
                let other = self.node_at([x + east, z + south]).and_then(|other| found[other]);
                other.or(found[index]).unwrap_or_default()
            };
            let rise =
                |[x, z]: [i32; 2]| (beside([x, z]).0 - beside([-x, -z]).0) / (2.0 * self.cell);
            let slope_squared = rise([1, 0]) * rise([1, 0]) + rise([0, 1]) * rise([0, 1]);
            let lakeside = (0..9).any(|n| beside([n % 3 - 1, n / 3 - 1]).1);
            let node = &mut self.nodes[index];
            let shore = lakeside || node.to_river < self.cell;
            node.lakeside = lakeside;
            node.toll = f64::from(soil)
                + SIDEHILL_TOLL * slope_squared
                + if shore { SHORE_TOLL } else { 0.0 };
        }
        Ok(())
    }

    /// Makes it dear to pass within some `cells` of `place`. If it `spares_roads`, only joining or leaving one is dear.
    pub(super) fn discourage(&mut self, place: DVec3, cells: f64, spares_roads: bool) {
        /// Tuned by eye: the next search then finds another way.
        const TOLL: f64 = 20.0;
        for node in self.nodes.iter_mut().filter(|node| !(spares_roads && node.road)) {
            if (node.place - place).length() < cells * self.cell {
                node.toll += TOLL;
            }
        }
    }

    /// A place's [`Node::to_river`], and the direction of that river.
    pub(super) fn river_at(&self, place: DVec3) -> (f64, DVec3) {
        self.rivers.room_at(place, self.params.clearance(), RIVER_SIGHT * self.cell)
    }

    /// A node's column and row.
    pub(super) fn position(&self, node: usize) -> [i32; 2] {
        [node as i32 % self.size[0], node as i32 / self.size[0]]
    }

    /// The node at a column and row, if the corridor has it.
    #[inline]
    pub(super) fn node_at(&self, [x, z]: [i32; 2]) -> Option<usize> {
        let [width, rows] = self.size;
        ((0..width).contains(&x) && (0..rows).contains(&z)).then(|| (z * width + x) as usize)
    }

    /// How far smoothing may move a place on the way between two nodes. It holds bridges still, and keeps the rest
    /// out of the water.
    pub(super) fn room(&self, place: DVec3, [from, to]: [usize; 2]) -> f64 {
        let (width, start) = (self.size[0] as usize, self.nodes[from].place);
        let share = (place - start).length() / (self.nodes[to].place - start).length();
        let between =
            |a: usize, b: usize| libm::round(a as f64 + (b as f64 - a as f64) * share) as usize;
        let nearest = between(from / width, to / width) * width + between(from % width, to % width);
        let lakeside = self.nodes[nearest].lakeside;
        max(
            0.0,
            min(self.river_at(place).0, if lakeside { self.cell / 8.0 } else { self.cell / 2.0 }),
        )
    }
}
