//! Rivers on a planet: they run downhill across every edge, no chart shows, and the water balances.

use super::{bits, key, roomy};
use cuesta_erosion::{
    Cache, EndlessRiversParams, Mouth, PlanetArea, PlanetRivers, Quantity, River, RiverMaps,
};
use cuesta_heightfield::{Context, Region};
use cuesta_noise_core::math::{max, min};
use cuesta_noise_core::{
    Batch, CubeFace, CubeTile, ErrorKind, NoiseFn, Perlin, Seed, constant, direction_at, from_fn,
};
use glam::DVec3;
use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

/// With cells of [`CELL`], it has two levels under the coarsest.
const RADIUS: f64 = 66_000.0;
const CELL: f64 = 250.0;
const YEAR: f64 = 31_557_600.0;

fn params() -> EndlessRiversParams {
    EndlessRiversParams::v2().cell_size(CELL).river_width(20.0).surf(0.0)
}

fn build(radius: f64, base: impl NoiseFn<3> + 'static, maps: RiverMaps<3>) -> PlanetRivers {
    params()
        .build_on_sphere(Seed::new(1), radius, base, Some(0.0), maps, &mut Context::new())
        .unwrap()
}

/// It is nine tenths land, so the borders between its charts run over land.
static PLANET: LazyLock<(PlanetRivers, Cache)> = LazyLock::new(|| {
    let base = Perlin::new(Seed::new(4), 70_000.0).unwrap().fbm(8).unwrap().scale(2500.0);
    (build(RADIUS, base.offset(600.0), RiverMaps::default()), roomy())
});

fn whole(radius: f64) -> Region {
    Region::new([-180, -90], [361, 181], radius * PI / 180.0).unwrap()
}

fn direction([x, _, z]: [f64; 3]) -> DVec3 {
    direction_at(-z / RADIUS, x / RADIUS).into()
}

fn read(points: &[[f64; 3]], quantity: Quantity, footprint: f64, cache: &Cache) -> Vec<f32> {
    let mut values = vec![0.0; points.len()];
    PLANET
        .0
        .view(quantity, cache)
        .fill(Batch::points(points).with_footprint(footprint), &mut values);
    values
}

fn all_rivers() -> Vec<River> {
    PLANET.0.rivers_in(whole(RADIUS), CELL, &PLANET.1).unwrap()
}

/// Each link's lower end, by its upper end.
fn links(rivers: &[River]) -> BTreeMap<[u64; 2], [f64; 3]> {
    let pairs = rivers.iter().flat_map(|river| river.points().windows(2));
    pairs.map(|pair| (key(pair[0]), pair[1])).collect()
}

#[test]
fn water_never_rises_across_cube_edges_the_date_line_or_near_a_pole() {
    let rivers = all_rivers();
    let (mut edges, mut date_lines, mut polar) = (0, 0, 0);
    for river in &rivers {
        assert!(river.points().is_sorted_by(|above, below| above[1] >= below[1]));
        assert!(river.discharges().is_sorted());
        let end = river.points()[river.points().len() - 1];
        match river.mouth() {
            Mouth::River(main) => assert!(
                rivers[main].points().iter().any(|&at| key(at) == key(end) && at[1] <= end[1])
            ),
            Mouth::Sea => assert_eq!(end[1], 0.0),
            Mouth::Lake(surface) => assert_eq!(surface[1], end[1]),
            other => panic!("a river of the whole planet ends in {other:?} at {end:?}"),
        }
        for pair in river.points().windows(2) {
            let [from, to] = [pair[0], pair[1]].map(direction);
            assert!(from.distance(to) * RADIUS < 3.0 * CELL);
            let [first, second] = [from, to].map(|at| CubeFace::locate(at).unwrap().0);
            edges += usize::from(first != second);
            date_lines += usize::from((pair[0][0] - pair[1][0]).abs() > PI * RADIUS);
            polar += usize::from(from.y.abs() > 0.999);
        }
    }
    assert!(edges > 100 && date_lines > 10 && polar > 10, "{edges}, {date_lines}, {polar}");
}

#[test]
fn the_rivers_of_the_cubes_tiles_are_those_of_the_whole_map() {
    let faces = CubeFace::ALL.map(|face| CubeTile::new(face, 0, [0; 2]).unwrap());
    let tiles = faces.into_iter().flat_map(|face| face.children().unwrap());
    let parts: Vec<River> =
        tiles.flat_map(|tile| PLANET.0.rivers_in(tile, CELL, &PLANET.1).unwrap()).collect();
    let whole = all_rivers();
    let count =
        |rivers: &[River]| rivers.iter().map(|river| river.points().len() - 1).sum::<usize>();
    assert_eq!(count(&parts), count(&whole));
    assert!(links(&parts).keys().eq(links(&whole).keys()));
}

#[test]
fn every_river_lies_in_its_bed() {
    let points: Vec<[f64; 3]> = all_rivers()
        .iter()
        .flat_map(|river| river.points().to_vec())
        .filter(|at| at[1] > 0.1)
        .collect();
    let places: Vec<[f64; 3]> = points.iter().map(|&at| direction(at).into()).collect();
    let [heights, depths] =
        [Quantity::Height, Quantity::Water].map(|q| read(&places, q, CELL, &PLANET.1));
    assert!(points.len() > 20_000);
    for ((point, height), depth) in points.iter().zip(heights).zip(depths) {
        // At a mouth the water may be the sea's, which has no depth of its own.
        assert!(depth > 0.0 || height < 0.0, "{point:?} is dry, with ground at {height}");
    }
}

#[test]
fn the_ground_has_no_step_where_charts_meet() {
    let height = |angle: f64| {
        let point = [libm::cos(angle), 0.6 * libm::sin(angle), 0.8 * libm::sin(angle)];
        read(&[point], Quantity::Height, CELL, &PLANET.1)[0]
    };
    // Any great circle crosses several borders. Halving an interval towards its greater change closes in on a step.
    for interval in 0..2000 {
        let mut ends = [interval, interval + 1]
            .map(|n| f64::from(n) * TAU / 2000.0)
            .map(|at| (at, height(at)));
        for _ in 0..20 {
            let middle = (ends[0].0 + ends[1].0) / 2.0;
            let middle = (middle, height(middle));
            let further = usize::from((middle.1 - ends[1].1).abs() < (middle.1 - ends[0].1).abs());
            ends[further] = middle;
        }
        assert!((ends[0].1 - ends[1].1).abs() < 0.1, "{ends:?}");
    }
}

#[test]
fn order_threads_and_caches_change_no_bit() {
    // A short arc over a corner of the cube, and points all over the planet.
    let arc = (0..300).map(|n| [1.0, 1.0, 0.97 + f64::from(n) * 2e-4]);
    let scattered = (0..6).map(|n| direction_at(f64::from(n) * 0.6 - 1.5, f64::from(n) * 2.4));
    let points: Vec<[f64; 3]> = arc.chain(scattered).collect();
    for (footprint, bytes) in [(0.0, 1 << 28), (600.0, 0), (1e5, 0)] {
        let expected = read(&points, Quantity::Height, footprint, &PLANET.1);
        let cache = Cache::new(bytes);
        std::thread::scope(|scope| {
            for (points, expected) in points.rchunks(153).zip(expected.rchunks(153)) {
                let reversed: Vec<_> = points.iter().rev().copied().collect();
                let cache = &cache;
                scope.spawn(move || {
                    let mut found = read(&reversed, Quantity::Height, footprint, cache);
                    found.reverse();
                    assert_eq!(bits(&found), bits(expected));
                });
            }
        });
    }
    let (view, mut out) = (PLANET.0.view(Quantity::Height, &PLANET.1), vec![0.0; points.len()]);
    let measured = allocation_counter::measure(|| view.fill(Batch::points(&points), &mut out));
    assert_eq!(measured.count_total, 0);
    assert!(points.iter().zip(out).all(|(&point, height)| view.sample(point) == height));
}

#[test]
fn the_nearest_river_is_that_of_brute_force_and_currents_follow_it() {
    let (rivers, mut found) = (all_rivers(), 0);
    let segments: Vec<[DVec3; 2]> = rivers
        .iter()
        .flat_map(|river| river.points().windows(2).map(|pair| [pair[0], pair[1]].map(direction)))
        .collect();
    for number in 0..60 {
        // The first is at a pole, and the second on the date line.
        let position = [
            (f64::from(number) * PI * 0.999_999 % 6.2 - PI) * RADIUS,
            (f64::from(number) / 59.0 - 0.5) * PI * RADIUS,
        ];
        let here = direction([position[0], 0.0, position[1]]);
        let distance = |&[a, b]: &[DVec3; 2]| {
            let along = max(0.0, min((here - a).dot(b - a) / (b - a).length_squared(), 1.0));
            here.distance(a.lerp(b, along)) * RADIUS
        };
        let nearest = segments.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
        let Some(river) = PLANET.0.nearest_river(position, 2000.0, CELL, &PLANET.1).unwrap() else {
            assert!(distance(nearest) > 1990.0);
            continue;
        };
        assert!((river.distance - distance(nearest)).abs() < 1.0 + 0.02 * river.distance);
        let there = direction(river.position);
        let east = DVec3::Y.cross(there).normalize();
        let way = east * f64::from(river.direction[0])
            + east.cross(there) * f64::from(river.direction[1]);
        let [current_east, current_south] =
            [Quantity::East, Quantity::South].map(|q| read(&[there.into()], q, CELL, &PLANET.1)[0]);
        let agreement = current_east * river.direction[0] + current_south * river.direction[1];
        found +=
            usize::from(way.dot((nearest[1] - nearest[0]).normalize()) > 0.999 && agreement > 0.7);
    }
    // The others are nearest to a bend or a junction, which has two directions.
    assert!(found >= 20, "{found}");
}

#[test]
fn a_basin_gets_the_runoff_of_its_area_and_is_closed_only_if_it_is_dry() {
    // A bowl whose rim is this many radians from the north pole, on an island that is twice as wide.
    let (rim, radius) = (0.45, 8000.0);
    let area = TAU * radius * radius * (1.0 - libm::cos(rim));
    for (runoff, is_closed) in [(1.0, false), (0.01, true)] {
        let base = from_fn(move |point: [f64; 3]| {
            let angle = DVec3::from(point).angle_between(DVec3::Y);
            (450.0 - 900.0 * (angle - rim).abs() + point[0] / 400.0) as f32
        });
        let (maps, cx) = (RiverMaps::default().runoff(constant(runoff)), &mut Context::new());
        let params = params().river_catchment(1.0).river_width(1000.0);
        let planet =
            params.build_on_sphere(Seed::new(1), radius, base, Some(0.0), maps, cx).unwrap();
        let rivers = planet.rivers_in(whole(radius), 1e5, &roomy()).unwrap();

        let share = |river: &River| {
            f64::from(river.discharges()[river.discharges().len() - 1] / runoff) * YEAR / area
        };
        let into_lakes = rivers.iter().filter(|river| matches!(river.mouth(), Mouth::Lake(_)));
        let into_sea = rivers.iter().filter(|river| river.mouth() == Mouth::Sea);
        let (closed, open) =
            (into_lakes.map(share).sum::<f64>(), into_sea.map(share).fold(0.0, max));
        if is_closed {
            assert!((closed - 1.0).abs() < 0.15 && open < 0.5, "{closed}, {open}");
        } else {
            // On its way to the sea it gathers some of the outer slope's water too.
            assert!(closed == 0.0 && (0.9..1.5).contains(&open), "{closed}, {open}");
        }
    }
}

#[test]
fn a_long_river_reaches_the_sea_if_its_basin_is_compact() {
    // A valley that winds two and a half times round a wet island at the north pole.
    let radius = 8000.0;
    let base = from_fn(|[x, y, z]: [f64; 3]| {
        let angle = DVec3::new(x, y, z).angle_between(DVec3::Y);
        let ridge = 1.0 - libm::cos(TAU * angle / 0.3 - libm::atan2(x, z));
        if angle < 0.8 { (300.0 * (0.85 - angle + ridge)) as f32 } else { -100.0 }
    });
    let (maps, cx) = (RiverMaps::default(), &mut Context::new());
    let params = params().river_catchment(1.0).river_width(1000.0);
    let planet = params.build_on_sphere(Seed::new(1), radius, base, Some(0.0), maps, cx).unwrap();
    let rivers = planet.rivers_in(whole(radius), 1e5, &roomy()).unwrap();

    assert!(!rivers.iter().any(|river| matches!(river.mouth(), Mouth::Lake(_))));
    let radians = |river: &River| -> f64 {
        let at = |[x, _, z]: [f64; 3]| DVec3::from(direction_at(-z / radius, x / radius));
        river.points().windows(2).map(|pair| at(pair[0]).distance(at(pair[1]))).sum()
    };
    let longest = rivers.iter().filter(|it| it.mouth() == Mouth::Sea).map(radians).fold(0.0, max);
    assert!(longest > 4.0, "{longest}");
}

#[test]
fn a_desert_hollow_does_not_swallow_a_river_that_would_fill_it() {
    // A cone with a very wet top, and desert sides that are pitted with hollows.
    let (radius, wavelength, mut lakes) = (20_000.0, 1500.0, 0);
    for seed in 0..4 {
        let angle = |point: [f64; 3]| DVec3::from(point).angle_between(DVec3::Y);
        let pits = Perlin::new(Seed::new(seed), wavelength).unwrap();
        let base = from_fn(move |at| match angle(at) {
            ..0.93 => 2350.0 - 1500.0 * angle(at) as f32 + 900.0 * pits.sample(at),
            _ => -100.0,
        });
        let runoff = from_fn(move |at| if angle(at) < 0.3 { 300.0 } else { 0.001 });
        let (maps, cx) = (RiverMaps::default().runoff(runoff), &mut Context::new());
        let params = params().river_catchment(1.0).river_width(1000.0);
        let planet =
            params.build_on_sphere(Seed::new(1), radius, base, Some(0.0), maps, cx).unwrap();
        for river in planet.rivers_in(whole(radius), 1e5, &roomy()).unwrap() {
            if matches!(river.mouth(), Mouth::Lake(_)) {
                // On such a slope no hollow is two wavelengths wide, and no lake loses 3 m a year.
                let inflow = f64::from(river.discharges()[river.discharges().len() - 1]) * YEAR;
                assert!(inflow < 3.0 * 4.0 * wavelength * wavelength, "seed {seed}: {inflow}");
                lakes += 1;
            }
        }
    }
    assert!(lakes > 10, "{lakes}");
}

#[test]
fn any_base_and_radius_gives_finite_ground() {
    let wild = from_fn(|[x, y, z]: [f64; 3]| (x / y / (z % 7.0).floor()) as f32);
    let bases: [Arc<dyn NoiseFn<3>>; 3] =
        [Arc::new(constant(-50.0)), Arc::new(constant(50.0)), Arc::new(wild)];
    for (base, radius) in bases.iter().flat_map(|base| [(base, 16.0), (base, 2000.0)]) {
        let (planet, cache) = (build(radius, base.clone(), RiverMaps::default()), roomy());
        let view = planet.view(Quantity::Height, &cache);
        for point in [[0.0; 3], [1.0; 3], [0.0, -1.0, 0.0], [f64::NAN; 3], [1e300; 3]] {
            assert!(view.sample(point).is_finite());
        }
        let rivers = planet.rivers_in(whole(radius), radius / 16.0, &cache).unwrap();
        assert!(rivers.iter().all(|river| river.mouth() != Mouth::Border));
    }
    for radius in [15.0, 2e9, f64::NAN] {
        let maps = RiverMaps::default();
        let built = params().build_on_sphere(
            Seed::new(1),
            radius,
            constant(0.0),
            None,
            maps,
            &mut Context::new(),
        );
        assert!(built.unwrap_err().to_string().contains("radius"));
    }
    let nowhere = PlanetArea::around([f64::NAN, 0.0], 1.0);
    assert_eq!(PLANET.0.rivers_in(nowhere, 0.0, &PLANET.1).unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn the_solve_is_bounded_reports_its_progress_and_can_be_cancelled() {
    let (samples, cancel, shares) =
        (Arc::new(AtomicUsize::new(0)), AtomicBool::new(false), Mutex::new(Vec::new()));
    let solve = |stop_at: f32| {
        let counter = samples.clone();
        let base = from_fn(move |[x, ..]: [f64; 3]| {
            counter.fetch_add(1, Ordering::Relaxed);
            1000.0 + (x * 1e-6) as f32
        });
        let report = |share: f32| {
            shares.lock().unwrap().push(share);
            cancel.store(share >= stop_at, Ordering::Relaxed);
        };
        let cx = &mut Context::new().with_cancel(&cancel).with_progress(&report);
        // This radius gives the largest lattice that there is.
        params().build_on_sphere(
            Seed::new(1),
            199.9 * CELL * 8192.0 / PI,
            base,
            Some(0.0),
            RiverMaps::default(),
            cx,
        )
    };
    let measured = allocation_counter::measure(|| drop(solve(2.0).unwrap()));
    assert!((2_000_000..=2_200_000).contains(&samples.swap(0, Ordering::Relaxed)));
    assert!(measured.bytes_max < 60 << 20, "{measured:?}");
    let all = std::mem::take(&mut *shares.lock().unwrap());
    assert!(all.is_sorted() && all.len() > 20 && all[all.len() - 1] == 1.0);

    assert_eq!(solve(0.1).unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(samples.load(Ordering::Relaxed) < 300_000);
}
