//! Keeps the finest ground round each body as plain triangles, for any physics crate.
//!
//! The bodies are the viewers of a stream of their own, so colliders do not depend on a camera. Only its deepest level
//! is built. The coarser nodes are reported as done at once, and serve to find the deepest and to notice edits.

use crate::origin::Locator;
use crate::stream::Stream;
use crate::{Detail, FloatingOrigin, Plant, Terrain, plants};
use bevy::math::DVec3;
use bevy::prelude::*;
use cuesta::heightfield::Context;
use cuesta::lod::{NodeId, SelectionParams, Viewer};
use cuesta::noise::Interval;
use cuesta::{Chunk, ChunkParams, Error, Job, StreamEvent, World};

/// The most nodes that are held, nearly all of them empty. A body that is far from the others takes up to a thousand.
const BUDGET: usize = 1 << 17;

/// Put this on a body, and the ground within [`Detail::collider_range`] of it gets colliders.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[require(Transform)]
pub struct NeedsColliders {
    is_ready: bool,
}

/// A square of the finest ground, without the triangles in its holes. Add your physics crate's triangle mesh to the
/// entity when this is added. An edit despawns the entity, and spawns its successor in the same frame.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroundCollider {
    /// Its place in the world's quadtree.
    pub node: NodeId,
    /// From the entity's `Transform`.
    pub vertices: Vec<Vec3>,
    /// Counter-clockwise from above. There is at least one.
    pub triangles: Vec<[u32; 3]>,
}

/// A tree's trunk or a rock, as a cylinder along Y that is centred on the entity's `Transform`. It comes and goes with the
/// ground under it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrunkCollider {
    /// In metres.
    pub radius: f32,
    /// In metres, from end to end.
    pub height: f32,
    /// What it is the trunk of.
    pub plant: Plant,
}

impl NeedsColliders {
    /// Whether the ground under the body has its collider. Keep the body from falling until it has.
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }
}

/// A terrain's stream of colliders. A node that is not of the deepest level holds nothing.
#[derive(Component, Default)]
pub(crate) struct Colliders {
    /// The version of the world for which a stream was last started, whatever came of it.
    attempted: u64,
    stream: Option<Stream<Solid, Option<Solid>>>,
    has_trunks: bool,
}

/// The colliders of one node.
struct Solid {
    origin: [f64; 3],
    ground: GroundCollider,
    trunks: Vec<(TrunkCollider, Transform)>,
    entity: Option<Entity>,
}

pub(crate) fn stream(
    mut terrains: Query<(Entity, &mut Terrain, &mut Colliders, Ref<Detail>)>,
    mut bodies: Query<(Entity, &mut NeedsColliders)>,
    locator: Locator,
    origin: Res<FloatingOrigin>,
    mut commands: Commands,
) {
    let locate = |body: Entity| locator.locate(body, &origin);
    let places: Vec<_> = bodies.iter().filter_map(|(body, _)| locate(body)).collect();
    for (entity, mut terrain, mut colliders, detail) in &mut terrains {
        let terrain = terrain.bypass_change_detection();
        let Some(world) = terrain.world().cloned() else { continue };
        if colliders.attempted != terrain.version.world || detail.is_changed() {
            colliders
                .restart((entity, terrain), &world, &detail, &mut commands)
                .unwrap_or_else(|error| terrain.report(&error));
        }
        let has_trunks = colliders.has_trunks;
        let Some(stream) = &mut colliders.stream else { continue };
        advance(stream, terrain, &places, has_trunks, &mut commands)
            .unwrap_or_else(|error| terrain.report(&error));
        terrain.are_colliders_pending = !stream.streamer.is_settled();

        // After a reload, the old colliders stay until every body has new ones.
        let shown: Vec<_> = stream.streamer.shown().filter(|(_, solid)| solid.is_some()).collect();
        let mut shown: Vec<_> = shown.into_iter().map(|(leaf, _)| leaf.id()).collect();
        shown.sort_unstable();
        let has_ground = |place: DVec3| {
            world
                .node_at(place, world.tree().depth())
                .is_ok_and(|node| shown.binary_search(&node).is_ok())
        };
        if !stream.hand_over(places.iter().copied().all(has_ground), &mut commands) {
            continue;
        }
        for &node in &shown {
            if let Some(Some(solid)) = stream.streamer.get_mut(node) {
                solid.spawn(stream.root, &origin, &mut commands);
            }
        }
        for (body, mut needs) in &mut bodies {
            needs.set_if_neq(NeedsColliders { is_ready: locate(body).is_some_and(has_ground) });
        }
    }
}

/// Ends the stream of an entity that has lost its `Terrain`.
pub(crate) fn clear(
    removal: On<Remove, Terrain>,
    mut colliders: Query<&mut Colliders>,
    mut bodies: Query<&mut NeedsColliders>,
    mut commands: Commands,
) {
    if let Some(stream) = colliders.get_mut(removal.entity).ok().and_then(|mut it| it.stream.take())
    {
        stream.end(&mut commands);
        bodies.iter_mut().for_each(|mut needs| needs.is_ready = false);
    }
}

impl Colliders {
    fn restart(
        &mut self,
        (entity, terrain): (Entity, &Terrain),
        world: &World,
        detail: &Detail,
        commands: &mut Commands,
    ) -> Result<(), Error> {
        self.attempted = terrain.version.world;
        // The deepest nodes appear when their parent splits, and a parent's side is twice theirs.
        let tree = world.tree();
        let side = 2.0 * tree.spacing(tree.depth()) * f64::from(tree.cells());
        let range = Error::check("collider_range", detail.collider_range, 0.0..=1e4)?;
        let sides = cuesta::noise::math::max(range / side, 1e-3);
        let params = SelectionParams::default().distance(sides).budget(BUDGET);
        Stream::restart(&mut self.stream, (entity, terrain), world, params, commands)?;
        self.has_trunks = detail.plants;
        Ok(())
    }
}

/// Takes in what is built, descends to the deepest nodes round `bodies`, and starts on those.
fn advance(
    stream: &mut Stream<Solid, Option<Solid>>,
    terrain: &mut Terrain,
    bodies: &[DVec3],
    has_trunks: bool,
    commands: &mut Commands,
) -> Result<(), Error> {
    let viewers: Vec<_> = bodies.iter().copied().map(Viewer::new).collect::<Result<_, _>>()?;
    let world = stream.streamer.world();
    let (depth, heights) = (world.tree().depth(), possible_heights(world));
    while let Some((job, solid)) = stream.next_built(terrain) {
        stream.streamer.finish(job, heights, Some(solid));
    }
    // Each round descends by a level.
    for _ in 0..=depth + 1 {
        stream.update(terrain, &viewers, |event| {
            if let StreamEvent::Hide(_, Some(solid)) = event {
                solid.entity.take().into_iter().for_each(|old| commands.entity(old).try_despawn());
            }
        })?;
        let (deepest, coarse): (Vec<_>, Vec<_>) =
            stream.streamer.start_jobs().partition(|job| job.node().level() == depth);
        for job in deepest {
            stream.start(job, move |job, cx| Solid::build(job, has_trunks, cx));
        }
        if coarse.is_empty() {
            break;
        }
        coarse.iter().for_each(|job| _ = stream.streamer.finish(job.id(), heights, None));
    }
    Ok(())
}

/// The heights at which a body gets colliders. The ground is not clipped to the recipe's range, so this is wider by half.
fn possible_heights(world: &World) -> Interval {
    let range = world.height_range();
    let margin = (range.max() - range.min()) / 4.0;
    Interval::new(range.min() - margin, range.max() + margin)
}

impl Solid {
    fn build(job: &Job, has_trunks: bool, cx: &mut Context<'_>) -> Result<Self, Error> {
        let (world, node, mut chunk) = (job.world(), job.node(), Chunk::new());
        let is_solid = |kind: &cuesta::Kind| kind.trunk_radius() > 0.0;
        let heights = world.kinds().iter().filter(|kind| is_solid(kind)).map(cuesta::Kind::height);
        let shortest = heights.min_by(f32::total_cmp).unwrap_or(f32::INFINITY);
        let params = ChunkParams::default().plants(has_trunks).shortest_plant(shortest);
        world.patch(node, params, &mut chunk, cx)?;

        let trunk = |(plant, foot): (Plant, Transform)| {
            let kind = &world.kinds()[plant.kind];
            let [radius, height] = [kind.trunk_radius(), kind.height()].map(|m| m * foot.scale.y);
            let centre = foot.translation + foot.up() * height / 2.0;
            let transform = Transform::from_translation(centre).with_rotation(foot.rotation);
            (TrunkCollider { radius, height, plant }, transform)
        };
        let solid = plants::standing_on(&chunk, |plant| is_solid(&world.kinds()[plant.kind]));
        let mesh = chunk.mesh();
        let vertices = mesh.positions().iter().copied().map(Vec3::from).collect();
        let triangles = mesh.indices().as_chunks().0.to_vec();
        Ok(Self {
            origin: mesh.origin(),
            ground: GroundCollider { node, vertices, triangles },
            trunks: solid.into_iter().map(trunk).collect(),
            entity: None,
        })
    }

    /// Makes its entities, unless it has them.
    fn spawn(&mut self, root: Entity, origin: &FloatingOrigin, commands: &mut Commands) {
        if self.entity.is_some() {
            return;
        }
        let mut entity = commands.spawn((origin.place(self.origin), ChildOf(root)));
        // Physics crates refuse a mesh with no triangle, which a patch that is all hole would be.
        entity.insert_if(self.ground.clone(), || !self.ground.triangles.is_empty());
        for &trunk in &self.trunks {
            entity.with_child(trunk);
        }
        self.entity = Some(entity.id());
    }
}
