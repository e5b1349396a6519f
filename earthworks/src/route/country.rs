//! What a route has to cross, and what sites are chosen on.

use super::Route;
use super::lines::{Lines, Piece};
use crate::height::bounded;
use crate::{Datum, Features, Shape, Site};
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use cuesta_noise_core::math::max;
use cuesta_noise_core::{Batch, Error, NoiseFn};
use glam::DVec3;

type RiversNear<'a, const D: usize> = dyn Fn([f64; D], f64) -> Result<Vec<Shape<D>>, Error> + 'a;
type Suitability<'a, const D: usize> =
    dyn Fn(usize, &[[f64; D]], &mut [f32]) -> Result<(), Error> + 'a;

/// The ground that a route is found over or a site is chosen on, with its water and the roads that it already has.
#[derive(Clone, Copy)]
#[must_use]
pub struct Country<'a, const D: usize> {
    pub(crate) datum: Datum<D>,
    ground: &'a dyn NoiseFn<D>,
    water: Option<&'a dyn NoiseFn<D>>,
    pub(crate) sea_level: f64,
    rivers: &'a [Shape<D>],
    rivers_near: Option<&'a RiversNear<'a, D>>,
    pub(crate) roads: &'a [Route<D>],
    features: Option<&'a Features<'a, D>>,
    pub(crate) suitability: Option<&'a Suitability<'a, D>>,
    /// The least and greatest corners of a bounded map.
    extent: Option<[[f64; 2]; 2]>,
    /// Sites whose level ground is laid over `ground`.
    pub(crate) sites: &'a [&'a Site<D>],
    /// A toll on each metre of road, as a function of the place, which stands for bogs and the like.
    pub(crate) soil: Option<&'a dyn NoiseFn<3>>,
    /// The metres by which a place is inside the land that a route may use.
    pub(crate) fence: Option<&'a dyn Fn(DVec3) -> f64>,
}

/// What lies at one place.
#[derive(Clone, Copy)]
pub(crate) struct Sounding {
    pub(crate) ground: f64,
    /// Of water, which is above zero where there is any.
    pub(crate) depth: f64,
}

impl<'a> Country<'a, 2> {
    /// Keeps roads and sites on a bounded map, between its least and greatest `[x, z]`.
    pub fn within(self, least: impl Into<[f64; 2]>, greatest: impl Into<[f64; 2]>) -> Self {
        Self { extent: Some([least.into(), greatest.into()]), ..self }
    }
}

impl<'a, const D: usize> Country<'a, D> {
    /// Dry ground with no roads. `ground` gives heights in metres.
    pub fn new(datum: Datum<D>, ground: &'a dyn NoiseFn<D>) -> Self {
        Self {
            datum,
            ground,
            water: None,
            sea_level: f64::NEG_INFINITY,
            rivers: &[],
            rivers_near: None,
            roads: &[],
            features: None,
            suitability: None,
            extent: None,
            sites: &[],
            soil: None,
            fence: None,
        }
    }

    /// The depth of water, in metres. A route keeps out of where it is above zero, but to bridge one of the
    /// [`rivers`](Self::rivers).
    pub fn water(self, depth: &'a dyn NoiseFn<D>) -> Self {
        Self { water: Some(depth), ..self }
    }

    /// The height of the sea. Ground below it is water too, and no cutting goes down to it.
    pub fn sea_level(self, metres: f32) -> Self {
        Self { sea_level: metres.into(), ..self }
    }

    /// Paths as wide as their water, which a route crosses only on a bridge.
    pub fn rivers(self, rivers: &'a [Shape<D>]) -> Self {
        Self { rivers, ..self }
    }

    /// More rivers, for a country that has too many to list. `near` gives at least those that come within some metres
    /// of a point.
    pub fn rivers_near(self, near: &'a RiversNear<'a, D>) -> Self {
        Self { rivers_near: Some(near), ..self }
    }

    /// Roads that a route prefers to follow, and whose heights it takes where it meets them. A
    /// [`Network`](crate::Network) ignores them.
    pub fn roads(self, roads: &'a [Route<D>]) -> Self {
        Self { roads, ..self }
    }

    /// Keeps routes and sites off the pads and holes among `features`, banks and all. Those should already be part of
    /// the ground.
    pub fn around(self, features: &'a Features<'a, D>) -> Self {
        Self { features: Some(features), ..self }
    }

    /// Where each kind of [`Site`] may lie. `judge` gets the index of a kind and some points, and writes a weight for
    /// each, such as that of the kind's biomes. A site needs over a half at its centre.
    pub fn suitability(self, judge: &'a Suitability<'a, D>) -> Self {
        Self { suitability: Some(judge), ..self }
    }

    /// Whether all within `margin` metres of `place` is on the map and inside the fence.
    pub(crate) fn allows(&self, place: DVec3, margin: f64) -> bool {
        let is_on = |[least, greatest]: [[f64; 2]; 2]| {
            (0..2).all(|a| least[a] + margin <= place[a] && place[a] <= greatest[a] - margin)
        };
        self.extent.is_none_or(is_on) && self.fence.is_none_or(|inside| inside(place) >= margin)
    }

    /// Whether no pad or hole is within `metres` of `place`.
    pub(crate) fn is_clear(&self, place: DVec3, metres: f64) -> bool {
        self.features.is_none_or(|features| !features.obstruct(place, metres))
    }

    /// The ground at some places, as samples `footprint` apart show it, and the water in full detail.
    pub(crate) fn sound(
        &self,
        places: impl Iterator<Item = DVec3>,
        footprint: f64,
    ) -> Result<Vec<Sounding>, Error> {
        let points: Vec<_> = places.map(|place| self.datum.point(place)).collect();
        let [mut heights, mut depths] = [vec![0.0; points.len()], vec![0.0; points.len()]];
        self.ground.fill(Batch::points(&points).with_footprint(footprint), &mut heights);
        if let Some(water) = self.water {
            water.fill(Batch::points(&points), &mut depths);
        }
        let sounding = |((height, depth), point): ((f32, f32), [f64; D])| {
            let mut height = bounded("ground", height)?;
            let (natural, depth) = (f64::from(height), f64::from(bounded("water", depth)?));
            self.sites.iter().for_each(|site| site.lay(self.datum.place(point), &mut height));
            Ok(Sounding { ground: height.into(), depth: max(self.sea_level - natural, depth) })
        };
        heights.into_iter().zip(depths).zip(points).map(sounding).collect()
    }

    /// The toll for the soil at each of some places.
    pub(super) fn soil_tolls(&self, places: impl Iterator<Item = DVec3>) -> Vec<f32> {
        let points: Vec<[f64; 3]> = places.map(Into::into).collect();
        let mut tolls = vec![0.0; points.len()];
        if let Some(soil) = self.soil {
            soil.fill(Batch::points(&points), &mut tolls);
        }
        tolls
    }

    /// At least the rivers within `reach` metres of `centre`.
    pub(crate) fn river_lines(&self, centre: DVec3, reach: f64) -> Result<Lines, Error> {
        let near = self.rivers_near.map(|near| near(self.datum.point(centre), reach));
        let near = near.transpose()?.unwrap_or_default();
        let rivers = self.rivers.iter().chain(&near);
        if rivers.clone().any(|river| river.is_polygon() || river.datum != self.datum) {
            let (value, allowed) = ("a polygon, or on another sphere", "paths on this datum");
            return Err(Error::invalid("rivers", value, allowed));
        }
        let pieces = rivers.flat_map(|river| {
            let half_width = river.radius;
            river.chain.windows(2).map(move |ends| Piece {
                ends: [ends[0], ends[1]],
                heights: [0.0; 2],
                half_width,
            })
        });
        Ok(Lines::new(self.datum, pieces))
    }
}

impl<const D: usize> fmt::Debug for Country<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Country").field("datum", &self.datum).finish_non_exhaustive()
    }
}
