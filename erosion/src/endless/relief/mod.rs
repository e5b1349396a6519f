//! Erodes the ground between the rivers that a level inherits.
//!
//! | Step | Module |
//! |---|---|
//! | Upsample the coarser level, and add the base's next octave | `upsampling` |
//! | Find what is under the sea, build deltas and flood pools | `sea`, `flooding` |
//! | Pin the nodes on rivers, which then act as outlets | `pins` |
//! | Cut cliffs and lay beaches | `coast` |
//! | Narrow the valleys, and give the land back to the base | `walls` |
//! | Cut new valleys, in rock that may be hard | `evolution`, `cliffs`, `tilt` |
//!
//! Erosion has no bounded reach, so no halo would make a square equal an erosion of the whole
//! plane. Instead the squares lie at fixed places, and each is the same whichever tile asks for it.
//! Its halo only keeps the edge of the window out of sight. That is dropped, and `streams`
//! cross-fades the square with its neighbours.

mod cliffs;
mod coast;
mod evolution;
mod flooding;
mod pins;
mod sea;
mod tilt;
mod upsampling;
mod walls;

pub(super) use pins::{INFLUENCE, PIN_RADIUS, floor_radius, for_each_buried_node};

use super::loader::{HeapSize, TileLoader};
use super::maps::Rock;
use super::tile::Tile;
use super::window::{TILE, Window};
use super::{Model, pools};
use alloc::borrow::Cow;
use alloc::vec::Vec;
use cuesta_noise_core::math::{lerp, smoothstep};

/// Neighbouring squares overlap by twice this many nodes. Tuned by eye.
pub(super) const BLEND: i64 = 4;
/// The nodes on each side of a square that are eroded with it, and then dropped. Tuned by eye.
pub(super) const HALO: i64 = 8;
/// The gradient of ground that has silted up, and of a valley's floor towards its river. Tuned by
/// eye.
const SILT_GRADE: f32 = 0.002;

/// One eroded square, and the base under it.
pub(super) struct Relief {
    pub(super) base: Vec<f32>,
    pub(super) heights: Vec<f32>,
    /// As [`Tile::pools`].
    pub(super) pools: Vec<f32>,
}

impl HeapSize for Relief {
    fn bytes(&self) -> usize {
        2 * size_of_val(&*self.heights) + size_of_val(&*self.pools)
    }
}

impl Relief {
    /// The nodes of the square at `index`. It is centred on a tile's corner, so that four squares
    /// cover a tile and its halo.
    pub(super) fn window(index: [i64; 2]) -> Window {
        Window { origin: index.map(|i| i * TILE - TILE / 2), side: TILE as usize }.padded(BLEND)
    }

    pub(super) fn erode(loader: &mut TileLoader<'_>, level: i32, index: [i64; 2]) -> Self {
        let (model, kept) = (loader.model, Self::window(index));
        let window = kept.padded(HALO);
        let (parent, base) = (Tile::inherit(loader, level, window), model.base_on(level, window));
        let mut eroding = ErodingWindow::new(model, level, window, &parent, &base);
        if model.params.keep_land {
            eroding.dig_closed_lakes(&parent);
            eroding.restore_sea(&parent);
        }
        if model.params.deltas {
            eroding.shape_mouths(&parent);
        }
        if model.params.lakes > 0.0 {
            eroding.flood_pools(&parent);
        }
        eroding.pin_rivers(&parent);
        eroding.cut_coast(&parent);
        eroding.pin_border();
        if model.params.keep_land {
            eroding.restore_land();
        }
        eroding.evolve();
        eroding.protect();
        eroding.pin_border();
        let mut pools = Vec::new();
        pools::copy(kept, &mut pools, window, &eroding.pools);
        Self { base: window.crop(&base, kept), heights: window.crop(&eroding.heights, kept), pools }
    }
}

/// A square and its halo, while they are eroded.
struct ErodingWindow<'a> {
    model: &'a Model,
    level: i32,
    window: Window,
    heights: Vec<f32>,
    /// The heights before any river has cut them.
    start: Vec<f32>,
    /// What no node may be cut below, or a river would be left on a ridge.
    least: Vec<f32>,
    /// How much each node is part of a valley's floor, from 0 to 1. A floor gets no new relief or
    /// uplift.
    floors: Vec<f32>,
    outlets: Vec<bool>,
    /// The level that streams cut towards at each node: the sea's, or one in a lake.
    base_level: Vec<f32>,
    /// The base, with the beds of closed lakes dug out.
    base: Cow<'a, [f32]>,
    /// As [`Tile::pools`].
    pools: Vec<f32>,
    rock: Rock<'a>,
    /// As [`territory::clearances`](super::territory::clearances).
    border: Vec<f32>,
}

impl ErodingWindow<'_> {
    /// [`SILT_GRADE`], or less on a coarse level where the land is kept, since large rivers are flatter.
    fn silt_grade(&self) -> f32 {
        let halvings = if self.model.params.keep_land { self.level / 2 } else { 0 };
        libm::scalbnf(SILT_GRADE, -halvings)
    }

    /// Makes each node beyond a chart's border an outlet, at the height of the base. Over the last
    /// cell inside the border, the ground fades to the base.
    fn pin_border(&mut self) {
        for (node, &cells) in self.border.iter().enumerate().filter(|&(_, &cells)| cells < 1.0) {
            self.heights[node] = lerp(self.base[node], self.heights[node], smoothstep(cells));
            self.outlets[node] |= cells <= 0.0;
        }
    }

    /// Brings protected nodes back to the base.
    fn protect(&mut self) {
        for (node, &share) in self.rock.protected.iter().flatten().enumerate() {
            self.heights[node] = lerp(self.heights[node], self.base[node], share);
        }
    }
}
