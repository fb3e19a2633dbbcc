//! The user's non-test code as a build mapped it. It is read once, and then gives the coverage
//! of any counters: a whole run's, or one case's.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use cargo_metadata::{Artifact, Metadata, Package, Target};

use super::counts::Function;
use super::figures::FileCoverage;
use super::formats::FunctionKey;
use super::formats::mapping::{self, MappedFile, Mapping};
use super::formats::objects::{self, ObjectFile};
use super::formats::raw_profile::Counters;
use super::sources::{self, Folders, canonical, is_product};
use crate::files;

/// The coverage of each file, by its path from the workspace root.
pub type Files = BTreeMap<String, FileCoverage>;

/// What a build produced, and for which packages it was asked.
#[derive(Clone, Copy)]
pub struct Products<'a> {
    pub metadata: &'a Metadata,
    pub artifacts: &'a [Artifact],
    pub selected: &'a [&'a Package],
}

impl Products<'_> {
    /// The libraries and binaries of the selected packages that were not built to be run.
    pub(super) fn unbuilt_targets(&self) -> Vec<String> {
        let built: HashSet<_> = (self.artifacts.iter())
            .filter(|artifact| artifact.profile.test || !artifact.target.is_proc_macro())
            .map(|artifact| &artifact.target.src_path)
            .collect();
        let is_unbuilt = |target: &&Target| is_product(target) && !built.contains(&target.src_path);
        let mut unbuilt = Vec::new();
        for package in self.selected {
            for Target { kind, name, .. } in package.targets.iter().filter(is_unbuilt) {
                unbuilt.push(format!("{} {name} of {}", kind[0], package.name));
            }
        }
        unbuilt
    }
}

/// The mappings of all measured code, with test code taken out.
pub struct CodeMap {
    /// By path from the workspace root.
    pub files: BTreeMap<String, MeasuredFile>,
    /// Enough objects to hold every mapping.
    pub objects: Vec<ObjectFile>,
}

pub struct MeasuredFile {
    /// The name of its package.
    pub package: Option<String>,
    /// The executables that hold some of its code.
    pub linked_into: HashSet<PathBuf>,
    pub mappings: Vec<Mapping>,
    /// The fingerprint of its text.
    pub source: String,
}

impl CodeMap {
    /// Reads the selected packages' code, and that of the workspace packages which they link.
    pub fn read(build: Products) -> Result<Self> {
        let members = build.metadata.workspace_packages();
        let folders = Folders::new(build.metadata);
        let mut found = Found::new(canonical(&build.metadata.workspace_root));
        // Test executables come first, since only they tell which other packages are linked.
        for artifact in build.artifacts {
            if let Some(executable) = &artifact.executable
                && (artifact.profile.test || is_product(&artifact.target))
            {
                found.add(executable.as_ref())?;
            }
        }
        let linked = found.files.keys().filter_map(|file| folders.owner(file));
        let measured: HashSet<_> = (linked.chain(build.selected.iter().copied()))
            .map(|package| &package.id)
            .collect();
        for artifact in build.artifacts {
            if measured.contains(&artifact.package_id)
                && let Some(library) = library(artifact)
            {
                found.add(library)?;
            }
        }

        let packages: Vec<_> = (members.into_iter())
            .filter(|package| measured.contains(&package.id))
            .collect();
        found.without_test_code(&packages, &folders)
    }

    pub fn mappings(&self) -> impl Iterator<Item = &Mapping> {
        self.files.values().flat_map(|file| &file.mappings)
    }

    /// The coverage of each file, by the built-in reader.
    pub fn evaluate(&self, counters: &Counters) -> Files {
        self.coverage(|mapping| mapping.evaluate(counters.of(mapping.key)))
    }

    /// The coverage of each file, given a reader's counts for each function.
    pub fn coverage<'a>(&'a self, counts: impl Fn(&'a Mapping) -> Function<'a>) -> Files {
        let of_file = |(path, file): (&String, &'a MeasuredFile)| {
            let functions = file.mappings.iter().map(&counts).collect();
            (path.clone(), FileCoverage::of(functions))
        };
        self.files.iter().map(of_file).collect()
    }
}

/// The file that holds all of a library's code. A procedural macro runs in no case.
fn library(artifact: &Artifact) -> Option<&Path> {
    let target = &artifact.target;
    if !is_product(target) || target.is_proc_macro() || artifact.executable.is_some() {
        return None;
    }
    let file = |wanted| (artifact.filenames.iter()).find(|file| file.extension() == Some(wanted));
    let kinds = ["rlib", "so", "dylib", "dll", "a", "lib"];
    kinds.into_iter().find_map(file).map(AsRef::as_ref)
}

/// The mappings of the objects read so far, each once, by canonical file.
struct Found {
    root: PathBuf,
    objects: Vec<ObjectFile>,
    seen: HashSet<(FunctionKey, Arc<Path>)>,
    paths: HashMap<Arc<MappedFile>, Arc<Path>>,
    files: HashMap<Arc<Path>, FoundInFile>,
}

#[derive(Default)]
struct FoundInFile {
    linked_into: HashSet<PathBuf>,
    /// Each with the index of its object.
    mappings: Vec<(usize, Mapping)>,
}

impl Found {
    fn new(root: PathBuf) -> Self {
        Self {
            root,
            objects: Vec::new(),
            seen: HashSet::new(),
            paths: HashMap::new(),
            files: HashMap::new(),
        }
    }

    fn add(&mut self, binary: &Path) -> Result<()> {
        let context = || format!("can't read the coverage mapping in {}", binary.display());
        for (object, sections) in objects::read(binary).with_context(context)? {
            for mapping in mapping::read(&sections).with_context(context)? {
                let path = (self.paths.entry(mapping.file.clone()))
                    .or_insert_with(|| on_disk(&mapping.file, &self.root).into());
                let file = self.files.entry(path.clone()).or_default();
                if !file.linked_into.contains(binary) {
                    file.linked_into.insert(binary.to_owned());
                }
                if self.seen.insert((mapping.key, path.clone())) {
                    file.mappings.push((self.objects.len(), mapping));
                }
            }
            self.objects.push(object);
        }
        Ok(())
    }

    fn without_test_code(self, packages: &[&Package], folders: &Folders) -> Result<CodeMap> {
        let compiled = self.files.keys().map(AsRef::as_ref).collect();
        let measured = sources::measured_files(packages, folders, compiled)?;
        let mut is_needed = vec![false; self.objects.len()];
        let mut files = BTreeMap::new();
        for (path, found) in self.files {
            let Some(tests) = measured.get(&*path) else {
                continue;
            };
            let mut mappings = Vec::new();
            for (object, mut mapping) in found.mappings {
                if (mapping.regions.first()).is_some_and(|&(span, _)| !tests.contain(span)) {
                    mapping.regions.retain(|&(span, _)| !tests.contain(span));
                    mapping.branches.retain(|&(span, _)| !tests.contain(span));
                    mappings.push(mapping);
                    is_needed[object] = true;
                }
            }
            if !mappings.is_empty() {
                let file = MeasuredFile {
                    package: folders.owner(&path).map(|package| package.name.to_string()),
                    linked_into: found.linked_into,
                    mappings,
                    source: files::fingerprint(&path)?,
                };
                files.insert(relative(&path, &self.root), file);
            }
        }
        let objects = (self.objects.into_iter().zip(is_needed))
            .filter_map(|(object, is_needed)| is_needed.then_some(object))
            .collect();
        Ok(CodeMap { files, objects })
    }
}

/// Cargo compiles a workspace in its root, whatever `--remap-path-prefix` renames that to. It also
/// reuses what it built in another copy of the workspace.
fn on_disk(file: &MappedFile, root: &Path) -> PathBuf {
    let is_real = file.path.is_absolute() && file.path.exists();
    let is_copied_to = |here: &Path| {
        here != file.path
            && fs::read(here).is_ok_and(|text| fs::read(&file.path).ok() == Some(text))
    };
    let inside = file.path.strip_prefix(&file.compiled_in);
    match inside.map(|inside| root.join(inside)) {
        Ok(here) if !is_real || is_copied_to(&here) => canonical(here),
        _ => canonical(&file.path),
    }
}

/// A path from the workspace root, with `/` on every platform.
fn relative(path: &Path, root: &Path) -> String {
    let shared = path.iter().zip(root).take_while(|(a, b)| a == b).count();
    let up = root.iter().skip(shared).map(|_| "..".into());
    let down = path.iter().skip(shared).map(|part| part.to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}
