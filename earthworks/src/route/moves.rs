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
//! L · (1 + toll + earth + CLIMB₀ · |Δh| / gL + CLIMB₁ · (Δh / gL)²)  +  EXCESS · max(0, |Δh| / g − planned · L)  +  its bridge
//! ```
//!
//! Ground that is too steep is dear but not forbidden, since a road can be cut through it. A hairpin could not turn
//! on a slope otherwise.

use super::corridor::Corridor;
use crate::datum::unit;
use alloc::vec::Vec;
use core::f64::consts::TAU;
use cuesta_noise_core::math::{max, min};

/// The most cells that an ordinary move covers along either axis. Chosen: each cell more adds many headings.
const REACH: i32 = 4;
/// The lengths of the steps that go one cell aside. Derived: with them, headings are about 8° apart at most.
const LONG_STEPS: [i32; 2] = [6, 12];
pub(super) const HEADINGS: usize = 64;
/// Whole numbers of cost in a metre. Whole numbers add up the same in any order.
const UNITS: f64 = 16.0;

// The weights were all tuned by eye, on hills and mountains of fractal noise.

/// What the greatest grade adds to each metre: in proportion to the grade, and to its square.
const CLIMB: [f64; 2] = [0.5, 0.3];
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
/// No part of a move is further than this many cells from the nodes beside it. Derived: half a diagonal, and half a side.
const STRAY: f64 = 1.21;
/// The least stride in looking for a river, in metres. Derived: a river and its setbacks are over 8 m wide.
const LEAST_STRIDE: f64 = 2.0;

/// What the nodes beside a move have.
struct Along {
    /// Their mean toll, with that for the move's cut and fill.
    toll: f64,
    /// The share of them that are on roads.
    on_road: f64,
    /// The least of their metres to a river.
    to_river: f64,
}

pub(super) struct Moves<'a> {
    corridor: &'a Corridor<'a>,
    /// The share of the greatest grade that may be used at no extra cost.
    planned: f64,
    /// The least share of its cost that a move can have.
    discount: f64,
    /// Each heading's step and its metres, in order round the compass.
    steps: Vec<([i32; 2], f64)>,
    /// For each heading, those that may follow it, and what the turn costs.
    pub(super) turns: Vec<Vec<(usize, u32)>>,
}

impl<'a> Moves<'a> {
    pub(super) fn new(corridor: &'a Corridor<'a>, planned: f64) -> Self {
        let coprime =
            |&[x, z]: &[i32; 2]| (2..=REACH).all(|factor| x % factor != 0 || z % factor != 0);
        let mut steps: Vec<[i32; 2]> = (-REACH..=REACH)
            .flat_map(|z| (-REACH..=REACH).map(move |x| [x, z]))
            .filter(coprime)
            .collect();
        for (long, aside) in LONG_STEPS.into_iter().flat_map(|long| [(long, 1), (long, -1)]) {
            steps.extend([[long, aside], [-long, aside], [aside, long], [aside, -long]]);
        }
        let bearing = |[x, z]: [i32; 2]| libm::atan2(z.into(), x.into());
        steps.sort_by(|&a, &b| bearing(a).total_cmp(&bearing(b)));
        let bearings: Vec<f64> = steps.iter().map(|&step| bearing(step)).collect();
        let steps: Vec<_> = steps.iter().map(|&step| (step, cells(step) * corridor.cell)).collect();
        let turn = |a: usize, b: usize| {
            let angle = (bearings[a] - bearings[b]).abs();
            let (angle, length) = (min(angle, TAU - angle), (steps[a].1 + steps[b].1) / 2.0);
            (angle <= SHARPEST).then(|| (b, whole(angle * (TURN[0] + TURN[1] * angle / length))))
        };
        let turns_from = |a: usize| (0..HEADINGS).filter_map(|b| turn(a, b)).collect();
        let discount = if corridor.roads.is_empty() { 1.0 } else { ON_ROAD };
        Self { corridor, planned, discount, turns: (0..HEADINGS).map(turns_from).collect(), steps }
    }

    /// Where a move from the dry node at a column and row ends, and how many steps that is.
    #[inline]
    pub(super) fn end(&self, [x, z]: [i32; 2], heading: usize) -> Option<(usize, i32)> {
        let (corridor, ([east, south], length)) = (self.corridor, self.steps[heading]);
        let mut repeats = 1;
        loop {
            let to = corridor.node_at([x + east * repeats, z + south * repeats])?;
            if corridor.nodes[to].to_river >= 0.0 {
                return (!corridor.nodes[to].blocked).then_some((to, repeats));
            }
            if f64::from(repeats - 1) * length > corridor.params.longest_bridge {
                return None;
            }
            repeats += 1;
        }
    }

    /// What a move costs, if it is allowed. It is the same in both directions. One that clearly costs more than
    /// `budget` counts as forbidden, which spares most moves a closer look.
    #[inline]
    pub(super) fn cost(
        &self,
        from: usize,
        heading: usize,
        (to, repeats): (usize, i32),
        budget: u32,
    ) -> Option<u32> {
        let (nodes, (step, length)) = (&self.corridor.nodes, self.steps[heading]);
        let length = length * f64::from(repeats);
        let needed = (nodes[to].height - nodes[from].height).abs() / self.corridor.params.max_grade;
        let steepness = min(1.0, needed / length);
        let climb = length * (1.0 + steepness * (CLIMB[0] + CLIMB[1] * steepness))
            + EXCESS * max(0.0, needed - self.planned * length);
        if whole(climb * self.discount) > budget {
            return None;
        }
        let (from, to, times) = if from < to { (from, to, repeats) } else { (to, from, -repeats) };
        let Along { toll, on_road, to_river } =
            self.along(from, to, step.map(|part| part * times))?;
        let (cost, share) = (climb + length * toll, 1.0 - (1.0 - ON_ROAD) * on_road);
        if to_river > STRAY * self.corridor.cell {
            return Some(whole(cost * share));
        }
        // Long steps are for slopes. Near a river, shorter ones do as well, and are far quicker to check.
        if whole(cost * share) > budget || step[0].abs().max(step[1].abs()) > REACH {
            return None;
        }
        Some(whole((cost + self.bridge(from, to, length)?) * share))
    }

    fn along(&self, from: usize, to: usize, step: [i32; 2]) -> Option<Along> {
        let (nodes, strides) = (&self.corridor.nodes, [1, self.corridor.size[0]]);
        let (major, minor) = if step[0].abs() >= step[1].abs() { (0, 1) } else { (1, 0) };
        let [forwards, sideways] = [major, minor].map(|axis| step[axis].signum() * strides[axis]);
        let (count, each) = (step[major].abs(), 1.0 / f64::from(step[major].abs()));
        let rise = (nodes[to].height - nodes[from].height) * each;
        let mut tolls = (nodes[from].toll + nodes[to].toll) / 2.0;
        let mut on_road = f64::from(u8::from(nodes[from].road) + u8::from(nodes[to].road)) / 2.0;

        let mut to_river = min(nodes[from].to_river, nodes[to].to_river);

        // Each row or column that the move crosses, it crosses between two nodes.
        let (mut index, mut aside) = (from as i32, 0);
        for crossing in 1..count {
            (index, aside) = (index + forwards, aside + step[minor].abs());
            if aside >= count {
                (index, aside) = (index + sideways, aside - count);
            }
            let (a, b) = (&nodes[index as usize], &nodes[(index + sideways) as usize]);
            if a.blocked || b.blocked {
                return None;
            }
            let share = f64::from(aside) * each;
            let nearer = if share < 0.5 { a } else { b };
            on_road += f64::from(u8::from(nearer.road));
            to_river = min(to_river, nearer.to_river);
            if nearer.to_river >= 0.0 {
                let level = nodes[from].height + rise * f64::from(crossing);
                tolls +=
                    nearer.toll + EARTH * (a.height + (b.height - a.height) * share - level).abs();
            }
        }
        Some(Along { toll: tolls * each, on_road: on_road * each, to_river })
    }

    /// What the part of a move that is over rivers costs, unless it is too long or too skew.
    fn bridge(&self, from: usize, to: usize, length: f64) -> Option<f64> {
        let (corridor, [a, b]) = (self.corridor, [from, to].map(|end| &self.corridor.nodes[end]));
        let (mut metres, mut span, mut cost) = (a.to_river, 0.0, 0.0);
        while metres < length - b.to_river {
            let direction = unit(b.place - a.place);
            let (to_river, flow) =
                corridor.river_at(corridor.rivers.project(a.place + direction * metres));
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

pub(super) fn whole(metres: f64) -> u32 {
    (metres * UNITS + 0.5) as u32
}
