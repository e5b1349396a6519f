//! A square of one level of detail, ready to be read at any point.
//!
//! It holds the level's nodes, with the channels and meander scars that touch them, indexed by
//! cell. Below level 0 the nodes stay the same, and only the rivers are subdivided further.

use super::bins::Bins;
use super::cache::{Cache, Key, Stage};
use super::channel::Channel;
use super::channel_blend::MAX_EDGE_DISTANCE;
use super::channel_index::ChannelIndex;
use super::drawn::NearBasins;
use super::interpolation::{Interpolator, PADDING};
use super::lakes::Lake;
use super::loader::{HeapSize, TileLoader};
use super::meander_scars::Scar;
use super::pools::{self, Shores};
use super::reach::{Reach, Station};
use super::tile::Tile;
use super::window::Window;
use super::{Model, bends, upstream};
use alloc::sync::Arc;
use alloc::vec::Vec;
use cuesta_noise_core::math::{clamp, max, min};

/// The cells along a side.
const SIDE: i64 = 32;
/// The first cell of view tile zero. With this offset, every other view tile along an axis lies
/// within one tile, margin and all.
const GRID_OFFSET: i64 = 16;
/// The level of full detail. Levels under zero share the ground of level zero.
pub(super) const FINEST: i32 = -4;
/// The last level on which reaches are halved. It still widens the narrowest channels, which
/// [`FINEST`] does not.
const FINEST_SUBDIVIDED: i32 = -3;
/// Reaches that start within this many cells of the padded window are gathered. That is as many as
/// [`GRID_OFFSET`] leaves room for. It must cover half the widest river, its blend into the ground,
/// one reach, and the reaches above that which set its width.
const MARGIN: i64 = GRID_OFFSET - PADDING;
/// Positions beyond this many metres count as this, which keeps a lattice's indices exact.
const FARTHEST: f64 = 2e12;
/// A level measures the curvature of rivers up to this many of its cells wide. Wider ones keep that
/// of a coarser level, so that their bars ignore small kinks. Tuned by eye.
const MAX_CURVATURE_WIDTH: f32 = 2.0;
/// The cells of a finer level within which one reach can change how another bends.
const NEIGHBOURHOOD: f64 = 12.0;
/// A level shows the scars of rivers that are this many of its cells wide or more. Tuned by eye.
const LEAST_SCAR_WIDTH: f32 = 1.0;
/// A level shows the rivers whose width is this share of its cell or more. Tuned by eye.
const LEAST_RIVER_WIDTH: f32 = 1.0 / 40.0;
/// A planet lists the rivers of this share of the greatest width on every level, or a map of all of it would have none.
const ALWAYS_LISTED: f32 = 0.25;

pub(super) struct ViewTile {
    pub(super) level: i32,
    /// Its nodes, and those around that interpolation needs.
    pub(super) window: Window,
    pub(super) cell: f64,
    /// The metres between the samples that it is made for. No slope is narrower.
    pub(super) spacing: f32,
    pub(super) nodes: Interpolator,
    /// The reaches that start in it and hold water, at this level of detail.
    pub(super) reaches: Vec<Reach>,
    pub(super) lakes: Vec<Lake>,
    pub(super) shores: Shores,
    pub(super) basins: NearBasins,
    pub(super) channels: ChannelIndex,
    pub(super) scars: Bins<Scar>,
}

impl HeapSize for ViewTile {
    fn bytes(&self) -> usize {
        let lists = size_of_val(&*self.reaches) + size_of_val(&*self.lakes);
        self.nodes.bytes()
            + lists
            + self.channels.bytes()
            + self.scars.bytes()
            + self.shores.bytes()
            + self.basins.bytes()
    }
}

impl ViewTile {
    /// The level that shows what samples `footprint` apart can. Past the coarsest there is none.
    pub(super) fn level(model: &Model, footprint: f64) -> Option<i32> {
        let footprint = max(footprint, 0.0);
        (FINEST..=model.coarsest).find(|&level| footprint < 1.5 * model.cell(level))
    }

    /// The nearest position that has a view tile.
    #[inline]
    pub(super) fn bounded(position: [f64; 2]) -> [f64; 2] {
        position.map(Self::bounded_coordinate)
    }

    #[inline]
    pub(super) fn bounded_coordinate(metres: f64) -> f64 {
        clamp(metres, -FARTHEST, FARTHEST)
    }

    /// The index of the view tile that holds a position.
    pub(super) fn index(cell: f64, position: [f64; 2]) -> [i64; 2] {
        Self::holding(position.map(|metres| libm::floor(metres / cell) as i64))
    }

    /// The index of the view tile that holds a cell.
    #[inline]
    pub(super) fn holding(cell: [i64; 2]) -> [i64; 2] {
        cell.map(|index| (index - GRID_OFFSET).div_euclid(SIDE))
    }

    /// The north-west and south-east corners of a view tile, in metres.
    pub(super) fn corners(cell: f64, index: [i64; 2]) -> [[f64; 2]; 2] {
        [0, SIDE].map(|cells| index.map(|i| (GRID_OFFSET + i * SIDE + cells) as f64 * cell))
    }

    /// The view tile, if the cache holds it now.
    pub(super) fn cached(
        model: &Model,
        cache: &Cache,
        level: i32,
        index: [i64; 2],
    ) -> Option<Arc<Self>> {
        cache.get(&Self::key(model, level, index))?.0.downcast().ok()
    }

    pub(super) fn key(model: &Model, level: i32, index: [i64; 2]) -> Key {
        Key { index, level, stage: Stage::ViewTile, owner: model.owner }
    }

    pub(super) fn new(loader: &mut TileLoader<'_>, level: i32, index: [i64; 2]) -> Self {
        let (model, cell) = (loader.model, loader.model.cell(max(level, 0)));
        let window = Window { origin: index.map(|i| GRID_OFFSET + i * SIDE), side: SIDE as usize }
            .padded(PADDING);
        let mut tile = Tile::gather(loader, max(level, 0), window, MARGIN);
        model.drawn.show(model, level, window.padded(MARGIN), &mut tile.reaches);
        let basins = NearBasins::new(model, window.padded(MARGIN + 4), cell);
        basins.end_rivers(model, &mut tile.reaches);
        show_rivers(model, level, window, &mut tile);
        // Memory is at its peak while the channels are indexed.
        tile.reaches.shrink_to_fit();
        let nodes = Interpolator::new(model, level, window, &tile);
        let Tile { mut reaches, lakes, scars, pools, base, heights, floors, wetness, terraces } =
            tile;
        drop([base, heights, floors, wetness, terraces]);
        let shores = Shores::new(window, &pools::or_empty(pools));

        let origin = window.position(0, cell);
        let channel =
            |reach: &Reach| (Channel::new(model, level, &lakes, reach, origin), reach.line());
        let is_drawn =
            |reach: &&Reach| model.width(reach.upper.area) >= narrowest_drawn(model, level);
        let channels =
            ChannelIndex::new(window, cell, reaches.iter().filter(is_drawn).map(channel));
        // Full detail also serves every smaller footprint, so it allows narrower slopes.
        let spacing = model.cell(level) as f32 * if level == FINEST { 0.5 } else { 1.0 };
        let scars = scars.into_iter().filter(|scar| scar.width >= LEAST_SCAR_WIDTH * spacing);
        let scars = Bins::new(window, cell, scars.map(|scar| (scar, scar.line(), scar.extent())));
        reaches.retain(|reach| Self::index(cell, reach.upper.position) == index);
        reaches.shrink_to_fit();
        Self {
            level,
            window,
            cell,
            spacing,
            nodes,
            reaches,
            lakes,
            shores,
            basins,
            channels,
            scars,
        }
    }
}

/// The width of the narrowest river that a level cuts into its ground. "Drawn" here means shown,
/// and not drawn by hand.
fn narrowest_drawn(model: &Model, level: i32) -> f32 {
    if level > 0 { LEAST_RIVER_WIDTH * model.cell(level) as f32 } else { 0.0 }
}

/// Keeps the reaches that hold water on `level`, and carries them down to it.
fn show_rivers(model: &Model, level: i32, window: Window, tile: &mut Tile) {
    let mut narrowest = narrowest_drawn(model, level);
    if model.territory.is_some() {
        narrowest = min(narrowest, ALWAYS_LISTED * model.params.widest());
    }
    let shown = |reach: &Reach| {
        model.has_channel(&reach.upper) && model.width(reach.upper.area) >= narrowest
    };
    tile.reaches.retain(shown);
    if level <= 0 {
        upstream::taper(model, &mut tile.reaches);
    }
    upstream::measure_curvature(model, &mut tile.reaches, f32::INFINITY);
    for finer in (max(level, FINEST_SUBDIVIDED)..0).rev() {
        let cell = model.cell(0);
        let margin = f64::from(MAX_EDGE_DISTANCE) * cell + NEIGHBOURHOOD * model.cell(finer);
        let matters =
            |at: &Station| window.is_near(at.position, margin as f32 + 2.0 * at.width, cell);
        tile.reaches.retain(|reach| matters(&reach.upper));
        tile.reaches = bends::refine(model, finer, &tile.reaches, &tile.lakes);
        upstream::measure_curvature(
            model,
            &mut tile.reaches,
            MAX_CURVATURE_WIDTH * model.cell(finer) as f32,
        );
    }
}
