//! The zones and colours of the lake landscape.

use super::shape::{mountain_share, on_slab};
use super::{LakeZone, Lakes, Noise, RIM};
use crate::classifier::check_weights;
use crate::colour::{Colour, from_code, mix};
use alloc::boxed::Box;
use alloc::vec::Vec;
use cuesta_heightfield::{Context, GridMut, Region};
use cuesta_noise_core::math::{lerp, ramp, saturate};
use cuesta_noise_core::{
    Batch, Error, FractalParams, NoiseFn, Perlin, Seed, SmoothVoronoi, SmoothVoronoiParams, Worley,
    WorleyParams, constant,
};

/// Half the width, in the field's values, of the band across which two zones blend. Tuned by eye.
const BLEND: f32 = 0.004;
/// Algae are gone where the field is this far below its value at the shore. Tuned by eye.
const ALGAE_REACH: f32 = 0.075;
/// How far the water sways either way, in wavelengths, and how fast, in radians a second. Tuned by
/// eye.
const SWAY: (f64, f64) = (0.02, 0.5);
/// The algae are a slice of a 3D noise, which moves this many wavelengths a second. Tuned by eye.
const DRIFT: f64 = 0.002;

/// Evaluates a noise at every sample that is being painted.
type FillSamples<'a> = dyn Fn(&dyn NoiseFn<2>, &mut [f32]) -> Result<(), Error> + 'a;

pub(super) struct Textures {
    /// Dense noise from -1 to 1.
    grain: Noise,
    moss: Noise,
    /// The share of the second ripple.
    currents: Noise,
    ripples: [SmoothVoronoi<2>; 2],
    algae: Worley<3>,
    colours: Colours,
}

/// The two ends of each colour map.
struct Colours {
    blues: [Colour; 2],
    greens: [Colour; 2],
    greys: [Colour; 2],
    /// From the shore to the rim.
    inland: [Colour; 2],
    moss: Colour,
    rim: [Colour; 2],
    algae: [Colour; 2],
}

/// The noises at one sample.
struct NoiseSample {
    field: f32,
    algae: f32,
    grain: f32,
    slab: f32,
    peak: f32,
    moss: f32,
    ripple: f32,
}

impl Textures {
    pub(super) fn new(seed: Seed, wavelength: f64) -> Result<Self, Error> {
        let ripple = |index, size| {
            SmoothVoronoiParams::default()
                .smoothness(0.08)
                .build(seed.named("ripples").indexed(index), wavelength * size)
        };
        let dense = FractalParams::default().octaves(5).persistence(0.7);
        let pair = |codes: [u32; 2]| codes.map(from_code);
        Ok(Self {
            grain: Box::new(
                dense.build(Perlin::new(seed.named("grain"), wavelength / 7.0)?)?.scale(2.4),
            ),
            moss: Box::new(WorleyParams::default().build(seed.named("moss"), wavelength / 18.0)?),
            currents: Box::new(
                Perlin::new(seed.named("currents"), wavelength / 2.0)?
                    .fbm(3)?
                    .scale(1.5)
                    .offset(0.5),
            ),
            ripples: [ripple(0, 0.11)?, ripple(1, 0.045)?],
            algae: WorleyParams::default().build(seed.named("algae"), wavelength / 24.0)?,
            colours: Colours {
                blues: pair([0x3F5C66, 0xB4C6D8]),
                greens: pair([0x27482F, 0x6F9150]),
                greys: pair([0x55585A, 0xA3A39C]),
                inland: pair([0x24402C, 0xE4E2D6]),
                moss: from_code(0x5B7A39),
                rim: pair([0xB9B9A4, 0xDCD9C6]),
                algae: pair([0x39634A, 0x7A9C4E]),
            },
        })
    }
}

impl Lakes {
    /// Fills `weights` with a map for each [`LakeZone`], one after another, and `colours` if they are
    /// wanted. The water sways and the algae drift with `time`, in seconds. `footprint` is as for
    /// [`Region::fill`].
    ///
    /// # Errors
    ///
    /// If a slice does not fit the region, or `time` is not within ±1e12.
    pub fn paint(
        &self,
        region: Region,
        footprint: f64,
        time: f64,
        weights: &mut [f32],
        colours: Option<&mut [[f32; 3]]>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let fill = |noise: &dyn NoiseFn<2>, values: &mut [f32]| {
            GridMut::new(values, region.size()).map(|grid| region.fill(noise, footprint, grid))
        };
        self.paint_with(region.size()[0] * region.size()[1], &fill, time, weights, colours, cx)
    }

    /// As [`Lakes::paint`], for any positions, at the batch's footprint.
    ///
    /// # Errors
    ///
    /// If a slice does not fit the batch, or `time` is not within ±1e12.
    pub fn paint_batch(
        &self,
        batch: Batch<'_, 2>,
        time: f64,
        weights: &mut [f32],
        colours: Option<&mut [[f32; 3]]>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let fill = |noise: &dyn NoiseFn<2>, values: &mut [f32]| {
            noise.fill(batch, values);
            Ok(())
        };
        self.paint_with(batch.len(), &fill, time, weights, colours, cx)
    }

    /// Paints `len` samples, at which `fill` evaluates a noise.
    fn paint_with(
        &self,
        len: usize,
        fill: &FillSamples<'_>,
        time: f64,
        weights: &mut [f32],
        colours: Option<&mut [[f32; 3]]>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let (textures, wavelength) = (&self.textures, self.params.wavelength);
        check_weights(weights, LakeZone::ALL.len(), len)?;
        if let Some(given) =
            colours.as_ref().map(|colours| colours.len()).filter(|&given| given != len)
        {
            return Err(Error::invalid(
                "colours",
                format_args!("{given} long"),
                format_args!("{len} samples"),
            ));
        }
        let (east, south) = libm::sincos(Error::check("time", time, -1e12..=1e12)? * SWAY.1);
        let sway = |sign: f64| [east, south].map(|share| share * sign * SWAY.0 * wavelength);
        let ripples = textures.ripples[0]
            .translate(sway(1.0))?
            .mix(textures.ripples[1].translate(sway(-0.6))?, &textures.currents);
        // Algae need their distances only near a shore, and ripples only on the water.
        let (none, shore) = (constant(1.0), self.params.size);
        let from_algae = (&self.field).offset(ALGAE_REACH / 2.0 - shore).abs();
        let algae = textures.algae.at_time(time * DRIFT * wavelength).select(
            none,
            from_algae,
            ALGAE_REACH / 2.0 + 2.0 * BLEND,
            0.0,
        )?;
        let ripples = ripples.select(none, &self.field, shore + 2.0 * BLEND, 0.0)?;
        let noises: [&dyn NoiseFn<2>; 7] = [
            &self.field,
            &algae,
            &textures.grain,
            &self.shapes.slabs,
            &self.shapes.peaks,
            &textures.moss,
            &ripples,
        ];
        let needed = if colours.is_some() { noises.len() } else { 3 };

        cx.with_scratch(|values: &mut Vec<f32>, _| {
            values.resize(len * noises.len(), 0.0);
            for (noise, values) in noises[..needed].iter().zip(values.chunks_mut(len.max(1))) {
                fill(*noise, values)?;
            }
            let mut colours = colours.into_iter().flatten();
            for index in 0..len {
                let [field, algae, grain, slab, peak, moss, ripple] =
                    core::array::from_fn(|noise| values[noise * len + index]);
                let sample = NoiseSample { field, algae, grain, slab, peak, moss, ripple };
                let shares = self.zones(&sample);
                (0..).zip(shares).for_each(|(zone, share)| weights[zone * len + index] = share);
                if let Some(colour) = colours.next() {
                    *colour = self.colour(&sample, shares);
                }
            }
            Ok(())
        })
    }

    /// Each zone's colour where the noises are middling.
    pub fn typical_colours(&self) -> impl Iterator<Item = [f32; 3]> {
        let shore = self.params.size;
        let fields = [shore - 0.1, shore, (shore + RIM[0]) / 2.0, RIM[0], 0.75];
        LakeZone::ALL.iter().zip(fields).map(|(&zone, field)| {
            let sample = NoiseSample {
                field,
                algae: 0.3,
                grain: 0.0,
                slab: 0.4,
                peak: 0.6,
                moss: 0.4,
                ripple: 0.3,
            };
            self.zone_colour(zone, &sample).map(saturate)
        })
    }

    fn zones(&self, sample: &NoiseSample) -> [f32; 5] {
        let shore = self.params.size;
        let [land, rim, mountain] = [shore, RIM[0], RIM[1]]
            .map(|border| ramp(sample.field, border - BLEND, border + BLEND));
        // The patches shrink to nothing away from the shore.
        let nearness = ramp(sample.field, shore - ALGAE_REACH, shore);
        let covered = ramp(sample.algae + 0.3 * sample.grain - 0.75 * nearness, 0.06, -0.06)
            * saturate(nearness * 8.0);
        [
            (1.0 - land) * (1.0 - covered),
            (1.0 - land) * covered,
            land - rim,
            rim - mountain,
            mountain,
        ]
    }

    fn colour(&self, sample: &NoiseSample, shares: [f32; 5]) -> Colour {
        let mut sum = [0.0; 3];
        for (&zone, share) in LakeZone::ALL.iter().zip(shares).filter(|&(_, share)| share > 0.0) {
            let colour = self.zone_colour(zone, sample);
            sum = [0, 1, 2].map(|channel| sum[channel] + colour[channel] * share);
        }
        sum.map(saturate)
    }

    fn zone_colour(&self, zone: LakeZone, sample: &NoiseSample) -> Colour {
        let (colours, shore) = (&self.textures.colours, self.params.size);
        let along = |[from, to]: [Colour; 2], share: f32| mix(from, to, saturate(share));
        let grain = sample.grain * 0.5 + 0.5;
        match zone {
            LakeZone::Water => {
                let light = lerp(1.15, 0.5, ramp(sample.field, shore, shore - 0.25))
                    * lerp(0.85, 1.2, ramp(sample.ripple, 0.0, 0.8));
                mix(
                    self.params.colour.map(|channel| channel * light),
                    [1.0; 3],
                    0.015 * ramp(sample.ripple, 0.35, 0.8),
                )
            }
            LakeZone::Algae => along(colours.algae, 0.9 - 1.3 * sample.algae + 0.3 * sample.grain),
            LakeZone::Lowland => {
                let mossy = 0.5 * ramp(sample.moss, 0.6, 0.2) + 0.5 * (1.0 - on_slab(sample.slab));
                let rock = mix(along(colours.greys, grain), colours.moss, mossy);
                let inland = ramp(sample.field, shore - BLEND, RIM[0]);
                mix(
                    rock,
                    along(colours.inland, inland * inland * inland),
                    lerp(0.75, 0.35, ramp(inland, 0.0, 0.3)),
                )
            }
            LakeZone::Rim => along(colours.rim, grain),
            LakeZone::Mountain => {
                let height = mountain_share(sample.field, sample.peak);
                let (blueness, greenness) =
                    (0.8 * height + 0.2 * grain, 0.25 * height + 0.75 * grain);
                mix(
                    along(colours.greens, greenness),
                    along(colours.blues, blueness * blueness * 1.5),
                    ramp(blueness, 0.15, 0.6),
                )
            }
        }
    }
}
