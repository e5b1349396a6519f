//! Builds the layers of kind `gullies` and `outcrops`, and gathers what they give to the cover.

use super::Layers;
use super::readers::{kind_of, reads_output};
use super::space::Space;
use crate::domain::{Shared, Wanted, share};
use crate::landform::{Gullies, Hillside, Outcrops};
use crate::noise::math::max;
use crate::noise::{Batch, Curve, Interpolation, Interval, NoiseFn};
use crate::spec::{Input, Kind, LandformParams, LandformSpec, Output};
use crate::{Error, ErrorKind, Seed};
use alloc::boxed::Box;
use alloc::format;
use alloc::sync::Arc;

/// A landform fades as the output `flow` rises between these, which it does on the banks of a river. Tuned by eye.
const WET_FLOW: [f32; 2] = [0.55, 0.85];

/// A landform on its hillside.
pub(super) enum Landform<const D: usize> {
    Gullies(Gullies<'static, D>),
    Outcrops(Box<Outcrops<'static, D>>),
}

/// What a [`Landform`] can do, which is implemented for each dimension apart.
pub(super) trait Overlay<const D: usize>: Send + Sync {
    /// The height, and then each of [`Landform::outputs`].
    fn field(&self, index: usize, visit: &mut dyn FnMut(&dyn NoiseFn<D>));
    /// Fills the heights, and those of the outputs that are not empty.
    fn fill(&self, batch: Batch<'_, D>, fields: [&mut [f32]; 3]);
}

macro_rules! on_plane_and_sphere {
    ($($D:literal),*) => {$(
        impl Overlay<$D> for Landform<$D> {
            fn field(&self, index: usize, visit: &mut dyn FnMut(&dyn NoiseFn<$D>)) {
                match (self, index) {
                    (Self::Gullies(gullies), 0) => visit(gullies),
                    (Self::Gullies(gullies), _) => visit(&gullies.gully()),
                    (Self::Outcrops(outcrops), 0) => visit(&**outcrops),
                    (Self::Outcrops(outcrops), 1) => visit(&outcrops.rock()),
                    (Self::Outcrops(outcrops), _) => visit(&outcrops.scree()),
                }
            }

            fn fill(&self, batch: Batch<'_, $D>, [heights, first, second]: [&mut [f32]; 3]) {
                match self {
                    Self::Gullies(gullies) => gullies.fill_with_cover(batch, heights, first),
                    Self::Outcrops(outcrops) => outcrops.fill_with_cover(batch, heights, first, second),
                }
            }
        }
    )*};
}
on_plane_and_sphere!(2, 3);

impl<const D: usize> Landform<D> {
    fn outputs(&self) -> &'static [Output] {
        match self {
            Self::Gullies(_) => &[Output::Gully],
            Self::Outcrops(_) => &[Output::Rock, Output::Scree],
        }
    }

    /// How far from a point it reads its hillside, and the key that decides that.
    fn reach(&self) -> (f64, &'static str) {
        match self {
            Self::Gullies(gullies) => (gullies.reach(), "spacing"),
            Self::Outcrops(outcrops) => (outcrops.reach(), "size"),
        }
    }
}

impl<'a> Layers<'a> {
    /// The layer at `path`. `inputs` are in the order of [`Kind::inputs`], and `seed` is the world's.
    pub(super) fn landform<const D: usize>(
        &mut self,
        space: impl Space<D>,
        (kind, spec): (&Kind, &'a LandformSpec),
        inputs: &[Shared<D>],
        path: &str,
        seed: Seed,
    ) -> Result<Shared<D>, Error> {
        let mut hillside =
            space.hillside(inputs[0].clone()).guide(self.guide(space, spec, path, seed)?);
        let mut mask = spec.mask.as_ref().map(|_| inputs[1].clone());
        let is_over_output = reads_output(self.spec, kind);
        if spec.shores && is_over_output {
            hillside = self.beside_water(space, hillside, &mut mask)?;
        }
        if let Some(mask) = mask {
            hillside = hillside.mask(mask);
        }
        let own_seed = seed.named(path).indexed(spec.seed);
        let landform = match spec.params {
            LandformParams::Gullies(params) => Landform::Gullies(params.build(own_seed, hillside)?),
            LandformParams::Outcrops(params) => {
                Landform::Outcrops(Box::new(params.build(own_seed, hillside)?))
            }
        };

        let (outputs, (reach, key)) = (landform.outputs(), landform.reach());
        if let Some(furthest) =
            self.furthest_warp.filter(|&furthest| is_over_output && reach > furthest)
        {
            let allowed = format_args!(
                "one that reads at most {furthest} m away, since the source reads an endless world's output"
            );
            return Err(Error::new(
                ErrorKind::Limit,
                key,
                format_args!("one that reads {reach} m away"),
                allowed,
            ));
        }
        self.widest_stencil = max(self.widest_stencil, reach);
        let overlay = space.overlay(landform);
        if !self.builds_heights {
            return Ok(share(Part(overlay, 0)));
        }
        Ok(self.in_finish(space, overlay, outputs))
    }

    /// What gives a landform its slope. One that lies on another takes that one's guide, so that the other is not
    /// evaluated again at every node.
    fn guide<const D: usize>(
        &mut self,
        space: impl Space<D>,
        spec: &'a LandformSpec,
        path: &str,
        seed: Seed,
    ) -> Result<Shared<D>, Error> {
        if let Some(guide) = &spec.guide {
            return self.input(space, guide, &format!("{path}.guide"), seed);
        }
        let (layer, path) = match &spec.source {
            Input::Named(name) => (Some(&self.spec.layers[name]), format!("layers.{name}")),
            source => (source.inline(), format!("{path}.source")),
        };
        let is_unscaled = layer.is_some_and(|layer| layer.amplitude == 1.0 && layer.offset == 0.0);
        match kind_of(self.spec, &spec.source) {
            Some(Kind::Landform(under)) if is_unscaled => self.guide(space, under, &path, seed),
            _ => self.input(space, &spec.source, &path, seed),
        }
    }

    /// Keeps a landform out of the sea, lakes and rivers, and multiplies its `mask` by one that eases their banks.
    fn beside_water<const D: usize>(
        &mut self,
        space: impl Space<D>,
        mut hillside: Hillside<'static, D>,
        mask: &mut Option<Shared<D>>,
    ) -> Result<Hillside<'static, D>, Error> {
        if let Some(level) = self.spec.terrain.sea_level {
            hillside = hillside.sea_level(level);
        }
        let [flow, water] = [Output::Flow, Output::Water].map(|output| {
            let field = self.outputs.get(&output)?;
            if self.builds_heights {
                self.passes.need_for_heights(field);
            }
            Some(space.noise_of(field))
        });
        if let Some(flow) = flow {
            let keys = [[WET_FLOW[0], 1.0], [WET_FLOW[1], 0.0]];
            let dry = share(flow.curve(Curve::new(&keys, Interpolation::Smooth)?));
            *mask = Some(match mask.take() {
                Some(own) => share(own.clamp(0.0, 1.0)?.multiply(dry)),
                None => dry,
            });
        }
        Ok(match water {
            Some(depth) => hillside.water(depth),
            None => hillside,
        })
    }

    /// Gives a landform of the finish a pass, so that its outputs come with its height, and gives that height.
    fn in_finish<const D: usize>(
        &mut self,
        space: impl Space<D>,
        overlay: Arc<dyn Overlay<D>>,
        outputs: &[Output],
    ) -> Shared<D> {
        let wanted = [Wanted::Heights, Wanted::Weights, Wanted::Weights];
        let parts =
            (0..=outputs.len()).map(|index| (share(Part(overlay.clone(), index)), wanted[index]));
        let together = overlay.clone();
        let fields = space.add_together(&mut self.passes, parts.collect(), move |batch, values| {
            if let [heights, first, second, ..] = values {
                together.fill(batch, [heights, first, second]);
            }
        });
        // Where several landforms give the same output, the greatest counts.
        for (&output, field) in outputs.iter().zip(&fields[1..]) {
            let field = match self.finish_outputs.get(&output) {
                Some(earlier) => {
                    space.field(share(space.noise_of(earlier).max(space.noise_of(field))))
                }
                None => field.clone(),
            };
            self.finish_outputs.insert(output, field);
        }
        space.noise_of(&fields[0])
    }
}

/// One field of a landform alone, by its index.
struct Part<const D: usize>(Arc<dyn Overlay<D>>, usize);

impl<const D: usize> NoiseFn<D> for Part<D> {
    fn sample(&self, point: [f64; D]) -> f32 {
        let mut value = 0.0;
        self.0.field(self.1, &mut |field| value = field.sample(point));
        value
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        self.0.field(self.1, &mut |field| field.fill(batch, out));
    }

    fn bounds(&self) -> Interval {
        let mut bounds = Interval::UNBOUNDED;
        self.0.field(self.1, &mut |field| bounds = field.bounds());
        bounds
    }
}
