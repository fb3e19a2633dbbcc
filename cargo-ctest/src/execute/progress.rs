//! Shows how far a run has got, and names its first failures as they come.

use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::ProgressBar;

use super::Verdict;
use crate::terminal::{self, BAD};

/// Failures that get a line each.
const ANNOUNCED: usize = 50;

pub(super) struct Progress {
    pub(super) bar: ProgressBar,
    failures: AtomicUsize,
}

impl Progress {
    pub(super) fn new(jobs: usize) -> Self {
        Self {
            bar: terminal::progress_bar("Testing", jobs),
            failures: AtomicUsize::new(0),
        }
    }

    pub(super) fn ended(&self, name: &str, verdict: Option<&Verdict>) {
        self.bar.inc(1);
        if let Some(Verdict { outcome, .. }) = verdict.filter(|it| it.outcome.is_failure()) {
            let line = match self.failures.fetch_add(1, Ordering::Relaxed) {
                ..ANNOUNCED => name,
                ANNOUNCED => "more cases, which the report counts",
                _ => return,
            };
            (self.bar).suspend(|| terminal::status(BAD, outcome.words(), line));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
