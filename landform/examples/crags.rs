//! Draws a mountain bare, with gullies, and with outcrops, as a PPM picture on standard output.
//!
//! `cargo run --release -p cuesta-landform --example crags > crags.ppm`

use cuesta_landform::heightfield::normal_map;
use cuesta_landform::noise::{Batch, NoiseFn, Perlin, Seed};
use cuesta_landform::{Error, GulliesParams, Hillside, OutcropsParams};
use std::io::Write;

const SIDE: usize = 300;
const SPACING: f64 = 5.0;
/// Of soil, rock and scree.
const COLOURS: [[f32; 3]; 3] =
    [[140.0, 164.0, 104.0], [196.0, 190.0, 184.0], [226.0, 214.0, 190.0]];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = Seed::new(7);
    let mountain = Perlin::new(seed, 3400.0)?.fbm(4)?.scale(2500.0);
    let gullies = GulliesParams::default().build(seed, Hillside::new(&mountain))?;
    let outcrops = OutcropsParams::default().build(seed, Hillside::new(&mountain))?;

    let axis: Vec<f64> = (0..SIDE).map(|index| index as f64 * SPACING).collect();
    let grid = Batch::grid([&axis, &axis]).with_footprint(SPACING);
    let [mut heights, mut rock, mut scree] = [(); 3].map(|()| vec![0.0; SIDE * SIDE]);
    mountain.fill(grid, &mut heights);
    let bare = shade(&heights, &rock, &scree)?;
    gullies.fill(grid, &mut heights);
    let gullied = shade(&heights, &rock, &scree)?;
    outcrops.fill_with_cover(grid, &mut heights, &mut rock, &mut scree);
    let panels = [bare, gullied, shade(&heights, &rock, &scree)?];

    let mut picture = format!("P6 {} {SIDE} 255\n", 3 * SIDE).into_bytes();
    for row in 0..SIDE {
        picture.extend(panels.iter().flat_map(|panel| panel[row * SIDE..][..SIDE].as_flattened()));
    }
    Ok(std::io::stdout().write_all(&picture)?)
}

/// The ground in the colours of its cover, lit from the north-west.
fn shade(heights: &[f32], rock: &[f32], scree: &[f32]) -> Result<Vec<[u8; 3]>, Error> {
    let colour = |(index, [x, y, z]): (usize, [f32; 3])| {
        let shares = [1.0 - rock[index] - scree[index], rock[index], scree[index]];
        let light = 0.45 + 0.45 * y - 0.3 * (x + z);
        [0, 1, 2]
            .map(|part| (light * (0..3).map(|n| shares[n] * COLOURS[n][part]).sum::<f32>()) as u8)
    };
    Ok(normal_map(heights, [SIDE; 2], SPACING)?.into_iter().enumerate().map(colour).collect())
}
