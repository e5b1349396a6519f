//! What a user of the crate can observe.

mod beds;
mod crossings;
mod drawn;
mod droplets;
mod endless;
mod eroder;
mod flow;
mod hard_cases;
mod keeping;
mod laws;
mod layers;
mod properties;
mod slices;
mod slopes;
mod stream_power;
mod waters;

use cuesta_erosion::*;
use cuesta_heightfield::{Agent, Context, Grid, Patch, Region};
use cuesta_noise_core::{NoiseFn, Perlin, Seed};
use proptest::test_runner::{Config, RngSeed};

const SEED: Seed = Seed::new(1);

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn square(side: usize, spacing: f64) -> Region {
    Region::new([0, 0], [side; 2], spacing).unwrap()
}

fn samples([width, height]: [usize; 2]) -> impl Iterator<Item = [usize; 2]> + Clone {
    (0..height).flat_map(move |z| (0..width).map(move |x| [x, z]))
}

/// The up to eight samples round one.
fn around([x, z]: [usize; 2], size: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
    let others =
        samples([3, 3]).map(move |[a, b]| [(x + a).wrapping_sub(1), (z + b).wrapping_sub(1)]);
    others.filter(move |&at| at != [x, z] && at[0] < size[0] && at[1] < size[1])
}

fn on_border([x, z]: [usize; 2], [width, height]: [usize; 2]) -> bool {
    x == 0 || z == 0 || x + 1 == width || z + 1 == height
}

/// A value for each sample's position.
fn map(region: Region, value: impl Fn([f64; 2]) -> f64) -> Grid {
    let values = samples(region.size()).map(|at| value(region.position(at)) as f32);
    Grid::new(values.collect(), region.size()).unwrap()
}

/// Hills 2 km apart, within about 400 m of zero.
fn relief(seed: u64) -> impl NoiseFn<2> {
    Perlin::new(Seed::new(seed), 2000.0).unwrap().fbm(5).unwrap().scale(800.0)
}

fn hills(region: Region, seed: u64) -> Grid {
    let mut heights = Grid::filled(region.size(), 0.0).unwrap();
    region.fill(&relief(seed), 0.0, heights.view_mut());
    heights
}

fn act(agent: &dyn Agent, region: Region, heights: &Grid) -> Grid {
    act_with(agent, region, heights, &mut [])
}

fn act_with(
    agent: &dyn Agent,
    region: Region,
    heights: &Grid,
    layers: &mut [(&str, Grid)],
) -> Grid {
    let mut heights = heights.clone();
    let mut patch = Patch::new(region, heights.view_mut()).unwrap();
    for (name, values) in layers {
        patch = patch.with_layer(name, values.view_mut()).unwrap();
    }
    agent.act(&mut patch, &mut Context::new()).unwrap();
    heights
}

fn values(grid: &Grid) -> impl Iterator<Item = f64> + '_ {
    grid.rows().flatten().map(|&value| f64::from(value))
}

fn bits(grid: &Grid) -> Vec<u32> {
    grid.rows().flatten().map(|value| value.to_bits()).collect()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

fn assert_near(found: f64, expected: f64, share: f64) {
    approx::assert_abs_diff_eq!(found, expected, epsilon = share * expected.abs());
}

/// One of each agent, with its defaults, and then the eroder with the newer ones and with beds.
fn agents(outlets: Outlets) -> [Box<dyn Agent>; 7] {
    let v2 = EroderParams::v2().build(SEED, outlets).unwrap();
    [
        Box::new(EroderParams::default().build(SEED, outlets).unwrap()),
        Box::new(StreamPowerParams::default().deposition(1.0).build(SEED, outlets).unwrap()),
        Box::new(DiffusionParams::default().build(outlets).unwrap()),
        Box::new(TalusParams::default().build().unwrap()),
        Box::new(DropletsParams::default().build(SEED, None).unwrap()),
        Box::new(v2.clone()),
        Box::new(v2.with_beds(stripes())),
    ]
}

/// Hard and soft beds, each about 30 m thick.
fn stripes() -> impl NoiseFn<1> {
    cuesta_noise_core::from_fn(|[metres]: [f64; 1]| 0.5 + libm::sin(metres / 10.0) as f32)
}

/// Checks that rough cones lose as much on the axes as on the diagonals, and in each quadrant.
fn assert_erodes_a_cone_evenly<A: Agent>(cones: u64, agent: impl Fn(Seed) -> A) {
    let region = Region::new([-48, -48], [97, 97], 10.0).unwrap();
    let (mut sectors, mut quadrants) = ([const { Vec::new() }; 2], [const { Vec::new() }; 4]);
    for seed in (0..cones).map(Seed::new) {
        let rough = Perlin::new(seed, 35.0).unwrap();
        let cone = map(region, |[x, z]| {
            let below = 460.0 - (x * x + z * z).sqrt();
            if below > 0.0 {
                0.5 * below + 2.0 + f64::from(rough.sample([x, z])) * 2.0
            } else {
                0.0
            }
        });
        let eroded = act(&agent(seed), region, &cone);
        for at in samples(region.size()) {
            let ([x, z], change) = (region.position(at), f64::from(cone[at] - eroded[at]).abs());
            if (100.0..400.0).contains(&(x * x + z * z).sqrt()) {
                let diagonal = (2.0 * x * z).abs() > (x * x - z * z).abs();
                sectors[usize::from(diagonal)].push(change);
                quadrants[usize::from(x > 0.0) + 2 * usize::from(z > 0.0)].push(change);
            }
        }
    }
    let [axes, diagonals] = sectors.map(|changes| mean(changes.into_iter()));
    assert!(axes > 0.1, "only {axes} m was eroded");
    assert_near(axes, diagonals, 0.1);
    for changes in quadrants {
        assert_near(mean(changes.into_iter()), (axes + diagonals) / 2.0, 0.1);
    }
}
