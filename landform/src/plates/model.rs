//! Evaluates the ground in runs of points, and sets the level of the sea.

use super::EARTH_RADIUS;
use super::atlas::Atlas;
use super::fields::FIELDS;
use super::surface::{Ground, HIGHEST, Inputs, LOWEST, OCTAVES, WAVELENGTHS};
use super::threshold::{bisect, quantile};
use crate::lanes::{vectorise, visibility};
use alloc::vec::Vec;
use cuesta_noise_core::math::{clamp, min};
use cuesta_noise_core::{Batch, Error, NoiseFn, Seed, Simplex};

/// The points that are worked on together. Their scratch takes 20 KiB of stack.
const RUN: usize = 128;
/// The points, evenly spread, at which land is counted. The share is then right to about 0.002.
const SURVEY: usize = 16_384;
/// The most kilometres that coasts are moved to get the share of land right.
const MAX_SHIFT: f32 = 250.0;
/// On a planet with no land or no sea, the metres by which the ground keeps clear of zero. With the relief there,
/// that leaves room for detail from -0.6 to 0.6.
const CLEARANCE: f32 = 40.0;

#[derive(Debug)]
pub(super) struct Model {
    atlas: Atlas<FIELDS>,
    octaves: Vec<Simplex<3>>,
    /// The kilometres on Earth that a metre on this planet stands for.
    to_earth: f64,
    /// The metres on this planet that a metre of height on Earth stands for.
    pub(super) vertical: f32,
    /// The kilometres by which every coast moves seaward, and the metres by which the sea then rises.
    shift: f32,
    flood: f32,
    /// What heights are kept within, on Earth.
    pub(super) limits: [f32; 2],
}

/// The inputs of a run of points, with a row for each quantity.
struct Run {
    fields: [[f32; RUN]; FIELDS],
    noise: [[f32; RUN]; OCTAVES],
    footprint: f32,
}

impl Run {
    const EMPTY: Self =
        Self { fields: [[0.0; RUN]; FIELDS], noise: [[0.0; RUN]; OCTAVES], footprint: 0.0 };

    #[inline(always)]
    fn inputs(&self, point: usize) -> Inputs {
        let mut inputs =
            Inputs { fields: [0.0; FIELDS], noise: [0.0; OCTAVES], footprint: self.footprint };
        for field in 0..FIELDS {
            inputs.fields[field] = self.fields[field][point];
        }
        for octave in 0..OCTAVES {
            inputs.noise[octave] = self.noise[octave][point];
        }
        inputs
    }
}

/// The ground at a run of points, with a row for each [`Output`].
pub(super) type Rows = [[f32; RUN]; 5];

#[derive(Clone, Copy, Debug)]
pub(super) enum Output {
    Height,
    Relief,
    Uplift,
    Hardness,
    Beds,
}

impl Model {
    pub(super) fn new(
        atlas: Atlas<FIELDS>,
        radius: f64,
        land: f32,
        seed: Seed,
    ) -> Result<Self, Error> {
        let octave =
            |(index, wavelength)| Simplex::new(seed.named("surface").indexed(index), wavelength);
        let to_earth = f64::from(EARTH_RADIUS) / radius;
        // Heights shrink more slowly than the planet, so that a small one still has hills to see.
        let root = libm::sqrt(min(1e-3 / to_earth, 1.0));
        let mut model = Self {
            atlas,
            octaves: (0..).zip(WAVELENGTHS).map(octave).collect::<Result<_, _>>()?,
            to_earth,
            vertical: (root * libm::sqrt(root)) as f32,
            shift: 0.0,
            flood: 0.0,
            limits: [LOWEST, HIGHEST],
        };
        match land {
            0.0 => model.limits[1] = -CLEARANCE,
            1.0 => model.limits[0] = CLEARANCE,
            _ => model.set_sea_level(land),
        }
        Ok(model)
    }

    /// Noise and islands change the share of land a little. Moving the coasts puts that right, and keeps the shelves
    /// at their depth. Only if there is next to no land or sea does the water have to rise or fall too.
    fn set_sea_level(&mut self, land: f32) {
        let mut runs = Vec::new();
        for first in (0..SURVEY).step_by(RUN) {
            let mut run = Run::EMPTY;
            let places: [_; RUN] = core::array::from_fn(|index| spiral(first + index));
            let [xs, ys, zs] = [0, 1, 2].map(|axis| places.map(|place| place[axis]));
            self.gather([&xs, &ys, &zs], 0.0, &mut run);
            runs.push(run);
        }
        let (mut heights, mut rows) = (Vec::with_capacity(SURVEY), [[0.0; RUN]; 5]);
        let mut survey = |model: &mut Self, shift: f32, heights: &mut Vec<f32>| {
            model.shift = shift;
            heights.clear();
            for run in &runs {
                model.shape(run, RUN, &mut rows);
                heights.extend(rows[Output::Height as usize]);
            }
        };
        let shift = bisect([-MAX_SHIFT, MAX_SHIFT], |shift| {
            survey(self, shift, &mut heights);
            (heights.iter().filter(|&&height| height > 0.0).count() as f32) < land * SURVEY as f32
        });
        survey(self, shift, &mut heights);
        if shift.abs() > 0.99 * MAX_SHIFT {
            self.flood = quantile(heights.into_iter(), 1.0 - land) / self.vertical;
        }
    }

    /// Calls `take` with the ground at each run of the points, and with that run's part of `out`.
    #[track_caller]
    pub(super) fn fill(
        &self,
        batch: Batch<'_, 3>,
        out: &mut [f32],
        take: impl Fn(&Rows, &mut [f32]),
    ) {
        assert_eq!(out.len(), batch.len(), "the output needs one value for each position");
        let (mut run, mut rows, mut places) = (Run::EMPTY, [[0.0; RUN]; 5], [[0.0; RUN]; 3]);
        let mut points = batch.iter();
        for out in out.chunks_mut(RUN) {
            let len = out.len();
            for (index, point) in (0..len).zip(&mut points) {
                for axis in 0..3 {
                    // The limit keeps all arithmetic finite, for a point far off the sphere.
                    places[axis][index] = clamp(point[axis] * self.to_earth, -1e9, 1e9);
                }
            }
            let [xs, ys, zs] = &places;
            self.gather(
                [&xs[..len], &ys[..len], &zs[..len]],
                batch.footprint() * self.to_earth,
                &mut run,
            );
            self.shape(&run, out.len(), &mut rows);
            take(&rows, out);
        }
    }

    /// Reads the fields and the noise. The places and the footprint are in kilometres on Earth.
    #[inline(never)]
    fn gather(&self, places: [&[f64]; 3], footprint: f64, run: &mut Run) {
        run.footprint = footprint as f32;
        for ((octave, wavelength), row) in self.octaves.iter().zip(WAVELENGTHS).zip(&mut run.noise)
        {
            let (visible, row) = (visibility(wavelength, footprint), &mut row[..places[0].len()]);
            if visible == 0.0 {
                row.fill(0.0);
                continue;
            }
            match places {
                // A list has a cost of its own, which is many times that of one point.
                [&[x], &[y], &[z]] => row[0] = octave.sample([x, y, z]),
                _ => octave.fill(Batch::lists(places), row),
            }
            if visible < 1.0 {
                row.iter_mut().for_each(|value| *value *= visible);
            }
        }
        vectorise!({ self.atlas.read(places, &mut run.fields) });
    }

    /// Shapes the first `len` points of a run.
    #[inline(never)]
    fn shape(&self, run: &Run, len: usize, rows: &mut Rows) {
        let Self { shift, flood, vertical, limits: [lowest, highest], .. } = *self;
        vectorise!({
            for point in 0..min(len, RUN) {
                let Ground { height, relief, uplift, hardness, beds } =
                    run.inputs(point).ground(shift);
                let height = clamp(height - flood, lowest, highest);
                // Relief shrinks towards the shore, or detail would riddle every coastal plain with ponds.
                let relief = min(relief, 14.0 + 1.25 * height.abs());
                rows[Output::Height as usize][point] = height * vertical;
                rows[Output::Relief as usize][point] = relief * vertical;
                rows[Output::Uplift as usize][point] = uplift;
                rows[Output::Hardness as usize][point] = hardness;
                rows[Output::Beds as usize][point] = beds;
            }
        });
    }
}

/// A point of the Fibonacci spiral, which gives each an equal area.
fn spiral(index: usize) -> [f64; 3] {
    /// 2³² over the golden ratio.
    const GOLDEN: u32 = 0x9E37_79B9;
    let y = 1.0 - (2 * index + 1) as f32 / SURVEY as f32;
    let turns = (index as u32).wrapping_mul(GOLDEN) as f32 / 4_294_967_296.0;
    let ((sin, cos), out) =
        (libm::sincosf(turns * core::f32::consts::TAU), libm::sqrtf(1.0 - y * y));
    [out * sin, y, out * cos].map(|part| f64::from(part * EARTH_RADIUS))
}
