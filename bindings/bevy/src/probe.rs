//! What is under an entity, kept up to date.

use crate::origin::Locator;
use crate::terrain::Version;
use crate::{FloatingOrigin, Terrain};
use bevy::math::DVec3;
use bevy::prelude::*;
use cuesta::heightfield::Context;
use cuesta::{Probe, Probes};

/// Put this on an entity, and it holds the ground, the biomes and the water above or below it, as of the last frame.
///
/// It never waits: it is answered from the finest ground that is cached, which is all of it near a
/// [`TerrainViewer`](crate::TerrainViewer) or a [`NeedsColliders`](crate::NeedsColliders). For a crowd,
/// [`World::try_probe`](cuesta::World::try_probe) takes many points at once, and is quicker.
#[derive(Component, Clone, Debug, Default)]
#[require(Transform)]
pub struct GroundProbe {
    probes: Probes,
    /// What the answer is for, if it is at full detail and so final.
    answered: Option<(DVec3, Version)>,
}

impl GroundProbe {
    /// The answer, whose positions are in the world. There is none before the world is built, or where nothing is cached.
    pub fn get(&self) -> Option<Probe<'_>> {
        self.probes.get(0)
    }
}

pub(crate) fn update(
    mut probes: Query<(Entity, &mut GroundProbe)>,
    terrains: Query<&Terrain>,
    locator: Locator,
    origin: Res<FloatingOrigin>,
) {
    let built = terrains.iter().find_map(|terrain| Some((terrain.world()?, terrain.version)));
    let mut cx = Context::new();
    for (entity, mut probe) in &mut probes {
        let Some(((world, version), place)) = built.zip(locator.locate(entity, &origin)) else {
            if probe.get().is_some() {
                *probe = GroundProbe::default();
            }
            continue;
        };
        if probe.answered == Some((place, version)) {
            continue;
        }
        // A place that is NaN, or a planet's very centre, has no answer.
        if world.try_probe(&[place.into()], &mut probe.probes, &mut cx).is_err() {
            probe.probes = Probes::new();
        }
        let is_final = probe.get().is_some_and(|answer| answer.footprint == 0.0);
        probe.answered = is_final.then_some((place, version));
    }
}
