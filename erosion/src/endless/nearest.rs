//! The nearest river to a position.
//!
//! View tiles are searched in rings round the position. One that is further than the best reach so
//! far is never loaded.

use super::loader::TileLoader;
use super::polylines::Link;
use super::view_tile::ViewTile;
use super::{Cache, EndlessRivers, Model, channel};
use crate::RiverPoint;
use crate::river_point::{LinkEnd, Projection, check_search, distance_to_box};
use cuesta_noise_core::Error;
use cuesta_noise_core::math::max;

/// The greatest radius, in cells of the level that is searched. It bounds a search to about a
/// thousand view tiles.
pub(super) const MAX_RADIUS: f64 = 512.0;
/// A view tile lists the reaches that start in it, and this is how many cells they are taken to run
/// along each axis. An inherited reach is at most 1.6 cells long. A new stream's last reach can be
/// longer, and the longest measured was 2.2, so this is that with a margin.
const OVERHANG: f64 = 3.5;

impl EndlessRivers {
    /// The nearest point to `[x, z]` on the lines that [`EndlessRivers::rivers_in`] gives at
    /// `footprint`, if there is one within `radius` metres.
    ///
    /// Nothing is allocated while the cache holds the ground within the radius.
    ///
    /// # Errors
    ///
    /// If the position is not finite, or the radius is NaN, negative or too large for the footprint.
    /// It may be 512 cells at full detail, which is 16 km by default, and grows with the footprint.
    pub fn nearest_river(
        &self,
        position: impl Into<[f64; 2]>,
        radius: f64,
        footprint: f64,
        cache: &Cache,
    ) -> Result<Option<RiverPoint>, Error> {
        let (model, position) = (&*self.0, position.into());
        let level = ViewTile::level(model, footprint);
        let cell = model.cell(max(level.unwrap_or(model.coarsest), 0));
        check_search(position, radius, MAX_RADIUS * cell)?;
        Ok(level.and_then(|level| search(model, level, position, radius, cache)))
    }
}

pub(super) fn search(
    model: &Model,
    level: i32,
    position: [f64; 2],
    radius: f64,
    cache: &Cache,
) -> Option<RiverPoint> {
    let cell = model.cell(max(level, 0));
    let (mut loader, mut best) = (TileLoader::new(model, cache), None::<RiverPoint>);
    let holding = |shift: f64| {
        ViewTile::index(cell, ViewTile::bounded(position.map(|metres| metres + shift)))
    };
    let reach = radius + OVERHANG * cell;
    let [first, centre, last] = [-reach, 0.0, reach].map(holding);
    let rings = (0..2).map(|a| max(centre[a] - first[a], last[a] - centre[a])).fold(0, max);
    for index in (0..=rings).flat_map(|ring| square_ring(centre, ring)) {
        let within = best.map_or(radius, |best| best.distance);
        if distance_to_box(position, ViewTile::corners(cell, index)) <= within + OVERHANG * cell {
            let view_tile = loader.view_tile(level, index);
            best = nearest_in(&view_tile, model.sea, position, within).or(best);
        }
    }
    best
}

/// The indices that are `ring` steps from `centre`, along the axis on which they are further.
fn square_ring([x, z]: [i64; 2], ring: i64) -> impl Iterator<Item = [i64; 2]> {
    (-ring..=ring).flat_map(move |south| {
        let step = if south.abs() == ring { 1 } else { 2 * ring as usize };
        (-ring..=ring).step_by(step).map(move |east| [x + east, z + south])
    })
}

fn nearest_in(
    view_tile: &ViewTile,
    sea: f32,
    position: [f64; 2],
    mut within: f64,
) -> Option<RiverPoint> {
    let (mut best, overhang) = (None, OVERHANG * view_tile.cell);
    for reach in &view_tile.reaches {
        let is_near = |a: usize| (reach.upper.position[a] - position[a]).abs() <= within + overhang;
        if is_near(0)
            && is_near(1)
            && let Some(projection) = Projection::of(position, reach.line().0, within)
            && let Some(link) = Link::new(*reach, &view_tile.lakes, sea)
        {
            (within, best) = (projection.distance, Some((projection, link.reach)));
        }
    }
    let (projection, reach) = best?;
    let [above, below] = reach.still_water(&view_tile.lakes, sea);
    Some(projection.between([(reach.upper, above), (reach.lower, below)].map(|(end, still)| {
        LinkEnd {
            point: end.point(),
            width: end.width,
            discharge: end.discharge(),
            speed: channel::speed(&end, still),
        }
    })))
}
