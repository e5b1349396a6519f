//! The part of the plane that one chart of a planet answers for.
//!
//! A planet is several landscapes, each on a flat chart of its own. They share nothing but the base and
//! the coarsest drainage, so they can meet only where neither has changed the base. Every level therefore
//! keeps to three rules:
//!
//! - beyond the border the ground is the base, and rain that reaches it is gone;
//! - no stream or pool comes within [`MARGIN`] cells of it; and
//! - what rivers lay on the ground fades out towards it.
//!
//! Borders lie on divides and at sea, where there would be no rivers anyway.

use super::Model;
use super::lakes::Lake;
use super::reach::Reach;
use super::tile::Tile;
use super::valley_floors;
use super::window::Window;
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use cuesta_noise_core::math::smoothstep;

/// The cells from a border to the node of any new stream or pool. Derived: moving a station and bending its
/// reaches takes up to about two.
pub(super) const MARGIN: f32 = 2.5;

pub(super) struct Territory {
    pub(super) outline: Box<dyn Outline>,
    /// By the index of their tile on the coarsest level.
    pub(super) trunks: BTreeMap<[i64; 2], (Vec<Reach>, Vec<Lake>)>,
}

/// The shape of a territory.
pub(super) trait Outline: Send + Sync {
    /// Whether all ground within `radius` metres of a position is surely inside.
    fn surrounds(&self, position: [f64; 2], radius: f64) -> bool;

    /// About the metres from each position to the border. They are negative outside.
    fn clearances(&self, positions: &[[f64; 2]]) -> Vec<f32>;
}

impl Territory {
    /// A tile of the coarsest level.
    pub(super) fn tile(&self, model: &Model, index: [i64; 2]) -> Tile {
        let core = Window::tile(index);
        let mut tile = Tile::new(core, model.base_on(model.coarsest, core));
        tile.heights.clone_from(&tile.base);
        (tile.reaches, tile.lakes) = self.trunks.get(&index).cloned().unwrap_or_default();
        valley_floors::find_crossings(model, model.coarsest, &mut tile.reaches);
        tile
    }
}

/// The cells from each node of a window to the border, and negative outside. It is empty if none is
/// within [`MARGIN`], as on a plane.
pub(super) fn clearances(model: &Model, level: i32, window: Window) -> Vec<f32> {
    let Some(Territory { outline, .. }) = &model.territory else { return Vec::new() };
    let (cell, half) = (model.cell(level), window.side as f64 / 2.0);
    let centre = window.origin.map(|first| (first as f64 + half) * cell);
    if outline.surrounds(centre, (1.5 * half + f64::from(MARGIN)) * cell) {
        return Vec::new();
    }
    let positions: Vec<_> = (0..window.len()).map(|node| window.position(node, cell)).collect();
    let mut clearances = outline.clearances(&positions);
    clearances.iter_mut().for_each(|clearance| *clearance /= cell as f32);
    clearances
}

/// Fades a tile's floors, wetness and terraces towards the border. `clearances` are those of its nodes.
pub(super) fn fade(tile: &mut Tile, clearances: &[f32]) {
    for layer in [&mut tile.floors, &mut tile.wetness, &mut tile.terraces] {
        for (value, cells) in layer.iter_mut().zip(clearances) {
            *value *= smoothstep(cells / MARGIN);
        }
    }
}
