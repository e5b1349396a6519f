//! Plants on a plane, whose ground is surveyed on a lattice of its own.
//!
//! Whether a site is kept depends on the ground for several of its group's distances around. For most groups
//! that border is surveyed whole. For a sparse one it would be vast, so only the cells of the lattice that hold
//! a candidate are surveyed, one at a time. Both ways read the same samples, and give the same plants.

use super::group::{FoundSites, Group, MAX_SITES};
use crate::cover::{GridSurvey, Maps, Surveyor};
use crate::domain::Wanted;
use crate::heightfield::{Context, GridRef, Region};
use crate::noise::math::max;
use crate::scatter::{Aabb, DensityMap, GridSurface, Instance, Mixture, Site};
use crate::stages::padded;
use crate::{Error, ErrorKind, memory};
use alloc::vec::Vec;

/// The side of the pieces that a large area is surveyed in, in samples.
const PIECE: f64 = 256.0;

// These are measured, and change only speed and memory.
/// A group is sparse if its distance is this many samples of the lattice,
const SPARSE_DISTANCE: f64 = 12.0;
/// or if its border would be this many.
const MAX_BORDER: f64 = 512.0;
/// A Poisson group whose distance is this many samples is sparse too,
const WIDE_DISTANCE: f64 = 4.0;
/// in an area that is at most this many of its distances across.
const SMALL_AREA: f64 = 10.0;
/// This many of its distances are still surveyed, since its sites seldom depend on ground further out.
const LIKELY_BORDER: f64 = 4.5;
/// A share that keeps no site. Unlike zero, it leaves them to compete, so that their neighbours do not depend on it.
const NEXT_TO_NONE: f32 = 1e-20;
/// The most samples that one call may survey: under a minute's work.
const MAX_SAMPLES: f64 = 1e9;

pub(super) struct FlatSites {
    /// Those of the mixture, in its order, and then the others.
    pub(super) groups: Vec<Group>,
    pub(super) mixture: Mixture<'static>,
    pub(super) spacing: f64,
    /// Whether a plant must depend on no ground but that under it. Plants then do not crowd up to a biome's border.
    pub(super) is_local: bool,
}

#[derive(Default)]
struct Scratch {
    piece: Densities,
    cell: Densities,
    mixed_sites: Vec<Site<2>>,
    own_sites: Vec<Site<2>>,
    own_shares: Vec<f32>,
}

/// The memory to find some groups' densities on a region.
#[derive(Default)]
struct Densities {
    ground: GridSurvey,
    maps: Maps,
    layer: Vec<f32>,
    shares: Vec<f32>,
}

impl Densities {
    /// The heights of `region`, with a margin, and a map of the share to keep for each of `groups`.
    fn survey(
        &mut self,
        surveyor: Surveyor<'_>,
        region: Region,
        (groups, is_local): (&[Group], bool),
        cx: &mut Context<'_>,
    ) -> Result<(GridRef<'_>, &[f32]), Error> {
        let Self { ground, maps, layer, shares } = self;
        let sheet = surveyor.ground(region, Wanted::Weights, ground, cx)?;
        surveyor.sheet(sheet, Wanted::Weights, maps, cx)?;
        let len = sheet.samples.len();
        memory::resize(shares, len * groups.len())?;
        for (group, shares) in groups.iter().zip(shares.chunks_mut(len)) {
            sheet.samples.fill(&group.density, layer)?;
            group.thin(maps, layer, shares);
            if is_local {
                shares.iter_mut().for_each(|share| *share = max(*share, NEXT_TO_NONE));
            }
        }
        Ok((sheet.heights, shares))
    }
}

impl FlatSites {
    pub(super) fn check_area(&self, area: Aabb<2>) -> Result<(), Error> {
        let sides = [0, 1].map(|a| area.max()[a] - area.min()[a]);
        let count = |apart: f64, border: f64| {
            sides.iter().map(|side| (side + 2.0 * border) / apart + 1.0).product::<f64>()
        };
        let sites: f64 = self.groups.iter().map(|group| count(group.distance, 0.0)).sum();
        if self.groups.is_empty()
            || sites <= MAX_SITES && count(self.spacing, self.border(area)) <= MAX_SAMPLES
        {
            return Ok(());
        }
        let allowed = format_args!(
            "room for at most {MAX_SITES:e} plants, and {MAX_SAMPLES:e} samples at `scatter.spacing`; ask for it in parts"
        );
        Err(Error::new(
            ErrorKind::Limit,
            "area",
            format_args!("{} by {} m", sides[0], sides[1]),
            allowed,
        ))
    }

    /// Appends the instances in `area`, standing on the lattice's own triangles. Groups with no kind as tall as
    /// `shortest` are left out.
    pub(super) fn place(
        &self,
        surveyor: Surveyor<'_>,
        area: Aabb<2>,
        shortest: f32,
        out: &mut Vec<Instance>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        self.check_area(area)?;
        if self.groups.is_empty() {
            return Ok(());
        }
        let (min, max) = (area.min(), area.max());
        let counts =
            [0, 1].map(|a| libm::ceil((max[a] - min[a]) / (self.spacing * PIECE)) as usize);
        let cut = |a: usize, index: usize| match min[a]
            + (max[a] - min[a]) * (index as f64 / counts[a] as f64)
        {
            metres if index < counts[a] && metres < max[a] => metres,
            _ => max[a],
        };
        let total = counts[0] * counts[1];
        cx.with_scratch(|scratch, cx| {
            (0..total).try_for_each(|done| {
                let (x, z) = (done % counts[0], done / counts[0]);
                let piece = Aabb::new([cut(0, x), cut(1, z)], [cut(0, x + 1), cut(1, z + 1)])?;
                cx.stage(done as f32 / total as f32..(done + 1) as f32 / total as f32, |cx| {
                    self.piece(surveyor, piece, shortest, scratch, cx, out)
                })
            })
        })
    }

    fn piece(
        &self,
        surveyor: Surveyor<'_>,
        area: Aabb<2>,
        shortest: f32,
        scratch: &mut Scratch,
        cx: &mut Context<'_>,
        out: &mut Vec<Instance>,
    ) -> Result<(), Error> {
        let Scratch { piece, cell, mixed_sites, own_sites, own_shares } = scratch;
        let region = self.lattice(area)?;
        let (heights, shares) = cx.stage(0.0..0.3, |cx| {
            piece.survey(surveyor, region, (&self.groups, self.is_local), cx)
        })?;
        let len = shares.len() / self.groups.len();
        let mut density = |number: usize, position: [f64; 2], cx: &mut Context<'_>| {
            if region.cell_at(position).is_some() {
                return Ok(DensityMap::new(region, &shares[number * len..][..len])?.at(position));
            }
            let (around, group) = (self.cell_around(position)?, &self.groups[number..=number]);
            let (_, shares) =
                cx.stage(0.0..0.0, |cx| cell.survey(surveyor, around, (group, self.is_local), cx))?;
            Ok(DensityMap::new(around, shares)?.at(position))
        };

        let mixed = self.groups.iter().filter(|group| group.sampler.is_none()).count();
        let is_sparse = |number: usize| self.sparse_border(&self.groups[number], area).is_some();
        mixed_sites.clear();
        cx.stage(0.3..1.0, |cx| {
            let maps = (region, &shares[..mixed * len]);
            self.mixture.thinned_sites(maps, (&is_sparse, &mut density), area, mixed_sites, cx)
        })?;
        let ground = GridSurface::new(region, heights)?;
        for (number, group) in self.groups.iter().enumerate() {
            if group.tallest < shortest {
                continue;
            }
            let Some(sampler) = &group.sampler else {
                group.place(&FoundSites(mixed_sites, Some(number)), &ground, area, out, cx)?;
                continue;
            };
            own_sites.clear();
            cx.stage(1.0..1.0, |cx| sampler.sites(padded(area, group.wander)?, own_sites, cx))?;
            let map = DensityMap::new(region, &shares[number * len..][..len])?;
            let is_sparse = is_sparse(number);
            own_shares.clear();
            memory::reserve(own_shares, own_sites.len(), "area")?;
            for site in &*own_sites {
                own_shares.push(match is_sparse {
                    true => cx.stage(1.0..1.0, |cx| density(number, site.position, cx))?,
                    false => map.at(site.position),
                });
            }
            let mut shares = own_shares.iter();
            own_sites.retain(|site| shares.next().is_some_and(|&share| site.survives(share)));
            group.place(&FoundSites(own_sites, None), &ground, area, out, cx)?;
        }
        Ok(())
    }

    /// How far beyond `area` the ground is surveyed for `group`, if that is less than its whole border.
    fn sparse_border(&self, group: &Group, area: Aabb<2>) -> Option<f64> {
        let samples = group.distance / self.spacing;
        if samples >= SPARSE_DISTANCE || group.border > MAX_BORDER * self.spacing {
            return Some(0.0);
        }
        let is_small = (0..2).all(|a| area.max()[a] - area.min()[a] <= SMALL_AREA * group.distance);
        (is_small && samples >= WIDE_DISTANCE && group.sampler.is_none())
            .then_some(LIKELY_BORDER * group.distance)
    }

    /// How far beyond `area` the ground is surveyed whole.
    fn border(&self, area: Aabb<2>) -> f64 {
        let of = |group: &Group| self.sparse_border(group, area).unwrap_or(group.border);
        self.groups.iter().map(of).fold(0.0, max)
    }

    /// The four samples of the lattice round `position`.
    fn cell_around(&self, position: [f64; 2]) -> Result<Region, Error> {
        let corner = position.map(|metres| libm::floor(metres / self.spacing) as i64);
        let cell = Region::new(corner, [2; 2], self.spacing)?;
        // Rounding can put a position that lies on a line of the lattice just outside its cell.
        if cell.cell_at(position).is_some() { Ok(cell) } else { cell.padded(1) }
    }

    /// The samples that decide what stands in `area`, with one to spare for rounding.
    fn lattice(&self, area: Aabb<2>) -> Result<Region, Error> {
        let border = self.border(area);
        let first = area.min().map(|metres| libm::floor((metres - border) / self.spacing) - 1.0);
        let last = area.max().map(|metres| libm::ceil((metres + border) / self.spacing) + 1.0);
        Region::new(
            first.map(|index| index as i64),
            [0, 1].map(|a| (last[a] - first[a]) as usize + 1),
            self.spacing,
        )
    }
}
