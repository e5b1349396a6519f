//! Sites without end, and the roads between them.
//!
//! A road that could meet any other would depend on it, and that one on the next, without limit. So the land is divided
//! into `territories` by hashes alone, and each gets one site at most. A road joins the sites of two neighbouring
//! territories, and keeps inside those. The only roads that it can meet therefore share a site with it. That leaves four
//! `steps`, each of which looks one territory further at most:
//!
//! 1. `siting` chooses each territory's site.
//! 2. `links` drafts each road alone.
//! 3. `junctions` merges the drafts that leave one site.
//! 4. A `district` puts together the roads that both their ends have kept.
//!
//! The ground at a point needs only its own territory's district. That is about ten searches from cold, and under two for
//! each further territory.

mod district;
mod junctions;
mod links;
mod plan;
mod planner;
mod site;
mod siting;
mod steps;
mod territories;

pub use district::{Road, Weight};
pub use plan::{Plan, PlanCache, PlanKey};
pub use planner::Planner;
pub use site::{Site, SiteParams};

use crate::route::lattice;
use crate::{Country, Datum, RouteParams};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;
use cuesta_noise_core::math::smoothstep;
use cuesta_noise_core::{Error, ErrorKind, Seed};
use territories::Territories;

/// The most kinds of site. Chosen to bound the work for a territory.
const MOST_KINDS: usize = 16;
/// The widest of a site's banks, in metres. Tuned by eye.
const WIDEST_SITE_BANK: f64 = 30.0;
/// No link is longer than this many spacings. Derived: seats that are neighbours are within 2.3, and a site's
/// candidates within 0.71 of its seat.
const LONGEST_LINK: f64 = 3.7;

/// The settings of a [`Network`].
///
/// ```
/// use cuesta_earthworks::noise::{Batch, NoiseFn, Perlin, Seed};
/// use cuesta_earthworks::{Country, Datum, NetworkParams, RouteParams, SiteParams};
///
/// let hills = Perlin::new(Seed::new(7), 2000.0)?.fbm(5)?.scale(90.0);
/// let network = NetworkParams::default()
///     .spacing(1000.0)
///     .kind(SiteParams::default().radius(40.0))
///     .roads(RouteParams::default().corridor(250.0))
///     .build(Seed::new(1), Datum::PLANE)?;
/// let mut planner = network.planner(Country::new(Datum::PLANE, &hills))?;
///
/// let village = planner.sites_near([0.0, 0.0], 1500.0)?.remove(0);
/// assert!(!planner.roads_near(village.centre(), 10.0)?.is_empty());
///
/// let mut heights = [hills.sample(village.centre())];
/// planner.apply_to(Batch::points(&[village.centre()]), &mut heights)?;
/// assert_eq!(heights[0], village.height());
/// # Ok::<(), cuesta_earthworks::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct NetworkParams {
    spacing: f64,
    coarsest: f64,
    wander: f32,
    kinds: Vec<SiteParams>,
    roads: Option<RouteParams>,
}

impl Default for NetworkParams {
    fn default() -> Self {
        Self { spacing: 2400.0, coarsest: 32.0, wander: 1.0, kinds: Vec::new(), roads: None }
    }
}

impl NetworkParams {
    /// There is one site at most for each square this wide: from 300 to 1e5 metres, and 2,400 by default. No two are
    /// nearer than 0.4 of it.
    pub fn spacing(self, metres: f64) -> Self {
        Self { spacing: metres, ..self }
    }

    /// The footprint from which the ground shows no site or road, and so pays for none: from 1 to 1e6 metres, and 32 by
    /// default. They begin to fade at half of it.
    pub fn coarsest(self, metres: f64) -> Self {
        Self { coarsest: metres, ..self }
    }

    /// Adds a kind of site. There must be from 1 to 16.
    pub fn kind(mut self, kind: SiteParams) -> Self {
        self.kinds.push(kind);
        self
    }

    /// Joins neighbouring sites by roads. A link that cannot keep to these settings is left out. By default there are none.
    pub fn roads(self, roads: RouteParams) -> Self {
        Self { roads: Some(roads), ..self }
    }

    /// How much roads bend where the ground gives them no reason to: from 0 to 10, and 1 by default. A noise stands for
    /// bogs and thickets, and adds up to this many metres to the cost of each.
    pub fn wander(self, toll: f32) -> Self {
        Self { wander: toll, ..self }
    }

    /// The network. It reads no ground yet.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, the spacing is over a third of a sphere's radius, or the roads do not suit the
    /// spacing. The error's name begins with `kinds.` and an index, or with `roads`, if the fault is there.
    pub fn build<const D: usize>(&self, seed: Seed, datum: Datum<D>) -> Result<Network<D>, Error> {
        let spacing = Error::check("spacing", self.spacing, 300.0..=1e5)?;
        let coarsest = Error::check("coarsest", self.coarsest, 1.0..=1e6)?;
        let wander = Error::check("roads.wander", self.wander, 0.0..=10.0)?;
        if let Some(most) = datum.radius().map(|radius| radius / 3.0).filter(|&most| spacing > most)
        {
            let allowed =
                format_args!("at most {most:.0}, which is a third of the sphere's radius");
            return Err(Error::new(ErrorKind::Limit, "spacing", spacing, allowed));
        }
        if !(1..=MOST_KINDS).contains(&self.kinds.len()) {
            let value = format_args!("{} long", self.kinds.len());
            return Err(Error::invalid(
                "kinds",
                value,
                format_args!("from 1 to {MOST_KINDS} kinds of site"),
            ));
        }
        for (index, kind) in self.kinds.iter().enumerate() {
            kind.check(spacing).map_err(|error| error.within(&format!("kinds.{index}")))?;
        }
        if let Some(roads) = &self.roads {
            roads.check().map_err(|error| error.within("roads"))?;
            let least = 5.0 * (links::margin(roads) + roads.width + roads.step);
            if spacing < least {
                let allowed = format_args!(
                    "at least {least}, for roads of this `width`, `falloff` and `step`"
                );
                return Err(Error::invalid("spacing", spacing, allowed));
            }
            lattice(*roads, LONGEST_LINK * spacing).map_err(|error| error.within("roads"))?;
        }
        let territories = Territories::new(datum, spacing, seed.named("territories"));
        Ok(Network {
            seed,
            territories,
            wander,
            coarsest,
            kinds: self.kinds.clone(),
            roads: self.roads,
        })
    }
}

/// Sites and roads without end, for any ground. [`NetworkParams`] builds one, and a [`Planner`] asks about it.
#[derive(Clone, Debug)]
pub struct Network<const D: usize> {
    seed: Seed,
    territories: Territories<D>,
    wander: f32,
    coarsest: f64,
    kinds: Vec<SiteParams>,
    roads: Option<RouteParams>,
}

impl<const D: usize> Network<D> {
    /// A planner of this network in `country`, with nothing planned yet.
    ///
    /// # Errors
    ///
    /// If the country lies on another sphere.
    pub fn planner<'a>(&'a self, country: Country<'a, D>) -> Result<Planner<'a, D>, Error> {
        if country.datum != self.territories.datum {
            return Err(Error::invalid(
                "country",
                "on another sphere",
                "one on the network's datum",
            ));
        }
        Ok(Planner { network: self, country, cache: None, held: BTreeMap::new(), held_bytes: 0 })
    }

    /// A height that the built ground never passes, if the natural ground never passes `natural`.
    pub fn ceiling(&self, natural: f32) -> f32 {
        natural + self.roads.map_or(0.0, |roads| roads.max_cut as f32)
    }

    /// How much of its sites and roads the ground shows at a footprint, from 1 down to 0.
    pub fn strength(&self, footprint: f64) -> f32 {
        1.0 - smoothstep((2.0 * footprint / self.coarsest - 1.0) as f32)
    }
}
