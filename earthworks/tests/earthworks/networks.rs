use crate::ground::{axis, bits, distance, globe, on_globe, round_hills, values, walk};
use cuesta_earthworks::noise::{Batch, Error, NoiseFn, Perlin, Seed, constant};
use cuesta_earthworks::{
    Country, Datum, Feature, Features, Network, NetworkParams, PadParams, Plan, PlanCache, PlanKey,
    Planner, Road, RouteParams, Shape, SiteParams, Weight,
};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

const SPACING: f64 = 800.0;

fn params() -> NetworkParams {
    let village = SiteParams::default().radius(25.0).max_slope(0.2);
    NetworkParams::default()
        .spacing(SPACING)
        .kind(village)
        .roads(RouteParams::default().corridor(200.0))
}

fn network(seed: u64) -> Network<2> {
    params().build(Seed::new(seed), Datum::PLANE).unwrap()
}

fn downs(seed: u64) -> impl NoiseFn<2> {
    Perlin::<2>::new(Seed::new(seed), 900.0).unwrap().fbm(6).unwrap().scale(130.0)
}

fn built<const D: usize>(
    planner: &mut Planner<'_, D>,
    ground: &impl NoiseFn<D>,
    batch: Batch<'_, D>,
) -> Vec<f32> {
    let mut heights = values(ground, batch);
    planner.apply_to(batch, &mut heights).unwrap();
    heights
}

fn weights(planner: &mut Planner<'_, 2>, weight: Weight, batch: Batch<'_, 2>) -> Vec<f32> {
    let mut out = vec![0.0; batch.len()];
    planner.weigh(weight, batch, &mut out).unwrap();
    out
}

/// The greatest grade of the finished ground along a road's middle, but for its bridges.
fn steepest<const D: usize>(
    planner: &mut Planner<'_, D>,
    ground: &impl NoiseFn<D>,
    road: &Road<D>,
) -> f64 {
    let (points, mut worst) = (road.route().points(), 0.0_f64);
    let ends = road.route().bridges().iter().flatten().copied();
    let ends: Vec<usize> = [0].into_iter().chain(ends).chain([points.len() - 1]).collect();
    for stretch in ends.chunks(2) {
        let line = walk(&points[stretch[0]..=stretch[1]]);
        let heights = built(planner, ground, Batch::points(&line));
        for at in 1..line.len() {
            let grade =
                f64::from(heights[at] - heights[at - 1]).abs() / distance(line[at], line[at - 1]);
            worst = if grade > worst { grade } else { worst };
        }
    }
    worst
}

fn middle(road: &Road<2>) -> Shape<2> {
    Shape::polyline(Datum::PLANE, road.route().points(), 0.0).unwrap()
}

#[test]
fn roads_join_level_sites_within_their_grade_and_fork_where_they_meet() {
    let mut forks = 0;
    for seed in 0..3 {
        let (network, ground) = (network(seed), downs(seed));
        let mut planner = network.planner(Country::new(Datum::PLANE, &ground)).unwrap();
        let sites = planner.sites_near([0.0; 2], 3000.0).unwrap();
        let roads = planner.roads_near([0.0; 2], 900.0).unwrap();
        assert!(roads.len() >= 5, "{} roads", roads.len());
        for road in &roads {
            let points = road.route().points();
            for (id, end) in road.sites().into_iter().zip([points[0], points[points.len() - 1]]) {
                let site = sites.iter().find(|site| site.id() == id).unwrap();
                assert!(distance(site.centre(), end) < 1e-6);
                let pad: Vec<_> =
                    Batch::grid([&axis(end[0] - 17.0, 2.0, 18), &axis(end[1] - 17.0, 2.0, 18)])
                        .iter()
                        .collect();
                let heights = built(&mut planner, &ground, Batch::points(&pad));
                assert!(heights.iter().all(|height| *height == site.height()), "{heights:?}");
            }
            let grade = steepest(&mut planner, &ground, road);
            assert!(grade <= 0.15, "{grade} with seed {seed}");
            let cuts = points
                .iter()
                .zip(road.route().heights())
                .map(|(&at, height)| ground.sample(at) - height);
            assert!(cuts.map(f32::abs).all(|cut| cut <= 12.0));

            // Outside sites, two roads are either one, or apart but for the length of a fork.
            for other in roads.iter().filter(|other| other.id() < road.id()).map(middle) {
                let outside = points
                    .iter()
                    .filter(|&&at| sites.iter().all(|site| distance(site.centre(), at) > 40.0));
                let gaps: Vec<f64> = outside.map(|&at| other.distance(at)).collect();
                forks += usize::from(gaps.iter().any(|&gap| gap < 1e-6));
                let beside = gaps.iter().filter(|&&gap| (1e-6..12.0).contains(&gap)).count();
                assert!(beside < 40, "{beside} points side by side with seed {seed}");
            }
        }
    }
    assert!(forks >= 3, "{forks} forks");
}

#[derive(Default)]
struct KeepAll(RefCell<BTreeMap<PlanKey, Plan<2>>>);

impl PlanCache<2> for KeepAll {
    fn get_or_make(
        &self,
        key: PlanKey,
        make: &mut dyn FnMut() -> Result<Plan<2>, Error>,
    ) -> Result<Plan<2>, Error> {
        let known = self.0.borrow().get(&key).cloned();
        let plan = known.map_or_else(make, Ok)?;
        self.0.borrow_mut().insert(key, plan.clone());
        Ok(plan)
    }
}

#[test]
fn any_piece_is_the_same_alone_and_nothing_changes_beyond_the_banks() {
    let (network, ground, cache) = (network(4), downs(4), KeepAll::default());
    let planner = || network.planner(Country::new(Datum::PLANE, &ground)).unwrap();
    let line = axis(-7e6, 6.0, 280);
    let (grid, mut first) = (Batch::grid([&line, &line]), planner());
    let whole = built(&mut first, &ground, grid);
    for (x, z) in (0..7).rev().flat_map(|x| (0..7).map(move |z| (40 * x, 40 * z))) {
        let tile = Batch::grid([&line[x..x + 40], &line[z..z + 40]]);
        let tile = built(&mut planner().with_cache(&cache), &ground, tile);
        for (row, tile) in tile.chunks(40).enumerate() {
            assert_eq!(bits(tile), bits(&whole[(z + row) * 280 + x..][..40]));
        }
    }

    let centre = [line[140]; 2];
    let sites = first.sites_near(centre, 1300.0).unwrap();
    let roads: Vec<_> = first.roads_near(centre, 1300.0).unwrap().iter().map(middle).collect();
    let [road, site, clearing] = [Weight::Road, Weight::Site, Weight::Clearing]
        .map(|weight| weights(&mut first, weight, grid));
    let (before, mut changed) = (values(&ground, grid), 0);
    for (index, at) in grid.iter().enumerate() {
        let least =
            |distances: &mut dyn Iterator<Item = f64>| distances.min_by(f64::total_cmp).unwrap();
        let to_road = least(&mut roads.iter().map(|road| road.distance(at)));
        let to_site = least(&mut sites.iter().map(|site| distance(site.centre(), at)));
        if to_road > 3.0 + 24.0 && to_site > 1.45 * 25.0 + 30.0 {
            assert_eq!(before[index].to_bits(), whole[index].to_bits());
            assert_eq!([road[index], site[index], clearing[index]], [0.0; 3]);
        }
        assert!((road[index] == 1.0) == (to_road <= 3.0) || (to_road - 3.0).abs() < 0.01);
        assert!(to_site > 25.0 || site[index] == 1.0);
        assert!(to_road > 6.0 && to_site > 28.0 || clearing[index] > 0.5);
        changed += usize::from(before[index] != whole[index]);
    }
    assert!(changed > 1000, "{changed}");
}

#[test]
fn one_point_takes_bounded_work_and_a_coarse_view_takes_none() {
    let (network, ground, cache) = (network(5), downs(5), KeepAll::default());
    let mut planner =
        network.planner(Country::new(Datum::PLANE, &ground)).unwrap().with_cache(&cache);
    let line = axis(0.0, 32.0, 50);
    let coarse = Batch::grid([&line, &line]).with_footprint(32.0);
    assert_eq!(bits(&built(&mut planner, &ground, coarse)), bits(&values(&ground, coarse)));
    assert!(cache.0.borrow().is_empty());

    planner.prepare([0.0; 2]).unwrap();
    // Territories are hexagons on average, so there are about 19 within two steps, and 30 borders among those.
    let count = |step: usize| cache.0.borrow().keys().filter(|key| key.step() == step).count();
    assert!((3..=30).contains(&count(0)) && count(1) <= 45 && count(3) == 1);
}

#[test]
fn water_is_bridged_or_avoided_and_never_filled_and_nothing_leaves_the_map() {
    let course = [[700.0, -300.0], [1100.0, 700.0], [900.0, 1500.0], [1300.0, 2700.0]];
    let rivers = [Shape::path(Datum::PLANE, &course, 14.0).unwrap()];
    let lake = Shape::circle(Datum::PLANE, [1750.0, 1200.0], 230.0).unwrap();
    let shore = (&rivers[0]).min(&lake);
    let ground = downs(1).scale(0.3).offset(25.0).min((&shore).scale(0.25)).max(constant(-1.0));
    let depth = (&shore).scale(-0.25).clamp(0.0, 1.0).unwrap();
    let near = |_, _| Ok(rivers.to_vec());
    let country = Country::new(Datum::PLANE, &ground).water(&depth).rivers_near(&near);
    let network = network(6);
    let mut planner = network.planner(country.within([0.0; 2], [2400.0; 2])).unwrap();

    let roads = planner.roads_near([1200.0; 2], 3000.0).unwrap();
    let bridges = roads
        .iter()
        .flat_map(|road| road.route().bridges().iter().map(move |ends| (road.route(), ends)));
    assert!(bridges.clone().count() >= 2);
    for (route, &[first, last]) in bridges {
        // One that is square spans the river, the road's width and 8 m, and a station more at each end.
        assert!(distance(route.points()[first], route.points()[last]) < 28.0 / 0.86 + 6.0);
        assert!(route.heights()[first..=last].iter().all(|&deck| deck > 0.3));
    }
    for road in &roads {
        assert!(steepest(&mut planner, &ground, road) <= 0.15);
        assert!(road.route().points().iter().all(|&at| lake.distance(at) > 3.0));
        assert!(
            road.route().points().iter().flatten().all(|metres| (3.0..=2397.0).contains(metres))
        );
    }
    let sites = planner.sites_near([1200.0; 2], 3000.0).unwrap();
    assert!(
        sites.iter().flat_map(|site| site.centre()).all(|metres| (60.0..2340.0).contains(&metres))
    );
    let line = axis(0.0, 3.0, 800);
    let grid: Vec<_> =
        Batch::grid([&line[250..700], &line]).iter().filter(|&at| shore.sample(at) < 0.0).collect();
    let wet = Batch::points(&grid);
    assert_eq!(bits(&built(&mut planner, &ground, wet)), bits(&values(&ground, wet)));
}

#[test]
fn each_kind_keeps_to_its_conditions() {
    let ground = downs(2);
    let pier = SiteParams::default().radius(10.0).max_slope(0.4).near_water(90.0).chance(0.7);
    let fort = SiteParams::default().radius(20.0).heights(25.0, 60.0).chance(0.8);
    let farm = SiteParams::default().radius(30.0).max_slope(0.08).chance(0.5);
    let params = NetworkParams::default().spacing(SPACING).kind(pier).kind(fort).kind(farm);
    let network = params.build(Seed::new(3), Datum::PLANE).unwrap();
    let east_for_farms = |kind: usize, points: &[[f64; 2]], out: &mut [f32]| {
        points.iter().zip(out).for_each(|(at, out)| *out = f32::from(kind != 2 || at[0] > 0.0));
        Ok(())
    };
    let country = Country::new(Datum::PLANE, &ground).sea_level(-30.0).suitability(&east_for_farms);
    let mut planner = network.planner(country).unwrap();
    let (sites, mut counts) = (planner.sites_near([0.0; 2], 6000.0).unwrap(), [0; 3]);
    for site in &sites {
        let [x, z] = site.centre();
        let around = |reach: f64| {
            let disc = [x, z].map(|middle| axis(middle - reach, reach / 20.0, 41));
            let disc: Vec<_> = Batch::grid([&disc[0], &disc[1]])
                .iter()
                .filter(|&at| distance(at, [x, z]) < 1.01 * reach)
                .collect();
            let heights = values(&ground, Batch::points(&disc)).into_iter();
            [
                heights.clone().min_by(f32::total_cmp).unwrap(),
                heights.max_by(f32::total_cmp).unwrap(),
            ]
        };
        let [lowest, highest] = around(site.radius());
        assert!(lowest > -30.0);
        assert!(match site.kind() {
            0 => around(100.0)[0] < -29.5,
            1 => (25.0..=60.0).contains(&site.height()),
            _ => x > 0.0 && highest - lowest < 8.0,
        });
        counts[site.kind()] += 1;
        assert!(
            sites
                .iter()
                .all(|other| other == site || distance(other.centre(), [x, z]) > 0.4 * SPACING)
        );
        let of_kind = |kind| {
            weights(&mut planner, Weight::SiteOfKind(kind), Batch::points(&[[x, z]]))[0] == 1.0
        };
        assert_eq!([0, 1, 2].map(of_kind), [0, 1, 2].map(|kind| kind == site.kind()));
    }
    assert!(counts.iter().all(|&count| count >= 5), "{counts:?}");
    assert!(planner.roads_near([0.0; 2], 2000.0).unwrap().is_empty());
}

#[test]
fn a_sphere_has_sites_all_over_and_roads_across_its_cubes_edges() {
    let (network, ground) =
        (params().build(Seed::new(1), globe()).unwrap(), round_hills().scale(0.4));
    let planner = || network.planner(Country::new(globe(), &ground)).unwrap();
    let (mut first, corner) = (planner(), on_globe([1.0; 3]));
    let ids: BTreeSet<u64> =
        first.sites_near(corner, 1e9).unwrap().iter().map(|site| site.id()).collect();
    // The globe has room for 314 squares of the spacing.
    assert!((270..=330).contains(&ids.len()), "{}", ids.len());

    let roads = first.roads_near(corner, 700.0).unwrap();
    let face = |at: &[f64; 3]| (0..3).max_by(|&a, &b| at[a].total_cmp(&at[b]));
    let crosses = |road: &&Road<3>| {
        road.route().points().first().map(face) != road.route().points().last().map(face)
    };
    assert!(roads.iter().filter(crosses).count() >= 2);
    let mut second = planner();
    for road in roads.iter().rev() {
        assert!(steepest(&mut first, &ground, road) <= 0.15);
        for (&at, height) in road.route().points().iter().zip(road.route().heights()).step_by(7) {
            let [own, other] = [&mut first, &mut second]
                .map(|planner| built(planner, &ground, Batch::points(&[at]))[0]);
            assert!(own == other && (own - height).abs() < 0.05);
        }
    }
}

#[test]
fn bad_networks_are_refused_by_name() {
    let name =
        |params: NetworkParams| params.build(Seed::new(1), globe()).unwrap_err().name().to_owned();
    assert_eq!(name(NetworkParams::default().spacing(SPACING)), "kinds");
    assert_eq!(name(params().spacing(2000.0)), "spacing");
    assert_eq!(name(params().coarsest(f64::NAN)), "coarsest");
    assert_eq!(name(params().kind(SiteParams::default().radius(101.0))), "kinds.1.radius");
    assert_eq!(name(params().roads(RouteParams::default().step(1.0))), "roads.corridor");
    assert_eq!(name(params().roads(RouteParams::default().width(500.0))), "spacing");

    let (network, ground) = (network(1), constant(f32::NAN));
    let mut planner = network.planner(Country::new(Datum::PLANE, &ground)).unwrap();
    assert_eq!(planner.sites_near([0.0; 2], 1e9).unwrap_err().name(), "radius");
    assert_eq!(planner.roads_near([f64::NAN; 2], 1.0).unwrap_err().name(), "centre");
    assert_eq!(planner.prepare([0.0; 2]).unwrap_err().name(), "ground");
    // No territory lies this far out, or at a point that is not a number.
    planner.apply_to(Batch::points(&[[1e300, 0.0], [f64::NAN, 0.0]]), &mut [0.0; 2]).unwrap();
}

#[test]
fn sites_and_roads_go_round_pads_and_holes_that_are_put_in_their_way() {
    let (network, ground) = (network(2), downs(2).scale(0.3));
    let country = Country::new(Datum::PLANE, &ground);
    let mut planner = network.planner(country).unwrap();
    let roads = planner.roads_near([0.0; 2], 700.0).unwrap();
    let middles = roads.iter().map(|road| road.route().points()[road.route().points().len() / 2]);
    let site = planner.sites_near([0.0; 2], 900.0).unwrap()[0].centre();
    let centres: Vec<_> = middles.take(3).chain([site]).collect();
    let circle = |centre| Shape::circle(Datum::PLANE, centre, 20.0).unwrap();
    let obstacles = centres.iter().enumerate().map(|(index, &centre)| match index {
        0 => Feature::hole(circle(centre), 0.0).unwrap(),
        _ => PadParams::default().build(circle(centre)).unwrap(),
    });
    let features = Features::new(obstacles, &ground).unwrap();

    let ground = features.over(&ground);
    let country = Country::new(Datum::PLANE, &ground);
    let moves_any = |country| {
        let mut planner = network.planner(country).unwrap();
        assert!(planner.roads_near([0.0; 2], 700.0).unwrap().len() >= roads.len() - 1);
        let grid = (0..81).map(|n| [n % 9, n / 9].map(|step| f64::from(step - 4) * 5.0));
        let offsets: Vec<_> = grid.filter(|&at| distance(at, [0.0; 2]) <= 20.0).collect();
        let points: Vec<_> = (centres.iter())
            .flat_map(|centre| offsets.iter().map(|by| [centre[0] + by[0], centre[1] + by[1]]))
            .collect();
        let batch = Batch::points(&points);
        built(&mut planner, &ground, batch) != values(&ground, batch)
    };
    assert!(moves_any(country) && !moves_any(country.around(&features)));
}
