//! Biomes and colours for heights that came from anywhere, printed as a map.
//!
//! `cargo run -p cuesta-biome --example own_island`

use cuesta_biome::{ClassifierParams, Conditions, Factor, Palette, Rule, from_srgb, to_srgb};
use cuesta_heightfield::{GridMut, GridRef, slope};
use cuesta_noise_core::Error;

const SIZE: [usize; 2] = [40, 30];
const SPACING: f64 = 25.0;

fn main() -> Result<(), Error> {
    // Our own data: a cone of an island, which is wetter in the west.
    let places = || (0..SIZE[0] * SIZE[1]).map(|i| ((i % SIZE[0]) as f32, (i / SIZE[0]) as f32));
    let cone = |(x, z): (f32, f32)| {
        420.0 / (1.0 + ((x - 20.0) * (x - 20.0) + (z - 15.0) * (z - 15.0)) / 40.0) - 70.0
    };
    let heights: Vec<f32> = places().map(cone).collect();
    let moisture: Vec<f32> = places().map(|(x, _)| 1.0 - x / SIZE[0] as f32).collect();
    let mut slopes = vec![0.0; heights.len()];
    slope(GridRef::new(&heights, SIZE)?, [SPACING; 2], GridMut::new(&mut slopes, SIZE)?)?;

    let [sea, scrub, forest, snow, rock] = [0, 1, 2, 3, 4];
    let classifier = ClassifierParams::default()
        .heights(-70.0, 350.0)
        .row(sea, -70.0, 0.0)
        .row(scrub, 0.0, 0.0)
        .row(forest, 0.0, 0.5)
        .row(snow, 280.0, 0.0)
        .rule(Rule::new(rock).above(Factor::Slope, 56_f32.to_radians()))
        .blend(Factor::Height, 15.0)
        .blend(Factor::Moisture, 0.15)
        .build()?;
    let conditions = Conditions::new()
        .with(Factor::Height, &heights)
        .with(Factor::Moisture, &moisture)
        .with(Factor::Slope, &slopes);
    let mut weights = vec![0.0; classifier.biomes() * heights.len()];
    classifier.weigh(&conditions, &mut weights)?;

    let codes = [[40, 90, 140], [176, 160, 96], [48, 96, 44], [240, 244, 248], [120, 114, 106]];
    let mut colours = vec![[0.0; 3]; heights.len()];
    Palette::new(codes.map(|code| [from_srgb(code)]))?.paint(
        &weights,
        &vec![0.0; heights.len()],
        &mut colours,
    )?;

    for row in colours.chunks(SIZE[0]) {
        for [red, green, blue] in row.iter().copied().map(to_srgb) {
            print!("\x1b[48;2;{red};{green};{blue}m  ");
        }
        println!("\x1b[0m");
    }
    Ok(())
}
