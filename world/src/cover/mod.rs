//! The last stage: from the final ground to climate, biomes and colours.

mod classified;
mod coats;
mod kind;
mod lakes;
mod listed;
mod maps;
mod signed_depths;
mod surveyor;
mod temperate;
mod weather;

pub use kind::Biome;
pub use maps::Maps;
pub(crate) use signed_depths::signed_depths;
pub(crate) use surveyor::{Cover, GridSurvey, PointSurvey, Sheet, Surveyor};

use crate::Error;
use crate::layers::Layers;
use alloc::boxed::Box;
use classified::Classified;
use kind::CoverKind;
use lakes::LakeCover;
use weather::Weather;

/// Builds a recipe's climate, and its kind of cover.
pub(crate) fn build(layers: &mut Layers<'_>) -> Result<Cover, Error> {
    let weather = Weather::new(layers)?;
    let kind: Box<dyn CoverKind> = if let Some(lakes) = layers.landscapes.lakes.clone() {
        Box::new(LakeCover { lakes, time: layers.time })
    } else if let Some(biomes) = &layers.spec.biomes {
        Box::new(listed::build(biomes, layers)?)
    } else {
        let (default, noise) = temperate::build(layers.spec, layers.domain)?;
        let biomes = layers.inputs.biomes.clone().unwrap_or(default);
        Box::new(Classified::new(biomes, noise, &layers.outputs)?)
    };
    Cover::new(weather, kind, &layers.works.coats)
}
