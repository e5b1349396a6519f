//! A world's plants, and the one way in to them.

use super::altered::Altered;
use super::flat::FlatSites;
use super::group::Group;
use super::kind::Kind;
use super::round::RoundSites;
use crate::Error;
use crate::cover::Surveyor;
use crate::domain::Area;
use crate::heightfield::Context;
use crate::noise::math::max;
use crate::scatter::{Aabb, Instance};
use alloc::vec::Vec;

pub(crate) struct Plants {
    pub(crate) kinds: Vec<Kind>,
    pub(super) sites: Sites,
    /// Chunks with a wider spacing have none.
    pub(super) coarsest: f64,
    /// Unless nothing has been built or edited.
    pub(super) altered: Option<Altered>,
}

/// A plane and a sphere need different samplers.
pub(super) enum Sites {
    Flat(FlatSites),
    Round(RoundSites),
}

impl Plants {
    pub(super) fn groups(&self) -> Vec<&Group> {
        match &self.sites {
            Sites::Flat(sites) => sites.groups.iter().collect(),
            Sites::Round(sites) => sites.groups.iter().map(|(group, ..)| group).collect(),
        }
    }

    /// How far from a plant the ground can decide whether it stands, in metres, where that ground is `painted` or not.
    pub(crate) fn reach(&self, is_painted: bool) -> f64 {
        let Some(altered) = &self.altered else { return 0.0 };
        let around = match &self.sites {
            _ if !is_painted => 0.0,
            // A lattice cell's diagonal, and a sample more for its slopes.
            Sites::Flat(sites) => {
                let of = |group: &Group| 2.0 * (group.distance + group.wander);
                2.5 * sites.spacing + sites.groups.iter().map(of).fold(0.0, max)
            }
            Sites::Round(sites) => {
                sites.spacing + sites.groups.iter().map(|group| 2.0 * group.2).fold(0.0, max)
            }
        };
        max(altered.step, around)
    }

    /// Whether a chunk whose samples are `spacing` apart has any.
    pub(crate) fn show_at(&self, spacing: f64) -> bool {
        !self.kinds.is_empty() && spacing <= self.coarsest
    }

    /// Checks that `area` is small enough to be planted at once.
    pub(crate) fn check_area(&self, area: Aabb<2>) -> Result<(), Error> {
        match &self.sites {
            Sites::Flat(sites) => sites.check_area(area),
            Sites::Round(_) => Err(wrong_shape()),
        }
    }

    /// Appends the instances in `area`. It may leave out groups that have no kind as tall as `shortest`.
    pub(crate) fn place(
        &self,
        surveyor: Surveyor<'_>,
        area: Area,
        shortest: f32,
        out: &mut Vec<Instance>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let surveyor = surveyor.with_footprint(0.0);
        match &self.altered {
            Some(altered) => altered.place(self, surveyor, (area, shortest), out, cx),
            None => self.sow(surveyor, area, shortest, out, cx),
        }
    }

    /// Appends what would grow in `area` on the surveyor's own ground and biomes.
    pub(super) fn sow(
        &self,
        surveyor: Surveyor<'_>,
        area: Area,
        shortest: f32,
        out: &mut Vec<Instance>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        match (&self.sites, area) {
            (Sites::Flat(sites), Area::Rectangle(area)) => {
                sites.place(surveyor, area, shortest, out, cx)
            }
            (Sites::Round(sites), Area::Tile(tile)) => sites.place(surveyor, tile, out, cx),
            _ => Err(wrong_shape()),
        }
    }
}

fn wrong_shape() -> Error {
    let allowed = "a patch: a planet's plants come from `World::patch`";
    Error::invalid("area", "part of a planet's map", allowed)
}
