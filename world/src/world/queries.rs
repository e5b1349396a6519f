//! The questions that a game's physics and characters ask of a world.

use super::World;
use crate::erosion::RiverPoint;
use crate::heightfield::{Context, GridMut, Region};
use crate::physics::{Collider, FURTHEST, Ground, check};
use crate::probe::{Prober, Probes};
use crate::scatter::{Aabb, Hit, Surface};
use crate::{Error, ray};

impl World {
    fn collider(&self) -> Collider<'_> {
        let step = self.tree().spacing(self.tree().depth());
        Collider { pipeline: &self.parts.pipeline, footprint: self.footprint, step }
    }

    fn prober(&self) -> Prober<'_> {
        Prober { surveyor: self.surveyor(), collider: self.collider(), sea_level: self.sea_level() }
    }

    /// Replaces `probes` with the ground, the biomes and the water above or below each of `points`, on a plane or
    /// a planet. They agree with the finest [patch](World::patch) there. On a planet a patch measures its normals
    /// along its own lattice, so on rough ground they can differ by two degrees.
    ///
    /// Where the cache lacks a tile, this makes it, which can take a large part of a second. On a thread that must
    /// not wait, use [`World::try_probe`].
    ///
    /// ```
    /// use cuesta::heightfield::Context;
    /// use cuesta::{Probes, Recipe, World};
    ///
    /// let (world, mut probes) = (World::new(&Recipe::preset("forest")?)?, Probes::new());
    /// world.probe(&[[10.0, 0.0, 20.0], [-300.0, 0.0, 8.0]], &mut probes, &mut Context::new())?;
    /// for probe in probes.iter().flatten() {
    ///     let is_swimming = probe.water_surface.is_some_and(|level| level > probe.ground.height + 1.5);
    ///     println!("in {}; swimming: {is_swimming}", world.biomes()[probe.biome()].name());
    /// }
    /// # Ok::<(), cuesta::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`World::ground`], or if the work is cancelled.
    pub fn probe(
        &self,
        points: &[[f64; 3]],
        probes: &mut Probes,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        self.prober().probe(points, false, probes, cx)
    }

    /// As [`World::probe`], but it never makes a tile or waits for one. Each point is answered from the finest
    /// ground that the cache has there, and its [`footprint`](crate::Probe::footprint) says how coarse that is. A
    /// point with nothing in the cache gets no answer.
    ///
    /// Chunks, patches and [`World::prefetch`] fill the cache. A world with no `[rivers]`, `[sites]` or endless agents needs none,
    /// and always answers in full.
    ///
    /// # Errors
    ///
    /// As for [`World::probe`].
    pub fn try_probe(
        &self,
        points: &[[f64; 3]],
        probes: &mut Probes,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        self.prober().probe(points, true, probes, cx)
    }

    /// Fills the cache for the square that reaches `radius` metres each way from `[x, z]`, at the world's
    /// footprint, so that queries there do not wait. Call it on a worker, ahead of a player. With the `rayon`
    /// feature it uses every core. Cancelling stops it within about one tile, and keeps what is done.
    ///
    /// # Errors
    ///
    /// If a number is not within ±1e12, the radius is negative, the square does not fit in the cache, or the work
    /// is cancelled.
    pub fn prefetch(
        &self,
        centre: impl Into<[f64; 2]>,
        radius: f64,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let (centre, radius) = check_circle("centre", centre.into(), radius)?;
        // A normal needs the ground a step further out.
        let reach = radius + self.collider().step;
        let area =
            Aabb::new(centre.map(|metres| metres - reach), centre.map(|metres| metres + reach))?;
        self.parts.pipeline.prefetch(area, self.footprint, cx)
    }

    /// The point of a river's centre line that is nearest to `[x, z]`, if one is within `radius` metres. The rivers
    /// are those of [`World::rivers_in`], at the world's footprint.
    ///
    /// # Errors
    ///
    /// If a number is not within ±1e12, or the radius is negative or takes in too much of an endless world.
    pub fn nearest_river(
        &self,
        position: impl Into<[f64; 2]>,
        radius: f64,
    ) -> Result<Option<RiverPoint>, Error> {
        let (position, radius) = check_circle("position", position.into(), radius)?;
        self.parts.pipeline.nearest_river(position, radius, self.footprint)
    }

    /// The height of the true ground at each sample of `region`, whatever its spacing and the world's footprint, for
    /// a physics engine's heightfield. Each is what [`World::height_at`] gives at full detail.
    ///
    /// In a world with `[rivers]` or endless agents it costs by the area, so keep it near the players.
    ///
    /// # Errors
    ///
    /// As for [`World::heights`].
    ///
    /// # Panics
    ///
    /// If `out` is not the region's size.
    pub fn true_heights(
        &self,
        region: Region,
        out: GridMut<'_>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        self.parts.pipeline.heights(region, 0.0, out, cx)
    }

    /// The ground straight below or above `[x, y, z]`. On a planet, that is towards or away from its centre.
    ///
    /// ```
    /// use cuesta::{Recipe, World};
    ///
    /// let world = World::new(&Recipe::preset("asteroid")?)?;
    /// let lander = [0.0, 9000.0, 0.0];
    /// let below = world.ground(lander)?;
    /// let ahead = world.cast(lander, [0.0, -1.0, 0.0], 1e4)?.expect("it is aimed at the centre");
    /// assert!((ahead.height - below.height).abs() < 1e-3);
    /// # Ok::<(), cuesta::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a coordinate is not within ±1e12, the point is a planet's very centre, or the ground there is
    /// not finite or is below that centre.
    pub fn ground(&self, point: impl Into<[f64; 3]>) -> Result<Ground, Error> {
        self.collider().ground(point.into())
    }

    /// Where a ray first meets the ground within `range` metres, if it does. `direction` may have any
    /// length. A ray that starts underground gives the ground above its start. One that goes in by a
    /// [hole](Ground::is_hole) meets nothing until it has come out again.
    ///
    /// It steps by the recipe's `lod.spacing`, or by a thousandth of the distance gone if that is more,
    /// and can miss ground that is thinner than its step. A ray from afar starts small steps again as it nears a
    /// planet, so it never passes through one. Air above the highest possible ground costs next to nothing. Water does not stop it. Once a step is over 16
    /// samples of an endless world's agents, or 64 m with `[rivers]`, it is the ray's footprint too.
    ///
    /// # Errors
    ///
    /// If `direction` is zero, `range` is not from 0 to 1e12, or a coordinate is not within ±1e12.
    pub fn cast(
        &self,
        origin: impl Into<[f64; 3]>,
        direction: impl Into<[f64; 3]>,
        range: f64,
    ) -> Result<Option<Ground>, Error> {
        let ray = [origin.into(), direction.into()];
        ray::cast(self.collider(), self.height_range().max(), ray, range)
    }
}

/// Its true ground. Holes are missed, and a planet everywhere.
impl Surface for World {
    fn project(&self, [x, z]: [f64; 2]) -> Option<Hit> {
        let ground = self.radius().is_none().then(|| self.ground([x, 0.0, z]))?.ok()?;
        (!ground.is_hole).then(|| Hit::new(ground.height, ground.normal))
    }
}

fn check_circle(name: &str, [x, z]: [f64; 2], radius: f64) -> Result<([f64; 2], f64), Error> {
    check(name, [x, 0.0, z])?;
    Ok(([x, z], Error::check("radius", radius, 0.0..=FURTHEST)?))
}
