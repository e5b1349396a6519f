//! Joins five villages in rough country, and draws it as a PPM picture on standard output.
//!
//! `cargo run --release -p cuesta-earthworks --example roads > roads.ppm`
//!
//! A seed may follow, as in `-- 3`.

use cuesta_earthworks::heightfield::normal_map;
use cuesta_earthworks::noise::{Batch, NoiseFn, Perlin, Seed, from_fn};
use cuesta_earthworks::{Country, Datum, Features, PadParams, RouteParams, Shape};
use std::io::Write;
use std::time::Instant;

const SIZE: [usize; 2] = [1500, 1000];
const SPACING: f64 = 2.0;
const VILLAGES: [[f64; 2]; 5] =
    [[200.0, 300.0], [2750.0, 450.0], [350.0, 1700.0], [2700.0, 1650.0], [1750.0, 1000.0]];
const LINKS: [[usize; 2]; 5] = [[0, 1], [2, 3], [0, 4], [2, 1], [4, 3]];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = Seed::new(std::env::args().nth(1).map_or(Ok(7), |text| text.parse())?);
    let course =
        [[900.0, -900.0], [1150.0, 200.0], [950.0, 800.0], [1200.0, 1400.0], [1000.0, 2900.0]];
    let river = Shape::path(Datum::PLANE, &course, 16.0)?;
    let lake = Shape::circle(Datum::PLANE, [700.0, 1500.0], 130.0)?;
    // Mountains that rise away from the water.
    let shore = (&river).min(&lake);
    let mountains = Perlin::new(seed, 1300.0)?.fbm(8)?.scale(330.0).offset(260.0);
    let relief = (&shore).scale(1.0 / 1100.0).clamp(0.0, 1.0)?;
    let land = mountains.multiply(relief).add((&shore).scale(0.4).clamp(-2.0, 0.5)?);
    let depth = (&shore).scale(-0.4).clamp(0.0, 2.0)?;

    let pad = |centre| {
        PadParams::default().falloff(30.0).build(Shape::circle(Datum::PLANE, centre, 35.0)?)
    };
    let pads = || VILLAGES.into_iter().map(pad).collect::<Result<Vec<_>, _>>();
    let sites = Features::new(pads()?, &land)?;
    let (levelled, rivers, mut routes) = (sites.over(&land), [river.clone()], Vec::new());
    for [from, to] in LINKS {
        let country =
            Country::new(Datum::PLANE, &levelled).water(&depth).rivers(&rivers).roads(&routes);
        let start = Instant::now();
        let route = RouteParams::default().max_grade(0.12).corridor(750.0).build(
            &country,
            VILLAGES[from],
            VILLAGES[to],
        )?;
        let moved = route
            .points()
            .iter()
            .zip(route.heights())
            .map(|(&at, height)| (levelled.sample(at) - height).abs());
        let deepest = moved.max_by(f32::total_cmp).unwrap_or(0.0);
        eprintln!(
            "{from} to {to}: {:.2?}, and {deepest:.1} m of cut or fill at most",
            start.elapsed()
        );
        routes.push(route);
    }
    let mut list = pads()?;
    for route in &routes {
        list.push(route.to_feature(10.0)?);
    }
    let features = Features::new(list, &land)?;
    let mut decks = Vec::new();
    for (route, &[first, last]) in
        routes.iter().flat_map(|route| route.bridges().iter().map(move |ends| (route, ends)))
    {
        decks.push(Shape::polyline(Datum::PLANE, &route.points()[first..=last], route.width())?);
    }
    let on_deck =
        from_fn(|at: [f64; 2]| f32::from(decks.iter().any(|deck| deck.distance(at) < 0.0)));

    let [xs, zs] =
        SIZE.map(|side| (0..side).map(|index| index as f64 * SPACING).collect::<Vec<_>>());
    let grid = Batch::grid([&xs, &zs]);
    let [heights, depths, deck] =
        [&features.over(&land) as &dyn NoiseFn<2>, &depth, &on_deck].map(|field| {
            let mut values = vec![0.0; grid.len()];
            field.fill(grid, &mut values);
            values
        });
    let mut built = vec![false; grid.len()];
    features.for_each_weight(grid, |point, _, weight| built[point] |= weight == 1.0);

    let mut picture = format!("P6 {} {} 255\n", SIZE[0], SIZE[1]).into_bytes();
    for (at, [x, y, z]) in normal_map(&heights, SIZE, SPACING)?.into_iter().enumerate() {
        let contour = at > SIZE[0]
            && [1, SIZE[0]]
                .iter()
                .any(|back| (heights[at - back] / 20.0).floor() != (heights[at] / 20.0).floor());
        let colour = match () {
            () if deck[at] > 0.0 => [200.0, 60.0, 40.0],
            () if built[at] => [255.0, 240.0, 205.0],
            () if depths[at] > 0.0 => [80.0, 135.0, 195.0],
            () if contour => [122.0, 144.0, 92.0],
            () => [140.0, 164.0, 104.0],
        };
        picture.extend(colour.map(|part: f32| (part * (0.5 + 0.45 * y - 0.35 * (x + z))) as u8));
    }
    Ok(std::io::stdout().write_all(&picture)?)
}
