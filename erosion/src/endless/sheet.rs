//! A square of one level of detail, ready to be read at any point.

use super::reach::Reach;
use super::section::{Channel, Section};
use super::tile::Tile;
use super::window::Window;
use super::work::{Stored, Work};
use super::{Model, lakes};
use crate::exact::{clamp, max, min, root};
use alloc::vec;
use alloc::vec::Vec;
use core::array;

/// The cells along a side.
const SIDE: i64 = 32;
/// The first cell of sheet zero. With its margin, every other sheet then needs only one tile.
const FIRST: i64 = 16;
/// The level of full detail. Levels under zero share the ground of level zero.
pub(super) const FINEST: i32 = -3;
/// The cells from which a channel can shape a sheet: the widest river's half, its bank and a reach.
const MARGIN: i64 = 14;
/// A level shows the rivers whose width is this share of its cell or more.
const NARROWEST: f32 = 1.0 / 40.0;

pub(super) struct Sheet {
    /// Its nodes, and those around that interpolation needs.
    window: Window,
    cell: f64,
    /// It keeps only the reaches that hold water, at this level of detail.
    pub(super) tile: Tile,
    channels: Vec<Channel>,
    /// For each cell, where its part of `near` starts.
    starts: Vec<u32>,
    /// The channels that may shape each cell.
    near: Vec<u32>,
}

/// The ground at a point, before any channel is cut.
pub(super) struct Spot<'a> {
    sheet: &'a Sheet,
    corner: usize,
    weights: [[f32; 4]; 2],
    /// Metres from the window's origin.
    offset: [f32; 2],
}

impl Stored for Sheet {
    fn bytes(&self) -> usize {
        self.tile.bytes() + size_of_val(&*self.channels) + 4 * (self.starts.len() + self.near.len())
    }
}

impl Sheet {
    /// The level that shows what samples `footprint` apart can. Past the coarsest there is none.
    pub(super) fn level(model: &Model, footprint: f64) -> Option<i32> {
        let footprint = max(footprint, 0.0);
        (FINEST..=model.top).find(|&level| footprint < 1.5 * model.cell(level))
    }

    /// The index of the sheet that holds a position.
    pub(super) fn index(cell: f64, position: [f64; 2]) -> [i64; 2] {
        position.map(|metres| (libm::floor(metres / cell) as i64 - FIRST).div_euclid(SIDE))
    }

    pub(super) fn new(work: &mut Work<'_>, level: i32, index: [i64; 2]) -> Self {
        let (model, cell) = (work.model, work.model.cell(max(level, 0)));
        let window =
            Window { origin: index.map(|i| FIRST + i * SIDE), side: SIDE as usize }.padded(2);
        let margin = if level > 0 { MARGIN / 2 + 1 } else { MARGIN };
        let mut tile = Tile::gather(work, max(level, 0), window, margin);
        let narrowest = if level > 0 { NARROWEST * cell as f32 } else { 0.0 };
        let runs = |reach: &Reach| {
            f64::from(reach.upper.area) >= model.params.river_catchment
                && model.width(reach.upper.area) >= narrowest
        };
        tile.reaches.retain(runs);
        for finer in (level..0).rev() {
            for reach in core::mem::take(&mut tile.reaches) {
                reach.refine(model, model.cell(finer) as f32, &mut tile.reaches);
            }
        }

        let origin = window.position(0, cell);
        let channel = |reach: &Reach| Channel::new(model, level, &tile, reach, origin);
        let channels: Vec<Channel> = tile.reaches.iter().map(channel).collect();
        let mut pairs = Vec::new();
        for (index, (reach, channel)) in (0..).zip(tile.reaches.iter().zip(&channels)) {
            // Moved by half a cell, the reach is as far from a node as it was from the cell's middle.
            let mut moved = *reach;
            for end in [&mut moved.upper, &mut moved.lower] {
                end.position = end.position.map(|metres| metres - cell / 2.0);
            }
            let radius = channel.radius() / cell as f32 + 0.71;
            moved.stamp(window, cell, radius, |node, _, _| pairs.push((node as u32, index)));
        }
        pairs.sort_unstable();
        let mut starts = vec![0; window.len() + 1];
        pairs.iter().for_each(|&(node, _)| starts[node as usize + 1] += 1);
        (0..window.len()).for_each(|node| starts[node + 1] += starts[node]);
        let near = pairs.iter().map(|&(_, index)| index).collect();
        Self { window, cell, tile: tile.shrunk(), channels, starts, near }
    }

    /// `position` must lie in the sheet.
    #[inline]
    pub(super) fn spot(&self, position: [f64; 2]) -> Spot<'_> {
        let cells = position.map(|metres| metres / self.cell);
        let whole = cells.map(libm::floor);
        let [x, z] = array::from_fn(|a| (whole[a] as i64 - self.window.origin[a]) as usize);
        let local = |a: usize| (cells[a] - self.window.origin[a] as f64) * self.cell;
        Spot {
            sheet: self,
            corner: z * self.window.side + x,
            weights: array::from_fn(|a| cubic((cells[a] - whole[a]) as f32)),
            offset: array::from_fn(|a| local(a) as f32),
        }
    }
}

impl Spot<'_> {
    #[inline]
    fn read(&self, values: &[f32]) -> f32 {
        let (side, [across, down]) = (self.sheet.window.side, self.weights);
        // Summing differences keeps level ground exactly level.
        let (middle, mut columns) = (values[self.corner], [0.0; 4]);
        for (row, weight) in down.into_iter().enumerate() {
            let row = &values[self.corner + row * side - side - 1..][..4];
            (0..4).for_each(|x| columns[x] += (row[x] - middle) * weight);
        }
        middle + (0..4).fold(0.0, |sum, x| sum + columns[x] * across[x])
    }

    /// The eroded ground, with the fine relief of `base` if it is given.
    pub(super) fn ground(&self, model: &Model, position: [f64; 2], base: Option<f32>) -> f32 {
        let tile = &self.sheet.tile;
        let mut ground = self.read(&tile.heights);
        if let Some(base) = base {
            let bare = 1.0 - 0.7 * clamp(self.read(&tile.floors), 0.0, 1.0);
            ground += (base - self.read(&tile.base)) * bare * model.params.detail;
        }
        lakes::contain(&tile.lakes, position, ground)
    }

    /// From 0 to 1. The floors of valleys are wetter than their sides.
    pub(super) fn wetness(&self) -> f32 {
        let tile = &self.sheet.tile;
        let floor = clamp(self.read(&tile.floors), 0.0, 1.0);
        min(max(self.read(&tile.wetness), 0.0) * (0.7 + 0.3 * root(floor)), 1.0)
    }

    /// The channel that shapes the point, if one does.
    #[inline]
    pub(super) fn section(&self) -> Option<Section> {
        let Sheet { channels, starts, near, .. } = self.sheet;
        let near = &near[starts[self.corner] as usize..starts[self.corner + 1] as usize];
        Section::at(near.iter().map(|&index| &channels[index as usize]), self.offset)
    }
}

/// The weights of four nodes in a cubic of Mitchell and Netravali (1988), with B = C = 1/3.
#[inline]
fn cubic(t: f32) -> [f32; 4] {
    let inner = |t: f32| (t * t * (21.0 * t - 36.0) + 16.0) * (1.0 / 18.0);
    let outer = |t: f32| t * t * (7.0 * t - 6.0) * (1.0 / 18.0);
    [outer(1.0 - t), inner(t), inner(1.0 - t), outer(t)]
}
