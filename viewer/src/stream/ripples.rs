//! Moves the water and algae of `[lakes]`. Every wet tile is given new colours for one moment, and all are
//! shown together, so that no seam opens between them. Then the next round begins.

use super::Tile;
use super::workers::Task;
use cuesta::Streamer;
use std::collections::BTreeMap;

/// Metres. With wider cells the motion does not show.
pub(super) const WIDEST_CELL: f64 = 8.0;
/// Seconds between two rounds, at least.
const INTERVAL: f64 = 0.05;

#[derive(Default)]
pub(super) struct Ripples {
    shown_at: f64,
    /// The moment that is being painted.
    next: Option<f64>,
    /// By the job that built the tile. It is `None` until the colours arrive.
    painted: BTreeMap<u64, Option<wgpu::Buffer>>,
}

impl Ripples {
    /// The moment that the tiles show, in seconds.
    pub(super) fn shown_at(&self) -> f64 {
        self.shown_at
    }

    /// Gives what is to be painted. Call it only when no tile is awaited: one that is being built has the
    /// moment that is on show.
    pub(super) fn advance(&mut self, seconds: f64, streamer: &mut Streamer<Tile>) -> Vec<Task> {
        let moving: Vec<_> = streamer.held().filter(|(_, tile)| tile.moves).collect();
        let is_painted = |tile: &Tile| matches!(self.painted.get(&tile.job), Some(Some(_)));
        if let Some(seconds) = self.next {
            if !moving.iter().all(|(_, tile)| is_painted(tile)) {
                let mut tasks = Vec::new();
                for (id, &Tile { job, .. }) in moving {
                    self.painted.entry(job).or_insert_with(|| {
                        tasks.push(Task::Repaint {
                            job,
                            id,
                            world: streamer.world().clone(),
                            seconds,
                        });
                        None
                    });
                }
                return tasks;
            }
            for id in moving.into_iter().map(|(id, _)| id).collect::<Vec<_>>() {
                if let Some(tile) = streamer.get_mut(id)
                    && let Some(Some(colours)) = self.painted.remove(&tile.job)
                {
                    tile.colours = colours;
                }
            }
            self.painted.clear();
            self.shown_at = seconds;
        }
        self.next = (seconds >= self.shown_at + INTERVAL).then_some(seconds);
        Vec::new()
    }

    pub(super) fn receive(&mut self, job: u64, colours: wgpu::Buffer) {
        self.painted.entry(job).and_modify(|painted| *painted = Some(colours));
    }
}
