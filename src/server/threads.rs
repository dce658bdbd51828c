//! The threads that do CPU work. The one that finished last gets the next job, since its stack and its heap are still
//! in the cache. tokio's blocking pool takes its threads in turn, which makes a small request a good deal dearer.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{SendError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::oneshot;

use crate::config::STACK_BYTES;

/// A thread that has had no job for so long ends, which gives its memory back.
const LONGEST_IDLE: Duration = Duration::from_secs(10);

/// It calls its argument when its thread may be given another.
type Job = Box<dyn FnOnce(&dyn Fn()) + Send>;

type Idle = (ThreadId, Sender<Job>);

/// As many threads as there are jobs at one time.
#[derive(Clone, Default)]
pub struct Threads {
    idle: Arc<Mutex<Vec<Idle>>>,
}

impl Threads {
    /// `held` is dropped once the work has ended and its thread is free. Nothing is received if the work panics, or if
    /// no thread can be started.
    pub fn run<T: Send + 'static>(
        &self,
        held: impl Send + 'static,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> oneshot::Receiver<T> {
        let (sender, receiver) = oneshot::channel();
        let job: Job = Box::new(move |become_idle| {
            let outcome = catch_unwind(AssertUnwindSafe(work));
            become_idle();
            drop(held);
            if let Ok(result) = outcome {
                // The caller may have stopped waiting.
                let _ = sender.send(result);
            }
        });
        let idle = self.idle().pop();
        let unsent = match idle {
            // It fails if the thread has died while it dropped what its last job left.
            Some((_, thread)) => thread.send(job).err().map(|SendError(job)| job),
            None => Some(job),
        };
        if let Some(job) = unsent {
            self.start(job);
        }
        receiver
    }

    fn start(&self, first: Job) {
        let (threads, runtime) = (self.clone(), Handle::current());
        let serve = move || {
            // The reader of forms is asynchronous, and work waits for it through the runtime's handle.
            let _context = runtime.enter();
            threads.serve(first);
        };
        if let Err(error) = thread::Builder::new().stack_size(STACK_BYTES).spawn(serve) {
            tracing::error!(%error, "cannot start a thread");
        }
    }

    fn serve(&self, first: Job) {
        let (id, (sender, jobs)) = (thread::current().id(), channel::<Job>());
        let become_idle = || self.idle().push((id, sender.clone()));
        first(&become_idle);
        loop {
            match jobs.recv_timeout(LONGEST_IDLE) {
                Ok(job) => job(&become_idle),
                Err(_) if self.idle().extract_if(.., |(idle, _)| *idle == id).count() > 0 => return,
                // It was taken from the list just now, so a job is on its way.
                Err(_) => {}
            }
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Idle>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_thread_that_finished_last_gets_the_next_job() {
        let (threads, id) = (Threads::default(), || thread::current().id());
        let (release, released) = channel();
        let slow = threads.run((), move || released.recv().map(|()| id()).unwrap());
        let quick = threads.run((), id).await.unwrap();
        release.send(()).unwrap();
        let slow = slow.await.unwrap();
        assert_ne!(slow, quick);
        for _ in 0..3 {
            assert_eq!(threads.run((), id).await, Ok(slow));
        }
    }
}
