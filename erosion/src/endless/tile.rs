//! A finished square of one level, and windows gathered from several.

use super::Model;
use super::lakes::{self, Lake};
use super::reach::Reach;
use super::window::Window;
use super::work::{Stored, Work};
use crate::exact::max;
use alloc::vec;
use alloc::vec::Vec;

/// A tile owns the reaches whose upper end lies in it, and lists the lakes that it may touch.
pub(super) struct Tile {
    pub(super) base: Vec<f32>,
    pub(super) heights: Vec<f32>,
    /// From 0 to 1: how far a node is the floor of a valley.
    pub(super) floors: Vec<f32>,
    /// From 0 to 1: how near a node is to much water.
    pub(super) wetness: Vec<f32>,
    pub(super) reaches: Vec<Reach>,
    pub(super) lakes: Vec<Lake>,
}

impl Stored for Tile {
    fn bytes(&self) -> usize {
        4 * size_of_val(&*self.base) + size_of_val(&*self.reaches) + size_of_val(&*self.lakes)
    }
}

impl Tile {
    pub(super) fn new(window: Window, base: Vec<f32>) -> Self {
        let [heights, floors, wetness] = [(); 3].map(|()| vec![0.0; window.len()]);
        Self { base, heights, floors, wetness, reaches: Vec::new(), lakes: Vec::new() }
    }

    pub(super) fn shrunk(mut self) -> Self {
        self.reaches.shrink_to_fit();
        self.lakes.shrink_to_fit();
        self
    }

    /// The nodes of `window`, and the reaches that start within `margin` cells of it.
    pub(super) fn gather(work: &mut Work<'_>, level: i32, window: Window, margin: i64) -> Self {
        let (wide, cell) = (window.padded(margin), work.model.cell(level));
        let mut all = Self::new(window, vec![0.0; window.len()]);
        let [low, high] = [0, wide.side as i64].map(|i| wide.origin.map(|o| (o + i) as f64 * cell));
        let near =
            |at: [f64; 2], by: f64| (0..2).all(|a| at[a] >= low[a] - by && at[a] < high[a] + by);
        for index in wide.tiles() {
            let (tile, source) = (work.tile(level, index), Window::tile(index));
            window.copy(&mut all.base, source, &tile.base);
            window.copy(&mut all.heights, source, &tile.heights);
            window.copy(&mut all.floors, source, &tile.floors);
            window.copy(&mut all.wetness, source, &tile.wetness);
            all.reaches.extend(tile.reaches.iter().filter(|reach| near(reach.upper.position, 0.0)));
            for lake in &tile.lakes {
                let known = all.lakes.iter().any(|other| other.centre == lake.centre);
                if !known && near(lake.centre, 2.0 * f64::from(lake.radius)) {
                    all.lakes.push(*lake);
                }
            }
        }
        all
    }

    /// What `window` inherits from the next coarser level: its nodes as they are there, and its
    /// reaches refined. Those within six cells of the window are all present.
    pub(super) fn inherit(work: &mut Work<'_>, level: i32, window: Window) -> Self {
        let mut parent = Self::gather(work, level + 1, window.parent(), 5);
        let mut reaches = Vec::with_capacity(2 * parent.reaches.len());
        for reach in &parent.reaches {
            reach.refine(work.model, work.model.cell(level) as f32, &mut reaches);
        }
        parent.reaches = reaches;
        parent
    }

    /// The level of the sea or the lake that would cover low ground at `position`.
    pub(super) fn still_water(&self, model: &Model, position: [f64; 2]) -> f32 {
        lakes::level(&self.lakes, position).map_or(model.sea, |level| max(level, model.sea))
    }
}
