//! Starts a square from the coarser level: warped, and with the base's next octave added.

use super::{ErodingWindow, coast};
use crate::endless::maps::Rock;
use crate::endless::tile::Tile;
use crate::endless::window::Window;
use crate::endless::{Model, lakes, pools, territory};
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::math::{clamp, lerp, max, min, smoothstep, sqrt};

/// The height of the random bumps that make streams wander, as a share of the fall across a cell.
/// Tuned by eye.
const ROUGHNESS: f32 = 0.5;
/// The amplitude of the domain warp of the coarser level, in cells. Tuned by eye.
const WARP: f32 = 1.0;
/// On this many levels under the coarsest, uplift also aims back towards the base. The coarsest
/// valleys are whole cells wide, and would otherwise leave no mountains between them. Tuned by eye.
const RESTORED_LEVELS: i32 = 3;
/// The share of the way back to the base that it aims for there. Tuned by eye.
const RESTORED_SHARE: f32 = 0.4;
/// The share of the base's new relief that thick silt hides. Tuned by eye.
const BURIED: f32 = 0.9;

impl<'a> ErodingWindow<'a> {
    pub(super) fn new(
        model: &'a Model,
        level: i32,
        window: Window,
        parent: &Tile,
        base: &'a [f32],
    ) -> Self {
        let (cell, side) = (model.cell(level), window.side);
        let (smooth, old_base) = (
            warp(model, level, window, &window.upsample(&parent.heights)),
            window.upsample(&parent.base),
        );
        let mut floors = window.upsample(&parent.floors);
        floors.iter_mut().for_each(|floor| *floor = clamp(*floor, 0.0, 1.0));
        let (lattice, seed) =
            (window.lattice(cell), model.seed.named("bumps").indexed(level as u64));
        let (mut heights, mut base_level) = (smooth.clone(), vec![model.sea; window.len()]);
        let (mut outlets, strength) = (vec![true; window.len()], min(model.params.strength, 1.0));
        let (keep_land, is_cut) = (model.params.keep_land, coast::is_cut(model, level + 1));
        for z in 1..side - 1 {
            let (hash, first, len) = (lattice.row_hash(seed, z), z * side + 1, side - 2);
            let [here, west, east, north, south] =
                [first, first - 1, first + 1, first - side, first + side]
                    .map(|n| &smooth[n..][..len]);
            let [base, old_base, floors] =
                [base, &old_base, &floors].map(|field| &field[first..][..len]);
            let (heights, base_level) =
                (&mut heights[first..][..len], &mut base_level[first..][..len]);
            for x in 0..len {
                let (dx, dz) = (east[x] - west[x], south[x] - north[x]);
                let bump = hash.signed(x + 1) * ROUGHNESS * sqrt(dx * dx + dz * dz) / 2.0;
                let relief = base[x] - old_base[x];
                let relief =
                    if keep_land { unburied(relief, here[x] - old_base[x]) } else { relief };
                let octave = relief + bump * strength;
                // Where waves have cut land away on the coarser level, the base's new relief must
                // not raise it out of the sea again.
                let is_won = is_cut & (here[x] <= model.sea) & (old_base[x] > model.sea);
                heights[x] = if is_won { here[x] } else { here[x] + octave * (1.0 - floors[x]) };
            }
            for x in (0..len).filter(|_| !parent.lakes.is_empty()) {
                let position = window.position(first + x, cell);
                heights[x] = lakes::contain(&parent.lakes, position, heights[x]);
                base_level[x] = parent.base_level(model, position);
            }
            for (x, outlet) in outlets[first..][..len].iter_mut().enumerate() {
                // Only a shore may move. New hollows inland would be seas that no river reaches.
                let lowest = min(min(min(min(here[x], west[x]), east[x]), north[x]), south[x]);
                let is_inland = (lowest > base_level[x]) & base_level[x].is_finite();
                let dry = max(heights[x], lerp(base_level[x], lowest, 0.5));
                heights[x] = if is_inland { dry } else { heights[x] };
                *outlet = heights[x] <= base_level[x];
            }
        }
        let (mut start, least) = (heights.clone(), vec![f32::NEG_INFINITY; window.len()]);
        if !keep_land && level >= model.coarsest - RESTORED_LEVELS {
            for (start, &base) in start.iter_mut().zip(base) {
                *start += max(base - *start, 0.0) * RESTORED_SHARE;
            }
        }
        let (pools, rock) =
            (pools::inherit(window, &parent.pools), Rock::under(model, level, window));
        let base = base.into();
        Self {
            model,
            level,
            window,
            start,
            least,
            heights,
            floors,
            outlets,
            base_level,
            base,
            pools,
            rock,
            border: territory::clearances(model, level, window),
        }
    }
}

/// What shows of the base's new `relief`, where the ground is `silt` metres above the base. Without this, a
/// plain that has been filled would get new hollows on every level.
#[inline(always)]
fn unburied(relief: f32, silt: f32) -> f32 {
    relief * (1.0 - BURIED * smoothstep(silt / (2.0 * relief.abs() + 1.0)))
}

/// Displaces the heights by a smooth random field, so that ridges do not follow the coarser
/// lattice.
fn warp(model: &Model, level: i32, window: Window, heights: &[f32]) -> Vec<f32> {
    let (coarse, side) = (window.parent().lattice(1.0), window.side);
    let [east, south] = ["east", "south"].map(|name| {
        let seed = model.seed.named(name).indexed(level as u64);
        let mut offsets = Vec::with_capacity(coarse.len());
        for hash in (0..coarse.size[1]).map(|z| coarse.row_hash(seed, z)) {
            offsets.extend((0..coarse.size[0]).map(|x| hash.signed(x) * WARP));
        }
        window.upsample(&offsets)
    });
    let mut warped = heights.to_vec();
    window.inner(2).for_each(|node| {
        let cells = |offset: f32| clamp(offset, -1.99, 1.99) + 2.0;
        let (x, z) = (cells(east[node]), cells(south[node]));
        let (column, row) = (x as u8, z as u8);
        let corner = node - 2 * side - 2 + usize::from(row) * side + usize::from(column);
        let across = |first: usize| lerp(heights[first], heights[first + 1], x - f32::from(column));
        warped[node] = lerp(across(corner), across(corner + side), z - f32::from(row));
    });
    warped
}
