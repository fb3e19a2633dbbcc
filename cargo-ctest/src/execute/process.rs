//! Runs one process to its end, whatever it does.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::capture::Capture;
use crate::platform::{self, Tree};
use crate::{interrupt, scratch};

/// How often a running process is looked at.
const TICK: Duration = Duration::from_millis(20);

/// Past this we were stopped, as by Ctrl-Z, and the process may have waited for us to read.
const LONGEST_TICK: Duration = Duration::from_millis(500);

/// How often to ask whether it has ended, where the system can't wake us for that.
const NAP: Duration = Duration::from_millis(1);

/// How much output, or of a message, is shown with a failure.
pub(super) const TAIL_BYTES: usize = 8 << 10;

/// How much to keep of a process's output, as the bytes at either end of it.
#[derive(Clone, Copy)]
pub enum Keep {
    /// Enough to show why it failed.
    Ends = 64 << 10,
    /// All, short of what a loop would print.
    All = 32 << 20,
}

/// Why a process is no longer running.
#[derive(Clone, Copy, Debug)]
pub enum End {
    Exited(ExitStatus),
    TimedOut(Duration),
    Interrupted,
}

/// A process that has ended, with everything that it started.
pub struct Finished {
    pub end: End,
    pub time: Duration,
    /// Its standard output and error.
    pub output: String,
}

/// Where a process has got to since it was last looked at.
pub enum Step {
    Same,
    /// Its time-out starts afresh.
    Next,
    /// It is interrupted.
    Enough,
}

/// As many of the `wanted` processes as can be watched at once, with the files that we may open.
pub(super) fn most_at_once(wanted: usize) -> usize {
    const OWN_FILES: u64 = 16;
    const FILES_FOR_EACH: u64 = 8;
    let files = platform::most_open_files().unwrap_or(u64::MAX);
    let most = files.saturating_sub(OWN_FILES) / FILES_FOR_EACH;
    most.clamp(1, wanted as u64) as usize
}

/// Runs `command` until it ends, runs out of time, or the user interrupts.
pub fn run(command: &mut Command, keep: Keep, timeout: Duration) -> Result<Finished> {
    run_steps(command, keep, timeout, || Step::Same)
}

/// The same for a process that goes in steps.
pub fn run_steps(
    command: &mut Command,
    keep: Keep,
    timeout: Duration,
    mut look: impl FnMut() -> Step,
) -> Result<Finished> {
    scratch::mark(command)?;
    let capture = Capture::of(command, keep as usize)?;
    let started = Instant::now();
    let mut child = (platform::set_apart(command.stdin(Stdio::null())).spawn())
        .with_context(|| format!("can't start {:?}", command.get_program()))?;
    let tree = Tree::of(&child)?;
    let (mut looked, mut spent) = (started, Duration::ZERO);
    let end = loop {
        if let Some(status) = wait(&mut child, TICK)? {
            break End::Exited(status);
        }
        spent += looked.elapsed().min(LONGEST_TICK);
        looked = Instant::now();
        match look() {
            Step::Same => {}
            Step::Next => spent = Duration::ZERO,
            Step::Enough => break End::Interrupted,
        }
        if interrupt::happened() {
            break End::Interrupted;
        } else if spent > timeout {
            break End::TimedOut(timeout);
        }
    };
    drop(tree);
    // It may have left its own tree. This fails if it has ended.
    let _ = child.kill();
    child.wait()?;
    Ok(Finished {
        end,
        time: started.elapsed(),
        output: capture.finish()?,
    })
}

/// The status of `child`, if it ends within `time`.
fn wait(child: &mut Child, time: Duration) -> io::Result<Option<ExitStatus>> {
    let deadline = Instant::now() + time;
    loop {
        if !platform::sleep_until_end(child, time) {
            thread::sleep(NAP);
        }
        let status = child.try_wait()?;
        if status.is_some() || Instant::now() >= deadline {
            return Ok(status);
        }
    }
}

impl Finished {
    /// Stands for a process that another runner watched, of which nothing bad is known.
    pub fn unwatched() -> Self {
        Self {
            end: End::Exited(ExitStatus::default()),
            time: Duration::ZERO,
            output: String::new(),
        }
    }

    /// As much of the end of its output as is shown with a failure.
    pub fn tail(&self) -> &str {
        let starts = self.output.len().saturating_sub(TAIL_BYTES)..;
        let mut tails = starts.filter_map(|start| self.output.get(start..));
        tails.next().unwrap_or_default()
    }
}

impl End {
    /// In words, to follow "the process".
    pub fn describe(self) -> String {
        match self {
            Self::Exited(status) => format!("ended with {status}"),
            Self::TimedOut(timeout) => format!(
                "ran past the time-out of {}",
                humantime::format_duration(timeout)
            ),
            Self::Interrupted => "was interrupted".to_owned(),
        }
    }
}
