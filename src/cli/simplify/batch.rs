//! Works on many inputs at once, and hands on the results in the order of the inputs.

use std::collections::BTreeMap;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::Result;
use indicatif::ProgressBar;

/// As much as a main thread has, with a margin.
const STACK_BYTES: usize = 32 << 20;

/// Shows a progress bar if standard error is a terminal. An error from `deliver` ends the work.
pub fn in_order<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
    mut deliver: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    if let [only] = items {
        return deliver(work(only));
    }
    let threads = threads.min(items.len());
    let (next, progress) = (AtomicUsize::new(0), ProgressBar::new(items.len() as u64));
    let outcome = thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(threads);
        for _ in 0..threads {
            let (sender, next, work) = (sender.clone(), &next, &work);
            let indices = std::iter::repeat_with(move || next.fetch_add(1, Ordering::Relaxed));
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                indices.map_while(|index| sender.send((index, work(items.get(index)?))).ok()).for_each(drop);
            })?;
        }
        drop(sender);
        let (mut waiting, mut delivered) = (BTreeMap::new(), 0);
        for (index, result) in results {
            waiting.insert(index, result);
            progress.inc(1);
            while let Some(result) = waiting.remove(&delivered) {
                progress.suspend(|| deliver(result))?;
                delivered += 1;
            }
        }
        Ok(())
    });
    progress.finish_and_clear();
    outcome
}
