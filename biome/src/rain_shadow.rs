//! The rain that a steady wind brings to flat worlds, bounded or endless: more ahead of a ridge, and less behind it.
//!
//! ```text
//! rain = (1 + 2 rise / (rise + barrier / 2)) × exp(-shelter / barrier)
//! ```
//!
//! - `rise` is how much higher the ground just downwind is than that just upwind. Air starts to climb before it
//!   reaches a slope, so the foot of the slope is wet too.
//! - `shelter` is the most by which any ground upwind, within the reach, stands above this place. Air that has been
//!   that high has left its water there. Distant ground counts for less, as the air takes up water again.
//!
//! The form is tuned by eye. Both terms are found on a lattice that is turned to the wind, with 24 cells to the reach,
//! so that the nodes along a line share their samples of the ground. A quadratic B-spline joins the nodes. A node
//! depends only on the ground around it, so pieces made apart fit together.
//!
//! A batch that lies within one cell reads the ground at 155 points, whatever its size. That is also the most that any
//! one point costs.

use crate::spline::quadratic_weights;
use core::ops::Range;
use cuesta_noise_core::math::{clamp, lerp, max, min, ramp};
use cuesta_noise_core::{Batch, Error, Interval, NoiseFn};

/// The cells upwind that can shelter a node.
const UPWIND: usize = 24;
/// The cells either side of a node, along the wind, whose heights give its rise.
const AHEAD: usize = 4;
/// The most that a rise multiplies the rain by.
const WETTEST: f32 = 3.0;
/// The shadows fade away as the footprint grows between these numbers of cells. Samples further apart would each need
/// nodes of their own.
const FADE: [f32; 2] = [2.0, 4.0];
/// The most samples of the ground that are held at once, on the stack.
const WINDOW: usize = 3072;
/// The side of the blocks that a grid is cut into.
const SIDE: usize = 16;
/// The points that are worked on together.
const RUN: usize = SIDE * SIDE;

/// How much rain falls at each place, where level ground has 1. It runs from near 0 in a deep shadow to 3.
/// [`RainShadowParams`] builds it.
///
/// Ground that is NaN counts as the lowest. The rain is 1 everywhere at footprints over a sixth of the reach. It does not allocate, and takes 32 KiB of stack.
///
/// ```
/// use cuesta_biome::RainShadowParams;
/// use cuesta_biome::noise::{NoiseFn, from_fn};
///
/// // A ridge 2 km high runs north and south, and the wind blows east.
/// let ridge = from_fn(|[x, _]: [f64; 2]| (2000.0 - 0.2 * x.abs()).max(0.0) as f32);
/// let rain = RainShadowParams::default().build(ridge, None)?;
/// assert!(rain.sample([-10_000.0, 0.0]) > 5.0 * rain.sample([10_000.0, 0.0]));
/// # Ok::<(), cuesta_biome::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RainShadow<N> {
    ground: N,
    /// The sea's level, or else the lowest number.
    floor: f32,
    /// The unit `[x, z]` along which the wind blows.
    wind: [f64; 2],
    /// The metres between nodes.
    cell: f64,
    /// The wind, in cells a metre.
    per_metre: [f64; 2],
    barrier: f32,
}

/// The settings of a [`RainShadow`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct RainShadowParams {
    /// In degrees.
    direction: f64,
    reach: f64,
    barrier: f32,
}

impl Default for RainShadowParams {
    fn default() -> Self {
        Self { direction: 0.0, reach: 60_000.0, barrier: 1000.0 }
    }
}

impl RainShadowParams {
    /// Where the wind blows to, in radians within a whole turn of 0. The default, 0, is east, and a quarter turn is
    /// south.
    pub fn direction(self, radians: f64) -> Self {
        Self { direction: radians.to_degrees(), ..self }
    }

    /// The metres that a shadow stretches downwind, from 1 to 1e8: 60,000 by default. A ridge has to be about a tenth
    /// of this wide to cast a full one.
    pub fn reach(self, reach: f64) -> Self {
        Self { reach, ..self }
    }

    /// The height of a ridge that leaves its lee 1/e of the rain, from 0.01 to 1e6 m: 1,000 by default.
    pub fn barrier(self, barrier: f32) -> Self {
        Self { barrier, ..self }
    }

    /// The rain over `ground`. The wind blows over the sea's surface, if there is a `sea_level`.
    ///
    /// # Errors
    ///
    /// If a setting is out of its range, or the sea's level is not within ±1e15.
    pub fn build<N: NoiseFn<2>>(
        self,
        ground: N,
        sea_level: Option<f32>,
    ) -> Result<RainShadow<N>, Error> {
        let degrees = Error::check_degrees("direction", self.direction, -360.0..=360.0)?;
        let (south, east) = libm::sincos(degrees.to_radians());
        let cell = Error::check("reach", self.reach, 1.0..=1e8)? / UPWIND as f64;
        Ok(RainShadow {
            ground,
            floor: Error::check("sea_level", sea_level.unwrap_or(-1e15), -1e15..=1e15)?,
            wind: [east, south],
            cell,
            per_metre: [east / cell, south / cell],
            barrier: Error::check("barrier", self.barrier, 0.01..=1e6)?,
        })
    }
}

/// A rectangle of the lattice's cells, from the first to the last: along the wind, and across it.
#[derive(Clone, Copy)]
struct Cells([i64; 2], [i64; 2]);

impl Cells {
    /// Those that hold `places`, of which there is at least one.
    fn around(places: impl Iterator<Item = [f64; 2]>) -> Self {
        let (mut low, mut high) = ([f64::MAX; 2], [f64::MIN; 2]);
        for place in places {
            for a in 0..2 {
                (low[a], high[a]) = (min(low[a], place[a]), max(high[a], place[a]));
            }
        }
        Self(low.map(floor), high.map(floor))
    }

    fn contains(self, other: Self) -> bool {
        (0..2).all(|a| self.0[a] <= other.0[a] && other.1[a] <= self.1[a])
    }

    /// How many samples of the ground they need along each axis, if those fit in a window. The spline needs one more
    /// node on every side, and a node needs the ground upwind, ahead and to each side.
    fn samples(self) -> Option<[usize; 2]> {
        let side = |a: usize| usize::try_from(self.1[a] - self.0[a]).ok().filter(|&n| n < WINDOW);
        let size = [side(0)? + 3 + UPWIND + AHEAD, side(1)? + 3 + 2];
        (size[0] * size[1] <= WINDOW).then_some(size)
    }
}

/// `place` is within ±1e15.
#[inline(always)]
fn floor(place: f64) -> i64 {
    let whole = place as i64;
    whole - i64::from(whole as f64 > place)
}

/// The nodes of some cells.
struct Window {
    cells: Cells,
    /// Line by line, from the node before the first cell's on each axis.
    rain: [f32; WINDOW],
    stride: usize,
}

impl Window {
    /// Fills `out` for `places`, which lie in its cells. Neighbours are mostly in one cell, whose nodes are then
    /// fetched once.
    fn fill(&self, mut places: &[[f64; 2]], mut out: &mut [f32]) {
        while let Some(first) = places.first() {
            let cell = first.map(floor);
            let [x, z] = cell.map(|whole| whole as f64);
            let is_inside =
                |at: &&[f64; 2]| (x..x + 1.0).contains(&at[0]) & (z..z + 1.0).contains(&at[1]);
            let len = places.iter().take_while(is_inside).count();
            let [column, line] = [0, 1].map(|a| (cell[a] - self.cells.0[a]) as usize);
            let nodes = [0, 1, 2]
                .map(|n| [0, 1, 2].map(|m| self.rain[(line + n) * self.stride + column + m]));
            for (rain, place) in out.iter_mut().zip(&places[..len]) {
                let along = quadratic_weights((place[0] - x) as f32);
                let across = quadratic_weights((place[1] - z) as f32);
                let dot = |a: [f32; 3], b: [f32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
                let lines = [dot(along, nodes[0]), dot(along, nodes[1]), dot(along, nodes[2])];
                *rain = min(dot(across, lines), WETTEST);
            }
            (places, out) = (&places[len..], &mut out[len..]);
        }
    }
}

impl<N: NoiseFn<2>> RainShadow<N> {
    /// A position in cells, along the wind and across it.
    #[inline(always)]
    fn place(&self, [x, z]: [f64; 2]) -> [f64; 2] {
        let [east, south] = self.per_metre;
        [x * east + z * south, z * east - x * south].map(|cells| clamp(cells, -1e15, 1e15))
    }

    /// The cells that a batch covers. A grid is judged by its corners, which misses some if its axes are not
    /// sorted, but that only costs time.
    fn cells_of(&self, batch: Batch<'_, 2>) -> Cells {
        let around = |batch: Batch<'_, 2>| Cells::around(batch.iter().map(|at| self.place(at)));
        match batch.axes().map(|axes| axes.map(|axis| [axis[0], axis[axis.len() - 1]])) {
            Some([xs, zs]) => around(Batch::grid([&xs, &zs])),
            None => around(batch),
        }
    }

    /// Fills `out` for `places`, and moves the window if they lie outside it.
    fn fill_run(&self, places: &[[f64; 2]], window: &mut Window, out: &mut [f32]) {
        let cells = Cells::around(places.iter().copied());
        if !window.cells.contains(cells) && !self.load(cells, window) {
            // One place always fits, so this ends.
            let (first, second) = out.split_at_mut(places.len() / 2);
            self.fill_run(&places[..first.len()], window, first);
            return self.fill_run(&places[first.len()..], window, second);
        }
        window.fill(places, out);
    }

    /// Makes `window` hold `cells`, if they fit.
    #[inline(never)]
    fn load(&self, cells: Cells, window: &mut Window) -> bool {
        let Some([stride, lines]) = cells.samples() else { return false };
        let mut heights = [0.0; WINDOW];
        let heights = &mut heights[..stride * lines];
        self.read_ground([cells.0[0] - 1 - UPWIND as i64, cells.0[1] - 2], stride, heights);
        for line in 0..lines - 2 {
            // The wind wavers, so a line of nodes feels its neighbours' ground too.
            let (ground, beside) = heights[line * stride..].split_at_mut(stride);
            for (i, height) in ground.iter_mut().enumerate() {
                *height = 0.5 * beside[i] + 0.25 * (*height + beside[stride + i]);
            }
            let nodes = window.rain[line * stride..].iter_mut();
            for (rain, profile) in nodes.zip(ground.windows(UPWIND + 1 + AHEAD)) {
                *rain = self.node(profile);
            }
        }
        (window.cells, window.stride) = (cells, stride);
        true
    }

    /// The heights at the centres of the cells from `first` on, in lines of `stride`.
    fn read_ground(&self, first: [i64; 2], stride: usize, heights: &mut [f32]) {
        let ([east, south], mut points) = (self.wind, [[0.0; 2]; RUN]);
        for (start, heights) in (0..).step_by(RUN).zip(heights.chunks_mut(RUN)) {
            let points = &mut points[..heights.len()];
            for (index, point) in (start..).zip(points.iter_mut()) {
                let [along, across] = [(first[0], index % stride), (first[1], index / stride)]
                    .map(|(first, past)| ((first + past as i64) as f64 + 0.5) * self.cell);
                *point = [along * east - across * south, along * south + across * east];
            }
            self.ground.fill(Batch::points(points).with_footprint(0.5 * self.cell), heights);
            heights.iter_mut().for_each(|height| *height = clamp(*height, self.floor, 1e15));
        }
    }

    /// The rain at a node, from the ground along the wind: `UPWIND` samples, its own, and `AHEAD` more.
    fn node(&self, profile: &[f32]) -> f32 {
        let here = profile[UPWIND];
        let shelter = (1..=UPWIND).fold(0.0, |most, back| {
            let far = back as f32 / (UPWIND + 1) as f32;
            max(most, (profile[UPWIND - back] - here) * (1.0 - far * far))
        });
        let rises = (1..=AHEAD).map(|apart| profile[UPWIND + apart] - profile[UPWIND - apart]);
        let rise = max(rises.sum::<f32>() / AHEAD as f32, 0.0);
        lerp(1.0, WETTEST, rise / (rise + 0.5 * self.barrier)) * libm::expf(-shelter / self.barrier)
    }

    /// A grid goes in square blocks, whose points share far more nodes than those of a row do.
    fn fill_grid(&self, [xs, zs]: [&[f64]; 2], window: &mut Window, out: &mut [f32]) {
        let blocks = |len: usize| (0..len).step_by(SIDE).map(move |at| at..len.min(at + SIDE));
        let (mut places, mut rain) = ([[0.0; 2]; RUN], [0.0; RUN]);
        let mut fill_block = |columns: Range<usize>, rows: Range<usize>| {
            let (width, len) = (columns.len(), columns.len() * rows.len());
            for (places, &z) in places.chunks_mut(width).zip(&zs[rows.clone()]) {
                for (place, &x) in places.iter_mut().zip(&xs[columns.clone()]) {
                    *place = self.place([x, z]);
                }
            }
            self.fill_run(&places[..len], window, &mut rain[..len]);
            for (row, rain) in rows.zip(rain.chunks(width)) {
                out[row * xs.len()..][columns.clone()].copy_from_slice(rain);
            }
        };
        for rows in blocks(zs.len()) {
            blocks(xs.len()).for_each(|columns| fill_block(columns, rows.clone()));
        }
    }

    fn fill_list(&self, batch: Batch<'_, 2>, window: &mut Window, out: &mut [f32]) {
        let (mut points, mut places) = (batch.iter(), [[0.0; 2]; RUN]);
        for out in out.chunks_mut(RUN) {
            let places = &mut places[..out.len()];
            places.iter_mut().zip(&mut points).for_each(|(place, at)| *place = self.place(at));
            self.fill_run(places, window, out);
        }
    }
}

impl<N: NoiseFn<2>> NoiseFn<2> for RainShadow<N> {
    fn sample(&self, point: [f64; 2]) -> f32 {
        let mut rain = [0.0];
        self.fill(Batch::points(&[point]), &mut rain);
        rain[0]
    }

    fn fill(&self, batch: Batch<'_, 2>, out: &mut [f32]) {
        assert_eq!(out.len(), batch.len(), "the output needs one value for each position");
        let faded = ramp((batch.footprint() / self.cell) as f32, FADE[0], FADE[1]);
        if faded == 1.0 || out.is_empty() {
            return out.fill(1.0);
        }
        let mut window = Window { cells: Cells([0; 2], [-1; 2]), rain: [0.0; WINDOW], stride: 0 };
        // If the whole batch fits in one window, as a chunk does, the ground is read only once.
        self.load(self.cells_of(batch), &mut window);
        match batch.axes() {
            Some(axes) => self.fill_grid(axes, &mut window, out),
            None => self.fill_list(batch, &mut window, out),
        }
        if faded > 0.0 {
            out.iter_mut().for_each(|rain| *rain = lerp(*rain, 1.0, faded));
        }
    }

    fn bounds(&self) -> Interval {
        Interval::new(0.0, WETTEST)
    }
}
