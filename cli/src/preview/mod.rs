//! `preview.png`: the ground from above, coloured by height and slope, under a low north-west sun.

mod horizon;
mod palette;

use crate::ground::{Band, Ground};
use cuesta::heightfield::{Context, Grid, GridRef, curvature, normals};
use cuesta::noise::{FractalParams, NoiseFn, Perlin};
use cuesta::{Error, Seed, World};
use horizon::Exposure;
use palette::{Colour, Spot, mix};

const SUNLIGHT: Colour = [1.0, 0.92, 0.78];
const SKYLIGHT: Colour = [0.34, 0.42, 0.55];
/// What the sun gives level ground, however high it stands.
const LEVEL_SUNLIGHT: f32 = 0.72;
/// The sun stands lower over gentler ground, so that any relief shows. These bound its slope.
const SUN_SLOPES: [f32; 2] = [0.06, 0.7];

/// The size of the largest patches of damp and dry ground.
const PATCH_SAMPLES: f64 = 96.0;

pub(crate) fn draw(ground: &Ground<'_>, cx: &mut Context<'_>) -> Result<Grid<[u8; 3]>, Error> {
    let (world, heights) = (ground.world, ground.heights()?);
    let spacing = world.region().spacing();
    let sun_slope = sun_slope(heights, spacing[0]);
    let exposure = cx.stage(0.0..0.6, |cx| {
        Exposure::new(surface(world, heights)?.view(), spacing, sun_slope, cx)
    })?;

    // Towards the sun, which shines along the grid's diagonal.
    let across = libm::hypot(spacing[0], spacing[1]);
    let sun = [(-spacing[0] / across) as f32, sun_slope, (-spacing[1] / across) as f32];
    let mottle = FractalParams::default().octaves(6).persistence(0.7);
    let mottle =
        mottle.build(Perlin::new(Seed::default(), spacing[0] * PATCH_SAMPLES)?)?.scale(2.2);
    let painter = Painter { world, heights, exposure, sun, mottle: &mottle };
    cx.stage(0.6..1.0, |cx| ground.draw(cx, |band| painter.paint(band)))
}

/// The heights with the water's surface in place of its bed, since that is where shadows fall.
fn surface(world: &World, heights: GridRef<'_>) -> Result<Grid, Error> {
    let mut surface = Grid::filled(heights.size(), world.sea_level().unwrap_or(f32::MIN))?;
    for (top, &height) in surface.rows_mut().flatten().zip(heights.rows().flatten()) {
        *top = if height > *top { height } else { *top };
    }
    Ok(surface)
}

/// A little steeper than most of the ground, so that only the bolder slopes cast shadows.
fn sun_slope(heights: GridRef<'_>, spacing: f64) -> f32 {
    let rise =
        |row: &[f32]| row.windows(2).map(|pair| f64::from(pair[1] - pair[0]).abs()).sum::<f64>();
    let [width, height] = heights.size();
    let mean = heights.rows().map(rise).sum::<f64>() / (width * height) as f64 / spacing;
    SUN_SLOPES[0] + (SUN_SLOPES[1] - SUN_SLOPES[0]) * (mean / (mean + 0.2)) as f32
}

struct Painter<'a> {
    world: &'a World,
    heights: GridRef<'a>,
    exposure: Exposure,
    /// Towards the sun, with a level part of length one.
    sun: [f32; 3],
    mottle: &'a dyn NoiseFn<2>,
}

impl Painter<'_> {
    fn paint(&self, band: &Band<'_>) -> Result<Vec<Colour>, Error> {
        let region = self.world.region().window([0, band.first_row], band.size)?;
        let (normals, curvatures) = (band.derive(normals)?, band.derive(curvature)?);
        let mut mottles = Grid::filled(band.size, 0.0)?;
        region.fill(self.mottle, 0.0, mottles.view_mut());
        let mottles = mottles.into_inner();

        let (range, sea_level) = (self.world.height_range(), self.world.sea_level());
        let shore = sea_level.filter(|&level| level < range.max()).unwrap_or(range.min());
        let heights = self.heights.window([0, band.first_row], band.size)?;
        let colours = heights.rows().flatten().enumerate().map(|(index, &height)| {
            let (normal, light) =
                (normals[index], self.exposure.at(band.first_row * band.size[0] + index));
            let steepness = (normal[0] * normal[0] + normal[2] * normal[2]).sqrt() / normal[1];
            let bend = curvatures[index] * region.spacing()[0] as f32;
            let spot = Spot {
                altitude: (height - shore) / (range.max() - shore),
                steepness,
                crest: bend / (bend.abs() + 0.25),
                mottle: mottles[index],
            };
            let mut colour = self.lit(palette::land(&spot, sea_level.is_some()), normal, light);
            if let Some(depth) = sea_level.map(|level| level - height) {
                // The shore crosses some pixels, and each gets its share of water.
                let half_step = 0.5 * steepness * region.spacing()[0] as f32 + 1e-6;
                let water = palette::water(depth.abs() / (range.max() - range.min()));
                let water =
                    self.lit(water, [0.0, 1.0, 0.0], (0.45 + 0.55 * light.0, 0.5 + 0.5 * light.1));
                colour = mix(colour, water, palette::ramp(depth, -half_step, half_step));
            }
            colour.map(develop)
        });
        Ok(colours.collect())
    }

    fn lit(&self, colour: Colour, normal: [f32; 3], (sun, sky): (f32, f32)) -> Colour {
        let facing = (0..3).map(|axis| normal[axis] * self.sun[axis]).sum::<f32>() / self.sun[1];
        let direct = if facing > 0.0 { facing * sun * LEVEL_SUNLIGHT } else { 0.0 };
        // The sky is brighter towards the sun, which keeps some shape in the shadows.
        let ambient = (0.2 + sky * (0.5 + 0.3 * sky))
            * (1.0 + 0.45 * (normal[0] * self.sun[0] + normal[2] * self.sun[2]));
        [0, 1, 2].map(|channel| {
            colour[channel] * (SUNLIGHT[channel] * direct + SKYLIGHT[channel] * ambient)
        })
    }
}

/// Linear light to a pixel's value, easing the highlights so that sunlit snow keeps its shape.
fn develop(light: f32) -> f32 {
    let light = light * 1.15;
    (light / (1.0 + light * light).sqrt()).sqrt()
}
