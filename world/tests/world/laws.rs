use crate::{heights, preset};
use cuesta::heightfield::{Context, Grid, Region};
use cuesta::{Error, ErrorKind, Preset, World};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_region_equals_its_parts_and_its_points(
        origin in prop::array::uniform2(prop_oneof![-400..0_i64, -1_000_000_000..1_000_000_000_i64]),
        spacing in 0.01..200.0,
        faded in any::<bool>(),
        parts in prop::collection::vec(prop::array::uniform4(0..200_usize), 3),
    ) {
        let world = preset("highlands").with_footprint(if faded { spacing } else { 0.0 });
        let region = Region::new(origin, [400, 400], spacing)?;
        let whole = heights(&world, region);
        for [x, z, width, height] in parts {
            let part = region.window([x, z], [width + 1, height + 1])?;
            prop_assert!(heights(&world, part) == whole.view().window([x, z], part.size())?);

            let points: Vec<_> = (0..40).map(|step| region.position([x + step, z])).collect();
            let mut listed = [0.0; 40];
            world.heights_at(&points, &mut listed);
            prop_assert_eq!(&listed[..], &whole.row(z)[x..x + 40]);
            prop_assert_eq!(world.height_at(points[0]), listed[0]);
        }
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bits() -> Result<(), Error> {
    let (world, region) = (preset("highlands"), Region::new([-300, 77], [523, 411], 9.0)?);
    let with = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| heights(&world, region))
    };
    assert_eq!(with(7), with(1));
    Ok(())
}

#[test]
fn a_chunk_allocates_nothing() -> Result<(), Error> {
    let (world, chunk) = (preset("highlands"), Region::chunk([5, -3], 128, 2.0)?);
    let (mut out, mut cx) = (Grid::filled(chunk.size(), 0.0)?, Context::new());
    let counted =
        allocation_counter::measure(|| world.heights(chunk, out.view_mut(), &mut cx).unwrap());
    assert_eq!(counted.count_total, 0);
    Ok(())
}

#[test]
fn long_work_reports_progress_and_can_be_cancelled() -> Result<(), Error> {
    let (world, region) = (preset("highlands"), Region::new([0, 0], [100, 6400], 9.0)?);
    let mut out = Grid::filled(region.size(), 0.0)?;
    let (percent, stop) = (AtomicU32::new(0), AtomicBool::new(false));
    let note = |done: f32| _ = percent.fetch_max((done * 100.0) as u32, Relaxed);
    world.heights(
        region,
        out.view_mut(),
        &mut Context::new().with_progress(&note).with_cancel(&stop),
    )?;
    assert_eq!(percent.swap(0, Relaxed), 100);

    stop.store(true, Relaxed);
    let two = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let result = two.install(|| {
        world.heights(
            region,
            out.view_mut(),
            &mut Context::new().with_progress(&note).with_cancel(&stop),
        )
    });
    assert_eq!(result.unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(percent.into_inner() <= 2);
    Ok(())
}

#[test]
fn every_preset_keeps_to_its_declared_range_and_uses_most_of_it() -> Result<(), Error> {
    for preset in Preset::all() {
        for seed in ["1", "2", "3"] {
            let world = World::new(&crate::draft(preset.name()).set("seed", seed)?.build()?)?;
            let spacing = world.radius().map_or(900.0, |radius| radius / 95.0);
            // With all their detail, samples so far apart would share no tile of rivers, no road and no search for craters.
            let is_faded = ["earth", "frontier", "moon"].contains(&preset.name());
            let world = world.with_footprint(if is_faded { spacing } else { 0.0 });
            let bounded = matches!(world.tree().shape(), cuesta::lod::Shape::Square { .. });
            let wide = if bounded {
                world.region()
            } else {
                Region::new([-300, -300], [600, 600], spacing)?
            };
            let wide = heights(&world, wide);
            let (found, declared) =
                (cuesta::heightfield::measure(wide.view())?, world.height_range());
            assert!(
                declared.contains(found.min()) && declared.contains(found.max()),
                "{}: {found:?}",
                preset.name()
            );
            assert!(
                found.max() - found.min() > 0.7 * (declared.max() - declared.min()),
                "{}: {found:?}",
                preset.name()
            );
        }
    }
    Ok(())
}
