//! The grid on which a planet's climate is solved, and the filters that work on it.
//!
//! Cells are equal in latitude and longitude. Rows run from north to south and columns east from the date
//! line, and values stand at the cells' centres, so none lies on a pole. Every length is in degrees of arc,
//! which is why the climate does not depend on the planet's radius.

use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::math::{lerp, max};

/// Cells narrow to nothing at a pole, so they count as at least this share of their width on the equator.
/// That keeps the ratio of the terms in each equation within the precision of an `f32`.
const LEAST_WIDTH: f32 = 0.05;

/// A value for each cell, row by row.
pub(super) type Map = Vec<f32>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Globe {
    pub(super) rows: usize,
}

impl Globe {
    pub(super) fn columns(self) -> usize {
        2 * self.rows
    }

    pub(super) fn cells(self) -> usize {
        self.rows * self.columns()
    }

    /// The degrees from one row to the next.
    pub(super) fn step(self) -> f32 {
        180.0 / self.rows as f32
    }

    /// Degrees north, at the centres of a row.
    pub(super) fn latitude(self, row: usize) -> f32 {
        90.0 - (row as f32 + 0.5) * self.step()
    }

    /// Degrees east, at the centres of a column.
    pub(super) fn longitude(self, column: usize) -> f32 {
        (column as f32 + 0.5) * self.step() - 180.0
    }

    /// The degrees of arc from one cell to the next along the parallel at `latitude`.
    pub(super) fn width(self, latitude: f32) -> f32 {
        self.step() * max(libm::cosf(latitude.to_radians()), LEAST_WIDTH)
    }

    /// The map whose values are `value(latitude, cell)`.
    pub(super) fn map(self, value: impl Fn(f32, usize) -> f32) -> Map {
        self.map_by_row(|latitude| latitude, |&latitude, cell| value(latitude, cell))
    }

    /// The same, where what depends only on the latitude is computed once for each row.
    pub(super) fn map_by_row<R>(
        self,
        of_row: impl Fn(f32) -> R,
        value: impl Fn(&R, usize) -> f32,
    ) -> Map {
        let mut map = Vec::with_capacity(self.cells());
        for row in 0..self.rows {
            let (shared, first) = (of_row(self.latitude(row)), row * self.columns());
            map.extend((first..first + self.columns()).map(|cell| value(&shared, cell)));
        }
        map
    }

    /// How much `map` rises for each degree of arc to the east, and to the north.
    pub(super) fn gradient(self, map: &[f32]) -> [Map; 2] {
        let columns = self.columns();
        let [mut east, mut north] = [0; 2].map(|_| Vec::with_capacity(self.cells()));
        let line = |row: usize| &map[row * columns..][..columns];
        for row in 0..self.rows {
            let (here, per_width) = (line(row), 0.5 / self.width(self.latitude(row)));
            let [before, after] = [columns - 1, 1].map(|shift| here[shift..].iter().chain(here));
            east.extend(after.zip(before).take(columns).map(|(a, b)| (a - b) * per_width));
            let (above, below) = (line(row.saturating_sub(1)), line((row + 1).min(self.rows - 1)));
            north.extend(above.iter().zip(below).map(|(a, b)| (a - b) * (0.5 / self.step())));
        }
        [east, north]
    }

    /// Averages each cell with those around it, whose weights fall by a factor of e every `reach` degrees.
    pub(super) fn blur(self, map: Map, reach: f32) -> Map {
        let mut map = self.blur_along_meridians(map, reach);
        for (row, line) in map.chunks_mut(self.columns()).enumerate() {
            let kept = self.kept_along(row, reach);
            smear(line, kept);
            line.reverse();
            smear(line, kept);
            line.reverse();
        }
        map
    }

    /// Adds the means to the north and to the south, which treats both poles alike.
    fn blur_along_meridians(self, mut map: Map, reach: f32) -> Map {
        let (columns, kept) = (self.columns(), libm::expf(-self.step() / reach));
        let mut from_north = map.clone();
        for cell in columns..self.cells() {
            from_north[cell] = lerp(map[cell], from_north[cell - columns], kept);
        }
        let mut from_south = map[self.cells() - columns..].to_vec();
        for (line, from_north) in map.chunks_mut(columns).zip(from_north.chunks(columns)).rev() {
            for ((value, south), north) in line.iter_mut().zip(&mut from_south).zip(from_north) {
                *south = lerp(*value, *south, kept);
                // Both means include the cell itself.
                *value = (north + *south - (1.0 - kept) * *value) / (1.0 + kept);
            }
        }
        map
    }

    /// The mean of `map` to the west of each cell, and to its east, with weights as for [`Globe::blur`].
    pub(super) fn either_side(self, map: &[f32], reach: f32) -> [Map; 2] {
        let (mut west, mut east) = (map.to_vec(), map.to_vec());
        let lines = west.chunks_mut(self.columns()).zip(east.chunks_mut(self.columns()));
        for (row, (west, east)) in lines.enumerate() {
            smear(west, self.kept_along(row, reach));
            east.reverse();
            smear(east, self.kept_along(row, reach));
            east.reverse();
        }
        [west, east]
    }

    /// The share of a weight that is left after one cell along a row.
    fn kept_along(self, row: usize, reach: f32) -> f32 {
        libm::expf(-self.width(self.latitude(row)) / reach)
    }

    pub(super) fn filled(self, value: f32) -> Map {
        vec![value; self.cells()]
    }
}

/// Replaces each value of a ring by a mean of it and all before it, each weighing `kept` times the next.
fn smear(ring: &mut [f32], kept: f32) {
    // One lap from nothing misses only what earlier laps would have left, which is a geometric series.
    let lap = ring.iter().fold(0.0, |mean, &value| lerp(value, mean, kept));
    let mut mean = lap / (1.0 - libm::powf(kept, ring.len() as f32));
    for value in ring {
        mean = lerp(*value, mean, kept);
        *value = mean;
    }
}

/// A Gaussian that is 1 at `centre`, and 1/e at `width` either side.
pub(super) fn bell(at: f32, centre: f32, width: f32) -> f32 {
    let off = (at - centre) / width;
    // Its far tail would be subnormal, and so slow to multiply by.
    if off * off < 30.0 { libm::expf(-off * off) } else { 0.0 }
}
