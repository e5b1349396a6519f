//! One group of plants: where its sites come from, which of them it keeps, and what stands on them.

use crate::cover::Maps;
use crate::domain::Field;
use crate::heightfield::Context;
use crate::scatter::{Aabb, Instance, Placement, Sampler, Site, Surface};
use crate::{Error, memory};
use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use alloc::vec::Vec;

/// The most sites that one call may have room for: about 6 GB of instances.
pub(super) const MAX_SITES: f64 = 1e8;

pub(super) struct Group {
    /// Unless its sites come from the mixture.
    pub(super) sampler: Option<Arc<dyn Sampler<2>>>,
    pub(super) distance: f64,
    /// On a plane, how far beyond an area the ground can change which of its sites stand in it.
    pub(super) border: f64,
    /// How far a plant may stand from its site, along each axis.
    pub(super) wander: f64,
    /// Where it grows, unless that is anywhere.
    pub(super) biomes: Option<BTreeSet<usize>>,
    pub(super) density: Field,
    /// The slope on which none of its classes stands, in radians.
    pub(super) steepest: f32,
    pub(super) placement: Placement<'static>,
    /// The places of its kinds among the world's.
    pub(super) kinds: BTreeSet<usize>,
    /// The height of its tallest kind.
    pub(super) tallest: f32,
}

impl Group {
    /// Appends what stands on `sites`.
    pub(super) fn place(
        &self,
        sites: &FoundSites<'_>,
        ground: &dyn Surface,
        area: Aabb<2>,
        out: &mut Vec<Instance>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        cx.stage(1.0..1.0, |cx| self.placement.place(sites, ground, area, out, cx))
    }

    /// The share of its sites to keep at each sample.
    pub(super) fn thin(&self, maps: &Maps, density: &[f32], shares: &mut [f32]) {
        shares.fill(f32::from(self.biomes.is_none()));
        for weights in self.biomes.iter().flatten().filter_map(|&biome| maps.weights().nth(biome)) {
            shares.iter_mut().zip(weights).for_each(|(share, weight)| *share += weight);
        }
        for (share, (&density, &slope)) in shares.iter_mut().zip(density.iter().zip(maps.slopes()))
        {
            let density = if density > 1.0 { 1.0 } else { density };
            *share =
                if (density > 0.0) & (slope <= self.steepest) { *share * density } else { 0.0 };
        }
    }
}

/// Sites that have been found already, and the number of the group whose sites are wanted, unless all are.
pub(super) struct FoundSites<'a>(pub(super) &'a [Site<2>], pub(super) Option<usize>);

impl Sampler<2> for FoundSites<'_> {
    fn sites(
        &self,
        area: Aabb<2>,
        out: &mut Vec<Site<2>>,
        _: &mut Context<'_>,
    ) -> Result<(), Error> {
        let wanted = self.0.iter().filter(|site| self.1.is_none_or(|group| site.group == group));
        for site in wanted.filter(|site| area.contains(site.position)) {
            memory::reserve(out, 1, "area")?;
            out.push(*site);
        }
        Ok(())
    }
}
