//! Shares a planet out among its charts, so that no river crosses from one to another.
//!
//! 1. Basins whose long rivers pass close by each other are joined, since no border fits between them.
//! 2. Each landmass goes to as few charts as will hold it: again and again, the chart that holds most of what
//!    is left takes all the basins that it holds. So most borders lie at sea.
//! 3. From the longest down, each trunk claims the nodes round it. One that meets another chart's claim is cut
//!    off there. What is lost is a short headwater, which finer levels grow again.

use super::chart::{CHARTS, Chart};
use super::cube_lattice::CubeLattice;
use super::drainage::Drainage;
use crate::endless::trunk_network::Profiles;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use cuesta_noise_core::math::{max, min};

/// A chart holds a basin that lies within 55° of its centre, and this is the cosine. Derived: the six on the
/// cube's faces then cover the sphere.
pub(super) const HOLDS: f32 = 0.573;
/// Basins are joined only if some chart has them all within 75°.
const HOLDS_JOINED: f32 = 0.259;
/// A river is long from this many steps below its source. A shorter one may be cut off at a border.
/// Chosen to be well under 11, which is how many of these cells the next level's streams can grow
/// back.
const LONG_STEPS: u32 = 7;
/// A chart's territory runs this many steps out to sea, which keeps borders off its coasts. Tuned by eye.
const COASTAL_STEPS: u8 = 4;
/// In place of a chart's number.
const UNCLAIMED: u8 = u8::MAX;

pub(super) struct Partition {
    /// The chart of each node.
    pub(super) owners: Vec<u8>,
    /// The nodes that keep the trunk to their receiver.
    pub(super) trunks: Vec<u32>,
}

/// One basin, or several that are joined.
struct Basin {
    /// The basin that it has been joined to, or its own number.
    parent: usize,
    nodes: usize,
    /// For each chart, the cosine of the angle from its centre to the furthest node.
    fits: [f32; CHARTS],
    chart: u8,
}

struct Basins {
    all: Vec<Basin>,
    /// The basin of each node on land.
    numbers: Vec<u32>,
}

impl Partition {
    pub(super) fn new(
        lattice: &CubeLattice,
        charts: &[Chart; CHARTS],
        is_sea: &[bool],
        (drainage, profiles): (&Drainage, &Profiles),
    ) -> Self {
        let mut lengths = vec![0; lattice.len()];
        for (node, receiver) in drainage.links() {
            lengths[receiver] = max(lengths[receiver], lengths[node] + 1);
        }
        let mut trunks = drainage.order.clone();
        trunks.retain(|&node| profiles.is_trunk(node as usize));
        // So each comes after its receiver.
        trunks.sort_unstable_by_key(|&node| (Reverse(lengths[node as usize]), node));

        let mut basins = Basins::new(lattice, charts, drainage);
        let is_long = |node: usize| lengths[node] >= LONG_STEPS && drainage.receiver(node) != node;
        for node in trunks.iter().map(|&node| node as usize).take_while(|&node| is_long(node)) {
            for other in lattice.neighbours.within(node, 2) {
                if is_long(other) && lengths[other] >= lengths[node] {
                    basins.join(node, other);
                }
            }
        }

        let mut owners: Vec<u8> = (0..lattice.len()).map(|node| lattice.face(node) as u8).collect();
        let land = (0..lattice.len()).filter(|&node| !is_sea[node]);
        let from_land = lattice.neighbours.steps_from(land.clone(), 2, |_, _| {});
        let is_near_land = from_land.iter().map(|&steps| steps < 2).collect();
        for mut landmass in lattice.neighbours.components(is_near_land) {
            landmass.retain(|&node| !is_sea[node as usize]);
            basins.choose_charts(&landmass);
            for node in landmass.into_iter().map(|node| node as usize) {
                owners[node] = basins.all[basins.of(node)].chart;
            }
        }
        let charts_of_basins = owners.clone();
        let spread = |node: usize, from: usize| owners[node] = owners[from];
        lattice.neighbours.steps_from(land, COASTAL_STEPS + 1, spread);

        let (mut claims, mut is_kept) =
            (vec![UNCLAIMED; lattice.len()], vec![false; lattice.len()]);
        trunks.retain(|&node| {
            let (node, receiver) = (node as usize, drainage.receiver(node as usize));
            let (chart, wanted) = (charts_of_basins[node], needed(lattice, is_sea, drainage, node));
            let is_mouth = drainage.receiver(receiver) == receiver;
            is_kept[node] = (is_mouth || is_kept[receiver])
                && wanted.iter().all(|&near| [UNCLAIMED, chart].contains(&claims[near]));
            for near in wanted.into_iter().filter(|_| is_kept[node]) {
                (claims[near], owners[near]) = (chart, chart);
            }
            is_kept[node]
        });
        Self { owners, trunks }
    }

    /// The trunks that are left if the nodes get other `owners`. One is cut off where it loses a node
    /// that it has claimed.
    pub(super) fn trunks_under(
        &self,
        owners: &[u8],
        lattice: &CubeLattice,
        is_sea: &[bool],
        drainage: &Drainage,
    ) -> Vec<u32> {
        let (mut trunks, mut is_lost) = (self.trunks.clone(), vec![false; lattice.len()]);
        if owners != self.owners {
            trunks.retain(|&node| {
                let node = node as usize;
                let has_moved = |near: &usize| owners[*near] != self.owners[*near];
                is_lost[node] = is_lost[drainage.receiver(node)]
                    || needed(lattice, is_sea, drainage, node).iter().any(has_moved);
                !is_lost[node]
            });
        }
        trunks
    }
}

/// The nodes that a trunk's chart must own: those round it, and round any mouth or lake that it ends in.
fn needed(lattice: &CubeLattice, is_sea: &[bool], drainage: &Drainage, node: usize) -> Vec<usize> {
    let (receiver, mut nodes) = (drainage.receiver(node), lattice.neighbours.within(node, 1));
    if drainage.receiver(receiver) == receiver {
        nodes.extend(lattice.neighbours.within(receiver, if is_sea[receiver] { 1 } else { 2 }));
    }
    nodes
}

impl Basins {
    fn new(lattice: &CubeLattice, charts: &[Chart; CHARTS], drainage: &Drainage) -> Self {
        let (mut all, mut numbers) = (Vec::<Basin>::new(), vec![u32::MAX; lattice.len()]);
        for (node, receiver) in drainage.links().rev() {
            if numbers[receiver] == u32::MAX {
                numbers[receiver] = all.len() as u32;
                let (parent, fits) = (all.len(), [1.0; CHARTS]);
                all.push(Basin { parent, nodes: 0, fits, chart: UNCLAIMED });
            }
            numbers[node] = numbers[receiver];
            let (basin, direction) = (&mut all[numbers[node] as usize], lattice.direction(node));
            basin.nodes += 1;
            for (fit, chart) in basin.fits.iter_mut().zip(charts) {
                *fit = min(*fit, direction.dot(chart.centre) as f32);
            }
        }
        Self { all, numbers }
    }

    /// The number of the basin that speaks for a node's.
    fn of(&self, node: usize) -> usize {
        let mut number = self.numbers[node] as usize;
        while self.all[number].parent != number {
            number = self.all[number].parent;
        }
        number
    }

    /// Joins the basins of two nodes, if a chart can hold both.
    fn join(&mut self, first: usize, second: usize) {
        let mut pair = [self.of(first), self.of(second)];
        pair.sort_unstable_by_key(|&number| (self.all[number].nodes, number));
        let [small, large] = pair;
        let fits: [f32; CHARTS] = core::array::from_fn(|chart| {
            min(self.all[small].fits[chart], self.all[large].fits[chart])
        });
        if small != large && fits.iter().any(|&fit| fit >= HOLDS_JOINED) {
            self.all[small].parent = large;
            self.all[large].nodes += self.all[small].nodes;
            self.all[large].fits = fits;
        }
    }

    /// Gives a chart to each basin of a landmass. Of charts that are as good, the first wins.
    fn choose_charts(&mut self, landmass: &[u32]) {
        let mut left: Vec<usize> = landmass.iter().map(|&node| self.of(node as usize)).collect();
        left.sort_unstable();
        left.dedup();
        left.retain(|&number| self.all[number].chart == UNCLAIMED);
        while let Some(&first) = left.first() {
            let held = |chart: usize| -> usize {
                let basins = left.iter().map(|&number| &self.all[number]);
                basins.filter(|basin| basin.fits[chart] >= HOLDS).map(|basin| basin.nodes).sum()
            };
            let fits = self.all[first].fits;
            let (chart, least_fit) = match best(held) {
                chart if held(chart) > 0 => (chart, HOLDS),
                // What is left is too wide for any, and takes the one that it fits best.
                _ => (best(|chart| fits[chart]), fits[best(|chart| fits[chart])]),
            };
            left.retain(|&number| {
                let basin = &mut self.all[number];
                if basin.fits[chart] >= least_fit {
                    basin.chart = chart as u8;
                }
                basin.chart == UNCLAIMED
            });
        }
    }
}

/// The first chart of the highest score.
pub(super) fn best<T: PartialOrd>(score: impl Fn(usize) -> T) -> usize {
    let scores = (0..CHARTS).map(|chart| (score(chart), chart));
    scores.reduce(|a, b| if b.0 > a.0 { b } else { a }).map_or(0, |(_, chart)| chart)
}
