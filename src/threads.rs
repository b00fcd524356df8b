//! Keeps the runtime's one thread free: blocking work goes elsewhere, and locks are short.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::api::{Code, Problem};

/// Runs `work` on a thread that may block. A panic there becomes a problem.
pub async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Problem> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(|error| Problem::new(Code::Other).because(error))
}

/// The same, for work that has problems of its own.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    aside(work).await?
}

/// Locks `mutex`, even if a thread has panicked with it. Never hold the guard across an await.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
