//! Endless Poisson-disk sampling: which candidates enter the contest, and which winners are kept.

use crate::candidates::{Contest, each_bit};
use crate::sampler::{SLACK, check_distance, distance_squared, tiles};
use crate::{Aabb, Sampler, Site};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;
use cuesta_heightfield::Context;
use cuesta_noise_core::{Batch, Error, NoiseFn, Seed};

/// Cells along a tile's side. Larger tiles waste less on their halo, but leave the cache.
const TILE: i64 = 96;
/// A cell's side over the least distance. Just over `SLACK`, so that rivals are in adjacent cells.
const CELL: f64 = 1.001;
/// The halo and the search for rivals both grow with this ratio of distances.
const MAX_RATIO: f64 = 16.0;

type Field<'a> = Box<dyn NoiseFn<2> + 'a>;

/// An endless [`Sampler`] whose sites keep a least distance, across chunks too. [`PoissonParams`]
/// builds it.
///
/// Discs of that diameter cover about 46% of the ground. Each call also works through a border seven
/// distances wide, so areas under about 30 distances across are wasteful.
///
/// ```
/// use cuesta_heightfield::Context;
/// use cuesta_noise_core::{NoiseFn, Perlin, Seed};
/// use cuesta_scatter::{Aabb, PoissonParams, Sampler};
///
/// let seed = Seed::new(7);
/// let groves = Perlin::new(seed.named("groves"), 150.0)?.scale(3.0);
/// let oaks = PoissonParams::default().density(groves).build(seed, 8.0)?;
///
/// let mut sites = Vec::new();
/// oaks.sites(Aabb::new([-256.0, 0.0], [0.0, 256.0])?, &mut Context::new(), &mut sites)?;
/// # Ok::<(), cuesta_noise_core::Error>(())
/// ```
pub struct Poisson<'a> {
    seed: Seed,
    pub(crate) distance: f64,
    /// The largest distance that `params.distances` may give.
    widest: f64,
    pub(crate) clearance: f64,
    params: PoissonParams<'a>,
}

/// The settings of [`Poisson`].
#[derive(Default)]
#[must_use]
pub struct PoissonParams<'a> {
    density: Option<Field<'a>>,
    distances: Option<(Field<'a>, f64)>,
    clearance: Option<f64>,
}

impl<'a> PoissonParams<'a> {
    /// The share of sites to keep, from 0 to 1, at each point. Where it is 0 or less, or NaN, no site
    /// competes for room, so those beside that ground crowd right up to it. Use that for biomes.
    pub fn density(self, density: impl NoiseFn<2> + 'a) -> Self {
        Self { density: Some(Box::new(density)), ..self }
    }

    /// A least distance for each point, kept between the sampler's own distance and `widest`, which
    /// may be up to 16 times that. Two sites are at least the larger of their distances apart.
    pub fn distances(self, distances: impl NoiseFn<2> + 'a, widest: f64) -> Self {
        Self { distances: Some((Box::new(distances), widest)), ..self }
    }

    /// The radius that a site keeps clear of other kinds in a [`Mixture`](crate::Mixture): from 0 to
    /// the least distance, and half of that by default. Make a tree's small, and grass grows under it.
    pub fn clearance(self, clearance: f64) -> Self {
        Self { clearance: Some(clearance), ..self }
    }

    /// Sites that are at least `distance` apart.
    ///
    /// # Errors
    ///
    /// If `distance` is not from 1e-6 to 1e9, or a setting is out of range.
    pub fn build(self, seed: Seed, distance: f64) -> Result<Poisson<'a>, Error> {
        let distance = check_distance("distance", distance)?;
        let widest = self.distances.as_ref().map_or(distance, |&(_, widest)| widest);
        Ok(Poisson {
            seed,
            distance,
            widest: Error::check("widest", widest, distance..=distance * MAX_RATIO)?,
            clearance: Error::check(
                "clearance",
                self.clearance.unwrap_or(distance / 2.0),
                0.0..=distance,
            )?,
            params: self,
        })
    }
}

#[derive(Default)]
pub(crate) struct Scratch {
    contest: Contest,
    /// The candidates that a field is being asked about: each one's cell and place in it.
    asked: Vec<(usize, usize)>,
    points: Vec<[f64; 2]>,
    values: Vec<f32>,
}

/// A site of another kind, and its clearance.
pub(crate) type Obstacle = ([f64; 2], f64);

impl Poisson<'_> {
    pub(crate) fn cell_size(&self) -> f64 {
        self.distance * CELL
    }

    fn reach(&self) -> i64 {
        libm::ceil(self.widest / self.distance) as i64
    }

    /// How far beyond an area a candidate can change what is in it.
    pub(crate) fn influence(&self) -> f64 {
        (Contest::halo(self.reach()) + 2) as f64 * self.cell_size()
    }

    /// Appends the sites in `area`, keeping clear of `obstacles`.
    pub(crate) fn sites_among(
        &self,
        area: Aabb<2>,
        obstacles: &[Obstacle],
        scratch: &mut Scratch,
        cx: &Context<'_>,
        out: &mut Vec<Site<2>>,
    ) -> Result<(), Error> {
        let (count, tiles) = tiles(area.cells(self.cell_size())?, TILE * self.reach().min(4));
        for (done, tile) in tiles.enumerate() {
            scratch.contest.draw(self.seed, &tile, self.reach(), (SLACK / CELL) as f32);
            self.avoid(obstacles, &mut scratch.contest);
            self.apply_fields(scratch);
            scratch.contest.decide();
            self.collect(area, &tile, scratch, out);
            cx.report((done + 1) as f32 / count as f32)?;
        }
        Ok(())
    }

    fn avoid(&self, obstacles: &[Obstacle], contest: &mut Contest) {
        let size = self.cell_size();
        for &(obstacle, clearance) in obstacles {
            let apart = (clearance + self.clearance) * SLACK;
            let cell = |metres: f64| libm::floor(metres / size) as i64;
            let near =
                obstacle.map(|metres| cell(metres - apart * CELL)..cell(metres + apart * CELL) + 1);
            for (cell, index) in contest.within(&near) {
                for candidate in each_bit(contest.verdicts[index].undecided) {
                    let blocked =
                        distance_squared(contest.position(cell, index, candidate, size), obstacle)
                            < apart * apart;
                    contest.verdicts[index].undecided &= !(u8::from(blocked) << candidate);
                }
            }
        }
    }

    fn apply_fields(&self, scratch: &mut Scratch) {
        if let Some(density) = &self.params.density {
            self.ask_undecided(density, scratch, |contest, index, candidate, density| {
                contest.verdicts[index].undecided &=
                    !(u8::from(density <= 0.0 || density.is_nan()) << candidate);
            });
        }
        if let Some((distances, _)) = &self.params.distances {
            self.ask_undecided(distances, scratch, |contest, index, candidate, metres| {
                let metres = f64::from(metres);
                let metres = if metres < self.distance {
                    self.distance
                } else if metres < self.widest {
                    metres
                } else {
                    self.widest
                };
                let ratio = metres / self.distance;
                // Thinned to as many rivals as anywhere else, so that the rounds get as far.
                let luck = self
                    .site_seed(contest.cell(index), candidate)
                    .named("thinning")
                    .stream()
                    .fraction();
                contest.verdicts[index].undecided &=
                    !(u8::from(luck * ratio * ratio >= 1.0) << candidate);
                let clear = (ratio * SLACK / CELL) as f32;
                contest.cells[index].clear_squared[candidate] = clear * clear;
            });
        }
    }

    /// Gives `answer` the value of `field` at each undecided candidate.
    fn ask_undecided(
        &self,
        field: &Field<'_>,
        scratch: &mut Scratch,
        answer: impl Fn(&mut Contest, usize, usize, f32),
    ) {
        /// Enough to fill the field's vectors, and few enough to stay in the cache.
        const CELLS_AT_ONCE: usize = 128;
        let Scratch { contest, asked, points, values } = scratch;
        for first in (0..contest.cells.len()).step_by(CELLS_AT_ONCE) {
            asked.clear();
            points.clear();
            for index in first..contest.cells.len().min(first + CELLS_AT_ONCE) {
                let cell = contest.cell(index);
                for candidate in each_bit(contest.verdicts[index].undecided) {
                    asked.push((index, candidate));
                    points.push(contest.position(cell, index, candidate, self.cell_size()));
                }
            }
            values.resize(points.len(), 0.0);
            field.fill(Batch::points(points), values);
            for (&(index, candidate), &value) in asked.iter().zip(&*values) {
                answer(contest, index, candidate, value);
            }
        }
    }

    fn collect(
        &self,
        area: Aabb<2>,
        tile: &[Range<i64>; 2],
        scratch: &mut Scratch,
        out: &mut Vec<Site<2>>,
    ) {
        let (Scratch { contest, points, values, .. }, first) = (scratch, out.len());
        for (cell, index) in contest.within(tile) {
            for candidate in each_bit(contest.verdicts[index].accepted) {
                let position = contest.position(cell, index, candidate, self.cell_size());
                if area.contains(position) {
                    out.push(Site::new(position, self.site_seed(cell, candidate)));
                }
            }
        }
        let Some(density) = &self.params.density else { return };
        points.clear();
        points.extend(out[first..].iter().map(|site| site.position));
        values.resize(points.len(), 0.0);
        density.fill(Batch::points(points), values);
        let mut shares = values.iter().map(|&share| f64::from(share));
        let unlucky = |site: &mut Site<2>| {
            shares.next().is_some_and(|share| site.seed.named("keep").stream().fraction() >= share)
        };
        out.extract_if(first.., unlucky).for_each(drop);
    }

    fn site_seed(&self, cell: [i64; 2], candidate: usize) -> Seed {
        self.seed.at_cell(cell).indexed(candidate as u64)
    }
}

impl Sampler<2> for Poisson<'_> {
    fn sites(
        &self,
        area: Aabb<2>,
        cx: &mut Context<'_>,
        out: &mut Vec<Site<2>>,
    ) -> Result<(), Error> {
        cx.with_scratch(|scratch, cx| self.sites_among(area, &[], scratch, cx, out))
    }
}

impl fmt::Debug for Poisson<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Poisson")
            .field("seed", &self.seed)
            .field("distance", &self.distance)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for PoissonParams<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PoissonParams").field("clearance", &self.clearance).finish_non_exhaustive()
    }
}
