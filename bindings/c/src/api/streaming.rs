//! Streaming.

use super::chunks::{Contents, cuesta_chunk};
use super::edits::{cuesta_edits, read_edits};
use super::library::cuesta_status;
use super::places::cuesta_node;
use super::worlds::cuesta_world;
use crate::boundary::{ArrayOut, Failure, Handle, In, Out, call, lock};
use cuesta::lod::{Leaf, NodeId, SelectionParams, Viewer};
use cuesta::{Error, Job, PatchBuffers, StreamEvent, Streamer};
use std::sync::Mutex;

/// Decides which of a world's patches to build, in what order, and when to show and free them. It never builds or waits.
/// Each frame, report the jobs that have ended, update it, and start more jobs. They may end in any order, and what is shown
/// has no hole, overlap or crack.
pub struct cuesta_streamer(Mutex<Option<Streamer<u64>>>);

/// How much detail a streamer keeps.
#[repr(C)]
#[derive(Debug)]
pub struct cuesta_streamer_params {
    /// A node splits when a viewer is nearer than this many of its sides: 2 by default.
    pub distance: f64,
    /// If this is not 0, a node splits instead when its error covers more than this many pixels.
    pub screen_error: f64,
    /// A node merges this share further away than it splits: 0.15 by default.
    pub hysteresis: f64,
    /// The share of the detail that is kept outside every viewer's picture: 1 by default.
    pub out_of_view: f64,
    /// The share of a level's range of distances over which it morphs: 0.3 by default.
    pub morph: f64,
    /// The most patches held at once: 8,192 by default.
    pub budget: u64,
}

/// A camera, or anything else that needs detail round it.
#[repr(C)]
pub struct cuesta_viewer {
    pub position: [f64; 3],
    /// Zeros by default, with which it looks every way.
    pub forward: [f64; 3],
    /// `[0, 1, 0]` by default.
    pub up: [f64; 3],
    /// From the picture's top to its bottom: 60 degrees, in radians, by default.
    pub field_of_view: f64,
    /// The picture's width and height: 1920 and 1080 by default.
    pub pixels: [u32; 2],
}

/// What an event asks for.
#[repr(C)]
pub enum cuesta_action {
    /// Start drawing the payload, with the indices for its seams.
    CUESTA_SHOW = 0,
    /// Go on drawing it, with the indices for other seams.
    CUESTA_RESTITCH = 1,
    /// Stop drawing it. It may be shown again.
    CUESTA_HIDE = 2,
    /// It will not be needed again. This comes once for each payload, and never while it is shown.
    CUESTA_RELEASE = 3,
    /// The job is no longer wanted. Stop it if you can. Reporting it anyway does no harm.
    CUESTA_CANCEL = 4,
}

/// Something to do before the next frame is drawn. Fields that its action has no use for are zero.
#[repr(C)]
#[derive(Default)]
pub struct cuesta_event {
    /// A `cuesta_action`.
    pub action: u32,
    /// For `cuesta_chunk_indices`. Bits 0 to 7 mark the coarser neighbours, clockwise from north, and bits 8 to 15 the finer.
    pub seams: u32,
    /// What you gave to `cuesta_streamer_finish`.
    pub payload: u64,
    /// The id of the job to cancel.
    pub job: u64,
    pub node: cuesta_node,
    /// The distances from the first viewer at which a vertex starts to move to its morph target, and at which it arrives.
    /// They are zeros for a patch that does not morph.
    pub morph_range: [f64; 2],
}

/// A patch for you to build, on any thread, by passing these fields to `cuesta_world_patch`.
#[repr(C)]
pub struct cuesta_job {
    /// The number to report it by. None is used twice.
    pub id: u64,
    /// Build from no other: its edits may be older than the newest, so that neighbours fit. It outlives the list of jobs, and
    /// is yours to free.
    pub world: Handle<cuesta_world>,
    pub node: cuesta_node,
    /// With this, grass ends near the camera and trees far off.
    pub shortest_plant: f32,
    /// Zero.
    pub reserved: u32,
}

/// How far a streamer has come.
#[repr(C)]
pub struct cuesta_streamer_info {
    /// Whether the newest edits are on show with all the detail that the last viewers need, but for what has failed.
    pub is_settled: u32,
    /// The jobs that have been started, and have neither ended nor been cancelled.
    pub running: u32,
    /// The patches that are awaited, whether or not their jobs have been started.
    pub pending: u32,
    pub failed: u32,
    pub shown: u32,
    /// The payloads that are shown or hidden.
    pub held: u32,
}

impl Default for cuesta_streamer_params {
    fn default() -> Self {
        Self {
            distance: 2.0,
            screen_error: 0.0,
            hysteresis: 0.15,
            out_of_view: 1.0,
            morph: 0.3,
            budget: 8192,
        }
    }
}

impl From<cuesta_streamer_params> for SelectionParams {
    fn from(given: cuesta_streamer_params) -> Self {
        let params = Self::default().hysteresis(given.hysteresis).out_of_view(given.out_of_view);
        let params =
            params.morph(given.morph).budget(given.budget.try_into().unwrap_or(usize::MAX));
        if given.screen_error == 0.0 {
            params.distance(given.distance)
        } else {
            params.screen_error(given.screen_error)
        }
    }
}

impl Default for cuesta_viewer {
    fn default() -> Self {
        let field_of_view = std::f64::consts::FRAC_PI_3;
        Self {
            position: [0.0; 3],
            forward: [0.0; 3],
            up: [0.0, 1.0, 0.0],
            field_of_view,
            pixels: [1920, 1080],
        }
    }
}

impl cuesta_viewer {
    fn checked(&self) -> Result<Viewer, Error> {
        let viewer = Viewer::new(self.position)?.lens(self.field_of_view, self.pixels)?;
        if self.forward == [0.0; 3] { Ok(viewer) } else { viewer.facing(self.forward, self.up) }
    }
}

impl cuesta_event {
    fn new(action: cuesta_action, payload: u64) -> Self {
        Self { action: action as u32, payload, ..Self::default() }
    }

    fn hide(node: NodeId, payload: u64) -> Self {
        Self { node: node.into(), ..Self::new(cuesta_action::CUESTA_HIDE, payload) }
    }

    fn draw(action: cuesta_action, leaf: Leaf, payload: u64, viewer: Option<&Viewer>) -> Self {
        Self {
            seams: u32::from_le_bytes([leaf.seams().coarser(), leaf.seams().finer(), 0, 0]),
            node: leaf.id().into(),
            morph_range: viewer.and_then(|viewer| leaf.morph_range(viewer)).unwrap_or_default(),
            ..Self::new(action, payload)
        }
    }
}

fn closed() -> Error {
    Error::invalid("streamer", "closed", "one that is open")
}

fn with_streamer<T>(
    streamer: Handle<cuesta_streamer>,
    work: impl FnOnce(&mut Streamer<u64>) -> T,
) -> Result<T, Failure> {
    Ok(work(lock(&streamer.get("streamer")?.0)?.as_mut().ok_or_else(closed)?))
}

/// Gives the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_streamer_defaults(
    params: Out<cuesta_streamer_params>,
    params_size: usize,
) -> cuesta_status {
    call(|| params.sized("params", params_size)?.set(Default::default()))
}

/// Gives the defaults: a viewer at the origin.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_viewer_defaults(
    viewer: Out<cuesta_viewer>,
    viewer_size: usize,
) -> cuesta_status {
    call(|| viewer.sized("viewer", viewer_size)?.set(Default::default()))
}

/// Makes a streamer that holds nothing yet.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_streamer_new(
    world: Handle<cuesta_world>,
    params: In<cuesta_streamer_params>,
    params_size: usize,
    streamer: Out<Handle<cuesta_streamer>>,
) -> cuesta_status {
    call(|| {
        let (out, world) = (streamer.slot("streamer")?, world.get("world")?.0.clone());
        let streamer =
            Streamer::new(world, params.sized_or_default("params", params_size)?.into())?;
        out.set(Handle::new(cuesta_streamer(Mutex::new(Some(streamer)))))
    })
}

/// Moves to the detail that the viewers need, and lists what that takes, in the order to do it.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_streamer_update(
    streamer: Handle<cuesta_streamer>,
    viewers: In<cuesta_viewer>,
    viewer_size: usize,
    viewer_count: usize,
    events: Out<*mut cuesta_event>,
    event_size: usize,
    count: Out<usize>,
) -> cuesta_status {
    use cuesta_action::*;
    call(|| {
        let out = ArrayOut::new("events", events, event_size, count)?;
        let viewers = viewers.sized_list("viewers", viewer_size, viewer_count)?;
        let viewers = viewers.iter().map(cuesta_viewer::checked).collect::<Result<Vec<_>, _>>()?;
        let (first, mut events) = (viewers.first(), Vec::new());
        let note = |event: StreamEvent<'_, u64>| {
            events.push(match event {
                StreamEvent::Show(leaf, payload) => {
                    cuesta_event::draw(CUESTA_SHOW, leaf, *payload, first)
                }
                StreamEvent::Restitch(leaf, payload) => {
                    cuesta_event::draw(CUESTA_RESTITCH, leaf, *payload, first)
                }
                StreamEvent::Hide(node, payload) => cuesta_event::hide(node, *payload),
                StreamEvent::Free(payload) => cuesta_event::new(CUESTA_RELEASE, payload),
                StreamEvent::Cancel(job) => {
                    cuesta_event { job, ..cuesta_event::new(CUESTA_CANCEL, 0) }
                }
            });
        };
        with_streamer(streamer, |streamer| streamer.update(&viewers, note))??;
        out.give(&events, ())
    })
}

/// Starts up to `most` of the jobs that are waiting, most urgent first. Take only what your workers can begin before the next
/// frame. End each with one of the next three functions, unless it is cancelled.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_streamer_start_jobs(
    streamer: Handle<cuesta_streamer>,
    most: usize,
    jobs: Out<*mut cuesta_job>,
    job_size: usize,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let out = ArrayOut::new("jobs", jobs, job_size, count)?;
        // A caller that had no room for a job's world could never free it.
        Error::check("job_size", job_size, std::mem::offset_of!(cuesta_job, node)..=usize::MAX)?;
        let describe = |job: Job| cuesta_job {
            id: job.id(),
            world: Handle::new(cuesta_world(job.world().clone())),
            node: job.node().into(),
            shortest_plant: PatchBuffers::shortest_plant(job.world(), job.node().level()),
            reserved: 0,
        };
        let jobs: Vec<_> = with_streamer(streamer, |streamer| {
            streamer.start_jobs().take(most).map(describe).collect()
        })?;
        out.give(&jobs, ())
    })
}

/// Reports a job's patch. `payload` is any number of yours, such as an entity or a pointer, by which events will name it. The
/// streamer does not keep the patch: keep it yourself, if you will need its indices.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_streamer_finish(
    streamer: Handle<cuesta_streamer>,
    job: u64,
    patch: Handle<cuesta_chunk>,
    payload: u64,
) -> cuesta_status {
    call(|| {
        let Contents::Patch(patch) = &patch.get("patch")?.contents else {
            return Err(Error::invalid(
                "patch",
                "the chunk of a region",
                "one from `cuesta_world_patch`",
            )
            .into());
        };
        with_streamer(streamer, |streamer| _ = streamer.finish(job, patch.height_range(), payload))
    })
}

/// Reports that a job has failed. Its parent stays on show, and it is not offered again until it is retried or edited.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_streamer_fail(
    streamer: Handle<cuesta_streamer>,
    job: u64,
) -> cuesta_status {
    call(|| with_streamer(streamer, |streamer| _ = streamer.fail(job)))
}

/// Gives back a job that was not done. It is offered again in its turn, under a new id.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_streamer_postpone(
    streamer: Handle<cuesta_streamer>,
    job: u64,
) -> cuesta_status {
    call(|| with_streamer(streamer, |streamer| streamer.postpone(job)))
}

/// Offers every job that has failed again.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_streamer_retry(streamer: Handle<cuesta_streamer>) -> cuesta_status {
    call(|| with_streamer(streamer, Streamer::retry))
}

/// Moves to `edits`, as they are now. Only the patches that differ are built again, and they are replaced in one update.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_streamer_set_edits(
    streamer: Handle<cuesta_streamer>,
    edits: Handle<cuesta_edits>,
) -> cuesta_status {
    call(|| {
        let edits = read_edits(edits)?;
        Ok(with_streamer(streamer, |streamer| streamer.set_edits(&edits))??)
    })
}

/// Lists the shown patches that a viewer may see, as events of `CUESTA_SHOW` with that viewer's morph ranges.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_streamer_visible(
    streamer: Handle<cuesta_streamer>,
    viewer: In<cuesta_viewer>,
    viewer_size: usize,
    events: Out<*mut cuesta_event>,
    event_size: usize,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let out = ArrayOut::new("events", events, event_size, count)?;
        let viewer = viewer.sized("viewer", viewer_size)?.checked()?;
        let events: Vec<_> = with_streamer(streamer, |streamer| {
            let describe = |leaf: Leaf| {
                Some(cuesta_event::draw(
                    cuesta_action::CUESTA_SHOW,
                    leaf,
                    *streamer.get(leaf.id())?,
                    Some(&viewer),
                ))
            };
            streamer.selection().visible(&viewer).filter_map(describe).collect()
        })?;
        out.give(&events, ())
    })
}

/// Says how far a streamer has come.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_streamer_describe(
    streamer: Handle<cuesta_streamer>,
    info: Out<cuesta_streamer_info>,
    info_size: usize,
) -> cuesta_status {
    call(|| {
        let out = info.sized("info", info_size)?;
        out.set(with_streamer(streamer, |streamer| cuesta_streamer_info {
            is_settled: streamer.is_settled().into(),
            running: streamer.running() as u32,
            pending: streamer.selection().pending().count() as u32,
            failed: streamer.selection().failures().count() as u32,
            shown: streamer.shown().count() as u32,
            held: streamer.held().len() as u32,
        })?)
    })
}

/// Ends the streaming, with the events that hide and release every payload. After that the streamer can only be freed.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_streamer_close(
    streamer: Handle<cuesta_streamer>,
    events: Out<*mut cuesta_event>,
    event_size: usize,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let out = ArrayOut::new("events", events, event_size, count)?;
        let streamer = lock(&streamer.get("streamer")?.0)?.take().ok_or_else(closed)?;
        let mut events: Vec<_> = streamer
            .shown()
            .map(|(leaf, &payload)| cuesta_event::hide(leaf.id(), payload))
            .collect();
        events.extend(
            streamer
                .into_payloads()
                .map(|payload| cuesta_event::new(cuesta_action::CUESTA_RELEASE, payload)),
        );
        out.give(&events, ())
    })
}
