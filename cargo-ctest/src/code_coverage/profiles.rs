//! The profiles that instrumented processes write as they exit.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::formats::raw_profile::Counters;
use crate::platform;

const PROFILE_FILE: &str = "LLVM_PROFILE_FILE";

/// Keeps an instrumented process from dropping a profile into its working directory.
pub fn discard_profiles(process: &mut Command) {
    process.env(PROFILE_FILE, platform::NULL_DEVICE);
}

/// Sends the profiles of a case, and of the processes that it starts, to a folder of its own.
pub fn record_profiles(case: &mut Command, folder: &Path) {
    // LLVM fills in the process and the binary. Shared libraries write files of their own.
    case.env(PROFILE_FILE, folder.join("%p-%m.profraw"));
}

/// The counters of the case that recorded its profiles in `folder`.
pub(super) fn read(folder: &Path) -> Result<Counters> {
    let mut counters = Counters::default();
    let mut profiles = 0;
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_none_or(|ending| ending != "profraw") {
            continue;
        }
        let profile = fs::read(path)?;
        // A child that was killed as it exited leaves an empty file.
        if !profile.is_empty() {
            let added = counters.add_raw_profile(&profile);
            added.context("can't read the profile that a case wrote")?;
            profiles += 1;
        }
    }
    ensure!(
        profiles > 0,
        "a case wrote no profile: check that {} has room, that a target runner passes on \
         `{PROFILE_FILE}`, and that a compiler wrapper passes on all its arguments",
        std::env::temp_dir().display()
    );
    Ok(counters)
}
