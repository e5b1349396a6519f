//! Plants and rocks as entities, each with its kind's model. Bevy draws those that share one together.

use crate::Appearance;
use crate::appearance::{Insert, insert};
use crate::meshes::opaque;
use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::MeshAabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::math::DVec3;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use cuesta::earthworks::Stroke;
use cuesta::scatter::Instance;
use cuesta::{Chunk, Kind, StandIn, World};
use std::sync::Arc;

/// In one patch, past which they are thinned evenly. A recipe can ask for millions, and each is an entity. Chosen.
const MAX_PLANTS: usize = 16_384;
/// A plant is distant where the ground's cells are wider than this share of its height. Tuned by eye.
const DISTANT: f64 = 0.25;

/// A plant or a rock that is drawn. It is a child of its [`Patch`](crate::Patch), so each level has an entity for it,
/// and one at most is visible.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct Plant {
    /// The same at every level, in every run and on every machine.
    pub id: u64,
    /// Its place among the world's [kinds](World::kinds).
    pub kind: usize,
    /// Its foot, in the world.
    pub position: DVec3,
}

impl Plant {
    /// The stroke that takes it away, for [`Terrain::apply`](crate::Terrain::apply).
    pub fn fell(&self) -> Stroke<3> {
        Stroke::fell(self.position, self.id)
    }
}

/// The plants of a chunk that `is_wanted` picks, with their transforms from its origin.
pub(crate) fn standing_on(
    chunk: &Chunk,
    is_wanted: impl Fn(&Instance) -> bool,
) -> Vec<(Plant, Transform)> {
    let wanted = || chunk.instances().iter().filter(|instance| is_wanted(instance));
    let stand = |&Instance { id, kind, position, rotation, scale, .. }: &Instance| {
        let position = DVec3::from(position);
        let transform = Transform {
            translation: (position - DVec3::from(chunk.mesh().origin())).as_vec3(),
            rotation: Quat::from_array(rotation),
            scale: Vec3::splat(scale),
        };
        (Plant { id, kind, position }, transform)
    };
    wanted().step_by(wanted().count().div_ceil(MAX_PLANTS).max(1)).map(stand).collect()
}

/// How one kind is drawn.
pub(crate) struct Models {
    height: f32,
    near: Insert,
    distant: Insert,
}

impl Models {
    /// Those of each kind in `world`: the game's own, or else stand-ins with `material`.
    pub(crate) fn of_kinds(
        world: &World,
        appearance: &Appearance,
        material: Option<&Insert>,
        meshes: &mut Assets<Mesh>,
    ) -> Vec<Self> {
        let names: Vec<_> = world.kinds().iter().map(Kind::name).collect();
        for name in appearance.models.keys().chain(appearance.distant_models.keys()) {
            if !names.contains(&name.as_str()) {
                warn!("there is a model for `{name}`, but the recipe's kinds are {names:?}");
            }
        }
        let mut stand_in = |model: StandIn| -> Insert {
            let mesh = mesh_of(&model);
            // Bevy would otherwise measure the mesh again for each plant.
            let bounds = (mesh.compute_aabb().unwrap_or_default(), NoAutoAabb);
            let (mesh, material) = (insert((Mesh3d(meshes.add(mesh)), bounds)), material.cloned());
            Arc::new(move |entity| [&mesh].into_iter().chain(&material).for_each(|put| put(entity)))
        };
        let models = |kind: &Kind| {
            let own = appearance.models.get(kind.name());
            let distant = appearance.distant_models.get(kind.name()).or(own).cloned();
            Self {
                height: kind.height(),
                near: own.cloned().unwrap_or_else(|| stand_in(kind.stand_in())),
                distant: distant.unwrap_or_else(|| stand_in(kind.distant_stand_in())),
            }
        };
        world.kinds().iter().map(models).collect()
    }

    /// The one for a patch of `level`. The finest level is never distant.
    pub(crate) fn at(&self, world: &World, level: u32) -> &Insert {
        let tree = world.tree();
        let is_coarse = tree.spacing(level) > DISTANT * f64::from(self.height);
        if is_coarse && level < tree.depth() { &self.distant } else { &self.near }
    }
}

fn mesh_of(model: &StandIn) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, model.positions().to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, model.normals().to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, opaque(model.colours()))
}
