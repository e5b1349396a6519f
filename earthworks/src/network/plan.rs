//! The results of planning, in the form in which a caller's cache keeps them.

use super::Site;
use super::district::District;
use super::links::Draft;
use super::territories::Seat;
use crate::box_tree::Bounds;
use crate::route::Route;
use alloc::sync::Arc;
use alloc::vec::Vec;
use cuesta_noise_core::Error;

/// Keeps [`Plan`]s between [`Planner`](crate::Planner)s, which may be on several threads. It changes nothing but speed.
///
/// One cache serves one [`Network`](crate::Network) over one [`Country`](crate::Country).
///
/// ```
/// use cuesta_earthworks::{Error, Plan, PlanCache, PlanKey};
/// use std::{collections::BTreeMap, sync::Mutex};
///
/// struct KeepAll(Mutex<BTreeMap<PlanKey, Plan<2>>>);
///
/// impl PlanCache<2> for KeepAll {
///     fn get_or_make(&self, key: PlanKey, make: &mut dyn FnMut() -> Result<Plan<2>, Error>) -> Result<Plan<2>, Error> {
///         // `make` asks for other plans, so the lock must not be held while it runs.
///         let known = self.0.lock().unwrap().get(&key).cloned();
///         let plan = known.map_or_else(make, Ok)?;
///         self.0.lock().unwrap().insert(key, plan.clone());
///         Ok(plan)
///     }
/// }
/// ```
pub trait PlanCache<const D: usize> {
    /// The plan that was made for `key` before, or else what `make` gives.
    ///
    /// # Errors
    ///
    /// Those of `make`, or any of its own, such as a cancellation. The planner then gives up, and returns it.
    fn get_or_make(
        &self,
        key: PlanKey,
        make: &mut dyn FnMut() -> Result<Plan<D>, Error>,
    ) -> Result<Plan<D>, Error>;
}

/// Names a [`Plan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlanKey {
    pub(super) step: Step,
    pub(super) ids: [u64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Step {
    Site,
    Draft,
    Hub,
    District,
}

impl PlanKey {
    /// How many steps there are.
    pub const STEPS: usize = 4;

    /// Its step of the work, from 0. A plan is made only from those of earlier steps.
    pub fn step(self) -> usize {
        self.step as usize
    }

    /// What tells it from the other plans of its step.
    pub fn ids(self) -> [u64; 2] {
        self.ids
    }
}

/// One result of planning, such as a site or a road. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Plan<const D: usize>(pub(super) Arc<Content<D>>);

/// A territory that has no site has `Nothing` at every step, and so does a link that cannot be built.
#[derive(Debug)]
pub(super) enum Content<const D: usize> {
    Nothing,
    Site(Site<D>),
    Draft(Draft<D>),
    Hub(Vec<Half<D>>),
    District(District<D>),
}

/// A road from a site to its gate, once it has been merged with the site's others.
#[derive(Debug)]
pub(super) struct Half<const D: usize> {
    /// Where it leads.
    pub(super) to: Seat,
    pub(super) route: Route<D>,
}

impl<const D: usize> Plan<D> {
    /// About the bytes of memory that it holds.
    pub fn bytes(&self) -> usize {
        /// A point of a route, and a station of a roadbed with its two nodes of the index.
        const POINT: usize = 32;
        const STATION: usize = 152;
        let points = |route: &Route<D>| route.points().len();
        size_of::<Content<D>>()
            + match &*self.0 {
                Content::Nothing | Content::Site(_) => 0,
                Content::Draft(draft) => POINT * points(&draft.route),
                Content::Hub(halves) => halves.iter().map(|half| POINT * points(&half.route)).sum(),
                Content::District(district) => {
                    let roads = district.roads.iter();
                    roads.map(|(road, _)| (POINT + STATION) * points(&road.route)).sum()
                }
            }
    }

    /// Whether a site or a road of this plan, or their banks, may reach `area`.
    pub(super) fn touches(&self, area: Bounds) -> bool {
        match &*self.0 {
            Content::Site(site) => site.touches(area),
            Content::District(district) => {
                district.site.touches(area) || district.beds().any(|bed| bed.touches(area))
            }
            _ => false,
        }
    }

    pub(super) fn site(&self) -> Option<&Site<D>> {
        if let Content::Site(site) = &*self.0 { Some(site) } else { None }
    }

    pub(super) fn draft(&self) -> Option<&Draft<D>> {
        if let Content::Draft(draft) = &*self.0 { Some(draft) } else { None }
    }

    pub(super) fn halves(&self) -> &[Half<D>] {
        if let Content::Hub(halves) = &*self.0 { halves } else { &[] }
    }

    pub(super) fn district(&self) -> Option<&District<D>> {
        if let Content::District(district) = &*self.0 { Some(district) } else { None }
    }
}
