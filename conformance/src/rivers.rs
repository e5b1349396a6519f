//! The cases for endless rivers. One eroded level and short rivers keep them to about 3 MB.

use crate::Hashes;
use alloc::vec;
use alloc::vec::Vec;
use cuesta::earthworks::{Datum, Shape};
use cuesta::erosion::{Cache, DrawnWaters, EndlessRiversParams, Quantity, RiverMaps};
use cuesta::heightfield::{Context, Grid, Region};
use cuesta::mesa::Beds;
use cuesta::noise::{Batch, CubeFace, CubeTile, NoiseFn, Perlin, constant};
use cuesta::{Error, Seed};

pub(crate) fn run(hashes: &mut Hashes) -> Result<(), Error> {
    let (seed, cache) = (Seed::new(6), Cache::new(0));
    let base = Perlin::new(seed, 1500.0)?.fbm(7)?.scale(90.0).add(constant(15.0));
    let params = EndlessRiversParams::default().basin_size(1024.0).river_catchment(2e4);
    let rivers = params.river_width(12.0).build(seed, base, Some(0.0))?;
    // The second lies 100,000 km out. Each has a river, and lies within one sheet.
    for (name, origin) in [("near", [160, 190]), ("far", [20_480_220, -20_479_840])] {
        let region = Region::new(origin, [24, 20], 5.0)?;
        let mut grid = Grid::filled(region.size(), 0.0)?;
        for quantity in [Quantity::Height, Quantity::Flow, Quantity::Water] {
            region.fill(&rivers.view(quantity, &cache), 0.0, grid.view_mut());
            hashes
                .record(format_args!("rivers/{name}/{quantity:?}"), grid.rows().flatten().copied());
        }
        let courses = rivers.rivers_in(region.padded(70)?, 0.0, &cache)?;
        let numbers = courses.iter().flat_map(|course| course.points().as_flattened());
        let bytes = numbers.flat_map(|number| number.to_le_bytes());
        hashes.record_bytes(format_args!("rivers/{name}/courses"), bytes);
    }
    run_v2(hashes)?;
    run_planet(hashes)?;
    run_drawn(hashes)
}

/// A river that runs through a lake and ends on dry land, in a square of some `side` at `corner`.
pub(crate) fn drawn_waters(corner: [f64; 2], side: f64, level: f32) -> Result<DrawnWaters, Error> {
    let path = [[0.15, 0.2], [0.5, 0.45], [0.7, 0.8]];
    let path = path.map(|shares| [0, 1].map(|a| corner[a] + shares[a] * side));
    let lake = Shape::circle(Datum::PLANE, path[1], side / 10.0)?;
    DrawnWaters::default().river("river", &path, 12.0)?.lake("lake", &path[1..2], lake, level, 6.0)
}

/// Drawn waters, within one tile of the coarsest level.
fn run_drawn(hashes: &mut Hashes) -> Result<(), Error> {
    let (seed, cache) = (Seed::new(6), Cache::new(0));
    let base = Perlin::new(seed, 1500.0)?.fbm(4)?.scale(40.0).add(constant(50.0));
    let maps = RiverMaps::default().drawn(drawn_waters([1600.0; 2], 900.0, 45.0)?);
    let params = EndlessRiversParams::v2().basin_size(1024.0).river_catchment(2e4);
    let rivers = params.build_with(seed, base, None, maps, &mut Context::new())?;
    let axis: Vec<f64> = (0..32).map(|index| 1550.0 + f64::from(index) * 30.0).collect();
    let mut values = [(); 2].map(|()| vec![0.0; axis.len() * axis.len()]);
    let [heights, water] = values.each_mut().map(Vec::as_mut_slice);
    let mut outputs = [(Quantity::Height, heights), (Quantity::Water, water)];
    rivers.fill(Batch::grid([&axis, &axis]).with_footprint(64.0), &cache, &mut outputs);
    for (quantity, values) in outputs {
        hashes.record(format_args!("rivers/drawn/{quantity:?}"), values.iter().copied());
    }
    Ok(())
}

/// Rivers that keep the land, with every map. Two eroded levels are the fewest that give lakes and deltas.
fn run_v2(hashes: &mut Hashes) -> Result<(), Error> {
    let (seed, cache) = (Seed::new(6), Cache::new(0));
    let noise = |name: &str, wavelength: f64| Perlin::new(seed.named(name), wavelength);
    let base = noise("base", 2500.0)?.fbm(7)?.scale(120.0).add(constant(15.0));
    let maps = RiverMaps::default()
        .rainfall(noise("rain", 1500.0)?.offset(1.0))
        .hardness(noise("rock", 600.0)?)
        .beds(
            Beds::new(&[[14.0, 0.0], [9.0, 0.9]])?,
            noise("dip", 3000.0)?.scale(20.0),
            constant(1.0),
        )
        .protect(noise("kept", 400.0)?.scale(4.0).offset(-1.5));
    let params = EndlessRiversParams::v2()
        .basin_size(3300.0)
        .river_catchment(1e5)
        .river_width(9.0)
        .lakes(4.0);
    let rivers = params.surf(130.0).build_with(seed, base, Some(0.0), maps, &mut Context::new())?;
    // It fills one view tile, so the tiles under it are made once.
    let axis: Vec<f64> = (0..48).map(|index| 520.0 + f64::from(index) * 21.0).collect();
    let mut values = [(); 3].map(|()| vec![0.0; axis.len() * axis.len()]);
    let [heights, flow, water] = values.each_mut().map(Vec::as_mut_slice);
    let mut outputs =
        [(Quantity::Height, heights), (Quantity::Flow, flow), (Quantity::Water, water)];
    rivers.fill(Batch::grid([&axis, &axis]).with_footprint(21.0), &cache, &mut outputs);
    for (quantity, values) in outputs {
        hashes.record(format_args!("rivers/v2/{quantity:?}"), values.iter().copied());
    }
    Ok(())
}

/// A planet with seas, closed basins and several charts, and one eroded level.
fn run_planet(hashes: &mut Hashes) -> Result<(), Error> {
    let (seed, cache, radius) = (Seed::new(6), Cache::new(0), 1200.0);
    let base = Perlin::new(seed, 1400.0)?.fbm(6)?.scale(120.0).add(constant(25.0));
    let maps = RiverMaps::default().runoff(Perlin::new(seed.named("rain"), 2000.0)?.offset(0.1));
    let params = EndlessRiversParams::v2().river_catchment(100.0).river_width(60.0);
    let planet =
        params.build_on_sphere(seed, radius, base, Some(0.0), maps, &mut Context::new())?;

    let courses = planet.rivers_in(CubeTile::new(CubeFace::PosY, 0, [0; 2])?, 64.0, &cache)?;
    assert!(!courses.is_empty(), "the planet has no rivers here to hash");
    let numbers = courses.iter().flat_map(|course| course.points().as_flattened());
    hashes.record_bytes("rivers/planet/courses", numbers.flat_map(|number| number.to_le_bytes()));

    // Over the north pole, and on down past an edge of the cube.
    let points: Vec<[f64; 3]> = (0..250).map(|n| [f64::from(n - 20) * 6.0, radius, 30.0]).collect();
    let mut values = [(); 3].map(|()| vec![0.0; points.len()]);
    let [heights, water, east] = values.each_mut().map(Vec::as_mut_slice);
    let mut outputs =
        [(Quantity::Height, heights), (Quantity::Water, water), (Quantity::East, east)];
    planet.fill(Batch::points(&points).with_footprint(21.0), &cache, &mut outputs);
    for (quantity, values) in outputs {
        hashes.record(format_args!("rivers/planet/{quantity:?}"), values.iter().copied());
    }
    Ok(())
}
