//! One piece of work on Bevy's task pool, which stops when it is dropped.

use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use cuesta::Error;
use cuesta::heightfield::Context;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) struct Work<T> {
    task: Task<Result<T, Error>>,
    /// Dropping a task only keeps it from starting. This stops one that has.
    is_cancelled: Arc<AtomicBool>,
}

impl<T: Send + 'static> Work<T> {
    pub(crate) fn start(
        work: impl FnOnce(&mut Context<'_>) -> Result<T, Error> + Send + 'static,
    ) -> Self {
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let flag = is_cancelled.clone();
        let future = async move { work(&mut Context::new().with_cancel(&flag)) };
        Self { task: AsyncComputeTaskPool::get().spawn(future), is_cancelled }
    }

    /// Its result, if it is done. It never waits. Drop the work once this has given one.
    pub(crate) fn result(&mut self) -> Option<Result<T, Error>> {
        check_ready(&mut self.task)
    }
}

impl<T> Drop for Work<T> {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}
