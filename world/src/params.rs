//! A world that is described in Rust, from the program's own parts.

use crate::biome::{Classifier, Palette};
use crate::compile::{CACHE_BYTES, compile};
use crate::earthworks::Feature;
use crate::erosion::{Cache, EndlessRiversParams};
use crate::heightfield::{Agent, Context};
use crate::layers::{Inputs, OwnBiomes, Supplied};
use crate::noise::NoiseFn;
use crate::scatter::{Class, Sampler};
use crate::spec::value::{Entry, Node, Value};
use crate::spec::{AgentSpec, Output, Spec};
use crate::world::World;
use crate::{Error, Seed};
use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;

/// Describes a [`World`] with no recipe: its height is any noise, and its agents, biomes and plants are the
/// program's own. Whatever is not set is as in a recipe of version 2, and errors name that recipe's keys.
///
/// ```
/// use cuesta::erosion::TalusParams;
/// use cuesta::heightfield::{Context, Region};
/// use cuesta::noise::{NoiseFn, Perlin};
/// use cuesta::scatter::{Class, PoissonParams};
/// use cuesta::{Chunk, ChunkParams, Seed, WorldParams};
///
/// let seed = Seed::new(7);
/// let hills = Perlin::new(seed, 900.0)?.fbm(6)?.scale(120.0);
/// let sites = PoissonParams::default().build(seed.named("firs"), 12.0)?;
/// let world = WorldParams::new(hills, [-120.0, 120.0])
///     .agent(TalusParams::default().build()?)
///     .plants("fir", sites, 12.0, Class::default().max_slope(0.6))
///     .build()?;
///
/// let (region, mut chunk) = (Region::chunk([0, 0], 32, 4.0)?, Chunk::new());
/// world.chunk(region, ChunkParams::default(), &mut chunk, &mut Context::new())?;
/// assert!(!chunk.instances().is_empty());
/// # Ok::<(), cuesta::Error>(())
/// ```
#[must_use]
pub struct WorldParams {
    /// The keys of the recipe that this stands for, so that numbers are checked as a recipe's are.
    terrain: Vec<Entry>,
    map: Vec<Entry>,
    climate: Vec<Entry>,
    plants: Vec<Entry>,
    planet: Option<Entry>,

    seed: Seed,
    rivers: Option<EndlessRiversParams>,
    agents: Vec<AgentSpec>,
    inputs: Inputs,
    cache: Cache,
}

impl WorldParams {
    /// An endless world whose base is `height`. The default biomes are fitted to `range`, which is
    /// `[lowest, highest]` in metres.
    pub fn new(height: impl NoiseFn<2> + 'static, range: [f32; 2]) -> Self {
        Self::with_base(Supplied::Noise(Arc::new(height)), range)
    }

    /// A planet, whose `height` is evaluated on the sphere of `radius` metres. It takes no rivers, agents or
    /// samplers.
    pub fn planet(radius: f64, height: impl NoiseFn<3> + 'static, range: [f32; 2]) -> Self {
        let planet = entry("planet", Value::Table(vec![entry("radius", Value::Number(radius))]));
        Self { planet: Some(planet), ..Self::with_base(Supplied::Solid(Arc::new(height)), range) }
    }

    fn with_base(height: Supplied, range: [f32; 2]) -> Self {
        Self {
            terrain: vec![input_layer("height"), entry("range", pair(range.map(f64::from)))],
            map: Vec::new(),
            climate: Vec::new(),
            plants: Vec::new(),
            planet: None,
            seed: Seed::default(),
            rivers: None,
            agents: Vec::new(),
            inputs: Inputs { layers: [("height".into(), height)].into(), ..Inputs::default() },
            cache: Cache::new(CACHE_BYTES),
        }
    }

    /// Seeds the rivers, the borders of biomes, and the size and turn of plants.
    pub fn seed(self, seed: Seed) -> Self {
        Self { seed, ..self }
    }

    /// The height of the sea, in metres. By default there is none.
    pub fn sea_level(mut self, metres: f32) -> Self {
        set(&mut self.terrain, entry("sea_level", Value::Number(metres.into())));
        self
    }

    /// Erodes the base without end.
    pub fn rivers(self, rivers: EndlessRiversParams) -> Self {
        Self { rivers: Some(rivers), ..self }
    }

    /// Bounds the map to `[x, z]` metres from the origin, so that agents need not be local.
    pub fn extent(mut self, metres: impl Into<[f64; 2]>) -> Self {
        set(&mut self.map, entry("extent", pair(metres.into())));
        self
    }

    /// The metres between the samples that agents work on. The default is 10, or 1,025 samples along a
    /// bounded map.
    pub fn spacing(mut self, metres: f64) -> Self {
        set(&mut self.map, entry("spacing", Value::Number(metres)));
        self
    }

    /// Adds an agent, which runs after those before it. Its [known layers](Agent::known_layers) that are
    /// [outputs](World::output), such as `water`, become the world's.
    pub fn agent(mut self, agent: impl Agent + 'static) -> Self {
        let name = self.agents.len().to_string();
        let outputs = agent.known_layers().iter().filter_map(|name| Output::named(name));
        let outputs = outputs.filter(|output| !output.is_derivative()).collect();
        self.agents.push(AgentSpec::Input { name: name.clone(), outputs });
        self.inputs.agents.insert(name, Arc::new(agent));
        self
    }

    /// The moisture, from 0 to 1, that the climate and the classifier read. The default is a half.
    pub fn moisture(mut self, moisture: impl NoiseFn<2> + 'static) -> Self {
        set(&mut self.climate, input_layer("moisture"));
        self.inputs.layers.insert("moisture".into(), Supplied::Noise(Arc::new(moisture)));
        self
    }

    /// Replaces the default biomes. `palette` and `names` have an item for each of the classifier's.
    pub fn biomes(mut self, classifier: Classifier, palette: Palette, names: &[&str]) -> Self {
        let names = names.iter().map(|&name| name.into()).collect();
        self.inputs.biomes = Some(OwnBiomes { classifier, palette, names });
        self
    }

    /// Stands a [kind](World::kinds) of plant on the sites of `sampler` that `class` allows. `distance` is
    /// about the least metres between two sites, and bounds the memory for an area. A second call for the same
    /// kind replaces the first.
    pub fn plants(
        mut self,
        kind: &str,
        sampler: impl Sampler<2> + 'static,
        distance: f64,
        class: Class,
    ) -> Self {
        let keys =
            vec![entry("pattern", text("input")), entry("distance", Value::Number(distance))];
        set(&mut self.plants, entry(kind, Value::Table(keys)));
        self.inputs.samplers.insert(kind.into(), Arc::new(sampler));
        self.inputs.classes.insert(kind.into(), class);
        self
    }

    /// As [`WorldBuilder::feature`](crate::WorldBuilder::feature).
    pub fn feature<const D: usize>(mut self, feature: Feature<'static, D>) -> Self {
        self.inputs.features.push(Box::new(feature));
        self
    }

    /// As [`WorldBuilder::cache`](crate::WorldBuilder::cache).
    pub fn cache(self, cache: &Cache) -> Self {
        Self { cache: cache.clone(), ..self }
    }

    /// Builds the world. A bounded map's agents run now.
    ///
    /// # Errors
    ///
    /// If a number is out of range, the parts do not go together, or an agent fails.
    pub fn build(self) -> Result<World, Error> {
        self.build_with(&mut Context::new())
    }

    /// Builds the world, and reports the progress of a bounded map's agents.
    ///
    /// # Errors
    ///
    /// As for [`WorldParams::build`], or if the work is cancelled.
    pub fn build_with(self, cx: &mut Context<'_>) -> Result<World, Error> {
        self.inputs.biomes.as_ref().map(check_counts).transpose()?;
        let tables = [
            ("terrain", self.terrain),
            ("map", self.map),
            ("climate", self.climate),
            ("plants", self.plants),
        ];
        let top = tables.into_iter().map(|(key, entries)| entry(key, Value::Table(entries)));
        let top = top.chain(self.planet).chain([entry("version", Value::Whole(2))]);
        let spec = Spec::read(&Value::Table(top.collect()).into())?;
        let spec = Spec { seed: self.seed, rivers: self.rivers, agents: self.agents, ..spec };
        compile(spec, 0.0, self.inputs, &self.cache, Some(cx)).and_then(World::founded_on)
    }
}

impl fmt::Debug for WorldParams {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldParams").field("seed", &self.seed).finish_non_exhaustive()
    }
}

fn check_counts(OwnBiomes { classifier, palette, names }: &OwnBiomes) -> Result<(), Error> {
    let counts = [("palette", palette.typical_colours().count()), ("names", names.len())];
    match counts.into_iter().find(|&(_, count)| count != classifier.biomes()) {
        Some((name, count)) => {
            let allowed =
                format!("one for each of the classifier's {} biomes", classifier.biomes());
            Err(Error::invalid(name, format_args!("{count} long"), allowed))
        }
        None => Ok(()),
    }
}

fn set(table: &mut Vec<Entry>, new: Entry) {
    table.retain(|entry| entry.key != new.key);
    table.push(new);
}

fn entry(key: &str, value: Value) -> Entry {
    Entry { key: key.into(), key_span: None, node: value.into() }
}

fn text(word: &str) -> Value {
    Value::Text(String::from(word))
}

fn pair(numbers: [f64; 2]) -> Value {
    Value::List(numbers.map(|number| Node::from(Value::Number(number))).into())
}

/// The key `name`, holding a layer that is the input of the same name.
fn input_layer(name: &str) -> Entry {
    entry(name, Value::Table(vec![entry("kind", text("input")), entry("name", text(name))]))
}
