//! Layers that are part built, kept so that the last stages can be built again over the same earlier ones.

use super::heightmaps::UsedMaps;
use super::landscapes::Landscapes;
use super::plates::Tectonics;
use super::{Air, Inputs, Layers, Outputs, Works};
use crate::Seed;
use crate::domain::{Domain, Field, Passes};
use crate::spec::{Reuse, Spec};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

/// [`Layers`] between two stages, without what it borrows.
#[derive(Clone)]
pub(crate) struct Suspended {
    domain: Domain,
    time: f64,
    landscapes: Landscapes,
    air: Air,
    outputs: Outputs,
    furthest_warp: Option<f64>,
    passes: Passes,
    works: Works,
    plates: Tectonics,
    built: BTreeMap<(String, Seed), Field>,
}

impl Layers<'_> {
    pub(crate) fn suspended(&self) -> Suspended {
        Suspended {
            domain: self.domain,
            time: self.time,
            landscapes: self.landscapes.clone(),
            air: self.air.clone(),
            outputs: self.outputs.clone(),
            furthest_warp: self.furthest_warp,
            passes: self.passes.clone(),
            works: self.works.clone(),
            plates: self.plates.clone(),
            built: self.built.clone(),
        }
    }
}

impl Suspended {
    /// Goes on with the `spec` and the `inputs` that it had. Stencils and displacements are counted from here.
    pub(crate) fn resume<'a>(self, spec: &'a Spec, inputs: &'a Inputs) -> Layers<'a> {
        Layers {
            spec,
            domain: self.domain,
            time: self.time,
            inputs,
            landscapes: self.landscapes,
            heightmaps: UsedMaps::default(),
            air: self.air,
            outputs: self.outputs,
            finish_outputs: Outputs::new(),
            furthest_warp: self.furthest_warp,
            widest_stencil: 0.0,
            builds_heights: false,
            passes: self.passes,
            works: self.works,
            own_features: Vec::new(),
            has_read_output: false,
            displacement: 0.0,
            measured_ground: None,
            plates: self.plates,
            reuse: Reuse::of(spec),
            built: self.built,
        }
    }
}
