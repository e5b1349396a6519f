//! No two rivers of an eroded map cross.

use crate::waters::assert_rivers_are_sound;
use crate::*;

/// The heights and the waters that an eroder leaves.
pub(crate) fn eroded(eroder: &Eroder, region: Region, mut heights: Grid) -> (Grid, Waters) {
    let mut patch = Patch::new(region, heights.view_mut()).unwrap();
    let waters = eroder.erode(&mut patch, &mut Context::new()).unwrap();
    (heights, waters)
}

/// The pairs of links that cross, by brute force.
pub(crate) fn crossings(waters: &Waters) -> usize {
    let links: Vec<&[[f64; 3]]> =
        waters.rivers().iter().flat_map(|river| river.points().windows(2)).collect();
    let parts = |line: &[[f64; 3]], ends: &[[f64; 3]]| {
        let [x, z] = [line[1][0] - line[0][0], line[1][2] - line[0][2]];
        let side = |end: [f64; 3]| x * (end[2] - line[0][2]) - z * (end[0] - line[0][0]);
        side(ends[0]) * side(ends[1]) < 0.0
    };
    let earlier = |(index, ours): (usize, &&[[f64; 3]])| {
        links[..index].iter().filter(|theirs| parts(ours, theirs) && parts(theirs, ours)).count()
    };
    links.iter().enumerate().map(earlier).sum()
}

/// The rivers start from a few cells, so that they run side by side everywhere. Every third map is in terraces, where
/// water crosses level ground.
#[test]
fn smooth_channels_never_cross_where_plain_ones_do() {
    let mut plain = 0;
    for seed in 0..96 {
        let spacing = if seed % 2 == 0 { [60.0; 2] } else { [50.0, 80.0] };
        let region = Region::oblong([-20, 300], [44, 40], spacing).unwrap();
        let (land, step) = (relief(seed), if seed % 3 == 0 { 64.0 } else { 0.001 });
        let heights = map(region, |at| (f64::from(land.sample(at)) / step).round() * step);
        let params = EroderParams::v2().river_catchment(8e3 * (1 + seed % 5) as f64);
        let params = params.strength(if seed % 4 == 0 { 0.0 } else { 1.0 });
        let [(_, rough), (ground, smooth)] = [false, true].map(|is_smooth| {
            let eroder = params.smooth_channels(is_smooth).build(SEED, Outlets::default());
            eroded(&eroder.unwrap(), region, heights.clone())
        });
        assert_eq!(crossings(&smooth), 0, "seed {seed}");
        if !smooth.lakes().iter().any(Lake::is_closed) {
            assert_rivers_are_sound(&smooth, region, &ground, f32::MIN);
        }
        plain += crossings(&rough);
    }
    assert!(plain > 100, "only {plain} crossings were put to the test");
}
