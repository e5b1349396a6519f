//! The floors of drawn rivers' valleys, and how they are kept open while a bounded map is eroded.
//!
//! A coarse level cannot see a narrow valley, and its uplift and sediment would close it. The river would then have to
//! be cut again at the end, as a trough with smooth walls. So after each step of each level, the river is made to run
//! downhill again, and its floor is planed. It is still free to sink with the land. Its walls get the same spurs and
//! gullies as any others.

use crate::flow_lattice::FlowLattice;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use cuesta_noise_core::math::{clamp, lerp, max, min, smoothstep};
use cuesta_noise_core::{Error, NoiseFn, Perlin, Seed};
use glam::DVec2;

/// The least gradient of a river. Tuned by eye.
pub(super) const LEAST_GRADE: f32 = 3e-4;
/// The most that a floor rises towards the valley's walls. Tuned by eye.
pub(super) const FLOOR_GRADE: f32 = 0.03;
/// A floor reaches beyond its river's edge by up to the first times the river's half width, plus the second times a
/// cell. Tuned by eye.
const BROADEST: [f32; 2] = [3.5, 2.0];
/// The wavelength of a floor's edge, over that breadth. Tuned by eye.
const EDGE_WAVELENGTH: f32 = 4.0;

/// A river of this gradient has no floor. Tuned by eye.
const GORGE_GRADIENT: f32 = 0.06;
/// A floor opens out over this many times its breadth from the river's source. Tuned by eye.
const HEAD: f32 = 6.0;
/// Distances from a river are measured to links that are this many times shorter than they are, or else to every link. Chosen
/// to bound the work beside a wide river.
const LINKS_IN_REACH: f32 = 6.0;

/// A point of a river that has been carved.
#[derive(Clone, Copy)]
pub(super) struct Station {
    pub(super) position: [f64; 2],
    pub(super) surface: f32,
    pub(super) half_width: f32,
}

/// A stretch of river that has been carved.
pub(in crate::eroder) struct Valley {
    pub(super) stations: Vec<Station>,
    /// The map's node of the last.
    pub(super) last_node: usize,
    /// The height that it may not sink below.
    base_level: f32,
    /// The most metres from its water to the edge of its floor.
    breadth: f32,
    /// The share of that which each station may have.
    openness: Vec<f32>,
    edge: Perlin<2>,
    /// The position of the map's first node. The levels' lattices count from there.
    corner: DVec2,
}

/// What a node has of the nearest point of a river.
#[derive(Clone, Copy)]
pub(super) struct Beside {
    pub(super) metres: f32,
    pub(super) surface: f32,
    pub(super) half_width: f32,
    /// The nearest station that is not downstream of that point.
    station: usize,
}

/// A [`Valley`] on the lattice of one level.
pub(in crate::eroder) struct Floor<'a> {
    valley: &'a Valley,
    /// The node of each station.
    line: Vec<usize>,
    /// The station of each node of the floor, that node, and its height above the water. They are in order.
    sides: Vec<(usize, usize, f32)>,
    /// The least fall from one node to the next.
    fall: f32,
}

impl Valley {
    pub(super) fn new(
        stations: Vec<Station>,
        last_node: usize,
        base_level: f32,
        map: &FlowLattice,
        seed: Seed,
    ) -> Result<Self, Error> {
        let breadth = BROADEST[0] * stations[0].half_width + BROADEST[1] * map.cell_side() as f32;
        let edge = Perlin::new(seed.named("floors"), f64::from(EDGE_WAVELENGTH * breadth))?;
        let (step, last) = (map.cell_side() as f32, stations.len() - 1);
        let window = (breadth / step) as usize;
        let openness = |index: usize| {
            let [upper, lower] = [index.saturating_sub(window), min(index + window, last)];
            let fall = stations[upper].surface - stations[lower].surface;
            let gradient = fall / (max(lower - upper, 1) as f32 * step);
            smoothstep(1.0 - gradient / GORGE_GRADIENT)
                * smoothstep(index as f32 * step / (HEAD * breadth))
        };
        let openness = (0..=last).map(openness).collect();
        Ok(Self {
            stations,
            last_node,
            base_level,
            breadth,
            openness,
            edge,
            corner: map.position(0).into(),
        })
    }

    /// The nodes of a `lattice` over the map that are within some `metres` of the water's edge.
    pub(super) fn beside(&self, lattice: &FlowLattice, metres: f32) -> BTreeMap<usize, Beside> {
        let (spacing, last) = (DVec2::from(lattice.spacing), self.stations.len() - 1);
        let cells = (self.stations[0].half_width + metres) / lattice.cell_side() as f32;
        let stride = max((cells / LINKS_IN_REACH) as usize, 1);
        let mut found: BTreeMap<usize, Beside> = BTreeMap::new();
        for first in (0..max(last, 1)).step_by(stride) {
            let next = min(first + stride, last);
            let (upper, lower) = (self.stations[first], self.stations[next]);
            let [from, to] = [upper, lower].map(|it| DVec2::from(it.position) - self.corner);
            let radius = max(upper.half_width, lower.half_width) + metres;
            let [columns, rows] = [0, 1].map(|a| {
                let index = |at: f64| (at / spacing[a]) as usize;
                let end = index(max(from[a], to[a]) + f64::from(radius)) + 1;
                index(min(from[a], to[a]) - f64::from(radius))..min(end, lattice.size[a])
            });
            for (x, z) in rows.flat_map(|z| columns.clone().map(move |x| (x, z))) {
                let offset = DVec2::new(x as f64, z as f64) * spacing - from;
                let share = offset.dot(to - from) / max(from.distance_squared(to), 1e-12);
                let share = clamp(share, 0.0, 1.0);
                let ours = Beside {
                    metres: offset.distance((to - from) * share) as f32,
                    surface: lerp(upper.surface, lower.surface, share as f32),
                    half_width: lerp(upper.half_width, lower.half_width, share as f32),
                    station: first + (share * (next - first) as f64) as usize,
                };
                if ours.metres <= ours.half_width + metres {
                    let known = found.entry(z * lattice.size[0] + x).or_insert(ours);
                    *known = if ours.metres < known.metres { ours } else { *known };
                }
            }
        }
        found
    }

    /// The nodes of its floor, and those up to some `metres` beyond, each with how far beyond it is.
    pub(super) fn floor(
        &self,
        lattice: &FlowLattice,
        metres: f32,
    ) -> impl Iterator<Item = (usize, Beside, f32)> {
        let near = self.beside(lattice, self.breadth + metres).into_iter();
        let measured = near.map(move |(node, beside)| {
            let sample = DVec2::from(lattice.sample(node).map(|index| index as f64));
            let position = self.corner + sample * DVec2::from(lattice.spacing);
            let share = self.openness[beside.station]
                * smoothstep(0.35 + 1.2 * self.edge.sample(position.to_array()));
            (node, beside, max(beside.metres - beside.half_width - self.breadth * share, 0.0))
        });
        measured.filter(move |it| it.2 <= metres)
    }

    /// It on a level's `lattice`. The floor leaves out the nodes that are `flooded`.
    pub(in crate::eroder) fn on(
        &self,
        lattice: &FlowLattice,
        flooded: Option<&[f32]>,
    ) -> Floor<'_> {
        let node = |station: &Station| {
            let cells =
                (DVec2::from(station.position) - self.corner) / DVec2::from(lattice.spacing);
            let [x, z] = [0, 1].map(|a| min(libm::round(cells[a]) as usize, lattice.size[a] - 1));
            z * lattice.size[0] + x
        };
        let line: Vec<usize> = self.stations.iter().map(node).collect();
        let dry = self.floor(lattice, 0.0).filter(|it| flooded.is_none_or(|all| all[it.0] == 0.0));
        let on_line: BTreeSet<usize> = line.iter().copied().collect();
        let sides = dry.filter(|it| !on_line.contains(&it.0));
        let mut sides: Vec<_> =
            sides.map(|(node, it, _)| (it.station, node, FLOOR_GRADE * it.metres)).collect();
        sides.sort_by_key(|&(station, node, _)| (station, node));
        Floor { valley: self, line, sides, fall: LEAST_GRADE * lattice.cell_side() as f32 }
    }
}

impl Floor<'_> {
    /// Lowers the river until it runs downhill, and is nowhere higher than it was carved, or than its floor. A stream
    /// could otherwise run along beside it. The floor then follows the river.
    pub(in crate::eroder) fn keep_open(&self, sea: f32, heights: &mut [f32]) {
        let (mut water, mut above, mut rest) = (f32::MAX, usize::MAX, &self.sides[..]);
        for (index, (&node, station)) in self.line.iter().zip(&self.valley.stations).enumerate() {
            let sides;
            (sides, rest) = rest.split_at(rest.partition_point(|side| side.0 <= index));
            let land = sides.iter().map(|side| heights[side.1]).filter(|&height| height > sea);
            let fall = if node == above { 0.0 } else { self.fall };
            water = land.fold(min(min(water - fall, station.surface), heights[node]), min);
            water = max(water, self.valley.base_level);
            (heights[node], above) = (water, node);
            for &(_, side, rise) in sides {
                heights[side] = min(heights[side], water + rise);
            }
        }
    }
}
