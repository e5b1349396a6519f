//! Finds the way for a road between two points.
//!
//! It is a least-cost path over a lattice, after Galin, Peytavie, Maréchal and Guérin, *Procedural Generation of Roads*
//! (2010). The steps, each in its own file, are to survey a corridor, search it, smooth the line, and fit its heights.

mod alignment;
mod corridor;
mod country;
mod levels;
mod lines;
mod moves;
mod search;

pub use country::Country;

use crate::profile::JUNCTION_TOLERANCE;
use crate::{Datum, Feature, arc};
use alloc::vec::Vec;
use corridor::Corridor;
use cuesta_noise_core::{Error, ErrorKind};
use levels::Levels;

/// The shares of the greatest grade that a route is planned at, in turn. The rest is spent on hairpins, which are steeper
/// than their legs, so a slope that needs many needs gentler legs. Tuned by eye.
const PLANNED: [f64; 3] = [0.85, 0.65, 0.35];
/// A cut or fill of more metres than this calls for the next share. Tuned by eye.
const DEEP_CUT: f64 = 6.0;
/// The metres of that which a gentler, and so longer, route must save. Tuned by eye.
const WORTHWHILE: f64 = 1.0;
/// Searches for each share, where a link between two roads proves too steep. Chosen to bound the work.
const JUNCTION_TRIES: usize = 4;
/// A step at a junction, in metres, that is too small to search again for. Tuned on networks of routes.
const SEAMLESS: f64 = 0.01;

/// The settings of a [`Route`].
///
/// ```
/// use cuesta_earthworks::noise::{NoiseFn, Perlin, Seed};
/// use cuesta_earthworks::{Country, Datum, Features, RouteParams, Shape};
///
/// let hills = Perlin::new(Seed::new(7), 900.0)?.fbm(6)?.scale(150.0);
/// let rivers = [Shape::path(Datum::PLANE, &[[400.0, -900.0], [550.0, 0.0], [450.0, 900.0]], 12.0)?];
/// let country = Country::new(Datum::PLANE, &hills).rivers(&rivers);
/// let route = RouteParams::default().max_grade(0.1).build(&country, [0.0, 0.0], [1000.0, 200.0])?;
/// assert_eq!(route.bridges().len(), 1);
///
/// let features = Features::new([route.to_feature(10.0)?], &hills)?;
/// let ground = features.over(&hills);
/// assert!((ground.sample(route.points()[20]) - route.heights()[20]).abs() < 0.01);
/// # Ok::<(), cuesta_earthworks::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct RouteParams {
    width: f64,
    max_grade: f64,
    step: f64,
    corridor: f64,
    longest_bridge: f64,
}

impl Default for RouteParams {
    fn default() -> Self {
        Self { width: 6.0, max_grade: 0.15, step: 10.0, corridor: 500.0, longest_bridge: 150.0 }
    }
}

impl RouteParams {
    /// The road's width: from 0.1 to 1,000 metres, and 6 by default.
    pub fn width(self, metres: f64) -> Self {
        Self { width: metres, ..self }
    }

    /// The greatest rise for each metre along the road's middle: from 0.001 to 1, and 0.15 by default.
    pub fn max_grade(self, grade: f64) -> Self {
        Self { max_grade: grade, ..self }
    }

    /// The distance between the nodes that are searched: from 1 to 1,000 metres, and 10 by default. A hairpin's radius
    /// is a little more than this. Half the step takes four times the work.
    pub fn step(self, metres: f64) -> Self {
        Self { step: metres, ..self }
    }

    /// How far the search goes to each side of the straight line, and beyond its ends: from 1 to 1e6 metres, and 500 by
    /// default. Nothing further than two steps beyond that is read of the ground.
    pub fn corridor(self, metres: f64) -> Self {
        Self { corridor: metres, ..self }
    }

    /// The longest bridge: from 0 to 1e4 metres, and 150 by default. One spans its river, the road's width, and 6 m.
    pub fn longest_bridge(self, metres: f64) -> Self {
        Self { longest_bridge: metres, ..self }
    }

    /// Finds the route, in one search as a rule, and twelve at most. It starts and finishes at the height of the ground, or of a road that is there.
    ///
    /// # Errors
    ///
    /// If a setting or a point is out of range, the points are under a step apart or in water, the ground is not finite,
    /// or the corridor has over 131,072 nodes or is longer than a sphere's radius. If there is no way within the corridor,
    /// or none that can climb and meet other roads at the grade, the error is a [`ErrorKind::Limit`] named `to`.
    pub fn build<const D: usize>(
        &self,
        country: &Country<'_, D>,
        from: impl Into<[f64; D]>,
        to: impl Into<[f64; D]>,
    ) -> Result<Route<D>, Error> {
        Error::check("width", self.width, 0.1..=1000.0)?;
        Error::check("max_grade", self.max_grade, 0.001..=1.0)?;
        Error::check("step", self.step, 1.0..=1000.0)?;
        Error::check("corridor", self.corridor, 1.0..=1e6)?;
        Error::check("longest_bridge", self.longest_bridge, 0.0..=1e4)?;
        let datum = country.datum;
        let ends =
            [datum.checked_place("from", from.into())?, datum.checked_place("to", to.into())?];

        let mut corridor = Corridor::new(*self, country, ends)?;
        let mut best = self.attempt(country, &mut corridor, PLANNED[0]);
        for planned in &PLANNED[1..] {
            let depth = best.as_ref().map_or(f64::INFINITY, |&(_, depth)| depth);
            if depth <= DEEP_CUT {
                break;
            }
            if let Ok(gentler) = self.attempt(country, &mut corridor, *planned)
                && gentler.1 < depth - WORTHWHILE
            {
                best = Ok(gentler);
            }
        }
        best.map(|(route, _)| route)
    }

    /// A route that is planned at a share of the greatest grade, and its deepest cut or fill.
    fn attempt<const D: usize>(
        &self,
        country: &Country<'_, D>,
        corridor: &mut Corridor<D>,
        planned: f64,
    ) -> Result<(Route<D>, f64), Error> {
        let datum = country.datum;
        let (mut best, mut least_miss) = (None, JUNCTION_TOLERANCE);
        for _ in 0..JUNCTION_TRIES {
            let Some((nodes, _)) = search::cheapest(corridor, planned) else {
                let allowed = "a wider `corridor`, or a greater `longest_bridge`";
                return Err(Error::new(ErrorKind::Limit, "to", "cut off by water", allowed));
            };
            let stations = arc::stations(datum, &alignment::align(corridor, &nodes), self.width)?;
            let bridges = levels::bridges(corridor, &stations);
            let Levels { heights, deepest, missed: (miss, station) } =
                levels::heights(corridor, country, &stations, &bridges)?;
            let place = stations[station];
            let route = Route {
                datum,
                points: stations.into_iter().map(|place| datum.point(place)).collect(),
                heights: heights.into_iter().map(|height| height as f32).collect(),
                bridges,
                width: self.width,
                max_grade: self.max_grade,
            };
            if miss < least_miss {
                (best, least_miss) = (Some((route, deepest)), miss);
            }
            if miss <= SEAMLESS {
                break;
            }
            corridor.discourage_junction(place);
        }
        let allowed = "a steeper `max_grade`, or fewer roads in its way";
        best.ok_or_else(|| {
            Error::new(ErrorKind::Limit, "to", "beyond roads whose heights it cannot meet", allowed)
        })
    }
}

/// The line of a road, with its heights and its bridges. [`RouteParams`] finds one.
///
/// It winds up slopes, keeps out of lakes, crosses rivers within 30° of square, and follows roads that are going its way.
/// Its heights always keep to the grade: where winding is not enough, it is cut and filled.
#[derive(Clone, Debug, PartialEq)]
pub struct Route<const D: usize> {
    datum: Datum<D>,
    points: Vec<[f64; D]>,
    heights: Vec<f32>,
    bridges: Vec<[usize; 2]>,
    width: f64,
    max_grade: f64,
}

impl<const D: usize> Route<D> {
    /// The road's middle, at most 4 m apart. On a sphere they lie at height zero.
    pub fn points(&self) -> &[[f64; D]] {
        &self.points
    }

    /// The road's height at each point.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// The indices of the first and last points of each bridge, in order.
    pub fn bridges(&self) -> &[[usize; 2]] {
        &self.bridges
    }

    /// The road's width, in metres.
    pub fn width(&self) -> f64 {
        self.width
    }

    /// The road as a feature, with banks that are `falloff` metres wide. It leaves the ground under its bridges alone.
    ///
    /// # Errors
    ///
    /// Unless `falloff` is from 0 to 1e6.
    pub fn to_feature<'a>(&self, falloff: f64) -> Result<Feature<'a, D>, Error> {
        let stations = self.points.iter().map(|&point| self.datum.place(point)).collect();
        let path = crate::Shape::along(self.datum, stations, self.width / 2.0);
        Feature::planned_road(path, &self.heights, &self.bridges, self.max_grade, falloff)
    }
}
