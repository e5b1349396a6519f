//! The cases for `biome` that no preset covers.

use crate::Hashes;
use alloc::vec;
use alloc::vec::Vec;
use cuesta::Error;
use cuesta::biome::{
    CirculationParams, ClassifierParams, ClimateParams, Conditions, Factor, RainShadowParams, Rule,
    Seasons, from_srgb,
};
use cuesta::heightfield::Context;
use cuesta::noise::{Batch, NoiseFn, Perlin, Seed, direction_at};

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
    record_planet(hashes)?;
    record_rain_shadow(hashes)
}

/// A planet's climate, on a grid small enough for a microcontroller, and its Köppen classes.
fn record_planet(hashes: &mut Hashes) -> Result<(), Error> {
    let ground = Perlin::<3>::new(Seed::new(3), 5e6)?.fbm(3)?.scale(5000.0);
    let circulation = CirculationParams::default().rows(12).build()?;
    let climate = circulation.solve(&ground, 6.4e6, 200.0, &mut Context::new())?;
    let spiral = |step: u8| direction_at(f64::from(step) / 32.0 - 1.57, f64::from(step) * 2.4);
    let points: Vec<_> = (0..101).map(spiral).collect();
    let (mut runoff, mut places) = (vec![0.0; points.len()], Vec::new());
    climate.runoff().fill(Batch::points(&points), &mut runoff);
    climate.for_each_at_sea_level(Batch::points(&points), |_, seasons| places.push(seasons));
    let factors: [fn(&Seasons) -> f32; 4] =
        [Seasons::summer, Seasons::winter, Seasons::precipitation, Seasons::summer_rain];
    let values = factors.map(|factor| places.iter().map(factor).collect::<Vec<_>>());

    let (mut params, mut conditions) = (ClassifierParams::koppen(), Conditions::new());
    let blends = [
        (Factor::Summer, 3.0),
        (Factor::Winter, 4.0),
        (Factor::Precipitation, 200.0),
        (Factor::SummerRain, 0.1),
    ];
    for ((factor, width), values) in blends.into_iter().zip(&values) {
        (params, conditions) = (params.blend(factor, width), conditions.with(factor, values));
    }
    let mut weights = vec![0.0; 30 * points.len()];
    params.build()?.weigh(&conditions, &mut weights)?;
    hashes.record("biome/circulation", values.concat().into_iter().chain(runoff));
    hashes.record("biome/koppen", weights);
    Ok(())
}

fn record_rain_shadow(hashes: &mut Hashes) -> Result<(), Error> {
    let ground = Perlin::new(Seed::new(3), 20_000.0)?.fbm(2)?.scale(2000.0);
    let shadow = RainShadowParams::default().direction(0.5).build(ground, Some(-300.0))?;
    let axis: Vec<_> = (-9..9).map(|step| f64::from(step) * 1500.0).collect();
    let mut rain = vec![0.0; axis.len() * axis.len()];
    shadow.fill(Batch::grid([&axis, &axis]), &mut rain);
    let belts = ClimateParams::default().build()?;
    let runoff = |(step, &rain): (usize, &f32)| {
        belts.seasons(step as f32 / 110.0 - 1.5).with_rain_times(rain).runoff()
    };
    hashes.record(
        "biome/rain-shadow",
        rain.iter().copied().chain(rain.iter().enumerate().map(runoff)),
    );
    Ok(())
}
