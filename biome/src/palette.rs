//! From biomes' weights to colours.

use crate::border::{RUN, any};
use crate::classifier::check_weights;
use crate::colour::{Colour, check, mix};
use alloc::format;
use alloc::vec::Vec;
use cuesta_noise_core::math::saturate;
use cuesta_noise_core::{Error, vectorised};

const MAX_COLOURS: usize = 16;

/// A gradient for each biome. A noise picks a colour along it, so that no biome is one flat patch.
///
/// ```
/// use cuesta_biome::{Palette, from_srgb};
///
/// let grass = [[0x3F, 0x62, 0x2A], [0x8F, 0x9C, 0x4A]].map(from_srgb);
/// let rock = [[0x66, 0x62, 0x5C], [0x9A, 0x92, 0x86]].map(from_srgb);
/// let palette = Palette::new([grass, rock])?;
///
/// // Lush grass, and then an even mix of dry grass and pale rock.
/// let (weights, noise, mut colours) = ([1.0, 0.5, 0.0, 0.5], [-1.0, 1.0], [[0.0; 3]; 2]);
/// palette.paint(&weights, &noise, &mut colours)?;
/// assert_eq!(colours[0], grass[0]);
/// # Ok::<(), cuesta_noise_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Palette {
    gradients: Vec<Vec<Colour>>,
}

impl Palette {
    /// Takes each biome's colours in turn. They are spread evenly over noise from -1 to 1.
    ///
    /// # Errors
    ///
    /// Unless each biome has 1 to 16 colours, with every number from 0 to 1.
    pub fn new(gradients: impl IntoIterator<Item = impl AsRef<[[f32; 3]]>>) -> Result<Self, Error> {
        let gradients: Vec<Vec<Colour>> =
            gradients.into_iter().map(|colours| colours.as_ref().into()).collect();
        for (biome, colours) in gradients.iter().enumerate() {
            let name = format!("colours.{biome}");
            if !(1..=MAX_COLOURS).contains(&colours.len()) {
                let allowed = format_args!("1 to {MAX_COLOURS} colours");
                return Err(Error::invalid(&name, format_args!("{} long", colours.len()), allowed));
            }
            colours.iter().try_for_each(|&colour| check(&name, colour))?;
        }
        Ok(Self { gradients })
    }

    /// Each biome's colour where the noise is zero.
    pub fn typical_colours(&self) -> impl Iterator<Item = [f32; 3]> {
        self.gradients
            .iter()
            .map(|colours| mix(colours[(colours.len() - 1) / 2], colours[colours.len() / 2], 0.5))
    }

    /// Fills `colours`, given a map of `weights` for each biome and a `noise` for each sample. It does
    /// not allocate.
    ///
    /// # Errors
    ///
    /// If the slices' lengths do not agree.
    pub fn paint(
        &self,
        weights: &[f32],
        noise: &[f32],
        colours: &mut [[f32; 3]],
    ) -> Result<(), Error> {
        let len = colours.len();
        check_weights(weights, self.gradients.len(), len)?;
        if noise.len() != len {
            let allowed = format_args!("{len} values, one for each colour");
            return Err(Error::invalid("noise", format_args!("{} long", noise.len()), allowed));
        }
        vectorised(
            #[inline(always)]
            || {
                for (start, colours) in (0..).step_by(RUN).zip(colours.chunks_mut(RUN)) {
                    self.paint_run(weights, len, start, &noise[start..], colours);
                }
            },
        );
        Ok(())
    }

    #[inline(always)]
    fn paint_run(
        &self,
        weights: &[f32],
        stride: usize,
        start: usize,
        noise: &[f32],
        colours: &mut [Colour],
    ) {
        let len = colours.len();
        let [mut red, mut green, mut blue] = [[0.0; RUN]; 3];
        let (red, green, blue, noise) =
            (&mut red[..len], &mut green[..len], &mut blue[..len], &noise[..len]);
        for (gradient, map) in self.gradients.iter().zip(weights.chunks(stride)) {
            let weights = &map[start..][..len];
            if !any(weights) {
                continue;
            }
            // Each colour adds its difference from the one before, as far as the noise has reached it.
            let (steps, mut before) = ((gradient.len() - 1) as f32, [0.0; 3]);
            for (index, &colour) in gradient.iter().enumerate() {
                for i in 0..len {
                    let along = saturate(noise[i] * 0.5 + 0.5) * steps;
                    let share = weights[i] * saturate(along + (1.0 - index as f32));
                    red[i] += share * (colour[0] - before[0]);
                    green[i] += share * (colour[1] - before[1]);
                    blue[i] += share * (colour[2] - before[2]);
                }
                before = colour;
            }
        }
        for i in 0..len {
            colours[i] = [saturate(red[i]), saturate(green[i]), saturate(blue[i])];
        }
    }
}
