//! A finished square of one level, and windows gathered from several.

use super::lakes::{self, Lake};
use super::loader::{HeapSize, TileLoader};
use super::meander_scars::Scar;
use super::reach::Reach;
use super::window::Window;
use super::{Model, bends, pools};
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::math::max;

/// Reaches are inherited if they start within this many coarser cells of a window. It is an
/// allowance, not a proved bound, for a reach's own length and for the neighbours that can keep it
/// from bending. The tests of whole against tiled guard it.
const INHERITED: i64 = 7;

/// A tile owns the reaches whose upper end lies in it, and lists the lakes and scars that it may touch.
pub(super) struct Tile {
    pub(super) base: Vec<f32>,
    pub(super) heights: Vec<f32>,
    /// How much each node is part of a valley's level floor, from 0 to 1.
    pub(super) floors: Vec<f32>,
    /// From 0 to 1: how near a node is to much water.
    pub(super) wetness: Vec<f32>,
    /// The metres of silt that rivers have laid on the heights.
    pub(super) terraces: Vec<f32>,
    /// The level of the pool that covers each node, or `NO_WATER`. It is empty if none does.
    pub(super) pools: Vec<f32>,
    pub(super) reaches: Vec<Reach>,
    pub(super) lakes: Vec<Lake>,
    pub(super) scars: Vec<Scar>,
}

impl HeapSize for Tile {
    fn bytes(&self) -> usize {
        let lists = size_of_val(&*self.reaches) + size_of_val(&*self.lakes);
        5 * size_of_val(&*self.base) + lists + size_of_val(&*self.scars) + size_of_val(&*self.pools)
    }
}

impl Tile {
    pub(super) fn new(window: Window, base: Vec<f32>) -> Self {
        let [heights, floors, wetness, terraces] = [(); 4].map(|()| vec![0.0; window.len()]);
        let (pools, reaches, lakes, scars) = Default::default();
        Self { base, heights, floors, wetness, terraces, pools, reaches, lakes, scars }
    }

    pub(super) fn compacted(mut self) -> Self {
        self.reaches.shrink_to_fit();
        self.lakes.shrink_to_fit();
        self.scars.shrink_to_fit();
        self
    }

    /// The nodes of `window`, and the reaches that start within `margin` cells of it.
    pub(super) fn gather(
        loader: &mut TileLoader<'_>,
        level: i32,
        window: Window,
        margin: i64,
    ) -> Self {
        let (wide, cell) = (window.padded(margin), loader.model.cell(level));
        let mut all = Self::new(window, vec![0.0; window.len()]);
        for index in wide.tiles() {
            let (tile, source) = (loader.tile(level, index), Window::tile(index));
            window.copy(&mut all.base, source, &tile.base);
            window.copy(&mut all.heights, source, &tile.heights);
            window.copy(&mut all.floors, source, &tile.floors);
            window.copy(&mut all.wetness, source, &tile.wetness);
            window.copy(&mut all.terraces, source, &tile.terraces);
            pools::copy(window, &mut all.pools, source, &tile.pools);
            all.reaches.extend(
                tile.reaches.iter().filter(|reach| wide.is_near(reach.upper.position, 0.0, cell)),
            );
            all.scars.extend(
                tile.scars.iter().filter(|scar| window.is_near(scar.centre, scar.extent(), cell)),
            );
            for lake in &tile.lakes {
                let known = all.lakes.iter().any(|other| other.centre == lake.centre);
                if !known && wide.is_near(lake.centre, lake.extent(), cell) {
                    all.lakes.push(*lake);
                }
            }
        }
        // A view tile keeps these.
        all.lakes.shrink_to_fit();
        all.scars.sort_unstable_by_key(Scar::order);
        all.scars.dedup_by_key(|scar| scar.order());
        all
    }

    /// The nodes of the next coarser level whose tiles [`Tile::inherit`] reads.
    pub(super) fn inherited(window: Window) -> Window {
        window.parent().padded(INHERITED)
    }

    /// What `window` inherits from the next coarser level: its nodes as they are there, and its
    /// reaches refined.
    pub(super) fn inherit(loader: &mut TileLoader<'_>, level: i32, window: Window) -> Self {
        let mut parent = Self::gather(loader, level + 1, window.parent(), INHERITED);
        parent.reaches = bends::refine(loader.model, level, &parent.reaches, &parent.lakes);
        parent
    }

    /// The level that streams cut towards at `position`. It is never above the still water.
    pub(super) fn base_level(&self, model: &Model, position: [f64; 2]) -> f32 {
        lakes::base_level(&self.lakes, position).map_or(model.sea, |level| max(level, model.sea))
    }
}
