//! A recipe, built and ready to give heights.

use crate::compile::{Shared, Supplied, check_time, compile};
use crate::heightfield::{Context, GridMut, Heightmap, Region, measure};
use crate::noise::{Batch, Interval, NoiseFn};
use crate::recipe::unknown;
use crate::{Error, Recipe};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use core::fmt;
use core::ops::Deref;
use core::sync::atomic::{AtomicUsize, Ordering};
#[cfg(feature = "rayon")]
use rayon::prelude::*;

/// Rows computed between two reports of progress, and handed to a thread together.
const BAND: usize = 64;
/// Up to this many samples are done in one piece. It takes in a game's chunk, whose caller has
/// threads of its own.
const SMALL: usize = 1 << 17;

/// An endless terrain. It never changes, is cheap to clone, and can be shared between threads.
///
/// See the [crate's example](crate), and [`WorldBuilder`] for a recipe that takes inputs.
#[derive(Clone)]
pub struct World {
    height: Shared,
    layers: Arc<BTreeMap<String, Shared>>,
    range: Interval,
    sea_level: Option<f32>,
    region: Region,
    footprint: f64,
}

impl World {
    /// The world of a recipe that takes no inputs.
    ///
    /// # Errors
    ///
    /// If it takes any.
    pub fn new(recipe: &Recipe) -> Result<Self, Error> {
        Self::builder(recipe).build()
    }

    /// Starts a world that has inputs, or another time than its recipe's.
    pub fn builder(recipe: &Recipe) -> WorldBuilder<'_> {
        WorldBuilder { recipe, time: recipe.spec.time, inputs: BTreeMap::new() }
    }

    /// This world as seen with samples `footprint` metres apart: octaves too fine to show are faded
    /// out and cost nothing. Pieces fit together only if they have the same footprint. The default
    /// is zero, which is full detail.
    #[must_use]
    pub fn with_footprint(&self, footprint: f64) -> Self {
        Self { footprint, ..self.clone() }
    }

    /// The height at `[x, z]`, in metres.
    pub fn height_at(&self, position: impl Into<[f64; 2]>) -> f32 {
        if self.footprint > 0.0 {
            let mut height = [0.0];
            self.heights_at(&[position.into()], &mut height);
            return height[0];
        }
        self.height.sample(position.into())
    }

    /// The height at each of many positions, several times faster than one by one.
    ///
    /// # Panics
    ///
    /// If the two slices differ in length.
    pub fn heights_at(&self, positions: &[[f64; 2]], out: &mut [f32]) {
        self.height.fill(Batch::points(positions).with_footprint(self.footprint), out);
    }

    /// The height at each sample of `region`. With the `rayon` feature, a large region is spread
    /// over the current thread pool.
    ///
    /// # Errors
    ///
    /// If the work is cancelled, or a noise that the program supplied gives a height that is not
    /// finite. `out` may then be part done.
    ///
    /// # Panics
    ///
    /// If `out` is not the region's size.
    pub fn heights(
        &self,
        region: Region,
        out: GridMut<'_>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let [width, height] = region.size();
        assert_eq!(out.size(), region.size(), "the grid must be the region's size");
        let (cx, done) = (&*cx, AtomicUsize::new(0));
        let fill = |(index, mut band): (usize, GridMut<'_>)| {
            let part = region.window([0, index * BAND], band.size())?;
            part.fill(&self.height, self.footprint, band.view_mut());
            check_finite(part, &band)?;
            let rows = band.size()[1];
            cx.report((done.fetch_add(rows, Ordering::Relaxed) + rows) as f32 / height as f32)
        };
        if width * height <= SMALL {
            return fill((0, out));
        }
        let bands = out.bands(BAND).enumerate();
        #[cfg(feature = "rayon")]
        let bands = bands.collect::<alloc::vec::Vec<_>>().into_par_iter();
        { bands }.try_for_each(fill)
    }

    /// One of the recipe's named layers, to use as any other noise.
    pub fn layer(&self, name: &str) -> Option<&dyn NoiseFn<2>> {
        self.layers.get(name).map(Deref::deref)
    }

    /// The range that the recipe declares. Normalise by it, and pieces made apart agree. Heights are
    /// not clipped to it.
    pub fn height_range(&self) -> Interval {
        self.range
    }

    /// The height of the water, if the world has any.
    pub fn sea_level(&self) -> Option<f32> {
        self.sea_level
    }

    /// The part of the world that the recipe shows by default. Where it leaves that open, the region
    /// covers the first heightmap that it uses.
    pub fn region(&self) -> Region {
        self.region
    }
}

fn check_finite(region: Region, heights: &GridMut<'_>) -> Result<(), Error> {
    measure(heights.view()).map(drop).map_err(|_| {
        let (width, values) = (region.size()[0], heights.rows().flatten());
        let (index, value) =
            values.enumerate().find(|(_, value)| !value.is_finite()).unwrap_or((0, &f32::NAN));
        let [x, z] = region.position([index % width, index / width]);
        Error::invalid(
            "terrain.height",
            format_args!("{value} at x = {x} m, z = {z} m"),
            "a finite number",
        )
    })
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("layers", &self.layers.keys()).finish_non_exhaustive()
    }
}

/// Gives a recipe its inputs: the program's own noises and heightmaps, by name.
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
    time: f64,
    inputs: BTreeMap<String, Supplied>,
}

impl WorldBuilder<'_> {
    /// Gives the input `name` any noise. The layer's `filter`, `edge` and `spacing` do not apply.
    pub fn noise(mut self, name: &str, noise: impl NoiseFn<2> + 'static) -> Self {
        self.inputs.insert(name.into(), Supplied::Noise(Arc::new(noise)));
        self
    }

    /// Gives the input `name` a copy of a heightmap, with the `filter` and `edge` of its layer. To
    /// keep the heightmap's own, and its storage, pass it to [`WorldBuilder::noise`].
    pub fn heightmap<S: Deref<Target = [f32]>>(mut self, name: &str, map: &Heightmap<S>) -> Self {
        let heights = map.heights().rows().flatten().copied().collect();
        self.inputs.insert(name.into(), Supplied::Heightmap(heights, map.region()));
        self
    }

    /// Sets the time in seconds, for layers that have a `speed`.
    pub fn time(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// Builds the world.
    ///
    /// # Errors
    ///
    /// If an input is missing or is not one of the recipe's, or the time is beyond ±1e12.
    pub fn build(self) -> Result<World, Error> {
        let (Recipe { spec, draft }, wanted) = (self.recipe, self.recipe.inputs());
        if let Some(stray) = self.inputs.keys().find(|name| !wanted.contains(&name.as_str())) {
            return Err(unknown("input", stray, wanted));
        }
        let time = check_time(self.time)?;
        let compiled = compile(spec, time, &|name| self.inputs.get(name).cloned())
            .map_err(|error| draft.locate(error))?;
        Ok(World {
            height: compiled.height,
            layers: Arc::new(compiled.layers),
            range: Interval::new(spec.terrain.range[0], spec.terrain.range[1]),
            sea_level: spec.terrain.sea_level,
            region: compiled.region,
            footprint: 0.0,
        })
    }
}

impl fmt::Debug for WorldBuilder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldBuilder").field("inputs", &self.inputs.keys()).finish_non_exhaustive()
    }
}
