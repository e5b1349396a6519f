//! The settings of [`Droplets`].

use super::Droplets;
use crate::Outlets;
use cuesta_heightfield::Smooth;
use cuesta_noise_core::{Error, Seed};

/// The settings of [`Droplets`]. The reach is `rounds` times the sum of `steps`, the brush's radius
/// in samples, and 2.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct DropletsParams {
    pub(super) density: f32,
    pub(super) rounds: u32,
    pub(super) steps: u32,
    pub(super) inertia: f32,
    pub(super) capacity: f32,
    pub(super) erosion: f32,
    pub(super) deposition: f32,
    pub(super) evaporation: f32,
    brush: f64,
}

impl Default for DropletsParams {
    fn default() -> Self {
        Self {
            density: 0.25,
            rounds: 6,
            steps: 32,
            inertia: 0.3,
            capacity: 0.5,
            erosion: 0.1,
            deposition: 0.1,
            evaporation: 0.03,
            brush: 0.0,
        }
    }
}

impl DropletsParams {
    /// The share of cells in which a droplet starts in each round, from 0 to 1: 0.25 by default.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// How often it rains, from 1 to 1,000: 6 by default. Each round deepens the last one's gullies.
    pub fn rounds(self, rounds: u32) -> Self {
        Self { rounds, ..self }
    }

    /// How many samples a droplet runs, from 1 to 256: 32 by default.
    pub fn steps(self, steps: u32) -> Self {
        Self { steps, ..self }
    }

    /// How much of its direction it keeps at each step, from 0 to 0.99: 0.3 by default.
    pub fn inertia(self, inertia: f32) -> Self {
        Self { inertia, ..self }
    }

    /// What it can carry at unit speed, over its fall in a step, from 0 to 100: 0.5 by default.
    pub fn capacity(self, capacity: f32) -> Self {
        Self { capacity, ..self }
    }

    /// The share of its spare capacity that it picks up in a step, from 0 to 1: 0.1 by default.
    pub fn erosion(self, erosion: f32) -> Self {
        Self { erosion, ..self }
    }

    /// The share of its excess load that it drops in a step, from 0 to 1: 0.1 by default.
    pub fn deposition(self, deposition: f32) -> Self {
        Self { deposition, ..self }
    }

    /// The share of its water that it loses in a step, from 0 to 1: 0.03 by default.
    pub fn evaporation(self, evaporation: f32) -> Self {
        Self { evaporation, ..self }
    }

    /// The radius in metres over which its changes are spread, up to 256 samples: none by default.
    pub fn brush(self, brush: f64) -> Self {
        Self { brush, ..self }
    }

    /// The agent. Droplets cut nothing at or below `sea_level`, and drop their load there.
    ///
    /// # Errors
    ///
    /// If a setting is outside its range, or the sea level is NaN or beyond ±1e12.
    pub fn build(self, seed: Seed, sea_level: impl Into<Option<f32>>) -> Result<Droplets, Error> {
        Error::check("density", self.density, 0.0..=1.0)?;
        Error::check("rounds", self.rounds, 1..=1000)?;
        Error::check("steps", self.steps, 1..=256)?;
        Error::check("inertia", self.inertia, 0.0..=0.99)?;
        Error::check("capacity", self.capacity, 0.0..=100.0)?;
        Error::check("erosion", self.erosion, 0.0..=1.0)?;
        Error::check("deposition", self.deposition, 0.0..=1.0)?;
        Error::check("evaporation", self.evaporation, 0.0..=1.0)?;
        Error::check("brush", self.brush, 0.0..=1e9)?;
        let brush = (self.brush >= 1e-6).then(|| Smooth::new(self.brush)).transpose()?;
        let sea = Outlets::default().sea_level(sea_level).check()?.sea();
        Ok(Droplets { params: self, brush, seed, sea })
    }

    /// The samples between the furthest heights that a droplet reads and changes.
    pub(super) fn span(&self) -> usize {
        self.steps as usize + 2
    }
}
