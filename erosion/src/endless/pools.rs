//! Lakes that lie on a river, and so overflow into it.
//!
//! Such a lake, here called a pool, starts on a reach whose water is level, and takes that level.
//! A tile holds the level of the pool that covers each node. Every finer level keeps the nodes that
//! it inherits, and floods a few more of those that lie below the water, so the shore follows the
//! ground at every scale. No flood runs far, and yet no pool can leak:
//!
//! - a pool keeps [`CLEARANCE`] cells from any lower river, pool or sea, and
//! - the ring of nodes round it, its rim, is held above its level.
//!
//! The river that drains it stays level until it is clear of the rim.

use super::Model;
use super::filters::spread;
use super::interpolation::CellPositions;
use super::lakes::NO_WATER;
use super::lanes::each;
use super::reach::Reach;
use super::territory::MARGIN;
use super::window::Window;
use alloc::vec::Vec;
use cuesta_noise_core::math::{lerp, max, min, smoothstep};

/// The cells from a pool to any lower water. Derived: the rims of two pools then share no cell.
pub(super) const CLEARANCE: usize = 3;
/// The cells from a pool to the edge of a lower river. Derived: the rim's cell, and most of those in
/// which a river shapes its banks.
const RIVER_CLEARANCE: f32 = 2.8;
/// The metres by which a rim stands above its pool, and a pool's bed lies below it, at least. Tuned
/// by eye.
pub(super) const FREEBOARD: f32 = 0.25;

/// As [`Window::copy`], for pools, which are left empty if there are none.
pub(super) fn copy(window: Window, out: &mut Vec<f32>, source: Window, pools: &[f32]) {
    if !pools.is_empty() {
        out.resize(window.len(), NO_WATER);
        window.copy(out, source, pools);
    }
}

/// `pools`, or nothing if no node is in one.
pub(super) fn or_empty(pools: Vec<f32>) -> Vec<f32> {
    if pools.iter().any(|&pool| pool > NO_WATER) { pools } else { Vec::new() }
}

/// The pools on `window`, from those on its parent. A node between coarser ones needs them all to be
/// in one pool.
pub(super) fn inherit(window: Window, coarse: &[f32]) -> Vec<f32> {
    if coarse.is_empty() {
        return Vec::new();
    }
    let level = |corners: [f32; 4]| if corners == [corners[0]; 4] { corners[0] } else { NO_WATER };
    window.coarser_corners(coarse).map(level).collect()
}

/// The highest level that a pool may have at each node, if it is to keep clear of the rivers and the
/// sea.
pub(super) fn ceilings(
    model: &Model,
    level: i32,
    window: Window,
    reaches: &[Reach],
    heights: &[f32],
    pools: &[f32],
) -> Vec<f32> {
    // A pool's bed may lie below the sea's level, and so may the ground that it is about to flood.
    let near = spread(window, pools.to_vec(), CLEARANCE - 1, max);
    let is_sea = |(&height, pool): (&f32, f32)| height <= model.sea && pool == NO_WATER;
    let seas = heights.iter().zip(near).map(|node| if is_sea(node) { model.sea } else { f32::MAX });
    let mut ceilings = spread(window, seas.collect(), CLEARANCE - 1, min);
    let cell = model.cell(level);
    for reach @ Reach { upper, lower, .. } in reaches {
        let radius = RIVER_CLEARANCE + upper.width / 2.0 / cell as f32;
        reach.line().for_each_node_near(window, cell, radius, |node, _, along| {
            ceilings[node] = min(ceilings[node], lerp(upper.surface, lower.surface, along));
        });
    }
    ceilings
}

/// Lowers `ceilings` so that no pool comes near a chart's border. `border` has the cells from each node to that.
pub(super) fn keep_from_border(border: &[f32], ceilings: &mut [f32]) {
    for (ceiling, _) in ceilings.iter_mut().zip(border).filter(|&(_, &cells)| cells < MARGIN) {
        *ceiling = NO_WATER;
    }
}

/// Floods the nodes beside each pool whose `ground` lies below it.
pub(super) fn flood(window: Window, ground: &[f32], ceilings: &[f32], pools: &mut [f32]) {
    let near = spread(window, pools.to_vec(), 1, max);
    for (node, pool) in pools.iter_mut().enumerate() {
        if *pool == NO_WATER && ground[node] < near[node] && near[node] <= ceilings[node] {
            *pool = near[node];
        }
    }
}

/// Floods each lone node that a pool nearly surrounds. Shallows would otherwise be speckled with them.
pub(super) fn drown_islets(window: Window, pools: &mut [f32]) {
    let (lattice, before) = (window.lattice(1.0), pools.to_vec());
    for node in window.inner(1).filter(|&node| before[node] == NO_WATER) {
        let around = (0..8).map(|step| before[lattice.follow(node, step)]);
        let level = around.clone().fold(NO_WATER, max);
        if around.filter(|&pool| pool == level).count() >= 6 {
            pools[node] = level;
        }
    }
}

/// The pools, less the nodes on their shores.
pub(super) fn open_water(window: Window, pools: &[f32], cells: usize) -> Vec<f32> {
    spread(window, pools.to_vec(), cells, min)
}

/// Drains the nodes that are too near lower water.
pub(super) fn keep_clear(window: Window, ceilings: &[f32], pools: &mut [f32]) {
    let levels = pools.iter().map(|&pool| if pool == NO_WATER { f32::MAX } else { pool });
    let lowest = spread(window, levels.collect(), CLEARANCE, min);
    for (pool, (lowest, &ceiling)) in pools.iter_mut().zip(lowest.into_iter().zip(ceilings)) {
        if *pool > min(lowest, ceiling) {
            *pool = NO_WATER;
        }
    }
}

/// Holds each rim above its pool, and each bed below it.
pub(super) fn contain(window: Window, pools: &[f32], heights: &mut [f32]) {
    let near = spread(window, pools.to_vec(), 1, max);
    for (height, (&pool, near)) in heights.iter_mut().zip(pools.iter().zip(near)) {
        *height = match pool == NO_WATER {
            true => max(*height, near + freeboard(near)),
            false => min(*height, pool - freeboard(pool)),
        };
    }
}

/// Holds each bed below its pool, and the ground round it above the sea, so that no stream ends there.
pub(super) fn keep_from_sea(model: &Model, window: Window, pools: &[f32], heights: &mut [f32]) {
    let near = spread(window, pools.to_vec(), CLEARANCE - 1, max);
    for (height, (&pool, near)) in heights.iter_mut().zip(pools.iter().zip(near)) {
        if pool > NO_WATER {
            *height = min(*height, pool - freeboard(pool));
        } else if near > NO_WATER && *height <= model.sea {
            *height = near;
        }
    }
}

/// [`FREEBOARD`], or more on ground so high that rounding would lose it.
fn freeboard(level: f32) -> f32 {
    if level == NO_WATER { 0.0 } else { max(FREEBOARD, level.abs() * 1e-6) }
}

/// The pools of a view tile.
pub(super) struct Shores {
    side: usize,
    /// The level of the pool that each node is in or on the rim of, and whether it is in it. It is
    /// empty if there are none.
    nodes: Vec<(f32, bool)>,
}

/// A pool, as the points of one cell see it.
pub(super) struct NearPool {
    level: f32,
    /// Whether some corner is under water, so that the pool covers all that lies below it in the cell.
    is_wet: bool,
    /// 1 for each corner that is on the rim, and 0 for the others.
    rim: [f32; 4],
}

impl Shores {
    pub(super) fn new(window: Window, pools: &[f32]) -> Self {
        let near = spread(window, pools.to_vec(), 1, max).into_iter();
        let nodes = near.zip(pools).map(|(near, &pool)| (near, pool > NO_WATER)).collect();
        Self { side: window.side, nodes }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.nodes)
    }

    /// The pool that touches the cell to the south-east of a node.
    #[inline(always)]
    pub(super) fn near(&self, corner: usize) -> Option<NearPool> {
        let (side, nodes) = (self.side, self.nodes.get(corner..)?);
        let corners = [*nodes.first()?, nodes[1], nodes[side], nodes[side + 1]];
        let level = corners.iter().fold(NO_WATER, |level, corner| max(level, corner.0));
        (level > NO_WATER).then(|| NearPool {
            level,
            is_wet: corners.iter().any(|corner| corner.1),
            rim: corners.map(|(near, is_wet)| f32::from(near > NO_WATER && !is_wet)),
        })
    }
}

impl NearPool {
    /// The level of the water in its cell, or [`NO_WATER`].
    #[inline(always)]
    pub(super) fn water(&self) -> f32 {
        if self.is_wet { self.level } else { NO_WATER }
    }

    /// Raises ground that would let the water out. The pool's cells are bounded by lines between
    /// nodes of its rim, and on those the ground is raised in full.
    #[inline(always)]
    pub(super) fn contain<const N: usize>(&self, places: &CellPositions<N>, ground: &mut [f32; N]) {
        let ([a, b, c, d], [x, z]) = (self.rim, &places.fractions);
        let brim = self.level + freeboard(self.level) / 2.0;
        *ground = each(
            #[inline(always)]
            |i| {
                let weight = smoothstep(lerp(lerp(a, b, x[i]), lerp(c, d, x[i]), z[i]));
                ground[i] + max(brim - ground[i], 0.0) * weight
            },
        );
    }
}
