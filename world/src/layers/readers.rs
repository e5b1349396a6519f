//! Layers that read an output, whose cost and values are not known when a recipe is checked.

use crate::domain::Shared;
use crate::noise::math::{max, min};
use crate::noise::{Batch, NoiseFn};
use crate::spec::{Input, Kind, Output, Spec};
use crate::{Error, ErrorKind};

/// A noise that is clamped to a limit either side of zero. It claims no bounds, or the layers that use it
/// would be refused as able to overflow.
pub(super) struct Saturated<const D: usize> {
    pub(super) source: Shared<D>,
    pub(super) limit: f32,
    /// What stands for NaN.
    pub(super) undefined: f32,
}

impl<const D: usize> Saturated<D> {
    fn saturate(&self, value: f32) -> f32 {
        if value.is_nan() { self.undefined } else { min(max(value, -self.limit), self.limit) }
    }
}

impl<const D: usize> NoiseFn<D> for Saturated<D> {
    fn sample(&self, point: [f64; D]) -> f32 {
        self.saturate(self.source.sample(point))
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        self.source.fill(batch, out);
        out.iter_mut().for_each(|value| *value = self.saturate(*value));
    }
}

/// Refuses a layer whose neighbouring samples would read an endless world's output far apart. That is
/// computed a tile at a time, so each sample would cost a tile.
///
/// `inputs` are in the order of [`Kind::inputs`], and `furthest` is in metres.
pub(super) fn check_displacement<const D: usize>(
    spec: &Spec,
    kind: &Kind,
    inputs: &[Shared<D>],
    furthest: f64,
) -> Result<(), Error> {
    let refuse = |key, value: &str, allowed: &dyn core::fmt::Display| {
        let allowed = format_args!("{allowed}, since the source reads an endless world's output");
        Err(Error::new(ErrorKind::Limit, key, value, allowed))
    };
    let goes_too_far =
        |by: &Shared<D>| f64::from(max(-by.bounds().min(), by.bounds().max())) > furthest;
    match kind {
        Kind::Fractal { source, params }
            if params.octave_count().is_ok_and(|count| count > 1) && is_tiled(spec, source) =>
        {
            refuse("octaves", "more than 1", &1)
        }
        Kind::Transform { source, stretch: [x, z], .. }
            if (x.abs() < 1.0 || z.abs() < 1.0) && is_tiled(spec, source) =>
        {
            refuse("stretch", "under 1", &"1 or more")
        }
        Kind::Warp { source, .. }
            if inputs[1..].iter().any(goes_too_far) && is_tiled(spec, source) =>
        {
            refuse("by", "able to go too far", &format_args!("at most {furthest} m"))
        }
        Kind::Output { distance: Some(distance), .. } if *distance > furthest => {
            refuse("distance", "too far", &format_args!("at most {furthest} m"))
        }
        _ => Ok(()),
    }
}

/// How far from its own point a layer may read its source, in metres. `inputs` are in the order of [`Kind::inputs`].
pub(super) fn displacement<const D: usize>(kind: &Kind, inputs: &[Shared<D>]) -> f64 {
    let furthest = |by: &Shared<D>| f64::from(max(-by.bounds().min(), by.bounds().max()));
    match kind {
        Kind::Warp { .. } => inputs[1..].iter().map(furthest).sum(),
        Kind::Fractal { .. } | Kind::Transform { .. } => f64::INFINITY,
        _ => 0.0,
    }
}

pub(super) fn reads_output(spec: &Spec, kind: &Kind) -> bool {
    reads(spec, kind, |_| true)
}

/// The strata of endless mesas are an ordinary noise.
fn is_tiled(spec: &Spec, input: &Input) -> bool {
    kind_of(spec, input).is_some_and(|kind| reads(spec, kind, |output| output != Output::Strata))
}

pub(super) fn reads(spec: &Spec, kind: &Kind, counts: fn(Output) -> bool) -> bool {
    if let Kind::Output { name, .. } = *kind {
        return counts(name);
    }
    let mut inner = kind.inputs(2).into_iter().filter_map(|(_, input)| kind_of(spec, input));
    inner.any(|kind| reads(spec, kind, counts))
}

pub(super) fn kind_of<'a>(spec: &'a Spec, input: &'a Input) -> Option<&'a Kind> {
    match input {
        Input::Constant(_) => None,
        Input::Named(name) => Some(&spec.layers[name].kind),
        Input::Inline(layer) => Some(&layer.kind),
    }
}
