//! The weight of some biomes on the natural ground, by which sites are chosen.

use super::altered::Natural;
use super::build::numbers;
use crate::Error;
use crate::cover::{Maps, PointSurvey, Surveyor};
use crate::heightfield::Context;
use crate::stages::Habitat;
use alloc::boxed::Box;
use alloc::string::String;

impl Natural {
    /// The habitat of the biomes that the key `biomes` at `path` has the `names` of.
    pub(crate) fn habitat(&self, names: &[String], path: &str) -> Result<Habitat, Error> {
        let (numbers, Self { pipeline, cover, .. }) =
            (numbers(names, &self.cover.biomes, path)?, self.clone());
        Ok(Box::new(move |points, footprint, out| {
            let surveyor = Surveyor { pipeline: &pipeline, cover: &cover, footprint, elapsed: 0.0 };
            let (mut survey, mut maps) = (PointSurvey::default(), Maps::new());
            surveyor.points(
                points.iter().copied(),
                footprint,
                &mut survey,
                &mut maps,
                &mut Context::new(),
            )?;
            out.fill(0.0);
            for (_, weights) in
                maps.weights().enumerate().filter(|(number, _)| numbers.contains(number))
            {
                out.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
            }
            Ok(())
        }))
    }
}
