//! Runs CPU work off the async threads: bounded in number, stopped at a deadline, and safe from panics.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use stackvet::Budget;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::Settings;
use super::problem::{Code, Problem};

/// Enough for the deepest input that the nesting limit lets through, in an unoptimised build.
pub const STACK_BYTES: usize = 16 << 20;

/// An input past this size is large. CloudFormation's own limit for one template is about the same.
pub const LARGE_BYTES: usize = 1 << 20;

/// A request that has waited this long is better off at another replica.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

pub struct Workers {
    count: usize,
    free: Arc<Semaphore>,
    /// Memory grows with the input, so only a quarter of the workers may have a large one.
    free_for_large: Arc<Semaphore>,
    queue: Semaphore,
    queue_length: usize,
}

/// A worker, held until its work has really ended.
struct Slot {
    _worker: OwnedSemaphorePermit,
    _large: Option<OwnedSemaphorePermit>,
}

/// Stops the work when nobody waits for it any more: at the deadline, or because the client hung up.
struct StopOnDrop(Budget);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Workers {
    pub fn new(settings: &Settings) -> Self {
        // With more workers than cores, a quick request shares a core with a slow one and does not wait behind it.
        let count = settings.workers.map_or((2 * cores()).max(4), NonZeroUsize::get).min(Semaphore::MAX_PERMITS);
        let queue_length = settings.queue.min(Semaphore::MAX_PERMITS);
        Self {
            count,
            free: Arc::new(Semaphore::new(count)),
            free_for_large: Arc::new(Semaphore::new(count.div_ceil(4))),
            queue: Semaphore::new(queue_length),
            queue_length,
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn busy(&self) -> usize {
        self.count - self.free.available_permits()
    }

    pub fn waiting(&self) -> usize {
        self.queue_length - self.queue.available_permits()
    }

    pub async fn run<T: Send + 'static>(
        &self,
        input_bytes: usize,
        budget: Budget,
        deadline: Duration,
        work: impl FnOnce(&Budget) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let slot = self.admit(input_bytes > LARGE_BYTES).await?;
        let _stop = StopOnDrop(budget.clone());
        let task = tokio::task::spawn_blocking(move || {
            let _slot = slot;
            work(&budget)
        });
        match timeout(deadline, task).await {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(_panic)) => Err(Problem::internal()),
            Err(_elapsed) => Err(Problem::new(
                Code::DeadlineExceeded,
                format!("the validation was stopped after {} s (limit `deadline_seconds`)", deadline.as_secs_f64()),
            )),
        }
    }

    async fn admit(&self, is_large: bool) -> Result<Slot, Problem> {
        let slot = async {
            let large = if is_large { Some(self.free_for_large.clone().acquire_owned().await.ok()?) } else { None };
            Some(Slot { _worker: self.free.clone().acquire_owned().await.ok()?, _large: large })
        };
        let patience = async {
            if let Ok(_place) = self.queue.try_acquire() {
                tokio::time::sleep(LONGEST_WAIT).await;
            }
        };
        let admitted = tokio::select! {
            biased;
            slot = slot => slot,
            () = patience => None,
        };
        admitted.ok_or_else(|| Problem::overloaded("all workers are busy"))
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot;

    use super::*;

    const NEVER: Duration = Duration::from_secs(3_600);

    fn workers(count: usize, queue: usize) -> Arc<Workers> {
        Arc::new(Workers::new(&Settings { workers: NonZeroUsize::new(count), queue, ..Settings::default() }))
    }

    fn until_stopped(budget: &Budget) -> Result<(), Problem> {
        while !budget.is_stopped() {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    /// Holds a worker until the task is aborted, as a client's hang-up does.
    async fn occupy(workers: &Arc<Workers>, input_bytes: usize) -> tokio::task::AbortHandle {
        let (workers, (started, has_started)) = (workers.clone(), oneshot::channel());
        let work = move |budget: &Budget| started.send(()).map_or(Ok(()), |()| until_stopped(budget));
        let task = tokio::spawn(async move { workers.run(input_bytes, Budget::default(), NEVER, work).await });
        has_started.await.unwrap();
        task.abort_handle()
    }

    async fn quick(workers: &Workers, input_bytes: usize) -> Result<(), Code> {
        workers.run(input_bytes, Budget::default(), NEVER, |_| Ok(())).await.map_err(|problem| problem.code)
    }

    #[tokio::test]
    async fn the_deadline_stops_the_work_and_frees_its_worker() {
        let workers = workers(1, 1);
        let outcome = workers.run(0, Budget::default(), Duration::from_millis(5), until_stopped).await;
        assert_eq!(outcome.unwrap_err().code, Code::DeadlineExceeded);
        assert_eq!(quick(&workers, 0).await, Ok(()));
    }

    #[tokio::test]
    async fn a_hang_up_stops_the_work_and_frees_its_worker() {
        let workers = workers(1, 1);
        occupy(&workers, 0).await.abort();
        assert_eq!(quick(&workers, 0).await, Ok(()));
    }

    #[tokio::test]
    async fn a_panic_costs_one_request() {
        let workers = workers(1, 1);
        let outcome = workers.run::<()>(0, Budget::default(), NEVER, |_| panic!("a bug in a rule")).await;
        assert_eq!(outcome.unwrap_err().code, Code::Internal);
        assert_eq!(quick(&workers, 0).await, Ok(()));
    }

    #[tokio::test]
    async fn a_full_queue_refuses() {
        let workers = workers(1, 0);
        let held = occupy(&workers, 0).await;
        assert_eq!(quick(&workers, 0).await, Err(Code::Overloaded));
        held.abort();
    }

    #[tokio::test]
    async fn large_inputs_leave_workers_for_small_ones() {
        let workers = workers(4, 0);
        let held = occupy(&workers, LARGE_BYTES + 1).await;
        assert_eq!(quick(&workers, LARGE_BYTES + 1).await, Err(Code::Overloaded));
        assert_eq!(quick(&workers, 0).await, Ok(()));
        held.abort();
    }
}
