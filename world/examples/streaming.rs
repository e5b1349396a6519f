//! An engine's loop: land on a planet and dig, while worker threads build its patches.
//!
//! `cargo run --release -p cuesta --example streaming`

use cuesta::earthworks::Stroke;
use cuesta::heightfield::Context;
use cuesta::lod::{SelectionParams, Viewer};
use cuesta::noise::direction_at;
use cuesta::{ChunkParams, Error, Job, PatchBuffers, Recipe, StreamEvent, Streamer, World};
use std::sync::mpsc;
use std::time::Duration;

fn main() -> Result<(), Error> {
    let world = World::new(&Recipe::preset("planet")?)?;
    let (site, mut altitude) = (world.ground(direction_at(0.8, 0.3))?, 1e7);
    let mut edits = world.edits().clone();
    let mut streamer = Streamer::new(world, SelectionParams::default())?;
    let (deliver, deliveries) = mpsc::channel::<(u64, Result<PatchBuffers, Error>)>();

    for frame in 0..=600 {
        for (job, built) in deliveries.try_iter() {
            let patch = built?; // Upload its vertices here.
            streamer.finish(job, patch.height_range(), patch);
        }
        if frame >= 540 {
            streamer.world().apply(&mut edits, &Stroke::lower(site.position, 6.0, 0.05))?;
            streamer.set_edits(&edits)?;
        }

        altitude = 2.0 + (altitude - 2.0) * 0.967;
        let camera = [0, 1, 2].map(|a| site.position[a] + f64::from(site.normal[a]) * altitude);
        streamer.update(&[Viewer::new(camera)?], |event| {
            if let StreamEvent::Free(patch) = event {
                drop(patch); // Free its buffers here.
            }
        })?;

        // Few jobs are started at a time, so that the rest can still be reordered or dropped.
        let room = 16 * rayon::current_num_threads() - streamer.running();
        for job in streamer.start_jobs().take(room) {
            let deliver = deliver.clone();
            rayon::spawn_fifo(move || _ = deliver.send((job.id(), build(&job))));
        }

        // Draw each at its origin minus the camera, with the `SharedIndices` for its leaf's seams.
        if frame % 60 == 0 {
            let plants = streamer.shown().map(|(_, patch)| patch.chunk().instances().len());
            let (plants, patches) = (plants.sum::<usize>(), streamer.shown().count());
            println!("{altitude:>10.0} m up: {patches:>4} patches, {plants:>5} plants");
        }
        std::thread::sleep(Duration::from_millis(16));
    }
    Ok(())
}

fn build(job: &Job) -> Result<PatchBuffers, Error> {
    let shortest = PatchBuffers::shortest_plant(job.world(), job.node().level());
    let (params, mut patch) =
        (ChunkParams::default().shortest_plant(shortest), PatchBuffers::new());
    patch.build(job.world(), job.node(), params, &mut Context::new())?;
    Ok(patch)
}
