//! A solved climate, and how it is read at any point.
//!
//! The cells are the coefficients of a quadratic B-spline, which has a continuous slope and never overshoots. The
//! grid has a border of one cell, copied from across the date line and the poles, so every point has its 3 by 3
//! cells in one block. The row round each pole holds a single value, which the pole then has from every side.

use super::geography::Geography;
use super::globe::{Globe, Map};
use crate::Seasons;
use crate::seasons::{MOST_PRECIPITATION, MOST_RUNOFF};
use crate::spline::quadratic_weights;
use alloc::vec::Vec;
use core::f32::consts::{FRAC_PI_2, PI};
use core::fmt;
use cuesta_noise_core::math::{clamp, max, min, sqrt};
use cuesta_noise_core::{Batch, Interval, NoiseFn, vectorised};

/// The cells over which the result is blurred, which hides the steps of its coasts. Tuned by eye.
const SMOOTHING: f32 = 0.6;
/// Points that are placed on the grid together, so that the loop runs on vectors.
const RUN: usize = 64;

/// A planet's seasons and runoff at every point. [`Circulation`](crate::Circulation) solves it, and has an example.
///
/// A point is any vector from the planet's centre, with north at +Y.
#[derive(Clone, PartialEq)]
pub struct PlanetClimate {
    globe: Globe,
    /// January's and July's temperatures at the sea's level, and then their half-years' precipitation.
    seasons: Vec<[f32; 4]>,
    runoff: Vec<[f32; 1]>,
    /// In °C a metre.
    lapse_rate: f32,
    sea_level: f32,
}

impl PlanetClimate {
    /// `maps` are in the order of `seasons`.
    pub(super) fn new(
        geography: &Geography,
        maps: [Map; 4],
        lapse_rate: f32,
        sea_level: f32,
    ) -> Self {
        let globe = geography.globe;
        let smooth = |map: Map| level_poles(globe, globe.blur(map, SMOOTHING * globe.step()));
        let (maps, cooling) = (maps.map(smooth), smooth(geography.cooling.clone()));
        let seasons = bordered(globe, |cell| maps.each_ref().map(|map| map[cell]));
        let runoff = bordered(globe, |cell| {
            [seasons_of(maps.each_ref().map(|map| map[cell]), cooling[cell]).runoff()]
        });
        Self { globe, seasons, runoff, lapse_rate, sea_level }
    }

    /// The seasons at `point`, where the ground is at `height`. Under the sea, they are those of its surface.
    pub fn at(&self, point: impl Into<[f64; 3]>, height: f32) -> Seasons {
        let values = self.interpolate(&self.seasons, self.place(point.into()));
        seasons_of(values, self.lapse_rate * max(height - self.sea_level, 0.0))
    }

    /// Calls `take` with the index of each point of `batch`, and its seasons at the sea's level. It has the bits of
    /// [`PlanetClimate::at`], and is about twice as fast.
    pub fn for_each_at_sea_level(&self, batch: Batch<'_, 3>, mut take: impl FnMut(usize, Seasons)) {
        self.read(&self.seasons, batch, |index, values| take(index, seasons_of(values, 0.0)));
    }

    /// The metres of water a year that the ground sheds into rivers: [`Seasons::runoff`], at the mean height of the
    /// country around. It needs no heights, and at sea it is what an island would shed.
    pub fn runoff(&self) -> impl NoiseFn<3> + '_ {
        Runoff(self)
    }

    #[inline(always)]
    fn read<const N: usize>(
        &self,
        cells: &[[f32; N]],
        batch: Batch<'_, 3>,
        mut take: impl FnMut(usize, [f32; N]),
    ) {
        let mut points = batch.iter();
        for start in (0..batch.len()).step_by(RUN) {
            let len = RUN.min(batch.len() - start);
            let (mut axes, mut places) = ([[0.0; RUN]; 3], [[0.0; RUN]; 2]);
            for (i, point) in (0..len).zip(&mut points) {
                [axes[0][i], axes[1][i], axes[2][i]] = point;
            }
            vectorised(
                #[inline(always)]
                || {
                    for i in 0..len {
                        [places[0][i], places[1][i]] = self.place(axes.each_ref().map(|a| a[i]));
                    }
                },
            );
            for (index, (&column, &row)) in
                (start..start + len).zip(places[0].iter().zip(&places[1]))
            {
                take(index, self.interpolate(cells, [column, row]));
            }
        }
    }

    /// The cells from the date line, and from the north pole. What is not a direction gets some place on the grid.
    #[inline(always)]
    fn place(&self, point: [f64; 3]) -> [f32; 2] {
        let [x, y, z] = [point[0] as f32, point[1] as f32, point[2] as f32];
        let (rows, per_radian) = (self.globe.rows as f32, self.globe.rows as f32 / PI);
        let from_pole = FRAC_PI_2 - atan2(y, sqrt(x * x + z * z));
        [
            clamp((atan2(x, z) + PI) * per_radian, 0.0, 2.0 * rows),
            clamp(from_pole * per_radian, 0.0, rows),
        ]
    }

    #[inline(always)]
    fn interpolate<const N: usize>(&self, cells: &[[f32; N]], place: [f32; 2]) -> [f32; N] {
        let (left, across) = spline_weights(place[0], self.globe.columns());
        let (top, down) = spline_weights(place[1], self.globe.rows);
        let mut sum = [0.0; N];
        for (row, weight) in down.into_iter().enumerate() {
            let three = &cells[(top + row) * (self.globe.columns() + 2) + left..][..3];
            for n in 0..N {
                sum[n] += weight
                    * (across[0] * three[0][n] + across[1] * three[1][n] + across[2] * three[2][n]);
            }
        }
        sum
    }
}

#[inline(always)]
fn seasons_of([january, july, january_rain, july_rain]: [f32; 4], cooling: f32) -> Seasons {
    let rain = [january_rain, july_rain].map(|rain| min(rain, 0.5 * MOST_PRECIPITATION));
    Seasons::new([january - cooling, july - cooling], rain)
}

/// Gives the row round each pole its mean.
fn level_poles(globe: Globe, mut map: Map) -> Map {
    for row in [0, globe.rows - 1] {
        let ring = &mut map[row * globe.columns()..][..globe.columns()];
        ring.fill(ring.iter().sum::<f32>() / ring.len() as f32);
    }
    map
}

/// The value of each cell, with a border. A polar row is level, so beyond the pole lies a copy of it.
fn bordered<T>(globe: Globe, value: impl Fn(usize) -> T) -> Vec<T> {
    let (rows, columns) = (globe.rows, globe.columns());
    let mut cells = Vec::with_capacity((rows + 2) * (columns + 2));
    for row in [0].into_iter().chain(0..rows).chain([rows - 1]) {
        let ring = [columns - 1].into_iter().chain(0..columns).chain([0]);
        cells.extend(ring.map(|column| value(row * columns + column)));
    }
    cells
}

/// The cell that holds `place`, out of `cells`, and the weights of the one before it, itself and the one after.
#[inline(always)]
fn spline_weights(place: f32, cells: usize) -> (usize, [f32; 3]) {
    let cell = (place as i32).min(cells as i32 - 1);
    (cell as usize, quadratic_weights(place - cell as f32))
}

/// The angle of `[x, y]` from the x axis, within 0.00012 radians. It has no branches, unlike libm's.
#[inline(always)]
fn atan2(y: f32, x: f32) -> f32 {
    /// Of an odd polynomial, fitted to the arctangent from 0 to 1. They sum to π/4, so the octants join.
    const TERMS: [f32; 4] = [0.999_21, -0.321_09, 0.145_92, -0.038_641_84];
    let (across, up) = (x.abs(), y.abs());
    let ratio = min(across, up) / max(max(across, up), f32::MIN_POSITIVE);
    let square = ratio * ratio;
    let angle = ratio * (TERMS[0] + square * (TERMS[1] + square * (TERMS[2] + square * TERMS[3])));
    let angle = if up > across { FRAC_PI_2 - angle } else { angle };
    let angle = if x < 0.0 { PI - angle } else { angle };
    if y < 0.0 { -angle } else { angle }
}

struct Runoff<'a>(&'a PlanetClimate);

impl NoiseFn<3> for Runoff<'_> {
    fn sample(&self, point: [f64; 3]) -> f32 {
        min(self.0.interpolate(&self.0.runoff, self.0.place(point))[0], MOST_RUNOFF)
    }

    fn fill(&self, batch: Batch<'_, 3>, out: &mut [f32]) {
        assert_eq!(out.len(), batch.len(), "the output needs one value for each position");
        self.0.read(&self.0.runoff, batch, |index, [metres]| out[index] = min(metres, MOST_RUNOFF));
    }

    fn bounds(&self) -> Interval {
        Interval::new(0.0, MOST_RUNOFF)
    }
}

impl fmt::Debug for PlanetClimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PlanetClimate").field("rows", &self.globe.rows).finish_non_exhaustive()
    }
}
