//! With the newer defaults, the land stays what it was, and its rain and rock matter.

use super::*;
use cuesta_erosion::heightfield::Context;
use cuesta_erosion::{Mouth, RiverMaps};
use cuesta_noise_core::{constant, from_fn};

fn mean(values: &[f32]) -> f64 {
    values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64
}

fn covariance(a: &[f32], b: &[f32]) -> f64 {
    let (mean_a, mean_b) = (mean(a), mean(b));
    let products =
        a.iter().zip(b).map(|(&a, &b)| (f64::from(a) - mean_a) * (f64::from(b) - mean_b));
    products.sum::<f64>() / a.len() as f64
}

#[test]
fn hills_of_any_size_keep_their_shapes_and_their_seas() {
    for (wavelength, amplitude) in [(2e3, 300.0), (6e3, 900.0), (4e4, 900.0), (2e5, 1500.0)] {
        let hills = || {
            Perlin::new(Seed::new(2), wavelength)
                .unwrap()
                .fbm(6)
                .unwrap()
                .scale(amplitude)
                .offset(amplitude / 6.0)
        };
        let rivers = EndlessRiversParams::v2().build(Seed::new(1), hills(), Some(0.0)).unwrap();
        let spacing = wavelength / 24.0;
        let region = Region::new([0, 0], [160; 2], spacing).unwrap();
        let (before, after) = (
            filled(&hills(), region, spacing),
            filled(&rivers.view(Quantity::Height, &roomy()), region, spacing),
        );
        let [was, is] = [&before, &after].map(|heights| covariance(heights, heights).sqrt());
        let correlation = covariance(&before, &after) / (was * is);
        let seas = before.iter().zip(&after).filter(|(before, _)| **before <= 0.0);
        let kept =
            seas.clone().filter(|(_, after)| **after <= 0.0).count() as f64 / seas.count() as f64;
        assert!(
            correlation > 0.85 && is > 0.7 * was && kept > 0.7,
            "{wavelength}: {correlation}, {is} of {was}, {kept}"
        );
    }
}

/// A tableland at 500 m, which falls to a sea in the south.
fn tableland() -> impl NoiseFn<2> {
    let bumps = Perlin::new(Seed::new(4), 900.0).unwrap().fbm(4).unwrap().scale(6.0);
    from_fn(|[_, z]: [f64; 2]| libm::fmin((12_000.0 - z) * 0.2, 500.0) as f32).add(bumps)
}

fn on_tableland(maps: RiverMaps) -> EndlessRivers {
    let params = EndlessRiversParams::v2().basin_size(1e5).strength(2.0);
    params.build_with(Seed::new(1), tableland(), Some(0.0), maps, &mut Context::new()).unwrap()
}

const SIDE: usize = 400;

fn escarpment() -> Region {
    Region::new([0, 0], [SIDE; 2], 32.0).unwrap()
}

/// The height and the gradient of each cell that erosion has cut, above the coast.
fn slopes(rivers: &EndlessRivers) -> Vec<(f32, f32)> {
    let heights = filled(&rivers.view(Quantity::Height, &roomy()), escarpment(), 32.0);
    let cell = |node: usize| {
        let [here, east, south] = [node, node + 1, node + SIDE].map(|node| heights[node]);
        ((here + east + south) / 3.0, libm::hypotf(east - here, south - here) / 32.0)
    };
    let cells = (0..SIDE * (SIDE - 1)).filter(|node| node % SIDE < SIDE - 1).map(cell);
    cells.filter(|(height, _)| (40.0..480.0).contains(height)).collect()
}

#[test]
fn a_hard_bed_stands_as_a_cliff_at_its_own_height() {
    // The same bed is tried at two heights, so that the shape of the base cannot be the cause.
    for bottom in [150.0, 320.0] {
        let bed = from_fn(|[y]: [f64; 1]| if (0.0..80.0).contains(&y) { 0.9 } else { 0.0 });
        let slopes =
            slopes(&on_tableland(RiverMaps::default().beds(bed, constant(bottom), constant(1.0))));
        let gradient = |low: f32| {
            let within = slopes.iter().filter(|(height, _)| (low..low + 50.0).contains(height));
            mean(&within.map(|cell| cell.1).collect::<Vec<_>>())
        };
        let [below, within, above] = [-80.0, 15.0, 100.0].map(|offset| gradient(bottom + offset));
        assert!(within > 1.8 * below && within > 1.8 * above, "{below}, {within}, {above}");
    }
}

#[test]
fn hard_rock_is_cut_less_and_only_where_it_lies() {
    let hardness = from_fn(|[x, _]: [f64; 2]| if x < 6400.0 { 0.0 } else { 0.95 });
    let [soft, mixed] =
        [RiverMaps::default(), RiverMaps::default().hardness(hardness)].map(|maps| {
            let heights =
                filled(&on_tableland(maps).view(Quantity::Height, &roomy()), escarpment(), 32.0);
            let base = filled(&tableland(), escarpment(), 32.0);
            let lost: Vec<f32> =
                base.iter().zip(heights).map(|(base, height)| base - height).collect();
            [0, SIDE - 150].map(|first| {
                mean(
                    &lost
                        .chunks(SIDE)
                        .flat_map(|row| &row[first..][..150])
                        .copied()
                        .collect::<Vec<_>>(),
                )
            })
        });
    assert!(mixed[1] < 0.4 * soft[1] && mixed[0] > 0.6 * soft[0], "{soft:?}, {mixed:?}");
}

#[test]
fn protected_ground_is_exactly_the_base_and_the_rest_is_eroded() {
    let distance = |[x, z]: [f64; 2]| libm::hypot(x - 6400.0, z - 9500.0);
    let rivers = on_tableland(
        RiverMaps::default().protect(from_fn(move |at| ((2000.0 - distance(at)) / 500.0) as f32)),
    );
    let cache = roomy();
    for (spacing, footprint) in [(37.0, 0.0), (37.0, 8.0), (100.0, 100.0)] {
        let first = [4000.0, 7000.0].map(|metres: f64| (metres / spacing) as i64);
        let region = Region::new(first, [(5000.0 / spacing) as usize; 2], spacing).unwrap();
        let [heights, water] = [Quantity::Height, Quantity::Water]
            .map(|q| filled(&rivers.view(q, &cache), region, footprint));
        let (base, mut moved) = (filled(&tableland(), region, footprint), 0.0);
        for (node, sample) in crate::samples(region.size()).enumerate() {
            if distance(region.position(sample)) <= 1500.0 {
                assert_eq!(heights[node].to_bits(), base[node].to_bits());
            }
            assert!(water[node] >= 0.0);
            moved = libm::fmaxf(moved, base[node] - heights[node]);
        }
        assert!(moved > 50.0, "{moved}");
    }
}

#[test]
fn discharge_follows_the_rain_and_a_desert_has_few_rivers() {
    let totals = [0.02, 1.0, 3.0].map(|rain| {
        let courses = on_tableland(RiverMaps::default().rainfall(constant(rain)));
        let region = Region::new([-20, 0], [41, 17], 1000.0).unwrap();
        let courses = courses.rivers_in(region, 128.0, &roomy()).unwrap();
        let mouths = courses.iter().filter(|course| course.mouth() == Mouth::Sea);
        (courses.len(), mouths.map(|course| course.discharges().last().unwrap()).sum::<f32>())
    });
    let [desert, temperate, wet] = totals;
    assert!(desert.0 * 10 < temperate.0 && temperate.0 < wet.0, "{totals:?}");
    assert!((2.4..3.8).contains(&(wet.1 / temperate.1)), "{totals:?}");
}

#[test]
fn wild_maps_give_finite_ground() {
    let wild = || {
        from_fn(|[x, z]: [f64; 2]| {
            [f32::NAN, -5.0, f32::INFINITY, 0.0, 0.5][(x / 300.0 + z / 700.0).abs() as usize % 5]
        })
    };
    let maps = RiverMaps::default().rainfall(wild()).hardness(wild()).protect(wild());
    let maps = maps.beds(from_fn(|[y]: [f64; 1]| (1.0 / (y % 7.0)) as f32), wild(), wild());
    let rivers = small_v2()
        .build_with(Seed::new(1), land(6000.0), Some(0.0), maps, &mut Context::new())
        .unwrap();
    let (region, cache) = (Region::new([0, 0], [90; 2], 20.0).unwrap(), roomy());
    for quantity in QUANTITIES {
        assert!(
            filled(&rivers.view(quantity, &cache), region, 0.0)
                .iter()
                .all(|value| value.is_finite())
        );
    }
}

#[test]
fn no_wide_land_is_left_without_rivers() {
    // Coarse levels cannot see these hills, and there is no sea for finer ones to start from.
    for seed in 1..3 {
        let hills =
            Perlin::new(Seed::new(seed), 2e4).unwrap().fbm(6).unwrap().scale(900.0).offset(600.0);
        let rivers = EndlessRiversParams::v2().build(Seed::new(seed), hills, Some(0.0)).unwrap();
        let mut is_watered = [[false; 10]; 10];
        for course in
            rivers.rivers_in(Region::new([0, 0], [2; 2], 8e4).unwrap(), 200.0, &roomy()).unwrap()
        {
            for &[x, _, z] in &course.points()[..course.points().len() - 1] {
                is_watered[(z / 8e3) as usize][(x / 8e3) as usize] = true;
            }
        }
        assert_eq!(is_watered, [[true; 10]; 10]);
    }
}

#[test]
fn fine_relief_leaves_no_puddles_on_a_plain() {
    let bumps = Perlin::new(Seed::new(1), 25.0).unwrap().scale(0.3);
    let plain = || from_fn(|[_, z]: [f64; 2]| (20.0 - z * 0.002) as f32).add(bumps);
    let rivers = EndlessRiversParams::v2()
        .basin_size(25_000.0)
        .build(Seed::new(1), plain(), Some(0.0))
        .unwrap();
    let region = Region::new([0, 0], [250; 2], 8.0).unwrap();
    let cache = roomy();
    let [heights, water] =
        [Quantity::Height, Quantity::Water].map(|q| filled(&rivers.view(q, &cache), region, 0.0));
    let [before, after] = [filled(&plain(), region, 0.0), heights].map(|heights| {
        let is_pit = |node: &usize| {
            [node - 1, node + 1, node - 250, node + 250]
                .iter()
                .all(|&next| heights[next] > heights[*node] + 0.01)
        };
        (250..249 * 250).filter(|&node| water[node] == 0.0).filter(is_pit).count()
    });
    assert!(after * 20 < before, "{after} of {before}");
}
