//! The Rust files of a package, whether or not a build used them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::Package;

use super::build::Built;
use crate::files;

/// For each workspace package in a build, what stands for its manifest and its Rust files. It is
/// the same on any machine.
pub fn fingerprints(built: &Built) -> Result<BTreeMap<String, String>> {
    let mut fingerprints = BTreeMap::new();
    for package in built.metadata.workspace_packages() {
        if built.artifacts.iter().any(|it| it.package_id == package.id) {
            fingerprints.insert(package.name.to_string(), fingerprint(package)?);
        }
    }
    Ok(fingerprints)
}

pub fn fingerprint(package: &Package) -> Result<String> {
    let mut all = files::fingerprint(package.manifest_path.as_ref())?;
    for path in rust_files(package)? {
        all += &files::fingerprint(&path)?;
    }
    Ok(format!("{:x}", md5::compute(all)))
}

/// How many annotated functions in the text of `packages` may be the test with this path.
pub fn count_tests(packages: &[&Package], path: &str) -> Result<usize> {
    let mut modules: Vec<&str> = path.split("::").collect();
    let function = modules.pop();
    let mut count = 0;
    for package in packages {
        let mut text = String::new();
        for path in rust_files(package)? {
            text += &String::from_utf8_lossy(&fs::read(path)?);
        }
        if (modules.iter()).all(|module| names_after("mod ", &text).any(|it| it == *module)) {
            let rests = text.split("combinatorial").skip(1);
            let annotated = rests.filter(|rest| rest.starts_with(['(', ']']));
            count += (annotated.filter(|rest| names_after("fn ", rest).next() == function)).count();
        }
    }
    Ok(count)
}

fn names_after<'a>(keyword: &'a str, text: &'a str) -> impl Iterator<Item = &'a str> {
    let ends_name = |c: char| !c.is_alphanumeric() && c != '_';
    let rests = text.split(keyword).skip(1);
    rests.filter_map(move |rest| rest.trim_start_matches("r#").split(ends_name).next())
}

/// The root of each target, and all beside and below it.
fn rust_files(package: &Package) -> Result<BTreeSet<PathBuf>> {
    let (mut found, mut folders) = (BTreeSet::new(), BTreeSet::new());
    for target in &package.targets {
        let root = target.src_path.as_std_path();
        found.extend(root.is_file().then(|| root.to_owned()));
        folders.extend(
            root.parent()
                .filter(|it| it.is_dir() && !target.is_custom_build()),
        );
    }
    (folders.into_iter()).try_for_each(|folder| add_rust_files(folder, &mut found))?;
    Ok(found)
}

fn add_rust_files(folder: &Path, found: &mut BTreeSet<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if entry.file_type()?.is_dir() {
            // Another package, or a target folder.
            if !["Cargo.toml", "CACHEDIR.TAG"]
                .iter()
                .any(|mark| path.join(mark).exists())
            {
                add_rust_files(&path, found)?;
            }
        } else if path.extension().is_some_and(|it| it == "rs") && path.is_file() {
            found.insert(path);
        }
    }
    Ok(())
}
