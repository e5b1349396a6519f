//! Drawn rivers on a bounded map.

use crate::crossings::{crossings, eroded};
use crate::*;

const CELL: f64 = 20.0;

/// Hills round 400 m, with a river drawn east along z = 1,000 from x = 200 to 1,400, and a tributary that ends on its line.
fn drawn(seed: u64, relief: f32, width: f64) -> Waters {
    let region = square(101, CELL);
    let land = Perlin::new(Seed::new(seed), 1200.0).unwrap().fbm(5).unwrap().scale(relief);
    let heights = map(region, |at| 400.0 + f64::from(land.sample(at)));
    let drawn = DrawnWaters::default().river("main", &[[200.0, 1e3], [1400.0, 1e3]], width);
    let drawn = drawn.unwrap().river("side", &[[700.0, 200.0], [800.0, 1e3]], width / 2.0);
    let eroder = EroderParams::v2().build(Seed::new(seed), Outlets::default()).unwrap();
    eroded(&eroder.with_drawn(drawn.unwrap()), region, heights).1
}

/// Where the widest river crosses the line at `x`, within 200 m of z = 1,000, and its width there.
fn crossing_at(waters: &Waters, x: f64) -> ([f64; 3], f32) {
    let links = waters.rivers().iter().flat_map(|it| it.points().windows(2).zip(it.widths()));
    let across = links.filter(|(ends, _)| (ends[0][0]..ends[1][0]).contains(&x));
    let points = across.map(|(ends, &width)| {
        let share = (x - ends[0][0]) / (ends[1][0] - ends[0][0]);
        ([0, 1, 2].map(|a| ends[0][a] + (ends[1][a] - ends[0][a]) * share), width)
    });
    points.filter(|it| (it.0[2] - 1e3).abs() < 200.0).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

#[test]
fn a_drawn_river_winds_within_its_width_of_the_line_and_takes_in_its_tributary() {
    for seed in 0..18 {
        let (relief, width) =
            ([12.0, 120.0][seed as usize % 2], [8.0, 20.0, 36.0][seed as usize % 3]);
        let waters = drawn(seed, relief, width);
        assert_eq!(crossings(&waters), 0, "seed {seed}");
        let found: Vec<_> =
            (26..136).map(|it| crossing_at(&waters, 10.0 * f64::from(it))).collect();
        assert!(found.is_sorted_by(|a, b| a.0[1] >= b.0[1]), "seed {seed}: it rises");
        assert!(found.iter().all(|it| f64::from(it.1) >= 0.99 * width), "seed {seed}: it leaks");
        // Widths add as squares.
        let joined = f64::from(found[found.len() - 1].1);
        assert!(joined >= 0.99 * width * 1.25_f64.sqrt(), "seed {seed}: {joined} m wide");

        let swings = || found.iter().map(|it| (it.0[2] - 1e3).abs());
        let furthest = swings().max_by(f64::total_cmp).unwrap();
        assert!(furthest <= width + CELL / 2.0, "seed {seed}: it strays by {furthest} m");
        assert!(mean(swings()) > 0.3 * width, "seed {seed}: it is straight");
    }
}

/// The plain is level, so the cheapest way on would be a straight line to the nearest border.
#[test]
fn a_river_that_ends_on_a_plain_winds_on_to_the_border() {
    let region = square(101, CELL);
    for seed in (0..4).map(Seed::new) {
        let plain = map(region, |[x, _]| if x < 100.0 { 110.0 - x / 10.0 } else { 100.0 });
        let drawn = DrawnWaters::default().river("a", &[[200.0, 1e3], [1e3, 1e3]], 20.0).unwrap();
        let eroder = EroderParams::v2().build(seed, Outlets::default()).unwrap();
        let (_, waters) = eroded(&eroder.with_drawn(drawn), region, plain);
        let widest = |river: &&River| river.widths()[river.widths().len() - 1] >= 20.0;
        let river = waters.rivers().iter().find(widest).unwrap();
        assert_eq!(river.mouth(), Mouth::Border);
        let metres = |a: &[f64; 3], b: &[f64; 3]| libm::hypot(a[0] - b[0], a[2] - b[2]);
        let end = river.points().iter().position(|at| metres(at, &[1e3; 3]) < CELL).unwrap();
        let onward = &river.points()[end..];
        let length: f64 = onward.windows(2).map(|ends| metres(&ends[0], &ends[1])).sum();
        let sinuosity = length / metres(&onward[0], &onward[onward.len() - 1]);
        assert!(sinuosity > 1.05, "{seed:?}: {sinuosity}");
    }
}
