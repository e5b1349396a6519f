//! Where the craters of one octave of size are.
//!
//! Their centres are a Poisson process: each cell of a grid hashes its own number of them. There are c D⁻² craters
//! wider than D for each unit of area, so an octave from D to 2 D has 3/4 c D⁻², and a crater's diameter is
//! D / √(1 − 3/4 u) for an even draw u.
//!
//! A sphere has a grid on each face of a cube. A crater belongs to one face and may reach over its edges, so no face
//! shows. Cells differ in area, and the smaller ones drop a share of their craters to make up for it.

use super::bounds::Window;
use super::shape::Crater;
use crate::cube::{self, BULGE};
use cuesta_noise_core::Seed;
use cuesta_noise_core::math::clamp;
use glam::DVec3;

/// The most craters in a cell. The greatest mean is 6.5, with which this is never reached.
const MAX_COUNT: u32 = 48;

/// The craters from some diameter to twice that, within a range of ages.
#[derive(Debug)]
pub(super) struct Population {
    seed: u64,
    /// The octave's least diameter, and the least that is kept.
    diameters: [f64; 2],
    ages: [f32; 2],
    /// How far their rays reach, in radii, if they have any.
    pub(super) rays: Option<f32>,
    /// The sphere's, if there is one.
    radius: Option<f64>,
    /// The side of a cell: in metres on a plane, and in a face's coordinates, which run from 0 to 2 here, on a sphere.
    cell: f64,
    per_cell: f64,
    /// The first cell and the last, along either axis.
    first: i64,
    last: i64,
    /// The mean number in a cell, and the chance of none.
    mean: f32,
    empty: f32,
}

/// What a [`Population`] is made from.
pub(super) struct Octave {
    pub(super) diameters: [f64; 2],
    /// c above, for all ages together.
    pub(super) density: f64,
    pub(super) ages: [f32; 2],
    pub(super) rays: Option<f32>,
}

impl Population {
    pub(super) fn new(octave: Octave, radius: Option<f64>, seed: Seed) -> Self {
        let Octave { diameters, density, ages, rays } = octave;
        let per_area =
            0.75 * density * f64::from(ages[1] - ages[0]) / (diameters[0] * diameters[0]);
        // A cell is as wide as the largest crater with all that it throws out, so a point needs about four.
        let metres = 2.0 * diameters[0] * f64::from(rays.unwrap_or(Crater::REACH));
        let (cell, side, [first, last]) = match radius {
            None => (metres, metres, [i64::MIN, i64::MAX]),
            Some(radius) => {
                // Cells are largest in the middle of a face.
                let per_unit = radius / libm::sqrt(1.0 + BULGE);
                let cells = libm::ceil(2.0 * per_unit / metres);
                (2.0 / cells, 2.0 / cells * per_unit, [0, cells as i64 - 1])
            }
        };
        let mean = (per_area * side * side) as f32;
        Self {
            seed: seed.value(),
            diameters,
            ages,
            rays,
            radius,
            cell,
            per_cell: 1.0 / cell,
            first,
            last,
            mean,
            empty: libm::expf(-mean),
        }
    }

    /// The greatest diameter.
    pub(super) fn largest(&self) -> f64 {
        2.0 * self.diameters[0]
    }

    /// The first and the last cell of a window, along each axis.
    fn cells(&self, window: &Window) -> [[i64; 2]; 2] {
        let cell = |at: f64| {
            let cells = at * self.per_cell;
            // This rounds down, and unlike `floor` it is not a call on any target.
            clamp(cells as i64 - i64::from(cells < cells as i64 as f64), self.first, self.last)
        };
        let [[left, right], [top, bottom]] = window.ranges;
        [[cell(left), cell(right)], [cell(top), cell(bottom)]]
    }

    /// The number of cells that a window touches.
    pub(super) fn cells_in(&self, window: &Window) -> f64 {
        let [columns, rows] = self.cells(window).map(|[first, last]| (last - first + 1) as f64);
        columns * rows
    }

    /// Calls `visit` with each crater whose centre is in a window.
    pub(super) fn for_each(&self, window: &Window, mut visit: impl FnMut(Crater)) {
        let [columns, rows] = self.cells(window);
        for row in rows[0]..rows[1] + 1 {
            let row_seed = mix(self.seed ^ (row.cast_unsigned() << 3 | window.face as u64));
            for column in columns[0]..columns[1] + 1 {
                let mut draws =
                    Draws(row_seed.wrapping_add(column.cast_unsigned().wrapping_mul(APART)));
                for _ in 0..self.count(draws.three()[0]) {
                    let [right, below, keep] = draws.three();
                    let at = [
                        (column as f64 + f64::from(right)) * self.cell,
                        (row as f64 + f64::from(below)) * self.cell,
                    ];
                    if window.contains(at)
                        && let Some(crater) = self.crater(window.face, at, keep, Draws(!draws.0))
                    {
                        visit(crater);
                    }
                }
            }
        }
    }

    /// Inverts the Poisson distribution.
    fn count(&self, draw: f32) -> u32 {
        let (mut count, mut chance, mut left) = (0, self.empty, draw);
        while left >= chance && count < MAX_COUNT {
            (count, left) = (count + 1, left - chance);
            chance *= self.mean / count as f32;
        }
        count
    }

    /// The crater at a place of the grid, unless it is dropped. `keep` is an even draw.
    fn crater(&self, face: usize, at: [f64; 2], keep: f32, mut draws: Draws) -> Option<Crater> {
        let [size, age, _] = draws.three();
        let centre = match self.radius {
            None => DVec3::new(at[0], 0.0, at[1]),
            Some(radius) => {
                let (direction, area) = cube::direction_and_area(face, [at[0] - 1.0, at[1] - 1.0]);
                (f64::from(keep) < area).then_some(direction * radius)?
            }
        };
        let diameter = self.diameters[0] / libm::sqrt(1.0 - 0.75 * f64::from(size));
        (diameter >= self.diameters[1]).then(|| Crater {
            centre,
            radius: (0.5 * diameter) as f32,
            age: self.ages[0] + (self.ages[1] - self.ages[0]) * age,
            rays: self.rays.unwrap_or(0.0),
            hash: (draws.0 >> 32) as u32,
        })
    }
}

/// Arbitrary large odd numbers: between the states of neighbouring cells, and of one cell's draws.
const APART: u64 = 0xD1B5_4A32_D192_ED03;
const STEP: u64 = 0x9E37_79B9_7F4A_7C15;

/// SplitMix64 (Steele, Lea and Flood 2014). Starting a `Stream` would cost more than all else in a cell.
struct Draws(u64);

impl Draws {
    /// Three numbers from 0 to under 1, of 21 bits each.
    fn three(&mut self) -> [f32; 3] {
        self.0 = self.0.wrapping_add(STEP);
        let word = mix(self.0);
        let part = |shift: u32| ((word >> shift) as u32 & 0x1F_FFFF) as f32 / 2_097_152.0;
        [part(0), part(21), part(42)]
    }
}

fn mix(word: u64) -> u64 {
    let word = (word ^ (word >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ (word >> 31)
}
