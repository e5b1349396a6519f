//! A drawn river's line, cut into even steps, and made to look less like a canal.
//!
//! It swings from side to side by less than its width, and widens into pools. Both are noises of the distance along
//! it, with wavelengths that go with its width, as a real river's do.

use super::DrawnRiver;
use alloc::format;
use alloc::vec::Vec;
use cuesta_noise_core::math::{clamp, lerp, max, min};
use cuesta_noise_core::{Error, ErrorKind, NoiseFn, Perlin, Seed};
use glam::DVec2;

/// The most that it swings to each side, in widths. Chosen to keep it within its width of the line.
const SWING: f32 = 0.85;
/// The wavelengths of the noises of its swing and its pools, in widths. Tuned by eye.
const WAVELENGTHS: [f64; 2] = [7.0, 9.0];
/// The most that a pool adds to its width, as a share of it. Tuned by eye.
const POOL_WIDENING: f32 = 0.3;
/// The most steps of a river. Chosen to bound the memory and the time that it takes.
const MOST_STEPS: f64 = 131_072.0;

pub(crate) struct Course {
    pub(crate) positions: Vec<[f64; 2]>,
    pub(crate) widths: Vec<f32>,
    /// The width that it was drawn with, at its source.
    pub(crate) width: f64,
    /// The metres along the line from one position to the next.
    pub(crate) step: f32,
}

impl Course {
    /// The error for a river that crosses itself.
    pub(crate) fn loop_error(name: &str) -> Error {
        Error::invalid(&format!("{name}.path"), "a loop", "a line that does not cross itself")
    }

    /// With steps of up to `longest` metres. `meanders` scales the swing, up to 1.
    pub(crate) fn new(
        river: &DrawnRiver,
        longest: f64,
        meanders: f32,
        seed: Seed,
    ) -> Result<Self, Error> {
        let point = |index: usize| DVec2::from(river.line[index]);
        let mut alongs = Vec::from([0.0]);
        for index in 1..river.line.len() {
            alongs.push(alongs[index - 1] + (point(index) - point(index - 1)).length());
        }
        let (length, width) = (alongs[alongs.len() - 1], f64::from(river.widths[0]));
        let step = clamp(1.5 * width, longest / 4.0, longest);
        if !(step..=MOST_STEPS * step).contains(&length) {
            let kind = if length < step { ErrorKind::Invalid } else { ErrorKind::Limit };
            let (name, most) = (format!("{}.path", river.name), MOST_STEPS * step);
            let allowed = format_args!("a length from {step:.1} to {most:.0} m, at this width");
            return Err(Error::new(kind, &name, format_args!("{length:.1} m long"), allowed));
        }
        let steps = libm::ceil(length / step) as usize;
        let step = length / steps as f64;
        let on_line = |index: usize| {
            let along = index as f64 * step;
            let next = clamp(alongs.partition_point(|&it| it < along), 1, alongs.len() - 1);
            let share = (along - alongs[next - 1]) / max(alongs[next] - alongs[next - 1], 1e-9);
            let width = lerp(river.widths[next - 1], river.widths[next], share as f32);
            (point(next - 1) + (point(next) - point(next - 1)) * share, width)
        };

        // Seeded by its source, so that adding another river leaves it as it was.
        let seed = seed.at_cell(river.line[0].map(|metres| metres as i64));
        let unit = max(width, step / 1.5);
        let swing = Perlin::new(seed.named("swing"), WAVELENGTHS[0] * unit)?;
        let pools = Perlin::new(seed.named("pools"), WAVELENGTHS[1] * unit)?;
        let place = |index: usize| {
            let ((middle, width), at) = (on_line(index), [index as f64 * step, 0.0]);
            let ahead = on_line(min(index + 1, steps)).0 - on_line(index.saturating_sub(1)).0;
            // Both ends stay where they were drawn.
            let freedom = min(min(index, steps - index) as f32 / 3.0, 1.0) * min(meanders, 1.0);
            let swing = 3.0 * swing.sample(at);
            let aside = SWING * width * freedom * swing / libm::sqrtf(1.0 + swing * swing);
            let position = middle + ahead.perp() * (f64::from(aside) / max(ahead.length(), 1e-9));
            (
                position.to_array(),
                width * (1.0 + POOL_WIDENING * clamp(0.5 + pools.sample(at), 0.01, 1.0)),
            )
        };
        let (positions, widths) = (0..=steps).map(place).unzip();
        Ok(Self { positions, widths, width, step: step as f32 })
    }
}
