//! What is under a point, from the tiles that are held. Asking the world could hold up a frame: a river's
//! tile may have to be made first.

use super::Stream;
use super::roads::up_at;
use cuesta::lod::{NodeId, RegularTree, Shape};
use cuesta::noise::CubeTile;
use glam::{DVec2, DVec3};

/// Metres over the eye. A bridge that is higher is passed under. It allows for a long step up a slope.
const STEP_UP: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Floor {
    /// Of the ground, or of the water over it.
    pub(crate) height: f64,
    pub(crate) ground: f64,
    /// Of the tile that gave it.
    pub(crate) spacing: f64,
}

impl Stream {
    /// From the finest tile under `position` whose cells are at least `spacing` wide, or else the root.
    pub(crate) fn floor(&self, position: DVec3, spacing: f64) -> Option<Floor> {
        let tree = self.world.tree();
        let levels = (0..=tree.depth()).rev();
        levels.filter(|&level| level == 0 || tree.spacing(level) >= spacing).find_map(|level| {
            let (id, at) = locate(tree, position, level)?;
            let tile = self.streamer.get(id)?;
            let [height, ground] = [&tile.surface, &tile.ground]
                .map(|heights| on_triangles(heights, tree.cells() as usize, at));
            Some(Floor { height, ground, spacing: tree.spacing(level) })
        })
    }

    /// The height of the highest bridge that is under `position`, or so little over it that a walker steps up.
    pub(crate) fn deck(&self, position: DVec3) -> Option<f64> {
        let up = up_at(&self.world, position);
        let decks = self.streamer.shown().flat_map(|(_, tile)| &tile.roadworks.decks);
        let heights = decks.filter_map(|deck| Some(self.height_of(deck.surface_at(position, up)?)));
        heights.filter(|&height| height < self.height_of(position) + STEP_UP).reduce(f64::max)
    }
}

/// The node of `level` that is under `position`, and the share of the way across it.
pub(super) fn locate(tree: &RegularTree, position: DVec3, level: u32) -> Option<(NodeId, DVec2)> {
    let side = tree.spacing(level) * f64::from(tree.cells());
    let at = DVec2::new(position.x, position.z) / side;
    let index = match tree.shape() {
        Shape::Planet { .. } => {
            let tile = CubeTile::containing(position, level).ok()?;
            return Some((tile.into(), tile.locate(position)?.into()));
        }
        // Beyond a map, its edge serves.
        Shape::Square { .. } => {
            at.floor().clamp(DVec2::ZERO, DVec2::splat(f64::from(level).exp2() - 1.0))
        }
        _ => at.floor(),
    };
    let id = NodeId::flat(level, index.as_i64vec2().into()).ok()?;
    Some((id, (at - index).clamp(DVec2::ZERO, DVec2::ONE)))
}

/// A patch's cells are cut from their first corner to their last.
fn on_triangles(heights: &[f32], cells: usize, share: DVec2) -> f64 {
    let at = share * cells as f64;
    let cell = at.floor().min(DVec2::splat(cells as f64 - 1.0));
    let (within, first) = (at - cell, cell.y as usize * (cells + 1) + cell.x as usize);
    let aside = if within.x > within.y { 1 } else { cells + 1 };
    let [a, b, c] = [0, aside, cells + 2].map(|step| f64::from(heights[first + step]));
    a + (b - a) * within.max_element() + (c - b) * within.min_element()
}
