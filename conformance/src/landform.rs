//! The cases for `landform`, alone and as layers of a finish.

use crate::Hashes;

use alloc::vec;
use alloc::vec::Vec;
use cuesta::heightfield::{Grid, Region};
use cuesta::landform::{
    CratersParams, GulliesParams, Hillside, OutcropsParams, PlatesParams, add_outcrops,
};
use cuesta::noise::{Batch, NoiseFn, Perlin, direction_at, fill_grid};
use cuesta::{Draft, Error, Seed, World};

const SEED: Seed = Seed::new(7);

pub(crate) fn run(hashes: &mut Hashes) -> Result<(), Error> {
    plane(hashes)?;
    sphere(hashes)?;
    finish(hashes)?;
    plates(hashes)?;
    craters(hashes)
}

fn values(noise: &dyn NoiseFn<2>, region: Region, footprint: f64) -> Result<Vec<f32>, Error> {
    let mut values = Grid::filled(region.size(), 0.0)?;
    region.fill(&noise, footprint, values.view_mut());
    Ok(values.into_inner())
}

/// A spiral from pole to pole, which crosses every chart and every face of the cube.
fn spiral(radius: f64) -> Vec<[f64; 3]> {
    let spiral =
        (0..300).map(|step| direction_at(f64::from(step) / 96.0 - 1.56, f64::from(step) * 0.2));
    spiral.map(|direction| direction.map(|part| part * radius)).collect()
}

/// The values at some points, with all their detail and then at a footprint.
fn sharp_and_faded(noise: &dyn NoiseFn<3>, points: &[[f64; 3]], footprint: f64) -> Vec<f32> {
    let mut values = vec![0.0; 2 * points.len()];
    let (sharp, faded) = values.split_at_mut(points.len());
    noise.fill(Batch::points(points), sharp);
    noise.fill(Batch::points(points).with_footprint(footprint), faded);
    values
}

fn plane(hashes: &mut Hashes) -> Result<(), Error> {
    let ground = Perlin::new(SEED, 1500.0)?.fbm(3)?.scale(1500.0);
    let lakes = Perlin::new(SEED.named("lakes"), 600.0)?.offset(-0.4);
    let hillside = || Hillside::new(&ground).water(lakes).sea_level(-400.0);
    let gullies = GulliesParams::default().build(SEED, hillside())?;
    let outcrops = OutcropsParams::default().build(SEED, hillside())?;
    // The samples of the first share their nodes, and those of the second each have their own.
    let near = Region::new([-20, -15], [41, 31], 31.0)?;
    let far = Region::new([3_000_000_000, -1_000_000_000], [19, 11], 310.0)?;
    let noises: [(_, &dyn NoiseFn<2>); 5] = [
        ("gullies", &gullies),
        ("gully", &gullies.gully()),
        ("outcrops", &outcrops),
        ("rock", &outcrops.rock()),
        ("scree", &outcrops.scree()),
    ];
    for (name, noise) in noises {
        let mut all = Vec::new();
        for (region, footprint) in [(near, 0.0), (far, 0.0), (near, 7.0), (near, 64.0)] {
            all.extend(values(noise, region, footprint)?);
        }
        hashes.record(format_args!("landform/{name}"), all);
    }
    let mut heights = vec![0.0; 40 * 30];
    fill_grid(&mut heights, [40, 30], 9.0, &ground)?;
    add_outcrops(&mut heights, [40, 30], 9.0, &OutcropsParams::default().size(0.4), SEED)?;
    hashes.record("landform/slice", heights);
    Ok(())
}

fn sphere(hashes: &mut Hashes) -> Result<(), Error> {
    const RADIUS: f64 = 3000.0;
    let ground = Perlin::new(SEED, 1500.0)?.scale(1100.0);
    let gullies = GulliesParams::default().build(SEED, Hillside::on_sphere(ground, RADIUS))?;
    let outcrops = OutcropsParams::default().build(SEED, Hillside::on_sphere(ground, RADIUS))?;
    let points = spiral(RADIUS);
    for (name, noise) in [("gullies", &gullies as &dyn NoiseFn<3>), ("outcrops", &outcrops)] {
        let mut heights = vec![0.0; points.len()];
        noise.fill(Batch::points(&points), &mut heights);
        hashes.record(format_args!("landform/sphere/{name}"), heights);
    }
    Ok(())
}

fn finish(hashes: &mut Hashes) -> Result<(), Error> {
    const RECIPE: &str = r#"
        version = 2
        terrain = { height = "land", finish = "crags", range = [-900, 900], sea_level = -200 }
        climate.circulation = false
        layers.land = { kind = "perlin", wavelength = 1500, octaves = 3, amplitude = 1500 }
        layers.ground.kind = "output"
        layers.crags = { kind = "outcrops", source = { kind = "gullies", source = "ground" } }
    "#;
    let draft = Draft::from_toml("crags.toml", RECIPE)?;
    let region = Region::new([-9, -5], [24, 16], 53.0)?;
    for (name, draft) in [("plane", draft.clone()), ("planet", draft.set("planet.radius", "3000")?)]
    {
        let (world, mut all) = (World::new(&draft.build()?)?, Vec::new());
        for output in ["ground", "gully", "rock", "scree"] {
            all.extend(values(world.output(output).expect("the finish gives it"), region, 0.0)?);
        }
        hashes.record(format_args!("landform/finish/{name}"), all);
    }
    Ok(())
}

fn plates(hashes: &mut Hashes) -> Result<(), Error> {
    const RADIUS: f64 = 4e6;
    let plates = PlatesParams::default().land(0.45).cells(24).build(SEED, RADIUS)?;
    let noises: [(_, &dyn NoiseFn<3>); 6] = [
        ("height", &plates),
        ("detailed", &plates.with_detail(Perlin::new(SEED, 9000.0)?)),
        ("relief", &plates.relief()),
        ("uplift", &plates.uplift()),
        ("hardness", &plates.hardness()),
        ("beds", &plates.beds()),
    ];
    for (name, noise) in noises {
        hashes.record(
            format_args!("landform/plates/{name}"),
            sharp_and_faded(noise, &spiral(RADIUS), 12_000.0),
        );
    }
    Ok(())
}

fn craters(hashes: &mut Hashes) -> Result<(), Error> {
    const RADIUS: f64 = 700.0;
    let params = CratersParams::default()
        .largest(900.0)
        .smallest(20.0)
        .transition(70.0)
        .density(0.1)
        .fresh(0.08);
    let (flat, round) = (params.build(SEED)?, params.build_on_sphere(SEED, RADIUS)?);
    let near = Region::new([-20, -15], [41, 19], 17.0)?;
    let far = Region::new([3_000_000_000, -1_000_000_000], [9, 7], 310.0)?;
    let noises: [(_, &dyn NoiseFn<2>, &dyn NoiseFn<3>); 3] = [
        ("height", &flat, &round),
        ("ejecta", &flat.ejecta(), &round.ejecta()),
        ("rays", &flat.rays(), &round.rays()),
    ];
    for (name, flat, round) in noises {
        let all = [values(flat, near, 0.0)?, values(flat, near, 17.0)?, values(flat, far, 0.0)?];
        hashes.record(format_args!("landform/craters/{name}"), all.concat());
        hashes.record(
            format_args!("landform/craters/sphere/{name}"),
            sharp_and_faded(round, &spiral(RADIUS), 17.0),
        );
    }
    Ok(())
}
