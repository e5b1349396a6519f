//! The cover of a classifier, which weighs biomes by height, slope, climate and the stages' outputs.

use super::coats::{self, Coats};
use super::kind::{Biome, CoverKind, biomes};
use super::maps::Maps;
use crate::Error;
use crate::biome::{Classifier, Conditions, Factor, Palette};
use crate::domain::{Field, Samples};
use crate::heightfield::Context;
use crate::layers::{Outputs, OwnBiomes};
use crate::spec::Output;
use alloc::string::String;
use alloc::vec::Vec;

/// The factors that are outputs of the stages.
const OUTPUTS: [(Factor, Output); 6] = [
    (Factor::Flow, Output::Flow),
    (Factor::Wear, Output::Wear),
    (Factor::Deposit, Output::Deposit),
    (Factor::Water, Output::Water),
    (Factor::Rock, Output::Rock),
    (Factor::Scree, Output::Scree),
];

/// The factors of [`Maps::seasons`], in their order.
pub(super) const SEASONS: [Factor; 3] = [Factor::Summer, Factor::Winter, Factor::SummerRain];

pub(super) struct Classified {
    names: Vec<String>,
    classifier: Classifier,
    palette: Palette,
    /// Roughens the borders between biomes.
    noise: Field,
    /// Those of `OUTPUTS` that the rules use.
    outputs: Vec<(Factor, Field)>,
    /// What the rows' heights are compared with, unless that is the ground.
    pub(super) height: Option<Field>,
    /// What picks the colours, unless that is `noise`.
    pub(super) mottle: Option<Field>,
}

#[derive(Default)]
struct Scratch {
    heights: Vec<f32>,
    noise: Vec<f32>,
    outputs: [Vec<f32>; OUTPUTS.len()],
    paint: coats::Scratch,
}

impl Classified {
    pub(super) fn new(biomes: OwnBiomes, noise: Field, outputs: &Outputs) -> Result<Self, Error> {
        let OwnBiomes { classifier, palette, names } = biomes;
        let used = OUTPUTS.into_iter().filter(|&(factor, _)| classifier.uses(factor));
        let outputs = used.map(|(factor, output)| {
            let field = outputs.get(&output).ok_or_else(|| output.missing("biomes.rules"))?;
            Ok((factor, field.clone()))
        });
        let outputs = outputs.collect::<Result<_, Error>>()?;
        Ok(Self { names, classifier, palette, noise, outputs, height: None, mottle: None })
    }
}

impl CoverKind for Classified {
    fn biomes(&self) -> Vec<Biome> {
        biomes(self.names.iter(), self.palette.typical_colours())
    }

    fn uses(&self, factor: Factor) -> bool {
        self.classifier.uses(factor)
    }

    fn paint(
        &self,
        samples: Samples<'_>,
        _elapsed: f64,
        coats: &Coats,
        maps: &mut Maps,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        cx.with_scratch(|Scratch { heights, noise, outputs, paint }, _| {
            let heights = match &self.height {
                Some(layer) => samples.fill(layer, heights).map(|()| &*heights)?,
                None => &maps.heights,
            };
            samples.fill(&self.noise, noise)?;
            let mut conditions = Conditions::new();
            for ((factor, field), values) in self.outputs.iter().zip(outputs) {
                samples.fill(field, values)?;
                conditions = conditions.with(*factor, values);
            }
            for (factor, values) in SEASONS.into_iter().zip(&maps.seasons) {
                if self.classifier.uses(factor) {
                    conditions = conditions.with(factor, values);
                }
            }
            let conditions = conditions
                .with(Factor::Height, heights)
                .with(Factor::Moisture, &maps.moisture)
                .with(Factor::Slope, &maps.slopes)
                .with(Factor::Temperature, &maps.temperatures)
                .with(Factor::Precipitation, &maps.precipitation)
                .with_noise(noise);
            // The biomes after the classifier's own are only ever painted.
            let (own, painted) =
                maps.weights.split_at_mut(self.classifier.biomes() * samples.len());
            self.classifier.weigh(&conditions, own)?;
            painted.fill(0.0);
            coats.apply(samples, &mut maps.weights, paint, |_, _, _| ())?;
            if maps.colours.is_empty() {
                return Ok(());
            }
            if let Some(mottle) = &self.mottle {
                samples.fill(mottle, noise)?;
            }
            self.palette.paint(&maps.weights, noise, &mut maps.colours)
        })
    }
}
