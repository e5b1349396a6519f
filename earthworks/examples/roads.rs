//! Settles a map of rough country, and draws its villages and roads as a PPM picture on standard output.
//!
//! `cargo run --release -p cuesta-earthworks --example roads > roads.ppm`
//!
//! A seed may follow, as in `-- 3`.

use cuesta_earthworks::heightfield::normal_map;
use cuesta_earthworks::noise::{Batch, NoiseFn, Perlin, Seed};
use cuesta_earthworks::{Country, Datum, NetworkParams, RouteParams, Shape, SiteParams, Weight};
use std::io::Write;
use std::time::Instant;

const SIZE: [usize; 2] = [1500, 1000];
const SPACING: f64 = 3.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = Seed::new(std::env::args().nth(1).map_or(Ok(7), |text| text.parse())?);
    let course =
        [[1400.0, -900.0], [1750.0, 300.0], [1450.0, 1200.0], [1800.0, 2100.0], [1500.0, 3900.0]];
    let rivers = [Shape::path(Datum::PLANE, &course, 16.0)?];
    let lake = Shape::circle(Datum::PLANE, [1000.0, 2200.0], 160.0)?;
    // Mountains that rise away from the water.
    let shore = (&rivers[0]).min(&lake);
    let mountains = Perlin::new(seed, 1500.0)?.fbm(8)?.scale(330.0).offset(260.0);
    let relief = (&shore).scale(1.0 / 1600.0).clamp(0.0, 1.0)?;
    let land = mountains.multiply(relief).add((&shore).scale(0.4).clamp(-2.0, 0.5)?);
    let depth = (&shore).scale(-0.4).clamp(0.0, 2.0)?;

    let extent = SIZE.map(|side| side as f64 * SPACING);
    let country =
        Country::new(Datum::PLANE, &land).water(&depth).rivers(&rivers).within([0.0; 2], extent);
    let network = NetworkParams::default()
        .spacing(1100.0)
        .kind(SiteParams::default().radius(35.0).max_slope(0.2))
        .roads(RouteParams::default().max_grade(0.12))
        .build(seed, Datum::PLANE)?;
    let (mut planner, start) = (network.planner(country)?, Instant::now());
    let roads = planner.roads_near(extent.map(|metres| metres / 2.0), extent[0])?;
    eprintln!("{} roads in {:.2?}", roads.len(), start.elapsed());

    let [xs, zs] =
        SIZE.map(|side| (0..side).map(|index| index as f64 * SPACING).collect::<Vec<_>>());
    let grid = Batch::grid([&xs, &zs]);
    let [mut heights, mut depths, mut road, mut site] = [(); 4].map(|()| vec![0.0; grid.len()]);
    land.fill(grid, &mut heights);
    depth.fill(grid, &mut depths);
    planner.apply_to(grid, &mut heights)?;
    planner.weigh(Weight::Road, grid, &mut road)?;
    planner.weigh(Weight::Site, grid, &mut site)?;
    let mut deck = vec![false; grid.len()];
    for route in roads.iter().map(|road| road.route()) {
        for point in route.bridges().iter().flat_map(|&[first, last]| &route.points()[first..=last])
        {
            let [x, z] = point.map(|metres| (metres / SPACING) as usize);
            [0, 1, SIZE[0], SIZE[0] + 1]
                .into_iter()
                .for_each(|next| deck[z * SIZE[0] + x + next] = true);
        }
    }

    let mut picture = format!("P6 {} {} 255\n", SIZE[0], SIZE[1]).into_bytes();
    for (at, [x, y, z]) in normal_map(&heights, SIZE, SPACING)?.into_iter().enumerate() {
        let contour = at > SIZE[0]
            && [1, SIZE[0]]
                .iter()
                .any(|back| (heights[at - back] / 20.0).floor() != (heights[at] / 20.0).floor());
        let colour = match () {
            () if deck[at] => [200.0, 60.0, 40.0],
            () if road[at] > 0.5 => [255.0, 240.0, 205.0],
            () if site[at] > 0.5 => [215.0, 185.0, 130.0],
            () if depths[at] > 0.0 => [80.0, 135.0, 195.0],
            () if contour => [122.0, 144.0, 92.0],
            () => [140.0, 164.0, 104.0],
        };
        picture.extend(colour.map(|part: f32| (part * (0.5 + 0.45 * y - 0.35 * (x + z))) as u8));
    }
    Ok(std::io::stdout().write_all(&picture)?)
}
