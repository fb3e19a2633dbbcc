//! Runs one process of a test binary to its end, whatever it does.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::platform;
use crate::interrupt;

/// How often a running process is looked at.
const TICK: Duration = Duration::from_millis(20);

/// How often to ask whether it has ended, where the system can't wake us for that.
const NAP: Duration = Duration::from_millis(1);

/// Output past this size is thrown away, so that a loop that prints can't fill the disk.
const OUTPUT_BYTES: u64 = 64 << 20;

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
    output: File,
}

/// Runs `command`, keeping its output in a file in `folder`. Unlike a pipe, a file doesn't make
/// us wait for children that hold it open.
pub fn run(command: &mut Command, folder: &Path, timeout: Duration) -> Result<Finished> {
    run_steps(command, folder, timeout, || Step::Same)
}

/// Where a process has got to since it was last looked at.
pub enum Step {
    Same,
    /// Its time-out starts afresh.
    Next,
    /// It is interrupted.
    Enough,
}

/// The same for a process that goes in steps.
pub fn run_steps(
    command: &mut Command,
    folder: &Path,
    timeout: Duration,
    mut look: impl FnMut() -> Step,
) -> Result<Finished> {
    let mut options = File::options();
    let output = options
        .create_new(true)
        .read(true)
        .append(true)
        .open(folder.join("output"))?;
    command
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output.try_clone()?);
    platform::lead_own_tree(command);
    let started = Instant::now();
    let program = command.get_program().to_owned();
    let mut child = command
        .spawn()
        .with_context(|| format!("can't start {program:?}"))?;
    let id = child.id();
    let mut step_started = started;
    let end = loop {
        if let Some(status) = wait(&mut child, TICK)? {
            break End::Exited(status);
        }
        let step = look();
        if let Step::Next = step {
            step_started = Instant::now();
        }
        let end = if interrupt::happened() || matches!(step, Step::Enough) {
            End::Interrupted
        } else if step_started.elapsed() > timeout {
            End::TimedOut(timeout)
        } else {
            if output
                .metadata()
                .is_ok_and(|file| file.len() > OUTPUT_BYTES)
            {
                let _ = output.set_len(0);
            }
            continue;
        };
        platform::end_tree(id);
        child.wait()?;
        break end;
    };
    platform::end_leftovers(id);
    Ok(Finished {
        end,
        time: started.elapsed(),
        output,
    })
}

/// The status of `child`, if it ends within `time`.
fn wait(child: &mut Child, time: Duration) -> io::Result<Option<ExitStatus>> {
    let deadline = Instant::now() + time;
    loop {
        if !platform::sleep_until_end(child.id(), time) {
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
    pub fn unwatched() -> io::Result<Self> {
        Ok(Self {
            end: End::Exited(ExitStatus::default()),
            time: Duration::ZERO,
            output: tempfile::tempfile()?,
        })
    }

    /// The last `bytes` of its standard output and error.
    pub fn output(&self, bytes: u64) -> io::Result<String> {
        let mut file = &self.output;
        file.seek(SeekFrom::Start(
            file.metadata()?.len().saturating_sub(bytes),
        ))?;
        let mut tail = Vec::new();
        file.take(bytes).read_to_end(&mut tail)?;
        Ok(String::from_utf8_lossy(&tail).into_owned())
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
