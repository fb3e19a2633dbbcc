//! A program that a case starts with an empty environment doesn't learn where its profile should
//! go, and drops it in its working directory. The compiler has no flag to change that.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::Artifact;
use memchr::memmem;

use super::formats::raw_profile::Counters;

/// Functions of a profile to look for in a program.
const SAMPLE: usize = 16;

/// Removes, when it is dropped, the profiles that a build's programs have left in some folders.
#[derive(Default)]
pub struct Litter {
    programs: Vec<PathBuf>,
    /// The profiles that each folder had at first.
    folders: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
}

impl Litter {
    pub fn of(artifacts: &[Artifact]) -> Self {
        let programs = artifacts.iter().filter_map(|it| it.executable.clone());
        Self {
            programs: programs.map(PathBuf::from).collect(),
            folders: BTreeMap::new(),
        }
    }

    pub fn watch(&mut self, folder: &Path) {
        (self.folders.entry(folder.to_owned())).or_insert_with(|| profiles(folder));
    }

    /// The user may be measuring another build in the same folder. Its functions have other
    /// symbols, whose hashes are in both a program and its profile.
    fn is_ours(&self, profile: &Path) -> bool {
        let mut counters = Counters::default();
        let is_read = fs::read(profile).is_ok_and(|it| counters.add_raw_profile(&it).is_ok());
        let hashes = counters.functions().map(|(key, _)| key.name.to_le_bytes());
        let hashes: Vec<_> = hashes.take(SAMPLE).collect();
        let has_all = |bytes: Vec<u8>| hashes.iter().all(|it| memmem::find(&bytes, it).is_some());
        is_read && !hashes.is_empty() && self.programs.iter().flat_map(fs::read).any(has_all)
    }
}

impl Drop for Litter {
    fn drop(&mut self) {
        let mut known = BTreeMap::new();
        for (folder, before) in &self.folders {
            for path in profiles(folder).difference(before) {
                // All but the last part of the name stands for the program.
                let name = path.to_string_lossy();
                let program = name.trim_end_matches(|c| c != '_').to_owned();
                if *known.entry(program).or_insert_with(|| self.is_ours(path)) {
                    // Another run may have been quicker.
                    let _ = fs::remove_file(path);
                }
            }
        }
    }
}

/// Those with the name that LLVM gives when it is told none.
fn profiles(folder: &Path) -> BTreeSet<PathBuf> {
    let pattern = glob::Pattern::new("default_*_*.profraw").expect("the pattern is valid");
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let profiles = entries.filter(|entry| pattern.matches_path(entry.file_name().as_ref()));
    profiles.map(|entry| entry.path()).collect()
}
