//! Gathers the profiles that cases write. Each is summed and deleted as its case ends, so the
//! disk holds only those of the cases that are running.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use super::formats::raw_profile::Counters;

const PROFILE_FILE: &str = "LLVM_PROFILE_FILE";

/// Keeps an instrumented process from dropping a profile into its working directory.
pub fn discard_profiles(process: &mut Command) {
    process.env(
        PROFILE_FILE,
        if cfg!(windows) { "NUL" } else { "/dev/null" },
    );
}

/// A folder for the profiles of one case and the processes that it starts. Dropping deletes it.
pub struct CaseProfiles(PathBuf);

impl CaseProfiles {
    /// Sends the case's profiles to `folder`, which need not exist and which no other case uses.
    pub fn record(case: &mut Command, folder: PathBuf) -> Self {
        // LLVM fills in the process and the binary. Shared libraries write files of their own.
        case.env(PROFILE_FILE, folder.join("%p-%m.profraw"));
        Self(folder)
    }

    /// The counters of the case, once it has ended.
    pub fn read(&self) -> Result<Counters> {
        let mut counters = Counters::default();
        let mut profiles = 0;
        for entry in fs::read_dir(&self.0).into_iter().flatten() {
            let profile = fs::read(entry?.path())?;
            // A child that was killed as it exited leaves an empty file.
            if !profile.is_empty() {
                let added = counters.add_raw_profile(&profile);
                added.context("can't read the profile that a case wrote")?;
                profiles += 1;
            }
        }
        ensure!(
            profiles > 0,
            "a case wrote no profile to {}: check that the disk has room, and that a test \
             runner or compiler wrapper passes on `{PROFILE_FILE}` and the compiler's arguments",
            self.0.display()
        );
        Ok(counters)
    }
}

impl Drop for CaseProfiles {
    fn drop(&mut self) {
        // The folder is missing if the case crashed.
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// The sum of the profiles of the cases that count. Threads may share it.
#[derive(Default)]
pub struct Collector(Mutex<Collected>);

#[derive(Default)]
pub struct Collected {
    pub counters: Counters,
    /// The test executables that ran a case.
    pub executables: HashSet<PathBuf>,
    /// The first error is kept for the end, so that it costs no test results.
    error: Option<anyhow::Error>,
}

impl Collector {
    /// Counts a case that passed and ran to its end.
    pub fn add(&self, executable: &Path, profiles: &CaseProfiles) {
        let counters = profiles.read();
        let mut collected = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        collected.executables.insert(executable.to_owned());
        match counters {
            Ok(counters) => collected.counters.merge(&counters),
            Err(error) => _ = collected.error.get_or_insert(error),
        }
    }

    pub(super) fn finish(self) -> Result<Collected> {
        let mut collected = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        collected.error.take().map_or(Ok(collected), Err)
    }
}
