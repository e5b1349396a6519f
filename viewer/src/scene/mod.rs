//! What is on show, and its successor. After an edit the old world stays until the new one can take its
//! place, and work on a world that has already been edited again is cancelled.

use crate::args::Args;
use crate::camera::Camera;
use crate::edits::GroundEdits;
use crate::gpu::{self, Faults, Gpu};
use crate::pose::Pose;
use crate::recipe::{Inputs, WorldBuild};
use crate::stream::{Stream, Style, WorkerThreads};
use crate::sun::Sun;
use anyhow::Result;
use cuesta::heightfield::Context;
use cuesta::{Recipe, World};
use cuesta_cli::messages::warn;
use glam::DVec3;
use std::sync::Arc;
use std::time::Duration;

/// A new world is shown after this long, however coarse it still is, so that a drag is seen to act.
const SWAP_DELAY: Duration = Duration::from_millis(300);
/// It is also given this many frames, however slow they are: two to request and receive its root patches,
/// and one for each level below them.
const MIN_FRAMES: u32 = 4;

pub(crate) struct Scene {
    pub(crate) camera: Camera,
    pub(crate) sun: Sun,
    pub(crate) stream: Stream,
    /// They outlast the recipe.
    pub(crate) edits: GroundEdits,
    /// Their number, when the streams were last given them.
    streamed_edits: u64,
    pub(crate) ring: Option<Ring>,
    /// Why the last recipe asked for is not on show.
    recipe_error: Option<String>,
    /// What has gone wrong with the world that is, which another style may mend.
    view_error: Option<String>,
    faults: Faults,
    style: Style,
    device: wgpu::Device,
    inputs: Arc<Inputs>,
    /// The three stages of an edit, earliest first.
    wanted: Option<Recipe>,
    building: Option<WorldBuild>,
    incoming: Option<Incoming>,
    /// Last, so that it is dropped after the streams.
    threads: WorkerThreads,
}

/// Where the brush is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ring {
    pub(crate) centre: DVec3,
    pub(crate) radius: f64,
}

struct Incoming {
    stream: Stream,
    /// Whether it has a new recipe, and not only a new style.
    is_edit: bool,
    frames: u32,
}

/// The first world and camera. They need no graphics card, so their errors come before a window opens.
pub(crate) struct Opening {
    world: World,
    camera: Camera,
    inputs: Inputs,
    edits: GroundEdits,
}

impl Opening {
    pub(crate) fn new(recipe: &Recipe, args: &Args) -> Result<Self> {
        let inputs = Inputs::read(&args.inputs, recipe)?;
        let (world, warnings) = inputs.world(recipe, &mut Context::new())?;
        warnings.iter().for_each(|warning| warn(warning));
        let pose = args.camera.unwrap_or_else(|| Pose::overlooking(&world));
        let edits = match &args.edits {
            // A window can make the file, and a screenshot cannot.
            Some(path) if path.exists() || args.screenshot.is_some() => {
                GroundEdits::open(&world, path)?
            }
            Some(path) => GroundEdits::new(&world, path),
            None => GroundEdits::new(&world, &args.recipe.with_extension("edits")),
        };
        let camera = Camera::new(&world.with_edits(edits.edits())?, pose, args.field_of_view)?;
        Ok(Self { camera, world, inputs, edits })
    }
}

impl Scene {
    pub(crate) fn new(gpu: &Gpu, opening: Opening, args: &Args) -> Result<Self> {
        let Opening { world, camera, inputs, edits } = opening;
        let detail = args.detail.unwrap_or(if gpu::is_software(gpu) { 2.0 } else { 4.0 });
        let style = Style { mode: args.mode, detail, turns: args.screenshot.is_none() };
        let mut threads = WorkerThreads::default();
        Ok(Self {
            sun: Sun::seen_from(&camera, args.sun),
            camera,
            faults: Faults::watch(gpu),
            stream: Stream::new(&gpu.device, world, style, &mut threads)?,
            edits,
            streamed_edits: 0,
            ring: None,
            recipe_error: None,
            view_error: None,
            style,
            device: gpu.device.clone(),
            inputs: Arc::new(inputs),
            wanted: None,
            building: None,
            incoming: None,
            threads,
        })
    }

    pub(crate) fn set_recipe(&mut self, recipe: &Recipe) {
        self.wanted = Some(recipe.clone());
    }

    pub(crate) fn style(&self) -> Style {
        self.style
    }

    pub(crate) fn set_style(&mut self, style: Style) {
        if std::mem::replace(&mut self.style, style) != style {
            let (world, is_edit) = match self.incoming.take() {
                Some(incoming) => (incoming.stream.unedited, incoming.is_edit),
                None => (self.stream.unedited.clone(), false),
            };
            let begun = self.start_streaming(world, is_edit);
            self.report(begun, is_edit);
        }
    }

    /// Moves on by a frame of `pixels`, and never waits.
    pub(crate) fn update(&mut self, pixels: [u32; 2], seconds: f64) {
        self.collect_faults();
        let edited = self.stream_edits();
        self.report(edited, false);
        let made = self.make();
        self.report(made, true);
        if let Some(incoming) = self.incoming.take() {
            let is_edit = incoming.is_edit;
            let advanced = self.advance(incoming, pixels, seconds);
            self.report(advanced, is_edit);
        }
        let viewer = self.camera.viewer(pixels).map_err(Into::into);
        let streamed = viewer.and_then(|viewer| self.stream.update(&viewer, seconds));
        self.report(streamed, false);
    }

    /// Why the picture is not what was asked for.
    pub(crate) fn errors(&self) -> impl Iterator<Item = &str> {
        [&self.recipe_error, &self.stream.misfit, &self.view_error]
            .into_iter()
            .flatten()
            .map(String::as_str)
    }

    /// Why the graphics card can draw nothing more, if that has happened.
    pub(crate) fn gpu_loss(&self) -> Option<&str> {
        self.faults.loss()
    }

    /// Whether the last world asked for is on show, in full detail.
    pub(crate) fn is_settled(&self) -> bool {
        self.wanted.is_none()
            && self.streamed_edits == self.edits.number()
            && self.building.is_none()
            && self.incoming.is_none()
            && self.stream.is_settled()
    }

    /// How much of a slow new world is made, from 0 to 1.
    pub(crate) fn progress(&self) -> Option<f32> {
        self.building
            .as_ref()
            .filter(|building| building.elapsed() > SWAP_DELAY)
            .map(WorldBuild::progress)
    }

    /// The height of the ground, water or bridge under the camera, once a tile is there.
    pub(crate) fn floor(&self) -> Option<f64> {
        let floor = self.stream.floor(self.camera.position, 0.0)?.height;
        Some(self.stream.deck(self.camera.position).map_or(floor, |deck| deck.max(floor)))
    }

    fn stream_edits(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.streamed_edits, self.edits.number()) == self.edits.number() {
            return Ok(());
        }
        // The streams try again whatever the last edits made fail.
        self.view_error = None;
        let incoming = self.incoming.as_mut().map(|incoming| &mut incoming.stream);
        incoming
            .into_iter()
            .chain([&mut self.stream])
            .try_for_each(|stream| stream.set_edits(self.edits.edits()))
    }

    fn make(&mut self) -> Result<()> {
        if let Some(world) = self.building.as_ref().and_then(WorldBuild::finished) {
            self.building = None;
            self.start_streaming(world?, true)?;
        }
        // Work that is about to show is left to finish, or a steady drag would show nothing.
        let is_about_to_show =
            self.building.as_ref().is_some_and(|building| building.elapsed() < SWAP_DELAY)
                || self.incoming.as_ref().is_some_and(|Incoming { stream, frames, .. }| {
                    *frames < MIN_FRAMES || stream.stats.started.elapsed() < 3 * SWAP_DELAY
                });
        if let Some(recipe) = self.wanted.take_if(|_| !is_about_to_show) {
            self.building = Some(WorldBuild::start(recipe, self.inputs.clone()));
            self.incoming.take_if(|incoming| incoming.is_edit);
        }
        Ok(())
    }

    fn start_streaming(&mut self, world: World, is_edit: bool) -> Result<()> {
        let mut stream = Stream::new(&self.device, world, self.style, &mut self.threads)?;
        stream.set_edits(self.edits.edits())?;
        let incoming = Incoming { stream, is_edit, frames: 0 };
        let world = &incoming.stream.world;
        if world.radius() == self.camera.radius {
            self.incoming = Some(incoming);
            return Ok(());
        }
        // The camera has to move to it, and cannot be in both worlds.
        let pose = match world.radius().and(self.camera.radius) {
            Some(_) => self.camera.pose(self.floor().unwrap_or_default()),
            None => Pose::overlooking(world),
        };
        self.camera = Camera::new(world, pose, self.camera.field_of_view)?;
        self.sun = Sun::seen_from(&self.camera, self.sun.angles);
        self.show(incoming);
        Ok(())
    }

    fn advance(&mut self, mut incoming: Incoming, pixels: [u32; 2], seconds: f64) -> Result<()> {
        let stream = &mut incoming.stream;
        stream.update(&self.camera.viewer(pixels)?, seconds)?;
        incoming.frames += 1;
        let is_due = incoming.frames >= MIN_FRAMES && stream.stats.started.elapsed() > SWAP_DELAY;
        if stream.is_settled() || stream.is_whole() && is_due {
            let lift = self.lift_over(stream).unwrap_or_default();
            self.camera.set_height(self.camera.height() + lift);
            self.show(incoming);
        } else {
            self.incoming = Some(incoming);
        }
        Ok(())
    }

    /// An edit that raises the ground lifts the camera too, before it is buried. Coarse ground is not where
    /// fine ground is, so the two worlds are compared at one spacing.
    fn lift_over(&self, next: &Stream) -> Option<f64> {
        let at = self.camera.position;
        let finest = self.stream.floor(at, 0.0)?;
        let spacing = finest.spacing.max(next.floor(at, 0.0)?.spacing);
        let rise = next.floor(at, spacing)?.height - self.stream.floor(at, spacing)?.height;
        (rise > (self.camera.height() - finest.height).max(0.0) / 2.0).then_some(rise)
    }

    fn show(&mut self, incoming: Incoming) {
        (self.stream, self.incoming, self.view_error) = (incoming.stream, None, None);
        if incoming.is_edit {
            self.recipe_error = None;
        }
    }

    fn collect_faults(&mut self) {
        if let Some(fault) = self.faults.take() {
            self.view_error.get_or_insert(fault);
        }
    }

    fn report(&mut self, result: Result<()>, is_edit: bool) {
        let Err(error) = result else { return };
        if is_edit {
            self.recipe_error = Some(format!("{error:#}"));
        } else {
            self.collect_faults();
            self.view_error.get_or_insert(format!("{error:#}"));
        }
    }
}

#[cfg(test)]
mod tests;
