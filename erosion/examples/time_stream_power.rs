//! Times one step of stream power, for `benches/peers/stream_power.py`.
//!
//! It reads a square of little-endian `f32` heights, 10 m apart, from standard input, and prints the
//! nanoseconds that the second of two runs takes.

use cuesta_erosion::{Outlets, StreamPowerParams};
use cuesta_heightfield::{Agent, Context, Grid, Patch, Region};
use cuesta_noise_core::Seed;
use std::io::Read;
use std::time::{Duration, Instant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let heights: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let region = Region::new([0, 0], [heights.len().isqrt(); 2], 10.0)?;
    let params = StreamPowerParams::default().erodibility(1e-5).duration(1000.0).steps(1);
    let agent = params.build(Seed::new(1), Outlets::default())?;
    let mut taken = Duration::ZERO;
    for _ in 0..2 {
        let mut heights = Grid::new(heights.clone(), region.size())?;
        let start = Instant::now();
        agent.act(&mut Patch::new(region, heights.view_mut())?, &mut Context::new())?;
        taken = start.elapsed();
    }
    println!("{}", taken.as_nanos());
    Ok(())
}
