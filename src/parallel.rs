//! Spreads work over threads, and gives its results in order.

use std::sync::atomic::{AtomicUsize, Ordering};

use bumpalo::Bump;

use crate::budget::Budget;

/// Enough for the deepest tree that the nesting limit lets through, in an unoptimised build.
const STACK_BYTES: usize = 32 << 20;

/// With several threads, the items that each gets in one batch.
const BATCH_PER_THREAD: usize = 32;

/// One for each thread that may be used.
pub fn arenas(budget: &Budget) -> Vec<Bump> {
    std::iter::repeat_with(Bump::new).take(budget.threads.max(1)).collect()
}

/// How many items to map at a time, where the results are merged before more pile up.
pub fn batch_size(budget: &Budget) -> usize {
    if budget.threads > 1 { BATCH_PER_THREAD * budget.threads } else { 1 }
}

pub fn map<'i, Item: Sync, Output: Send>(
    items: &'i [Item],
    budget: &Budget,
    work: impl Fn(&'i Item) -> Output + Sync,
) -> Vec<Output> {
    spread(items, 0..budget.threads.max(1), |_| (), |(), item| work(item))
}

/// For results that live in an arena. There is one thread for each arena.
pub fn map_in<'a, 'i, Item: Sync, Output: Send>(
    items: &'i [Item],
    arenas: &'a mut [Bump],
    work: impl Fn(&'a Bump, &'i Item) -> Output + Sync,
) -> Vec<Output> {
    spread(items, arenas.iter_mut(), |arena| &*arena, work)
}

/// There is one thread for each seed, of which `start` makes the thread's own state.
fn spread<'i, Item: Sync, Seed: Send, State: Copy, Output: Send>(
    items: &'i [Item],
    seeds: impl ExactSizeIterator<Item = Seed>,
    start: impl Fn(Seed) -> State + Sync,
    work: impl Fn(State, &'i Item) -> Output + Sync,
) -> Vec<Output> {
    let mut seeds = seeds.take(items.len());
    let Some(own_seed) = seeds.next() else { return Vec::new() };
    if seeds.len() == 0 {
        let state = start(own_seed);
        return items.iter().map(|item| work(state, item)).collect();
    }
    let next = AtomicUsize::new(0);
    let drain = |seed| {
        let state = start(seed);
        let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < items.len());
        std::iter::from_fn(claim).map(|index| (index, work(state, &items[index]))).collect::<Vec<_>>()
    };
    let mut done = std::thread::scope(|scope| {
        // A thread that cannot be started leaves its share to the others.
        let spawn = |seed| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || drain(seed)).ok();
        let threads: Vec<_> = seeds.filter_map(spawn).collect();
        let mut done = drain(own_seed);
        for thread in threads {
            done.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, output)| output).collect()
}
