//! Makes an area's tiles before they are read.

use super::cache::{Cache, Key};
use super::loader::TileLoader;
use super::view_tile::ViewTile;
use super::{EndlessRivers, Model};
use alloc::vec::Vec;
use cuesta_heightfield::Context;
use cuesta_noise_core::math::{max, min};
use cuesta_noise_core::{Error, ErrorKind};

/// The bytes that a view tile is expected to take. Measured: it is above the mean at full detail
/// with the default settings.
const VIEW_TILE_BYTES: usize = 160 << 10;
/// An area is made in blocks of this many view tiles along a side, which bounds the coarser tiles
/// that are held at once.
const BLOCK: i64 = 8;

impl EndlessRivers {
    /// Puts in `cache` all that the views read at `footprint`, from the corner `min` to `max`.
    ///
    /// Call it from a worker, ahead of need. With the `rayon` feature it uses every core. If all is
    /// cached already, it only marks that as needed, and allocates nothing.
    ///
    /// ```
    /// use cuesta_erosion::{Cache, EndlessRiversParams};
    /// use cuesta_heightfield::Context;
    /// use cuesta_noise_core::{ErrorKind, NoiseFn, Perlin, Seed};
    ///
    /// let (seed, cache, cx) = (Seed::new(7), Cache::new(64 << 20), &mut Context::new());
    /// let base = Perlin::new(seed, 9000.0)?.fbm(6)?.scale(300.0);
    /// let rivers = EndlessRiversParams::default().basin_size(5000.0).build(seed, base, None)?;
    ///
    /// rivers.prefetch([-500.0; 2], [500.0; 2], 0.0, &cache, cx)?;
    /// let too_large = rivers.prefetch([-1e5; 2], [1e5; 2], 0.0, &cache, cx);
    /// assert_eq!(too_large.unwrap_err().kind(), ErrorKind::Limit);
    /// # Ok::<(), cuesta_noise_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`ErrorKind::Invalid`] if a number is NaN, or `min` lies beyond `max`.
    /// - [`ErrorKind::Limit`] if the area would not fit in the cache. That is judged before any work,
    ///   from the usual size of a tile. Where rivers are far denser than usual, it is found later.
    /// - [`ErrorKind::Cancelled`] if `cx` is. Each thread stops after the tile that it is making,
    ///   which takes a few milliseconds, and finished tiles stay cached.
    pub fn prefetch(
        &self,
        min: [f64; 2],
        max: [f64; 2],
        footprint: f64,
        cache: &Cache,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        check(min, max, footprint)?;
        if let Some(area) = Area::new(self, [min, max], footprint)
            && cache.with(|store| area.keys().all(|key| store.touch(&key))) != Some(true)
        {
            check_count(area.count(1), cache)?;
            let blocks = area.blocks().map(|block| (&*self.0, block.keys().collect()));
            load(area.count(BLOCK) as usize, blocks, cache, cx)?;
        }
        cx.report(1.0)
    }
}

/// Makes `count` blocks of view tiles, each of which has one model.
pub(super) fn load<'a>(
    count: usize,
    blocks: impl Iterator<Item = (&'a Model, Vec<Key>)>,
    cache: &'a Cache,
    cx: &mut Context<'_>,
) -> Result<(), Error> {
    let (mut loader, mut tiles, mut bytes) = (None::<TileLoader<'a>>, Vec::new(), 0);
    for (number, (model, keys)) in blocks.enumerate() {
        loader.take_if(|loader| loader.model.owner != model.owner);
        let loader = loader.get_or_insert_with(|| TileLoader::new(model, cache));
        let [start, end] = [number, number + 1].map(|n| n as f32 / count as f32);
        let loaded = cx.stage(start..end, |cx| loader.load(&keys, cx))?;
        bytes += loaded.iter().map(|(_, bytes)| bytes).sum::<usize>();
        check_fit(bytes as f64, cache)?;
        tiles.extend(keys.into_iter().zip(loaded));
    }
    // In a tight cache, the ancestors of later blocks may have pushed out earlier view tiles.
    drop(loader);
    tiles.iter().for_each(|(key, (entry, bytes))| cache.put(*key, entry.clone(), *bytes));
    Ok(())
}

/// Checks that some view tiles of the usual size fit in the cache.
pub(super) fn check_count(view_tiles: f64, cache: &Cache) -> Result<(), Error> {
    check_fit(view_tiles * VIEW_TILE_BYTES as f64, cache)
}

fn check(min: [f64; 2], max: [f64; 2], footprint: f64) -> Result<(), Error> {
    for (name, corner) in [("min", min), ("max", max)] {
        if corner.iter().any(|metres| metres.is_nan()) {
            return Err(Error::invalid(name, format_args!("{corner:?}"), "a position with no NaN"));
        }
    }
    if min[0] > max[0] || min[1] > max[1] {
        let allowed = format_args!("at least `min`, {min:?}, along both axes");
        return Err(Error::invalid("max", format_args!("{max:?}"), allowed));
    }
    check_footprint(footprint)
}

pub(super) fn check_footprint(footprint: f64) -> Result<(), Error> {
    if footprint.is_nan() {
        return Err(Error::invalid("footprint", footprint, "a number of metres"));
    }
    Ok(())
}

fn check_fit(bytes: f64, cache: &Cache) -> Result<(), Error> {
    if bytes <= cache.capacity() as f64 {
        return Ok(());
    }
    let [needed, capacity] =
        [bytes, cache.capacity() as f64].map(|bytes| bytes / f64::from(1 << 20));
    let value = format_args!("about {needed:.1} MiB of tiles");
    let allowed = format_args!(
        "at most the {capacity:.1} MiB that the cache keeps; use a smaller area, a coarser footprint or a larger cache"
    );
    Err(Error::new(ErrorKind::Limit, "area", value, allowed))
}

/// A rectangle of view tiles.
#[derive(Clone, Copy)]
struct Area {
    first: Key,
    last: [i64; 2],
}

impl Area {
    /// There is none if `footprint` is so coarse that only the base is read.
    fn new(rivers: &EndlessRivers, corners: [[f64; 2]; 2], footprint: f64) -> Option<Self> {
        let (model, level) = (&rivers.0, ViewTile::level(&rivers.0, footprint)?);
        let cell = model.cell(max(level, 0));
        let [index, last] = corners.map(|corner| ViewTile::index(cell, ViewTile::bounded(corner)));
        Some(Self { first: ViewTile::key(model, level, index), last })
    }

    /// The number of squares of `side` view tiles that cover it.
    fn count(self, side: i64) -> f64 {
        (0..2).map(|a| ((self.last[a] - self.first.index[a]) / side + 1) as f64).product()
    }

    fn keys(self) -> impl Iterator<Item = Key> {
        self.corners(1)
    }

    fn blocks(self) -> impl Iterator<Item = Self> {
        let last = move |first: Key| [0, 1].map(|a| min(first.index[a] + BLOCK - 1, self.last[a]));
        self.corners(BLOCK).map(move |first| Self { first, last: last(first) })
    }

    /// The first view tile of each square of `side` of them.
    fn corners(self, side: i64) -> impl Iterator<Item = Key> {
        let along = move |a: usize| (self.first.index[a]..=self.last[a]).step_by(side as usize);
        along(1).flat_map(move |z| along(0).map(move |x| Key { index: [x, z], ..self.first }))
    }
}
