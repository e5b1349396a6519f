//! The envelope of saved edits and of strokes.
//!
//! | Bytes | Hold |
//! |---|---|
//! | 4 | `CUED` for edits, or `CUST` for a stroke |
//! | 1 | The version, which is 1 |
//! | 1 | 2 for the plane, or 3 for a sphere |
//! | A number | The length of the body |
//! | That many | The body |
//! | 4 | The CRC-32 of all before it, as in PNG and zip |
//!
//! A *number* is unsigned LEB128: seven bits a byte from the lowest, with the top bit set on all but the last. All else
//! is little-endian.

use alloc::vec::Vec;
use core::fmt::Display;
use cuesta_noise_core::Error;

const VERSION: u8 = 1;

/// The remainder of each byte. Published: 0xEDB88320 is the polynomial of ISO 3309, reflected.
const CRC_TABLE: [u32; 256] = {
    let (mut table, mut step) = ([0; 256], 0);
    while step < 256 * 8 {
        let byte = step / 8;
        let before = if step % 8 == 0 { byte as u32 } else { table[byte] };
        table[byte] = (before >> 1) ^ ((before & 1) * 0xEDB8_8320);
        step += 1;
    }
    table
};

fn crc32(bytes: &[u8]) -> u32 {
    !bytes.iter().fold(!0, |crc: u32, &byte| crc >> 8 ^ CRC_TABLE[usize::from(crc as u8 ^ byte)])
}

#[derive(Default)]
pub(super) struct Writer(Vec<u8>);

impl Writer {
    pub(super) fn put<const N: usize>(&mut self, bytes: [u8; N]) {
        self.0.extend(bytes);
    }

    pub(super) fn text(&mut self, text: &str) {
        self.number(text.len() as u128);
        text.bytes().for_each(|byte| self.put([byte]));
    }

    pub(super) fn number(&mut self, mut value: u128) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    /// As a number, in the order 0, −1, 1, −2, 2.
    pub(super) fn signed(&mut self, value: i64) {
        self.number(((value << 1 ^ value >> 63) as u64).into());
    }

    /// What has been written, in its envelope.
    pub(super) fn seal(self, magic: [u8; 4], dimensions: usize) -> Vec<u8> {
        let mut sealed = Self(magic.into());
        sealed.put([VERSION, dimensions as u8]);
        sealed.number(self.0.len() as u128);
        sealed.0.extend(self.0);
        sealed.put(crc32(&sealed.0).to_le_bytes());
        sealed.0
    }
}

pub(super) struct Reader<'a> {
    /// What errors call the bytes.
    name: &'static str,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    /// Checks the envelope, and gives a reader of the body.
    pub(super) fn open(
        name: &'static str,
        bytes: &'a [u8],
        magic: [u8; 4],
        dimensions: usize,
    ) -> Result<Self, Error> {
        let mut reader = Self { name, rest: bytes };
        if reader.take()? != magic {
            let allowed = format_args!("bytes that begin with `{}`", magic.escape_ascii());
            return Err(Error::invalid(name, "something else", allowed));
        }
        let [version, stored_dimensions] = reader.take()?;
        if version != VERSION {
            let allowed =
                format_args!("version {VERSION}, which is the newest that this release reads");
            return Err(Error::invalid(name, format_args!("of version {version}"), allowed));
        }
        let len: usize = reader.number()?;
        let Some((body, rest)) = reader.rest.split_at_checked(len) else {
            return Err(reader.cut_short());
        };
        reader.rest = rest;
        if u32::from_le_bytes(reader.take()?) != crc32(&bytes[..bytes.len() - rest.len()]) {
            return Err(reader.corrupt("a wrong checksum"));
        }
        reader.finish()?;
        if usize::from(stored_dimensions) != dimensions {
            let ours = if dimensions == 2 { "the plane" } else { "a sphere" };
            return Err(Error::invalid(name, "for another kind of datum", ours));
        }
        Ok(Self { name, rest: body })
    }

    pub(super) fn take<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(|| self.cut_short())?;
        self.rest = rest;
        Ok(*bytes)
    }

    pub(super) fn text(&mut self) -> Result<&'a str, Error> {
        let len = self.number()?;
        let (bytes, rest) = self.rest.split_at_checked(len).ok_or_else(|| self.cut_short())?;
        self.rest = rest;
        str::from_utf8(bytes).map_err(|_| self.corrupt("a name that is not UTF-8"))
    }

    pub(super) fn number<T: TryFrom<u128>>(&mut self) -> Result<T, Error> {
        let mut value = 0;
        for shift in (0..126).step_by(7) {
            let [byte] = self.take()?;
            value |= u128::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return T::try_from(value).map_err(|_| self.corrupt("a number out of range"));
            }
        }
        Err(self.corrupt("a number with no end"))
    }

    pub(super) fn signed(&mut self) -> Result<i64, Error> {
        self.number().map(|folded: u64| (folded >> 1) as i64 ^ -((folded & 1) as i64))
    }

    /// Checks that nothing is left.
    pub(super) fn finish(&self) -> Result<(), Error> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.corrupt("bytes after its end")) }
    }

    pub(super) fn corrupt(&self, fault: impl Display) -> Error {
        Error::invalid(
            self.name,
            format_args!("corrupt, with {fault}"),
            "the bytes as they were written",
        )
    }

    fn cut_short(&self) -> Error {
        Error::invalid(self.name, "cut short", "all the bytes that were written")
    }
}
