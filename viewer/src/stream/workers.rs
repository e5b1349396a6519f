//! Threads that build tiles.

use super::tile::{Builder, Tile, TileSource};
use anyhow::{Result, anyhow};
use cuesta::lod::NodeId;
use cuesta::{Job, World};
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

/// Each has the seconds that the lakes have moved for.
pub(super) enum Task {
    Build(Job, f64),
    /// New colours for the tile that `job` built.
    Repaint {
        job: u64,
        id: NodeId,
        world: World,
        seconds: f64,
    },
}

/// Each has its job's id.
pub(super) enum Done {
    Build(u64, Result<Box<Tile>>),
    Repaint(u64, Result<wgpu::Buffer>),
}

/// Dropping it cancels the work under way, and does not wait for that to end.
pub(super) struct Workers(Arc<Shared>);

/// The threads of every stream, past and present. Dropping it waits for them, so drop the streams first.
///
/// Each holds the device. One that outlives `main` may unload the driver while the process is running that
/// driver's exit handlers, which is a crash.
#[derive(Default)]
pub(crate) struct WorkerThreads(Vec<JoinHandle<()>>);

#[derive(Default)]
struct Shared {
    queue: Mutex<JobQueue>,
    has_work: Condvar,
    is_closed: AtomicBool,
}

#[derive(Default)]
struct JobQueue {
    /// Most urgent first.
    waiting: VecDeque<Task>,
    done: Vec<Done>,
}

impl Workers {
    pub(super) fn start(source: &TileSource, threads: &mut WorkerThreads) -> Self {
        threads.0.retain(|thread| !thread.is_finished());
        let shared = Arc::<Shared>::default();
        // A core is left for the frame, if there are enough.
        let cores = thread::available_parallelism().map_or(1, usize::from);
        for _ in 0..cores - usize::from(cores > 2) {
            let (shared, source) = (shared.clone(), source.clone());
            threads.0.push(thread::spawn(move || {
                let mut builder = Builder::new(source, &shared.is_closed);
                while let Some(task) = shared.take() {
                    let done = run(task, &mut builder);
                    shared.queue().done.push(done);
                }
            }));
        }
        Self(shared)
    }

    /// Changes the tasks that have not been begun.
    pub(super) fn reorder(&self, change: impl FnOnce(&mut VecDeque<Task>)) {
        let waiting = &mut self.0.queue().waiting;
        change(waiting);
        if !waiting.is_empty() {
            self.0.has_work.notify_all();
        }
    }

    pub(super) fn collect(&self) -> Vec<Done> {
        std::mem::take(&mut self.0.queue().done)
    }
}

fn run(task: Task, builder: &mut Builder<'_>) -> Done {
    match task {
        Task::Build(job, seconds) => {
            Done::Build(job.id(), without_panic(|| builder.build(&job, seconds).map(Box::new)))
        }
        Task::Repaint { job, id, world, seconds } => {
            Done::Repaint(job, without_panic(|| builder.repaint(&world, id, seconds)))
        }
    }
}

/// A panic becomes an error, or the tile would be awaited for ever.
fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| panic.downcast_ref().copied()).unwrap_or("no reason was given");
        anyhow!("building a chunk failed: {text}")
    })?
}

impl Drop for Workers {
    fn drop(&mut self) {
        // Under the lock, so that no thread is between its test and its sleep.
        let _queue = self.0.queue();
        self.0.is_closed.store(true, Ordering::Relaxed);
        self.0.has_work.notify_all();
    }
}

impl Drop for WorkerThreads {
    fn drop(&mut self) {
        for thread in self.0.drain(..) {
            // A panic has been printed already.
            let _ = thread.join();
        }
    }
}

impl Shared {
    fn queue(&self) -> MutexGuard<'_, JobQueue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a task. There is none once the workers are dropped.
    fn take(&self) -> Option<Task> {
        let is_open = || !self.is_closed.load(Ordering::Relaxed);
        let mut queue = self
            .has_work
            .wait_while(self.queue(), |queue| queue.waiting.is_empty() && is_open())
            .ok()?;
        queue.waiting.pop_front().filter(|_| is_open())
    }
}
