//! The eroder's promises.

use crate::flow::naive_fill;
use crate::waters::{assert_rivers_are_sound, nearest};
use crate::*;
use std::sync::LazyLock;

const SEA: f32 = -230.0;

struct Eroded {
    region: Region,
    before: Grid,
    after: Grid,
    /// Flow, wear, deposit and water.
    layers: [Grid; 4],
    waters: Waters,
}

/// Erodes the same 6 km of hills, in so many cells.
fn erode(params: EroderParams, cells: [usize; 2]) -> Eroded {
    let spacing = cells.map(|cells| 6144.0 / cells as f64);
    let region = Region::oblong([0, 0], cells.map(|cells| cells + 1), spacing).unwrap();
    let before = hills(region, 2);
    let (mut after, mut layers) = (before.clone(), [(); 4].map(|()| map(region, |_| f64::NAN)));
    let mut patch = Patch::new(region, after.view_mut()).unwrap();
    for (name, layer) in ["flow", "wear", "deposit", "water"].into_iter().zip(&mut layers) {
        patch = patch.with_layer(name, layer.view_mut()).unwrap();
    }
    let eroder = params.build(SEED, Outlets::default().sea_level(SEA)).unwrap();
    let waters = eroder.erode(&mut patch, &mut Context::new()).unwrap();
    Eroded { region, before, after, layers, waters }
}

static USUAL: LazyLock<Eroded> = LazyLock::new(|| erode(EroderParams::default(), [256; 2]));

/// The means of `count` by `count` blocks.
fn blocks(grid: &Grid, count: usize) -> Vec<f64> {
    let [width, height] = grid.size().map(|side| (side - 1) / count);
    let block = |[a, b]: [usize; 2]| {
        mean(
            samples([width + 1, height + 1])
                .map(|[x, z]| grid[[a * width + x, b * height + z]].into()),
        )
    };
    samples([count; 2]).map(block).collect()
}

fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let covariance = |a: &[f64], b: &[f64]| {
        mean(a.iter().zip(b).map(|(a, b)| a * b))
            - mean(a.iter().copied()) * mean(b.iter().copied())
    };
    covariance(a, b) / (covariance(a, a) * covariance(b, b)).sqrt()
}

#[test]
fn large_shapes_the_range_and_the_sea_bed_are_kept() {
    let Eroded { before, after, .. } = &*USUAL;
    let kept = correlation(&blocks(before, 8), &blocks(after, 8));
    assert!(kept > 0.95, "{kept}");
    let [was, is] = [before, after].map(|grid| cuesta_heightfield::measure(grid.view()).unwrap());
    assert!(is.min() >= was.min() && is.max() <= was.max() && is.max() > 0.75 * was.max());
    assert!(samples(after.size()).all(|at| after[at] > SEA || after[at] == before[at]));
}

#[test]
fn the_landforms_are_the_same_at_other_resolutions_and_on_oblong_cells() {
    let change = |eroded: &Eroded| -> Vec<f64> {
        blocks(&eroded.after, 32)
            .iter()
            .zip(blocks(&eroded.before, 32))
            .map(|(a, b)| a - b)
            .collect()
    };
    for cells in [[512, 512], [384, 224]] {
        let other = erode(EroderParams::default(), cells);
        let alike = correlation(&change(&USUAL), &change(&other));
        assert!(alike > 0.9, "{alike} at {cells:?}");
        assert_near(mean(values(&other.layers[0])), mean(values(&USUAL.layers[0])), 0.2);
    }
}

#[test]
fn the_ground_drains_but_for_a_few_lakes() {
    let Eroded { before, after, waters, .. } = &*USUAL;
    let [was, is] = [before, after].map(|heights| {
        let filled = naive_fill(heights, |at| on_border(at, heights.size()) || heights[at] <= SEA);
        mean(values(&filled).zip(values(heights)).map(|(level, bed)| f64::from(level - bed > 1.0)))
    });
    assert!(was > 0.04 && is > 0.0 && is < 0.025, "{was} became {is}");
    assert!((1..12).contains(&waters.lakes().len()));
    assert!(erode(EroderParams::default().lakes(0.0), [128; 2]).waters.lakes().is_empty());
}

#[test]
fn slopes_lessen_downstream_as_real_rivers_do() {
    let Eroded { region, after, .. } = &*USUAL;
    let drainage =
        Drainage::new(*region, after.view(), None, Outlets::default().sea_level(SEA)).unwrap();
    let slope = |cells: f64| {
        let band = |at: &[usize; 2]| (cells..3.0 * cells).contains(&(drainage.area(*at) / 576.0));
        let fall =
            |at| Some(f64::from(drainage.surface(at) - drainage.surface(drainage.receiver(at)?)));
        mean(samples(after.size()).filter(band).filter_map(fall))
    };
    let concavity = libm::log(slope(10.0) / slope(500.0)) / libm::log(50.0);
    assert!((0.25..0.7).contains(&concavity), "{concavity}");
}

#[test]
fn rivers_and_lakes_agree_with_the_water_and_the_heights() {
    let Eroded { region, after, layers: [flow, _, _, water], waters, .. } = &*USUAL;
    assert_rivers_are_sound(waters, *region, after, SEA);
    assert!(waters.rivers().iter().any(|river| river.mouth() == Mouth::Sea));
    for &[x, y, z] in waters.rivers().iter().flat_map(River::points) {
        let at = nearest(*region, [x, z]);
        assert!(after[at] <= SEA || (water[at] > 0.0 && f64::from(after[at]) < y), "at {at:?}");
    }
    for lake in waters.lakes() {
        let at = nearest(*region, lake.deepest());
        assert_near(f64::from(after[at] + water[at]), lake.level().into(), 1e-5);
        assert!(flow[at] > 0.7);
    }
    assert!(samples(after.size()).all(|at| after[at] > SEA || water[at] == 0.0));
    assert!(mean(values(water).map(|depth| f64::from(depth > 0.0))) < 0.1);
}

#[test]
fn rivers_bend_smoothly() {
    let lines = USUAL.waters.rivers().iter().map(River::points);
    let turns = lines.flat_map(|points| points.windows(3)).map(|p| {
        let [a, b, c, d] =
            [p[1][0] - p[0][0], p[1][2] - p[0][2], p[2][0] - p[1][0], p[2][2] - p[1][2]];
        libm::atan2(a * d - b * c, a * c + b * d).abs().to_degrees()
    });
    let turn = mean(turns);
    assert!(turn < 10.0, "{turn}");
}

#[test]
fn sediment_lies_on_gentle_wet_floors() {
    let Eroded { after, layers: [flow, wear, deposit, _], .. } = &*USUAL;
    assert!(values(flow).all(|wetness| (0.0..=1.0).contains(&wetness)));
    assert!(values(wear).chain(values(deposit)).all(|metres| metres >= 0.0));
    let land = samples([256; 2]).filter(|&at| after[at] > SEA);
    let [floors, sides] = [true, false].map(|deep| {
        let ground = land.clone().filter(|&at| (deposit[at] > 3.0) == deep);
        let rise = |[x, z]: [usize; 2]| f64::from(after[[x + 1, z]] - after[[x, z]]).abs();
        (
            ground.clone().count(),
            mean(ground.clone().map(rise)),
            mean(ground.map(|at| flow[at].into())),
        )
    });
    assert!(
        floors.0 > sides.0 / 20 && floors.1 < sides.1 / 2.0 && floors.2 > sides.2,
        "{floors:?} {sides:?}"
    );
}

#[test]
fn hard_rock_and_dry_ground_are_cut_less() {
    let region = square(129, 48.0);
    let (before, eroder) =
        (hills(region, 2), EroderParams::default().build(SEED, Outlets::default()).unwrap());
    let wear = |name, value| {
        let mut layers = [(name, map(region, |_| value))];
        let after = act_with(&eroder, region, &before, &mut layers);
        mean(
            values(&before)
                .zip(values(&after))
                .map(|(was, is)| if was > is { was - is } else { 0.0 }),
        )
    };
    let usual = wear("hardness", 0.0);
    assert_eq!(usual, wear("rainfall", 1.0));
    assert!(wear("hardness", 0.9) < 0.6 * usual && wear("rainfall", 0.01) < 0.8 * usual);
}

#[test]
fn the_unit_of_length_does_not_matter() {
    let (metres, kilometres) = (square(97, 64.0), square(97, 64.0 / 1024.0));
    let (large, eroder) =
        (hills(metres, 3), EroderParams::default().build(SEED, Outlets::default()).unwrap());
    let small = Grid::new(values(&large).map(|h| h as f32 / 1024.0).collect(), [97; 2]).unwrap();
    let [large, small] = [act(&eroder, metres, &large), act(&eroder, kilometres, &small)];
    assert!(mean(values(&large).zip(values(&small)).map(|(a, b)| (a - b * 1024.0).abs())) < 1.0);
}

#[test]
fn a_cone_erodes_evenly() {
    assert_erodes_a_cone_evenly(24, |seed| {
        EroderParams::default().build(seed, Outlets::default()).unwrap()
    });
}
