//! The trait of everything that scatters sites, and the boxes that it is asked about.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::array;
use core::ops::Range;
use cuesta_heightfield::{Context, Region};
use cuesta_noise_core::{Error, ErrorKind, Seed};

/// A chosen limit on the cells that one call may cover. Each holds about one site.
const MAX_CELLS: f64 = 1e8;
/// Further out than this many cells, an `f64` position is too coarse to keep a least distance.
const MAX_CELL_INDEX: f64 = 1e11;
/// Least distances are multiplied by this, so that they still hold once positions are rounded.
/// Within `MAX_CELL_INDEX`, an `f64` rounds by about 1e-5 of a cell at most.
pub(crate) const SAFETY_FACTOR: f64 = 1.0001;

/// The independent random streams of a site. Each number seeds a hash, so none may change.
pub(crate) enum SeedUse {
    Thinning = 0,
    CandidateThinning = 1,
    Pose = 2,
}

/// A fixed scatter of sites, which can be asked for a piece at a time.
pub trait Sampler<const D: usize>: Send + Sync {
    /// Appends the sites in the half-open `area`. Splitting the area yields the same set, though
    /// not in the same order.
    ///
    /// # Errors
    ///
    /// If the area is too large or too distant, or the work is cancelled. `out` may then have gained
    /// some of the sites.
    fn sites(
        &self,
        area: Aabb<D>,
        out: &mut Vec<Site<D>>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error>;
}

macro_rules! forward {
    ($pointer:ty) => {
        impl<S: Sampler<D> + ?Sized, const D: usize> Sampler<D> for $pointer {
            fn sites(
                &self,
                area: Aabb<D>,
                out: &mut Vec<Site<D>>,
                cx: &mut Context<'_>,
            ) -> Result<(), Error> {
                (**self).sites(area, out, cx)
            }
        }
    };
}

forward!(&S);
forward!(Box<S>);
#[cfg(target_has_atomic = "ptr")]
forward!(alloc::sync::Arc<S>);

/// A place where something may stand.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Site<const D: usize> {
    /// Where it is. In 2D that is `[x, z]`.
    pub position: [f64; D],
    /// Its own seed, the same however it is asked for.
    pub seed: Seed,
    /// Which group of a [`Mixture`](crate::Mixture) it is. Other samplers give 0.
    pub group: usize,
}

impl<const D: usize> Site<D> {
    /// A site of group 0.
    pub fn new(position: impl Into<[f64; D]>, seed: Seed) -> Self {
        Self { position: position.into(), seed, group: 0 }
    }

    /// Whether it is among the `share` of sites that a thinning keeps. The answer is random, and the
    /// same every time. NaN keeps none.
    #[inline]
    pub fn survives(&self, share: f32) -> bool {
        share >= 1.0
            || self.seed.indexed(SeedUse::Thinning as u64).stream().fraction() < f64::from(share)
    }
}

/// A half-open box: it holds `min` but not `max`, so boxes that touch share no point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb<const D: usize> {
    pub(crate) min: [f64; D],
    pub(crate) max: [f64; D],
}

impl<const D: usize> Aabb<D> {
    /// The box between two corners. It may be empty.
    ///
    /// # Errors
    ///
    /// If `max` is below `min` on some axis, or a number is not within ±1e15.
    pub fn new(min: impl Into<[f64; D]>, max: impl Into<[f64; D]>) -> Result<Self, Error> {
        let (min, max) = (min.into(), max.into());
        for a in 0..D {
            Error::check("max", max[a], Error::check("min", min[a], -1e15..=1e15)?..=1e15)?;
        }
        Ok(Self { min, max })
    }

    /// The lowest corner.
    pub fn min(&self) -> [f64; D] {
        self.min
    }

    /// The highest corner.
    pub fn max(&self) -> [f64; D] {
        self.max
    }

    /// Whether it holds `point`.
    pub fn contains(&self, point: impl Into<[f64; D]>) -> bool {
        let point = point.into();
        (0..D).all(|a| (self.min[a]..self.max[a]).contains(&point[a]))
    }

    pub(crate) fn padded(&self, margin: f64) -> Self {
        Self { min: self.min.map(|low| low - margin), max: self.max.map(|high| high + margin) }
    }

    /// The cells of side `size` that could hold a point of the box, allowing for rounding.
    pub(crate) fn cells(&self, size: f64) -> Result<[Range<i64>; D], Error> {
        let [low, high] = [(self.min, 1.0 - SAFETY_FACTOR), (self.max, SAFETY_FACTOR - 1.0)]
            .map(|(corner, nudge)| corner.map(|metres| libm::floor(metres / size + nudge)));
        let refuse = |allowed: core::fmt::Arguments<'_>| {
            Err(Error::new(
                ErrorKind::Limit,
                "area",
                format_args!("{:?} to {:?}", self.min, self.max),
                allowed,
            ))
        };
        if (0..D).map(|a| high[a] - low[a] + 1.0).product::<f64>() > MAX_CELLS {
            return refuse(format_args!(
                "room for at most {MAX_CELLS:e} sites; ask for it in parts"
            ));
        }
        if low.iter().chain(&high).any(|index| index.abs() > MAX_CELL_INDEX) {
            return refuse(format_args!(
                "one within {MAX_CELL_INDEX:e} times the sites' spacing of zero"
            ));
        }
        Ok(array::from_fn(|a| low[a] as i64..high[a] as i64 + 1))
    }
}

impl Aabb<2> {
    /// The ground between a region's first and last samples. Chunks' areas fit together exactly.
    pub fn spanned_by(region: Region) -> Self {
        Self {
            min: region.position([0, 0]),
            max: region.position(region.size().map(|side| side - 1)),
        }
    }
}

/// As [`Aabb::spanned_by`].
impl From<Region> for Aabb<2> {
    fn from(region: Region) -> Self {
        Self::spanned_by(region)
    }
}

pub(crate) fn check_distance(name: &str, metres: f64) -> Result<f64, Error> {
    Error::check(name, metres, 1e-6..=1e9)
}

/// Makes room for `more` of what an area holds, so that too large a one is an error and not an abort.
#[inline]
pub(crate) fn reserve<T>(out: &mut Vec<T>, more: usize) -> Result<(), Error> {
    out.try_reserve(more).map_err(|_| {
        let value = format_args!("large enough for over {} sites", out.len());
        Error::new(ErrorKind::Limit, "area", value, "one that fits in memory; ask for it in parts")
    })
}

/// Every cell of a box of cells, the first axis fastest.
pub(crate) fn each_cell<const D: usize>(cells: &[Range<i64>; D]) -> impl Iterator<Item = [i64; D]> {
    let first = (!cells.iter().any(Range::is_empty)).then(|| array::from_fn(|a| cells[a].start));
    core::iter::successors(first, move |cell: &[i64; D]| {
        let a = (0..D).find(|&a| cell[a] + 1 < cells[a].end)?;
        Some(array::from_fn(|b| if b < a { cells[b].start } else { cell[b] + i64::from(b == a) }))
    })
}

/// Cuts a box of cells into tiles of at most `side` by `side`, and says how many there are.
pub(crate) fn tiles(
    cells: [Range<i64>; 2],
    side: i64,
) -> (usize, impl Iterator<Item = [Range<i64>; 2]>) {
    let [xs, zs] = cells.map(|range| {
        range.clone().step_by(side as usize).map(move |start| start..range.end.min(start + side))
    });
    (
        xs.clone().count() * zs.clone().count(),
        zs.flat_map(move |z| xs.clone().map(move |x| [x, z.clone()])),
    )
}
