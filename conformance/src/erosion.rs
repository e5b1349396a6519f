//! The cases for `erosion`, on maps small enough for a microcontroller.

use crate::Hashes;
use cuesta::heightfield::{Agent, Context, Grid, Patch, Region};
use cuesta::noise::{NoiseFn, Perlin};
use cuesta::{Error, Seed};
use cuesta_erosion::{
    DiffusionParams, Drainage, DropletsParams, EroderParams, Outlets, StreamPowerParams,
    TalusParams, Waters, WatersParams, fill_depressions,
};

pub(crate) fn run(hashes: &mut Hashes) -> Result<(), Error> {
    let (seed, outlets) = (Seed::new(5), Outlets::default().sea_level(-150.0));
    let region = Region::oblong([-30, 7_000_000_000], [57, 41], [20.0, 30.0])?;
    let map = |noise: &dyn NoiseFn<2>| {
        let mut values = Grid::filled(region.size(), 0.0)?;
        region.fill(noise, 0.0, values.view_mut());
        Ok::<_, Error>(values)
    };
    let hills = map(&Perlin::new(seed, 500.0)?.fbm(4)?.scale(500.0))?;
    let mut rainfall = map(&Perlin::new(seed.named("rain"), 700.0)?.abs())?;
    let mut hardness = map(&Perlin::new(seed.named("rock"), 300.0)?.abs().scale(0.9))?;

    let mut filled = hills.clone();
    fill_depressions(filled.view_mut(), outlets)?;
    hashes.record("erosion/fill", filled.into_inner());
    let drainage = Drainage::new(region, hills.view(), Some(rainfall.view()), outlets)?;
    record_waters(hashes, "erosion/waters", &drainage.waters(WatersParams::default())?);

    let rivers = StreamPowerParams::default().uplift(1e-4).deposition(1.0).steps(4);
    let agents: [(&str, &dyn Agent); 4] = [
        ("stream-power", &rivers.build(seed, outlets)?),
        ("diffusion", &DiffusionParams::default().steps(2).build(outlets)?),
        ("talus", &TalusParams::default().steps(6).build()?),
        ("droplets", &DropletsParams::default().rounds(2).brush(45.0).build(seed, -150.0)?),
    ];
    for (name, agent) in agents {
        let mut heights = hills.clone();
        let mut patch = Patch::new(region, heights.view_mut())?
            .with_layer("rainfall", rainfall.view_mut())?
            .with_layer("hardness", hardness.view_mut())?;
        agent.act(&mut patch, &mut Context::new())?;
        hashes.record(format_args!("erosion/{name}"), heights.into_inner());
    }

    // Valleys this wide take the eroder through three levels.
    let eroder = EroderParams::default().valley_spacing(800.0).lakes(0.3).build(seed, outlets)?;
    let mut layers = ["flow", "wear", "deposit", "water"].map(|name| (name, hills.clone()));
    let mut heights = hills;
    let mut patch = Patch::new(region, heights.view_mut())?
        .with_layer("rainfall", rainfall.view_mut())?
        .with_layer("hardness", hardness.view_mut())?;
    for (name, values) in &mut layers {
        patch = patch.with_layer(name, values.view_mut())?;
    }
    record_waters(hashes, "erosion/eroder/waters", &eroder.erode(&mut patch, &mut Context::new())?);
    hashes.record("erosion/eroder/heights", heights.into_inner());
    for (name, values) in layers {
        hashes.record(format_args!("erosion/eroder/{name}"), values.into_inner());
    }
    Ok(())
}

fn record_waters(hashes: &mut Hashes, name: &str, waters: &Waters) {
    let rivers = waters.rivers().iter().flat_map(|river| {
        let sizes = river.widths().iter().chain(river.discharges()).map(|&size| f64::from(size));
        river.points().iter().flatten().copied().chain(sizes)
    });
    let lakes = waters.lakes().iter().flat_map(|lake| [lake.level().into(), lake.area()]);
    hashes.record_bytes(name, rivers.chain(lakes).flat_map(f64::to_le_bytes));
}
