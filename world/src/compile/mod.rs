//! Builds a recipe's layers from the combinators of `noise-core`, behind shared trait objects.

mod cover;
mod plants;
mod source;
mod usual_biomes;

use crate::biome::{Lakes, Response};
use crate::cover::Cover;
use crate::heightfield::{Heightmap, Region, Strided};
use crate::noise::{Curve, FractalKind, FractalParams, Interval, NoiseFn, constant};
use crate::plants::Plants;
use crate::recipe::{Fields, Input, Kind, Layer, Spec};
use crate::{Error, ErrorKind, Seed};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

pub(crate) type Shared = Arc<dyn NoiseFn<2>>;

/// Leaves room for the next layer's sums and differences.
const MAX_VALUE: f32 = 1e30;

/// What the program gave for one of a recipe's inputs.
#[derive(Clone)]
pub(crate) enum Supplied {
    Noise(Shared),
    Heightmap(Arc<[f32]>, Region),
}

pub(crate) struct Compiled {
    pub(crate) height: Shared,
    pub(crate) layers: BTreeMap<String, Shared>,
    pub(crate) cover: Cover,
    pub(crate) plants: Plants,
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
    let lakes = cover::lakes(spec)?;
    let mut compiler =
        Compiler { spec, time, supplied, lakes, built: BTreeMap::new(), first_heightmap: None };
    let height = compiler.root(&spec.terrain.height, "terrain.height")?;
    let layers =
        spec.layers.keys().map(|name| Ok((name.clone(), compiler.named(name, spec.seed)?)));
    let layers = layers.collect::<Result<_, Error>>()?;
    let cover = compiler.cover()?;
    let plants = compiler.plants(&cover.biomes)?;
    let (region, [lowest, highest]) =
        (spec.region.resolve(compiler.first_heightmap)?, spec.terrain.range);
    let (range, sea_level) = (Interval::new(lowest, highest), spec.terrain.sea_level);
    Ok(Compiled { height, layers, cover, plants, region, range, sea_level })
}

/// Finds every fault that does not depend on the inputs, by standing level ground in for each.
pub(crate) fn rehearse(spec: &Spec) -> Result<(), Error> {
    let level = Supplied::Heightmap([0.0].into(), Region::new([0, 0], [1, 1], 1.0)?);
    compile(spec, check_time(spec.time)?, &|_| Some(level.clone())).map(drop)
}

struct Compiler<'a> {
    spec: &'a Spec,
    time: f64,
    supplied: &'a dyn Fn(&str) -> Option<Supplied>,
    lakes: Option<Arc<Lakes>>,
    built: BTreeMap<(&'a str, Seed), Shared>,
    first_heightmap: Option<Region>,
}

fn share(noise: impl NoiseFn<2> + 'static) -> Shared {
    Arc::new(noise)
}

impl<'a> Compiler<'a> {
    /// The layer that a key outside `layers` names.
    fn root(&mut self, input: &'a Input, path: &str) -> Result<Shared, Error> {
        self.input(input, path, self.spec.seed)
    }

    /// `seed` is the world's. A layer derives its own from that and its path, so adding a layer
    /// leaves the others as they were.
    fn input(&mut self, input: &'a Input, path: &str, seed: Seed) -> Result<Shared, Error> {
        match input {
            Input::Constant(value) => Ok(share(constant(*value))),
            Input::Named(name) => self.named(name, seed),
            Input::Inline(layer) => self.layer(layer, path, seed),
        }
    }

    fn named(&mut self, name: &'a str, seed: Seed) -> Result<Shared, Error> {
        if let Some(built) = self.built.get(&(name, seed)) {
            return Ok(built.clone());
        }
        let built = self.layer(&self.spec.layers[name], &format!("layers.{name}"), seed)?;
        self.built.insert((name, seed), built.clone());
        Ok(built)
    }

    fn layer(&mut self, layer: &'a Layer, path: &str, seed: Seed) -> Result<Shared, Error> {
        let mut inputs = Vec::new();
        for (index, (key, input)) in layer.kind.inputs().into_iter().enumerate() {
            let redrawn =
                index > 0 && matches!(layer.kind, Kind::Warp { by: Fields::Redrawn(_), .. });
            let seed = if redrawn { seed.named(path).indexed(index as u64) } else { seed };
            inputs.push(self.input(input, &format!("{path}.{key}"), seed)?);
        }
        let mut noise = self
            .kind(&layer.kind, &inputs, seed.named(path))
            .map_err(|error| error.within(path))?;
        if layer.amplitude != 1.0 {
            noise = share(noise.scale(layer.amplitude));
        }
        if layer.offset != 0.0 {
            noise = share(noise.offset(layer.offset));
        }
        // A program's own noise may have no bounds. Its values are checked as they are made.
        if inputs.iter().all(is_bounded)
            && !is_bounded(&noise)
            && !matches!(layer.kind, Kind::Input { .. })
        {
            let allowed = format_args!("values within {MAX_VALUE:e} of zero");
            return Err(Error::new(ErrorKind::Limit, path, "able to overflow", allowed));
        }
        Ok(noise)
    }

    /// `inputs` are in the order of [`Kind::inputs`].
    fn kind(&mut self, kind: &Kind, inputs: &[Shared], seed: Seed) -> Result<Shared, Error> {
        let input = |index: usize| inputs[index].clone();
        let chain =
            |join: fn(Shared, Shared) -> Shared| inputs[1..].iter().cloned().fold(input(0), join);
        Ok(match *kind {
            Kind::Noise(ref noise) => source::build(noise, seed, self.time)?,
            Kind::Constant { value } => share(constant(value)),
            Kind::Input { ref name, filter, edge, spacing } => match (self.supplied)(name) {
                Some(Supplied::Noise(noise)) => noise,
                Some(Supplied::Heightmap(heights, region)) => {
                    let region = Region::oblong(
                        region.origin(),
                        region.size(),
                        spacing.unwrap_or(region.spacing()),
                    )?;
                    self.first_heightmap.get_or_insert(region);
                    share(
                        Heightmap::new(Strided::new(heights, region.size())?, region)?
                            .with_filter(filter)
                            .with_edge(edge),
                    )
                }
                None => {
                    let value = format_args!("{name:?}, which was not given");
                    return Err(Error::new(
                        ErrorKind::Missing,
                        "name",
                        value,
                        "a heightmap or noise of that name",
                    ));
                }
            },
            Kind::Add { .. } => chain(|a, b| share(a.add(b))),
            Kind::Multiply { .. } => chain(|a, b| share(a.multiply(b))),
            Kind::Min { .. } => chain(|a, b| share(a.min(b))),
            Kind::Max { .. } => chain(|a, b| share(a.max(b))),
            Kind::Mix { .. } => share(input(0).mix(input(1), input(2))),
            Kind::Select { threshold, falloff, .. } => {
                share(input(0).select(input(1), input(2), threshold, falloff)?)
            }
            Kind::Abs { .. } => share(input(0).abs()),
            Kind::Clamp { min, max, .. } => share(
                input(0).clamp(min.unwrap_or(f32::NEG_INFINITY), max.unwrap_or(f32::INFINITY))?,
            ),
            Kind::Power { exponent, .. } => share(input(0).power(exponent)?),
            Kind::Terrace { step, riser, .. } => share(input(0).terrace(step, riser)?),
            Kind::Curve { ref keys, interpolation, .. } => {
                share(input(0).curve(Curve::new(keys, interpolation)?))
            }
            Kind::Response { ref curves, interpolation, .. } => {
                let built = curves.iter().enumerate().map(|(index, curve)| {
                    let built = Curve::new(&curve.keys, interpolation);
                    Ok((curve.at, built.map_err(|error| error.within(&format!("curves.{index}")))?))
                });
                share(Response::new(input(0), input(1), built.collect::<Result<Vec<_>, Error>>()?)?)
            }
            Kind::Lakes => self.lakes.clone().ok_or_else(|| {
                Error::invalid(
                    "kind",
                    "lakes",
                    "a [lakes] table in the recipe too, even an empty one",
                )
            })?,
            Kind::Fractal { params, .. } => {
                check_ridged_source(params, &inputs[0])?;
                share(params.build(input(0))?)
            }
            Kind::Warp { .. } => share(input(0).warp([input(1), input(2)])),
            Kind::Transform { stretch, translate, .. } => {
                share(input(0).stretch(stretch)?.translate(translate)?)
            }
        })
    }
}

/// Ridges lie where the source is within 1 of zero, so a source in metres would give almost none.
fn check_ridged_source(params: FractalParams, source: &Shared) -> Result<(), Error> {
    /// Wider than the bounds of any bare noise.
    const MOST: f32 = 8.0;
    let bounds = source.bounds();
    if params == params.fractal(FractalKind::Ridged)
        && within(bounds, MAX_VALUE)
        && !within(bounds, MOST)
    {
        let allowed =
            "one from about -1 to 1 for a ridged fractal; put `amplitude` on the fractal itself";
        return Err(Error::invalid("source", "a layer of large values", allowed));
    }
    Ok(())
}

fn is_bounded(noise: &Shared) -> bool {
    within(noise.bounds(), MAX_VALUE)
}

fn within(bounds: Interval, most: f32) -> bool {
    -most <= bounds.min() && bounds.max() <= most
}
