//! Lakes that overflow, the mouths of rivers, and coasts.

use super::*;
use cuesta_erosion::heightfield::Context;
use cuesta_erosion::{Mouth, River};
use cuesta_noise_core::{constant, from_fn};

/// Gentle, wet country with many lakes.
fn lakeland(seed: u64) -> EndlessRivers {
    let params = EndlessRiversParams::v2().basin_size(2e5).lakes(4.0).river_catchment(5e5);
    params.build(Seed::new(seed), land(3e4).add(constant(150.0)), Some(0.0)).unwrap()
}

#[test]
fn a_lake_on_a_river_is_level_and_holds_its_water() {
    let (mut shore, side) = (0, 700);
    for (seed, spacing, footprint) in
        [(1, 9.0, 0.0), (2, 9.0, 0.0), (1, 30.0, 30.0), (3, 130.0, 130.0)]
    {
        let (rivers, cache) = (lakeland(seed), roomy());
        let region = Region::new([0, 0], [side; 2], spacing).unwrap();
        let [heights, depths, east, south] =
            [Quantity::Height, Quantity::Water, Quantity::East, Quantity::South]
                .map(|q| filled(&rivers.view(q, &cache), region, footprint));
        let is_river = |node: usize| east[node] != 0.0 || south[node] != 0.0;
        let top = |node: usize| heights[node] + depths[node];
        let inner = (side..side * (side - 1)).filter(|node| (1..side - 1).contains(&(node % side)));
        for node in inner.filter(|&node| depths[node] > 0.0 && !is_river(node)) {
            for next in [node - 1, node + 1, node - side, node + side] {
                assert!(
                    top(next) > top(node) - 0.01,
                    "seed {seed} spills {} m at {:?}",
                    top(node) - top(next),
                    region.position([node % side, node / side])
                );
                shore += usize::from(depths[next] == 0.0);
            }
        }
    }
    assert!(shore > 3000, "{shore}");
}

#[test]
fn a_lake_overflows_at_its_level_into_a_river_that_falls() {
    let (rivers, cache) = (lakeland(1), roomy());
    let region = Region::new([0, 0], [2; 2], 40_000.0).unwrap();
    let courses = rivers.rivers_in(region, 64.0, &cache).unwrap();
    let mut lakes = 0;
    for course in courses.iter().filter(|course| course.outlet().is_some()) {
        let ([x, z], end) = (course.outlet().unwrap(), *course.points().last().unwrap());
        assert_eq!(course.mouth(), Mouth::Lake([x, end[1], z]));
        assert!(at(&rivers.view(Quantity::Water, &cache), [end[0], end[2]], 64.0) > 0.0, "{end:?}");

        let around =
            Region::new([x, z].map(|metres| (metres / 500.0) as i64 - 4), [9; 2], 500.0).unwrap();
        let below = rivers.rivers_in(around, 64.0, &cache).unwrap();
        let falls = |river: &River| {
            let from = river.points().iter().position(|&point| point == [x, end[1], z]);
            from.is_some_and(|from| river.points().last().unwrap()[1] < river.points()[from][1])
        };
        assert!(below.iter().any(falls), "nothing leaves {x}, {z}");
        lakes += 1;
    }
    assert!(lakes > 10, "{lakes}");
}

#[test]
fn under_a_tenth_of_the_water_ends_in_closed_lakes() {
    let rivers = EndlessRiversParams::v2().build(Seed::new(1), land(3e5), Some(0.0)).unwrap();
    let region = Region::new([0, 0], [2; 2], 8e5).unwrap();
    let (mut closed, mut sea) = (0.0, 0.0);
    for course in rivers.rivers_in(region, 2000.0, &roomy()).unwrap() {
        match course.mouth() {
            Mouth::Sea => sea += course.discharges().last().unwrap(),
            Mouth::Lake(_) if course.outlet().is_none() => {
                closed += course.discharges().last().unwrap()
            }
            _ => {}
        }
    }
    assert!(closed < 0.1 * (closed + sea) && sea > 3000.0, "{closed} and {sea} m³/s");
}

#[test]
fn a_closed_lake_is_smaller_where_less_water_reaches_it() {
    let [dry, wet] = [0.05, 0.5].map(|rain| {
        let maps = cuesta_erosion::RiverMaps::default().rainfall(constant(rain));
        let params = small_v2().basin_size(25_000.0).lakes(0.0);
        let rivers =
            params.build_with(Seed::new(5), land(9000.0), None, maps, &mut Context::new()).unwrap();
        let (region, cache) = (Region::new([0, 0], [400; 2], 32.0).unwrap(), roomy());
        let [depths, east] = [Quantity::Water, Quantity::East]
            .map(|q| filled(&rivers.view(q, &cache), region, 32.0));
        depths.iter().zip(east).filter(|&(&depth, east)| depth > 0.0 && east == 0.0).count()
    });
    assert!(dry > 0 && wet > 4 * dry, "{dry} and {wet} samples");
}

/// Land that slopes to a straight coast along `z = 0`, with the sea to the south.
fn coast(gradient: f64) -> impl NoiseFn<2> {
    let bumps =
        Perlin::new(Seed::new(4), 2000.0).unwrap().fbm(6).unwrap().scale(300.0 * gradient as f32);
    from_fn(move |[_, z]: [f64; 2]| (-z * gradient) as f32)
        .add(bumps)
        .add(Perlin::new(Seed::new(5), 200.0).unwrap().fbm(2).unwrap().scale(1.5))
}

#[test]
fn large_rivers_build_deltas_or_end_in_estuaries() {
    let params = EndlessRiversParams::v2().basin_size(4e5).river_width(5.0).surf(0.0);
    let (region, cache) = (Region::new([0, -64], [2400, 128], 128.0).unwrap(), roomy());
    let [plain, shaped] = [false, true].map(|deltas| {
        let rivers = params.deltas(deltas).build(Seed::new(1), coast(0.002), Some(0.0)).unwrap();
        filled(&rivers.view(Quantity::Height, &cache), region, 128.0)
    });
    let changed = |to_land: bool| {
        plain
            .iter()
            .zip(&shaped)
            .filter(|&(&a, &b)| (a > 0.0) != to_land && (b > 0.0) == to_land)
            .count()
    };
    // Each sample is 1.6 hectares.
    assert!(
        changed(true) > 600 && changed(false) > 100,
        "{} built, {} drowned",
        changed(true),
        changed(false)
    );
}

#[test]
fn waves_cut_cliffs_in_a_high_coast_and_smooth_a_low_one() {
    // Each column's first dry sample, coming from the sea, and the height 64 m inland of it.
    let shore = |gradient: f64, surf: f64| -> Vec<(f32, f32)> {
        let rivers = EndlessRiversParams::v2().basin_size(25_000.0).surf(surf).deltas(false);
        let rivers = rivers.build(Seed::new(1), coast(gradient), Some(0.0)).unwrap();
        let heights = filled(
            &rivers.view(Quantity::Height, &roomy()),
            Region::new([0, -100], [500, 160], 16.0).unwrap(),
            16.0,
        );
        let column = |x: usize| {
            let z = (4..160).rev().find(|z| heights[z * 500 + x] > 0.0).unwrap();
            (z as f32 * 16.0, heights[(z - 4) * 500 + x])
        };
        (0..500).map(column).collect()
    };
    let median = |mut values: Vec<f32>| {
        values.sort_by(f32::total_cmp);
        values[values.len() / 2]
    };
    let [bare, cut] = [0.0, 300.0].map(|surf| shore(0.15, surf));
    let [bare_height, cliff] =
        [&bare, &cut].map(|shore| median(shore.iter().map(|column| column.1).collect()));
    let retreat = median(bare.iter().zip(&cut).map(|(a, b)| a.0 - b.0).collect());
    assert!(
        cliff > 2.5 * bare_height && (100.0..600.0).contains(&retreat),
        "{cliff} against {bare_height}, {retreat} m back"
    );

    // How far the shore strays from a straight line between the points 128 m to each side.
    let stray = |run: &[(f32, f32)]| (run[8].0 - (run[0].0 + run[16].0) / 2.0).abs();
    let [ragged, beach] =
        [0.0, 300.0].map(|surf| shore(0.008, surf).windows(17).map(stray).sum::<f32>());
    assert!(beach < 0.8 * ragged, "{beach} against {ragged}");
}
