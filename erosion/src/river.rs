//! Rivers as lines.
//!
//! A river is traced upstream from its mouth, taking the largest branch at each fork. The other
//! branches become rivers of their own, which end on one of its points.

use crate::flow_lattice::STAY;
use crate::lake::{Lake, LakeIndex};
use crate::{Drainage, crossings};
use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec;
use alloc::vec::Vec;
use core::array;
use cuesta_noise_core::math::clamp;
use glam::DVec2;

/// A Julian year of 365.25 days.
pub(crate) const SECONDS_A_YEAR: f64 = 31_557_600.0;
/// Passes of a 1-2-1 filter along a line, which take out the steps of the grid. Tuned by eye.
const SMOOTHING: usize = 6;
/// How far that may move a point along each axis, in cells, so that it stays in its valley. Tuned
/// by eye.
pub(crate) const MAX_SHIFT: f64 = 0.8;

/// A river from its source or a lake to its [`Mouth`], or the part of one that crosses a region.
#[derive(Clone, Debug, PartialEq)]
pub struct River {
    pub(crate) points: Vec<[f64; 3]>,
    pub(crate) widths: Vec<f32>,
    pub(crate) discharges: Vec<f32>,
    pub(crate) mouth: Mouth,
    pub(crate) outlet: Option<[f64; 2]>,
}

/// Where a [`River`] ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mouth {
    /// On a point of the river of this index, in the same list.
    River(usize),
    /// In the lake that has this `[x, y, z]` on its surface, over water. Rivers that end in the
    /// same lake, at one footprint, give the same point.
    Lake([f64; 3]),
    /// In the sea.
    Sea,
    /// Outside a region, on a point from which a river of its neighbour runs on. On a whole map: on an
    /// open border, or at the lowest sample if there is no outlet.
    Border,
}

impl River {
    /// Two or more of `[x, y, z]` in world metres, from upstream to downstream. `y` is the water's
    /// surface, and never rises.
    pub fn points(&self) -> &[[f64; 3]] {
        &self.points
    }

    /// The width in metres at each point.
    pub fn widths(&self) -> &[f32] {
        &self.widths
    }

    /// The cubic metres a second at each point, if all the rain runs off. It never falls. With no
    /// map of rainfall, that is a metre a year.
    pub fn discharges(&self) -> &[f32] {
        &self.discharges
    }

    /// Where it ends.
    pub fn mouth(&self) -> Mouth {
        self.mouth
    }

    /// The `[x, z]` at which the lake that it ends in overflows. There is none if that lake is closed, or
    /// if the river ends elsewhere.
    pub fn outlet(&self) -> Option<[f64; 2]> {
        self.outlet
    }
}

/// How traced lines are laid out in plan.
#[derive(Clone, Copy, Default)]
pub(crate) struct Placement<'a> {
    /// Whether no two may cross. The drainage must have had its [diagonals joined](crossings::join_diagonals).
    pub(crate) keep_apart: bool,
    /// Where drawn rivers pass their nodes. Those points are not rounded.
    pub(crate) drawn: Option<&'a BTreeMap<usize, [f64; 2]>>,
}

/// A river that is yet to be traced.
struct Branch {
    /// Its last node but one.
    node: usize,
    end: [f64; 3],
    mouth: Mouth,
    outlet: Option<[f64; 2]>,
}

/// The rivers that drain `source` cells or more. One that drains 1 km² is `width` metres wide.
pub(crate) fn trace(
    drainage: &Drainage,
    lakes: &[Lake],
    lake_index: &LakeIndex,
    source: f32,
    width: f64,
    placement: Placement<'_>,
) -> Vec<River> {
    let (network, lattice) = (&drainage.network, &drainage.network.lattice);
    let is_river =
        |node: usize| network.areas[node] >= source && lake_index.lake_at(drainage, node).is_none();
    let donors = |node: usize| {
        let drains =
            move |&(step, other): &(u8, usize)| network.steps[other] == 7 - step && is_river(other);
        lattice.neighbours(lattice.sample(node)).filter(drains).map(|(_, other)| other)
    };
    let point = |node: usize| {
        let [x, z] = lattice.position(node);
        [x, drainage.surface_at(node).into(), z]
    };

    let mut branches = VecDeque::new();
    for node in (0..lattice.len()).filter(|&node| is_river(node)) {
        let Some(end) = network.receiver(node) else { continue };
        let mouth = match lake_index.lake_at(drainage, end) {
            Some(lake) => Mouth::Lake(lakes[lake].deepest_surface()),
            None if network.steps[end] != STAY => continue,
            None if drainage.heights[end] <= drainage.sea => Mouth::Sea,
            None => match lakes.iter().find(|lake| lake.evaporates_at(end)) {
                Some(lake) => Mouth::Lake(lake.deepest_surface()),
                None => Mouth::Border,
            },
        };
        let lake = lake_index.lake_at(drainage, end).map(|lake| &lakes[lake]);
        let outlet = lake.filter(|lake| !lake.is_closed()).map(Lake::outlet);
        branches.push_back(Branch { node, end: point(end), mouth, outlet });
    }

    let (mut rivers, mut chains) = (Vec::new(), Vec::new());
    while let Some(Branch { node, end, mouth, outlet }) = branches.pop_front() {
        let larger = |a: usize, b: usize| if network.areas[b] > network.areas[a] { b } else { a };
        let nodes: Vec<usize> =
            core::iter::successors(Some(node), |&node| donors(node).reduce(larger)).collect();
        let mut points = vec![end];
        points.extend(nodes.iter().map(|&node| point(node)));
        smooth(&mut points, lattice.spacing);
        for (point, node) in points[1..].iter_mut().zip(&nodes) {
            if let Some(&[x, z]) = placement.drawn.and_then(|places| places.get(node)) {
                *point = [x, point[1], z];
            }
        }
        for (pair, &end) in nodes.windows(2).zip(&points[1..]) {
            let mouth = Mouth::River(rivers.len());
            let others = donors(pair[0]).filter(|&node| node != pair[1]);
            branches.extend(others.map(|node| Branch { node, end, mouth, outlet: None }));
        }
        points.reverse();
        let areas = nodes.iter().rev().chain([&node]);
        let areas = areas.map(|&node| f64::from(network.areas[node]) * lattice.cell_area());
        let widths = areas.clone().map(|area| (width * libm::sqrt(area / 1e6)) as f32).collect();
        let discharges = areas.map(|area| (area / SECONDS_A_YEAR) as f32).collect();
        rivers.push(River { points, widths, discharges, mouth, outlet });
        chains.extend(placement.keep_apart.then_some(nodes));
    }
    keep_apart(drainage, &chains, &mut rivers);
    rivers
}

/// Moves the points of `rivers` back towards their nodes wherever two lines meet. Each river's chain has its nodes
/// but the last, going upstream.
fn keep_apart(drainage: &Drainage, chains: &[Vec<usize>], rivers: &mut [River]) {
    let (network, lattice) = (&drainage.network, &drainage.network.lattice);
    let (spacing, mut shifts) = (DVec2::from(lattice.spacing), BTreeMap::new());
    for (river, chain) in rivers.iter().zip(chains) {
        for (&[x, _, z], &node) in river.points.iter().zip(chain.iter().rev()) {
            shifts.insert(node, (DVec2::new(x, z) - DVec2::from(lattice.position(node))) / spacing);
        }
    }
    crossings::keep_apart(drainage, &mut shifts);
    for (river, chain) in rivers.iter_mut().zip(chains) {
        let nodes = chain.iter().rev().copied().chain(network.receiver(chain[0]));
        for (point, node) in river.points.iter_mut().zip(nodes) {
            let shift = shifts.get(&node).copied().unwrap_or_default();
            let DVec2 { x, y: z } = DVec2::from(lattice.position(node)) + shift * spacing;
            *point = [x, point[1], z];
        }
    }
}

/// Rounds a line in plan. Its ends and its heights stay.
pub(crate) fn smooth(points: &mut [[f64; 3]], spacing: [f64; 2]) {
    let start = points.to_vec();
    for _ in 0..SMOOTHING {
        let mut before = points[0];
        for index in 1..points.len() - 1 {
            let (here, after) = (points[index], points[index + 1]);
            let [x, z] = array::from_fn(|axis| {
                let (a, max_shift) = (2 * axis, MAX_SHIFT * spacing[axis]);
                let mean = here[a] + ((before[a] - here[a]) + (after[a] - here[a])) / 4.0;
                clamp(mean, start[index][a] - max_shift, start[index][a] + max_shift)
            });
            (before, points[index]) = (here, [x, here[1], z]);
        }
    }
}
