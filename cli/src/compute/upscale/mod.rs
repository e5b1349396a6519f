//! Enlarges a survey, and adds the gullies and rock that its spacing could not show.
//!
//! 1. The survey is interpolated, and lightly eroded on a lattice up to four times as fine: see `ravines`.
//! 2. Small gullies and outcrops are laid over that, at the final spacing.
//! 3. The difference from the survey is the detail. It is left out on water, and scaled down if its root mean
//!    square is more than is allowed.
//!
//! Every length follows the survey's own spacing, and every height its slopes.

mod ravines;

use cuesta::heightfield::{Context, Filter, Grid, GridMut, GridRef, Heightmap, Region};
use cuesta::landform::{GulliesParams, Hillside, OutcropsParams};
use cuesta::noise::{NoiseFn, Perlin};
use cuesta::{Error, Seed};
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The spacing of the surveys on which the sizes were tuned, in metres.
const TUNED_CELL: f64 = 30.0;

// These are tuned by eye.
/// Between the widest of the small gullies, in cells of the survey.
const GULLY_SPACING: f64 = 1.2;
const GULLY_STRENGTH: f32 = 0.4;
const OUTCROP_SIZE: f64 = 0.75;
const OUTCROP_STRENGTH: f32 = 0.5;
/// The rock's hardness varies over this many cells of the survey.
const ROCK_WAVELENGTH: f64 = 24.0;
const MEAN_HARDNESS: f32 = 0.4;
const HARDNESS_SPREAD: f32 = 1.2;
const MOST_HARDNESS: f32 = 0.85;
/// Outcrops fade in between these hardnesses. Their scree would bury the ravines of softer ground.
const CRAGGY: [f32; 2] = [0.3, 0.55];

/// The rows that a thread takes at a time. It affects only speed.
const BAND: usize = 64;
/// The share of the progress that erosion takes.
const EROSION_PROGRESS: f32 = 0.7;

pub(crate) struct Upscale {
    /// The metres between the survey's samples.
    pub(crate) cell: [f64; 2],
    /// The samples to make. Their cells start at the outer corner of the survey's first cell.
    pub(crate) region: Region,
    /// The most that the result may differ from the interpolated survey, as a root mean square in metres.
    pub(crate) within: f64,
    pub(crate) sea_level: Option<f32>,
    pub(crate) seed: Seed,
}

pub(crate) struct Upscaled {
    pub(crate) heights: Grid,
    /// From the interpolated survey, as a root mean square in metres.
    pub(crate) difference: f64,
}

impl Upscale {
    /// `given` is the survey, and `filled` the same with no holes. The result has the holes of `given`.
    pub(crate) fn run(
        &self,
        given: GridRef<'_>,
        filled: Grid,
        cx: &mut Context<'_>,
    ) -> Result<Upscaled, Error> {
        let mut heights = Grid::filled(self.region.size(), 0.0)?;
        let land = self.placed(self.land(filled.view())?, Filter::Bilinear)?;
        let survey = self.placed(filled, Filter::Monotone)?;
        let eroded = cx.stage(0.0..EROSION_PROGRESS, |cx| ravines::cut(self, &survey, cx))?;
        let ground = self.with_rock(&eroded)?;

        let detail = ground.add((&survey).scale(-1.0)).multiply(land);
        let sums = cx.stage(EROSION_PROGRESS..1.0, |cx| {
            self.each_band(&mut heights, cx, |region, mut band| {
                region.fill(&detail, region.spacing()[0], band.view_mut());
                self.cut_holes(given, region, band.view_mut());
                Ok(Squares::of(band.rows().flatten().copied()))
            })
        })?;
        let found = Squares::root_mean(&sums);
        let share = if found > self.within { self.within / found } else { 1.0 };

        let sums = cx.stage(1.0..1.0, |cx| {
            self.each_band(&mut heights, cx, |region, mut band| {
                let mut base = Grid::filled(region.size(), 0.0)?;
                region.fill(&survey, 0.0, base.view_mut());
                let samples = band.rows_mut().flatten().zip(base.rows().flatten());
                Ok(Squares::of(samples.map(|(height, &base)| {
                    let detail = self.keep_coast(base, *height * share as f32);
                    *height = base + detail;
                    detail
                })))
            })
        })?;
        Ok(Upscaled { heights, difference: Squares::root_mean(&sums) })
    }

    /// The side of a square with the area of a survey's cell.
    fn cell_side(&self) -> f64 {
        (self.cell[0] * self.cell[1]).sqrt()
    }

    /// A map of the survey's size, where it lies among the new samples.
    fn placed(&self, values: Grid, filter: Filter) -> Result<impl NoiseFn<2> + use<>, Error> {
        let region = Region::oblong([0, 0], values.size(), self.cell)?;
        let first = [0, 1].map(|a| (self.cell[a] - self.region.spacing()[a]) / 2.0);
        Heightmap::new(region, values)?.with_filter(filter).translate(first)
    }

    /// 0 on water, and 1 elsewhere. A survey shows a lake or the sea as exactly level ground.
    fn land(&self, survey: GridRef<'_>) -> Result<Grid, Error> {
        let [width, height] = survey.size();
        let near = |[x, z]: [usize; 2]| {
            let rows = z.saturating_sub(1)..(z + 2).min(height);
            rows.flat_map(move |z| (x.saturating_sub(1)..(x + 2).min(width)).map(move |x| [x, z]))
        };
        let mut land = Grid::filled(survey.size(), 1.0)?;
        for at in (0..height).flat_map(|z| (0..width).map(move |x| [x, z])) {
            if near(at).all(|other| survey[other] == survey[at]) {
                near(at).for_each(|other| land[other] = 0.0);
            }
        }
        Ok(land)
    }

    /// Soft ground gets ravines, and hard ground gets crags.
    fn hardness(&self) -> Result<impl NoiseFn<2> + use<>, Error> {
        let rock = Perlin::new(self.seed.named("rock"), ROCK_WAVELENGTH * self.cell_side())?;
        rock.fbm(2)?.scale(HARDNESS_SPREAD).offset(MEAN_HARDNESS).clamp(0.0, MOST_HARDNESS)
    }

    fn with_rock<'a>(&self, eroded: &'a Heightmap) -> Result<impl NoiseFn<2> + 'a, Error> {
        let gullies = GulliesParams::default()
            .spacing(clamped(GULLY_SPACING * self.cell_side(), [0.1, 1e5]))
            .strength(GULLY_STRENGTH)
            .build(self.seed.named("gullies"), Hillside::new(eroded))?;
        // Crags are about as large in any survey, but one that is fine shows its own.
        let ratio = self.cell_side() / TUNED_CELL;
        let size = if ratio < 1.0 { ratio } else { ratio.sqrt() };
        let [soft, hard] = CRAGGY;
        let mask = self.hardness()?.offset(-soft).scale(1.0 / (hard - soft)).clamp(0.0, 1.0)?;
        OutcropsParams::default()
            .size(clamped(size * OUTCROP_SIZE, [0.01, 100.0]))
            .strength(OUTCROP_STRENGTH)
            .build(self.seed.named("outcrops"), Hillside::new(gullies).guide(eroded).mask(mask))
    }

    /// Makes each sample NaN whose middle lies in a cell of the survey with no data.
    fn cut_holes(&self, given: GridRef<'_>, region: Region, mut band: GridMut<'_>) {
        let cell_of = |axis: usize, index: usize| {
            let metres = region.position([index; 2])[axis] + region.spacing()[axis] / 2.0;
            ((metres / self.cell[axis]) as usize).min(given.size()[axis] - 1)
        };
        for (z, row) in band.rows_mut().enumerate() {
            let cells = given.row(cell_of(1, z));
            for (x, value) in row.iter_mut().enumerate() {
                *value = if cells[cell_of(0, x)].is_nan() { f32::NAN } else { *value };
            }
        }
    }

    /// As much of the `detail` on a height of `base` as moves nothing in the sea, and takes no land into it.
    fn keep_coast(&self, base: f32, detail: f32) -> f32 {
        let Some(sea) = self.sea_level else { return detail };
        let room = if base > sea { base - sea } else { 0.0 };
        detail * room / (room + detail.abs() + f32::MIN_POSITIVE)
    }

    /// The results of `work` on each band of rows, from north to south.
    fn each_band<T: Send>(
        &self,
        heights: &mut Grid,
        cx: &Context<'_>,
        work: impl Fn(Region, GridMut<'_>) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let bands: Vec<_> = heights.view_mut().bands(BAND).enumerate().collect();
        let tally = Tally::of(bands.len());
        let run = |(index, band): (usize, GridMut<'_>)| {
            let result = work(self.region.window([0, index * BAND], band.size())?, band)?;
            tally.count_one(cx).map(|()| result)
        };
        bands.into_par_iter().map(run).collect()
    }
}

/// The sum of the squares of some values, and their count. NaNs are left out.
struct Squares {
    sum: f64,
    count: f64,
}

impl Squares {
    fn of(values: impl Iterator<Item = f32>) -> Self {
        let known = values.filter(|value| !value.is_nan()).map(f64::from);
        known.fold(Self { sum: 0.0, count: 0.0 }, |Self { sum, count }, value| Self {
            sum: sum + value * value,
            count: count + 1.0,
        })
    }

    fn root_mean(parts: &[Self]) -> f64 {
        let count: f64 = parts.iter().map(|part| part.count).sum();
        if count > 0.0 {
            (parts.iter().map(|part| part.sum).sum::<f64>() / count).sqrt()
        } else {
            0.0
        }
    }
}

/// Counts the pieces of work that threads have finished.
struct Tally {
    done: AtomicUsize,
    all: usize,
}

impl Tally {
    fn of(all: usize) -> Self {
        Self { done: AtomicUsize::new(0), all }
    }

    fn count_one(&self, cx: &Context<'_>) -> Result<(), Error> {
        cx.report((self.done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / self.all as f32)
    }
}

fn clamped(value: f64, [least, most]: [f64; 2]) -> f64 {
    if value < least {
        least
    } else if value > most {
        most
    } else {
        value
    }
}
