//! Reads the store at any points and footprint.
//!
//! Values are bilinear between nodes. A footprint that lies between two levels' cells blends both, as a trilinear
//! mipmap does (Williams 1983). So a point costs the same however much edited ground it stands for.

use super::Edits;
use super::lattice::{Lattice, Node, floor};
use super::tiles::{Channel, Sheet, Tile, Tiles, index_in_tile, tile_of};
use crate::box_tree::Bounds;
use crate::runs::{bounds_of, for_each_run};
use cuesta_noise_core::Batch;
use glam::DVec2;

impl<const D: usize> Edits<D> {
    /// The one or two levels that a footprint reads, each with its share.
    fn levels(&self, footprint: f64) -> impl Iterator<Item = (u8, f64)> + Clone + use<D> {
        let (mut level, mut cells) = (0, footprint / self.lattice.spacing);
        while cells >= 2.0 && level < self.lattice.top_level {
            (level, cells) = (level + 1, cells / 2.0);
        }
        let coarser = if cells > 1.0 && level < self.lattice.top_level { cells - 1.0 } else { 0.0 };
        [(level, 1.0 - coarser), (level + 1, coarser)].into_iter().filter(|&(_, share)| share > 0.0)
    }

    /// Calls `test` on the channel of each tile that a point of `area` may read, until it holds.
    pub(super) fn any_near(
        &self,
        area: Bounds,
        footprint: f64,
        mut test: impl FnMut(Channel) -> bool,
    ) -> bool {
        (0..Lattice::<D>::CHARTS).any(|chart| {
            self.lattice.image(chart, area).is_some_and(|corners| {
                self.levels(footprint).any(|(level, _)| {
                    let [first, last] = corners.map(|corner| floor(corner * shrink(level)));
                    self.tiles.any(level, chart, [first, last.map(|part| part + 1)], &mut test)
                })
            })
        })
    }

    /// Calls `visit` with a point's index and the values of `channels` there. It skips points where all are zero.
    pub(super) fn read<const N: usize>(
        &self,
        channels: [Channel; N],
        batch: Batch<'_, D>,
        mut visit: impl FnMut(usize, [f64; N]),
    ) {
        let (lattice, footprint) = (&self.lattice, batch.footprint());
        let edited = |area| self.any_near(area, footprint, |channel| channels.contains(&channel));
        if self.tiles.trie.is_empty() || !edited(bounds_of(lattice.datum, batch)) {
            return;
        }
        let (mut cursor, levels) = (Cursor::new(&self.tiles), self.levels(footprint));
        for_each_run(lattice.datum, batch, |run| {
            if !edited(run.bounds) {
                return;
            }
            for (index, &place) in
                (run.start..).zip(run.places).filter(|(_, place)| place.is_finite())
            {
                let (mut sums, mut total) = ([0.0; N], 0.0);
                for chart in 0..Lattice::<D>::CHARTS {
                    let weight = lattice.weight(chart, place);
                    if weight > 0.0 {
                        total += weight;
                        let position = lattice.locate(chart, place);
                        for (level, share) in levels.clone() {
                            for (sum, channel) in sums.iter_mut().zip(channels) {
                                let sheet = Sheet { level, chart, channel };
                                *sum += weight
                                    * share
                                    * cursor.bilinear(sheet, position * shrink(level));
                            }
                        }
                    }
                }
                if sums != [0.0; N] {
                    visit(index, core::array::from_fn(|n| sums[n] / (total * channels[n].unit())));
                }
            }
        });
    }
}

/// A spacing, in a level's cells.
#[inline]
fn shrink(level: u8) -> f64 {
    1.0 / f64::from(1_u32 << level)
}

/// Remembers the tiles that were last looked up, since neighbouring points share them.
struct Cursor<'a> {
    tiles: &'a Tiles,
    /// Chosen to hold two rows of 16 tiles, for two channels at two levels.
    slots: [Option<Slot<'a>>; 128],
}

type Slot<'a> = (Sheet, Node, Option<&'a Tile>);

impl<'a> Cursor<'a> {
    fn new(tiles: &'a Tiles) -> Self {
        Self { tiles, slots: [None; _] }
    }

    #[inline]
    fn value(&mut self, sheet: Sheet, node: Node) -> f64 {
        let at = tile_of(node);
        let kind = i64::from(sheet.level & 1) | i64::from(sheet.channel.0 & 1) << 1;
        let slot = &mut self.slots[(at[0] & 15 | (at[1] & 1) << 4 | kind << 5) as usize];
        let tile = match *slot {
            Some((held, position, tile)) if (held, position) == (sheet, at) => tile,
            _ => slot.insert((sheet, at, self.tiles.trie.get(sheet.key(at)).map(|tile| &**tile))).2,
        };
        tile.map_or(0.0, |tile| tile[index_in_tile(node)].into())
    }

    #[inline]
    fn bilinear(&mut self, sheet: Sheet, position: DVec2) -> f64 {
        let [x, z] = floor(position);
        let (across, down) = (position.x - x as f64, position.y - z as f64);
        // A grid at the store's own spacing lies on the nodes, and needs only one of the four.
        let mut row = |z: i64| {
            let left = self.value(sheet, [x, z]);
            if across == 0.0 {
                left
            } else {
                left + (self.value(sheet, [x + 1, z]) - left) * across
            }
        };
        let upper = row(z);
        if down == 0.0 { upper } else { upper + (row(z + 1) - upper) * down }
    }
}
