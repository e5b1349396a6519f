//! Finds the way for a road between two points.
//!
//! It is a least-cost path over a lattice, after Galin, Peytavie, Maréchal and Guérin, *Procedural Generation of Roads*
//! (2010). The steps, each in its own file, are to survey a corridor, search it, smooth the line, fit its heights, and
//! size its banks. If the result has a fault, a toll is put on that place and the search is repeated.

mod alignment;
mod banks;
mod corridor;
mod country;
mod levels;
mod lines;
mod moves;
mod polyline;
mod search;
mod setting;

pub(crate) use corridor::lattice;
pub use country::Country;
pub(crate) use country::Sounding;
pub(crate) use levels::{Layout, lay_out, too_steep};
pub(crate) use lines::Lines;
pub use polyline::Route;
pub(crate) use setting::Setting;

use crate::arc;
use corridor::Corridor;
use cuesta_noise_core::math::min;
use cuesta_noise_core::{Error, ErrorKind};
use glam::DVec3;

/// The shares of the greatest grade that a route is planned at, in turn. The rest is spent on hairpins, which are steeper
/// than their legs, so a slope that needs many needs gentler legs. Tuned by eye.
const PLANNED: [f64; 3] = [0.85, 0.65, 0.35];
/// A cut or fill of more metres than this calls for the next share. Tuned by eye.
const DEEP_CUT: f64 = 6.0;
/// The metres of that which a gentler, and so longer, route must save. Tuned by eye.
const WORTHWHILE: f64 = 1.0;
/// A cut that is this many times `max_cut` is not worth a gentler try. Tuned on mountains: few such tries succeeded.
const HOPELESS: f64 = 3.0;
/// Searches for each share, where a route proves to have a fault. Chosen to bound the work.
const TRIES: usize = 4;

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
/// let features = Features::new([route.to_feature()], &hills)?;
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
    pub(crate) width: f64,
    pub(crate) max_grade: f64,
    pub(crate) max_cut: f64,
    pub(crate) falloff: f64,
    pub(crate) step: f64,
    corridor: f64,
    longest_bridge: f64,
}

impl Default for RouteParams {
    fn default() -> Self {
        Self {
            width: 6.0,
            max_grade: 0.15,
            max_cut: 12.0,
            falloff: 24.0,
            step: 15.0,
            corridor: 500.0,
            longest_bridge: 150.0,
        }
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

    /// The deepest cutting and the highest embankment, at the road's middle: from 0.1 to 1e4 metres, and 12 by default.
    pub fn max_cut(self, metres: f64) -> Self {
        Self { max_cut: metres, ..self }
    }

    /// The widest bank: from 1 to 1,000 metres, and 24 by default. Each is as wide as its cut or fill needs, and stops
    /// short of water. Beyond this, no bit of the ground changes.
    pub fn falloff(self, metres: f64) -> Self {
        Self { falloff: metres, ..self }
    }

    /// The distance between the nodes that are searched: from 1 to 1,000 metres, and 15 by default. A hairpin's radius
    /// is a little more than this. Half the step takes four times the work.
    pub fn step(self, metres: f64) -> Self {
        Self { step: metres, ..self }
    }

    /// How far the search goes to each side of the straight line, and beyond its ends: from 1 to 1e6 metres, and 500 by
    /// default. The ground is read no further out than two steps and a bank beyond that.
    pub fn corridor(self, metres: f64) -> Self {
        Self { corridor: metres, ..self }
    }

    /// The longest bridge: from 0 to 1e4 metres, and 150 by default. One spans its river, the road's width, and 8 m.
    pub fn longest_bridge(self, metres: f64) -> Self {
        Self { longest_bridge: metres, ..self }
    }

    /// Finds the route, in one search as a rule, and twelve at most. It starts and finishes at the height of the ground,
    /// or of a road that is there.
    ///
    /// # Errors
    ///
    /// If a setting or a point is out of range, the points are under a step apart or in water, the ground is not finite,
    /// or the corridor has over 131,072 nodes or is longer than a sphere's radius. If no way within the corridor keeps
    /// to the grade and to `max_cut`, the error is a [`ErrorKind::Limit`] named `to`.
    pub fn build<const D: usize>(
        &self,
        country: &Country<'_, D>,
        from: impl Into<[f64; D]>,
        to: impl Into<[f64; D]>,
    ) -> Result<Route<D>, Error> {
        self.check()?;
        let place = |name, point| country.datum.checked_place(name, point);
        self.find(country, [place("from", from.into())?, place("to", to.into())?])
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::check("width", self.width, 0.1..=1000.0)?;
        Error::check("max_grade", self.max_grade, 0.001..=1.0)?;
        Error::check("max_cut", self.max_cut, 0.1..=1e4)?;
        Error::check("falloff", self.falloff, 1.0..=1000.0)?;
        Error::check("step", self.step, 1.0..=1000.0)?;
        Error::check("corridor", self.corridor, 1.0..=1e6)?;
        Error::check("longest_bridge", self.longest_bridge, 0.0..=1e4).map(drop)
    }

    pub(crate) fn find<const D: usize>(
        &self,
        country: &Country<'_, D>,
        ends @ [from, to]: [DVec3; 2],
    ) -> Result<Route<D>, Error> {
        let (cell, size) = lattice(*self, (to - from).length())?;
        let reach = libm::hypot(size[0].into(), size[1].into()) * cell / 2.0;
        let setting = Setting::new(*self, country, from + (to - from) * 0.5, reach)?;
        let mut corridor = Corridor::new(&setting, ends)?;
        let mut best = attempt(&setting, &mut corridor, PLANNED[0])?;
        for planned in &PLANNED[1..] {
            let depth = best.as_ref().map_or(f64::INFINITY, |layout| layout.deepest);
            let is_hopeless = best.is_ok() && depth > HOPELESS * self.max_cut;
            if depth <= min(DEEP_CUT, self.max_cut) || is_hopeless {
                break;
            }
            if let Ok(gentler) = attempt(&setting, &mut corridor, *planned)?
                && (gentler.deepest < depth - WORTHWHILE
                    || gentler.deepest <= self.max_cut && depth > self.max_cut)
            {
                best = Ok(gentler);
            }
        }
        let Layout { route, deepest, .. } = best?;
        if deepest > self.max_cut {
            let value = format_args!("beyond {deepest:.1} m of cut or fill");
            let allowed = "a greater `max_cut`, `max_grade` or `corridor`";
            return Err(Error::new(ErrorKind::Limit, "to", value, allowed));
        }
        Ok(route)
    }
}

/// A route with no fault that is planned at a share of the greatest grade. The inner error says why there is none. The
/// outer one says that no other share will help.
fn attempt<const D: usize>(
    setting: &Setting<'_, D>,
    corridor: &mut Corridor<'_>,
    planned: f64,
) -> Result<Result<Layout<D>, Error>, Error> {
    let mut tries = 1..TRIES;
    loop {
        let Some((nodes, _)) = search::cheapest(corridor, planned, search::QUICK) else {
            let allowed = "a wider `corridor`, or a greater `longest_bridge`";
            return Err(Error::new(ErrorKind::Limit, "to", "cut off by water", allowed));
        };
        let line = alignment::align(corridor, &nodes);
        let stations = arc::stations(setting.datum, &line, setting.params.width)?;
        let layout = lay_out(setting, &stations, [None; 2])?;
        let Some((fault, station)) = layout.fault else { return Ok(Ok(layout)) };
        match (fault.reach(), tries.next()) {
            (Some(cells), Some(tried)) => corridor.discourage(stations[station], cells, tried == 1),
            _ => return Ok(Err(fault.error())),
        }
    }
}
