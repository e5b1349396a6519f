//! The sparse store: tiles of 8 × 8 whole numbers, at every level of a pyramid.
//!
//! A tile that is all zeros is not kept. Keys put a tile's coordinates in Morton order, with their bits interleaved,
//! so each branch of the trie is a rectangle, and a search for an area skips the branches that miss it.
//!
//! Each coarser level has every second node of the one below, filtered by (1 2 1) / 4 along both axes (Burt and
//! Adelson 1983). It depends on nothing but the finest level, so it is never saved.

use super::lattice::Node;
use super::trie::Trie;
use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

/// Nodes along a tile's side. Chosen so that a lone small stroke is cheap, and a tile still outweighs its key.
pub(super) const SIDE: i64 = 8;
pub(super) type Tile = [i32; (SIDE * SIDE) as usize];

/// What a tile holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Channel(pub(super) u16);

impl Channel {
    /// The metres that are added to what is left of the ground.
    pub(super) const OFFSET: Self = Self(0);
    /// The share of the ground's own height that has been replaced.
    pub(super) const COVER: Self = Self(1);

    /// The share of a material.
    pub(super) fn paint(material: u8) -> Self {
        Self(2 + u16::from(material))
    }

    pub(super) fn material(self) -> Option<u8> {
        self.0.checked_sub(2)?.try_into().ok()
    }

    /// The stored number that stands for 1. Chosen so that rounding moves ground by a quarter of a millimetre, or a
    /// millionth of its height.
    pub(super) fn unit(self) -> f64 {
        if self == Self::COVER { 1_048_576.0 } else { 4096.0 }
    }

    /// The numbers that may be stored.
    pub(super) fn range(self) -> RangeInclusive<i64> {
        if self == Self::OFFSET { -(1 << 30)..=1 << 30 } else { 0..=self.unit() as i64 }
    }
}

/// One channel of one level of one chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sheet {
    pub(super) level: u8,
    pub(super) chart: u8,
    pub(super) channel: Channel,
}

/// A key has, from its lowest bit: 16 bits of channel, 64 of position, 3 of chart, and then the level.
const POSITION_SHIFT: u32 = 16;
const CHART_SHIFT: u32 = 80;
pub(super) const LEVEL_SHIFT: u32 = 83;
const EVEN_BITS: u64 = 0x5555_5555_5555_5555;

impl Sheet {
    pub(super) fn finest(chart: u8, channel: Channel) -> Self {
        Self { level: 0, chart, channel }
    }

    /// The key of a tile. One whose coordinates do not fit gets that of the outermost, which is always empty.
    pub(super) fn key(self, tile: Node) -> u128 {
        let [x, z] =
            tile.map(|part| interleave((part + (1 << 31)).clamp(0, u32::MAX.into()) as u64));
        u128::from(self.level) << LEVEL_SHIFT
            | u128::from(self.chart) << CHART_SHIFT
            | u128::from(x | z << 1) << POSITION_SHIFT
            | u128::from(self.channel.0)
    }

    /// The inverse of [`Self::key`].
    pub(super) fn of(key: u128) -> (Self, Node) {
        let (level, chart) = ((key >> LEVEL_SHIFT) as u8, (key >> CHART_SHIFT) as u8 & 7);
        let position = (key >> POSITION_SHIFT) as u64;
        let gather = |bits: u64| (0..32).fold(0, |all, bit| all | (bits >> (2 * bit) & 1) << bit);
        let tile = [position, position >> 1].map(|bits| gather(bits) as i64 - (1 << 31));
        (Self { level, chart, channel: Channel(key as u16) }, tile)
    }
}

/// Moves each of the low 32 bits to twice its place.
fn interleave(mut bits: u64) -> u64 {
    bits = (bits | bits << 16) & 0x0000_FFFF_0000_FFFF;
    bits = (bits | bits << 8) & 0x00FF_00FF_00FF_00FF;
    bits = (bits | bits << 4) & 0x0F0F_0F0F_0F0F_0F0F;
    bits = (bits | bits << 2) & 0x3333_3333_3333_3333;
    (bits | bits << 1) & EVEN_BITS
}

pub(super) fn tile_of(node: Node) -> Node {
    node.map(|part| part.div_euclid(SIDE))
}

pub(super) fn index_in_tile([x, z]: Node) -> usize {
    (z.rem_euclid(SIDE) * SIDE + x.rem_euclid(SIDE)) as usize
}

/// The nodes from `first` to `last`, row by row.
pub(super) fn nodes([first, last]: [Node; 2]) -> impl Iterator<Item = Node> {
    (first[1]..=last[1]).flat_map(move |z| (first[0]..=last[0]).map(move |x| [x, z]))
}

/// The first and last nodes of a tile.
pub(super) fn corners_of(tile: Node) -> [Node; 2] {
    [tile.map(|part| part * SIDE), tile.map(|part| part * SIDE + SIDE - 1)]
}

/// A dense copy of a rectangle of a sheet.
pub(super) struct Window {
    pub(super) sheet: Sheet,
    pub(super) corners: [Node; 2],
    pub(super) values: Vec<i32>,
}

impl Window {
    fn zeros(sheet: Sheet, corners @ [first, last]: [Node; 2]) -> Self {
        let len = (last[0] - first[0] + 1) * (last[1] - first[1] + 1);
        Self { sheet, corners, values: vec![0; len as usize] }
    }

    fn index(&self, [x, z]: Node) -> usize {
        let [first, last] = self.corners;
        ((z - first[1]) * (last[0] - first[0] + 1) + x - first[0]) as usize
    }

    /// Each row that it shares with a tile: its start here, its start in the tile, and its length.
    fn rows_in(&self, tile: Node) -> impl Iterator<Item = [usize; 3]> + use<> {
        let ([first, last], [low, high]) = (self.corners, corners_of(tile));
        let (left, right) = (first[0].max(low[0]), last[0].min(high[0]));
        (first[1].max(low[1])..=last[1].min(high[1])).map(move |z| {
            let here = (z - first[1]) * (last[0] - first[0] + 1) + left - first[0];
            [here as usize, index_in_tile([left, z]), (right - left + 1) as usize]
        })
    }
}

#[derive(Clone)]
pub(super) struct Tiles {
    pub(super) trie: Trie<Box<Tile>>,
}

impl Tiles {
    /// Calls `test` on the channel of each tile that has any of the nodes in `corners`, until it holds.
    pub(super) fn any(
        &self,
        level: u8,
        chart: u8,
        corners: [Node; 2],
        mut test: impl FnMut(Channel) -> bool,
    ) -> bool {
        let [first, last] =
            corners.map(|node| Sheet { level, chart, channel: Channel(0) }.key(tile_of(node)));
        // Masking a key down to one field keeps that field's order.
        let x_bits = u128::from(EVEN_BITS) << POSITION_SHIFT;
        let fields = [u128::MAX << CHART_SHIFT, x_bits, x_bits << 1];
        let wanted = |low: u128, high: u128| {
            fields.iter().all(|field| low & field <= last & field && high & field >= first & field)
        };
        self.trie.any(wanted, |key, _| test(Channel(key as u16)))
    }

    pub(super) fn read(&self, sheet: Sheet, corners: [Node; 2]) -> Window {
        let mut window = Window::zeros(sheet, corners);
        for at in nodes(corners.map(tile_of)) {
            if let Some(tile) = self.trie.get(sheet.key(at)) {
                for [here, there, len] in window.rows_in(at) {
                    window.values[here..][..len].copy_from_slice(&tile[there..][..len]);
                }
            }
        }
        window
    }

    /// Stores a window of the finest level, and brings the coarser levels up to date.
    pub(super) fn write(&mut self, mut window: Window, top_level: u8) {
        while self.store(&window) && window.sheet.level < top_level {
            // Node n of a level is filtered from nodes 2n − 1 to 2n + 1 of the one below.
            let [first, last] = window.corners;
            window = self.filter(
                window.sheet,
                [first.map(|part| part >> 1), last.map(|part| (part + 1) >> 1)],
            );
        }
    }

    /// Makes all the coarser levels of a store that has only the finest.
    pub(super) fn build_pyramid(&mut self, top_level: u8) {
        for level in 0..u128::from(top_level) {
            let mut parents = BTreeSet::new();
            self.trie.for_each(
                |_, high| high >> LEVEL_SHIFT >= level,
                |key, _| {
                    let (sheet, tile) = Sheet::of(key);
                    let above = [tile.map(|part| part >> 1), tile.map(|part| (part + 1) >> 1)];
                    parents.extend(nodes(above).map(|parent| (sheet, parent)));
                },
            );
            for (sheet, parent) in parents {
                self.store(&self.filter(sheet, corners_of(parent)));
            }
        }
    }

    /// Whether any value changed.
    fn store(&mut self, window: &Window) -> bool {
        const ZEROS: Tile = [0; _];
        let mut changed = false;
        for at in nodes(window.corners.map(tile_of)) {
            let key = window.sheet.key(at);
            let old = self.trie.get(key).map_or(&ZEROS, |tile| &**tile);
            let mut new = *old;
            for [here, there, len] in window.rows_in(at) {
                new[there..][..len].copy_from_slice(&window.values[here..][..len]);
            }
            if new != *old {
                changed = true;
                if new == ZEROS {
                    self.trie.remove(key)
                } else {
                    self.trie.insert(key, Box::new(new))
                }
            }
        }
        changed
    }

    /// A window of the level above `sheet`.
    fn filter(&self, sheet: Sheet, corners @ [first, last]: [Node; 2]) -> Window {
        let fine =
            self.read(sheet, [first.map(|part| 2 * part - 1), last.map(|part| 2 * part + 1)]);
        let mut coarse = Window::zeros(Sheet { level: sheet.level + 1, ..sheet }, corners);
        for (value, [x, z]) in coarse.values.iter_mut().zip(nodes(corners)) {
            let row = |z: i64| {
                let three = &fine.values[fine.index([2 * x - 1, z])..][..3];
                i64::from(three[0]) + 2 * i64::from(three[1]) + i64::from(three[2])
            };
            // Rounding towards zero lets a small edit die out, and keeps shares from adding up to over 1.
            *value = ((row(2 * z - 1) + 2 * row(2 * z) + row(2 * z + 1)) / 16) as i32;
        }
        coarse
    }
}
