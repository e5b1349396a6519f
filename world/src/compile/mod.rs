//! Turns a recipe's settings into the parts of a world.

mod cover;
mod layers;
mod plants;
mod source;
mod space;
mod usual_biomes;

use crate::Error;
use crate::biome::Lakes;
use crate::cover::Cover;
use crate::globe::Globe;
use crate::heightfield::Region;
use crate::lod::{RegularTree, Shape, TreeParams};
use crate::noise::{Interval, NoiseFn};
use crate::plants::Plants;
use crate::recipe::{Input, Spec};
use crate::samples::Field;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use layers::Layers;
use space::Plane;

pub(crate) type Shared<const D: usize> = Arc<dyn NoiseFn<D>>;

/// What the program gave for one of a recipe's inputs.
#[derive(Clone)]
pub(crate) enum Supplied {
    Noise(Shared<2>),
    Solid(Shared<3>),
    Heightmap(Arc<[f32]>, Region),
}

pub(crate) struct Compiled {
    pub(crate) height: Field,
    pub(crate) layers: BTreeMap<String, Field>,
    pub(crate) cover: Cover,
    pub(crate) plants: Plants,
    pub(crate) globe: Option<Globe>,
    pub(crate) tree: RegularTree,
    pub(crate) region: Region,
    pub(crate) range: Interval,
    pub(crate) sea_level: Option<f32>,
}

pub(crate) fn check_time(seconds: f64) -> Result<f64, Error> {
    Error::check("time", seconds, -1e12..=1e12)
}

pub(crate) fn compile(
    spec: &Spec,
    time: f64,
    supplied: &dyn Fn(&str) -> Option<Supplied>,
) -> Result<Compiled, Error> {
    let (globe, lakes) =
        (spec.planet.map(|planet| Globe { radius: planet.radius }), cover::lakes(spec)?);
    let range = Interval::new(spec.terrain.range[0], spec.terrain.range[1]);
    let tree = tree(spec, globe, range)?;
    let layers = match globe {
        None => AnyLayers::Flat(Layers::new(
            Plane::new(&spec.climate, lakes.clone()),
            spec,
            time,
            supplied,
        )),
        Some(globe) => AnyLayers::Round(Layers::new(globe, spec, time, supplied)),
    };
    let mut compiler = Compiler { spec, time, globe, lakes, layers };

    let height = compiler.root(&spec.terrain.height, "terrain.height")?;
    let layers = spec.layers.keys().map(|name| Ok((name.clone(), compiler.named(name)?)));
    let layers = layers.collect::<Result<_, Error>>()?;
    let cover = compiler.cover()?;
    let plants = compiler.plants(&cover.biomes)?;
    let region = match &compiler.layers {
        AnyLayers::Flat(layers) => spec.region.resolve(layers.space.first_heightmap)?,
        AnyLayers::Round(layers) => spec.region.resolve_globe(layers.space.radius)?,
    };
    Ok(Compiled {
        height,
        layers,
        cover,
        plants,
        globe,
        tree,
        region,
        range,
        sea_level: spec.terrain.sea_level,
    })
}

/// Finds every fault that does not depend on the inputs, by standing level ground in for each.
pub(crate) fn rehearse(spec: &Spec) -> Result<(), Error> {
    let level = Supplied::Heightmap([0.0].into(), Region::new([0, 0], [1, 1], 1.0)?);
    compile(spec, check_time(spec.time)?, &|_| Some(level.clone())).map(drop)
}

fn tree(spec: &Spec, globe: Option<Globe>, range: Interval) -> Result<RegularTree, Error> {
    let shape = match globe {
        Some(Globe { radius }) if radius + f64::from(range.min()) <= 0.0 => {
            let allowed = format_args!("heights above {}, which is the planet's centre", -radius);
            return Err(Error::invalid("terrain.range", range.min(), allowed));
        }
        Some(Globe { radius }) => Shape::Planet { radius },
        None => Shape::Endless { range: spec.lod.range },
    };
    let params = TreeParams::default()
        .cells(spec.lod.cells)
        .spacing(spec.lod.spacing)
        .roughness(spec.lod.roughness);
    params.build(shape, range).map_err(|error| error.within("lod"))
}

struct Compiler<'a> {
    spec: &'a Spec,
    time: f64,
    globe: Option<Globe>,
    lakes: Option<Arc<Lakes>>,
    layers: AnyLayers<'a>,
}

enum AnyLayers<'a> {
    Flat(Layers<'a, Plane, 2>),
    Round(Layers<'a, Globe, 3>),
}

fn share<const D: usize>(noise: impl NoiseFn<D> + 'static) -> Shared<D> {
    Arc::new(noise)
}

impl<'a> Compiler<'a> {
    /// The layer that a key outside `layers` names.
    fn root(&mut self, input: &'a Input, path: &str) -> Result<Field, Error> {
        Ok(match &mut self.layers {
            AnyLayers::Flat(layers) => {
                Field::on_plane(layers.input(input, path, self.spec.seed)?)
            }
            AnyLayers::Round(layers) => {
                Field::on_globe(layers.space, layers.input(input, path, self.spec.seed)?)
            }
        })
    }

    fn named(&mut self, name: &'a str) -> Result<Field, Error> {
        Ok(match &mut self.layers {
            AnyLayers::Flat(layers) => Field::on_plane(layers.named(name, self.spec.seed)?),
            AnyLayers::Round(layers) => {
                Field::on_globe(layers.space, layers.named(name, self.spec.seed)?)
            }
        })
    }
}
