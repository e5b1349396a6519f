//! The cases for `biome` that no preset covers.

use crate::Hashes;
use alloc::vec;
use alloc::vec::Vec;
use cuesta::Error;
use cuesta::biome::{ClassifierParams, ClimateParams, Conditions, Factor, Rule, from_srgb};

pub(crate) fn run(hashes: &mut Hashes) -> Result<(), Error> {
    let climate = ClimateParams::default().build()?;
    let weather = (0..700_u16).map(|step| {
        let belt = climate.at(f32::from(step) / 440.0);
        let temperature = belt.temperature(f32::from(step % 11) * 150.0);
        (temperature, belt.precipitation(temperature, f32::from(step % 17) / 16.0))
    });
    let (temperatures, rain): (Vec<_>, Vec<_>) = weather.unzip();
    let classifier = ClassifierParams::whittaker()
        .rule(Rule::new(9).below(Factor::Temperature, -12.0))
        .blend(Factor::Temperature, 3.0)
        .blend(Factor::Precipitation, 200.0)
        .build()?;
    let mut weights = vec![0.0; 10 * 700];
    classifier.weigh(
        &Conditions::new()
            .with(Factor::Temperature, &temperatures)
            .with(Factor::Precipitation, &rain),
        &mut weights,
    )?;
    hashes.record("biome/whittaker", weights);
    hashes.record("biome/climate", [temperatures, rain].concat());
    hashes.record("biome/srgb", (0..=255).map(|byte| from_srgb([byte; 3])[0]));
    Ok(())
}
