//! Draws the maps that `--maps` names.

use super::preview::render;
use super::terrain::{Band, Derive, Terrain, pixel};
use crate::args::map::Map;
use crate::plan::engines::engine::Green;
use cuesta::biome::to_srgb;
use cuesta::heightfield::{Context, Grid, GridRef, Region, curvature, normals, slope};
use cuesta::{Error, Maps, World};

/// The temperature, either side of freezing, at which a picture is wholly blue or red.
const EXTREME_CELSIUS: f32 = 35.0;
/// The precipitation at which a picture is white.
const WETTEST_MM: f32 = 5000.0;

/// A map's samples.
pub(crate) enum Raster<'a> {
    Heights(GridRef<'a>),
    Metres(Grid),
    Picture(Grid<[u8; 3]>),
}

pub(crate) fn draw<'a>(
    map: Map,
    ground: &'a Terrain<'_>,
    green: Green,
    cx: &mut Context<'_>,
) -> Result<Raster<'a>, Error> {
    let region = ground.region;
    let picture = match map {
        Map::Height => return ground.heights().map(Raster::Heights),
        Map::Wear | Map::Deposit | Map::Water => {
            return output_values(map, ground.world, region).map(Raster::Metres);
        }
        Map::Flow | Map::Road => draw_output(map, ground, cx, |share| share),
        Map::Hole => draw_output(map, ground, cx, |metres| f32::from(metres < 0.0)),
        Map::Preview => render::draw(ground, cx),
        Map::Normal => draw_derived(ground, cx, normals, |[east, up, south]| {
            [east, if green == Green::South { south } else { -south }, up]
                .map(|part| 0.5 + 0.5 * part)
        }),
        Map::Slope => draw_derived(ground, cx, slope, |radians| [radians.to_degrees() / 90.0; 3]),
        // Times the spacing it is a change of slope, which is as visible at any scale.
        Map::Curvature => draw_derived(ground, cx, curvature, |per_metre| {
            [0.5 + per_metre * region.spacing()[0] as f32; 3]
        }),
        Map::Moisture => draw_cover(ground, cx, |maps, at| pixel([maps.moisture()[at]; 3])),
        Map::Temperature => draw_cover(ground, cx, |maps, at| {
            let warmth = maps.temperatures()[at] / EXTREME_CELSIUS;
            pixel([1.0 + warmth, 1.0 - warmth.abs(), 1.0 - warmth])
        }),
        Map::Precipitation => {
            draw_cover(ground, cx, |maps, at| pixel([maps.precipitation()[at] / WETTEST_MM; 3]))
        }
        Map::Biome => {
            let legend: Vec<_> =
                ground.world.biomes().iter().map(|biome| to_srgb(biome.colour())).collect();
            draw_cover(ground, cx, |maps, at| legend[maps.biome(at)])
        }
        Map::Colour => draw_cover(ground, cx, |maps, at| to_srgb(maps.colours()[at])),
        Map::Vegetation => ground.draw(cx, |band| Ok(dots(ground.world, band))),
    };
    picture.map(Raster::Picture)
}

/// The world's output that `map` shows, over `region`.
fn output_values(map: Map, world: &World, region: Region) -> Result<Grid, Error> {
    let mut values = Grid::filled(region.size(), 0.0)?;
    if let Some(layer) = map.output().and_then(|(name, _)| world.output(name)) {
        region.fill(layer, world.footprint_in(region), values.view_mut());
    }
    Ok(values)
}

/// That output in shades of grey.
fn draw_output(
    map: Map,
    ground: &Terrain<'_>,
    cx: &Context<'_>,
    shade: fn(f32) -> f32,
) -> Result<Grid<[u8; 3]>, Error> {
    ground.draw(cx, |band| {
        let values = output_values(map, ground.world, band.region)?;
        Ok(values.rows().flatten().map(|&value| pixel([shade(value); 3])).collect())
    })
}

fn draw_derived<T: Clone + Default>(
    ground: &Terrain<'_>,
    cx: &Context<'_>,
    derive: Derive<T>,
    colour: impl Fn(T) -> [f32; 3] + Sync,
) -> Result<Grid<[u8; 3]>, Error> {
    ground.draw(cx, |band| Ok(band.derive(derive)?.into_iter().map(&colour).map(pixel).collect()))
}

fn draw_cover(
    ground: &Terrain<'_>,
    cx: &Context<'_>,
    colour: impl Fn(&Maps, usize) -> [u8; 3] + Sync,
) -> Result<Grid<[u8; 3]>, Error> {
    ground.draw(cx, |band| {
        let maps = band.maps()?;
        Ok((0..maps.heights().len()).map(|sample| colour(&maps, sample)).collect())
    })
}

/// The sample nearest each plant, in its kind's colour.
fn dots(world: &World, band: &Band<'_>) -> Vec<[u8; 3]> {
    let (region, [width, height]) = (band.region, band.region.size());
    let colours: Vec<_> = world.kinds().iter().map(|kind| to_srgb(kind.colour())).collect();
    let mut pixels = vec![[0; 3]; width * height];
    for instance in band.instances(region.spacing()[1]) {
        let nearest = |a: usize| {
            (instance.position[2 * a] / region.spacing()[a]).round() as i64 - region.origin()[a]
        };
        if let (Ok(x), Ok(z)) = (usize::try_from(nearest(0)), usize::try_from(nearest(1)))
            && x < width
            && z < height
        {
            pixels[z * width + x] = colours[instance.kind];
        }
    }
    pixels
}
