//! Gives a drainage network of the coarsest level its heights, trunk rivers and closed lakes.
//!
//! The network's paths may run uphill. Going downstream, each trunk first breaches whatever rises in
//! its way. Going upstream, each node's fall to its receiver is then divided by about
//! `1 + K dt √A`, which is one implicit step of the stream power law, and kept above a least
//! gradient.
//!
//! The network may be a window of the plane or a whole planet.

use super::lakes::Lake;
use super::line::unit;
use super::reach::{Reach, Station};
use super::rough::Rough;
use super::{EndlessRiversParams, Model};
use alloc::vec::Vec;
use cuesta_noise_core::Seed;
use cuesta_noise_core::math::{lerp, max, min, sqrt};

/// The nodes that drain to the source of a trunk. Tuned by eye.
const SOURCE_NODES: u8 = 4;
/// `K dt` of one implicit step of the stream power law. Tuned by eye.
const ERODIBILITY_DT: f32 = 0.35;
/// The share of a barrier's height that is left when a river has cut through it. Tuned by eye.
const BARRIER_LEFT: f32 = 0.04;
/// The least gradient of a river that drains one node. It is divided by the fourth root of the
/// nodes drained. Tuned by eye.
const LEAST_GRADE: f32 = 1.2e-3;
/// A trunk's gradient stays under this divided by `K dt √A`, however high the ground. Tuned by eye.
const STEEPEST: f32 = 0.015;

/// The water at each node of a network. Each node starts with its own, which [`Profiles::carve`] sums.
pub(super) struct Profiles {
    /// The height of the ground, and then of the water.
    pub(super) heights: Vec<f32>,
    /// The heights before they were cut, if the land is kept.
    pub(super) uncut: Option<Vec<f32>>,
    /// In square cells.
    pub(super) areas: Vec<f32>,
    /// As `areas`, weighed by the metres of rain a year, if that varies.
    pub(super) rain: Option<Vec<f32>>,
    /// How many nodes drain through each, up to 255. Only those that count towards the source of a
    /// trunk are included.
    pub(super) sources: Vec<u8>,
}

/// Where a network's nodes lie on the plane, and how they are joined.
pub(super) trait Layout {
    /// The greatest radius of a closed lake, as a share of that on a square lattice.
    const LARGEST_LAKE: f32 = 1.0;

    fn position(&self, node: usize) -> [f64; 2];

    /// An outlet is its own receiver.
    fn receiver(&self, node: usize) -> usize;

    fn donors(&self, node: usize) -> impl Iterator<Item = usize>;

    fn hash(&self, node: usize) -> Seed;
}

impl Profiles {
    /// `links` are each node and its receiver, from the sources down. `cell` is the metres between nodes.
    pub(super) fn carve(
        &mut self,
        params: &EndlessRiversParams,
        (sea, cell): (f32, f64),
        links: impl DoubleEndedIterator<Item = (usize, usize)> + Clone,
    ) {
        let Self { heights, areas, rain, sources, .. } = self;
        for (node, receiver) in links.clone() {
            areas[receiver] += areas[node];
            sources[receiver] = sources[receiver].saturating_add(sources[node]);
            if let Some(rain) = rain {
                rain[receiver] += rain[node];
            }
            if sources[node] >= SOURCE_NODES && heights[receiver] > heights[node] {
                heights[receiver] = lerp(heights[node], heights[receiver], BARRIER_LEFT);
            }
        }
        let inflows = rain.as_ref().unwrap_or(areas);
        for (node, receiver) in links.rev() {
            let (floor, size) = (max(heights[receiver], sea), sqrt(inflows[node]));
            let mut fall = heights[node] - floor;
            if sources[node] >= SOURCE_NODES {
                let incision = ERODIBILITY_DT * params.strength * size;
                // However high the ground, a large river is never steep.
                let steepness = max(fall, 0.0) * incision / (STEEPEST * cell as f32);
                fall /= 1.0 + incision + steepness;
            }
            let least = match params.keep_land {
                true => Model::least_grade(areas[node] * (cell * cell) as f32) * cell as f32,
                false => LEAST_GRADE * cell as f32 / sqrt(size),
            };
            heights[node] = floor + max(fall, least);
        }
    }

    /// Whether enough drains through a node to make a trunk.
    pub(super) fn is_trunk(&self, node: usize) -> bool {
        self.sources[node] >= SOURCE_NODES
    }

    /// The cells that would give a node's water, with a metre of rain a year.
    fn inflow(&self, node: usize) -> f32 {
        self.rain.as_ref().unwrap_or(&self.areas)[node]
    }
}

/// Carved profiles, laid out on a model's plane.
pub(super) struct TrunkNetwork<'a, L> {
    pub(super) model: &'a Model,
    pub(super) profiles: &'a Profiles,
    pub(super) layout: L,
}

impl<L: Layout> TrunkNetwork<'_, L> {
    fn cell(&self) -> f64 {
        self.model.cell(self.model.coarsest)
    }

    /// The trunk from a node to its receiver, if there is one.
    pub(super) fn reach(&self, node: usize) -> Option<Reach> {
        let (receiver, heights) = (self.layout.receiver(node), &self.profiles.heights);
        if receiver == node || !self.profiles.is_trunk(node) {
            return None;
        }
        let joins =
            self.main_donor(receiver) != Some(node) || self.layout.receiver(receiver) == receiver;
        let mut reach = Reach::between(self.station(node), self.station(receiver), joins);
        if let Some(lake) = self.lake(receiver) {
            reach.lower.surface = match self.model.params.keep_land {
                true => lake.level,
                false => lake.bed_height(heights[node], reach.length() / self.cell() as f32),
            };
        }
        Some(reach)
    }

    /// The closed lake at a node, if rivers end there above the sea.
    pub(super) fn lake(&self, node: usize) -> Option<Lake> {
        let Self { model, profiles: profiles @ Profiles { heights, sources, .. }, layout } = self;
        if layout.receiver(node) != node
            || heights[node] <= model.sea
            || sources[node] <= SOURCE_NODES
        {
            return None;
        }
        let rim = layout.donors(node).map(|donor| heights[donor]).reduce(min)?;
        let size = match model.params.keep_land {
            true => Lake::balanced_size(profiles.inflow(node) * model.maps.lake_area_by_inflow()),
            false => 1.0,
        };
        let (centre, size) = (layout.position(node), min(size, L::LARGEST_LAKE));
        Some(Lake::new(centre, self.cell(), size, heights[node], rim, layout.hash(node)))
    }

    fn main_donor(&self, node: usize) -> Option<usize> {
        let size = |node: usize| (self.profiles.is_trunk(node), self.profiles.inflow(node));
        self.layout.donors(node).reduce(|a, b| if size(b) > size(a) { b } else { a })
    }

    fn station(&self, node: usize) -> Station {
        let Self { model, profiles: profiles @ Profiles { heights, uncut, .. }, layout } = self;
        let (cell, next) = (self.cell(), layout.receiver(node));
        let (area, above) = (profiles.inflow(node) * (cell * cell) as f32, self.main_donor(node));
        Station {
            position: layout.position(node),
            heading: unit(layout.position(above.unwrap_or(node)), layout.position(next)),
            surface: heights[node],
            area,
            width: model.width(area),
            incision: Rough::new(uncut.as_ref().map_or(0.0, |uncut| uncut[node] - heights[node])),
            grade: (heights[node] - max(heights[next], model.sea)) / cell as f32,
            ..Station::default()
        }
    }
}
