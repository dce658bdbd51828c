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

/// What a piece of work needs beside a worker.
#[derive(Default)]
pub struct Claim {
    pub input_bytes: usize,
    /// The workers that the caller's token may still take.
    pub share: Option<Arc<Semaphore>>,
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
        let (count, queue_length) = (settings.worker_count(), settings.queue.into());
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
        claim: Claim,
        budget: Budget,
        deadline: Duration,
        work: impl FnOnce(&Budget) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let permits = self.admit(claim).await?;
        let _stop = StopOnDrop(budget.clone());
        let task = tokio::task::spawn_blocking(move || {
            // Held here, so that the worker is free only once its work has really ended.
            let _permits = permits;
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

    async fn admit(&self, claim: Claim) -> Result<Vec<OwnedSemaphorePermit>, Problem> {
        let large = (claim.input_bytes > LARGE_BYTES).then(|| self.free_for_large.clone());
        // The worker comes last, so that none is held by a request that still waits for something else.
        let needs = [claim.share, large, Some(self.free.clone())];
        let permits = async {
            let mut permits = Vec::new();
            for need in needs.into_iter().flatten() {
                permits.push(need.acquire_owned().await.ok()?);
            }
            Some(permits)
        };
        let patience = async {
            if let Ok(_place) = self.queue.try_acquire() {
                tokio::time::sleep(LONGEST_WAIT).await;
            }
        };
        let admitted = tokio::select! {
            biased;
            permits = permits => permits,
            () = patience => None,
        };
        admitted.ok_or_else(|| Problem::overloaded("no worker is free for this request"))
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot;

    use super::*;

    const NEVER: Duration = Duration::from_secs(3_600);

    fn workers(count: u16, queue: u16) -> Arc<Workers> {
        Arc::new(Workers::new(&Settings { workers: count.try_into().ok(), queue, ..Settings::default() }))
    }

    fn until_stopped(budget: &Budget) -> Result<(), Problem> {
        while !budget.is_stopped() {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    /// Holds a worker until the task is aborted, as a client's hang-up does.
    async fn occupy(workers: &Arc<Workers>, claim: Claim) -> tokio::task::AbortHandle {
        let (workers, (started, has_started)) = (workers.clone(), oneshot::channel());
        let work = move |budget: &Budget| started.send(()).map_or(Ok(()), |()| until_stopped(budget));
        let task = tokio::spawn(async move { workers.run(claim, Budget::default(), NEVER, work).await });
        has_started.await.unwrap();
        task.abort_handle()
    }

    async fn quick(workers: &Workers, claim: Claim) -> Result<(), Code> {
        workers.run(claim, Budget::default(), NEVER, |_| Ok(())).await.map_err(|problem| problem.code)
    }

    #[tokio::test]
    async fn the_deadline_stops_the_work_and_frees_its_worker() {
        let workers = workers(1, 1);
        let outcome = workers.run(Claim::default(), Budget::default(), Duration::from_millis(5), until_stopped).await;
        assert_eq!(outcome.unwrap_err().code, Code::DeadlineExceeded);
        assert_eq!(quick(&workers, Claim::default()).await, Ok(()));
    }

    #[tokio::test]
    async fn a_hang_up_stops_the_work_and_frees_its_worker() {
        let workers = workers(1, 1);
        occupy(&workers, Claim::default()).await.abort();
        assert_eq!(quick(&workers, Claim::default()).await, Ok(()));
    }

    #[tokio::test]
    async fn a_panic_costs_one_request() {
        let workers = workers(1, 1);
        let outcome =
            workers.run::<()>(Claim::default(), Budget::default(), NEVER, |_| panic!("a bug in a rule")).await;
        assert_eq!(outcome.unwrap_err().code, Code::Internal);
        assert_eq!(quick(&workers, Claim::default()).await, Ok(()));
    }

    #[tokio::test]
    async fn a_full_queue_refuses() {
        let workers = workers(1, 0);
        let held = occupy(&workers, Claim::default()).await;
        assert_eq!(quick(&workers, Claim::default()).await, Err(Code::Overloaded));
        held.abort();
    }

    #[tokio::test]
    async fn large_inputs_leave_workers_for_small_ones() {
        let (workers, large) = (workers(4, 0), || Claim { input_bytes: LARGE_BYTES + 1, share: None });
        let held = occupy(&workers, large()).await;
        assert_eq!(quick(&workers, large()).await, Err(Code::Overloaded));
        assert_eq!(quick(&workers, Claim::default()).await, Ok(()));
        held.abort();
    }

    #[tokio::test]
    async fn a_token_that_has_used_its_share_leaves_workers_for_others() {
        let (workers, share) = (workers(2, 0), Arc::new(Semaphore::new(1)));
        let greedy = || Claim { input_bytes: 0, share: Some(share.clone()) };
        let held = occupy(&workers, greedy()).await;
        assert_eq!(quick(&workers, greedy()).await, Err(Code::Overloaded));
        assert_eq!(quick(&workers, Claim::default()).await, Ok(()));
        held.abort();
    }
}
