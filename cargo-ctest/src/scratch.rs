//! The run's temporary folder, and the end of all that the run started, however the run ends.
//!
//! A process that is killed can't tidy up. So a second one, the guard, waits on a pipe for the
//! first to die. Both know the run's processes by a variable that these inherit, which also finds
//! a daemon that has left its tree.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
use tempfile::TempDir;

use crate::platform;

/// Holds the run's folder.
const MARK: &str = "CARGO_CTEST_RUN";
const GUARD_FLAG: &str = "--guard-run";

/// Times to look for processes, some of which may start others as they are ended.
const SWEEPS: usize = 100;

struct Scratch {
    root: TempDir,
    guard: Child,
}

/// Made when it is first needed.
static SCRATCH: Mutex<Option<Scratch>> = Mutex::new(None);

fn scratch() -> MutexGuard<'static, Option<Scratch>> {
    SCRATCH.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Scratch {
    fn new() -> Result<Self> {
        let root = tempfile::Builder::new().prefix("cargo-ctest-").tempdir()?;
        let name = root.path().to_str().context("its name is not Unicode")?;
        let guard = platform::set_apart(&mut Command::new(env::current_exe()?))
            .arg(GUARD_FLAG)
            // If a case started this run, the outer one must leave our guard to its work.
            .env_remove(MARK)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        (guard.stdin.as_ref().expect("it is piped")).write_all(name.as_bytes())?;
        Ok(Self { root, guard })
    }
}

fn root() -> Result<Box<Path>> {
    let mut scratch = scratch();
    let scratch = match &mut *scratch {
        Some(scratch) => scratch,
        none => none.insert(Scratch::new().with_context(trouble)?),
    };
    Ok(scratch.root.path().into())
}

/// What to say when a temporary file can't be written.
pub fn trouble() -> String {
    format!("can't write to the temporary folder {:?}", env::temp_dir())
}

/// A new folder, which goes when it is dropped, or else with the run.
pub fn folder() -> Result<TempDir> {
    tempfile::tempdir_in(root()?).with_context(trouble)
}

/// Marks the process, and all that it starts, as the run's.
pub fn mark(command: &mut Command) -> Result<()> {
    command.env(MARK, &*root()?);
    Ok(())
}

/// Ends the marked processes that are left when it is dropped. A run of cases holds one. A run of
/// builds doesn't, since it may have started a compiler's cache, which is meant to stay.
pub struct Daemons;

impl Drop for Daemons {
    fn drop(&mut self) {
        if let Some(scratch) = &*scratch() {
            end_marked(scratch.root.path());
        }
    }
}

/// Removes the folder, and dismisses the guard.
pub fn finish() {
    if let Some(Scratch { root, mut guard }) = scratch().take() {
        drop(root);
        let _ = guard.kill().and_then(|()| guard.wait());
    }
}

/// Plays the guard, if that is why this process was started.
pub fn run_as_guard() -> Option<ExitCode> {
    env::args_os().nth(1).filter(|flag| flag == GUARD_FLAG)?;
    // The pipe closes when the run dies.
    let root = io::read_to_string(io::stdin()).ok()?;
    end_marked(root.as_ref());
    Some(fs::remove_dir_all(root).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

fn end_marked(root: &Path) {
    let mut mark = OsString::from(format!("{MARK}="));
    mark.push(root);
    let wanted = ProcessRefreshKind::nothing().without_tasks();
    let wanted = wanted.with_environ(UpdateKind::Always);
    for _ in 0..SWEEPS {
        let mut system = System::new();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let processes = system.processes().values();
        let mut found = false;
        for process in processes.filter(|process| process.environ().contains(&mark)) {
            platform::end_tree_of(process.pid().as_u32());
            found |= process.kill();
        }
        if !found {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
}
