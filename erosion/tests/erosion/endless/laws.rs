//! Order, threads and caches change nothing, and any base is bounded work.

use super::*;
use cuesta_erosion::heightfield::Context;
use cuesta_noise_core::{constant, from_fn};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Compares four parts, made in a shuffled order, with the whole.
fn assert_parts_equal_whole(rivers: &EndlessRivers, whole: Region, bytes: usize, threads: usize) {
    let (footprint, side) = (whole.spacing()[0], whole.size()[0]);
    let (cache, part) = (Cache::new(bytes), side / 2);
    let views = |cache: &Cache| [Quantity::Height, Quantity::Water].map(|q| rivers.view(q, cache));
    let expected = views(&roomy()).map(|view| filled(&view, whole, footprint));
    let check = |index: usize| {
        let [x, z] = [index % 2 * part, index / 2 * part];
        for (view, expected) in views(&cache).iter().zip(&expected) {
            let found = filled(view, whole.window([x, z], [part; 2]).unwrap(), footprint);
            for (row, found) in found.chunks(part).enumerate() {
                assert_eq!(bits(found), bits(&expected[(z + row) * side + x..][..part]));
            }
            assert!(cache.bytes() <= bytes);
        }
    };
    std::thread::scope(|scope| {
        for share in [3, 0, 2, 1].chunks(4 / threads) {
            scope.spawn(|| share.iter().copied().for_each(check));
        }
    });
}

#[test]
fn shuffled_parts_equal_the_whole_with_any_cache_and_threads() {
    let rivers = small().basin_size(2100.0).build(Seed::new(1), land(4000.0), Some(0.0)).unwrap();
    for metres in [0.0, 1e8] {
        for (spacing, bytes, threads) in [(4.0, 0, 1), (30.0, 1 << 20, 2), (60.0, 1 << 28, 4)] {
            let first = (metres / spacing) as i64;
            let whole = Region::new([first + 100, 100 - first], [60; 2], spacing).unwrap();
            assert_parts_equal_whole(&rivers, whole, bytes, threads);
        }
    }
}

#[test]
fn the_default_pyramid_is_the_same_in_parts_far_from_the_origin() {
    let rivers = EndlessRiversParams::default().build(Seed::new(2), land(2e5), Some(0.0)).unwrap();
    let whole = Region::new([50_000_150, -49_999_800], [192; 2], 2.0).unwrap();
    assert_parts_equal_whole(&rivers, whole, 4 << 20, 1);
}

#[test]
fn so_is_the_newer_one_with_all_its_maps() {
    let share = |name| Perlin::new(Seed::new(5).named(name), 3000.0).unwrap().scale(2.0);
    let beds = from_fn(|[y]: [f64; 1]| f32::from(y.rem_euclid(40.0) < 15.0));
    let maps = cuesta_erosion::RiverMaps::default()
        .rainfall(share("rain").offset(1.0))
        .hardness(share("rock"));
    let maps = maps.beds(beds, share("base"), share("strength")).protect(share("kept"));
    let rivers = EndlessRiversParams::v2()
        .lakes(4.0)
        .build_with(Seed::new(2), land(2e5), Some(0.0), maps, &mut Context::new())
        .unwrap();
    let whole = Region::new([50_000_150, -49_999_800], [192; 2], 2.0).unwrap();
    assert_parts_equal_whole(&rivers, whole, 16 << 20, 2);
}

#[test]
fn grids_lists_and_samples_agree_and_keep_their_bounds() {
    let (rivers, cache) = (small_world(), roomy());
    let region = Region::new([-60, -70], [131, 127], 13.0).unwrap();
    let points: Vec<_> = (0..131 * 127).map(|i| region.position([i % 131, i / 131])).collect();
    for quantity in QUANTITIES {
        let view = rivers.view(quantity, &cache);
        for footprint in [0.0, 13.0, 70.0, 1e6] {
            let mut listed = vec![0.0; points.len()];
            view.fill(Batch::points(&points).with_footprint(footprint), &mut listed);
            assert_eq!(bits(&listed), bits(&filled(&view, region, footprint)));
            assert!(listed.iter().all(|&value| value.is_finite() && view.bounds().contains(value)));
        }
        let sampled: Vec<f32> = points.iter().map(|&point| view.sample(point)).collect();
        assert_eq!(bits(&sampled), bits(&filled(&view, region, 0.0)));
        assert!(sampled.iter().any(|&value| value != 0.0), "{quantity:?}");
    }
}

#[test]
fn landscapes_can_share_a_cache() {
    let (shared, region) = (roomy(), Region::new([20, 20], [20; 2], 30.0).unwrap());
    for size in [5000.0, 7000.0] {
        let rivers = small().build(Seed::new(1), land(size), None).unwrap();
        let [a, b] = [&shared, &roomy()].map(|cache| rivers.view(Quantity::Height, cache));
        assert_eq!(bits(&filled(&a, region, 0.0)), bits(&filled(&b, region, 0.0)));
    }
}

/// How many samples of the base a point takes from cold, with no cache.
fn work(base: impl NoiseFn<2> + 'static, point: [f64; 2], footprint: f64) -> usize {
    let count = Arc::new(AtomicUsize::new(0));
    let counter = count.clone();
    let counted = from_fn(move |point| {
        counter.fetch_add(1, Ordering::Relaxed);
        base.sample(point)
    });
    let rivers = small().build(Seed::new(4), counted, Some(0.0)).unwrap();
    assert_eq!(count.load(Ordering::Relaxed), 0, "building computes nothing");
    assert!(at(&rivers.view(Quantity::Height, &Cache::new(0)), point, footprint).is_finite());
    count.load(Ordering::Relaxed)
}

#[test]
fn work_is_the_same_for_any_base() {
    let point = [1000.0, -3000.0];
    let flat = work(constant(50.0), point, 0.0);
    assert_eq!(work(constant(-50.0), point, 0.0), flat);
    assert_eq!(work(from_fn(|[x, _]: [f64; 2]| (500.0 + x * 0.01) as f32), point, 0.0), flat);
    assert_eq!(work(from_fn(|[x, z]: [f64; 2]| (x / z / (x % 96.0)) as f32), point, 0.0), flat);
    assert!(work(constant(50.0), point, 60.0) < flat, "coarse levels skip the fine ones");
}

#[test]
fn a_warm_view_allocates_nothing() {
    let (rivers, cache) = (small_world(), roomy());
    let points: Vec<_> = (0..200).map(|i| [f64::from(i) * 9.0, f64::from(i % 7) * 150.0]).collect();
    let mut out = vec![0.0; points.len()];
    for view in QUANTITIES.map(|quantity| rivers.view(quantity, &cache)) {
        view.fill(Batch::points(&points), &mut out);
        let measured = allocation_counter::measure(|| view.fill(Batch::points(&points), &mut out));
        assert_eq!(measured.count_total, 0);
    }
}

#[test]
fn the_smallest_pyramid_fits_a_microcontroller() {
    let params = small().basin_size(1024.0).river_catchment(2e4).river_width(12.0);
    let rivers = params.build(Seed::new(6), land(1500.0), Some(0.0)).unwrap();
    let view = rivers.view(Quantity::Height, &Cache::new(0));
    let measured = allocation_counter::measure(|| assert!(view.sample([1000.0; 2]).is_finite()));
    assert!(measured.bytes_max < 2_300_000, "{measured:?}");
}

#[test]
fn wild_positions_give_finite_values() {
    let view = small_world().view(Quantity::Height, &roomy());
    for point in [[1e300, -1e300], [f64::NAN, f64::INFINITY], [1e12, -1e12]] {
        assert!(view.sample(point).is_finite());
    }
}
