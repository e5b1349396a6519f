//! Builds a world from a recipe and its inputs.

use crate::compile::{CACHE_BYTES, check_time, compile};
use crate::earthworks::Feature;
use crate::erosion::Cache;
use crate::heightfield::{Agent, Context, GridRef, Heightmap};
use crate::layers::{Inputs, Placement, StoredMap, Supplied};
use crate::noise::NoiseFn;
use crate::recipe::Recipe;
use crate::scatter::Sampler;
use crate::world::World;
use crate::{Error, Seed};
use alloc::boxed::Box;
use alloc::sync::Arc;
use core::fmt;
use core::ops::Deref;

/// Gives a recipe its inputs: the program's own noises, heightmaps, agents and samplers, by name.
///
/// ```
/// use cuesta::noise::from_fn;
/// use cuesta::{Recipe, World};
///
/// let text = r#"
///     version = 1
///     terrain = { height = "ground", range = [-20, 520] }
///     layers.volcano = { kind = "input" }
///     layers.rubble = { kind = "perlin", wavelength = 90, octaves = 4, amplitude = 20 }
///     layers.ground = { kind = "add", inputs = ["volcano", "rubble"] }
/// "#;
/// let cone = from_fn(|[x, z]| 500.0 / (1.0 + (x * x + z * z) as f32 / 1e6));
/// let recipe = Recipe::from_toml("volcano.toml", text)?;
/// let world = World::builder(&recipe).noise("volcano", cone).build()?;
/// assert!(world.height_at([0.0, 0.0]) >= 480.0);
/// # Ok::<(), cuesta::Error>(())
/// ```
#[must_use]
pub struct WorldBuilder<'a> {
    recipe: &'a Recipe,
    seed: Seed,
    time: f64,
    cache: Cache,
    inputs: Inputs,
}

impl World {
    /// The world of a recipe that takes no inputs. A bounded map's agents run now, which may take seconds.
    ///
    /// # Errors
    ///
    /// If it takes any.
    pub fn new(recipe: &Recipe) -> Result<Self, Error> {
        Self::builder(recipe).build()
    }

    /// Starts a world that has inputs, or another seed or time than its recipe's.
    pub fn builder(recipe: &Recipe) -> WorldBuilder<'_> {
        WorldBuilder {
            recipe,
            seed: recipe.spec.seed,
            time: recipe.spec.time,
            cache: Cache::new(CACHE_BYTES),
            inputs: Inputs::default(),
        }
    }
}

impl WorldBuilder<'_> {
    /// Gives the input `name` any noise. The layer's `filter`, `edge` and `spacing` do not apply.
    pub fn noise(mut self, name: &str, noise: impl NoiseFn<2> + 'static) -> Self {
        self.inputs.layers.insert(name.into(), Supplied::Noise(Arc::new(noise)));
        self
    }

    /// Gives a planet's input `name` a noise that is evaluated on its sphere. A 2D one is evaluated on
    /// its map instead.
    pub fn solid_noise(mut self, name: &str, noise: impl NoiseFn<3> + 'static) -> Self {
        self.inputs.layers.insert(name.into(), Supplied::Solid(Arc::new(noise)));
        self
    }

    /// Gives the input `name` a copy of a heightmap, with the `filter` and `edge` of its layer. To
    /// keep the heightmap's own, and its storage, pass it to [`WorldBuilder::noise`].
    pub fn heightmap<S: Deref<Target = [f32]>>(self, name: &str, map: &Heightmap<S>) -> Self {
        self.store(name, map.heights(), Placement::Region(map.region()))
    }

    /// As [`WorldBuilder::heightmap`], for a survey whose north-west sample lies at `[x, z]` metres, on or off
    /// its own lattice.
    ///
    /// It is put there if its layer is `georeferenced`, which is the default from version 2 on. If not, it
    /// lies on its region, and the world has a [warning](World::warnings).
    pub fn heightmap_at<S: Deref<Target = [f32]>>(
        self,
        name: &str,
        map: &Heightmap<S>,
        north_west: impl Into<[f64; 2]>,
    ) -> Self {
        self.store(name, map.heights(), Placement::Corner(map.region(), north_west.into()))
    }

    /// Gives a planet's input `name` a copy of a grid of longitudes and latitudes. `north_west` is the
    /// `[longitude, latitude]` of its first sample, and `step` the positive degrees between its columns and
    /// between its rows.
    ///
    /// The field is continuous across the date line and at the poles, whether the samples are the centres of
    /// cells or their corners. Beyond a grid that covers only a part of the globe, its edges ease into each other.
    ///
    /// It is put where it says if its layer is `georeferenced`, which is the default from version 2 on. If not,
    /// it covers the globe from 180° west, and the world has a [warning](World::warnings) if that has moved it.
    pub fn geographic_heightmap(
        self,
        name: &str,
        heights: GridRef<'_>,
        north_west: [f64; 2],
        step: [f64; 2],
    ) -> Self {
        self.store(name, heights, Placement::Geographic { north_west, step })
    }

    fn store(mut self, name: &str, heights: GridRef<'_>, placement: Placement) -> Self {
        let (size, heights) = (heights.size(), heights.rows().flatten().copied().collect());
        let map = StoredMap { heights, size, placement };
        self.inputs.layers.insert(name.into(), Supplied::Heightmap(map));
        self
    }

    /// Gives an agent to the `[[agents]]` of kind `input` that have this `name`. In an endless world it
    /// must be [local](crate::heightfield::Reach::Local), and it is run on padded tiles, more coarsely for
    /// coarser footprints.
    pub fn agent(mut self, name: &str, agent: impl Agent + 'static) -> Self {
        self.inputs.agents.insert(name.into(), Arc::new(agent));
        self
    }

    /// Gives its sites to the group `[plants.NAME]`, whose `pattern` is `input`. The group's biomes, density
    /// and classes then decide what stands on them.
    pub fn sampler(mut self, name: &str, sampler: impl Sampler<2> + 'static) -> Self {
        self.inputs.samplers.insert(name.into(), Arc::new(sampler));
        self
    }

    /// Builds a pad, a road, a stamp or a hole on the finished ground, after the recipe's own `[[features]]`. Its shape must
    /// be on the world's own [datum](crate::earthworks::Datum).
    ///
    /// ```
    /// use cuesta::earthworks::{Datum, PadParams, Shape};
    /// use cuesta::{Recipe, World};
    ///
    /// let yard = PadParams::default().height(112.0).build(Shape::circle(Datum::PLANE, [1200.0, 800.0], 40.0)?)?;
    /// let world = World::builder(&Recipe::preset("forest")?).feature(yard).build()?;
    /// assert_eq!(world.height_at([1210.0, 790.0]), 112.0);
    /// # Ok::<(), cuesta::Error>(())
    /// ```
    pub fn feature<const D: usize>(mut self, feature: Feature<'static, D>) -> Self {
        self.inputs.features.push(Box::new(feature));
        self
    }

    /// Replaces the recipe's seed.
    pub fn seed(self, seed: Seed) -> Self {
        Self { seed, ..self }
    }

    /// Sets the time in seconds, for the lakes and for layers that have a `speed`.
    pub fn time(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// Where `[rivers]`, and the agents of an endless world, keep their tiles. By default the world and its clones have a cache of
    /// their own, of up to 256 MiB. It changes nothing but speed.
    pub fn cache(self, cache: &Cache) -> Self {
        Self { cache: cache.clone(), ..self }
    }

    /// Builds the world.
    ///
    /// # Errors
    ///
    /// If an input is missing or is not one of the recipe's, the time is beyond ±1e12, or an agent fails.
    pub fn build(self) -> Result<World, Error> {
        self.build_with(&mut Context::new())
    }

    /// Builds the world, and reports the progress of a bounded map's agents.
    ///
    /// # Errors
    ///
    /// As for [`WorldBuilder::build`], or if the work is cancelled.
    pub fn build_with(self, cx: &mut Context<'_>) -> Result<World, Error> {
        let Recipe { spec, draft, .. } = self.recipe;
        let mut spec = spec.clone();
        spec.seed = self.seed;
        self.inputs.check(&spec)?;
        let compiled = compile(spec, check_time(self.time)?, self.inputs, &self.cache, Some(cx));
        compiled.and_then(World::founded_on).map_err(|error| draft.locate(error))
    }
}

impl fmt::Debug for WorldBuilder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldBuilder")
            .field("inputs", &self.inputs.layers.keys())
            .finish_non_exhaustive()
    }
}
