//! Leads a drawn river on from the end of its line, or a drawn lake's water out, to where it can run off.

use super::floors::LEAST_GRADE;
use super::{Carved, Carver, Stretch};
use crate::Drainage;
use alloc::collections::{BTreeMap, BinaryHeap};
use alloc::vec::Vec;
use core::cmp::Reverse;
use cuesta_noise_core::NoiseFn;
use cuesta_noise_core::math::max;
use glam::DVec2;

/// A step that cuts this many metres deep costs twice as much as a free one. Tuned by eye.
const DEAR_CUT: f32 = 3.0;
/// The cheapest ground costs this share of the usual. Tuned by eye.
const LEAST_TOLL: f32 = 0.15;
/// The most nodes that the search for a way on visits. Chosen to bound its time and memory.
const MOST_SEARCHED: usize = 1 << 20;
/// A lake stays closed if its outlet would cost more than this many metres of free steps. Tuned by eye.
const DEAREST_OUTLET: f32 = 40_000.0;
/// A river's heading counts for the first of these times its width, plus the second times a cell. Tuned by eye.
const HEADING_REACH: [f32; 2] = [12.0, 20.0];
/// Just behind the end of its line, steps are dearer by this many times. Tuned by eye.
const TURNING_BACK: f32 = 60.0;

/// The way that a river runs at the end of its line. It would otherwise double back along its own valley.
#[derive(Clone, Copy)]
pub(super) struct Heading {
    end: DVec2,
    direction: DVec2,
    /// The metres from the end within which it counts.
    reach: f32,
}

impl Heading {
    /// How many times dearer it makes a step at a position.
    fn toll(self, position: DVec2) -> f32 {
        let metres = max(position.distance(self.end), 1e-9);
        let behind = (0.5 - 0.5 * (position - self.end).dot(self.direction) / metres) as f32;
        1.0 + TURNING_BACK * behind * behind * behind * max(1.0 - metres as f32 / self.reach, 0.0)
    }
}

impl Carver<'_> {
    /// That of a stretch, over its last few widths.
    pub(super) fn heading(&self, stretch: &Stretch) -> Heading {
        let last = stretch.nodes.len() - 1;
        let reach = HEADING_REACH[0] * 2.0 * stretch.nodes[last].1 + HEADING_REACH[1] * self.cell();
        let earlier = last.saturating_sub((reach / self.cell() / 2.0) as usize);
        let [from, end] =
            [earlier, last].map(|it| DVec2::from(self.lattice.position(stretch.nodes[it].0)));
        Heading { end, direction: (end - from) / max(end.distance(from), 1e-9), reach }
    }

    /// The cheapest nodes from any of `starts`, where the water is at `level`, to one from which it runs off. This is
    /// Dijkstra's search, in which a step pays for the ground that it must cut. A lake has no `heading`, and gets
    /// no nodes if all ways are too dear.
    pub(super) fn way_on(
        &self,
        starts: &[usize],
        level: f32,
        heading: Option<Heading>,
        drainage: &Drainage,
        carved: &Carved,
    ) -> Vec<usize> {
        let (lengths, fall) =
            (self.lattice.lengths(), LEAST_GRADE * self.lattice.cell_side() as f32);
        // The bits of a cost, a node, the one before it, and the steps so far.
        let mut queue: BinaryHeap<_> =
            starts.iter().map(|&it| Reverse((0, it, it, 0_u32))).collect();
        let most_cost = if heading.is_some() { f32::MAX } else { DEAREST_OUTLET };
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
                    let position = self.lattice.position(other);
                    let toll =
                        1.0 + self.tolls.iter().map(|it| 2.0 * it.sample(position)).sum::<f32>();
                    let rate = (1.0 + cut / DEAR_CUT)
                        * max(toll * toll * toll, LEAST_TOLL)
                        * heading.map_or(1.0, |it| it.toll(position.into()));
                    let cost = cost + lengths[usize::from(step)] * rate;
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
}
