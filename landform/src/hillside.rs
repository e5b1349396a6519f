//! The ground that a landform lies on, and the parts of it that must be left alone.

use alloc::boxed::Box;
use cuesta_noise_core::{Error, NoiseFn};

/// Any ground, on a plane (`D` is 2) or a sphere (`D` is 3), ready for [`Gullies`](crate::Gullies) or
/// [`Outcrops`](crate::Outcrops). It needs no gradient, so it may be eroded terrain or a heightmap.
///
/// ```
/// use cuesta_landform::noise::{NoiseFn, Perlin, Seed};
/// use cuesta_landform::{GulliesParams, Hillside};
///
/// let (seed, radius) = (Seed::new(7), 50_000.0);
/// let land = Perlin::<3>::new(seed, 4000.0)?.fbm(3)?.scale(1500.0);
/// let soft = Perlin::<3>::new(seed.named("soft"), 9000.0)?.offset(0.5);
/// let hillside = Hillside::on_sphere(land, radius).mask(soft).sea_level(0.0);
/// let planet = GulliesParams::default().build(seed, hillside)?;
/// assert!(planet.sample([0.0, radius, 0.0]).is_finite());
/// # Ok::<(), cuesta_landform::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Hillside<'a, const D: usize> {
    pub(crate) ground: Box<dyn NoiseFn<D> + 'a>,
    pub(crate) guide: Option<Box<dyn NoiseFn<D> + 'a>>,
    pub(crate) mask: Option<Box<dyn NoiseFn<D> + 'a>>,
    pub(crate) water: Option<Box<dyn NoiseFn<D> + 'a>>,
    pub(crate) sea_level: Option<f32>,
    /// Only a sphere has one.
    pub(crate) radius: Option<f64>,
}

impl<'a> Hillside<'a, 2> {
    /// Heights in metres, at `[x, z]`.
    pub fn new(ground: impl NoiseFn<2> + 'a) -> Self {
        Self::bare(Box::new(ground), None)
    }
}

impl<'a> Hillside<'a, 3> {
    /// Heights in metres above a sphere around the origin, at points on that sphere. Its `radius` is from 0.001
    /// to 1e12 m, which `build` checks.
    ///
    /// The landform's sizes and angles then vary by up to 6% from place to place.
    pub fn on_sphere(ground: impl NoiseFn<3> + 'a, radius: f64) -> Self {
        Self::bare(Box::new(ground), Some(radius))
    }
}

impl<'a, const D: usize> Hillside<'a, D> {
    fn bare(ground: Box<dyn NoiseFn<D> + 'a>, radius: Option<f64>) -> Self {
        Self { ground, guide: None, mask: None, water: None, sea_level: None, radius }
    }

    /// Takes the broad slope from other heights, which should be close to the ground's.
    ///
    /// To lay one landform over another, give both the first one's ground as their guide. The first is then
    /// evaluated only once for each sample.
    pub fn guide(self, heights: impl NoiseFn<D> + 'a) -> Self {
        Self { guide: Some(Box::new(heights)), ..self }
    }

    /// Scales the landform, from 0 to 1. Where `mask` is 0 or less, the ground keeps its bits.
    pub fn mask(self, mask: impl NoiseFn<D> + 'a) -> Self {
        Self { mask: Some(Box::new(mask)), ..self }
    }

    /// Leaves the ground as it is wherever `depth` is above zero, and fades the landform towards the shore.
    ///
    /// Shores are looked for about 40 m apart, so a narrower stream may be missed. Its bed is still left alone,
    /// but to ease its banks, give a [`mask`](Self::mask) too.
    pub fn water(self, depth: impl NoiseFn<D> + 'a) -> Self {
        Self { water: Some(Box::new(depth)), ..self }
    }

    /// Leaves the ground as it is below this height, and moves none above it so far that the coast would change.
    /// It is within ±1e9 m, which `build` checks.
    pub fn sea_level(self, metres: f32) -> Self {
        Self { sea_level: Some(metres), ..self }
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        self.radius.map(|radius| Error::check("radius", radius, 1e-3..=1e12)).transpose()?;
        self.sea_level.map(|level| Error::check("sea_level", level, -1e9..=1e9)).transpose()?;
        Ok(self)
    }
}
