//! Keeps the patches of one world around a camera. Each frame it takes in what the workers have finished,
//! lets the [`Streamer`] decide, and gives the workers a fresh list. It never waits for them.

mod floor;
mod indices;
mod pick;
mod plants;
mod ripples;
mod roads;
mod tile;
mod workers;

pub(crate) use indices::Indices;
pub(crate) use plants::{ModelVertex, Models, Plant};
pub(crate) use roads::{BuildingVertex, road_layout};
pub(crate) use tile::{Colours, Tile, Vertex};
pub(crate) use workers::WorkerThreads;

use crate::mode::Mode;
use anyhow::Result;
use cuesta::lod::{NodeId, SelectionParams, Viewer};
use cuesta::mesh::PatchParams;
use cuesta::{Edits, SharedIndices, StreamEvent, Streamer, World};
use ripples::Ripples;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tile::TileSource;
use workers::{Done, Task, Workers};

/// The cells of a patch for which [`Style::detail`] is the distance at which it splits, in sides.
const REFERENCE_CELLS: f64 = 32.0;
/// The least such distance. Below it, the ring that a level covers is too narrow to morph in.
const MIN_SIDES: f64 = 2.0;
/// About 2 GB of vertices.
const MAX_CELLS: usize = 30_000_000;

/// How a world is streamed. Another style needs another stream.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Style {
    pub(crate) mode: Mode,
    pub(crate) detail: f64,
    /// Whether the camera may turn, and so needs full detail behind it too.
    pub(crate) turns: bool,
}

pub(crate) struct Stream {
    /// With the newest edits, and with none.
    pub(crate) world: World,
    pub(crate) unedited: World,
    /// Why the world is shown without the edits, if it is.
    pub(crate) misfit: Option<String>,
    pub(crate) mode: Mode,
    pub(crate) models: Vec<Models>,
    pub(crate) stats: BuildStats,
    device: wgpu::Device,
    streamer: Streamer<Tile>,
    /// `None` where the graphics card refused them.
    indices: SharedIndices<Option<Indices>>,
    ripples: Ripples,
    workers: Workers,
}

/// How long the building has taken.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BuildStats {
    pub(crate) started: Instant,
    /// From the start until the camera first had all that it needed.
    pub(crate) settled_after: Option<Duration>,
    pub(crate) patches: u32,
    /// Summed over the workers.
    pub(crate) spent: Duration,
}

/// A patch to draw.
pub(crate) struct Shown<'a> {
    pub(crate) id: NodeId,
    pub(crate) tile: &'a Tile,
    pub(crate) indices: &'a Indices,
    /// The distances over which it takes its parent's shape, if it has a parent.
    pub(crate) morph: Option<[f64; 2]>,
}

impl Stream {
    pub(crate) fn new(
        device: &wgpu::Device,
        world: World,
        style: Style,
        threads: &mut WorkerThreads,
    ) -> Result<Self> {
        let cells = world.tree().cells();
        let selection = SelectionParams::default()
            .distance((style.detail * REFERENCE_CELLS / f64::from(cells)).max(MIN_SIDES))
            .out_of_view(if style.turns { 1.0 } else { 0.4 })
            .budget(MAX_CELLS / (cells.max(16) as usize).pow(2));
        let pattern = Arc::new(world.patch_pattern(PatchParams::default().morph(true))?);
        let source = TileSource { device: device.clone(), mode: style.mode, pattern };
        Ok(Self {
            mode: style.mode,
            models: world
                .kinds()
                .iter()
                .enumerate()
                .map(|(number, kind)| Models::new(device, kind, number, style.mode))
                .collect::<Result<_>>()?,
            stats: BuildStats {
                started: Instant::now(),
                settled_after: None,
                patches: 0,
                spent: Duration::ZERO,
            },
            device: device.clone(),
            streamer: Streamer::new(world.clone(), selection)?,
            indices: SharedIndices::new(&world)?,
            ripples: Ripples::default(),
            workers: Workers::start(&source, threads),
            unedited: world.clone(),
            misfit: None,
            world,
        })
    }

    /// Edits that do not fit the world, such as a plane's on a planet, are left out.
    pub(crate) fn set_edits(&mut self, edits: &Edits) -> Result<()> {
        let fitted = (!edits.is_empty()).then(|| self.streamer.set_edits(edits));
        if !matches!(fitted, Some(Ok(()))) {
            self.streamer.set_edits(self.unedited.edits())?;
        }
        self.misfit = fitted.and_then(Result::err).map(|error| {
            format!("the edits of the ground are kept, but do not fit this recipe: {error}")
        });
        self.world = self.streamer.world().clone();
        Ok(())
    }

    /// Moves on by a frame. The water of `[lakes]` follows `seconds`.
    pub(crate) fn update(&mut self, viewer: &Viewer, seconds: f64) -> Result<()> {
        let mut outcome = self.receive();
        let Self { streamer, indices, device, .. } = self;
        streamer.update(&[*viewer], |event| {
            if let StreamEvent::Show(leaf, tile) | StreamEvent::Restitch(leaf, tile) = event {
                let mut upload = |triangles: &[u32]| {
                    Indices::new(device, triangles).map_err(|error| outcome = Err(error)).ok()
                };
                let own =
                    tile.with_holes.as_mut().and_then(|patch| patch.own_indices(leaf.seams()));
                tile.indices = match own {
                    Some(own) => upload(own),
                    None => indices.get_or_upload(leaf.seams(), upload).clone(),
                };
            }
        })?;

        // A frame may be long, so the workers are given every job, and what they have not begun is put in
        // order afresh.
        let mut repaints = Vec::new();
        if self.is_settled() {
            self.stats.settled_after.get_or_insert(self.stats.started.elapsed());
            repaints = self.ripples.advance(seconds, &mut self.streamer);
        }
        self.workers.reorder(|waiting| {
            waiting.retain(|task| {
                let Task::Build(job, _) = task else { return true };
                self.streamer.postpone(job.id());
                false
            });
            let seconds = self.ripples.shown_at();
            let builds = self.streamer.start_jobs().map(|job| Task::Build(job, seconds));
            *waiting = builds.chain(waiting.drain(..)).chain(repaints).collect();
        });
        outcome
    }

    fn receive(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        for done in self.workers.collect() {
            match done {
                Done::Build(job, Ok(tile)) => {
                    self.stats.patches += 1;
                    self.stats.spent += tile.took;
                    self.streamer.finish(job, tile.heights, *tile);
                }
                Done::Build(job, Err(error)) => {
                    if self.streamer.fail(job) {
                        outcome = Err(error);
                    }
                }
                Done::Repaint(job, Ok(colours)) => self.ripples.receive(job, colours),
                Done::Repaint(_, Err(error)) => outcome = Err(error),
            }
        }
        outcome
    }

    /// Every patch on show, seen or not: one behind the camera may cast a shadow in front.
    pub(crate) fn shown(&self, viewer: &Viewer) -> impl Iterator<Item = Shown<'_>> {
        self.streamer.shown().filter_map(|(leaf, tile)| {
            let indices = tile.indices.as_ref().filter(|indices| indices.count > 0)?;
            Some(Shown { id: leaf.id(), tile, indices, morph: leaf.morph_range(viewer) })
        })
    }

    /// Those that may be in the picture.
    pub(crate) fn visible(&self, viewer: &Viewer) -> impl Iterator<Item = NodeId> {
        self.streamer.selection().visible(viewer).map(|leaf| leaf.id())
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.streamer.is_settled()
    }

    /// Whether there is ground, however coarse, wherever there should be.
    pub(crate) fn is_whole(&self) -> bool {
        self.held() > 0 && self.streamer.selection().pending().all(|id| self.has_root_of(id))
    }

    fn has_root_of(&self, id: NodeId) -> bool {
        id.level() > 0 || self.streamer.get(id).is_some()
    }

    pub(crate) fn held(&self) -> usize {
        self.streamer.held().len()
    }

    pub(crate) fn awaited(&self) -> usize {
        self.streamer.selection().pending().count()
    }
}
