//! The stage by which [`World::maps`](crate::World::maps) sees heights that its caller has changed.
//!
//! They are known only at the samples of one region, so everywhere else the ground is the world's own. Neighbouring regions
//! therefore agree, however far from a sample their layers read.

use super::moved::{Moved, filled_by};
use super::stage::Stage;
use crate::domain::{Coordinates, Domain, Field};
use crate::heightfield::{GridRef, Region};
use crate::layers::Layers;
use crate::noise::NoiseFn;
use crate::spec::Output;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::f64::consts::TAU;

/// A place is a sample if it is within this share of a spacing from it. That covers a planet's rounding.
const TOLERANCE: f64 = 1e-4;

pub(super) fn stage(layers: &Layers<'_>, region: Region, heights: GridRef<'_>) -> Arc<dyn Stage> {
    let given = Given {
        region,
        heights: heights.rows().flatten().copied().collect(),
        circumference: layers.domain.radius().map(|radius| TAU * radius),
    };
    let before = &layers.outputs[&Output::Ground];
    let ground = match layers.domain {
        Domain::Plane(plane) => given.over(plane, before),
        Domain::Sphere(sphere) => given.over(sphere, before),
    };
    let outputs = [(Output::Ground, ground)].into();
    Arc::new(Moved { outputs, ceiling: f32::INFINITY, reach: 0.0, roads: Vec::new() })
}

struct Given {
    region: Region,
    heights: Vec<f32>,
    /// After which a planet's map repeats.
    circumference: Option<f64>,
}

impl Given {
    fn over<const D: usize>(self, on: impl Coordinates<D>, ground: &Field) -> Field {
        let ground = on.noise_of(ground);
        on.field(filled_by(move |batch, out| {
            ground.fill(batch, out);
            for (height, place) in out.iter_mut().zip(batch.iter()) {
                *height = self.at(on.position_at(place)).unwrap_or(*height);
            }
        }))
    }

    fn at(&self, position: [f64; 2]) -> Option<f32> {
        let (first, spacing, size) =
            (self.region.position([0, 0]), self.region.spacing(), self.region.size());
        let mut offset = [0, 1].map(|a| position[a] - first[a]);
        if let Some(around) = self.circumference {
            offset[0] -= around * libm::floor((offset[0] + TOLERANCE * spacing[0]) / around);
        }
        let index = |a: usize| {
            let (exact, nearest) = (offset[a] / spacing[a], libm::round(offset[a] / spacing[a]));
            let is_sample = (exact - nearest).abs() < TOLERANCE && nearest >= 0.0;
            Some(nearest as usize).filter(|&index| is_sample && index < size[a])
        };
        Some(self.heights[index(1)? * size[0] + index(0)?])
    }
}
