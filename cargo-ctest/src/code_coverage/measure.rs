//! From the profiles of a run to its code coverage.

use std::collections::{BTreeMap, HashSet};
use std::env;
use std::path::{self, PathBuf};

use anyhow::{Result, ensure};
use cargo_metadata::{Package, Target};
use serde::{Deserialize, Serialize};

use super::code_map::{Build, CodeMap};
use super::figures::{Figures, FileCoverage};
use super::formats::raw_profile::Counters;
use super::instrument::Instrumentation;
use super::llvm_cov;
use super::profiles::Collector;
use super::sources::is_product;

/// What turned the profiles into counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reader {
    LlvmCov,
    BuiltIn,
}

/// The coverage of the user's non-test code.
#[derive(Debug)]
pub struct CodeCoverage {
    /// By path from the workspace root.
    pub files: BTreeMap<String, FileCoverage>,
    pub reader: Reader,
    /// Why the llvm-cov that the user named was not used.
    pub warning: Option<String>,
    /// Packages with code of which no case linked or ran any. It is in the total.
    pub unlinked_packages: Vec<String>,
    /// Libraries and binaries of the selected packages that are not in the total.
    pub unbuilt_targets: Vec<String>,
}

impl CodeCoverage {
    pub fn total(&self) -> Figures {
        self.files.values().map(|file| file.figures).sum()
    }
}

impl Instrumentation {
    /// Measures the collected cases, with llvm-cov if that is preferred and one works.
    pub fn measure(&self, build: Build, cases: Collector, prefer: Reader) -> Result<CodeCoverage> {
        let cases = cases.finish()?;
        let map = CodeMap::read(build)?;
        let files = map.coverage(|mapping| mapping.evaluate(cases.counters.of(mapping.key)));
        let mut coverage = CodeCoverage {
            unlinked_packages: unlinked_packages(build, &map, &files, &cases.executables),
            unbuilt_targets: unbuilt_targets(build),
            files,
            reader: Reader::BuiltIn,
            warning: None,
        };
        if prefer == Reader::BuiltIn || map.files.is_empty() {
            return Ok(coverage);
        }

        let named = env::var_os("LLVM_COV").filter(|name| !name.is_empty());
        let candidates = match &named {
            Some(name) => vec![from_any_folder(name.into())?],
            None => self.toolchain.llvm_cov_candidates(),
        };
        match read_with_llvm_cov(&candidates, &map, &cases.counters, &coverage.files) {
            Ok(files) => (coverage.files, coverage.reader) = (files, Reader::LlvmCov),
            Err(error) => {
                coverage.warning = named.map(|name| {
                    format!(
                        "LLVM_COV names `{}`, but {error:#}\nThe built-in reader was used \
                         instead. Unset LLVM_COV, or name an llvm-cov of the LLVM version that \
                         `rustc -vV` shows.",
                        name.display()
                    )
                });
            }
        }
        Ok(coverage)
    }
}

/// A program's path made absolute, unless it is a bare name to look for on `PATH`.
fn from_any_folder(program: PathBuf) -> Result<PathBuf> {
    let is_bare = program.iter().count() == 1;
    Ok(if is_bare {
        program
    } else {
        path::absolute(program)?
    })
}

/// The coverage from the first candidate that is compatible, which only its answer can prove: one
/// of the wrong version may leave functions out and still succeed.
fn read_with_llvm_cov(
    candidates: &[PathBuf],
    map: &CodeMap,
    counters: &Counters,
    built_in: &BTreeMap<String, FileCoverage>,
) -> Result<BTreeMap<String, FileCoverage>> {
    let input = llvm_cov::Input::write(map, counters)?;
    let attempt = |program: &PathBuf| {
        let files = input.export(program)?;
        for (path, file) in built_in {
            let agrees = files.get(path) == Some(file);
            ensure!(
                agrees,
                "its counts for {path} are not those in the profiles"
            );
        }
        Ok(files)
    };
    let mut result = attempt(&candidates[0]);
    for program in &candidates[1..] {
        result = result.or_else(|_| attempt(program));
    }
    result
}

fn unlinked_packages(
    build: Build,
    map: &CodeMap,
    files: &BTreeMap<String, FileCoverage>,
    executables: &HashSet<PathBuf>,
) -> Vec<String> {
    let mut is_linked = BTreeMap::new();
    for (path, file) in &map.files {
        if let Some(package) = &file.package {
            let name = build.metadata[package].name.to_string();
            *is_linked.entry(name).or_default() |= !file.linked_into.is_disjoint(executables)
                || files[path].figures.regions.covered > 0;
        }
    }
    is_linked.retain(|_, is_linked: &mut bool| !*is_linked);
    is_linked.into_keys().collect()
}

fn unbuilt_targets(build: Build) -> Vec<String> {
    let built: HashSet<_> = (build.artifacts.iter())
        .filter(|artifact| artifact.profile.test || !artifact.target.is_proc_macro())
        .map(|artifact| &artifact.target.src_path)
        .collect();
    let is_unbuilt = |target: &&Target| is_product(target) && !built.contains(&target.src_path);
    let describe = |package: &Package, target: &Target| {
        format!("{} {} of {}", target.kind[0], target.name, package.name)
    };
    let mut unbuilt = Vec::new();
    for package in build.selected {
        let targets = package.targets.iter().filter(is_unbuilt);
        unbuilt.extend(targets.map(|target| describe(package, target)));
    }
    unbuilt
}
