use crate::{apart, assert_refused, chunk, heights, node, planet, world};
use cuesta::earthworks::RouteParams;
use cuesta::erosion::Cache;
use cuesta::heightfield::{Context, Region};
use cuesta::lod::NodeId;
use cuesta::noise::{Batch, CubeTile, NoiseFn};
use cuesta::{ChunkParams, Error, ErrorKind, Preset, Probes, Recipe, Road, World};
use std::sync::atomic::AtomicBool;

const LAND: &str = "
    layers.a = { kind = 'perlin', wavelength = 900, octaves = 5, amplitude = 90 }
    plants.fir.distance = 9
    biomes.rows = [{ biome = 'low', height = 0 }, { biome = 'high', height = 0.5 }]
    biomes.colours = { low = ['#406030'], high = ['#808060'], gravel = ['#A09080'], yard = ['#909050'] }
    features = [{ kind = 'pad', centre = [-300, 0], radius = 5 }]
";
const SETTLED: &str = "
    sites = { spacing = 700, kinds.farm = { radius = 25, max_slope = 12, biome = 'yard' } }
    roads = { corridor = 150, biome = 'gravel' }
";

fn settled(extra: &str) -> World {
    world(&format!("{LAND}{SETTLED}{extra}"))
}

fn values(noise: &dyn NoiseFn<2>, positions: &[[f64; 2]]) -> Vec<f32> {
    let mut out = vec![0.0; positions.len()];
    noise.fill(Batch::points(positions), &mut out);
    out
}

fn square(centre: [f64; 3], side: usize, spacing: f64) -> Region {
    let origin = [centre[0], centre[2]].map(|metres| (metres / spacing) as i64 - side as i64 / 2);
    Region::new(origin, [side; 2], spacing).unwrap()
}

/// The greatest grade of the world's own ground along a road's middle, every half metre or so, but under its bridges.
fn steepest(world: &World, road: &Road) -> f64 {
    let points = road.points_in_space();
    let on_ground =
        |&at: &usize| !road.bridges().iter().any(|&[first, last]| (first..last).contains(&at));
    let steps = |at: usize| {
        let [a, b] = [points[at], points[at + 1]];
        (0..=6).map(move |step| {
            [0, 1, 2].map(|axis| a[axis] + (b[axis] - a[axis]) * f64::from(step) / 6.0)
        })
    };
    let places: Vec<[f64; 3]> = (0..points.len() - 1).filter(on_ground).flat_map(steps).collect();
    let position = |&[x, y, z]: &[f64; 3]| {
        let [latitude, longitude] = cuesta::noise::latitude_longitude([x, y, z]);
        world.radius().map_or([x, z], |radius| [longitude * radius, -latitude * radius])
    };
    let foot = |point: [f64; 3]| match world.radius() {
        Some(radius) => point.map(|part| part * radius / apart(point, [0.0; 3])),
        None => [point[0], 0.0, point[2]],
    };
    let ground = values(world, &places.iter().map(position).collect::<Vec<_>>());
    let grade = |at: usize| {
        f64::from(ground[at] - ground[at - 1]).abs() / apart(foot(places[at]), foot(places[at - 1]))
    };
    (1..places.len()).filter(|at| at % 7 != 0).map(grade).max_by(f64::total_cmp).unwrap()
}

#[test]
fn sites_and_roads_are_level_painted_and_bare_and_change_nothing_else() -> Result<(), Error> {
    let (world, natural) = (settled(""), world(LAND));
    let site = world.sites_in(square([0.0; 3], 11, 150.0))?.remove(0);
    let region = square(site.position(), 161, 2.0);
    let (sites, roads) = (world.sites_in(region.padded(50)?)?, world.roads_in(region.padded(20)?)?);
    assert!(roads.iter().any(|road| road.sites().unwrap().contains(&site.id())));
    assert!(roads.iter().all(|road| steepest(&world, road) <= 0.15));

    let to = |[x, z]: [f64; 2], point: [f64; 3]| apart([x, point[1], z], point);
    let to_road = |at| {
        roads
            .iter()
            .flat_map(Road::points)
            .map(|&point| to(at, point))
            .min_by(f64::total_cmp)
            .unwrap()
    };
    let to_site =
        |at| sites.iter().map(|site| to(at, site.position())).min_by(f64::total_cmp).unwrap();
    let [built, before] =
        [&world, &natural].map(|world| chunk(world, region, ChunkParams::default()));
    let name = |sample: usize| world.biomes()[built.maps().biome(sample)].name();
    let mut counts = [0; 3];
    for sample in (0..161 * 161).step_by(5) {
        let (at, height) =
            (region.position([sample % 161, sample / 161]), built.maps().heights()[sample]);
        let [road, level] = ["road", "site"].map(|output| world.output(output).unwrap().sample(at));
        match (to_road(at), to_site(at)) {
            (..2.9, _) => {
                assert_eq!((name(sample), road), ("gravel", 1.0));
                counts[0] += 1;
            }
            (6.0.., ..25.0) => {
                assert!(name(sample) == "yard" && level == 1.0);
                assert_eq!(f64::from(height), site.position()[1]);
                counts[1] += 1;
            }
            (27.1.., 66.3..) => {
                assert_eq!(
                    (height.to_bits(), road, level),
                    (before.maps().heights()[sample].to_bits(), 0.0, 0.0)
                );
                counts[2] += 1;
            }
            _ => {}
        }
    }
    assert!(counts.iter().all(|&count| count > 20), "{counts:?}");

    let kept: Vec<u64> = built.instances().iter().map(|plant| plant.id).collect();
    assert!(kept.len() > 300 && kept.len() + 20 < before.instances().len());
    for plant in before.instances() {
        let at = [plant.position[0], plant.position[2]];
        match kept.contains(&plant.id) {
            true => assert!(to_road(at) > 6.4 && to_site(at) > 28.4),
            false => assert!(to_road(at) < 7.0 || to_site(at) < 40.0),
        }
    }
    Ok(())
}

#[test]
fn pieces_fit_in_any_order_with_any_cache_and_at_any_footprint() -> Result<(), Error> {
    let recipe = crate::recipe(&format!("{LAND}{SETTLED}"))?;
    let (world, other) =
        (World::new(&recipe)?, World::builder(&recipe).cache(&Cache::new(300_000)).build()?);
    let area = square(world.sites_in(square([-3e8, 0.0, 5e7], 11, 200.0))?[0].position(), 129, 4.0);
    let roads = world.roads_in(area)?;
    assert!(!roads.is_empty());
    let mut listed = Vec::new();
    for footprint in [0.0, 24.0] {
        let whole = heights(&world.with_footprint(footprint), area);
        for corner in [[64, 64], [0, 64], [64, 0], [0, 0]] {
            let part = area.window(corner, [65, 65])?;
            let own = heights(&other.with_footprint(footprint), part);
            assert!(own.view().rows().eq(whole.view().window(corner, [65, 65])?.rows()));
            listed.extend(world.roads_in(part)?);
        }
    }
    listed.sort_by_key(Road::id);
    listed.dedup();
    assert_eq!(listed, roads);
    Ok(())
}

#[test]
fn only_fine_views_plan_and_they_can_be_cancelled_or_told_not_to() -> Result<(), Error> {
    let (recipe, cache) = (crate::recipe(&format!("{LAND}{SETTLED}"))?, Cache::new(64 << 20));
    let (world, natural) = (World::builder(&recipe).cache(&cache).build()?, world(LAND));
    let wide = Region::new([0, 0], [400, 400], 32.0)?;
    assert_eq!(
        heights(&world.with_footprint(32.0), wide),
        heights(&natural.with_footprint(32.0), wide)
    );
    let coarse = NodeId::flat(world.tree().depth() - 5, [0, 0])?;
    assert!(
        world.roads_on(coarse)?.is_empty()
            && !world.is_settled_at(32.0)
            && world.is_settled_at(31.0)
    );
    let mut grid = cuesta::heightfield::Grid::filled(wide.size(), 0.0)?;
    let error = world.heights(wide, grid.view_mut(), &mut Context::new()).unwrap_err();
    assert_eq!((error.kind(), error.name()), (ErrorKind::Limit, "sites.coarsest"));

    let (mut probes, mut cx, cancel) = (Probes::new(), Context::new(), AtomicBool::new(true));
    let mut footprint = |cx: &mut Context<'_>| {
        world.try_probe(&[[40.0, 0.0, 40.0]], &mut probes, cx).unwrap();
        probes.iter().flatten().next().unwrap().footprint
    };
    assert_eq!(footprint(&mut cx), 32.0);
    let error =
        world.prefetch([0.0; 2], 100.0, &mut Context::new().with_cancel(&cancel)).unwrap_err();
    assert_eq!((error.kind(), cache.bytes()), (ErrorKind::Cancelled, 0));
    world.prefetch([0.0; 2], 100.0, &mut cx)?;
    assert_eq!(footprint(&mut cx), 0.0);
    assert_eq!(world.prefetch([0.0; 2], 1e5, &mut cx).unwrap_err().name(), "area");
    Ok(())
}

#[test]
fn sites_keep_to_their_biomes_and_all_keeps_to_a_bounded_map() -> Result<(), Error> {
    let kinds =
        "sites = { spacing = 500, kinds = { croft.biomes = ['high'], farm.biomes = ['low'] } }";
    let (world, natural) = (world(&format!("{LAND}{kinds}")), world(LAND));
    let sites = world.sites_in(square([0.0; 3], 11, 500.0))?;
    let (points, mut probes): (Vec<_>, _) =
        (sites.iter().map(|site| site.position()).collect(), Probes::new());
    natural.probe(&points, &mut probes, &mut Context::new())?;
    for (site, probe) in sites.iter().zip(probes.iter().flatten()) {
        assert_eq!(site.kind(), ["farm", "croft"][probe.biome()]);
    }
    assert!(["farm", "croft"].iter().all(|&kind| sites.iter().any(|site| site.kind() == kind)));

    let bounded = settled("map.extent = [1500, 2100]\nregion.size = 33");
    let roads = bounded.roads_in(square([0.0; 3], 11, 600.0))?;
    let is_on = |&[x, _, z]: &[f64; 3]| (3.0..1497.0).contains(&x) && (3.0..2097.0).contains(&z);
    assert!(roads.len() >= 3 && roads.iter().flat_map(Road::points).all(is_on));
    let error = bounded
        .route([100.0, 100.0], [-100.0, 100.0], RouteParams::default(), &mut Context::new())
        .unwrap_err();
    assert_eq!((error.name(), error.value()), ("to", "off the map"));
    Ok(())
}

#[test]
fn on_a_planet_roads_cross_a_cubes_edges_and_patches_agree_along_them() -> Result<(), Error> {
    let world = World::new(&planet(3000.0, &format!("{LAND}{SETTLED}"))?)?;
    let corner = world.route(
        [2356.0, -1846.0],
        [2500.0, -1700.0],
        RouteParams::default().corridor(100.0),
        &mut Context::new(),
    )?;
    let roads = world.roads_in(square(corner.points()[0], 11, 100.0))?;
    let depth = world.tree().depth();
    let mut crossings = 0;
    for road in &roads {
        assert!(steepest(&world, road) <= 0.15);
        let tile = |point: [f64; 3]| CubeTile::containing(point, depth).unwrap();
        for ends in road
            .points_in_space()
            .windows(2)
            .filter(|ends| tile(ends[0]).face() != tile(ends[1]).face())
        {
            let tiles = [tile(ends[0]), tile(ends[1])];
            assert!(tiles.iter().all(|&tile| world.roads_on(tile.into()).unwrap().contains(road)));
            let [a, b] = tiles.map(|tile| {
                let patch = node(&world, tile, ChunkParams::default().plants(false));
                let mut lattice = vec![[0.0; 3]; patch.maps().heights().len()];
                tile.lattice(world.tree().cells(), 0, &mut lattice).unwrap();
                let maps = patch.maps();
                let values =
                    maps.heights().iter().copied().zip(maps.weights().nth(2).unwrap().to_vec());
                lattice.into_iter().zip(values).collect::<Vec<_>>()
            });
            let shared: Vec<_> = a
                .iter()
                .filter_map(|own| Some((own.1, b.iter().find(|it| it.0 == own.0)?.1)))
                .collect();
            assert!(shared.iter().all(|(own, other)| own == other));
            crossings += usize::from(shared.iter().any(|((_, gravel), _)| *gravel == 1.0));
        }
    }
    assert!(crossings >= 1);
    let sites = world.sites_in(square(corner.points()[0], 11, 150.0))?;
    let tile = CubeTile::containing(sites[0].position_in_space(), depth)?;
    assert_eq!(world.sites_on(tile.into())?, sites[..1]);
    Ok(())
}

#[test]
fn the_frontiers_bridges_leave_its_rivers_running() -> Result<(), Error> {
    // Closer villages than the preset's own make this quicker.
    let draft = Preset::named("frontier")?.draft().set("sites.spacing", "1000")?;
    let world = World::new(&draft.set("roads.corridor", "200")?.build()?)?;
    let natural = World::new(&Recipe::preset("continent")?)?;
    let roads = world.roads_in(square([35_200.0, 0.0, 32_200.0], 11, 100.0))?;
    let mut wet = 0;
    for road in &roads {
        assert!(steepest(&world, road) <= 0.15);
        for &[first, last] in road.bridges() {
            let deck = road.points()[(first + last) / 2];
            let [now, then] = [&world, &natural]
                .map(|world| chunk(world, square(deck, 81, 1.0), ChunkParams::default()));
            assert_eq!(now.maps().water(), then.maps().water());
            let (middle, maps) = (40 * 81 + 40, then.maps());
            assert!(deck[1] as f32 > maps.heights()[middle] + maps.water()[middle]);
            wet += usize::from(maps.water()[middle] > 0.0);
        }
    }
    assert!(wet >= 1);

    let road = roads.iter().find(|road| !road.bridges().is_empty()).unwrap();
    let [from, to] =
        [0, road.points().len() - 1].map(|end| [0, 2].map(|axis| road.points()[end][axis]));
    assert!(
        !natural
            .route(from, to, RouteParams::default().corridor(200.0), &mut Context::new())?
            .bridges()
            .is_empty()
    );
    Ok(())
}

#[test]
fn a_route_bridges_the_river_of_an_eroded_map() -> Result<(), Error> {
    let valley = world(
        "map = { extent = 1000, spacing = 12.5 }
         agents = [{ kind = 'erode', river_catchment = 1.5e5 }]
         layers.side = { kind = 'curve', source = { kind = 'x' }, keys = [[0, 40], [500, 0], [1000, 40]] }
         layers.a = { kind = 'add', inputs = ['side', { kind = 'z', amplitude = -0.05 }] }",
    );
    let road = valley.route(
        [250.0, 750.0],
        [750.0, 750.0],
        RouteParams::default().corridor(100.0),
        &mut Context::new(),
    )?;
    let positions: Vec<_> = road.points().iter().map(|&[x, _, z]| [x, z]).collect();
    let depths = values(valley.output("water").unwrap(), &positions);
    let wet: Vec<usize> = (0..depths.len()).filter(|&at| depths[at] > 0.0).collect();
    let is_bridged =
        |at: &usize| road.bridges().iter().any(|&[first, last]| first < *at && *at < last);
    assert!(!wet.is_empty() && wet.iter().all(is_bridged));
    Ok(())
}

#[test]
fn bad_sites_and_roads_are_refused_by_their_keys() {
    assert_refused(&[
        ("[roads]", "roads", "[sites]"),
        ("sites.spacing = 900", "sites.kinds", "[sites.kinds.village]"),
        ("sites.kinds = {}", "sites.kinds", "from 1 to 16"),
        ("sites = { spacing = 10, kinds.a = {} }", "sites.spacing", "300"),
        ("sites.kinds = { a = {}, b.radius = 400 }", "sites.kinds.b.radius", "300"),
        ("sites.kinds.a.heights = [9, 1]", "sites.kinds.a.heights", "9"),
        ("sites.kinds.a.biomes = ['moon']", "sites.kinds.a.biomes.0", "moon"),
        ("sites.kinds.a.biome = 'moon'", "sites.kinds.a.biome", "biomes.colours"),
        ("sites.kinds.a = {}\nroads.max_grade = 0", "roads.max_grade", "0.001"),
        ("sites.kinds.a = {}\nroads.wander = -1", "roads.wander", "10"),
        ("sites.kinds.a = {}\nroads = { step = 2, corridor = 900 }", "roads.corridor", "131072"),
        ("sites.kinds.a = {}\nlayers.road.kind = 'output'", "layers.road.name", "[roads]"),
    ]);
    let reader = settled("layers.road.kind = 'output'\nclimate.moisture = 'road'");
    assert!(reader.layer("road").is_some());
    assert_eq!(
        reader.roads_in(Region::new([0, 0], [9, 9], 1e5).unwrap()).unwrap_err().name(),
        "area"
    );
}

#[test]
fn ground_that_is_too_high_to_plan_on_stays_finite() {
    let text = "layers.a = { kind = 'perlin', wavelength = 3000, amplitude = 1e15 }\nsites.kinds.farm = {}\nroads = {}";
    let heights = crate::heights(&crate::world(text), Region::new([0, 0], [9, 9], 10.0).unwrap());
    assert!(heights.rows().flatten().all(|height| height.is_finite()));
}

#[test]
fn planned_roads_go_round_a_pad() -> Result<(), Error> {
    let region = square([0.0; 3], 3, 500.0);
    let roads = settled("").roads_in(region)?;
    let [x, _, z] = roads[0].points()[roads[0].points().len() / 2];
    let land = LAND.replace("[-300, 0], radius = 5", &format!("[{x}, {z}], radius = 15"));
    let roads = world(&format!("{land}{SETTLED}")).roads_in(square([x, 0.0, z], 3, 500.0))?;
    let distances = roads.iter().flat_map(Road::points).map(|at| apart(*at, [x, at[1], z]));
    assert!((25.0..500.0).contains(&distances.fold(f64::MAX, |a, b| if a < b { a } else { b })));
    Ok(())
}
