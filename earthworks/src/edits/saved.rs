//! The body of saved edits, in version 1. The [envelope](super::bytes) says what a number is.
//!
//! 1. The spacing, and then the sphere's radius or 0, each as an `f64`.
//! 2. The number of tiles of the finest level. Then for each, in order: how much its key exceeds the last, and its
//!    values row by row.
//! 3. The number of felled plants. Then for each, in order: how much its id exceeds the last, its chart as a byte, and
//!    the two signed coordinates of its node.
//! 4. The number of materials that have names. Then for each, in order: the number of its name's bytes, and those, in UTF-8.
//!
//! Edits are smooth, so a value is written as its signed difference from left + above − above left, where all outside
//! the tile is zero. A difference of zero is followed by the number of further zeros.

use super::Edits;
use super::bytes::{Reader, Writer};
use super::lattice::{FURTHEST_NODE, Lattice, Node};
use super::tiles::{Channel, LEVEL_SHIFT, SIDE, Sheet, Tile};
use crate::Datum;
use alloc::boxed::Box;
use alloc::vec::Vec;
use cuesta_noise_core::Error;

const MAGIC: [u8; 4] = *b"CUED";

impl<const D: usize> Edits<D> {
    /// The edits as bytes, to save or to send. Every later release opens them, and equal edits give equal bytes.
    ///
    /// They take two or three bytes for each node that was raised or lowered, and less where ground is flattened or
    /// painted evenly.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.put(self.lattice.spacing.to_le_bytes());
        writer.put(self.lattice.datum.radius().unwrap_or(0.0).to_le_bytes());

        let (finest, mut count, mut last) = (|low: u128, _| low >> LEVEL_SHIFT == 0, 0, 0);
        self.tiles.trie.for_each(finest, |_, _| count += 1);
        writer.number(count);
        self.tiles.trie.for_each(finest, |key, tile| {
            writer.number(key - core::mem::replace(&mut last, key));
            write_tile(&mut writer, tile);
        });

        (count, last) = (0, 0);
        self.felled.for_each(|_, _| true, |_, _| count += 1);
        writer.number(count);
        self.felled.for_each(
            |_, _| true,
            |id, &(chart, node)| {
                writer.number(id - core::mem::replace(&mut last, id));
                writer.put([chart]);
                node.into_iter().for_each(|part| writer.signed(part));
            },
        );
        writer.number(self.names.len() as u128);
        self.names.iter().for_each(|name| writer.text(name));
        writer.seal(MAGIC, D)
    }

    /// Opens what [`to_bytes`](Self::to_bytes) wrote for a world on `datum`.
    ///
    /// The edits usually take ten to twenty times the memory of their bytes. A file that was made to be wasteful can take
    /// two thousand times, so limit the length of one from a stranger.
    ///
    /// # Errors
    ///
    /// If the bytes are cut short, corrupt, from a later version or for another datum.
    pub fn from_bytes(datum: Datum<D>, bytes: &[u8]) -> Result<Self, Error> {
        let mut reader = Reader::open("edits", bytes, MAGIC, D)?;
        let (spacing, radius) =
            (f64::from_le_bytes(reader.take()?), f64::from_le_bytes(reader.take()?));
        let ours = datum.radius().unwrap_or(0.0);
        if radius != ours {
            return Err(Error::invalid(
                "edits.radius",
                radius,
                format_args!("this world's, {ours}"),
            ));
        }
        let mut edits = Self::new(datum, spacing).map_err(|error| error.within("edits"))?;

        // A false count runs out of bytes, since nothing is set aside for it.
        let mut last = None;
        for _ in 0..reader.number::<u64>()? {
            let key = next_key(&mut reader, &mut last, LEVEL_SHIFT)?;
            let (Sheet { chart, channel, .. }, tile) = Sheet::of(key);
            if channel > Channel::paint(u8::MAX)
                || !exists::<D>(chart, tile.map(|part| part * SIDE))
            {
                return Err(reader.corrupt("a tile that cannot exist"));
            }
            let values = read_tile(&mut reader, channel)?;
            edits.note_highest(channel, &values);
            edits.tiles.trie.insert(key, Box::new(values));
        }
        last = None;
        for _ in 0..reader.number::<u64>()? {
            let id = next_key(&mut reader, &mut last, u64::BITS)?;
            let ([chart], node) = (reader.take()?, [reader.signed()?, reader.signed()?]);
            if !exists::<D>(chart, node) {
                return Err(reader.corrupt("a plant that is nowhere"));
            }
            edits.felled.insert(id, (chart, node));
        }
        for material in 0..reader.number::<u16>()? {
            if edits.material_named(reader.text()?).map(u16::from) != Ok(material) {
                return Err(reader.corrupt("a material that is named twice, or too many"));
            }
        }
        reader.finish()?;
        edits.tiles.build_pyramid(edits.lattice.top_level);
        Ok(edits)
    }
}

/// Whether a stroke could have reached a node, with ample room for its radius.
fn exists<const D: usize>(chart: u8, node: Node) -> bool {
    chart < Lattice::<D>::CHARTS
        && node.iter().all(|&part| (part as f64).abs() < 1.01 * FURTHEST_NODE)
}

/// The next of a rising series of keys of so many `bits`.
fn next_key(reader: &mut Reader<'_>, last: &mut Option<u128>, bits: u32) -> Result<u128, Error> {
    let key = last.unwrap_or(0) + reader.number::<u128>()?;
    if key >> bits != 0 || last.replace(key) == Some(key) {
        return Err(reader.corrupt("keys out of order"));
    }
    Ok(key)
}

/// What the values before `index` suggest for it.
fn predict(tile: &Tile, index: usize) -> i64 {
    const ROW: usize = SIDE as usize;
    let back = |steps: usize| i64::from(tile[index - steps]);
    match (index % ROW, index / ROW) {
        (0, 0) => 0,
        (_, 0) => back(1),
        (0, _) => back(ROW),
        _ => back(1) + back(ROW) - back(ROW + 1),
    }
}

fn write_tile(writer: &mut Writer, tile: &Tile) {
    let surprise = |index: usize| i64::from(tile[index]) - predict(tile, index);
    let mut index = 0;
    while index < tile.len() {
        writer.signed(surprise(index));
        if surprise(index) == 0 {
            let further = (index + 1..tile.len()).take_while(|&next| surprise(next) == 0).count();
            writer.number(further as u128);
            index += further;
        }
        index += 1;
    }
}

fn read_tile(reader: &mut Reader<'_>, channel: Channel) -> Result<Tile, Error> {
    let (mut tile, mut zeros): (Tile, u8) = ([0; _], 0);
    for index in 0..tile.len() {
        let mut surprise = 0;
        if zeros > 0 {
            zeros -= 1;
        } else {
            surprise = reader.signed()?;
            zeros = if surprise == 0 { reader.number()? } else { 0 };
        }
        let value = predict(&tile, index).saturating_add(surprise);
        if !channel.range().contains(&value) {
            return Err(reader.corrupt("a value out of range"));
        }
        tile[index] = value as i32;
    }
    if zeros > 0 || tile.iter().all(|&value| value == 0) {
        return Err(reader.corrupt("a tile that is empty or too long"));
    }
    Ok(tile)
}
