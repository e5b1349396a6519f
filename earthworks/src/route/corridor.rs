//! The lattice that a route is searched on: a rectangle round the straight line, with both ends on nodes.

use super::lines::Lines;
use super::{Country, RouteParams};
use crate::Datum;
use crate::datum::unit;
use alloc::vec::Vec;
use cuesta_noise_core::math::{max, min};
use cuesta_noise_core::{Error, ErrorKind};
use glam::DVec3;

/// The most nodes. Chosen so that a search takes 100 MB or so at worst.
const MOST_NODES: f64 = 131_072.0;
/// Metres between a road's edge and a river's, but on a bridge. Tuned by eye: room for an abutment.
const SETBACK: f64 = 3.0;
/// The toll of a slope of 1, which grows as its square. Tuned by eye: roads keep off cliffs.
const SIDEHILL_TOLL: f64 = 2.0;
/// The toll beside water. Tuned by eye: a road's banks then stay out of it unless there is no other way.
const SHORE_TOLL: f64 = 2.5;
/// How near to a road's middle a node is on it, in cells. Derived: over half a diagonal, so such nodes join up.
const ON_ROAD: f64 = 0.75;
/// How far from a node rivers are looked for, in cells. Chosen so that most moves then need no closer look.
const RIVER_SIGHT: f64 = 6.0;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) place: DVec3,
    pub(super) height: f64,
    /// What a metre of road costs here, beyond the metre itself.
    pub(super) toll: f64,
    /// Metres that can be covered from here with no bridge: negative over a river, and never beyond sight.
    pub(super) to_river: f64,
    pub(super) lake: bool,
    /// In a lake, or next to a node that is.
    pub(super) lakeside: bool,
    pub(super) road: bool,
}

pub(super) struct Corridor<const D: usize> {
    pub(super) datum: Datum<D>,
    pub(super) params: RouteParams,
    /// Metres between nodes.
    pub(super) cell: f64,
    pub(super) size: [i32; 2],
    pub(super) nodes: Vec<Node>,
    /// The nodes where the route starts and finishes.
    pub(super) ends: [usize; 2],
    pub(super) rivers: Lines<D>,
    pub(super) roads: Lines<D>,
}

impl<const D: usize> Corridor<D> {
    pub(super) fn new(
        params: RouteParams,
        country: &Country<'_, D>,
        [from, to]: [DVec3; 2],
    ) -> Result<Self, Error> {
        let (datum, length) = (country.datum, (to - from).length());
        if length < params.step {
            return Err(Error::invalid("to", format_args!("{length:.1} m away"), "a step or more"));
        }
        let cells = libm::round(length / params.step);
        let (cell, margin) = (length / cells, libm::ceil(params.corridor * cells / length));
        let size = [cells + 2.0 * margin + 1.0, 2.0 * margin + 1.0];
        if size[0] * size[1] > MOST_NODES {
            let allowed = format_args!("{MOST_NODES} at most: lengthen `step`, or narrow it");
            return Err(Error::new(
                ErrorKind::Limit,
                "corridor",
                format_args!("{:.0} nodes", size[0] * size[1]),
                allowed,
            ));
        }
        if datum.radius().is_some_and(|radius| size[0] * cell > radius) {
            let value = format_args!("{:.0} m long", size[0] * cell);
            return Err(Error::new(
                ErrorKind::Limit,
                "corridor",
                value,
                "the sphere's radius at most",
            ));
        }

        let along = unit(to - from);
        let across = unit(datum.up(from + (to - from) * 0.5).cross(along));
        let ([width, rows], margin) = (size.map(|side| side as i32), margin as i32);
        let offset = |x: i32, z: i32| {
            (along * f64::from(x - margin) + across * f64::from(z - margin)) * cell
        };
        let mut places: Vec<DVec3> = (0..width * rows)
            .map(|index| datum.project(from + offset(index % width, index / width)))
            .collect();
        let ends = [margin, margin + cells as i32].map(|x| (margin * width + x) as usize);
        (places[ends[0]], places[ends[1]]) = (from, to);

        let (rivers, roads) = (country.river_lines()?, country.road_lines()?);
        let mut corridor = Self {
            datum,
            params,
            cell,
            size: [width, rows],
            nodes: Vec::new(),
            ends,
            rivers,
            roads,
        };
        corridor.survey(country, &places)?;
        for (name, end) in ["from", "to"].into_iter().zip(ends) {
            if corridor.nodes[end].lake || corridor.nodes[end].to_river < 0.0 {
                return Err(Error::invalid(name, "in water, or on a river's bank", "dry ground"));
            }
        }
        Ok(corridor)
    }

    fn survey(&mut self, country: &Country<'_, D>, places: &[DVec3]) -> Result<(), Error> {
        // Bumps that are finer than a cell will be graded away, so they should not steer the route.
        let [heights, depths] = country.sound(places, self.cell)?;
        let node = |(index, &place): (usize, &DVec3)| {
            let (to_river, _) = self.river_at(place);
            let road = self
                .roads
                .nearest(place, self.cell)
                .filter(|road| road.to_middle.length() < ON_ROAD * self.cell);
            let height = road.map_or(heights[index], |road| road.height);
            let lake = depths[index] > 0.0 && to_river >= 0.0;
            Node { place, height, toll: 0.0, to_river, lake, lakeside: false, road: road.is_some() }
        };
        self.nodes = places.iter().enumerate().map(node).collect();
        for index in 0..places.len() {
            let beside = |step: [i32; 2]| self.neighbour(index, step).unwrap_or(index);
            let rise = |[x, z]: [i32; 2]| {
                (heights[beside([x, z])] - heights[beside([-x, -z])]) / (2.0 * self.cell)
            };
            let slope_squared = rise([1, 0]) * rise([1, 0]) + rise([0, 1]) * rise([0, 1]);
            let lakeside = (0..9).any(|n| self.nodes[beside([n % 3 - 1, n / 3 - 1])].lake);
            let node = &mut self.nodes[index];
            let shore = lakeside || node.to_river < self.cell;
            node.lakeside = lakeside;
            node.toll = SIDEHILL_TOLL * slope_squared + if shore { SHORE_TOLL } else { 0.0 };
        }
        Ok(())
    }

    /// Makes it dear to join or leave a road near `place`.
    pub(super) fn discourage_junction(&mut self, place: DVec3) {
        /// In cells, and the toll within them. Tuned by eye: the next search then finds another junction.
        const REACH: f64 = 6.0;
        const TOLL: f64 = 20.0;
        for node in self.nodes.iter_mut().filter(|node| !node.road) {
            if (node.place - place).length() < REACH * self.cell {
                node.toll += TOLL;
            }
        }
    }

    /// A place's [`Node::to_river`], and the direction of that river.
    pub(super) fn river_at(&self, place: DVec3) -> (f64, DVec3) {
        let (clearance, sight) = (self.params.width / 2.0 + SETBACK, RIVER_SIGHT * self.cell);
        (self.rivers.nearest(place, sight + clearance))
            .map_or((sight, DVec3::ZERO), |river| (river.to_edge - clearance, river.direction))
    }

    /// The node that is `step` from another, if the corridor has it.
    #[inline]
    pub(super) fn neighbour(&self, node: usize, step: [i32; 2]) -> Option<usize> {
        let [width, rows] = self.size;
        let (x, z) = (node as i32 % width + step[0], node as i32 / width + step[1]);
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
