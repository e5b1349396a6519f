//! A route's settings and its country, with the rivers and roads of one neighbourhood indexed.

use super::{Country, Lines, RouteParams};
use crate::Datum;
use cuesta_noise_core::Error;
use glam::DVec3;

/// Metres between a road's edge and a river's, but on a bridge. Tuned by eye: room for an abutment.
const SETBACK: f64 = 4.0;

pub(crate) struct Setting<'a, const D: usize> {
    pub(super) datum: Datum<D>,
    pub(super) params: RouteParams,
    pub(super) country: &'a Country<'a, D>,
    pub(super) rivers: Lines,
    pub(super) roads: Lines,
}

impl<'a, const D: usize> Setting<'a, D> {
    /// For lines that keep within `reach` metres of `centre`.
    pub(crate) fn new(
        params: RouteParams,
        country: &'a Country<'a, D>,
        centre: DVec3,
        reach: f64,
    ) -> Result<Self, Error> {
        let datum = country.datum;
        if country.roads.iter().any(|road| road.datum != datum) {
            return Err(Error::invalid("roads", "on another sphere", "routes on this datum"));
        }
        let reach = reach + params.width + params.falloff;
        let rivers = country.river_lines(datum.project(centre), reach)?;
        let roads = Lines::of_roads(datum, country.roads.iter());
        Ok(Self { datum, params, country, rivers, roads })
    }
}

impl RouteParams {
    /// The metres between the road's middle and a river's edge, but on a bridge.
    pub(super) fn clearance(&self) -> f64 {
        self.width / 2.0 + SETBACK
    }
}
