//! Builds one layer from its inputs, behind a shared trait object.

use super::inputs::find;
use super::readers::{Saturated, check_displacement, displacement, reads_output};
use super::space::{FURTHEST, Space};
use super::{Layers, craters, derivatives};
use crate::biome::Response;
use crate::domain::{Field, Shared, Wanted, share};
use crate::noise::math::max;
use crate::noise::{Curve, FractalKind, FractalParams, Interval, NoiseFn, constant};
use crate::spec::{Fields, Input, Kind, Layer, Output};
use crate::{Error, ErrorKind, Seed};
use alloc::format;
use alloc::vec::Vec;

/// Leaves room for the next layer's sums and differences.
const MAX_VALUE: f32 = 1e30;

impl<'a> Layers<'a> {
    /// `seed` is the world's. A layer derives its own from that and its path, so adding a layer
    /// leaves the others as they were.
    pub(super) fn input<const D: usize>(
        &mut self,
        space: impl Space<D>,
        input: &'a Input,
        path: &str,
        seed: Seed,
    ) -> Result<Shared<D>, Error> {
        match input {
            Input::Constant(value) => Ok(share(constant(*value))),
            Input::Named(name) => Ok(space.noise_of(&self.named(space, name, seed)?)),
            Input::Inline(layer) => self.layer(space, layer, path, seed),
        }
    }

    pub(super) fn named<const D: usize>(
        &mut self,
        space: impl Space<D>,
        name: &'a str,
        seed: Seed,
    ) -> Result<Field, Error> {
        if let Some(built) = self.built.get(&(name.into(), seed)) {
            return Ok(built.clone());
        }
        let layer = &self.spec.layers[name];
        let built = space.field(self.layer(space, layer, &format!("layers.{name}"), seed)?);
        // A layer that only names an output gives each reader the output of the reader's own stage. So the
        // finish and the biomes can both say "slope", and the biomes get that of the finished ground.
        if matches!(layer.kind, Kind::Output { .. }) {
            return Ok(built);
        }
        let needed_by =
            if self.reuse.by_height.contains(name) { Wanted::Heights } else { Wanted::Weights };
        let is_reused = seed == self.spec.seed && self.reuse.by_cover.contains(name);
        let built = if is_reused { self.passes.add(built, needed_by) } else { built };
        self.built.insert((name.into(), seed), built.clone());
        Ok(built)
    }

    fn layer<const D: usize>(
        &mut self,
        space: impl Space<D>,
        layer: &'a Layer,
        path: &str,
        seed: Seed,
    ) -> Result<Shared<D>, Error> {
        let mut inputs = Vec::new();
        for (index, (key, input)) in layer.kind.inputs(D).into_iter().enumerate() {
            let is_reseeded =
                index > 0 && matches!(layer.kind, Kind::Warp { by: Fields::Reseeded(_), .. });
            let seed = if is_reseeded { seed.named(path).indexed(index as u64) } else { seed };
            inputs.push(self.input(space, input, &format!("{path}.{key}"), seed)?);
        }
        let mut noise = self
            .kind(space, &layer.kind, &inputs, path, seed)
            .map_err(|error| error.within(path))?;
        if let Some(furthest) = self.furthest_warp {
            check_displacement(self.spec, &layer.kind, &inputs, furthest)
                .map_err(|error| error.within(path))?;
        }
        let moved = displacement(&layer.kind, &inputs);
        if moved > 0.0 && self.reads_output(layer.kind.inputs(D)[0].1) {
            self.displacement += moved;
        }
        if layer.amplitude != 1.0 {
            noise = share(noise.scale(layer.amplitude));
        }
        if layer.offset != 0.0 {
            noise = share(noise.offset(layer.offset));
        }
        if is_bounded(&noise) {
            return Ok(noise);
        }
        if reads_output(self.spec, &layer.kind) {
            let undefined = if self.builds_heights { f32::NAN } else { 0.0 };
            return Ok(share(Saturated { source: noise, limit: MAX_VALUE, undefined }));
        }
        // A program's own noise may have no bounds. Its values are checked as they are made.
        if inputs.iter().all(is_bounded) && !matches!(layer.kind, Kind::Input(_)) {
            let allowed = format_args!("values within {MAX_VALUE:e} of zero");
            return Err(Error::new(ErrorKind::Limit, path, "able to overflow", allowed));
        }
        Ok(noise)
    }

    /// `distance` is given for a slope or a curvature.
    fn output<const D: usize>(
        &mut self,
        space: impl Space<D>,
        output: Output,
        distance: Option<f64>,
    ) -> Result<Field, Error> {
        let Some(ground) = self.outputs.get(&Output::Ground) else {
            let allowed = "another kind in a layer that shapes the ground, since outputs come after that; `terrain.finish` may read them";
            return Err(Error::invalid("kind", "output", allowed));
        };
        self.has_read_output = true;
        let Some(distance) = distance else {
            return self.outputs.get(&output).cloned().ok_or_else(|| output.missing("name"));
        };
        self.widest_stencil = max(self.widest_stencil, distance);
        derivatives::field(space, output, self.measured_ground.as_ref().unwrap_or(ground), distance)
    }

    /// `inputs` are in the order of [`Kind::inputs`], and `seed` is the world's.
    fn kind<const D: usize>(
        &mut self,
        space: impl Space<D>,
        kind: &'a Kind,
        inputs: &[Shared<D>],
        path: &str,
        seed: Seed,
    ) -> Result<Shared<D>, Error> {
        let input = |index: usize| inputs[index].clone();
        let chain = |join: fn(Shared<D>, Shared<D>) -> Shared<D>| {
            inputs[1..].iter().cloned().fold(input(0), join)
        };
        Ok(match *kind {
            Kind::Noise(ref noise) => space.noise(noise, seed.named(path), self.time)?,
            Kind::Landform(ref spec) => self.landform(space, (kind, spec), inputs, path, seed)?,
            Kind::Constant { value } => share(constant(value)),
            Kind::Input(ref spec) => {
                let expected = "a heightmap or noise of that name";
                let supplied = find(&self.inputs.layers, "name", &spec.name, expected)?;
                space.input(supplied, spec, &mut self.heightmaps)?
            }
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
            Kind::Lakes => space.noise_of(&self.landscapes.height_of_lakes()?),
            Kind::Mesas => space.noise_of(&self.landscapes.height_of_mesas()?),
            Kind::Craters(ref layer) => craters::build(self.spec, space, layer, path, seed)?,
            Kind::Plates(ref layer) => {
                let detail = inputs.first().map(|detail| space.field(detail.clone()));
                space.noise_of(&self.plates.field(layer.output, detail)?)
            }
            Kind::Output { name, distance } => space.noise_of(&self.output(space, name, distance)?),
            Kind::Latitude => space.latitude(),
            Kind::X => space.coordinate(0),
            Kind::Z => space.coordinate(1),
            Kind::Distance { centre } => space.distance(centre),
            Kind::DistanceTo(ref outline) => {
                share(space.shape(outline)?.clamp(-FURTHEST, FURTHEST)?)
            }
            Kind::Fractal { params, .. } => {
                check_ridged_source(params, &inputs[0])?;
                share(params.build(input(0))?)
            }
            Kind::Warp { .. } if inputs.len() != 1 + D => {
                return Err(Error::invalid(
                    "by",
                    "of another length",
                    format_args!("one layer, or one for each of the {D} axes"),
                ));
            }
            Kind::Warp { .. } => share(input(0).warp(core::array::from_fn(|axis| input(1 + axis)))),
            Kind::Transform { stretch, translate, .. } => {
                let (stretch, translate) = space.transform(stretch, translate);
                share(input(0).stretch(stretch)?.translate(translate)?)
            }
        })
    }
}

/// Ridges lie where the source is within 1 of zero, so a source in metres would give almost none.
fn check_ridged_source<const D: usize>(
    params: FractalParams,
    source: &Shared<D>,
) -> Result<(), Error> {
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

fn is_bounded<const D: usize>(noise: &Shared<D>) -> bool {
    within(noise.bounds(), MAX_VALUE)
}

fn within(bounds: Interval, most: f32) -> bool {
    -most <= bounds.min() && bounds.max() <= most
}
