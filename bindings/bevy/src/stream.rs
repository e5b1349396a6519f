//! Runs a [`Streamer`]'s jobs on the task pool, and hands over from the stream that it replaces. Meshes and colliders
//! each have one.

use crate::Terrain;
use crate::terrain::Version;
use crate::work::Work;
use bevy::prelude::*;
use cuesta::heightfield::Context;
use cuesta::lod::{SelectionParams, Viewer};
use cuesta::{Error, Job, StreamEvent, Streamer, World};
use std::collections::BTreeMap;

/// Workers build a `B`, which the main thread makes into a `T` for the streamer to hold.
pub(crate) struct Stream<B, T> {
    pub(crate) streamer: Streamer<T>,
    /// The parent of all its entities. It is hidden until the hand-over.
    pub(crate) root: Entity,
    /// The root of an earlier stream, which stays as it was until then.
    replaces: Option<Entity>,
    running: BTreeMap<u64, Work<B>>,
    version: Version,
}

impl<B: Send + 'static, T> Stream<B, T> {
    /// Puts a stream of `terrain`'s `world` in `slot`. After an error, the one that was there stays.
    pub(crate) fn restart(
        slot: &mut Option<Self>,
        (entity, terrain): (Entity, &Terrain),
        world: &World,
        params: SelectionParams,
        commands: &mut Commands,
    ) -> Result<(), Error> {
        let streamer = Streamer::new(world.clone(), params)?;
        let replaces = slot.take().map(|old| match old.replaces {
            // It was never seen.
            Some(seen) => {
                commands.entity(old.root).try_despawn();
                seen
            }
            None => old.root,
        });
        let visibility =
            if replaces.is_some() { Visibility::Hidden } else { Visibility::Inherited };
        let root = commands.spawn((Transform::IDENTITY, visibility, ChildOf(entity))).id();
        let (running, version) = (BTreeMap::new(), terrain.version);
        *slot = Some(Self { streamer, root, replaces, running, version });
        Ok(())
    }

    /// Takes up the terrain's edits, and moves to what the viewers need.
    pub(crate) fn update(
        &mut self,
        terrain: &Terrain,
        viewers: &[Viewer],
        mut handle: impl FnMut(StreamEvent<'_, T>),
    ) -> Result<(), Error> {
        if let Some(world) = terrain.world()
            && terrain.version.world == self.version.world
            && terrain.version.edits != self.version.edits
        {
            self.version = terrain.version;
            self.streamer.set_edits(world.edits())?;
        }
        self.streamer.update(viewers, |event| match event {
            StreamEvent::Cancel(job) => drop(self.running.remove(&job)),
            event => handle(event),
        })
    }

    /// Gives a job to the pool.
    pub(crate) fn start(
        &mut self,
        job: Job,
        build: impl FnOnce(&Job, &mut Context<'_>) -> Result<B, Error> + Send + 'static,
    ) {
        self.running.insert(job.id(), Work::start(move |cx| build(&job, cx)));
    }

    /// The id and the result of a job that is done, if one is. Those that have failed are reported instead.
    pub(crate) fn next_built(&mut self, terrain: &mut Terrain) -> Option<(u64, B)> {
        loop {
            let (job, result) =
                self.running.iter_mut().find_map(|(&job, work)| Some((job, work.result()?)))?;
            self.running.remove(&job);
            match result {
                Ok(built) => return Some((job, built)),
                Err(error) if self.streamer.fail(job) => terrain.report(&error),
                Err(_) => {}
            }
        }
    }

    /// Takes the earlier stream's place, once this one is settled or `is_good_enough`. Returns whether it has it.
    pub(crate) fn hand_over(&mut self, is_good_enough: bool, commands: &mut Commands) -> bool {
        if let Some(old) = self.replaces.take_if(|_| is_good_enough || self.streamer.is_settled()) {
            commands.entity(old).try_despawn();
            commands.entity(self.root).try_insert(Visibility::Inherited);
        }
        self.replaces.is_none()
    }

    /// Cancels its jobs, and despawns its entities.
    pub(crate) fn end(self, commands: &mut Commands) {
        for root in self.replaces.into_iter().chain([self.root]) {
            commands.entity(root).try_despawn();
        }
    }
}
