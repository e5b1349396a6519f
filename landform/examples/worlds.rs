//! Draws a planet with plates, or a field of craters, as a PPM image.
//!
//! ```sh
//! cargo run --release -p cuesta-landform --example worlds -- plates > plates.ppm
//! cargo run --release -p cuesta-landform --example worlds -- craters > craters.ppm
//! ```

use cuesta_landform::noise::{Batch, NoiseFn, Seed, direction_at};
use cuesta_landform::{CratersParams, Error, PlatesParams};
use std::f64::consts::PI;
use std::io::Write;

const WIDTH: usize = 1000;
const HEIGHT: usize = 500;
/// The colour of the map at some heights.
const TINTS: [(f32, [f32; 3]); 10] = [
    (-9000.0, [5.0, 10.0, 45.0]),
    (-5500.0, [20.0, 45.0, 105.0]),
    (-2500.0, [70.0, 125.0, 185.0]),
    (-0.01, [160.0, 205.0, 225.0]),
    (0.0, [70.0, 125.0, 70.0]),
    (600.0, [180.0, 180.0, 110.0]),
    (1200.0, [190.0, 155.0, 95.0]),
    (2200.0, [150.0, 105.0, 70.0]),
    (3800.0, [150.0, 130.0, 125.0]),
    (5500.0, [255.0, 255.0, 255.0]),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pixels = match std::env::args().nth(1).as_deref() {
        None | Some("plates") => plates()?,
        Some("craters") => craters()?,
        _ => return Err("say `plates` or `craters`".into()),
    };
    let mut out = std::io::stdout().lock();
    write!(out, "P6 {WIDTH} {HEIGHT} 255 ")?;
    Ok(out.write_all(pixels.as_flattened())?)
}

fn plates() -> Result<Vec<[u8; 3]>, Error> {
    let (radius, step) = (6_371_000.0, PI / HEIGHT as f64);
    let plates = PlatesParams::default().build(Seed::new(8), radius)?;
    let point = |at: usize| {
        let (row, column) = ((at / WIDTH) as f64 + 0.5, (at % WIDTH) as f64 + 0.5);
        direction_at(PI / 2.0 - row * step, column * step - PI).map(|part| part * radius)
    };
    let points: Vec<_> = (0..WIDTH * HEIGHT).map(point).collect();
    let heights = fill(&plates, Batch::points(&points).with_footprint(0.5 * step * radius));
    let pixel = |at| tint(heights[at]).map(|part| (part * light(&heights, at, 4000.0)) as u8);
    Ok((0..heights.len()).map(pixel).collect())
}

fn craters() -> Result<Vec<[u8; 3]>, Error> {
    const SPACING: f64 = 400.0;
    let craters = CratersParams::default().density(0.06).fresh(0.008).build(Seed::new(3))?;
    let axis: Vec<_> = (0..WIDTH).map(|index| index as f64 * SPACING).collect();
    let grid = Batch::grid([&axis, &axis[..HEIGHT]]).with_footprint(SPACING);
    let (heights, rays) = (fill(&craters, grid), fill(&craters.rays(), grid));
    let pixel = |at| [((115.0 + 90.0 * rays[at]) * light(&heights, at, 500.0)) as u8; 3];
    Ok((0..heights.len()).map(pixel).collect())
}

fn fill<const D: usize>(noise: &impl NoiseFn<D>, batch: Batch<'_, D>) -> Vec<f32> {
    let mut values = vec![0.0; batch.len()];
    noise.fill(batch, &mut values);
    values
}

fn tint(height: f32) -> [f32; 3] {
    let above = 1 + TINTS[1..TINTS.len() - 1].partition_point(|tint| tint.0 <= height);
    let [(low, from), (high, to)] = [TINTS[above - 1], TINTS[above]];
    [0, 1, 2].map(|part| from[part] + (to[part] - from[part]) * (height - low) / (high - low))
}

/// About 1, and more where the ground faces the north-west. A rise of `steep` metres a pixel is strongly lit.
fn light(heights: &[f32], at: usize, steep: f32) -> f32 {
    let behind = if at < WIDTH || at.is_multiple_of(WIDTH) { at } else { at - WIDTH - 1 };
    let rise = (heights[at] - heights[behind]) / steep;
    1.0 + rise / (1.0 + rise * rise).sqrt()
}
