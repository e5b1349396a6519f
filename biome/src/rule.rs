//! Exceptions to a table of biomes.

use crate::Factor;
use alloc::vec::Vec;

/// Puts a biome wherever all its conditions hold, over the table and over earlier rules.
///
/// ```
/// use cuesta_biome::{Factor, Rule};
///
/// let [rock, ice] = [6, 7];
/// let cliffs = Rule::new(rock).above(Factor::Slope, 40_f32.to_radians());
/// let glaciers = Rule::new(ice).below(Factor::Temperature, -8.0).above(Factor::Moisture, 0.3);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Rule {
    pub(crate) biome: usize,
    pub(crate) limits: Vec<Limit>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limit {
    pub(crate) factor: Factor,
    pub(crate) value: f32,
    pub(crate) above: bool,
}

impl Rule {
    /// A rule for `biome`, with no conditions yet.
    pub fn new(biome: usize) -> Self {
        Self { biome, limits: Vec::new() }
    }

    /// Only where `factor` is at least `value`.
    pub fn above(mut self, factor: Factor, value: f32) -> Self {
        self.limits.push(Limit { factor, value, above: true });
        self
    }

    /// Only where `factor` is under `value`.
    pub fn below(mut self, factor: Factor, value: f32) -> Self {
        self.limits.push(Limit { factor, value, above: false });
        self
    }
}
