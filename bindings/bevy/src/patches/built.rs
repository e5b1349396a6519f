//! A patch as a worker leaves it, with all the slow work done.

use crate::appearance::Amend;
use crate::{ATTRIBUTE_PARENT_POSITION, Appearance, Plant, meshes, plants};
use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use cuesta::heightfield::Context;
use cuesta::lod::NodeId;
use cuesta::noise::Interval;
use cuesta::{ChunkParams, Error, Job, PatchBuffers};

pub(crate) struct Built {
    pub(super) node: NodeId,
    pub(super) origin: [f64; 3],
    pub(super) heights: Interval,
    pub(super) ground: (Mesh, Aabb),
    /// With whether each vertex is wet.
    pub(super) water: Option<((Mesh, Aabb), Vec<bool>)>,
    pub(super) plants: Vec<(Plant, Transform)>,
    /// The patch, if it has holes and so needs indices of its own.
    pub(super) with_holes: Option<Box<PatchBuffers>>,
}

impl Built {
    pub(super) fn new(
        job: &Job,
        appearance: &Appearance,
        has_plants: bool,
        cx: &mut Context<'_>,
    ) -> Result<Self, Error> {
        let (world, node, mut patch) = (job.world(), job.node(), PatchBuffers::new());
        let params = ChunkParams::default()
            .plants(has_plants)
            .shortest_plant(PatchBuffers::shortest_plant(world, node.level()));
        patch.build(world, node, params, cx)?;

        let uvs = meshes::uvs(&patch, world, node, appearance.texture_size);
        let finish = |mut mesh: Mesh, amend: &Option<Amend>| {
            amend.iter().for_each(|amend| amend(&patch, &mut mesh));
            let bounds = bounds(&mesh);
            (mesh, bounds)
        };
        let water = patch.has_water().then(|| {
            let wet = meshes::wet_vertices(&patch);
            let mesh = meshes::water(&patch, world, uvs.clone(), &wet);
            (finish(mesh, &appearance.amend_water), wet)
        });
        Ok(Self {
            node,
            origin: patch.origin(),
            heights: patch.height_range(),
            ground: finish(meshes::ground(&patch, uvs), &appearance.amend_ground),
            water,
            plants: plants::standing_on(patch.chunk(), |_| true),
            with_holes: patch.chunk().has_holes().then(|| Box::new(patch)),
        })
    }
}

/// A box that holds a mesh, however far it has morphed.
fn bounds(mesh: &Mesh) -> Aabb {
    let shapes = [Mesh::ATTRIBUTE_POSITION, ATTRIBUTE_PARENT_POSITION]
        .map(|attribute| mesh.attribute(attribute).and_then(|values| values.as_float3()));
    Aabb::enclosing(shapes.into_iter().flatten().flatten().copied().map(Vec3::from))
        .unwrap_or_default()
}
