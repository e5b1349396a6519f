//! A part of a planet's surface, and the view tiles that show it.

use super::Planet;
use super::borders::STEEPEST_WARPED;
use super::chart::{east_and_south, unit};
use crate::clip::{corners, owns};
use crate::endless::view_tile::ViewTile;
use alloc::collections::BTreeSet;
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
    /// A square that reaches some metres each way from a position of the map.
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
    /// The square that reaches `radius` true metres each way from a position of the map, even at a pole.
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
    pub(super) fn view_tiles(&self, area: PlanetArea, level: i32) -> BTreeSet<(usize, [i64; 2])> {
        let (radius, cell) = (self.setting.radius, self.cell(level));
        let (size, mut found) = (area.size(radius), BTreeSet::new());
        // Each piece is its least and greatest shares of the area.
        let mut pieces = alloc::vec![[[0.0; 2], [1.0; 2]]];
        while let Some([low, high]) = pieces.pop() {
            let sides = [0, 1].map(|a| (high[a] - low[a]) * size[a]);
            let (middle, longer) =
                ([0, 1].map(|a| (low[a] + high[a]) / 2.0), usize::from(sides[1] > sides[0]));
            // Rivers keep over a cell from any border, so a piece that small has those of only one chart.
            let chart = (sides[longer] <= min(PIECE_CELLS * cell, radius / 4.0))
                .then(|| self.sole_owner(area.direction(radius, middle), sides[longer], cell))
                .flatten();
            let Some(chart) = chart else {
                let (mut first_end, mut second_start) = (high, low);
                (first_end[longer], second_start[longer]) = (middle[longer], middle[longer]);
                pieces.extend([[low, first_end], [second_start, high]]);
                continue;
            };
            let corners = [low, [low[0], high[1]], [high[0], low[1]], high]
                .map(|shares| self.charts[chart].project(area.direction(radius, shares)));
            // A piece's sides are curves on the chart.
            let bulge = sides[longer] * sides[longer] / radius + 1e-3;
            let along = |a: usize| corners.iter().map(move |corner| corner[a]);
            let first = ViewTile::index(cell, [0, 1].map(|a| along(a).fold(f64::MAX, min) - bulge));
            let last = ViewTile::index(cell, [0, 1].map(|a| along(a).fold(f64::MIN, max) + bulge));
            for z in first[1]..=last[1] {
                found.extend((first[0]..=last[0]).map(|x| (chart, [x, z])));
            }
        }
        found
    }

    /// The chart that has all the rivers of a square of `side` metres round a unit direction, if one does.
    fn sole_owner(&self, middle: DVec3, side: f64, cell: f64) -> Option<usize> {
        let sure = self.borders.sure_ownership(middle);
        if sure.clearance > side {
            return Some(sure.chart);
        }
        let own = self.borders.ownership(middle);
        (side <= cell || own.clearance > STEEPEST_WARPED * side).then_some(own.chart)
    }
}
