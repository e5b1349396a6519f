//! The steps that a route is made of, and what each costs.
//!
//! With only eight neighbours, a road could climb at only eight angles to a slope. So a move is any step of up to four
//! cells each way whose two parts are coprime (Galin et al. 2010). That leaves gaps of 14° beside
//! the axes, too wide to traverse a steep slope gently, so a few longer steps fill them. There are 64 in all. One that
//! would end over a river is repeated until it is across, and is a bridge.
//!
//! Costs are in metres of level road. For a move of length L that rises by Δh, where g is the greatest grade:
//!
//! ```text
//! L · (1 + toll + earth + CLIMB · (Δh / gL)²)  +  EXCESS · max(0, |Δh| / g − planned · L)  +  its bridge
//! ```
//!
//! Ground that is too steep is dear but not forbidden, since a road can be cut through it. A hairpin could not turn
//! on a slope otherwise.

use super::corridor::Corridor;
use alloc::vec::Vec;
use cuesta_noise_core::math::{max, min};

/// The most cells that an ordinary move covers along either axis. Chosen: each cell more adds many headings.
const REACH: i32 = 4;
/// The lengths of the steps that go one cell aside. Derived: with them, headings are about 8° apart at most.
const LONG_STEPS: [i32; 2] = [6, 12];
pub(super) const HEADINGS: usize = 64;
/// Whole numbers of cost in a metre. Whole numbers add up the same in any order.
const UNITS: f64 = 16.0;

// The weights were all tuned by eye, on hills and mountains of fractal noise.

/// What the greatest grade adds to each metre.
const CLIMB: f64 = 0.6;
/// How many times dearer it is to cut through a rise than to wind up it.
const EXCESS: f64 = 10.0;
/// What a metre of cut or fill adds to each metre.
const EARTH: f64 = 1.0;
/// What a metre of bridge costs, and what it costs to have one at all.
const BRIDGE: [f64; 2] = [6.0, 120.0];
/// What a metre of bridge costs besides, times the square of the cosine of its angle with the river.
const SKEW: f64 = 60.0;
/// The greatest such cosine: a bridge is within 30° of square.
const MOST_SKEW: f64 = 0.5;
/// The share of its cost that a move has on an existing road.
const ON_ROAD: f64 = 0.3;
/// What a turn costs for each radian, and for each unit of ∫ curvature² ds.
const TURN: [f64; 2] = [12.0, 250.0];
/// The sharpest turn between two moves. Derived: just over the 45° between the shortest ones.
const SHARPEST: f64 = 0.8;
/// The least stride in looking for a river, in metres. Derived: a river and its setbacks are over 6 m wide.
const LEAST_STRIDE: f64 = 2.0;

pub(super) struct Moves<'a, const D: usize> {
    corridor: &'a Corridor<D>,
    /// The share of the greatest grade that may be used at no extra cost.
    planned: f64,
    steps: Vec<[i32; 2]>,
    /// For each heading, those that may follow it, and what the turn costs.
    pub(super) turns: Vec<Vec<(usize, u32)>>,
}

impl<'a, const D: usize> Moves<'a, D> {
    pub(super) fn new(corridor: &'a Corridor<D>, planned: f64) -> Self {
        let coprime =
            |&[x, z]: &[i32; 2]| (2..=REACH).all(|factor| x % factor != 0 || z % factor != 0);
        let mut steps: Vec<[i32; 2]> = (-REACH..=REACH)
            .flat_map(|z| (-REACH..=REACH).map(move |x| [x, z]))
            .filter(coprime)
            .collect();
        for (long, aside) in LONG_STEPS.into_iter().flat_map(|long| [(long, 1), (long, -1)]) {
            steps.extend([[long, aside], [-long, aside], [aside, long], [aside, -long]]);
        }
        let turn = |a: [i32; 2], b: [i32; 2]| {
            let (cross, dot) = (a[0] * b[1] - a[1] * b[0], a[0] * b[0] + a[1] * b[1]);
            let angle = libm::atan2(cross.abs().into(), dot.into());
            let length = (cells(a) + cells(b)) / 2.0 * corridor.cell;
            (angle <= SHARPEST).then(|| whole(angle * (TURN[0] + TURN[1] * angle / length)))
        };
        let turns_from = |&a: &[i32; 2]| {
            (0..HEADINGS).filter_map(|next| Some((next, turn(a, steps[next])?))).collect()
        };
        Self { corridor, planned, turns: steps.iter().map(turns_from).collect(), steps }
    }

    /// Where a move from a dry node ends, and how many steps that is.
    #[inline]
    pub(super) fn end(&self, from: usize, heading: usize) -> Option<(usize, i32)> {
        let (corridor, step) = (self.corridor, self.steps[heading]);
        let (mut to, mut repeats) = (corridor.neighbour(from, step)?, 1);
        while corridor.nodes[to].to_river < 0.0 {
            if f64::from(repeats - 1) * cells(step) * corridor.cell > corridor.params.longest_bridge
            {
                return None;
            }
            (to, repeats) = (corridor.neighbour(to, step)?, repeats + 1);
        }
        Some((to, repeats))
    }

    /// What a move costs, if it is allowed. It is the same in both directions.
    pub(super) fn cost(
        &self,
        from: usize,
        heading: usize,
        (to, repeats): (usize, i32),
    ) -> Option<u32> {
        let step = self.steps[heading].map(|part| part * repeats);
        let (from, to, step) =
            if from < to { (from, to, step) } else { (to, from, step.map(|part| -part)) };
        let Corridor { nodes, cell, params, size, .. } = self.corridor;
        let (length, rise) = (cells(step) * cell, nodes[to].height - nodes[from].height);
        if nodes[from].lake || nodes[to].lake {
            return None;
        }

        // Each row or column that the move crosses, it crosses between two nodes.
        let strides = [1, size[0]];
        let (major, minor) = if step[0].abs() >= step[1].abs() { (0, 1) } else { (1, 0) };
        let count = step[major].abs();
        let mut tolls = (nodes[from].toll + nodes[to].toll) / 2.0;
        let mut on_road = f64::from(u8::from(nodes[from].road) + u8::from(nodes[to].road)) / 2.0;
        for crossing in 1..count {
            let aside = crossing * step[minor].abs();
            let sideways = step[minor].signum() * strides[minor];
            let index = from as i32
                + crossing * step[major].signum() * strides[major]
                + aside / count * sideways;
            let (a, b) = (&nodes[index as usize], &nodes[(index + sideways) as usize]);
            if a.lake || b.lake {
                return None;
            }
            let share = f64::from(aside % count) / f64::from(count);
            let nearer = if share < 0.5 { a } else { b };
            on_road += f64::from(u8::from(nearer.road));
            if nearer.to_river >= 0.0 {
                let level = nodes[from].height + rise * f64::from(crossing) / f64::from(count);
                tolls +=
                    nearer.toll + EARTH * (a.height + (b.height - a.height) * share - level).abs();
            }
        }

        let needed = rise.abs() / params.max_grade;
        let steepness = min(1.0, needed / length);
        let cost = length * (1.0 + tolls / f64::from(count) + CLIMB * steepness * steepness)
            + EXCESS * max(0.0, needed - self.planned * length)
            + self.bridge(from, to)?;
        Some(whole(cost * (1.0 - (1.0 - ON_ROAD) * on_road / f64::from(count))))
    }

    /// What the part of a move that is over rivers costs, unless it is too long or too skew.
    fn bridge(&self, from: usize, to: usize) -> Option<f64> {
        let (corridor, [a, b]) = (self.corridor, [from, to].map(|end| &self.corridor.nodes[end]));
        let length = (b.place - a.place).length();
        let (mut metres, mut span, mut cost) = (a.to_river, 0.0, 0.0);
        while metres < length - b.to_river {
            let direction = (b.place - a.place) / length;
            let (to_river, flow) =
                corridor.river_at(corridor.datum.project(a.place + direction * metres));
            if to_river < 0.0 {
                let skew = direction.dot(flow).abs();
                span += LEAST_STRIDE;
                if skew > MOST_SKEW || span > corridor.params.longest_bridge {
                    return None;
                }
                cost += LEAST_STRIDE * (BRIDGE[0] + SKEW * skew * skew);
            }
            metres += max(to_river, LEAST_STRIDE);
        }
        Some(if span > 0.0 { cost + BRIDGE[1] } else { 0.0 })
    }
}

fn cells([x, z]: [i32; 2]) -> f64 {
    libm::sqrt(f64::from(x) * f64::from(x) + f64::from(z) * f64::from(z))
}

fn whole(metres: f64) -> u32 {
    (metres * UNITS + 0.5) as u32
}
