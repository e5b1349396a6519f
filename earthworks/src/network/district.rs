//! All that is built in one territory: its site, and the finished roads that leave that.

use super::Site;
use crate::box_tree::Bounds;
use crate::features::{Roadbed, fade};
use crate::route::Route;
use alloc::vec::Vec;
use cuesta_noise_core::math::{max, min};
use glam::DVec3;

/// The metres beyond a road's edge over which its weight falls to zero. Tuned by eye.
const ROAD_VERGE: f64 = 1.5;
/// The same for a site, as a share of its radius. Tuned by eye.
const SITE_VERGE: f64 = 0.3;
/// The metres beyond either at which the weight of its clearing is a half. Tuned by eye: a tree's crown stays off it.
const CLEARED: f64 = 3.5;
/// No weight reaches further than this beyond what is built, but for the blur of a footprint.
pub(super) const WIDEST_VERGE: f64 = 2.0 * CLEARED;

/// A road of a [`Network`](crate::Network), from the centre of one site to that of another.
///
/// Roads that have merged share their points exactly, from their fork to their site, and any bridges there.
#[derive(Clone, Debug, PartialEq)]
pub struct Road<const D: usize> {
    pub(super) id: u64,
    pub(super) sites: [u64; 2],
    pub(super) route: Route<D>,
}

impl<const D: usize> Road<D> {
    /// A hash of its sites' ids, of 53 bits.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The ids of the sites at its first and last points.
    pub fn sites(&self) -> [u64; 2] {
        self.sites
    }

    /// Its points, heights and bridges.
    pub fn route(&self) -> &Route<D> {
        &self.route
    }
}

/// What [`Planner::weigh`](crate::Planner::weigh) finds, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Weight {
    /// 1 on a road, but not on its banks or under its bridges.
    Road,
    /// 1 on the level ground of any site.
    Site,
    /// The same for the sites of one kind.
    SiteOfKind(usize),
    /// Over a half where no plant should grow: on and beside sites, roads and bridges. It is the same at any footprint.
    Clearing,
}

#[derive(Debug)]
pub(super) struct District<const D: usize> {
    pub(super) site: Site<D>,
    /// In the order that they are laid.
    pub(super) roads: Vec<(Road<D>, Roadbed<D>)>,
}

impl<const D: usize> District<D> {
    /// Cuts and fills the `heights` at some `places`, which lie in `area`, by a share of what they need.
    pub(super) fn lay(&self, places: &[DVec3], area: Bounds, strength: f32, heights: &mut [f32]) {
        let near: Vec<_> = self.beds().filter(|bed| bed.touches(area)).collect();
        for (height, &place) in heights.iter_mut().zip(places) {
            let (mut built, mut claim) = (*height, 0.0);
            self.site.lay(place, &mut built);
            near.iter().for_each(|bed| bed.lay(place, &mut built, &mut claim));
            self.site.restore(place, &mut built);
            if strength == 1.0 {
                *height = built;
            } else if built != *height {
                *height += (built - *height) * strength;
            }
        }
    }

    /// The weight of its roads. Samples that are far apart would miss a narrow one, so it spreads, and weakens to match.
    pub(super) fn weigh_roads(
        &self,
        places: &[DVec3],
        area: Bounds,
        footprint: f64,
        out: &mut [f32],
    ) {
        let verge = max(footprint, ROAD_VERGE);
        for (road, bed) in self.roads.iter().filter(|(_, bed)| bed.touches(area.padded(verge))) {
            let peak = min(1.0, 1.5 * road.route.width() / verge) as f32;
            for (weight, &place) in out.iter_mut().zip(places) {
                *weight = max(*weight, peak * fade(bed.distance(place, verge, false), verge));
            }
        }
    }

    pub(super) fn weigh_clearing(&self, places: &[DVec3], area: Bounds, out: &mut [f32]) {
        let reach = WIDEST_VERGE;
        let near: Vec<_> = self.beds().filter(|bed| bed.touches(area.padded(reach))).collect();
        for (weight, &place) in out.iter_mut().zip(places) {
            let roads = near.iter().map(|bed| bed.distance(place, reach, true));
            *weight = fade(roads.fold(self.site.distance(place, reach), min), reach);
        }
    }

    pub(super) fn beds(&self) -> impl Iterator<Item = &Roadbed<D>> {
        self.roads.iter().map(|(_, bed)| bed)
    }
}

/// The weight of a site at some places. It ends within the site's banks.
pub(super) fn weigh_site<const D: usize>(site: &Site<D>, places: &[DVec3], out: &mut [f32]) {
    let verge = min(SITE_VERGE * site.radius, site.bank);
    for (weight, &place) in out.iter_mut().zip(places) {
        *weight = fade(site.distance(place, verge), verge);
    }
}
