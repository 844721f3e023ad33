//! Work in several threads whose results hold sets.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// All that a thread has made, on its way out of that thread as it ends.
struct Legacy<T>(T);

// SAFETY: sets cannot be sent because they share counted references with others of their context. The work can take
// no such reference from outside or leave one there, since it is `Sync` and this crate has no thread-local values. So
// all the owners of each count move together, and only once their thread has ended.
unsafe impl<T> Send for Legacy<T> {}

/// The result of `work` for each item, in order. The calling thread is one of the `threads`.
pub(crate) fn map_in_threads<Item: Sync, T>(
    items: &[Item],
    threads: usize,
    stack_bytes: usize,
    work: impl Fn(&Item) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let share = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        Legacy(Vec::from_iter(indices.map_while(|index| Some((index, work(items.get(index)?))))))
    };
    let mut results = thread::scope(|scope| {
        // The others do the share of a thread that cannot be started.
        let start = |_| thread::Builder::new().stack_size(stack_bytes).spawn_scoped(scope, share).ok();
        let others = Vec::from_iter((1..threads.min(items.len())).filter_map(start));
        let Legacy(mut results) = share();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).0);
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
