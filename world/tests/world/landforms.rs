use crate::{assert_refused, chunk, draft, heights, preset, recipe, world};
use cuesta::erosion::{DropletsParams, EroderParams, Mouth, Outlets, TalusParams};
use cuesta::heightfield::{Agent, Context, Grid, Patch, Region, generate, slope};
use cuesta::noise::Batch;
use cuesta::scatter::Aabb;
use cuesta::{ChunkParams, Error, ErrorKind, Seed, World};
use std::sync::atomic::AtomicBool;

const CRAGS: &str =
    "layers.a = { kind = 'perlin', wavelength = 150, octaves = 5, amplitude = 90 }\n";

/// The seed of a recipe's first agent of some kind.
fn seed(kind: &str) -> Seed {
    Seed::new(9).named("agents").indexed(0).named(kind)
}

#[test]
fn a_bounded_map_is_what_the_library_makes_and_a_window_is_part_of_it() -> Result<(), Error> {
    let text = format!(
        "{CRAGS}map = {{ extent = [640, 320], spacing = 8, hardness = 0.25 }}\nagents = [{{ kind = 'erode', strength = 2 }}]\n"
    );
    let whole = world(&text);
    let region = whole.region();
    assert_eq!(region, Region::new([0, 0], [81, 41], 8.0)?);

    let (mut expected, mut hardness, mut wear) = (
        heights(&world(CRAGS), region),
        Grid::filled([81, 41], 0.25)?,
        Grid::filled([81, 41], 0.0)?,
    );
    let mut patch = Patch::new(region, expected.view_mut())?
        .with_layer("hardness", hardness.view_mut())?
        .with_layer("wear", wear.view_mut())?;
    let waters = EroderParams::default()
        .strength(2.0)
        .build(seed("erode"), Outlets::default())?
        .erode(&mut patch, &mut Context::new())?;
    assert!(heights(&whole, region) == expected && whole.waters() == Some(&waters));
    assert_eq!(whole.output("wear").unwrap().sample([80.0, 160.0]), wear[[10, 20]]);

    let window = world(&format!("{text}region = {{ origin = [30, 5], size = 9 }}"));
    assert!(heights(&window, window.region()) == expected.view().window([30, 5], [9, 9])?);
    Ok(())
}

#[test]
fn a_size_alone_divides_a_bounded_map() -> Result<(), Error> {
    for (region, size, spacing) in [
        ("", [1025; 2], 1.0),
        ("size = 5", [5; 2], 256.0),
        ("size = [3, 9]", [3, 9], 128.0),
        ("spacing = 100", [11; 2], 100.0),
        ("size = 1", [1; 2], 1.0),
    ] {
        let recipe = recipe(&format!("{CRAGS}map.extent = 1024\nregion = {{ {region} }}"))?;
        assert_eq!(recipe.region(), Some(Region::new([0, 0], size, spacing)?));
    }
    Ok(())
}

#[test]
fn local_agents_work_an_endless_world_with_no_seam_between_tiles() -> Result<(), Error> {
    let worked = world(&format!(
        "{CRAGS}map.spacing = 2\nagents = [{{ kind = 'droplets', rounds = 2, steps = 8 }}, {{ kind = 'talus', steps = 6 }}]"
    ));
    let (droplets, talus) = (
        DropletsParams::default().rounds(2).steps(8).build(seed("droplets"), None)?,
        TalusParams::default().steps(6).build()?,
    );
    for origin in [[-30, 230], [256_000_000 - 40, -9]] {
        let region = Region::new(origin, [70, 50], 2.0)?;
        let mut expected = Grid::filled(region.size(), 0.0)?;
        let agents: [&dyn Agent; 2] = [&droplets, &talus];
        generate(
            worked.layer("a").unwrap(),
            0.0,
            &agents,
            &mut Patch::new(region, expected.view_mut())?,
            &mut Context::new(),
        )?;
        assert!(heights(&worked, region) == expected && heights(&world(CRAGS), region) != expected);
        assert_eq!(worked.height_at(region.position([33, 27])), expected[[33, 27]]);
    }
    // A coarse view works a coarse lattice: a fine one would take hours.
    assert!(
        heights(&worked.with_footprint(4096.0), Region::new([0, 0], [200, 200], 4096.0)?)
            .rows()
            .flatten()
            .all(|height| height.abs() < 90.0)
    );
    Ok(())
}

#[test]
fn the_islands_rivers_reach_the_sea_its_valleys_are_wetter_and_no_tree_stands_in_water()
-> Result<(), Error> {
    let island = World::new(&draft("island").set("region.size", "257")?.build()?)?;
    let (waters, maps) = (
        island.waters().unwrap(),
        chunk(&island, island.region(), ChunkParams::default().plants(false)).maps().clone(),
    );
    assert!(
        waters.rivers().iter().filter(|river| river.mouth() == Mouth::Sea).count() > 5
            && !waters.lakes().is_empty()
    );
    assert!(waters.rivers().iter().all(|river| river.mouth() != Mouth::Border));

    let mean_moisture = |wet: bool| {
        let land = (0..257 * 257)
            .filter(|&at| maps.heights()[at] > 0.0 && (maps.water()[at] > 0.0) == wet);
        land.clone().map(|at| maps.moisture()[at]).sum::<f32>() / land.count() as f32
    };
    assert!(mean_moisture(true) > mean_moisture(false) + 0.2);

    let mut trees = Vec::new();
    island.instances(
        Aabb::new([5000.0; 2], [11000.0; 2])?,
        &|_| None,
        &mut trees,
        &mut Context::new(),
    )?;
    assert!(
        trees.len() > 5000
            && trees.iter().all(|tree| island
                .output("water")
                .unwrap()
                .sample([tree.position[0], tree.position[2]])
                == 0.0)
    );
    Ok(())
}

#[test]
fn rules_read_the_layers_that_agents_leave() -> Result<(), Error> {
    let biomes = "biomes = { rows = [{ biome = 'rock', height = -100 }], rules = [{ biome = 'gravel', above = { deposit = 0.5 } }], colours = { rock = '#000000', gravel = '#FFFFFF' } }";
    let world = world(&format!(
        "{CRAGS}map = {{ extent = 128, spacing = 2 }}\nagents = [{{ kind = 'talus', angle = 20 }}]\n{biomes}"
    ));
    let (region, built) = (world.region(), chunk(&world, world.region(), ChunkParams::default()));
    let buried = |at: usize| {
        world.output("deposit").unwrap().sample(region.position([at % 65, at / 65])) >= 0.5
    };
    assert!(
        (0..65 * 65).any(buried)
            && (0..65 * 65).all(|at| built.maps().biome(at) == usize::from(buried(at)))
    );
    Ok(())
}

#[test]
fn the_mesas_preset_has_flat_tops_sheer_cliffs_and_talus() -> Result<(), Error> {
    let world = preset("mesas");
    let (ground, mut slopes) = (heights(&world, world.region()), Grid::filled([2049; 2], 0.0)?);
    slope(ground.view(), [2.0; 2], slopes.view_mut())?;
    let range = cuesta::heightfield::measure(ground.view())?;
    let samples =
        || ground.rows().flatten().zip(slopes.rows().flatten().map(|radians| radians.to_degrees()));
    let share = |among: &dyn Fn(f32, f32) -> bool, degrees: std::ops::Range<f32>| {
        let chosen = || samples().filter(|&(&height, slope)| among(height, slope));
        chosen().filter(|(_, slope)| degrees.contains(slope)).count() as f32
            / chosen().count() as f32
    };
    assert!(
        share(&|height, _| height > range.max() - 0.4 * (range.max() - range.min()), 0.0..3.0)
            >= 0.3
    );
    assert!(share(&|_, _| true, 70.0..90.0) >= 0.002);
    assert!(share(&|_, slope| (15.0..60.0).contains(&slope), 28.0..39.0) >= 0.35);
    Ok(())
}

#[test]
fn building_a_bounded_world_can_be_cancelled() -> Result<(), Error> {
    let stop = AtomicBool::new(false);
    let cancel_half_way = |done: f32| stop.store(done > 0.5, std::sync::atomic::Ordering::Relaxed);
    let built = World::builder(&draft("island").build()?)
        .build_with(&mut Context::new().with_progress(&cancel_half_way).with_cancel(&stop));
    assert_eq!(built.unwrap_err().kind(), ErrorKind::Cancelled);
    Ok(())
}

#[test]
fn faults_are_named_where_they_are_written() {
    assert_refused(&[
        ("agents = [{ kind = 'talus' }, { kind = 'erode' }]", "agents.1.kind", "`map.extent`"),
        ("agents = [{ kind = 'talus', steps = 9000 }]", "agents", "at most 512"),
        ("agents = [{ kind = 'talus', angle = 95 }]", "agents.0.angle", "89"),
        ("agents = [{ kind = 'errode' }]", "agents.0.kind", "Did you mean `erode`"),
        (
            "map = { extent = 1e5, spacing = 10 }\nagents = [{ kind = 'fill' }]",
            "map.spacing",
            "8193",
        ),
        ("layers.flow.kind = 'output'", "layers.flow.name", "nothing here makes"),
        (
            "map.hardness = { kind = 'output', name = 'wear' }",
            "map.hardness.kind",
            "outputs come after",
        ),
        ("map.beds = [[40, 0.2], [10, 1.5]]", "map.beds.1", "hardness from 0 to 1"),
        ("map.beds = []", "map.beds", "1 to 64"),
        ("map.protect = 2", "map.protect", "0 to 1"),
        ("layers.b.kind = 'mesas'", "layers.b.kind", "[mesas]"),
        ("mesas.joints = 3", "mesas.joints", "0 to 1"),
        ("planet.radius = 1000\nagents = [{ kind = 'talus' }]", "agents", "planet"),
    ]);
}

#[test]
fn between_its_samples_a_lake_is_level_out_to_where_it_meets_the_ground() -> Result<(), Error> {
    let island = preset("island");
    let (water, spacing) = (island.output("water").unwrap(), island.region().spacing()[0]);
    let levels: Vec<f32> =
        island.waters().unwrap().lakes().iter().map(|lake| lake.level()).collect();
    let surface = |at: [f64; 2]| (island.height_at(at), water.sample(at));
    let mut shores = 0;
    let places = (0..128 * 128)
        .map(|index| (f64::from(index % 128) * spacing, f64::from(index / 128) * spacing));
    for ((x, z), across) in places.flat_map(|place| [(place, spacing), (place, -spacing)]) {
        let ((bed, depth), (bank, beyond)) = (surface([x, z]), surface([x + across, z]));
        let level = levels.iter().find(|&level| (bed + depth - level).abs() < 1e-3);
        let Some(&level) =
            level.filter(|&&level| depth > 1.0 && beyond == 0.0 && bank > level + 1.0)
        else {
            continue;
        };
        shores += 1;
        for step in 0..32 {
            let (ground, depth) = surface([x + across * f64::from(step) / 32.0, z]);
            assert!(
                depth == 0.0 || ground + depth < level + 1e-3,
                "it climbs the bank at {x}, {z}"
            );
            assert!(
                step > 1 || ground > level || (ground + depth - level).abs() < 1e-3,
                "it sags at {x}, {z}"
            );
        }
    }
    assert!(shores > 5, "{shores}");
    Ok(())
}

#[test]
fn small_grids_of_water_have_the_depths_of_their_points_on_every_shore() {
    let island = preset("island");
    let (water, spacing) = (island.output("water").unwrap(), island.region().spacing()[0]);
    // Each grid is about a cell wide, and they start at several shares of a cell.
    let axis = |index: i32| [0, 1, 2].map(|step| f64::from(3 * index + step) * 0.4 * spacing);
    let mut shores = 0;
    for [x, z] in (0..128 * 128).map(|index| [axis(index % 128), axis(index / 128)]) {
        let (grid, mut depths) = (Batch::grid([&x, &z]), [f32::NAN; 9]);
        water.fill(grid, &mut depths);
        assert!(grid.iter().map(|at| water.sample(at)).eq(depths), "at {x:?}, {z:?}");
        shores += usize::from(depths.contains(&0.0) && depths != [0.0; 9]);
    }
    assert!(shores > 20, "{shores}");
}

#[test]
fn version_2_has_the_newer_eroder_and_gives_it_the_beds() -> Result<(), Error> {
    let keys = "map = { extent = 640, spacing = 8, beds = [[20, 0], [10, 0.9]], bed_base = 7 }
        agents = [{ kind = 'erode' }]";
    let text = crate::text(&format!("{CRAGS}{keys}")).replace("version = 1", "version = 2");
    let eroded = World::new(&cuesta::Recipe::from_toml("test.toml", &text)?)?;
    let region = eroded.region();

    let (mut expected, mut base) = (heights(&world(CRAGS), region), Grid::filled([81; 2], 7.0)?);
    let mut patch =
        Patch::new(region, expected.view_mut())?.with_layer("bed_base", base.view_mut())?;
    EroderParams::v2()
        .build(seed("erode"), Outlets::default())?
        .with_beds(cuesta::mesa::Beds::new(&[[20.0, 0.0], [10.0, 0.9]])?)
        .erode(&mut patch, &mut Context::new())?;
    assert!(heights(&eroded, region) == expected);
    Ok(())
}

#[test]
fn protected_ground_keeps_its_bits_under_any_agent_and_between_their_samples() -> Result<(), Error>
{
    let protect = "layers.far = { kind = 'distance', centre = [300, 300] }
        map.protect = { kind = 'curve', source = 'far', keys = [[100, 1], [130, 0]] }
        map.spacing = 8";
    let [inside, outside] =
        [[80, 80], [150, 150]].map(|at| Region::new(at, [40, 40], 3.0).unwrap());
    for agents in [
        "map.extent = 640\nagents = [{ kind = 'erode' }, { kind = 'diffusion', diffusivity = 1 }]",
        "agents = [{ kind = 'smooth', radius = 30 }]",
    ] {
        let (before, after) = (world(CRAGS), world(&format!("{CRAGS}{protect}\n{agents}")));
        assert!(heights(&after, inside) == heights(&before, inside), "{agents}");
        assert!(heights(&after, outside) != heights(&before, outside), "{agents}");
    }
    Ok(())
}

#[test]
fn the_alps_have_a_lake_that_drains_bare_rock_and_boulders_on_their_scree() -> Result<(), Error> {
    for seed in ["1", "2"] {
        let alps =
            World::new(&draft("alps").set("seed", seed)?.set("region.size", "257")?.build()?)?;
        let waters = alps.waters().unwrap();
        let lake = waters.lakes().iter().max_by(|a, b| a.area().total_cmp(&b.area())).unwrap();
        let [x, z] = lake.outlet();
        let leaves = |river: &&cuesta::erosion::River| {
            libm::hypot(river.points()[0][0] - x, river.points()[0][2] - z) < 100.0
        };
        assert!(
            lake.area() > 5e5 && waters.rivers().iter().any(|river| leaves(&river)),
            "{lake:?}"
        );

        let (area, mut placed) = (Aabb::new([4000.0, 1500.0], [5500.0, 4500.0])?, Vec::new());
        alps.instances(area, &|_| None, &mut placed, &mut Context::new())?;
        // The share of a kind that stands where an output is over a half.
        let share_on = |kind: &str, output: &str| {
            let (output, kinds) = (alps.output(output).unwrap(), alps.kinds());
            let all = placed.iter().filter(|it| kinds[it.kind].name() == kind);
            let on = all.clone().filter(|it| output.sample([it.position[0], it.position[2]]) > 0.5);
            assert!(all.clone().count() > 500, "{kind}");
            on.count() as f64 / all.count() as f64
        };
        assert!(share_on("fir", "rock") < 0.05 && share_on("rock", "scree") > 0.7);
    }
    Ok(())
}
