//! A planet's climate, solved from its heights.
//!
//! It is a steady model of one layer of air, solved for January, July and an equinox:
//!
//! 1. `geography` finds the land, its heights and the ocean's currents.
//! 2. `winds` adds monsoons to the belts of wind, and finds where the air rises.
//! 3. `warmth` carries the temperatures of land and sea along those winds.
//! 4. `rain` carries water vapour from the sea in the same way, and drops it where the air rises or cools.
//! 5. `planet_climate` keeps the result, and reads it at any point.
//!
//! The form of each term comes from physics, but its size does not. A constant that is called *fitted* was found
//! by least squares, from a first guess by eye, with ETOPO1 as the ground. The targets were the Köppen map of
//! Rubel, Brugger, Haslinger and Auer (doi:10.1127/metz/2016/0816), rough normals for about 150 towns, recalled and
//! not measured, and the rain shadow of an ideal range. The constants make up for each other's errors, so none is a
//! measurement of the real atmosphere, and water is not conserved.

mod geography;
mod globe;
mod planet_climate;
mod rain;
mod transport;
mod warmth;
mod winds;

pub use planet_climate::PlanetClimate;

use crate::{Climate, ClimateParams};
use alloc::vec::Vec;
use cuesta_heightfield::{Context, GridRef};
use cuesta_noise_core::math::lerp;
use cuesta_noise_core::{Batch, Error, NoiseFn};
use geography::Geography;
use globe::{Globe, Map};
use winds::Steering;

/// The share of the year whose precipitation falls as at the solstices. The rest falls as at an equinox. Fitted.
const SOLSTICE_SHARE: f32 = 0.402;
/// How much the rain at an equinox evens out the two halves of the year. Fitted.
const EQUINOX_EVENNESS: f32 = 1.71;

/// Solves a planet's winds, temperatures and rain. [`CirculationParams`] builds it.
///
/// The planet turns as Earth does, towards the east. Its size plays no part: a small one is an Earth in miniature,
/// with all the belts. The work is on one thread, in proportion to the cells, and takes 11 MB by default, of which
/// the result keeps 1.3 MB.
///
/// ```
/// use cuesta_biome::heightfield::Context;
/// use cuesta_biome::noise::{NoiseFn, Perlin, Seed, direction_at};
/// use cuesta_biome::CirculationParams;
///
/// let radius = 6.371e6;
/// let ground = Perlin::<3>::new(Seed::new(1), 5e6)?.fbm(6)?.scale(6000.0).offset(-600.0);
/// let circulation = CirculationParams::default().rows(45).build()?;
/// let climate = circulation.solve(&ground, radius, 0.0, &mut Context::new())?;
///
/// let point = direction_at(60_f64.to_radians(), 0.3).map(|part| part * radius);
/// let seasons = climate.at(point, ground.sample(point));
/// let [january, july] = seasons.temperatures();
/// assert!(july > january + 5.0);
/// # Ok::<(), cuesta_biome::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Circulation {
    globe: Globe,
    climate: Climate,
}

/// The settings of a [`Circulation`]. The defaults are Earth's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct CirculationParams {
    climate: ClimateParams,
    rows: usize,
}

impl Default for CirculationParams {
    fn default() -> Self {
        Self { climate: ClimateParams::default(), rows: 180 }
    }
}

impl CirculationParams {
    /// The mean temperatures by latitude, the lapse rate and the tilt. Its precipitation scales all the rain.
    pub fn climate(self, climate: ClimateParams) -> Self {
        Self { climate, ..self }
    }

    /// The grid's rows from pole to pole, from 8 to 224. It has twice as many columns. The default, 180, makes
    /// cells of one degree. Far fewer blur the rain shadows away.
    pub fn rows(self, rows: usize) -> Self {
        Self { rows, ..self }
    }

    /// The solver.
    ///
    /// # Errors
    ///
    /// If a setting is out of its range.
    pub fn build(self) -> Result<Circulation, Error> {
        let rows = Error::check("rows", self.rows, 8..=224)?;
        Ok(Circulation { globe: Globe { rows }, climate: self.climate.build()? })
    }
}

impl Circulation {
    /// The climate of a planet whose `ground` gives the height at each point `radius` metres from the origin. North
    /// is +Y. The ground is read once for each cell, with a footprint of half a cell.
    ///
    /// # Errors
    ///
    /// If the radius is not from 0.001 to 1e12, a height or the sea's level is not finite, or it is cancelled.
    pub fn solve(
        &self,
        ground: &dyn NoiseFn<3>,
        radius: f64,
        sea_level: f32,
        cx: &mut Context<'_>,
    ) -> Result<PlanetClimate, Error> {
        /// The share of the time that reading a typical ground takes.
        const READING: f32 = 0.25;
        let (globe, radius) = (self.globe, Error::check("radius", radius, 1e-3..=1e12)?);
        let sin_cos = |degrees: f32| libm::sincos(f64::from(degrees).to_radians());
        let meridians: Vec<_> = (0..globe.columns()).map(|n| sin_cos(globe.longitude(n))).collect();
        let footprint = 0.5 * f64::from(globe.step()).to_radians() * radius;
        let (mut heights, mut points) = (globe.filled(0.0), Vec::new());
        for (row, line) in heights.chunks_mut(globe.columns()).enumerate() {
            cx.report(READING * row as f32 / globe.rows as f32)?;
            let (up, out) = sin_cos(globe.latitude(row));
            let direction = |&(east, front): &(f64, f64)| [out * east, up, out * front];
            points.clear();
            points.extend(meridians.iter().map(|at| direction(at).map(|part| part * radius)));
            ground.fill(Batch::points(&points).with_footprint(footprint), line);
        }
        cx.stage(READING..1.0, |cx| self.solve_cells(heights, sea_level, cx))
    }

    /// The climate of a map of the whole planet: `size[1]` rows of `size[0]` heights. The first row is the north
    /// pole and the last the south pole, and the first and last columns are both the date line.
    ///
    /// # Errors
    ///
    /// If the slice does not fit the size or has under 2 by 2 heights, a height or the sea's level is not finite,
    /// or it is cancelled.
    pub fn solve_map(
        &self,
        heights: &[f32],
        size: [usize; 2],
        sea_level: f32,
        cx: &mut Context<'_>,
    ) -> Result<PlanetClimate, Error> {
        GridRef::new(heights, size)?;
        Error::check("size", size[0].min(size[1]), 2..=usize::MAX)?;
        // The samples at and within the borders of one cell out of `cells`, along an axis that has `samples`.
        let span = |cell: usize, cells: usize, samples: usize| {
            let at = |border: usize| border as u64 * (samples as u64 - 1);
            (at(cell) / cells as u64) as usize..at(cell + 1).div_ceil(cells as u64) as usize + 1
        };
        let (rows, columns) = (self.globe.rows, self.globe.columns());
        let means = self.globe.map(|_, cell| {
            let xs = span(cell % columns, columns, size[0]);
            let zs = span(cell / columns, rows, size[1]);
            let count = xs.len() * zs.len();
            let block = zs.flat_map(|z| &heights[z * size[0]..][xs.clone()]);
            // The deep sea beside a coast would drown it, so depths count for little.
            let shallow = |&height: &f32| match height < sea_level && height.is_finite() {
                true => lerp(sea_level, height, 0.05),
                false => height,
            };
            (block.map(shallow).map(f64::from).sum::<f64>() / count as f64) as f32
        });
        self.solve_cells(means, sea_level, cx)
    }

    fn solve_cells(
        &self,
        mut heights: Map,
        sea_level: f32,
        cx: &mut Context<'_>,
    ) -> Result<PlanetClimate, Error> {
        let Self { globe, climate } = self;
        Error::check("sea_level", sea_level, -1e15..=1e15)?;
        if let Some(cell) = heights.iter().position(|height| !height.is_finite()) {
            let (row, column) = (cell / globe.columns(), cell % globe.columns());
            let [north, east] = [globe.latitude(row), globe.longitude(column)];
            let value = format_args!("{} at latitude {north}, longitude {east}", heights[cell]);
            return Err(Error::invalid("heights", value, "a finite number"));
        }
        heights.iter_mut().for_each(|height| *height -= sea_level);
        let geography = Geography::new(*globe, &heights, climate.lapse_per_metre());
        drop(heights);
        let (steering, ice) = (Steering::new(&geography), warmth::sea_ice(&geography, climate));

        // A season's rain and temperatures, each of which is about a seventh of the work. `stored` is the rain that
        // the ground still holds from the season before.
        let solve = |season: f32, stored: &[f32], done: f32| -> Result<_, Error> {
            cx.report(done / 7.0)?;
            let winds = steering.winds(season);
            let temperatures = warmth::temperatures(&geography, climate, &ice, (season, &winds));
            cx.report((done + 1.0) / 7.0)?;
            Ok((rain::precipitation(&geography, &ice, &winds, &temperatures, stored), temperatures))
        };
        let (equinox_rain, _) = solve(0.0, &globe.filled(0.0), 0.5)?;
        let (mut january_rain, january) = solve(-climate.seasonality(), &equinox_rain, 2.5)?;
        let (mut july_rain, july) = solve(climate.seasonality(), &equinox_rain, 4.5)?;
        for ((january, july), equinox) in
            january_rain.iter_mut().zip(&mut july_rain).zip(equinox_rain)
        {
            [*january, *july] =
                half_years([*january, *july], equinox).map(|rain| rain * climate.wetness());
        }
        let maps = [january, july, january_rain, july_rain];
        let solved = PlanetClimate::new(&geography, maps, climate.lapse_per_metre(), sea_level);
        cx.report(1.0).map(|()| solved)
    }
}

/// The precipitation of the half-years round January and July, from its yearly rates then and at an equinox.
fn half_years([january, july]: [f32; 2], equinox: f32) -> [f32; 2] {
    let year = lerp(equinox, 0.5 * (january + july), SOLSTICE_SHARE);
    let lean = (july - january) / (july + january + EQUINOX_EVENNESS * equinox + f32::MIN_POSITIVE);
    [0.5 * year * (1.0 - lean), 0.5 * year * (1.0 + lean)]
}
