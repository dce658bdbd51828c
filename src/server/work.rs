//! Runs CPU work off the async threads: bounded in number, stopped at a deadline, and safe from panics.
//!
//! A request's size does not tell how slow it is, so slow ones can take every worker. A small one then takes an
//! express lane, which it may hold only briefly. If that is not enough, it waits for a worker and begins again.

use std::sync::Arc;
use std::time::Duration;

use stackvet::Budget;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::problem::{Code, Problem};
use crate::config::Settings;

/// An input past this size is large. CloudFormation's own limit for one template is about the same.
pub const LARGE_BYTES: usize = 1 << 20;

/// An input up to this size may take an express lane.
const SMALL_BYTES: usize = 256 << 10;

/// How long an express lane may be held. An ordinary request needs a few milliseconds.
const EXPRESS_TIME: Duration = Duration::from_millis(500);

/// A request that has waited this long is better off at another replica.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

pub struct Workers {
    count: usize,
    free: Arc<Semaphore>,
    /// Memory grows with the input, so only a quarter of the workers may have a large one.
    free_for_large: Arc<Semaphore>,
    express_lanes: Arc<Semaphore>,
    express_time: Duration,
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

enum Admission {
    Worker(Vec<OwnedSemaphorePermit>),
    Express(OwnedSemaphorePermit),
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
            express_lanes: Arc::new(Semaphore::new(express_lanes(count))),
            express_time: EXPRESS_TIME,
            queue: Semaphore::new(queue_length),
            queue_length,
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The most work that runs at one time.
    pub fn threads(&self) -> usize {
        self.count + express_lanes(self.count)
    }

    pub fn busy(&self) -> usize {
        self.count - self.free.available_permits()
    }

    pub fn waiting(&self) -> usize {
        self.queue_length - self.queue.available_permits()
    }

    /// `budget` gives a new one for each attempt.
    pub async fn run<T: Send + 'static>(
        &self,
        claim: Claim,
        budget: impl Fn() -> Budget,
        deadline: Duration,
        work: impl FnOnce(&Budget) -> Result<T, Problem> + Clone + Send + 'static,
    ) -> Result<T, Problem> {
        let mut may_be_quick = claim.input_bytes <= SMALL_BYTES;
        let permits = loop {
            match self.admit(&claim, may_be_quick).await? {
                Admission::Worker(permits) => break permits,
                Admission::Express(lane) => {
                    let time = self.express_time.min(deadline);
                    if let Some(outcome) = attempt(vec![lane], budget(), time, work.clone()).await {
                        return outcome;
                    }
                    may_be_quick = false;
                }
            }
        };
        attempt(permits, budget(), deadline, work).await.unwrap_or_else(|| {
            let detail =
                format!("the validation was stopped after {} s (limit `deadline_seconds`)", deadline.as_secs_f64());
            Err(Problem::new(Code::DeadlineExceeded, detail))
        })
    }

    async fn admit(&self, claim: &Claim, may_be_quick: bool) -> Result<Admission, Problem> {
        let large = if claim.input_bytes > LARGE_BYTES { Some(self.free_for_large.clone()) } else { None };
        // The worker comes last, so that none is held by a request that still waits for something else.
        let needs = [claim.share.clone(), large, Some(self.free.clone())];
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
            permits = permits => permits.map(Admission::Worker),
            lane = self.express_lanes.clone().acquire_owned(), if may_be_quick => lane.ok().map(Admission::Express),
            () = patience => None,
        };
        admitted.ok_or_else(|| Problem::overloaded("no worker is free for this request"))
    }
}

fn express_lanes(workers: usize) -> usize {
    workers.div_ceil(2)
}

/// None if the work was stopped for want of time.
async fn attempt<T: Send + 'static>(
    permits: Vec<OwnedSemaphorePermit>,
    budget: Budget,
    time: Duration,
    work: impl FnOnce(&Budget) -> Result<T, Problem> + Send + 'static,
) -> Option<Result<T, Problem>> {
    let _stop = StopOnDrop(budget.clone());
    let task = tokio::task::spawn_blocking(move || {
        // Held here, so that the worker is free only once its work has really ended.
        let _permits = permits;
        work(&budget)
    });
    Some(timeout(time, task).await.ok()?.unwrap_or_else(|_panic| Err(Problem::internal())))
}

#[cfg(test)]
mod tests {
    use tokio::sync::mpsc;

    use super::*;

    const NEVER: Duration = Duration::from_secs(3_600);

    fn with_express_time(count: u16, queue: u16, express_time: Duration) -> Arc<Workers> {
        let settings = Settings { workers: count.try_into().ok(), queue, ..Settings::default() };
        Arc::new(Workers { express_time, ..Workers::new(&settings) })
    }

    fn workers(count: u16, queue: u16) -> Arc<Workers> {
        with_express_time(count, queue, NEVER)
    }

    /// Too large for an express lane.
    fn medium() -> Claim {
        Claim { input_bytes: SMALL_BYTES + 1, share: None }
    }

    fn until_stopped(budget: &Budget) -> Result<(), Problem> {
        while !budget.is_stopped() {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    /// Holds a worker until the task is aborted, as a client's hang-up does.
    async fn occupy(workers: &Arc<Workers>, claim: Claim) -> tokio::task::AbortHandle {
        let (workers, (started, mut has_started)) = (workers.clone(), mpsc::unbounded_channel());
        let work = move |budget: &Budget| started.send(()).map_or(Ok(()), |()| until_stopped(budget));
        let task = tokio::spawn(async move { workers.run(claim, Budget::default, NEVER, work).await });
        has_started.recv().await.unwrap();
        task.abort_handle()
    }

    async fn quick(workers: &Workers, claim: Claim) -> Result<(), Code> {
        workers.run(claim, Budget::default, NEVER, |_| Ok(())).await.map_err(|problem| problem.code)
    }

    #[tokio::test]
    async fn the_deadline_stops_the_work_and_frees_its_worker() {
        let workers = workers(1, 1);
        let outcome = workers.run(medium(), Budget::default, Duration::from_millis(5), until_stopped).await;
        assert_eq!(outcome.unwrap_err().code, Code::DeadlineExceeded);
        assert_eq!(quick(&workers, medium()).await, Ok(()));
    }

    #[tokio::test]
    async fn a_hang_up_stops_the_work_and_frees_its_worker() {
        let workers = workers(1, 1);
        occupy(&workers, medium()).await.abort();
        assert_eq!(quick(&workers, medium()).await, Ok(()));
    }

    #[tokio::test]
    async fn a_small_request_gets_through_while_slow_ones_hold_every_worker() {
        let (workers, share) = (workers(4, 0), Arc::new(Semaphore::new(4)));
        let small = || Claim { input_bytes: SMALL_BYTES, share: Some(share.clone()) };
        let mut held = Vec::new();
        for _ in 0..4 {
            held.push(occupy(&workers, small()).await);
        }
        assert_eq!(workers.busy(), 4);
        assert_eq!(quick(&workers, small()).await, Ok(()));
        assert_eq!(quick(&workers, medium()).await, Err(Code::Overloaded));
        held.iter().for_each(|task| task.abort());
    }

    #[tokio::test]
    async fn slow_work_gives_up_the_express_lane_and_begins_again_on_a_worker() {
        let workers = with_express_time(1, 1, Duration::from_millis(1));
        let (held, attempts) = (occupy(&workers, medium()).await, Arc::new(std::sync::Mutex::new(0)));
        let work = move |budget: &Budget| {
            let mut attempts = attempts.lock().unwrap();
            *attempts += 1;
            if *attempts == 1 {
                until_stopped(budget)?;
                held.abort();
            }
            Ok((*attempts, budget.is_stopped()))
        };
        assert_eq!(workers.run(Claim::default(), Budget::default, NEVER, work).await.unwrap(), (2, false));
    }

    #[tokio::test]
    async fn express_lanes_are_bounded_and_a_hang_up_frees_them() {
        let workers = workers(1, 0);
        let (worker, lane) = (occupy(&workers, medium()).await, occupy(&workers, Claim::default()).await);
        assert_eq!(quick(&workers, Claim::default()).await, Err(Code::Overloaded));
        lane.abort();
        assert!(workers.express_lanes.acquire().await.is_ok());
        worker.abort();
    }

    #[tokio::test]
    async fn a_panic_costs_one_request() {
        let workers = workers(1, 1);
        let outcome = workers.run::<()>(medium(), Budget::default, NEVER, |_| panic!("a bug in a rule")).await;
        assert_eq!(outcome.unwrap_err().code, Code::Internal);
        assert_eq!(quick(&workers, medium()).await, Ok(()));
    }

    #[tokio::test]
    async fn a_full_queue_refuses() {
        let workers = workers(1, 0);
        let held = occupy(&workers, medium()).await;
        assert_eq!(quick(&workers, medium()).await, Err(Code::Overloaded));
        held.abort();
    }

    #[tokio::test]
    async fn large_inputs_leave_workers_for_small_ones() {
        let (workers, large) = (workers(4, 0), || Claim { input_bytes: LARGE_BYTES + 1, share: None });
        let held = occupy(&workers, large()).await;
        assert_eq!(quick(&workers, large()).await, Err(Code::Overloaded));
        assert_eq!(quick(&workers, medium()).await, Ok(()));
        held.abort();
    }

    #[tokio::test]
    async fn a_token_that_has_used_its_share_leaves_workers_for_others() {
        let (workers, share) = (workers(2, 0), Arc::new(Semaphore::new(1)));
        let greedy = || Claim { share: Some(share.clone()), ..medium() };
        let held = occupy(&workers, greedy()).await;
        assert_eq!(quick(&workers, greedy()).await, Err(Code::Overloaded));
        assert_eq!(quick(&workers, medium()).await, Ok(()));
        held.abort();
    }
}
