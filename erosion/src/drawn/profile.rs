//! The heights of a drawn river's water, which never rise.
//!
//! Going downstream, the water is the lowest that the ground has been so far, so it cuts through ridges. Going
//! upstream, it is lowered wherever it would fall too steeply. Last, it is lifted wherever it would be below its
//! mouth, so it crosses a deep hollow on a fill.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::{max, min};

/// Passes of a 1-2-1 filter, which round the lips of falls. Tuned by eye.
const SMOOTHING: usize = 40;
/// A rise or a fill of up to this many metres is an accident of the seed, and gets no warning. Tuned by eye.
const TOLERATED: f32 = 25.0;

/// What a river's heights must keep to. Falls are in metres from one station to the next.
pub(crate) struct Profile {
    pub(crate) least_fall: f32,
    pub(crate) steepest_fall: f32,
    /// The level of the lake that it leaves, if any.
    pub(crate) source: Option<f32>,
    /// The level of the water that it ends in, if any, and how many of its last stations are at that level.
    pub(crate) mouth: Option<(f32, usize)>,
    /// What it stays above if it has no mouth.
    pub(crate) sea: f32,
}

impl Profile {
    /// A river that leaves a lake is level for this many stations, which take it through the rim.
    const LEVEL_STATIONS: usize = 3;

    /// The water at each station, given the highest that it should be there. The mouth must be no higher than
    /// the source.
    pub(crate) fn fit(&self, highest: &[f32]) -> Vec<f32> {
        let (mut water, len) = (highest.to_vec(), highest.len());
        for index in 1..len {
            water[index] = min(water[index], water[index - 1] - self.least_fall);
        }
        let (mouth, level_stations) = self.mouth.unwrap_or((self.sea, 0));
        let first_level = max(len.saturating_sub(level_stations), 1);
        water[first_level..].iter_mut().for_each(|water| *water = min(*water, mouth));
        for index in (1..len).rev() {
            water[index - 1] = min(water[index - 1], water[index] + self.steepest_fall);
        }
        for _ in 0..SMOOTHING {
            let mut above = water[0];
            for index in 1..len - 1 {
                let here = water[index];
                water[index] = min(here, here + ((above - here) + (water[index + 1] - here)) / 4.0);
                above = here;
            }
        }
        let mut below = f32::MIN;
        for (index, water) in water.iter_mut().enumerate().rev() {
            let floor = mouth + self.least_fall * first_level.saturating_sub(index) as f32;
            *water = if index < first_level { max(*water, floor.next_up()) } else { mouth };
            if let Some(source) = self.source.filter(|_| index < first_level) {
                let falls = (index + 1).saturating_sub(Self::LEVEL_STATIONS) as f32;
                *water = min(max(*water, source - self.steepest_fall * falls), source);
            }
            // Rounding in the filter could leave a rise.
            *water = max(*water, below);
            below = *water;
        }
        water
    }

    /// Refuses a river that would run up from a lake.
    pub(crate) fn check_fall(name: &str, lake: f32, mouth: f32) -> Result<(), Error> {
        if mouth <= lake {
            return Ok(());
        }
        let value = format_args!("from a lake at {lake} m up to water at {mouth} m");
        Err(Error::invalid(&format!("{name}.path"), value, "a line that runs downhill"))
    }

    /// What to tell a designer whose river fits the ground badly.
    pub(crate) fn warning(name: &str, grounds: &[f32], surfaces: &[f32]) -> Option<String> {
        let cuts = grounds.iter().zip(surfaces).map(|(ground, surface)| ground - surface);
        let (cut, fill) = (cuts.clone().fold(0.0, max), -cuts.fold(0.0, min));
        let rise = grounds[grounds.len() - 1] - grounds[0];
        if fill > TOLERATED {
            return Some(format!(
                "`{name}` runs up to {fill:.0} m above the ground, on a bank, to meet the water at its ends. Lower that water, or move the line"
            ));
        }
        (min(rise, cut) > TOLERATED).then(|| format!(
            "`{name}` ends on ground that is {rise:.0} m higher than its source, and so cuts a gorge {cut:.0} m deep. A path runs from the source to the mouth"
        ))
    }
}
