//! A part of a planet's surface, and the view tiles that show it.

use super::Planet;
use super::chart::{east_and_south, unit};
use crate::clip::{corners, owns};
use crate::endless::view_tile::ViewTile;
use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;
use core::f64::consts::{FRAC_PI_2, PI, TAU};
use cuesta_heightfield::Region;
use cuesta_noise_core::math::{max, min};
use cuesta_noise_core::{CubeTile, direction_at, latitude_longitude};
use glam::DVec3;

/// An area is cut into pieces of at most this many cells, which is half a view tile.
const PIECE_CELLS: f64 = 16.0;

/// A part of a planet. A [`Region`] of its map converts to one, and so does a [`CubeTile`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlanetArea(Shape);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    /// Its north-west and south-east corners on the map.
    Map([[f64; 2]; 2]),
    Tile(CubeTile),
    /// A circle of some metres round a position of the map. Its tiles are those of the square that holds it.
    Around([f64; 2], f64),
}

impl From<Region> for PlanetArea {
    fn from(region: Region) -> Self {
        Self(Shape::Map(corners(region)))
    }
}

impl From<CubeTile> for PlanetArea {
    fn from(tile: CubeTile) -> Self {
        Self(Shape::Tile(tile))
    }
}

impl PlanetArea {
    /// The ground within `radius` true metres of a position of the map, even at a pole. A prefetch makes the whole
    /// square round that circle.
    pub fn around(position: impl Into<[f64; 2]>, radius: f64) -> Self {
        Self(Shape::Around(position.into(), radius))
    }

    /// Its sides in metres, at their longest. What covers the planet more than once counts only once.
    pub(super) fn size(self, radius: f64) -> [f64; 2] {
        let sides = match self.0 {
            Shape::Map([low, high]) => [high[0] - low[0], high[1] - low[1]],
            Shape::Tile(tile) => [libm::scalbn(FRAC_PI_2 * radius, -(tile.level() as i32)); 2],
            Shape::Around(_, reach) => [2.0 * reach; 2],
        };
        sides.map(|side| min(TAU * radius, side))
    }

    /// Whether all its numbers are finite, and its size is not negative.
    pub(super) fn is_valid(self) -> bool {
        match self.0 {
            Shape::Around([x, z], reach) => x.is_finite() && z.is_finite() && reach >= 0.0,
            Shape::Map(_) | Shape::Tile(_) => true,
        }
    }

    /// The unit direction at a share of the way along each of its sides.
    fn direction(self, radius: f64, shares: [f64; 2]) -> DVec3 {
        let size = self.size(radius);
        match self.0 {
            Shape::Map([low, _]) => {
                direction_of(radius, [0, 1].map(|a| low[a] + shares[a] * size[a]))
            }
            Shape::Tile(tile) => tile.direction(shares).into(),
            Shape::Around(position, _) => {
                let [x, z] = [0, 1].map(|a| (shares[a] - 0.5) * size[a] / radius);
                let (up, angle) = (direction_of(radius, position), libm::hypot(x, z));
                let ([east, south], (sin, cos)) = (east_and_south(up), libm::sincos(angle));
                unit(up * cos + (east * x + south * z) * (sin / max(angle, 1e-300)))
            }
        }
    }

    /// Whether a unit direction lies in it. Of areas that tile the planet, exactly one has each.
    pub(super) fn contains(self, radius: f64, direction: DVec3) -> bool {
        match self.0 {
            Shape::Map(corners) => {
                let [x, z] = self.position_of(radius, direction);
                // A map of the whole planet has even what rounding puts on its far edge.
                let is_whole = self.size(radius)[0] >= TAU * radius * (1.0 - 1e-12);
                owns(corners, [if is_whole { corners[0][0] } else { x }, z])
            }
            Shape::Tile(tile) => tile.contains(direction),
            Shape::Around(position, reach) => {
                angle_between(direction, direction_of(radius, position)) * radius <= reach
            }
        }
    }

    /// Where a unit direction lies on the map. The map repeats from west to east, and this is the place
    /// that is nearest to the middle of a region.
    pub(super) fn position_of(self, radius: f64, direction: DVec3) -> [f64; 2] {
        let [latitude, longitude] = latitude_longitude(direction);
        let middle = match self.0 {
            Shape::Map([low, high]) => (low[0] + high[0]) / 2.0 / radius,
            Shape::Around([x, _], _) => x / radius,
            Shape::Tile(_) => 0.0,
        };
        let turns = if (middle - longitude).abs() > PI {
            libm::round((middle - longitude) / TAU)
        } else {
            0.0
        };
        [(longitude + turns * TAU) * radius, -latitude * radius]
    }
}

/// The unit direction of a position of the map.
pub(super) fn direction_of(radius: f64, [x, z]: [f64; 2]) -> DVec3 {
    direction_at(-z / radius, x / radius).into()
}

/// In radians, between unit directions.
pub(super) fn angle_between(a: DVec3, b: DVec3) -> f64 {
    libm::atan2(a.cross(b).length(), a.dot(b))
}

impl Planet {
    /// About how many view tiles of a level show an area.
    pub(super) fn count_view_tiles(&self, area: PlanetArea, level: i32) -> f64 {
        let side = 2.0 * PIECE_CELLS * self.cell(level);
        area.size(self.setting.radius).iter().map(|metres| metres / side + 1.0).product()
    }

    /// The chart and index of each view tile of a level that may have rivers in an area.
    ///
    /// The area is halved again and again, until each piece has the rivers of only one chart. Rivers keep over a cell
    /// from any border, so that holds at the latest when a piece is a cell across.
    pub(super) fn view_tiles(&self, area: PlanetArea, level: i32) -> BTreeSet<(usize, [i64; 2])> {
        let (radius, cell) = (self.setting.radius, self.cell(level));
        // The corners of the pieces that are left, and the size that they all have, as shares of the area.
        let (mut pieces, mut size, mut found) = (vec![[0.0; 2]], [1.0; 2], BTreeSet::new());
        while !pieces.is_empty() {
            let sides = [0, 1].map(|a| size[a] * area.size(radius)[a]);
            let longer = usize::from(sides[1] > sides[0]);
            let at = |piece: &[f64; 2], shares: [f64; 2]| {
                area.direction(radius, [0, 1].map(|a| piece[a] + shares[a] * size[a]))
            };
            let side = sides[longer];
            if side <= min(PIECE_CELLS * cell, radius / 4.0) {
                let middles: Vec<DVec3> = pieces.iter().map(|piece| at(piece, [0.5; 2])).collect();
                let mut owners = self.borders.ownerships_of_all(&middles).into_iter().zip(middles);
                pieces.retain(|piece| {
                    let (own, middle) = owners.next().expect("each piece has an owner");
                    let chart = &self.charts[own.chart];
                    let bounds = if side <= cell {
                        bounding_box(&[chart.project(middle)], 0.75 * side * chart.scale(middle))
                    } else if self.borders.is_clear(own, side) {
                        let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
                        // A piece's sides are curves on the chart.
                        bounding_box(
                            &corners.map(|it| chart.project(at(piece, it))),
                            side * side / radius,
                        )
                    } else {
                        return true;
                    };
                    let [first, last] = bounds.map(|corner| ViewTile::index(cell, corner));
                    for z in first[1]..=last[1] {
                        found.extend((first[0]..=last[0]).map(|x| (own.chart, [x, z])));
                    }
                    false
                });
            }
            size[longer] /= 2.0;
            for index in 0..pieces.len() {
                let mut other_half = pieces[index];
                other_half[longer] += size[longer];
                pieces.push(other_half);
            }
        }
        found
    }
}

/// The least and the greatest corner of a box that reaches `margin` metres past some positions.
fn bounding_box(positions: &[[f64; 2]], margin: f64) -> [[f64; 2]; 2] {
    let along = |a: usize| positions.iter().map(move |position| position[a]);
    // A millimetre more covers rounding.
    let margin = margin + 1e-3;
    [
        [0, 1].map(|a| along(a).fold(f64::MAX, min) - margin),
        [0, 1].map(|a| along(a).fold(f64::MIN, max) + margin),
    ]
}
