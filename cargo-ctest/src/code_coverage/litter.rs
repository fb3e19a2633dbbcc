//! A program that a case starts with an empty environment doesn't learn where its profile should
//! go, and drops it in its working directory. The compiler has no flag to change that.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Removes, when it is dropped, the profiles that have come into some folders since it was made.
#[derive(Default)]
pub struct Litter(BTreeMap<PathBuf, BTreeSet<PathBuf>>);

impl Litter {
    pub fn watch(&mut self, folder: &Path) {
        (self.0.entry(folder.to_owned())).or_insert_with(|| profiles(folder));
    }
}

impl Drop for Litter {
    fn drop(&mut self) {
        for (folder, before) in &self.0 {
            for path in profiles(folder).difference(before) {
                // Another run may have been quicker.
                let _ = fs::remove_file(path);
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
