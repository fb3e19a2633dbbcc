//! Decides which source text is the user's non-test code: the one filter for both readers.
//!
//! It follows `mod` items from the root of every target. A file is measured when a library or a
//! binary reaches it other than through test code, and then without its own test code.

mod attributes;
mod scan;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{Metadata, Package, Target, TargetKind};

use self::scan::{Module, folder_of, scan};
use super::counts::Span;

/// Whether a target is a library or a binary, rather than there to build, try or show them.
pub fn is_product(target: &Target) -> bool {
    use TargetKind::{Bench, CustomBuild, Example, Test};
    let is_aside = |kind| matches!(kind, &(Bench | CustomBuild | Example | Test));
    !target.kind.iter().any(is_aside)
}

/// The one spelling of a path, without links or `..`. A missing file keeps the name it has.
pub fn canonical(path: impl AsRef<Path>) -> PathBuf {
    fs::canonicalize(&path).unwrap_or_else(|_| path.as_ref().to_owned())
}

/// Tells from a file's place alone whose library or binary it belongs to.
pub struct Folders<'a> {
    /// The folder of each target's root, with its package if that is a library or a binary.
    owners: HashMap<PathBuf, Option<&'a Package>>,
}

impl<'a> Folders<'a> {
    pub fn new(metadata: &'a Metadata) -> Self {
        let mut owners = HashMap::from([(canonical(&metadata.target_directory), None)]);
        owners.extend((metadata.build_directory.iter()).map(|folder| (canonical(folder), None)));
        for package in metadata.workspace_packages() {
            for target in &package.targets {
                let folder = canonical(folder_of(target.src_path.as_ref()));
                let owner = owners.entry(folder).or_default();
                *owner = owner.or(is_product(target).then_some(package));
            }
        }
        Self { owners }
    }

    /// The package whose library or binary has its root nearest above this canonical path.
    pub fn owner(&self, file: &Path) -> Option<&'a Package> {
        for folder in file.ancestors() {
            if let Some(&owner) = self.owners.get(folder) {
                return owner;
            }
            if folder.join("Cargo.toml").is_file() {
                break;
            }
        }
        None
    }
}

/// The test code in a measured file.
pub struct TestSpans(Vec<Span>);

impl TestSpans {
    /// Whether a span starts in test code.
    pub fn contain(&self, span: Span) -> bool {
        let next = self.0.partition_point(|test| test.end <= span.start);
        self.0
            .get(next)
            .is_some_and(|test| test.start <= span.start)
    }
}

/// Those of the compiled files, all canonical, that hold non-test code of the packages.
pub fn measured_files(
    packages: &[&Package],
    folders: &Folders,
    mut compiled: Vec<&Path>,
) -> Result<HashMap<PathBuf, TestSpans>> {
    let mut walk = Walk::default();
    for target in packages.iter().flat_map(|package| &package.targets) {
        let root = target.src_path.clone().into();
        walk.visit(Module::root(root, !is_product(target)));
    }

    // A macro can declare a module in ways that no walk follows, so the file's place decides.
    // Parents come first, since they may show a child to be test code.
    compiled.sort_by_key(|file| (file.iter().count(), !file.ends_with("mod.rs")));
    let mut measured = HashMap::new();
    for file in compiled {
        let is_owner = |owner: &Package| packages.iter().any(|package| package.id == owner.id);
        if !walk.has_seen(file) && folders.owner(file).is_some_and(is_owner) {
            let mut module = Module::root(file.to_owned(), false);
            if !file.ends_with("mod.rs") {
                module.children = file.with_extension("");
            }
            walk.visit(module);
        }
        if let Some(spans) = walk.product.remove(file) {
            let spans = spans.with_context(|| format!("can't read {}", file.display()))?;
            measured.insert(file.to_owned(), spans);
        }
    }
    Ok(measured)
}

#[derive(Default)]
struct Walk {
    /// Each file, and whether it was reached as test code. It may be reached both ways.
    seen: HashSet<(PathBuf, bool)>,
    /// An error matters only if the file was compiled, which one for another platform is not.
    product: HashMap<PathBuf, Result<TestSpans>>,
}

impl Walk {
    fn has_seen(&self, file: &Path) -> bool {
        let seen_as = |is_test| self.seen.contains(&(file.to_owned(), is_test));
        seen_as(false) || seen_as(true)
    }

    fn visit(&mut self, root: Module) {
        let mut waiting = vec![root];
        while let Some(module) = waiting.pop() {
            let file = canonical(&module.file);
            if !self.seen.insert((file.clone(), module.is_test)) {
                continue;
            }
            let contents = fs::read_to_string(&file)
                .map_err(anyhow::Error::from)
                .and_then(|text| Ok(scan(&module, &text)?));
            let spans = contents.map(|contents| {
                waiting.extend(contents.modules);
                TestSpans(contents.test_spans)
            });
            if !module.is_test {
                self.product.insert(file, spans);
            }
        }
    }
}
