//! The laws of every noise: one value for each place, however it is asked for, within its bounds.

use crate::{SEED, assert_no_step, axis, bits, fill, gullies, mountains, outcrops};
use cuesta_landform::heightfield::{Grid, Heightmap, Region};
use cuesta_landform::noise::{Batch, NoiseFn, Perlin, Seed, fill_grid};
use cuesta_landform::{GulliesParams, Hillside, OutcropsParams, add_gullies, add_outcrops};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// With everything that a hillside can have.
fn hillside() -> Hillside<'static, 2> {
    let noise = |name, wavelength| Perlin::new(SEED.named(name), wavelength).unwrap();
    Hillside::new(mountains::<2>().add(noise("bumps", 200.0).fbm(5).unwrap().scale(9.0)))
        .guide(mountains())
        .mask(noise("mask", 700.0).scale(2.0).offset(0.9))
        .water(noise("lakes", 500.0).offset(-0.4))
        .sea_level(-300.0)
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config())]

    /// Between them, the spacings take each way of reading nodes: for the whole batch, for a block and for a point.
    #[test]
    fn grids_lists_and_lone_samples_agree_in_any_order(
        size in [1..70_usize, 1..30_usize],
        origin in prop_oneof![[-5e3..5e3, -5e3..5e3], [-1e9..1e9, -1e9..1e9]],
        spacing in prop::sample::select(&[0.3, 5.0, 47.0, 900.0][..]),
        footprint in prop::sample::select(&[0.0, 0.0, 3.0, 35.0, 70.0, 200.0][..]),
    ) {
        let [xs, zs] = [0, 1].map(|a| Vec::from_iter(axis(size[a], spacing).iter().map(|at| at + origin[a])));
        let grid = Batch::grid([&xs, &zs]).with_footprint(footprint);
        let mut points: Vec<_> = grid.iter().collect();
        points.reverse();
        let lists = [0, 1].map(|a| Vec::from_iter(points.iter().map(|point| point[a])));
        let (gullies, outcrops) = (gullies(hillside()), outcrops(hillside()));
        let (gully, rock, scree) = (gullies.gully(), outcrops.rock(), outcrops.scree());

        let mut together = [(); 5].map(|()| vec![f32::NAN; grid.len()]);
        let [a, b, c, d, e] = &mut together;
        gullies.fill_with_cover(grid, a, b);
        outcrops.fill_with_cover(grid, c, d, e);
        let noises: [&dyn NoiseFn<2>; 5] = [&gullies, &gully, &outcrops, &rock, &scree];
        for (noise, mut expected) in noises.into_iter().zip(together) {
            prop_assert_eq!(bits(&fill(noise, grid)), bits(&expected));
            expected.reverse();
            for list in [Batch::points(&points), Batch::lists([&lists[0], &lists[1]])] {
                prop_assert_eq!(bits(&fill(noise, list.with_footprint(footprint))), bits(&expected));
            }
            for (&point, value) in points.iter().zip(expected).step_by(41) {
                let alone = fill(noise, Batch::points(&[point]).with_footprint(footprint))[0];
                prop_assert_eq!(alone.to_bits(), value.to_bits());
                prop_assert!(footprint > 0.0 || noise.sample(point).to_bits() == value.to_bits());
            }
        }
    }

    #[test]
    fn any_settings_stay_within_their_bounds_on_any_ground(
        seed: u64,
        shares in prop::array::uniform8(prop_oneof![Just(0.0_f32), Just(1.0), 0.0_f32..1.0]),
        relief in prop::sample::select(&[0.0, 1.0, 30.0, 1e9, 1e28][..]),
        spread in prop::sample::select(&[1.0, 1.0, 1e14, 1e300][..]),
    ) {
        let (seed, size) = (Seed::new(seed), 0.01 + 99.0 * f64::from(shares[0] * shares[0]));
        // The clamp makes the ground reach its own bounds, right beside its cliffs.
        let ground = Perlin::new(seed, 300.0 * size)?.scale(400.0 * size as f32 * relief);
        let ground = ground.clamp(-50.0 * relief, 50.0 * relief)?;
        let gullies = GulliesParams::default()
            .spacing(100.0 * size)
            .octaves(1 + (9.0 * shares[1]) as u32)
            .strength(4.0 * shares[2])
            .branching(2.0 * shares[3])
            .build(seed, Hillside::new(&ground))?;
        let outcrops = OutcropsParams::default()
            .size(size)
            .strength(2.0 * shares[2])
            .exposure(shares[3])
            .roughness(2.0 * shares[4])
            .ledges(2.5 * shares[5])
            .dip(0.78 * shares[6])
            .talus_angle(0.18 + 0.86 * shares[7])
            .build(seed, Hillside::new(&ground))?;
        let axis = axis(40, 23.0 * size * spread);
        let grid = Batch::grid([&axis, &axis]);
        for noise in [&gullies as &dyn NoiseFn<2>, &gullies.gully(), &outcrops, &outcrops.rock(), &outcrops.scree()] {
            let bounds = noise.bounds();
            prop_assert!(bounds.min().is_finite() && bounds.max().is_finite());
            prop_assert!(fill(noise, grid).into_iter().all(|value| bounds.contains(value)));
        }
        let (rock, scree) = (fill(&outcrops.rock(), grid), fill(&outcrops.scree(), grid));
        prop_assert!(rock.iter().zip(scree).all(|(rock, scree)| rock + scree < 1.001));
    }
}

/// Points that lie close together are skipped if the nodes that they share are too level. Scattered ones never are.
#[test]
fn skipping_gentle_ground_changes_no_bit() {
    let hills = || Hillside::new(Perlin::new(SEED, 700.0).unwrap().scale(150.0));
    let axis = axis(6, 9.0);
    for noise in [gullies(hills()).boxed(), outcrops(hills()).boxed()] {
        for corner in (0..400).map(|n| [n % 20, n / 20].map(|step| f64::from(step) * 171.0)) {
            let close: Vec<_> = Batch::grid([&axis, &axis])
                .iter()
                .map(|at| [0, 1].map(|a| at[a] + corner[a]))
                .collect();
            let scattered = [&close[..], &[[-1e6; 2]]].concat();
            let [close, scattered] =
                [close, scattered].map(|list| fill(&noise, Batch::points(&list)));
            assert_eq!(bits(&close), bits(&scattered[..close.len()]));
        }
    }
}

#[test]
fn there_is_no_step_even_far_from_the_origin() {
    for noise in
        [gullies(Hillside::new(mountains())).boxed(), outcrops(Hillside::new(mountains())).boxed()]
    {
        for start in [0.0, 1e9] {
            assert_no_step(&noise, 5000.0, |metres| [start + 0.8 * metres, 0.6 * metres]);
        }
    }
}

#[test]
fn the_plain_functions_give_the_bits_of_the_noises() -> Result<(), cuesta_landform::Error> {
    let (size, mut ground) = ([70, 45], vec![0.0; 70 * 45]);
    fill_grid(&mut ground, size, 6.0, &mountains::<2>())?;
    let region = Region::new([0, 0], size, 6.0)?;
    let map = Heightmap::new(region, Grid::new(ground.clone(), size)?)?;
    let [mut cut, mut crags] = [ground.clone(), ground.clone()];
    add_gullies(&mut cut, size, 6.0, &GulliesParams::default(), SEED)?;
    add_outcrops(&mut crags, size, 6.0, &OutcropsParams::default(), SEED)?;
    for (found, noise) in [
        (cut, gullies(Hillside::new(&map)).boxed()),
        (crags, outcrops(Hillside::new(&map)).boxed()),
    ] {
        let mut expected = Grid::filled(size, 0.0)?;
        region.fill(&noise, 6.0, expected.view_mut());
        assert!(found == expected.into_inner() && found != ground);
    }
    Ok(())
}

#[test]
fn filling_allocates_nothing() {
    let (gullies, outcrops, axis) = (gullies(hillside()), outcrops(hillside()), axis(50, 9.0));
    let mut out = vec![0.0; 2500];
    let counts = allocation_counter::measure(|| {
        for noise in [&gullies as &dyn NoiseFn<2>, &outcrops, &outcrops.rock()] {
            noise.fill(Batch::grid([&axis, &axis]), &mut out);
            out[0] = noise.sample([5.0, 6.0]);
        }
    });
    assert_eq!(counts.count_total, 0);
}
