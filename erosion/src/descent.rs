//! The neighbour that each node drains to: its receiver.
//!
//! Taking the steepest of eight makes channels follow the grid. So each slope is first weighed by a
//! hashed factor, in the spirit of Fairfield and Leymarie (1991).

use crate::lattice::{Lattice, MOVES, STAY};
use crate::threads;
use cuesta_noise_core::{Seed, vectorised};

/// What water runs over.
///
/// An outlet may lie anywhere, so a river can be pinned by marking its nodes. An outlet of infinite
/// height takes no water, and so masks its node out of the domain.
#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    pub(crate) lattice: &'a Lattice,
    pub(crate) heights: &'a [f32],
    pub(crate) outlets: &'a [bool],
}

/// The least factor that a slope is weighed by. The greatest is 1.
const LEAST_WEIGHT: f32 = 0.2;

/// Writes each node's step to its receiver. Outlets and pits stay. Slopes need not be `WEIGHED`
/// where only the basins matter, whose borders are then shorter.
pub(crate) fn descend<const WEIGHED: bool>(terrain: Terrain<'_>, seed: Seed, steps: &mut [u8]) {
    let Terrain { lattice, heights, outlets } = terrain;
    let ([width, height], nearness) = (lattice.size, nearness(lattice));
    threads::each_row(steps, width, |z, steps| {
        let (start, hash) = (z * width, lattice.row_hash(seed, z));
        steps.fill(STAY);
        if z > 0 && z + 1 < height && width > 2 {
            let len = width - 2;
            let row = |step: u8| &heights[lattice.follow(start + 1, step)..][..len];
            let (rows, here) = ([0, 1, 2, 3, 4, 5, 6, 7].map(row), row(STAY));
            let steps = &mut steps[1..][..len];
            vectorised(
                #[inline(always)]
                || {
                    let (rows, here, nearness) =
                        (rows.map(|row| &row[..len]), &here[..len], nearness);
                    for (x, out) in steps[..len].iter_mut().enumerate() {
                        let (bits, mut steepest, mut best) = (hash.at(x + 1), 0.0, u32::from(STAY));
                        for step in 0..8 {
                            let slope = (here[x] - rows[step][x]) * nearness[step];
                            let slope = if WEIGHED { slope * weight(bits, step) } else { slope };
                            best = if slope > steepest { step as u32 } else { best };
                            steepest = if slope > steepest { slope } else { steepest };
                        }
                        *out = best as u8;
                    }
                },
            );
        }
        for (x, (step, &outlet)) in steps.iter_mut().zip(&outlets[start..]).enumerate() {
            if outlet {
                *step = STAY;
            } else if *step == STAY {
                *step = look_closely(terrain, seed, [x, z], &nearness);
            }
        }
    });
}

/// What turns each step's fall into a slope. On oblong cells it favours the short steps, of which
/// water needs more to keep its bearing.
fn nearness(lattice: &Lattice) -> [f32; 8] {
    let lengths = lattice.lengths();
    core::array::from_fn(|step| {
        let (length, [x, z]) = (f64::from(lengths[step]), MOVES[step]);
        let square = libm::sqrt((x * x + z * z) as f64 * lattice.cell_area());
        let favour = libm::sqrt(square / length);
        (favour * libm::sqrt(favour) / length) as f32
    })
}

/// Four of a node's bits for each step.
#[inline(always)]
fn weight(bits: u32, step: usize) -> f32 {
    LEAST_WEIGHT + ((bits >> (4 * step)) & 15).cast_signed() as f32 * ((1.0 - LEAST_WEIGHT) / 15.0)
}

/// The step from a node on the border or with no lower neighbour. Level ground is given a hashed
/// relief, so that it has neither cycles nor a pit at every node.
#[inline(never)]
fn look_closely(terrain: Terrain<'_>, seed: Seed, at: [usize; 2], nearness: &[f32; 8]) -> u8 {
    let Terrain { lattice, heights, outlets } = terrain;
    let node = at[1] * lattice.size[0] + at[0];
    if lattice.neighbours(at).all(|(_, other)| heights[other] > heights[node]) {
        return STAY;
    }
    let hash = |[x, z]: [usize; 2]| lattice.row_hash(seed, z).at(x);
    let bits = hash(at);
    let (mut steepest, mut lowest, mut best) = (-1.0, i64::from(bits), STAY);
    for (step, other) in lattice.neighbours(at) {
        let fall = heights[node] - heights[other];
        let slope = fall * nearness[usize::from(step)] * weight(bits, step.into());
        if fall > 0.0 && slope > steepest {
            (steepest, best) = (slope, step);
        } else if fall == 0.0 && steepest < 0.0 {
            let relief = if outlets[other] { -1 } else { hash(lattice.sample(other)).into() };
            if relief < lowest {
                (lowest, best) = (relief, step);
            }
        }
    }
    best
}
