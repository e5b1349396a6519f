//! The cases for `erosion`, on maps small enough for a microcontroller.

use crate::Hashes;
use alloc::format;
use cuesta::erosion::{
    DiffusionParams, Drainage, DropletsParams, Eroder, EroderParams, Outlets, StreamPowerParams,
    TalusParams, Waters, WatersParams, fill_depressions,
};
use cuesta::heightfield::{Agent, Context, Grid, Patch, Region};
use cuesta::mesa::Beds;
use cuesta::noise::{NoiseFn, Perlin};
use cuesta::{Error, Seed};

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
    let build = |params: EroderParams| params.valley_spacing(800.0).lakes(0.3).build(seed, outlets);
    let weather = [("rainfall", rainfall), ("hardness", hardness)];
    record_eroder(
        hashes,
        "erosion/eroder",
        &build(EroderParams::default())?,
        region,
        &hills,
        &weather,
    )?;
    let newer = build(EroderParams::v2())?;
    // With a level top, which is tilted, and with lakes that are too dry to overflow.
    let plateau = map(&Perlin::new(seed, 500.0)?.fbm(4)?.scale(200.0).clamp(-1e3, 30.0)?)?;
    record_eroder(hashes, "erosion/eroder-v2", &newer, region, &plateau, &weather)?;
    let rock = [
        ("bed_base", map(&Perlin::new(seed.named("folds"), 900.0)?.scale(60.0))?),
        (
            "bed_strength",
            map(&Perlin::new(seed.named("beds"), 800.0)?.offset(0.8).clamp(0.0, 1.0)?)?,
        ),
        (
            "protect",
            map(&Perlin::new(seed.named("towns"), 400.0)?
                .scale(6.0)
                .offset(-1.0)
                .clamp(0.0, 1.0)?)?,
        ),
    ];
    let drawn = crate::rivers::drawn_waters(region.position([0, 0]), 1100.0, 20.0)?;
    let drawn = newer.clone().with_drawn(drawn);
    record_eroder(hashes, "erosion/eroder-drawn", &drawn, region, &plateau, &[])?;
    let layered = newer.with_beds(Beds::new(&[[50.0, 0.1], [25.0, 0.9]])?);
    record_eroder(hashes, "erosion/eroder-beds", &layered, region, &hills, &rock)
}

fn record_eroder(
    hashes: &mut Hashes,
    case: &str,
    eroder: &Eroder,
    region: Region,
    heights: &Grid,
    given: &[(&str, Grid)],
) -> Result<(), Error> {
    let mut layers = ["flow", "wear", "deposit", "water"].map(|name| (name, heights.clone()));
    let (mut heights, mut given) = (heights.clone(), given.to_vec());
    let mut patch = Patch::new(region, heights.view_mut())?;
    for (name, values) in given.iter_mut().chain(&mut layers) {
        patch = patch.with_layer(name, values.view_mut())?;
    }
    record_waters(
        hashes,
        &format!("{case}/waters"),
        &eroder.erode(&mut patch, &mut Context::new())?,
    );
    hashes.record(format_args!("{case}/heights"), heights.into_inner());
    for (name, values) in layers {
        hashes.record(format_args!("{case}/{name}"), values.into_inner());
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
