//! Keeps the patches that the cameras need, as entities with ordinary meshes.

mod built;
mod spawned;

use crate::appearance::Insert;
use crate::origin::Locator;
use crate::plants::Models;
use crate::stream::Stream;
use crate::{Appearance, Detail, FloatingOrigin, Terrain};
use bevy::ecs::system::SystemParam;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;
use built::Built;
use cuesta::lod::{NodeId, SelectionParams, Viewer};
use cuesta::{Error, SharedIndices, StreamEvent, World};
use spawned::Spawned;
use std::sync::Arc;
use std::time::Duration;

/// Finished patches wait for the next frame once this many entities have been spawned in one. Chosen.
const ENTITIES_A_FRAME: usize = 1024;
/// The most jobs in the pool's queue. Chosen.
const LONGEST_QUEUE: usize = 256;
/// After a reload the old picture stays until the new one is settled, or for this long if that is whole by then. Chosen.
const PATIENCE: Duration = Duration::from_secs(2);

/// Put this on a camera, and the world is streamed round it. With several, each place has the detail of the nearest.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct TerrainViewer;

/// A square of ground, with a `Mesh3d`. Its children are its [`Water`] and its [`Plant`](crate::Plant)s. It is hidden
/// while finer patches cover it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Patch {
    /// Its place in the world's quadtree.
    pub node: NodeId,
}

/// The sea, lakes and rivers of one [`Patch`], with a `Mesh3d`.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Water;

/// The materials of whatever an [`Appearance`] leaves open. They are missing if nothing is rendered.
#[derive(Resource)]
pub(crate) struct DefaultMaterials {
    pub(crate) ground: Insert,
    pub(crate) water: Insert,
    pub(crate) plants: Insert,
}

/// A terrain's stream of patches.
#[derive(Component, Default)]
pub(crate) struct Patches {
    /// The version of the world for which a stream was last started, whatever came of it.
    attempted: u64,
    stream: Option<Stream<Built, Spawned>>,
    style: Option<Style>,
}

/// What all the patches of one stream share.
struct Style {
    appearance: Arc<Appearance>,
    models: Vec<Models>,
    has_plants: bool,
    /// Bevy's meshes each own their indices, so these are copied.
    indices: SharedIndices<Vec<u32>>,
    started: Instant,
}

#[derive(SystemParam)]
pub(crate) struct Scene<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    origin: Res<'w, FloatingOrigin>,
    materials: Option<Res<'w, DefaultMaterials>>,
}

type Streamed<'a> =
    (Entity, &'a mut Terrain, &'a mut Patches, Ref<'a, Appearance>, Ref<'a, Detail>);

/// It is skipped on a server that has no meshes.
pub(crate) fn stream(
    mut terrains: Query<Streamed>,
    viewers: Query<Entity, With<TerrainViewer>>,
    locator: Locator,
    If(mut scene): If<Scene>,
) {
    let places = viewers.iter().filter_map(|viewer| locator.locate(viewer, &scene.origin));
    let viewers: Result<Vec<_>, _> = places.map(Viewer::new).collect();
    for (entity, mut terrain, mut patches, appearance, detail) in &mut terrains {
        let terrain = terrain.bypass_change_detection();
        let Some(world) = terrain.world().cloned() else { continue };
        let is_restyled = appearance.is_changed() || detail.is_changed();
        if patches.attempted != terrain.version.world || is_restyled {
            patches
                .restart((entity, terrain), &world, (&appearance, &detail), &mut scene)
                .unwrap_or_else(|error| terrain.report(&error));
        }
        let outcome = match &viewers {
            // What is there stays, in case a camera comes back.
            Ok(viewers) if viewers.is_empty() => Ok(true),
            Ok(viewers) => patches.advance(terrain, viewers, &mut scene),
            Err(error) => Err(error.clone()),
        };
        terrain.are_patches_pending =
            !outcome.inspect_err(|error| terrain.report(error)).unwrap_or(false);
    }
}

/// Ends the stream of an entity that has lost its `Terrain`.
pub(crate) fn clear(
    removal: On<Remove, Terrain>,
    mut patches: Query<&mut Patches>,
    mut commands: Commands,
) {
    if let Some(stream) = patches.get_mut(removal.entity).ok().and_then(|mut it| it.stream.take()) {
        stream.end(&mut commands);
    }
}

impl Patches {
    fn restart(
        &mut self,
        (entity, terrain): (Entity, &Terrain),
        world: &World,
        (appearance, detail): (&Appearance, &Detail),
        scene: &mut Scene,
    ) -> Result<(), Error> {
        self.attempted = terrain.version.world;
        Error::check("texture_size", appearance.texture_size, 1e-3..=1e9)?;
        let (mut appearance, materials) = (appearance.clone(), scene.materials.as_deref());
        appearance.ground = appearance.ground.or(materials.map(|all| all.ground.clone()));
        appearance.water = appearance.water.or(materials.map(|all| all.water.clone()));
        let plants = materials.map(|all| &all.plants);
        let style = Style {
            models: Models::of_kinds(world, &appearance, plants, &mut scene.meshes),
            appearance: Arc::new(appearance),
            has_plants: detail.plants,
            indices: SharedIndices::new(world)?,
            started: Instant::now(),
        };
        let params = SelectionParams::default().distance(detail.distance).budget(detail.budget);
        Stream::restart(&mut self.stream, (entity, terrain), world, params, &mut scene.commands)?;
        self.style = Some(style);
        Ok(())
    }

    /// Moves on by a frame, and returns whether it is settled.
    fn advance(
        &mut self,
        terrain: &mut Terrain,
        viewers: &[Viewer],
        scene: &mut Scene,
    ) -> Result<bool, Error> {
        let (Some(stream), Some(style)) = (&mut self.stream, &mut self.style) else {
            return Ok(false);
        };
        let (mut finished, mut entities) = (0, 0);
        while entities < ENTITIES_A_FRAME
            && let Some((job, built)) = stream.next_built(terrain)
        {
            (finished, entities) = (finished + 1, entities + 2 + built.plants.len());
            let heights = built.heights;
            let spawned = Spawned::new(built, stream.root, stream.streamer.world(), style, scene);
            stream.streamer.finish(job, heights, spawned);
        }

        stream.update(terrain, viewers, |event| match event {
            StreamEvent::Show(leaf, patch) | StreamEvent::Restitch(leaf, patch) => {
                patch.show(leaf, &viewers[0], style, scene);
            }
            StreamEvent::Hide(_, patch) => patch.hide(&mut scene.commands),
            StreamEvent::Free(patch) => patch.despawn(&mut scene.commands),
            StreamEvent::Cancel(_) => {}
        })?;

        // The pool takes jobs in order, so a long queue would go stale and a short one run dry. Keep two frames' work.
        let threads = AsyncComputeTaskPool::get().thread_num().max(1);
        let queue = (2 * finished.max(threads)).min(LONGEST_QUEUE);
        let room = queue.saturating_sub(stream.streamer.running());
        for job in stream.streamer.start_jobs().take(room).collect::<Vec<_>>() {
            let (appearance, has_plants) = (style.appearance.clone(), style.has_plants);
            stream.start(job, move |job, cx| Built::new(job, &appearance, has_plants, cx));
        }

        let is_whole = || stream.streamer.selection().pending().all(|node| node.level() > 0);
        let is_good_enough = style.started.elapsed() > PATIENCE && is_whole();
        stream.hand_over(is_good_enough, &mut scene.commands);
        Ok(stream.streamer.is_settled())
    }
}
