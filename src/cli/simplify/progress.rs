//! Shows on a terminal how far the work on one long C file is.

use std::io::IsTerminal;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::c::Progress;

/// Work that ends sooner shows nothing.
const INTERVAL: Duration = Duration::from_millis(500);

pub fn shown_during<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    thread::scope(|scope| {
        let (_until_done, end) = mpsc::channel::<()>();
        scope.spawn(move || {
            let style = ProgressStyle::with_template("simplifying {wide_bar} {percent}% {elapsed}");
            let bar = ProgressBar::new(1).with_style(style.expect("the template is valid"));
            while end.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                bar.update(|state| {
                    state.set_len(progress.planned.load(Ordering::Relaxed).max(1) as u64);
                    state.set_pos(progress.done.load(Ordering::Relaxed) as u64);
                });
            }
            bar.finish_and_clear();
        });
        work()
    })
}
