//! Sites and roads, as a game is given them.

use super::land::Bounded;
use crate::domain::{Area, Domain};
use crate::earthworks::{self, Route};
use alloc::string::String;
use alloc::vec::Vec;

/// A level, dry place that a recipe's `[sites]` has chosen. [`World::sites_in`](crate::World::sites_in) lists them.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    id: u64,
    kind: String,
    position: [f64; 3],
    in_space: [f64; 3],
    radius: f64,
}

impl Site {
    pub(super) fn new<C: Bounded<D>, const D: usize>(
        on: C,
        domain: Domain,
        site: &earthworks::Site<D>,
        kind: &str,
    ) -> Self {
        let [position, in_space] = placed(on, domain, site.centre(), site.height());
        Self { id: site.id(), kind: kind.into(), position, in_space, radius: site.radius() }
    }

    /// A number that no other site of the world has, and that never depends on what was asked.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The name of its kind in the recipe.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Its centre, as `[x, y, z]` on the [map](crate::World::radius). `y` is the height of its level ground.
    pub fn position(&self) -> [f64; 3] {
        self.position
    }

    /// The same point where a [patch](crate::World::patch) has it. That differs only on a planet, where it is measured
    /// from the centre.
    pub fn position_in_space(&self) -> [f64; 3] {
        self.in_space
    }

    /// The metres round its centre that are level, and clear of plants.
    pub fn radius(&self) -> f64 {
        self.radius
    }
}

/// A whole road: a feature, or one from a site's centre to another's. [`World::roads_in`](crate::World::roads_in) lists them.
///
/// Roads that have merged share their points exactly, from their fork to their site, and any bridges there.
#[derive(Clone, Debug, PartialEq)]
pub struct Road {
    id: u64,
    sites: Option<[u64; 2]>,
    points: Vec<[f64; 3]>,
    in_space: Vec<[f64; 3]>,
    width: f64,
    bridges: Vec<[usize; 2]>,
}

impl Road {
    /// Half the most that a road's points are apart, in metres.
    pub(super) const BETWEEN_POINTS: f64 = 2.0;

    pub(super) fn touches(&self, domain: Domain, area: Area) -> bool {
        let reach = self.width / 2.0 + Self::BETWEEN_POINTS;
        let mut points = self.points.iter().zip(&self.in_space);
        points.any(|(&position, &point)| area.is_near(domain, position, point, reach))
    }

    pub(in crate::stages) fn new<C: Bounded<D>, const D: usize>(
        on: C,
        domain: Domain,
        route: &Route<D>,
        (id, sites): (u64, Option<[u64; 2]>),
    ) -> Self {
        let both = |(&place, &height)| placed(on, domain, place, height).into();
        let (points, in_space) =
            route.points().iter().zip(route.heights()).map::<(_, _), _>(both).unzip();
        Self { id, sites, points, in_space, width: route.width(), bridges: route.bridges().into() }
    }

    /// A number that is the same in every region that lists it. It has 53 bits, so a JSON reader keeps it. It is zero
    /// for a [route](crate::World::route), and the roads of features count up from 1.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The ids of the sites at its first and last points. A feature or a [route](crate::World::route) has none.
    pub fn sites(&self) -> Option<[u64; 2]> {
        self.sites
    }

    /// Its middle, as `[x, y, z]` on the [map](crate::World::radius), at most 4 m apart. `y` is the height of its
    /// surface, or of a bridge's deck. On a planet, `x` jumps at the date line.
    pub fn points(&self) -> &[[f64; 3]] {
        &self.points
    }

    /// The same points where a [patch](crate::World::patch) has them. That differs only on a planet, where they are
    /// measured from the centre.
    pub fn points_in_space(&self) -> &[[f64; 3]] {
        &self.in_space
    }

    /// In metres.
    pub fn width(&self) -> f64 {
        self.width
    }

    /// The indices of the first and last points of each bridge, in order. Between them the ground and its water are left
    /// as they were, and a game draws the deck.
    pub fn bridges(&self) -> &[[usize; 2]] {
        &self.bridges
    }
}

/// A place at a height: on the map, and in space.
fn placed<C: Bounded<D>, const D: usize>(
    on: C,
    domain: Domain,
    place: [f64; D],
    height: f32,
) -> [[f64; 3]; 2] {
    let [x, z] = on.position_at(place);
    [[x, height.into(), z], domain.lift(C::point_of(place).into(), height).into()]
}
