//! Each kind of erosion, on 513² samples of hills.

use criterion::{BatchSize, Criterion};
use cuesta_erosion::*;
use cuesta_heightfield::{Agent, Context, Grid, Patch, Region};
use cuesta_noise_core::{Error, NoiseFn, Perlin, Seed};

fn main() -> Result<(), Error> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("erosion");
    let (seed, outlets) = (Seed::new(1), Outlets::default());
    let region = Region::new([0, 0], [513, 513], 20.0)?;
    let mut hills = Grid::filled(region.size(), 0.0)?;
    region.fill(&Perlin::new(seed, 4000.0)?.fbm(7)?.scale(1200.0), 0.0, hills.view_mut());

    group.bench_function("fill", |b| {
        let fill = |heights: &mut Grid| fill_depressions(heights.view_mut(), outlets);
        b.iter_batched_ref(|| hills.clone(), fill, BatchSize::LargeInput)
    });
    group.bench_function("drainage", |b| {
        b.iter(|| Drainage::new(region, hills.view(), None, outlets))
    });
    let drainage = Drainage::new(region, hills.view(), None, outlets)?;
    group.bench_function("waters", |b| b.iter(|| drainage.waters(WatersParams::default())));

    let agents: [(&str, &dyn Agent); 5] = [
        ("stream-power-step", &StreamPowerParams::default().steps(1).build(seed, outlets)?),
        ("diffusion", &DiffusionParams::default().build(outlets)?),
        ("talus", &TalusParams::default().build()?),
        ("droplets", &DropletsParams::default().build(seed, None)?),
        ("eroder", &EroderParams::default().build(seed, outlets)?),
    ];
    for (name, agent) in agents {
        let act = |heights: &mut Grid| {
            agent.act(&mut Patch::new(region, heights.view_mut())?, &mut Context::new())
        };
        group.bench_function(name, |b| {
            b.iter_batched_ref(|| hills.clone(), act, BatchSize::LargeInput)
        });
    }
    group.finish();
    criterion.final_summary();
    Ok(())
}
