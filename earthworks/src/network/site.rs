//! A kind of site, and the level ground of one.

use crate::box_tree::Bounds;
use crate::features::fade;
use core::f64::consts::FRAC_PI_2;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::lerp;
use glam::DVec3;

/// The most by which level ground passes a site's radius, as a share of it. Tuned by eye: no site looks like a disc.
pub(super) const LOBES: f64 = 0.45;
/// The metres beyond its level ground over which a site gives way to the banks of its roads. Tuned by eye.
const KERB: f64 = 1.5;
/// The metres beyond its level ground for which roads stay level. Derived: the kerb, and one piece of road across a lobe.
const APPROACH: f64 = 7.5;

/// The settings of one kind of [`Site`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct SiteParams {
    pub(super) radius: f64,
    pub(super) chance: f64,
    pub(super) max_slope: f32,
    pub(super) heights: [f32; 2],
    pub(super) near_water: Option<f64>,
}

impl Default for SiteParams {
    fn default() -> Self {
        let (max_slope, heights) = (8.0_f32.to_radians(), [-1e9, 1e9]);
        Self { radius: 50.0, chance: 1.0, max_slope, heights, near_water: None }
    }
}

impl SiteParams {
    /// The metres round its centre that are level: from 1 to an eighth of the network's spacing, and 50 by default. The
    /// level ground is not round, and reaches up to 45% further.
    pub fn radius(self, metres: f64) -> Self {
        Self { radius: metres, ..self }
    }

    /// The share of territories in which this kind is tried: from 0 to 1, and 1 by default. Rarer kinds are tried first.
    pub fn chance(self, share: f64) -> Self {
        Self { chance: share, ..self }
    }

    /// The steepest that the ground may be from its centre to its rim, before it is levelled: up to a right angle, in
    /// radians. It is 8° by default.
    pub fn max_slope(self, radians: f32) -> Self {
        Self { max_slope: radians, ..self }
    }

    /// The lowest and highest that it may lie, within ±1e9 metres. By default it may lie at any height.
    pub fn heights(self, lowest: f32, highest: f32) -> Self {
        Self { heights: [lowest, highest], ..self }
    }

    /// The furthest that its rim may be from a river, a lake or the sea: from 1 to 1e4 metres. By default it needs none.
    pub fn near_water(self, metres: f64) -> Self {
        Self { near_water: Some(metres), ..self }
    }

    pub(super) fn check(&self, spacing: f64) -> Result<(), Error> {
        Error::check("radius", self.radius, 1.0..=spacing / 8.0)?;
        Error::check("chance", self.chance, 0.0..=1.0)?;
        Error::check("max_slope", self.max_slope, 0.0..=FRAC_PI_2 as f32)?;
        Error::check("heights", self.heights[0], -1e9..=1e9)?;
        Error::check("heights", self.heights[1], self.heights[0]..=1e9)?;
        self.near_water
            .map_or(Ok(()), |metres| Error::check("near_water", metres, 1.0..=1e4).map(drop))
    }
}

/// A level, dry place for a village or the like. A [`Planner`](crate::Planner) finds them.
#[derive(Clone, Debug, PartialEq)]
pub struct Site<const D: usize> {
    pub(super) id: u64,
    pub(super) kind: usize,
    pub(super) place: DVec3,
    pub(super) height: f32,
    pub(super) radius: f64,
    /// The width of its banks.
    pub(super) bank: f64,
    /// Level unit vectors, along which its outline has two, three and five lobes.
    pub(super) axes: [DVec3; 3],
}

impl<const D: usize> Site<D> {
    /// A number that no other site of its network has. It never depends on what was asked.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The index of its kind, among those that the network was given.
    pub fn kind(&self) -> usize {
        self.kind
    }

    /// Its centre. On a sphere that lies at height zero.
    pub fn centre(&self) -> [f64; D] {
        core::array::from_fn(|axis| self.place[axis])
    }

    /// The height of its level ground.
    pub fn height(&self) -> f32 {
        self.height
    }

    /// The metres round its centre that are level.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The metres from `place` to the edge of the level ground, or `reach` if it is clearly more. They are negative inside.
    pub(super) fn distance(&self, place: DVec3, reach: f64) -> f64 {
        let (offset, furthest) = (place - self.place, self.radius * (1.0 + LOBES) + reach);
        if offset.length_squared() >= furthest * furthest {
            return reach;
        }
        let metres = offset.length();
        if metres <= self.radius {
            return metres - self.radius;
        }
        // Chebyshev's polynomials turn the cosine of an angle into that of a multiple of it.
        let [a, b, c] = self.axes.map(|axis| axis.dot(offset) / metres);
        let waves = 0.45 * (2.0 * a * a - 1.0)
            + 0.35 * b * (4.0 * b * b - 3.0)
            + 0.2 * c * (5.0 + c * c * (16.0 * c * c - 20.0));
        metres - self.radius * (1.0 + LOBES * (1.0 + waves) / 2.0)
    }

    pub(super) fn touches(&self, area: Bounds) -> bool {
        Bounds::at(self.place).padded(self.radius * (1.0 + LOBES) + self.bank).meets(&area)
    }

    /// Whether a road's station at `place` must be at the site's height.
    pub(crate) fn is_level_at(&self, place: DVec3) -> bool {
        self.distance(place, 2.0 * APPROACH) <= APPROACH
    }

    /// Levels `height`, which is the ground's at `place`.
    pub(crate) fn lay(&self, place: DVec3, height: &mut f32) {
        self.level(place, self.bank, height);
    }

    /// Levels it again, where the banks of roads have reached in.
    pub(super) fn restore(&self, place: DVec3, height: &mut f32) {
        self.level(place, KERB, height);
    }

    fn level(&self, place: DVec3, bank: f64, height: &mut f32) {
        let weight = fade(self.distance(place, bank), bank);
        if weight > 0.0 {
            *height = if weight == 1.0 { self.height } else { lerp(*height, self.height, weight) };
        }
    }
}
