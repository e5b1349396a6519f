//! Builds a recipe's layers into fields, from the combinators of `noise-core`.

mod air;
mod builder;
mod craters;
mod derivatives;
mod geographic;
mod heightmaps;
mod inputs;
mod landforms;
mod landscapes;
mod noises;
mod plates;
mod readers;
mod space;
mod suspended;
mod works;

pub(crate) use air::Air;
pub(crate) use heightmaps::{Placement, StoredMap};
pub(crate) use inputs::{Inputs, OwnBiomes, Supplied, find};
pub(crate) use suspended::Suspended;
pub(crate) use works::{Effect, Paint, Works};

use crate::domain::{Coordinates, Domain, Field, Passes};
use crate::spec::{Input, Output, Reuse, Spec};
use crate::{Error, Seed};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use heightmaps::UsedMaps;
use landscapes::Landscapes;
use plates::Tectonics;

/// What the stages so far have left, for later layers to read.
pub(crate) type Outputs = BTreeMap<Output, Field>;

/// Builds layers as the stages and the cover ask for them, and each named one only once.
pub(crate) struct Layers<'a> {
    pub(crate) spec: &'a Spec,
    pub(crate) domain: Domain,
    /// In seconds.
    pub(crate) time: f64,
    pub(crate) inputs: &'a Inputs,
    pub(crate) landscapes: Landscapes,
    pub(crate) heightmaps: UsedMaps<'a>,
    pub(crate) air: Air,
    /// Empty while the base is built, since no layer of it may read one.
    pub(crate) outputs: Outputs,
    /// What the landforms of the finish give, for it to add to those.
    pub(crate) finish_outputs: Outputs,
    /// If outputs are computed a tile at a time, the metres that a layer may read them away from its point.
    pub(crate) furthest_warp: Option<f64>,
    /// The widest `distance` of any slope or curvature built so far, or the widest reach of a landform.
    pub(crate) widest_stencil: f64,
    /// Whether the layers being built become heights, which are checked as they are made. Other layers turn
    /// the NaN of a failed agent into zero, while these must pass it on.
    pub(crate) builds_heights: bool,
    /// What the layers and stages so far have found worth computing once for a survey.
    pub(crate) passes: Passes,
    pub(crate) works: Works,
    /// Until their stage takes them.
    pub(crate) own_features: Vec<inputs::OwnFeature>,
    /// Whether a layer has read an output, since this was last cleared.
    pub(crate) has_read_output: bool,
    /// How far warps and the like may have moved the places at which layers read outputs, in metres.
    pub(crate) displacement: f64,
    /// What layers measure slopes and curvatures on, unless that is the ground.
    pub(crate) measured_ground: Option<Field>,
    plates: Tectonics,
    reuse: Reuse<'a>,
    built: BTreeMap<(String, Seed), Field>,
}

impl<'a> Layers<'a> {
    pub(crate) fn new(
        spec: &'a Spec,
        domain: Domain,
        time: f64,
        inputs: &'a Inputs,
        is_dry_run: bool,
    ) -> Result<Self, Error> {
        let (reuse, mut passes) = (Reuse::of(spec), Passes::default());
        Ok(Self {
            spec,
            domain,
            time,
            inputs,
            landscapes: Landscapes::new(spec, reuse.has_strata, &mut passes)?,
            heightmaps: UsedMaps::default(),
            air: Air::Still,
            outputs: Outputs::new(),
            finish_outputs: Outputs::new(),
            furthest_warp: None,
            widest_stencil: 0.0,
            builds_heights: false,
            passes,
            works: Works::default(),
            own_features: Vec::new(),
            has_read_output: false,
            displacement: 0.0,
            measured_ground: None,
            plates: Tectonics::new(spec, domain, is_dry_run)?,
            reuse,
            built: BTreeMap::new(),
        })
    }

    /// The field of a key outside `layers`, which lies at `path`.
    pub(crate) fn root(&mut self, input: &'a Input, path: &str) -> Result<Field, Error> {
        let seed = self.spec.seed;
        match self.domain {
            Domain::Plane(plane) => Ok(plane.field(self.input(plane, input, path, seed)?)),
            Domain::Sphere(sphere) => Ok(sphere.field(self.input(sphere, input, path, seed)?)),
        }
    }

    /// The field of one of `layers`.
    pub(crate) fn named_root(&mut self, name: &'a str) -> Result<Field, Error> {
        match self.domain {
            Domain::Plane(plane) => self.named(plane, name, self.spec.seed),
            Domain::Sphere(sphere) => self.named(sphere, name, self.spec.seed),
        }
    }

    /// Whether the value of `input` depends on an output.
    pub(crate) fn reads_output(&self, input: &Input) -> bool {
        readers::kind_of(self.spec, input)
            .is_some_and(|kind| readers::reads_output(self.spec, kind))
    }

    /// Whether it depends on the height of the ground.
    pub(crate) fn reads_ground(&self, input: &Input) -> bool {
        let is_ground = |output| output == Output::Ground;
        readers::kind_of(self.spec, input)
            .is_some_and(|kind| readers::reads(self.spec, kind, is_ground))
    }

    /// The slope or the curvature of `ground`, measured over the default distance.
    pub(crate) fn derivative(&self, output: Output, ground: &Field) -> Result<Field, Error> {
        match self.domain {
            Domain::Plane(plane) => derivatives::field(plane, output, ground, Output::DISTANCE),
            Domain::Sphere(sphere) => derivatives::field(sphere, output, ground, Output::DISTANCE),
        }
    }
}
