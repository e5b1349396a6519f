//! Turns a recipe's settings into the parts of a world.

use crate::Error;
use crate::cover::{self, Cover, Surveyor};
use crate::domain::{Domain, Field};
use crate::erosion::Cache;
use crate::heightfield::{Context, Region};
use crate::layers::{Inputs, Layers};
use crate::lod::{RegularTree, RegularTreeParams};
use crate::noise::Interval;
use crate::plants::{self, Plants};
use crate::spec::Spec;
use crate::stages::{self, Pipeline};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

/// The size of the cache of a world that is given none.
pub(crate) const CACHE_BYTES: usize = 256 << 20;

pub(crate) struct Compiled {
    pub(crate) pipeline: Pipeline,
    pub(crate) layers: BTreeMap<String, Field>,
    pub(crate) cover: Cover,
    pub(crate) plants: Plants,
    pub(crate) tree: RegularTree,
    pub(crate) range: Interval,
    pub(crate) sea_level: Option<f32>,
    pub(crate) warnings: Vec<String>,
}

impl Compiled {
    /// Sees the world at `footprint`, `elapsed` seconds after its time.
    pub(crate) fn surveyor(&self, footprint: f64, elapsed: f64) -> Surveyor<'_> {
        Surveyor { pipeline: &self.pipeline, cover: &self.cover, footprint, elapsed }
    }
}

pub(crate) fn check_time(seconds: f64) -> Result<f64, Error> {
    Error::check("time", seconds, -1e12..=1e12)
}

/// With no `cx`, agents are checked but not run.
pub(crate) fn compile(
    spec: &Spec,
    time: f64,
    inputs: &Inputs,
    cache: &Cache,
    cx: Option<&mut Context<'_>>,
) -> Result<Compiled, Error> {
    let (domain, range) =
        (Domain::of(spec)?, Interval::new(spec.terrain.range[0], spec.terrain.range[1]));
    let tree = RegularTreeParams::default()
        .cells(spec.lod.cells)
        .spacing(spec.lod.spacing)
        .roughness(spec.lod.roughness)
        .build(domain.tree_shape(spec), range)
        .map_err(|error| error.within("lod"))?;

    let mut layers = Layers::new(spec, domain, time, inputs, cx.is_none())?;
    let mut pipeline = stages::build(&mut layers, cache, cx)?;
    let named = spec.layers.keys().map(|name| Ok((name.clone(), layers.named_root(name)?)));
    let named = named.collect::<Result<_, Error>>()?;
    let cover = cover::build(&mut layers)?;
    let plants = plants::build(&mut layers, &cover.biomes)?;

    let warnings = layers.heightmaps.warnings(spec.version, pipeline.region).into_iter();
    let warnings =
        warnings.chain(spec.wrapping_warning()).chain(stages::basin_warning(spec)).collect();
    pipeline.passes = layers.passes;
    let sea_level = spec.terrain.sea_level;
    Ok(Compiled { pipeline, layers: named, cover, plants, tree, range, sea_level, warnings })
}

/// Finds every fault that does not depend on the inputs, by compiling with a placeholder for each. It gives
/// the region that the world would have with those.
pub(crate) fn dry_run(spec: &Spec) -> Result<Region, Error> {
    let (time, inputs) = (check_time(spec.time)?, Inputs::placeholders(spec)?);
    compile(spec, time, &inputs, &Cache::new(0), None).map(|compiled| compiled.pipeline.region)
}
