//! The cases for sites and roads. A microcontroller has no cache, so each call plans afresh, and they are few and small.

use crate::Hashes;
use alloc::vec;
use cuesta::earthworks::{Country, Datum, NetworkParams, RouteParams, Shape, SiteParams, Weight};
use cuesta::heightfield::Region;
use cuesta::noise::{Batch, NoiseFn, Perlin};
use cuesta::{Error, Recipe, Seed, World};

const PLANET: &str = "
    version = 2
    seed = 3
    terrain = { height = 'hills', range = [-30, 30] }
    planet.radius = 1000
    layers.hills = { kind = 'perlin', wavelength = 400, octaves = 2, amplitude = 25 }
    sites = { spacing = 320, kinds.farm = { radius = 10, max_slope = 15 } }
    roads = { corridor = 40, step = 20, falloff = 10 }
";

pub(crate) fn run(hashes: &mut Hashes) -> Result<(), Error> {
    let rivers =
        [Shape::path(Datum::PLANE, &[[250.0, -50.0], [330.0, 300.0], [270.0, 700.0]], 8.0)?];
    let hills = Perlin::new(Seed::new(2), 300.0)?.fbm(3)?.scale(30.0);
    let country = Country::new(Datum::PLANE, &hills).rivers(&rivers).within([0.0; 2], [620.0; 2]);
    let network = NetworkParams::default()
        .spacing(300.0)
        .kind(SiteParams::default().radius(12.0).max_slope(0.2))
        .roads(RouteParams::default().corridor(60.0).falloff(10.0))
        .build(Seed::new(1), Datum::PLANE)?;
    let mut planner = network.planner(country)?;
    let roads = planner.roads_near([310.0; 2], 440.0)?;
    assert!(
        roads.iter().any(|road| !road.route().bridges().is_empty()),
        "there is no bridge to hash"
    );
    let points = roads.iter().flat_map(|road| road.route().points()).flatten();
    hashes.record_bytes("roads/plane/lines", points.flat_map(|part| part.to_le_bytes()));

    let axes = roads[0].route().points()[0].map(|middle| {
        [-30.0, -21.0, -13.0, -6.0, 0.0, 5.0, 14.0, 19.0, 27.0].map(|by| middle + by)
    });
    let (grid, mut values) = (Batch::grid([&axes[0], &axes[1]]), vec![[0.0; 81]; 4]);
    hills.fill(grid, &mut values[0]);
    planner.apply_to(grid, &mut values[0])?;
    for (weight, out) in
        [Weight::Road, Weight::Site, Weight::Clearing].into_iter().zip(&mut values[1..])
    {
        planner.weigh(weight, grid, out)?;
    }
    let heights = roads.iter().flat_map(|road| road.route().heights()).copied();
    hashes.record("roads/plane/ground", heights.chain(values.concat()));

    let world = World::new(&Recipe::from_toml("planet", PLANET)?)?;
    let roads = world.roads_in(Region::new([0, 0], [3, 3], 90.0)?)?;
    assert!(!roads.is_empty(), "there is no road to hash");
    let points =
        roads.iter().flat_map(|road| road.points().iter().chain(road.points_in_space())).flatten();
    hashes.record_bytes("roads/planet/lines", points.flat_map(|part| part.to_le_bytes()));
    Ok(())
}
