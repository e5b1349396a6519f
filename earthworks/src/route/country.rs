//! What a route has to cross.

use super::Route;
use super::lines::{Lines, Piece};
use crate::{Datum, Shape};
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::{Batch, Error, NoiseFn};
use glam::DVec3;

/// The ground that a route is found over, with its water and the roads that it already has.
#[derive(Clone, Debug)]
#[must_use]
pub struct Country<'a, const D: usize> {
    pub(super) datum: Datum<D>,
    ground: &'a dyn NoiseFn<D>,
    water: Option<&'a dyn NoiseFn<D>>,
    rivers: &'a [Shape<D>],
    roads: &'a [Route<D>],
}

impl<'a, const D: usize> Country<'a, D> {
    /// Dry ground with no roads. `ground` gives heights in metres.
    pub fn new(datum: Datum<D>, ground: &'a dyn NoiseFn<D>) -> Self {
        Self { datum, ground, water: None, rivers: &[], roads: &[] }
    }

    /// The depth of water, in metres. A route keeps out of where it is above zero, but to bridge one of the
    /// [`rivers`](Self::rivers). A pond that is narrower than the route's step may be missed.
    pub fn water(self, depth: &'a dyn NoiseFn<D>) -> Self {
        Self { water: Some(depth), ..self }
    }

    /// Paths as wide as their water, which a route crosses only on a bridge.
    pub fn rivers(self, rivers: &'a [Shape<D>]) -> Self {
        Self { rivers, ..self }
    }

    /// Roads that a route prefers to follow, and whose heights it takes where it meets them.
    pub fn roads(self, roads: &'a [Route<D>]) -> Self {
        Self { roads, ..self }
    }

    /// The heights of the ground and the depths of the water.
    pub(super) fn sound(&self, places: &[DVec3], footprint: f64) -> Result<[Vec<f64>; 2], Error> {
        let points: Vec<_> = places.iter().map(|&place| self.datum.point(place)).collect();
        let read = |name: &str, field: Option<&dyn NoiseFn<D>>| -> Result<Vec<f64>, Error> {
            let mut values = vec![0.0; points.len()];
            if let Some(field) = field {
                field.fill(Batch::points(&points).with_footprint(footprint), &mut values);
            }
            values.into_iter().map(|value| Error::check(name, value.into(), -1e9..=1e9)).collect()
        };
        Ok([read("ground", Some(self.ground))?, read("water", self.water)?])
    }

    pub(super) fn river_lines(&self) -> Result<Lines<D>, Error> {
        if self.rivers.iter().any(|river| river.is_polygon() || river.datum != self.datum) {
            return Err(Error::invalid(
                "rivers",
                "a polygon, or on another sphere",
                "paths on this datum",
            ));
        }
        let pieces = self.rivers.iter().flat_map(|river| {
            let half_width = river.radius;
            river.chain.windows(2).map(move |ends| Piece {
                ends: [ends[0], ends[1]],
                heights: [0.0; 2],
                half_width,
            })
        });
        Ok(Lines::new(self.datum, pieces))
    }

    pub(super) fn road_lines(&self) -> Result<Lines<D>, Error> {
        if self.roads.iter().any(|road| road.datum != self.datum) {
            return Err(Error::invalid("roads", "on another sphere", "routes on this datum"));
        }
        let pieces = self.roads.iter().flat_map(|road| {
            (1..road.points.len()).map(|end| Piece {
                ends: [end - 1, end].map(|at| self.datum.place(road.points[at])),
                heights: [end - 1, end].map(|at| road.heights[at].into()),
                half_width: road.width / 2.0,
            })
        });
        Ok(Lines::new(self.datum, pieces))
    }
}
