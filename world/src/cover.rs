//! From heights to climate, biomes and colours.

use crate::biome::{Classifier, Climate, Conditions, Factor, Lakes, Palette};
use crate::compile::Shared;
use crate::heightfield::{Context, GridMut, GridRef, Region, slope};
use crate::noise::vectorised;
use crate::{Error, Maps};
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

/// One of a world's biomes.
#[derive(Clone, Debug, PartialEq)]
pub struct Biome {
    pub(crate) name: String,
    pub(crate) colour: [f32; 3],
}

impl Biome {
    /// Its name in the recipe.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A typical colour, in linear light, for a map or its legend.
    pub fn colour(&self) -> [f32; 3] {
        self.colour
    }
}

pub(crate) struct Cover {
    pub(crate) weather: Weather,
    pub(crate) biomes: Vec<Biome>,
    pub(crate) source: Source,
}

pub(crate) struct Weather {
    pub(crate) moisture: Shared,
    pub(crate) warmth: Shared,
    /// Degrees north, where z is zero.
    pub(crate) latitude: f64,
    pub(crate) metres_per_degree: f64,
    pub(crate) sea_level: f32,
    pub(crate) climate: Climate,
}

/// What gives the weights and colours.
pub(crate) enum Source {
    Classified(Classified),
    /// And the time.
    Lakes(Arc<Lakes>, f64),
}

pub(crate) struct Classified {
    pub(crate) classifier: Classifier,
    pub(crate) palette: Palette,
    /// What the rows' heights are held against, unless that is the ground.
    pub(crate) height: Option<Shared>,
    pub(crate) noise: Shared,
    /// What picks the colours, unless that is `noise`.
    pub(crate) mottle: Option<Shared>,
}

/// What a survey is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Everything,
    /// And slopes, which is all that plants need.
    Weights,
}

/// The samples to be surveyed.
#[derive(Clone, Copy)]
pub(crate) struct Samples {
    pub(crate) region: Region,
    pub(crate) footprint: f64,
}

impl Samples {
    pub(crate) fn len(&self) -> usize {
        self.region.size()[0] * self.region.size()[1]
    }

    /// Replaces `values` by those of `layer`.
    pub(crate) fn fill(&self, layer: &Shared, values: &mut Vec<f32>) -> Result<(), Error> {
        values.resize(self.len(), 0.0);
        self.region.fill(layer, self.footprint, GridMut::new(values, self.region.size())?);
        Ok(())
    }
}

impl Cover {
    /// `heights` may have a margin.
    pub(crate) fn survey(
        &self,
        samples: Samples,
        heights: GridRef<'_>,
        wanted: Wanted,
        maps: &mut Maps,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let (region, len) = (samples.region, samples.len());
        let inner = heights.window([region.margin_in(heights.size())?; 2], region.size())?;
        maps.heights.clear();
        inner.rows().for_each(|row| maps.heights.extend_from_slice(row));
        maps.slopes.resize(len, 0.0);
        slope(heights, region.spacing(), GridMut::new(&mut maps.slopes, region.size())?)?;
        samples.fill(&self.weather.moisture, &mut maps.moisture)?;

        let uses = |factor| matches!(&self.source, Source::Classified(biomes) if biomes.classifier.uses(factor));
        if wanted == Wanted::Everything || uses(Factor::Temperature) || uses(Factor::Precipitation)
        {
            samples.fill(&self.weather.warmth, &mut maps.temperatures)?;
            self.weather.apply(region, maps);
        } else {
            maps.temperatures.resize(len, 0.0);
            maps.precipitation.resize(len, 0.0);
        }

        maps.weights.resize(len * self.biomes.len(), 0.0);
        maps.colours.resize(if wanted == Wanted::Everything { len } else { 0 }, [0.0; 3]);
        match &self.source {
            Source::Classified(biomes) => {
                cx.with_scratch(|scratch, _| biomes.apply(samples, maps, scratch))
            }
            Source::Lakes(lakes, time) => {
                let colours = Some(&mut maps.colours[..]).filter(|colours| !colours.is_empty());
                lakes.paint(region, samples.footprint, *time, &mut maps.weights, colours, cx)
            }
        }
    }
}

impl Weather {
    /// Turns the warmth in `maps.temperatures` into temperatures, and fills in the precipitation.
    fn apply(&self, region: Region, maps: &mut Maps) {
        let (width, Maps { heights, moisture, temperatures, precipitation, .. }) =
            (region.size()[0], maps);
        precipitation.resize(heights.len(), 0.0);
        let inputs = heights.chunks(width).zip(moisture.chunks(width));
        let outputs = temperatures.chunks_mut(width).zip(precipitation.chunks_mut(width));
        for (z, ((heights, moisture), (temperatures, precipitation))) in
            inputs.zip(outputs).enumerate()
        {
            let belt = self.climate.at(self.latitude_at(region.position([0, z])[1]));
            vectorised(
                #[inline(always)]
                || {
                    let inputs = heights.iter().zip(moisture);
                    for ((height, &moisture), (warmth, rain)) in
                        inputs.zip(temperatures.iter_mut().zip(precipitation))
                    {
                        *warmth += belt.temperature(height - self.sea_level);
                        *rain = belt.precipitation(*warmth, moisture);
                    }
                },
            );
        }
    }

    /// In radians. Past a pole the belts come round again, so an endless world is not mostly ice.
    fn latitude_at(&self, z: f64) -> f32 {
        libm::remainder(self.latitude - z / self.metres_per_degree, 180.0).to_radians() as f32
    }
}

#[derive(Default)]
struct Scratch {
    heights: Vec<f32>,
    noise: Vec<f32>,
}

impl Classified {
    fn apply(
        &self,
        samples: Samples,
        maps: &mut Maps,
        Scratch { heights, noise }: &mut Scratch,
    ) -> Result<(), Error> {
        let heights = match &self.height {
            Some(layer) => samples.fill(layer, heights).map(|()| &*heights)?,
            None => &maps.heights,
        };
        samples.fill(&self.noise, noise)?;
        let conditions = Conditions::new()
            .with(Factor::Height, heights)
            .with(Factor::Moisture, &maps.moisture)
            .with(Factor::Slope, &maps.slopes)
            .with(Factor::Temperature, &maps.temperatures)
            .with(Factor::Precipitation, &maps.precipitation)
            .with_noise(noise);
        self.classifier.weigh(&conditions, &mut maps.weights)?;
        if maps.colours.is_empty() {
            return Ok(());
        }
        if let Some(mottle) = &self.mottle {
            samples.fill(mottle, noise)?;
        }
        self.palette.paint(&maps.weights, noise, &mut maps.colours)
    }
}
