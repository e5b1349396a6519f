//! One touch of a brush.

use super::bytes::{Reader, Writer};
use alloc::vec::Vec;
use cuesta_noise_core::Error;

const MAGIC: [u8; 4] = *b"CUST";
/// The most that a height may be, or may move, in metres. Chosen to be well within what the store holds.
const HIGHEST: f32 = 1e5;

/// One touch of a round brush, or the felling of one plant.
///
/// The brush's weight is its [`strength`](Self::strength) out to its [`hardness`](Self::hardness), and falls smoothly
/// from there to nothing at its radius. [`Edits::apply`](crate::Edits::apply) checks the numbers. A brush that
/// is narrower than the edits' spacing can miss every node, and then does nothing.
///
/// Players who apply the same strokes in the same order, to the same edits over the same ground, get the same bits.
///
/// ```
/// use cuesta_earthworks::Stroke;
///
/// let pit = Stroke::lower([120.0, -40.0], 6.0, 1.5).hardness(0.8);
/// assert_eq!(Stroke::from_bytes(&pit.to_bytes())?, pit);
/// # Ok::<(), cuesta_earthworks::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Stroke<const D: usize> {
    pub(super) tool: Tool,
    pub(super) centre: [f64; D],
    pub(super) radius: f64,
    pub(super) strength: f32,
    pub(super) hardness: f32,
}

/// What a [`Stroke`] does. With its centre and its radius, this lets a server hold a player's stroke to its own rules.
///
/// ```
/// use cuesta_earthworks::{Stroke, Tool};
///
/// let sent = Stroke::<2>::from_bytes(&Stroke::lower([8.0, 3.0], 4.0, 50.0).to_bytes())?;
/// let is_fair = match sent.tool() {
///     Tool::Raise(metres) => metres.abs() <= 2.0 && sent.radius() <= 6.0,
///     Tool::Fell(_) => true,
///     _ => false,
/// };
/// assert!(!is_fair);
/// # Ok::<(), cuesta_earthworks::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Tool {
    /// Lifts the ground by up to so many metres, or digs if they are negative.
    Raise(f32),
    /// Moves the ground towards a height.
    Flatten(f32),
    /// Moves the ground towards its mean.
    Smooth,
    /// Paints a material.
    Paint(u8),
    /// Fells the plant that has an id.
    Fell(u64),
}

impl<const D: usize> Stroke<D> {
    /// Lifts the ground by up to `metres`, which must be within ±1e5.
    pub fn raise(centre: impl Into<[f64; D]>, radius: f64, metres: f32) -> Self {
        Self::new(Tool::Raise(metres), centre.into(), radius)
    }

    /// Digs by up to `metres`. It exactly undoes the same [`raise`](Self::raise).
    pub fn lower(centre: impl Into<[f64; D]>, radius: f64, metres: f32) -> Self {
        Self::raise(centre, radius, -metres)
    }

    /// Moves the ground towards `height`, which must be within ±1e5. At full weight it is level, however fine the
    /// ground's own detail was.
    pub fn flatten(centre: impl Into<[f64; D]>, radius: f64, height: f32) -> Self {
        Self::new(Tool::Flatten(height), centre.into(), radius)
    }

    /// Moves the ground towards its mean over a square, which reaches a quarter of the radius each way, and at least
    /// one spacing.
    pub fn smooth(centre: impl Into<[f64; D]>, radius: f64) -> Self {
        Self::new(Tool::Smooth, centre.into(), radius)
    }

    /// Paints a material over any others. What its number means, such as a biome, is up to the caller.
    pub fn paint(centre: impl Into<[f64; D]>, radius: f64, material: u8) -> Self {
        Self::new(Tool::Paint(material), centre.into(), radius)
    }

    /// Fells the plant with this `id`. Its `position` only says what has to be rebuilt. Nothing checks that the plant is
    /// there, so a server should look it up.
    pub fn fell(position: impl Into<[f64; D]>, id: u64) -> Self {
        Self::new(Tool::Fell(id), position.into(), 0.0)
    }

    /// The weight in the middle: from 0 to 1, and 1 by default.
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// The share of the radius that has the whole strength: from 0 to 1, and 0.5 by default.
    pub fn hardness(self, hardness: f32) -> Self {
        Self { hardness, ..self }
    }

    /// The brush's centre, or the plant's position.
    pub fn centre(&self) -> [f64; D] {
        self.centre
    }

    /// The brush's radius, which is zero for a felling.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// Its [`strength`](Self::strength) and its [`hardness`](Self::hardness).
    pub fn strength_and_hardness(&self) -> [f32; 2] {
        [self.strength, self.hardness]
    }

    /// The same stroke at another `centre`, which may be on the other kind of datum.
    pub fn moved_to<const E: usize>(self, centre: [f64; E]) -> Stroke<E> {
        let Self { tool, radius, strength, hardness, .. } = self;
        Stroke { tool, centre, radius, strength, hardness }
    }

    /// What it does.
    pub fn tool(&self) -> Tool {
        self.tool
    }

    /// The stroke as about 50 bytes, to send to other players. Every later release reads them.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (tag, value): (u8, u64) = match self.tool {
            Tool::Raise(metres) => (0, metres.to_bits().into()),
            Tool::Flatten(height) => (1, height.to_bits().into()),
            Tool::Smooth => (2, 0),
            Tool::Paint(material) => (3, material.into()),
            Tool::Fell(id) => (4, id),
        };
        let mut writer = Writer::default();
        writer.put([tag]);
        writer.number(value.into());
        self.centre.iter().chain([&self.radius]).for_each(|part| writer.put(part.to_le_bytes()));
        [self.strength, self.hardness].iter().for_each(|part| writer.put(part.to_le_bytes()));
        writer.seal(MAGIC, D)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are cut short, corrupt, from a later version or for the other kind of datum, or a number is out
    /// of range.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut reader = Reader::open("stroke", bytes, MAGIC, D)?;
        let tool = match reader.take()? {
            [0] => Tool::Raise(f32::from_bits(reader.number()?)),
            [1] => Tool::Flatten(f32::from_bits(reader.number()?)),
            [2] => reader.number::<u8>().map(|_| Tool::Smooth)?,
            [3] => Tool::Paint(reader.number()?),
            [4] => Tool::Fell(reader.number()?),
            _ => return Err(reader.corrupt("an unknown tool")),
        };
        let mut centre = [0.0; D];
        for part in &mut centre {
            *part = f64::from_le_bytes(reader.take()?);
        }
        let stroke = Self::new(tool, centre, f64::from_le_bytes(reader.take()?))
            .strength(f32::from_le_bytes(reader.take()?))
            .hardness(f32::from_le_bytes(reader.take()?));
        reader.finish()?;
        stroke.check(f64::MAX, f64::MAX).map(|()| stroke)
    }

    fn new(tool: Tool, centre: [f64; D], radius: f64) -> Self {
        Self { tool, centre, radius, strength: 1.0, hardness: 0.5 }
    }

    pub(super) fn check(&self, furthest: f64, largest_radius: f64) -> Result<(), Error> {
        for part in self.centre {
            Error::check("centre", part, -furthest..=furthest)?;
        }
        Error::check("radius", self.radius, 0.0..=largest_radius)?;
        Error::check("strength", self.strength, 0.0..=1.0)?;
        Error::check("hardness", self.hardness, 0.0..=1.0)?;
        match self.tool {
            Tool::Raise(metres) => Error::check("metres", metres, -HIGHEST..=HIGHEST).map(drop),
            Tool::Flatten(height) => Error::check("height", height, -HIGHEST..=HIGHEST).map(drop),
            _ => Ok(()),
        }
    }
}
