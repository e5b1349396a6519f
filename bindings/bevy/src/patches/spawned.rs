//! A patch as entities, which are shown, restitched and hidden.

use super::built::Built;
use super::{Patch, Scene, Style, Water};
use crate::appearance::Insert;
use crate::meshes;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use cuesta::lod::{Leaf, Viewer};
use cuesta::noise::Seams;
use cuesta::{PatchBuffers, World};

pub(crate) struct Spawned {
    ground: Surface,
    water: Option<Surface>,
    /// Those that its meshes have the triangles for.
    seams: Seams,
    with_holes: Option<Box<PatchBuffers>>,
}

struct Surface {
    entity: Entity,
    mesh: Handle<Mesh>,
    /// For water: whether each vertex is wet.
    wet: Option<Vec<bool>>,
}

impl Spawned {
    /// It starts hidden.
    pub(super) fn new(
        built: Built,
        root: Entity,
        world: &World,
        style: &Style,
        scene: &mut Scene,
    ) -> Self {
        let Built { node, origin, ground, water, plants, with_holes, .. } = built;
        let own = (Patch { node }, scene.origin.place(origin), Visibility::Hidden, ChildOf(root));
        let ground = Surface::new(own, ground, None, &style.appearance.ground, scene);
        let water = water.map(|(mesh, wet)| {
            let own = (Water, Visibility::Inherited, ChildOf(ground.entity));
            Surface::new(own, mesh, Some(wet), &style.appearance.water, scene)
        });
        for (plant, transform) in plants {
            let model = style.models[plant.kind].at(world, node.level());
            model(&mut scene.commands.spawn((plant, transform, ChildOf(ground.entity))));
        }
        Self { ground, water, seams: Seams::default(), with_holes }
    }

    pub(super) fn show(
        &mut self,
        leaf: Leaf,
        viewer: &Viewer,
        style: &mut Style,
        scene: &mut Scene,
    ) {
        let (seams, surfaces) = (leaf.seams(), || [&self.ground].into_iter().chain(&self.water));
        if seams != self.seams {
            let own = self.with_holes.as_mut().and_then(|patch| patch.own_indices(seams));
            let all = own.unwrap_or_else(|| style.indices.get_or_upload(seams, <[_]>::to_vec));
            for Surface { mesh, wet, .. } in surfaces() {
                if let Some(mut mesh) = scene.meshes.get_mut(mesh) {
                    mesh.insert_indices(meshes::indices(all, wet.as_deref()));
                }
            }
        }
        for surface in surfaces() {
            scene.commands.entity(surface.entity).try_insert(morph_tag(leaf.morph_range(viewer)));
        }
        scene.commands.entity(self.ground.entity).try_insert(Visibility::Inherited);
        self.seams = seams;
    }

    pub(super) fn hide(&self, commands: &mut Commands) {
        commands.entity(self.ground.entity).try_insert(Visibility::Hidden);
    }

    pub(super) fn despawn(self, commands: &mut Commands) {
        commands.entity(self.ground.entity).try_despawn();
    }
}

impl Surface {
    fn new(
        bundle: impl Bundle,
        (mesh, bounds): (Mesh, Aabb),
        wet: Option<Vec<bool>>,
        material: &Option<Insert>,
        scene: &mut Scene,
    ) -> Self {
        let mesh = scene.meshes.add(mesh);
        let drawn = (Mesh3d(mesh.clone()), MeshTag(0), bounds, NoAutoAabb);
        let mut entity = scene.commands.spawn((bundle, drawn));
        material.iter().for_each(|material| material(&mut entity));
        Self { entity: entity.id(), mesh, wet }
    }
}

/// The distances between which a patch morphs, for `morph.wgsl`: the upper halves of two `f32`s, or zero for a root. That
/// rounds them down by under 1%, so a patch still has its parent's shape by the time that it is swapped for it.
fn morph_tag(range: Option<[f64; 2]>) -> MeshTag {
    let [start, end] = range.unwrap_or_default().map(|metres| (metres as f32).to_bits() >> 16);
    MeshTag(start << 16 | end)
}
