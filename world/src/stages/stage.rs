//! What every stage of a world is, and what it is built from.

use super::roads::{Road, Settlements};
use crate::Error;
use crate::domain::Field;
use crate::erosion::{Cache, River, RiverPoint, Waters};
use crate::heightfield::{Context, Region};
use crate::layers::{Layers, Outputs};
use crate::noise::CubeTile;
use crate::scatter::Aabb;
use crate::spec::Output;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

/// One step in the shaping of the ground. It takes the fields of the stages before it, and gives fields.
///
/// Only `outputs` has to be written. The other methods are for a stage that works in tiles, or has rivers.
pub(crate) trait Stage: Send + Sync {
    /// The fields that it adds or replaces. If it gives a new ground and no new water, the water keeps its
    /// surface.
    fn outputs(self: Arc<Self>) -> Outputs;

    /// The metres beyond a point at which it reads earlier stages, whose work there is then prepared too.
    fn reach(&self) -> f64 {
        0.0
    }

    /// Whether ground that it lowers beside a river or a lake fills with water.
    fn pits_fill(&self) -> bool {
        false
    }

    /// How it is tiled, if it is computed on demand a tile at a time.
    fn tiling(&self) -> Option<Tiling> {
        None
    }

    /// The least footprint at which it may be asked for a grid of this `spacing`.
    fn least_footprint(&self, _spacing: f64) -> f64 {
        0.0
    }

    /// Does now, where it can be cancelled, the cached work that a region will need. A noise has no way to be
    /// cancelled, or to refuse.
    fn prepare(&self, _request: Request, _cx: &mut Context<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// The same for a patch of a planet.
    fn prepare_tile(
        &self,
        _tile: CubeTile,
        _footprint: f64,
        _cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// Fills the cache for all of `area`, or says that it does not fit.
    fn prefetch(
        &self,
        _area: Aabb<2>,
        _footprint: f64,
        _cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// The finest footprint, from `least` on, at which the cache has its tile for `position`.
    fn cached_footprint(&self, _position: [f64; 2], least: f64) -> Option<f64> {
        Some(least)
    }

    /// A height that its ground never passes, for a stage whose noise states no bounds.
    fn ceiling(&self) -> f32 {
        f32::INFINITY
    }

    /// The parts of its rivers that cross `region`.
    fn rivers_in(&self, region: Region, _footprint: f64) -> Result<Vec<River>, Error> {
        Ok(self.waters().map_or(Vec::new(), |waters| waters.rivers_in(region)))
    }

    /// The same for a patch of a planet.
    fn rivers_on(&self, _tile: CubeTile, _footprint: f64) -> Result<Vec<River>, Error> {
        Ok(Vec::new())
    }

    /// The point of its rivers that is nearest to `position`, within `radius` metres.
    fn nearest_river(
        &self,
        position: [f64; 2],
        radius: f64,
        _footprint: f64,
    ) -> Result<Option<RiverPoint>, Error> {
        self.waters().map_or(Ok(None), |waters| waters.nearest_river(position, radius))
    }

    /// The roads that a designer has drawn in it.
    fn drawn_roads(&self) -> &[Road] {
        &[]
    }

    /// Its sites and roads, if it has any.
    fn settlements(&self) -> Option<&dyn Settlements> {
        None
    }

    /// What the recipe's author should know of its drawn rivers and lakes.
    fn warnings(&self) -> Vec<String> {
        self.waters().into_iter().flat_map(Waters::warnings).map(String::from).collect()
    }

    /// All its rivers and lakes, if they can be listed.
    fn waters(&self) -> Option<&Waters> {
        None
    }
}

/// What it costs to jump about in a tiled stage.
#[derive(Clone, Copy)]
pub(crate) struct Tiling {
    /// The metres between the samples of its finest tiles.
    pub(crate) spacing: f64,
    /// The metres that a layer may read it away from the layer's own point, before neighbouring samples
    /// would each need a tile of their own.
    pub(crate) furthest_warp: Option<f64>,
}

/// A grid that is about to be computed.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub(crate) region: Region,
    pub(crate) footprint: f64,
    /// The metres around each sample that later stages read too.
    pub(crate) reach: f64,
}

impl Request {
    /// The ground that it reads.
    pub(crate) fn area(self) -> Result<Aabb<2>, Error> {
        padded(Aabb::spanned_by(self.region), self.reach)
    }
}

pub(crate) fn padded(area: Aabb<2>, metres: f64) -> Result<Aabb<2>, Error> {
    Aabb::new(area.min().map(|edge| edge - metres), area.max().map(|edge| edge + metres))
}

/// The world as far as it has been built.
pub(crate) struct Assembly<'r, 'a> {
    /// With the outputs so far.
    pub(crate) layers: &'r mut Layers<'a>,
    pub(crate) stages: Vec<Arc<dyn Stage>>,
    pub(crate) cache: &'r Cache,
    /// The metres between the samples that agents work on.
    pub(crate) map_spacing: f64,
    /// The layers of `[map]`, by their names on a patch.
    pub(crate) map_inputs: Vec<(&'static str, Field)>,
    /// A height that the ground so far never passes.
    pub(crate) ceiling: f32,
}

impl Assembly<'_, '_> {
    /// The ground so far.
    pub(crate) fn ground(&self) -> &Field {
        &self.layers.outputs[&Output::Ground]
    }
}

/// A stage, or none if the recipe leaves it out.
pub(crate) type Built = Result<Option<Arc<dyn Stage>>, Error>;

/// Builds a stage. With no `Context` this is a dry run: the recipe is checked, and no slow work is done.
pub(crate) type Build = fn(&mut Assembly<'_, '_>, Option<&mut Context<'_>>) -> Built;
