//! Several kinds of site that keep clear of each other.

use crate::poisson::{Obstacle, Scratch};
use crate::sampler::tiles;
use crate::{Aabb, Poisson, Sampler, Site};
use alloc::vec::Vec;
use cuesta_heightfield::Context;
use cuesta_noise_core::{Error, ErrorKind};

const MAX_KINDS: usize = 64;
/// The side of the pieces that a large area is cut into, in cells of the densest kind. It bounds
/// the obstacles held at once.
const PIECE: i64 = 384;

/// An endless [`Sampler`] of several kinds, such as the trees of each biome and the grass beneath.
///
/// Each kind keeps its own distance from its own sites. Two sites of different kinds are at least
/// the sum of their [clearances](crate::PoissonParams::clearance) apart. Kinds with larger distances
/// are placed first, so adding a smaller kind moves none of their sites. Give each kind its own seed.
///
/// ```
/// use cuesta_heightfield::Context;
/// use cuesta_noise_core::{Seed, from_fn};
/// use cuesta_scatter::{Aabb, Mixture, PoissonParams, Sampler};
///
/// let seed = Seed::new(7);
/// let in_the_west = from_fn(|[x, _]| f32::from(x < 0.0));
/// let plants = Mixture::new([
///     PoissonParams::default().build(seed.named("grass"), 1.0)?,
///     PoissonParams::default().density(in_the_west).clearance(0.5).build(seed.named("oak"), 10.0)?,
/// ])?;
///
/// let mut sites = Vec::new();
/// plants.sites(Aabb::new([-40.0, 0.0], [40.0, 40.0])?, &mut Context::new(), &mut sites)?;
/// assert!(sites.iter().all(|site| site.kind == 0 || site.position[0] < 0.0));
/// # Ok::<(), cuesta_noise_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Mixture<'a> {
    /// Largest first.
    kinds: Vec<Kind<'a>>,
}

#[derive(Debug)]
struct Kind<'a> {
    number: usize,
    sampler: Poisson<'a>,
    /// How far beyond an area its sites can change those of the later kinds within it.
    margin: f64,
}

#[derive(Default)]
struct Work {
    scratch: Scratch,
    obstacles: Vec<Obstacle>,
    sites: Vec<Site<2>>,
}

impl<'a> Mixture<'a> {
    /// A site's `kind` is the place of its sampler in `kinds`.
    ///
    /// # Errors
    ///
    /// If there are more than 64 kinds.
    pub fn new(kinds: impl IntoIterator<Item = Poisson<'a>>) -> Result<Self, Error> {
        let numbered = kinds.into_iter().take(MAX_KINDS + 1).enumerate();
        let mut kinds: Vec<_> =
            numbered.map(|(number, sampler)| Kind { number, sampler, margin: 0.0 }).collect();
        if kinds.len() > MAX_KINDS {
            return Err(Error::new(
                ErrorKind::Limit,
                "kinds",
                "too many",
                format_args!("at most {MAX_KINDS}"),
            ));
        }
        kinds.sort_by(|a, b| {
            b.sampler.distance.total_cmp(&a.sampler.distance).then(a.number.cmp(&b.number))
        });
        let mut felt = None;
        for kind in kinds.iter_mut().rev() {
            kind.margin = felt.map_or(0.0, |felt| felt + 2.0 * kind.sampler.clearance);
            felt = Some(kind.margin + kind.sampler.influence() + kind.sampler.clearance);
        }
        Ok(Self { kinds })
    }

    fn piece(
        &self,
        area: Aabb<2>,
        work: &mut Work,
        cx: &mut Context<'_>,
        out: &mut Vec<Site<2>>,
    ) -> Result<(), Error> {
        work.obstacles.clear();
        for (done, Kind { number, sampler, margin }) in self.kinds.iter().enumerate() {
            work.sites.clear();
            cx.stage(share(done, self.kinds.len()), |cx| {
                sampler.sites_among(
                    area.padded(*margin),
                    &work.obstacles,
                    &mut work.scratch,
                    cx,
                    &mut work.sites,
                )
            })?;
            work.obstacles.extend(work.sites.iter().map(|site| (site.position, sampler.clearance)));
            let inside = work.sites.iter().filter(|site| area.contains(site.position));
            out.extend(inside.map(|site| Site { kind: *number, ..*site }));
        }
        Ok(())
    }
}

fn share(done: usize, count: usize) -> core::ops::Range<f32> {
    done as f32 / count as f32..(done + 1) as f32 / count as f32
}

impl Sampler<2> for Mixture<'_> {
    fn sites(
        &self,
        area: Aabb<2>,
        cx: &mut Context<'_>,
        out: &mut Vec<Site<2>>,
    ) -> Result<(), Error> {
        let Some(densest) = self.kinds.last() else { return Ok(()) };
        let size = densest.sampler.cell_size();
        let cells = area.cells(size)?;
        let (count, pieces) = tiles(cells.clone(), PIECE);
        cx.with_scratch(|work: &mut Work, cx| {
            pieces.enumerate().try_for_each(|(done, piece)| {
                // Inner borders are shared exactly. The outer ones are the area's own.
                let border = |a: usize, cell: i64| match cell as f64 * size {
                    metres if cell == cells[a].start || metres < area.min[a] => area.min[a],
                    metres if cell == cells[a].end || metres > area.max[a] => area.max[a],
                    metres => metres,
                };
                let piece = Aabb {
                    min: [0, 1].map(|a| border(a, piece[a].start)),
                    max: [0, 1].map(|a| border(a, piece[a].end)),
                };
                cx.stage(share(done, count), |cx| self.piece(piece, work, cx, out))
            })
        })
    }
}
