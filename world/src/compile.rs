//! Turns a recipe's settings into the parts of a world.

use crate::Error;
use crate::cover::{self, Cover, Surveyor};
use crate::domain::{Domain, Field};
use crate::edits::Edits;
use crate::erosion::Cache;
use crate::heightfield::{Context, GridRef, Region};
use crate::layers::{Inputs, Layers, Suspended, Works};
use crate::lod::{RegularTree, RegularTreeParams};
use crate::noise::Interval;
use crate::plants::{self, Natural, Plants};
use crate::spec::{Output, Spec};
use crate::stages::{self, Pipeline};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem::take;

/// The size of the cache of a world that is given none.
pub(crate) const CACHE_BYTES: usize = 256 << 20;

pub(crate) struct Compiled {
    pub(crate) pipeline: Arc<Pipeline>,
    pub(crate) layers: BTreeMap<String, Field>,
    pub(crate) cover: Arc<Cover>,
    pub(crate) plants: Arc<Plants>,
    pub(crate) tree: RegularTree,
    pub(crate) range: Interval,
    pub(crate) sea_level: Option<f32>,
    pub(crate) warnings: Vec<String>,
    /// Whether its water or its biomes depend on the ground in other ways than by the heights of a survey's own maps.
    pub(crate) follows_ground: bool,
    /// How far from a sample its cover may read the ground, in metres. It is counted only in an edited world.
    pub(crate) cover_reach: f64,
    pub(crate) works: Works,
}

/// A world with no edits, and all that is needed to build it again with some. An edited world shares its stages, and so
/// their tiles. Only the cover is new.
pub(crate) struct Foundation {
    pub(crate) unedited: Arc<Compiled>,
    spec: Spec,
    inputs: Inputs,
    /// The layers and the pipeline as the recipe's last stage left them.
    layers: Suspended,
    pipeline: Pipeline,
    natural: Natural,
}

impl Compiled {
    /// Sees the world at `footprint`, `elapsed` seconds after its time.
    pub(crate) fn surveyor(&self, footprint: f64, elapsed: f64) -> Surveyor<'_> {
        Surveyor { pipeline: &self.pipeline, cover: &self.cover, footprint, elapsed }
    }
}

impl Foundation {
    /// The metres between the nodes of its edits.
    pub(crate) fn edit_spacing(&self) -> f64 {
        self.spec.lod.spacing
    }

    /// The world with `edits`, and then with the `given` heights at the samples of a region.
    pub(crate) fn altered(
        &self,
        edits: Option<&Edits>,
        given: Option<(Region, GridRef<'_>)>,
    ) -> Result<Compiled, Error> {
        let (mut layers, mut pipeline) =
            (self.layers.clone().resume(&self.spec, &self.inputs), self.pipeline.clone());
        if let Some(edits) = edits {
            layers.works.biomes = names_of(&self.unedited.cover);
            pipeline.add_edits(&mut layers, edits)?;
        }
        if let Some((region, heights)) = given {
            pipeline.add_given_heights(&mut layers, region, heights)?;
        }
        let mut world = cover(pipeline, &mut layers, Some(self.natural.clone()))?;
        world.warnings = [&self.unedited.warnings[..], &layers.works.warnings].concat();
        Ok(world)
    }
}

pub(crate) fn check_time(seconds: f64) -> Result<f64, Error> {
    Error::check("time", seconds, -1e12..=1e12)
}

/// With no `cx`, agents are checked but not run.
pub(crate) fn compile(
    spec: Spec,
    time: f64,
    mut inputs: Inputs,
    cache: &Cache,
    mut cx: Option<&mut Context<'_>>,
) -> Result<Foundation, Error> {
    let domain = Domain::of(&spec)?;
    tree(&spec, domain)?;
    let own_features = take(&mut inputs.features);
    let mut layers = Layers::new(&spec, domain, time, &inputs, cx.is_none())?;
    let mut pipeline = stages::natural(&mut layers, cache, cx.as_deref_mut())?;
    let mut natural = None;
    if spec.has_earthworks() || !own_features.is_empty() {
        let mut untouched = layers.suspended().resume(&spec, &inputs);
        stages::leave_unbuilt(&mut untouched)?;
        let natural = natural.insert(parts_of(&cover(pipeline.clone(), &mut untouched, None)?));
        (layers.works.biomes, layers.own_features) = (names_of(&natural.cover), own_features);
        pipeline.add_earthworks(&mut layers, &|names, path| natural.habitat(names, path), cx)?;
    }
    let of_features = take(&mut layers.works.warnings);
    let suspended = layers.suspended();
    let mut world = cover(pipeline.clone(), &mut layers, natural.clone())?;

    let warnings = layers.heightmaps.warnings(spec.version, pipeline.region).into_iter();
    let warnings = warnings.chain(pipeline.warnings()).chain(of_features);
    world.warnings =
        warnings.chain(spec.wrapping_warning()).chain(stages::basin_warning(&spec)).collect();
    let natural = natural.unwrap_or_else(|| parts_of(&world));
    Ok(Foundation { unedited: Arc::new(world), spec, inputs, layers: suspended, pipeline, natural })
}

fn names_of(cover: &Cover) -> Vec<String> {
    cover.biomes.iter().map(|biome| biome.name().into()).collect()
}

fn parts_of(world: &Compiled) -> Natural {
    let Compiled { pipeline, cover, plants, .. } = world;
    Natural { pipeline: pipeline.clone(), cover: cover.clone(), plants: plants.clone() }
}

fn tree(spec: &Spec, domain: Domain) -> Result<RegularTree, Error> {
    let [lowest, highest] = spec.terrain.range;
    RegularTreeParams::default()
        .cells(spec.lod.cells)
        .spacing(spec.lod.spacing)
        .roughness(spec.lod.roughness)
        .build(domain.tree_shape(spec), Interval::new(lowest, highest))
        .map_err(|error| error.within("lod"))
}

/// Builds the last stage: the climate, biomes and plants on the ground of `pipeline`.
fn cover(
    mut pipeline: Pipeline,
    layers: &mut Layers<'_>,
    natural: Option<Natural>,
) -> Result<Compiled, Error> {
    let spec = layers.spec;
    layers.has_read_output = false;
    let named = spec.layers.keys().map(|name| Ok((name.clone(), layers.named_root(name)?)));
    let named = named.collect::<Result<_, Error>>()?;
    let cover = cover::build(layers)?;
    let plants = plants::build(layers, &cover.biomes, natural)?;
    pipeline.seal(layers);
    let has_own_heights = spec.biomes.as_ref().is_some_and(|biomes| biomes.height.is_some());
    let has_water = layers.outputs.contains_key(&Output::Water);
    Ok(Compiled {
        tree: tree(spec, pipeline.domain)?,
        pipeline: Arc::new(pipeline),
        layers: named,
        cover: Arc::new(cover),
        plants: Arc::new(plants),
        range: Interval::new(spec.terrain.range[0], spec.terrain.range[1]),
        sea_level: spec.terrain.sea_level,
        warnings: Vec::new(),
        follows_ground: layers.has_read_output || has_own_heights || has_water,
        cover_reach: layers.widest_stencil + layers.displacement,
        works: layers.works.clone(),
    })
}

/// Finds every fault that does not depend on the inputs, by compiling with a placeholder for each. It gives
/// the region that the world would have with those.
pub(crate) fn dry_run(spec: &Spec) -> Result<Region, Error> {
    let (time, inputs) = (check_time(spec.time)?, Inputs::placeholders(spec)?);
    compile(spec.clone(), time, inputs, &Cache::new(0), None).map(|world| world.pipeline.region)
}
