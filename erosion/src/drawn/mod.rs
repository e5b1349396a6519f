//! Rivers and lakes that a designer has drawn, and what every kind of erosion needs to know of them.
//!
//! A `course` is a river's line, cut into stations, and a `profile` gives those their heights. A `basin` is a
//! lake's shore and bed, and a `layout` has all of those. A `cone` shapes the land beside them. `endless::drawn` fits
//! them into endless rivers and planets, and `eroder::drawn` carves them into a bounded map.

mod basin;
mod cone;
mod course;
mod layout;
mod profile;

pub(crate) use basin::Basin;
pub(crate) use cone::{Cone, SIDES, STEEPEST_STREAM};
pub(crate) use course::Course;
pub(crate) use layout::{Layout, SNAP_CELLS, Shoreline};
pub(crate) use profile::Profile;

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use cuesta_noise_core::{Error, ErrorKind, NoiseFn};

/// The most rivers, and the most lakes. Chosen because each is compared with all the others.
const MOST_WATERS: usize = 1024;
/// The most points of a line or a shape. Chosen to bound its memory.
const MOST_POINTS: usize = 1 << 22;
/// The metres from the origin within which a point must lie. Derived: endless rivers end at twice this.
const FARTHEST: f64 = 1e12;

/// Rivers and lakes that are placed by hand, and that the rest of the drainage gives way to.
///
/// [`RiverMaps::drawn`](crate::RiverMaps::drawn) and [`Eroder::with_drawn`](crate::Eroder::with_drawn) take them. On a planet
/// they have three dimensions, and only the direction of a point counts.
///
/// ```
/// use cuesta_erosion::heightfield::Context;
/// use cuesta_erosion::noise::{NoiseFn, Perlin, Seed, from_fn};
/// use cuesta_erosion::{Cache, DrawnWaters, EndlessRiversParams, RiverMaps};
///
/// let round = from_fn(|[x, z]: [f64; 2]| ((x - 2000.0).hypot(z) - 300.0) as f32);
/// let drawn = DrawnWaters::default()
///     .river("brook", &[[0.0, 0.0], [2000.0, 0.0]], 12.0)?
///     .lake("tarn", &[[2000.0, 0.0]], round, 80.0, 9.0)?;
///
/// let seed = Seed::new(7);
/// let hills = Perlin::new(seed, 5000.0)?.fbm(7)?.scale(60.0).offset(110.0);
/// let (params, maps) = (EndlessRiversParams::v2().basin_size(4000.0), RiverMaps::default().drawn(drawn));
/// let rivers = params.build_with(seed, hills, None, maps, &mut Context::new())?;
///
/// let found = rivers.nearest_river([900.0, 0.0], 12.0, 0.0, &Cache::new(64 << 20))?;
/// assert!(found.is_some_and(|point| point.width >= 12.0));
/// # Ok::<(), cuesta_erosion::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct DrawnWaters<const D: usize = 2> {
    pub(crate) rivers: Vec<DrawnRiver<D>>,
    pub(crate) lakes: Vec<DrawnLake<D>>,
}

#[derive(Clone)]
pub(crate) struct DrawnRiver<const D: usize = 2> {
    pub(crate) name: String,
    pub(crate) line: Vec<[f64; D]>,
    /// At each point. They differ only where a planet's chart stretches them.
    pub(crate) widths: Vec<f32>,
}

#[derive(Clone)]
pub(crate) struct DrawnLake<const D: usize = 2> {
    pub(crate) name: String,
    pub(crate) points: Vec<[f64; D]>,
    pub(crate) distance: Arc<dyn NoiseFn<D>>,
    pub(crate) level: f32,
    pub(crate) depth: f32,
}

impl<const D: usize> DrawnWaters<D> {
    /// Adds a river that is at least `width` metres wide, and runs straight from each point of `path` to the next,
    /// from its source to its mouth. Errors and warnings call it by its `name`.
    ///
    /// Its water never rises, so it cuts through whatever does. It ends where it meets another drawn river, and
    /// passes through a drawn lake.
    ///
    /// # Errors
    ///
    /// If `width` is not from 0.5 to 100,000, a point is not within ±1e12, there are not from 2 to 4,194,304
    /// points, or there are over 1,024 rivers.
    pub fn river(mut self, name: &str, path: &[[f64; D]], width: f64) -> Result<Self, Error> {
        check_count(name, self.rivers.len(), "rivers")?;
        let within = |error: Error| error.within(name);
        let width = Error::check("width", width, 0.5..=1e5).map_err(within)? as f32;
        check_points("path", path, 2).map_err(within)?;
        let (line, widths) = (path.to_vec(), vec![width; path.len()]);
        self.rivers.push(DrawnRiver { name: name.into(), line, widths });
        Ok(self)
    }

    /// Adds a lake whose surface is at `level`, and whose middle is about `depth` metres deep.
    ///
    /// `distance` gives the metres to the edge of its shape, and is negative inside. `points` say where that shape
    /// is: they are a circle's centre, a strip's centre line or a polygon's corners. The water covers all of the
    /// shape, and its bays reach a little beyond.
    ///
    /// # Errors
    ///
    /// If `level` is not within ±1e7, `depth` is not from 0.1 to 10,000, a point is not within ±1e12, there are
    /// not from 1 to 4,194,304 points, or there are over 1,024 lakes.
    pub fn lake(
        mut self,
        name: &str,
        points: &[[f64; D]],
        distance: impl NoiseFn<D> + 'static,
        level: f32,
        depth: f32,
    ) -> Result<Self, Error> {
        check_count(name, self.lakes.len(), "lakes")?;
        let within = |error: Error| error.within(name);
        let level = Error::check("level", level, -1e7..=1e7).map_err(within)?;
        let depth = Error::check("depth", depth, 0.1..=1e4).map_err(within)?;
        check_points("points", points, 1).map_err(within)?;
        let (points, distance) = (points.to_vec(), Arc::new(distance));
        self.lakes.push(DrawnLake { name: name.into(), points, distance, level, depth });
        Ok(self)
    }

    /// The name of one of them, unless there are none.
    pub(crate) fn first_name(&self) -> Option<&str> {
        let rivers = self.rivers.iter().map(|river| &*river.name);
        rivers.chain(self.lakes.iter().map(|lake| &*lake.name)).next()
    }
}

fn check_count(name: &str, earlier: usize, what: &str) -> Result<(), Error> {
    if earlier < MOST_WATERS {
        return Ok(());
    }
    let allowed = format_args!("at most {MOST_WATERS} drawn {what}");
    Err(Error::new(ErrorKind::Limit, name, "one too many", allowed))
}

fn check_points<const D: usize>(
    name: &str,
    points: &[[f64; D]],
    least: usize,
) -> Result<(), Error> {
    if !(least..=MOST_POINTS).contains(&points.len()) {
        let (count, allowed) = (points.len(), format_args!("from {least} to {MOST_POINTS} points"));
        return Err(Error::invalid(name, format_args!("a list of {count}"), allowed));
    }
    let check = |&metres: &f64| Error::check(name, metres, -FARTHEST..=FARTHEST).map(drop);
    points.as_flattened().iter().try_for_each(check)
}

impl<const D: usize> fmt::Debug for DrawnWaters<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("DrawnWaters");
        fields.field("rivers", &self.rivers.len()).field("lakes", &self.lakes.len()).finish()
    }
}
