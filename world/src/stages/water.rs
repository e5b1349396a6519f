//! Water keeps its surface when a later stage moves the ground under it.
//!
//! Its depth becomes that surface less the new ground, or zero where the ground now stands above it. Dry
//! ground has no surface to keep, so it stays dry however far it is lowered, unless the stage lets `seepage` fill it.

use super::seepage;
use crate::Error;
use crate::domain::{Shared, Wanted, share};
use crate::layers::{Layers, Outputs};
use crate::noise::math::max;
use crate::noise::{Batch, Interval, NoiseFn, constant};
use crate::spec::Output;

/// Adds to `given`, the outputs of one stage, the depths and currents that its ground leaves of the earlier ones.
pub(super) fn keep_surface(
    layers: &mut Layers<'_>,
    pits_fill: bool,
    given: &mut Outputs,
) -> Result<(), Error> {
    let (domain, earlier) = (layers.domain, &layers.outputs);
    let (Some(depth), Some(after), None) =
        (earlier.get(&Output::Water), given.get(&Output::Ground), given.get(&Output::Water))
    else {
        return Ok(());
    };
    let fields = [depth, &earlier[&Output::Ground], after];
    let mut depth = domain.field(
        || Ok(KeptDepth::shared(fields.map(|field| field.map.clone()))),
        || Ok(KeptDepth::shared(fields.map(|field| field.space.clone()))),
    )?;
    if pits_fill {
        depth = layers.passes.add(seepage::field(domain, fields, &depth)?, Wanted::Maps);
    }
    for output in [Output::CurrentEast, Output::CurrentSouth, Output::CurrentSpeed] {
        if let Some(current) = earlier.get(&output) {
            let current = domain.field(
                || where_wet(&current.map, &depth.map),
                || where_wet(&current.space, &depth.space),
            )?;
            given.insert(output, current);
        }
    }
    given.insert(Output::Water, depth);
    Ok(())
}

/// `value` where `depth` is above zero, and zero elsewhere.
fn where_wet<const D: usize>(value: &Shared<D>, depth: &Shared<D>) -> Result<Shared<D>, Error> {
    Ok(share(constant(0.0).select(value.clone(), depth.clone(), f32::MIN_POSITIVE, 0.0)?))
}

struct KeptDepth<const D: usize> {
    /// Over the ground `before`.
    depth: Shared<D>,
    before: Shared<D>,
    after: Shared<D>,
}

impl<const D: usize> KeptDepth<D> {
    fn shared([depth, before, after]: [Shared<D>; 3]) -> Shared<D> {
        share(Self { depth, before, after })
    }
}

/// The difference comes first, so that ground that has not moved keeps its depth to the bit.
fn kept(depth: f32, before: f32, after: f32) -> f32 {
    if depth > 0.0 { max(depth + (before - after), 0.0) } else { 0.0 }
}

impl<const D: usize> NoiseFn<D> for KeptDepth<D> {
    fn sample(&self, point: [f64; D]) -> f32 {
        match self.depth.sample(point) {
            depth if depth > 0.0 => {
                kept(depth, self.before.sample(point), self.after.sample(point))
            }
            _ => 0.0,
        }
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        self.depth.fill(batch, out);
        // Most ground is dry, and needs neither height.
        if !out.iter().any(|&depth| depth > 0.0) {
            return out.fill(0.0);
        }
        let [mut befores, mut afters] = [[0.0; Batch::<2>::BLOCK]; 2];
        batch.for_each_block(out, |block, depths| {
            self.before.fill(block, &mut befores[..depths.len()]);
            self.after.fill(block, &mut afters[..depths.len()]);
            for (depth, (&before, &after)) in depths.iter_mut().zip(befores.iter().zip(&afters)) {
                *depth = kept(*depth, before, after);
            }
        });
    }

    fn bounds(&self) -> Interval {
        Interval::new(0.0, f32::INFINITY)
    }
}
