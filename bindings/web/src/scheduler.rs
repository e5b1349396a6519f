//! The library's streamer, for `lib/stream.ts`. It runs in a worker and never sees a patch: it knows each by the id of
//! the job that built it.

use crate::argument::Argument;
use crate::fault::Result;
use crate::geometry::pattern;
use crate::places::{write_node, write_seams};
use crate::record::{list, record};
use crate::world::World;
use cuesta::heightfield::GridRef;
use cuesta::lod::{SelectionParams, Viewer};
use cuesta::mesh::Mesh;
use cuesta::noise::Interval;
use cuesta::{SharedIndices, StreamEvent, Streamer};
use js_sys::{Float32Array, Uint32Array};
use wasm_bindgen::prelude::*;

/// The cells of all the patches that are held by default: the library's 8192 patches, at its usual 32 cells a side.
const USUAL_CELLS: usize = 8192 * 32 * 32;
/// The height of a viewer's picture. Detail goes by distance, so only the ratio of the sides matters.
const PIXELS: u32 = 10_000;

#[derive(Debug)]
struct Built {
    job: f64,
    /// The patch's pattern with its holes cut, if it has any.
    with_holes: Option<Box<Mesh>>,
}

#[wasm_bindgen]
#[derive(Debug)]
pub struct Scheduler {
    streamer: Streamer<Built>,
    indices: SharedIndices<()>,
    /// Of the edits that the last job had.
    revision: u64,
}

#[wasm_bindgen]
impl Scheduler {
    #[wasm_bindgen(constructor)]
    pub fn new(world: &World, options: JsValue) -> Result<Scheduler> {
        let [detail, out_of_view, budget] =
            Argument::new("options", options).fields(["detail", "outOfView", "budget"])?;
        let cells = world.world.tree().cells().max(32) as usize;
        let usual_budget = (USUAL_CELLS / cells.pow(2)).max(64);
        let params = SelectionParams::default()
            .distance(detail.optional(Argument::number)?.unwrap_or(2.0))
            .out_of_view(out_of_view.optional(Argument::number)?.unwrap_or(1.0))
            .budget(budget.optional(Argument::whole)?.unwrap_or(usual_budget));
        let streamer = Streamer::new(world.world.clone(), params)?;
        Ok(Self { streamer, indices: SharedIndices::new(&world.world)?, revision: 0 })
    }

    #[wasm_bindgen(js_name = setEdits)]
    pub fn set_edits(&mut self, world: &World) -> Result<()> {
        Ok(self.streamer.set_edits(world.world.edits())?)
    }

    pub fn finish(
        &mut self,
        job: f64,
        low: f32,
        high: f32,
        holes: Option<Float32Array>,
    ) -> Result<()> {
        let mut with_holes = None;
        if let Some(distances) = holes {
            let world = self.streamer.world();
            let (mesh, side) =
                (with_holes.insert(Box::new(pattern(world)?)), world.tree().cells() + 1);
            mesh.cut_holes(GridRef::new(&distances.to_vec(), [side as usize; 2])?)?;
        }
        self.streamer.finish(job as u64, Interval::new(low, high), Built { job, with_holes });
        Ok(())
    }

    pub fn fail(&mut self, job: f64) {
        self.streamer.fail(job as u64);
    }

    /// Updates the selection, and starts up to `room` jobs.
    pub fn step(&mut self, viewers: JsValue, room: usize) -> Result<JsValue> {
        let viewers = Argument::new("viewers", viewers).items()?;
        let viewers = viewers.iter().map(read_viewer).collect::<Result<Vec<_>>>()?;
        let (mut events, shared) = (Vec::new(), &mut self.indices);
        self.streamer.update(&viewers, |event| {
            events.push(match event {
                StreamEvent::Show(leaf, built) | StreamEvent::Restitch(leaf, built) => {
                    // Shared indices are sent only the first time.
                    let (mut first_shared, seams) = (None, leaf.seams());
                    shared.get_or_upload(seams, |indices| first_shared = Some(Uint32Array::from(indices)));
                    let own = built.with_holes.as_mut().and_then(|mesh| {
                        mesh.restitch(seams).ok().map(|()| Uint32Array::from(mesh.indices()))
                    });
                    record! {
                        kind: "show",
                        job: built.job,
                        seams: write_seams(seams),
                        morphRange: viewers.first().and_then(|viewer| leaf.morph_range(viewer)).map(list),
                        sharedIndices: first_shared,
                        ownIndices: own,
                    }
                }
                StreamEvent::Hide(_, built) => record! { kind: "hide", job: built.job },
                StreamEvent::Free(built) => record! { kind: "free", job: built.job },
                StreamEvent::Cancel(job) => record! { kind: "cancel", job: job as f64 },
            });
        })?;

        let jobs: Vec<_> = self.streamer.start_jobs().take(room).collect();
        // The jobs of one step all have the same edits.
        let newer = jobs.first().filter(|job| job.revision() != self.revision);
        let edits = newer.map(|job| js_sys::Uint8Array::from(&job.world().edits().to_bytes()[..]));
        self.revision = newer.map_or(self.revision, |job| job.revision());
        Ok(record! {
            events: list(events),
            jobs: list(jobs.iter().map(|job| record! { job: job.id() as f64, node: write_node(job.node()) })),
            edits: edits,
            pending: self.streamer.selection().pending().count(),
            isSettled: self.streamer.is_settled(),
        })
    }
}

fn read_viewer(viewer: &Argument) -> Result<Viewer> {
    let [position, forward, up, fov, aspect] =
        viewer.fields(["position", "forward", "up", "fov", "aspect"])?;
    let degrees = fov.optional(Argument::number)?.unwrap_or(60.0);
    let width = aspect.optional(Argument::number)?.unwrap_or(16.0 / 9.0) * f64::from(PIXELS);
    let viewer =
        Viewer::new(position.point::<3>()?)?.lens(degrees.to_radians(), [width as u32, PIXELS])?;
    match forward.optional(Argument::point::<3>)? {
        Some(forward) => Ok(viewer.facing(forward, up.point::<3>()?)?),
        None => Ok(viewer),
    }
}
