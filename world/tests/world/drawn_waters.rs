//! Drawn rivers and lakes, on an endless plane, a planet and a bounded map.

use crate::{assert_refused, heights};
use cuesta::earthworks::{Datum, Shape};
use cuesta::erosion::{Cache, Mouth, River};
use cuesta::heightfield::{Context, Region};
use cuesta::{Error, Recipe, World};
use glam::DVec2;

/// The map's metres are within 2% of true ones where the waters are drawn.
const PLANET: &str = "planet.radius = 16600\nrivers = {}";
const PLANE: &str = "rivers = { basin_size = 20000 }";
const BOUNDED: &str = "map = { extent = 5120, spacing = 20 }\nagents = [{ kind = 'erode' }]";

const RIVER: [[f64; 2]; 4] = [[600.0, 700.0], [1700.0, 1500.0], [2900.0, 1300.0], [4200.0, 2100.0]];
const WIDTH: f64 = 24.0;
const LAKE: [f64; 2] = [2900.0, 3300.0];
const RADIUS: f64 = 350.0;

/// Hills with this much `relief`, round a height of 400 m.
fn recipe(domain: &str, seed: u64, relief: f64, features: &str) -> Result<Recipe, Error> {
    let land = format!(
        "kind = 'perlin', wavelength = 3000, octaves = 8, amplitude = {relief}, offset = 400"
    );
    let text = format!(
        "version = 2\nseed = {seed}\nterrain = {{ height = 'a', range = [0, 900] }}\nlayers.a = {{ {land} }}\n{domain}\nfeatures = [{features}]"
    );
    Recipe::from_toml("test.toml", &text)
}

fn river(path: &[[f64; 2]], width: f64) -> String {
    format!("{{ kind = 'river', path = {path:?}, width = {width} }},")
}

fn lake(centre: [f64; 2], level: f32) -> String {
    format!(
        "{{ kind = 'lake', centre = {centre:?}, radius = {RADIUS}, level = {level}, depth = 12 }},"
    )
}

fn area() -> Region {
    Region::new([0, 0], [2561, 2561], 2.0).unwrap()
}

fn flat([x, _, z]: [f64; 3]) -> DVec2 {
    DVec2::new(x, z)
}

/// The ground, and the depth of the water on it.
fn ground_and_depth(world: &World, at: DVec2) -> [f32; 2] {
    let (mut depth, points) = ([0.0], [at.to_array()]);
    let batch = cuesta::noise::Batch::points(&points).with_footprint(world.footprint_in(area()));
    world.output("water").unwrap().fill(batch, &mut depth);
    [world.height_at(at.to_array()), depth[0]]
}

/// Places every 40 m or so along the smooth line through `path`, but for its ends.
fn along(path: &[[f64; 2]]) -> Vec<DVec2> {
    let line = Shape::path(Datum::PLANE, path, 0.0).unwrap().points();
    let mut places: Vec<DVec2> = Vec::new();
    for ends in line.windows(2) {
        let (from, to) = (DVec2::from(ends[0]), DVec2::from(ends[1]));
        for at in (0..400).map(|step| from + (to - from) * (f64::from(step) / 400.0)) {
            if places.last().is_none_or(|last| last.distance(at) > 40.0) {
                places.push(at);
            }
        }
    }
    places[2..places.len() - 2].to_vec()
}

/// Checks that a river runs down `path`, to within `slack` metres.
#[track_caller]
fn assert_follows(world: &World, path: &[[f64; 2]], width: f64, slack: f64, case: &str) {
    let (places, mut above) = (along(path), f64::MAX);
    // A tributary may be nearer to the line, so the wide river's own point is found first.
    let rivers = world.rivers_in(area()).unwrap();
    let links = rivers.iter().flat_map(|river| river.points().windows(2).zip(river.widths()));
    let wide = links.filter(|(_, own)| f64::from(**own) >= width * 0.99);
    let between =
        |ends: &[[f64; 3]], share: f64| flat(ends[0]) + (flat(ends[1]) - flat(ends[0])) * share;
    let wide: Vec<DVec2> =
        wide.flat_map(|(ends, _)| [0.1, 0.3, 0.5, 0.7, 0.9].map(|it| between(ends, it))).collect();
    for pair in places.windows(2) {
        let own = wide.iter().min_by(|a, b| a.distance(pair[0]).total_cmp(&b.distance(pair[0])));
        let strays = own.map(|own| own.distance(pair[0]));
        assert!(
            strays.is_some_and(|metres| metres <= slack),
            "{case}: {strays:?} m from {}",
            pair[0]
        );
        let found = own.and_then(|own| world.nearest_river(own.to_array(), 0.1).unwrap());
        let found = found.unwrap_or_else(|| panic!("{case}: no river at {}", pair[0]));
        let (middle, surface) = (flat(found.position), found.position[1]);
        assert!(f64::from(found.width) >= width * 0.99, "{case}: {found:?}");
        assert!(surface <= above + 1e-3, "{case}: it rises from {above} to {found:?}");
        let ahead = (pair[1] - pair[0]) / pair[0].distance(pair[1]);
        assert!(ahead.dot(found.direction.map(f64::from).into()) > 0.0, "{case}: {found:?}");
        assert!(found.speed > 0.0 && found.discharge > 0.0, "{case}: {found:?}");

        let [bed, depth] = ground_and_depth(world, middle);
        assert!(depth > 0.2, "{case}: it is {depth} m deep at {found:?}");
        assert!(
            (f64::from(bed + depth) - surface).abs() < 2.0,
            "{case}: {bed} + {depth} at {found:?}"
        );
        above = surface;
    }
}

/// Checks that no two rivers cross, that none rises or shrinks, and that none stops on dry land.
#[track_caller]
fn assert_drains(rivers: &[River], case: &str) {
    let links: Vec<[DVec2; 2]> = rivers
        .iter()
        .flat_map(|river| river.points().windows(2).map(|ends| [flat(ends[0]), flat(ends[1])]))
        .collect();
    let parts = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < -1e-6
    };
    for (index, &link) in links.iter().enumerate() {
        let crossed =
            links[..index].iter().find(|&&other| parts(link, other) && parts(other, link));
        assert!(crossed.is_none(), "{case}: {link:?} crosses {crossed:?}");
    }
    for river in rivers {
        let end = flat(river.points()[river.points().len() - 1]);
        assert!(river.points().is_sorted_by(|a, b| a[1] >= b[1]), "{case}: it rises above {end}");
        assert!(river.discharges().is_sorted(), "{case}: it shrinks above {end}");
        let is_inside = end.min_element() > 0.0 && end.max_element() < 5120.0;
        assert!(!(is_inside && river.mouth() == Mouth::Border), "{case}: it stops at {end}");
    }
}

/// Checks the lake's surface and depth, and walks out from its middle to look for leaks.
#[track_caller]
fn assert_holds_water(world: &World, level: f32, case: &str) {
    let [_, deepest] = ground_and_depth(world, LAKE.into());
    assert!((11.0..=12.1).contains(&deepest), "{case}: {deepest} m deep");
    let mut shores = Vec::new();
    for degrees in (0..360).step_by(5) {
        let (sin, cos) = libm::sincos(f64::from(degrees).to_radians());
        let at = |metres: f64| DVec2::from(LAKE) + DVec2::new(cos, sin) * metres;
        for metres in [0.3, 0.6, 0.9].map(|share| share * RADIUS) {
            let [bed, depth] = ground_and_depth(world, at(metres));
            assert!(depth > 0.0 && (bed + depth - level).abs() < 1e-3, "{case}: {bed} + {depth}");
        }
        let mut steps = (0..100).map(|step| RADIUS * 0.9 + 3.0 * f64::from(step));
        let shore = steps.find(|&metres| ground_and_depth(world, at(metres))[1] == 0.0);
        // Only a river goes further, or is beside lower ground.
        let river =
            world.nearest_river(at(shore.unwrap_or(1.5 * RADIUS)).to_array(), 90.0).unwrap();
        if river.is_none() {
            let shore = shore.unwrap_or_else(|| panic!("{case}: no shore at {degrees}°"));
            let [ground, _] = ground_and_depth(world, at(shore + 6.0));
            assert!(ground >= level - 0.25, "{case}: {ground} at {}", at(shore));
            shores.push(shore);
        }
    }
    shores.sort_by(f64::total_cmp);
    let (nearest, furthest) = (shores[0], shores[shores.len() - 1]);
    assert!(furthest < 1.45 * RADIUS && furthest - nearest > 0.1 * RADIUS, "{case}: {shores:?}");
}

/// A river that crosses whatever the seed puts in its way, with a tributary, and a lake with a river in and one out.
fn check_landscape(domain: &str, seed: u64, relief: f64, slack: f64) -> Result<(), Error> {
    let (case, level) = (&format!("seed {seed}, relief {relief}"), 400.0 - relief as f32 / 8.0);
    let tributary = [[2000.0, 300.0], [1700.0, 1500.0]];
    let through = [[900.0, 3000.0], LAKE, [4500.0, 4000.0]];
    let features =
        [river(&tributary, 10.0), river(&RIVER, WIDTH), lake(LAKE, level), river(&through, 12.0)];
    let world = World::new(&recipe(domain, seed, relief, &features.concat())?)?;

    assert_follows(&world, &RIVER, WIDTH, WIDTH + slack, case);
    assert_follows(&world, &tributary, 10.0, 10.0 + slack, case);
    assert_holds_water(&world, level, case);
    let rivers = world.rivers_in(area())?;
    assert_drains(&rivers, case);

    let is_at_shore = |at: DVec2| (at.distance(LAKE.into()) / RADIUS - 1.2).abs() < 0.3;
    let ends_in_lake =
        |river: &&River| matches!(river.mouth(), Mouth::Lake([_, y, _]) if y == f64::from(level));
    let inflow = rivers
        .iter()
        .find(ends_in_lake)
        .unwrap_or_else(|| panic!("{case}: nothing feeds the lake"));
    assert!(is_at_shore(flat(inflow.points()[inflow.points().len() - 1])), "{case}");
    let outlet =
        DVec2::from(inflow.outlet().unwrap_or_else(|| panic!("{case}: the lake is closed")));
    assert!(is_at_shore(outlet) && outlet.x > LAKE[0], "{case}: {outlet}");
    Ok(())
}

#[test]
fn they_drain_an_endless_lowland_and_its_mountains() -> Result<(), Error> {
    check_landscape(PLANE, 1, 30.0, 0.0)?;
    check_landscape(PLANE, 2, 300.0, 0.0)
}

#[test]
fn they_drain_a_planet() -> Result<(), Error> {
    check_landscape(PLANET, 1, 300.0, 2.0)
}

#[test]
fn they_drain_a_bounded_map() -> Result<(), Error> {
    check_landscape(BOUNDED, 1, 30.0, 10.0)?;
    check_landscape(BOUNDED, 2, 300.0, 10.0)
}

/// Rain is followed downhill from both sides of a valley that the river has had to cut through a ridge.
#[test]
fn a_river_cuts_a_valley_through_a_ridge_and_runs_on_to_the_sea() -> Result<(), Error> {
    let path = [[500.0, 2500.0], [4600.0, 2500.0]];
    for domain in [PLANE, BOUNDED] {
        let text = format!(
            "version = 2\nseed = 1\nterrain = {{ height = 'a', range = [-50, 500], sea_level = 0 }}\n{domain}\nfeatures = [{}]
            layers.a = {{ kind = 'add', inputs = ['ridge', {{ kind = 'perlin', wavelength = 900, octaves = 5, amplitude = 12 }}] }}
            layers.ridge = {{ kind = 'curve', source = {{ kind = 'x' }}, keys = [[0, 90], [1200, 60], [2200, 360], [3200, 40], [4800, -40]] }}",
            river(&path, WIDTH)
        );
        let world = World::new(&Recipe::from_toml("test.toml", &text)?)?;
        assert_eq!(world.warnings(), [""; 0]);
        assert_follows(&world, &[path[0], [3400.0, 2500.0]], WIDTH, WIDTH + 10.0, domain);
        let water = world.nearest_river([2200.0, 2500.0], 40.0)?.unwrap().position[1] as f32;
        assert!(water < 70.0, "{water}");
        for side in [-1.0, 1.0] {
            // The highest of a row of places, since gullies notch the walls.
            let rise = |metres: f64| {
                let row =
                    (0..17).map(|step| [1800.0 + 50.0 * f64::from(step), 2500.0 + side * metres]);
                row.map(|at| world.height_at(at)).max_by(f32::total_cmp).unwrap() - water
            };
            let rises = [100.0, 300.0].map(rise);
            assert!(
                (5.0..100.0).contains(&rises[0]) && (50.0..250.0).contains(&rises[1]),
                "{domain}: {rises:?}"
            );
            let rain = |metres: f64, stride: f64, count: usize| {
                let around =
                    |step: i32| DVec2::new(f64::from(step % 3 - 1), f64::from(step / 3 - 1));
                let height = |at: &DVec2| world.height_at(at.to_array());
                (0..count).fold(DVec2::new(2200.0, 2500.0 + side * metres), |at, _| {
                    let steps = (0..9).map(|step| at + around(step) * stride);
                    steps.min_by(|a, b| height(a).total_cmp(&height(b))).unwrap()
                })
            };
            let at = rain(80.0, 15.0, 12);
            assert!(ground_and_depth(&world, at)[1] > 0.0, "{domain}: rain stops at {at}");
            // Endless rivers cut gaps of their own through so narrow a ridge, drawn or not, and those take their own
            // rain. A bounded map keeps the rest of it.
            if domain == BOUNDED {
                let at = rain(250.0, 30.0, 40);
                assert!((at.y - 2500.0).abs() < 60.0, "rain stops at {at}");
                let crest = world.height_at([2200.0, 2500.0 + side * 900.0]) - water;
                assert!(crest > 200.0, "{crest}");
            }
        }
        let rivers = world.rivers_in(area())?;
        let passes = |river: &&River| {
            river.points().iter().any(|&at| flat(at).distance([2200.0, 2500.0].into()) < 30.0)
        };
        assert!(rivers.iter().filter(passes).any(|river| river.mouth() == Mouth::Sea), "{domain}");
    }
    Ok(())
}

#[test]
fn tiles_equal_the_whole_at_every_footprint_and_far_ground_keeps_its_bits() -> Result<(), Error> {
    let features = river(&RIVER, 60.0) + &lake(LAKE, 390.0);
    let drawn = recipe(PLANE, 3, 100.0, &features)?;
    let world = World::new(&drawn)?;
    let uncached = World::builder(&drawn).cache(&Cache::new(0)).build()?;
    let whole = heights(&world, Region::new([40, 20], [40, 70], 48.0)?);
    for [x, z] in [[20, 35], [0, 0]] {
        let tile = heights(&uncached, Region::new([40 + x as i64, 20 + z as i64], [20, 35], 48.0)?);
        for (row, values) in tile.rows().enumerate() {
            assert!(
                values
                    .iter()
                    .enumerate()
                    .all(|(i, it)| it.to_bits() == whole[[x + i, z + row]].to_bits())
            );
        }
    }
    for footprint in [0.0, 8.0, 64.0, 256.0, 512.0] {
        let seen = world.with_footprint(footprint);
        let [bed, depth] = ground_and_depth(&seen, LAKE.into());
        assert!(depth > 11.0 && (bed + depth - 390.0).abs() < 1e-3, "{footprint}: {bed} + {depth}");
        let found = seen.nearest_river(RIVER[2], 60.0)?.unwrap();
        assert!(
            found.width >= 60.0 && ground_and_depth(&seen, flat(found.position))[1] > 0.0,
            "{footprint}"
        );
    }
    let (plain, far) =
        (World::new(&recipe(PLANE, 3, 100.0, "")?)?, Region::new([700, 0], [33, 33], 64.0)?);
    assert!(heights(&plain, far) == heights(&world, far));
    let mut near = heights(&plain, Region::new([40, 20], [40, 70], 48.0)?);
    assert!(near != whole);
    world.heights(Region::new([40, 20], [40, 70], 48.0)?, near.view_mut(), &mut Context::new())?;
    assert!(near == whole);
    Ok(())
}

#[test]
fn a_line_that_is_drawn_uphill_still_runs_down_and_gets_a_warning() -> Result<(), Error> {
    let path = [[1000.0, 2500.0], [3000.0, 2500.0]];
    for domain in [PLANE, BOUNDED] {
        let text = format!(
            "version = 2\nseed = 1\nterrain = {{ height = 'a', range = [0, 900] }}\n{domain}\nfeatures = [{}]
            layers.a = {{ kind = 'x', amplitude = 0.05, offset = 300 }}",
            river(&path, WIDTH)
        );
        let world = World::new(&Recipe::from_toml("test.toml", &text)?)?;
        assert_follows(&world, &path, WIDTH, WIDTH + 10.0, domain);
        assert_drains(&world.rivers_in(area())?, domain);
        let [warning] = world.warnings() else { panic!("{domain}: {:?}", world.warnings()) };
        assert!(
            warning.contains("`features.0`") && warning.contains("higher than its source"),
            "{warning}"
        );
    }
    Ok(())
}

#[test]
fn what_cannot_be_honoured_is_refused_by_its_key() {
    let features = format!("features = [{}]", river(&RIVER, WIDTH));
    assert_refused(&[
        (&features, "features.0.kind", "[rivers]"),
        (&format!("rivers = {{}}\n{features}"), "features.0.kind", "keep_land = true"),
        (&format!("map.extent = 5000\n{features}"), "features.0.kind", "`erode`"),
    ]);
    let knot = [[900.0, 900.0], [3000.0, 900.0], [2000.0, 2000.0], [2000.0, 300.0]];
    let climb =
        lake([1000.0, 1000.0], 380.0) + &lake(LAKE, 420.0) + &river(&[[1000.0, 1000.0], LAKE], 9.0);
    for (domain, features, key, words) in [
        (PLANE, river(&RIVER, 0.0), "features.0.width", "0.5"),
        (PLANE, river(&RIVER, 400.0), "features.0.width", "cell_size"),
        (PLANE, river(&[[0.0, 0.0], [1.0, 0.0]], 9.0), "features.0.path", "length"),
        (PLANE, river(&[[0.0, 0.0], [1e9, 0.0]], 9.0), "features.0.path", "length"),
        (PLANE, river(&knot, 9.0), "features.0.path", "cross itself"),
        (PLANE, lake(LAKE, 400.0) + &lake([2900.0, 2900.0], 410.0), "features.1", "`features.0`"),
        (PLANE, climb.clone(), "features.2.path", "downhill"),
        (PLANET, river(&RIVER, 400.0), "features.0.width", "cell_size"),
        (PLANET, river(&knot, 9.0), "features.0.path", "cross itself"),
        (BOUNDED, climb, "features.2.path", "downhill"),
        (BOUNDED, river(&knot, 9.0), "features.0.path", "cross itself"),
    ] {
        // Where a river ends depends on the ground, so a climb or a loop is found only when the world is built.
        let recipe = recipe(domain, 1, 30.0, &features);
        assert_eq!(recipe.is_ok(), ["downhill", "cross itself"].contains(&words), "{features}");
        let error = recipe.and_then(|it| World::new(&it)).err();
        let error = error.unwrap_or_else(|| panic!("{features} is accepted"));
        assert!(error.name() == key && error.to_string().contains(words), "{features}: {error}");
    }
}
