//! The code coverage of several reports: all the code that any of them built, with the counts of
//! exactly the cases that passed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Context, Result};

use super::Key;
use crate::code_coverage::{CodeCoverage, FileSums, FunctionSums, Reader, Totals};
use crate::report::Code;
use crate::terminal;

#[derive(Default)]
pub(super) struct CodeUnion {
    reader: Option<Reader>,
    files: BTreeMap<String, File>,
    parts: Vec<Part>,
    /// For each package, whether some report linked it.
    is_linked: BTreeMap<String, bool>,
    /// Those that some report did not build.
    unbuilt_targets: BTreeSet<String>,
    /// The packages that each report selected, and their targets that it didn't build.
    builds: BTreeSet<(BTreeSet<String>, Vec<String>)>,
}

struct File {
    package: Option<String>,
    source: String,
    /// All at zero, until it is known which parts count.
    functions: Totals,
    /// How many regions and conditions it has in each report.
    shapes: HashSet<(usize, usize)>,
}

/// The counts of one report. Most of a report is code that is the same in all, and is kept once.
struct Part {
    cases: HashSet<Key>,
    /// By path, the functions that ran.
    ran: Vec<(String, Vec<FunctionSums>)>,
    should_panic_cases: usize,
}

impl CodeUnion {
    /// Adds the coverage that `cases` earned in a run of the `selected` packages.
    pub(super) fn add(
        &mut self,
        code: Code,
        cases: HashSet<Key>,
        selected: BTreeSet<String>,
    ) -> Result<()> {
        let mut ran = Vec::new();
        for (path, mut new) in code.files {
            if let Some(package) = &new.package {
                let is_linked = self.is_linked.entry(package.clone()).or_default();
                *is_linked |= !code.unlinked_packages.contains(package);
            }
            let file = self.files.entry(path.clone()).or_insert_with(|| File {
                package: new.package,
                source: new.source,
                functions: Totals::default(),
                shapes: HashSet::new(),
            });
            (file.shapes).insert((new.counts.regions.len(), new.counts.branches.len()));
            for function in &new.functions {
                (file.functions.add(function, 0))
                    .with_context(|| format!("it holds another build of `{path}`"))?;
            }
            new.functions.retain(FunctionSums::ran);
            new.functions.shrink_to_fit();
            ran.push((path, new.functions));
        }
        self.reader.get_or_insert(code.reader);
        (self.unbuilt_targets).extend(code.unbuilt_targets.iter().cloned());
        self.builds.insert((selected, code.unbuilt_targets));
        self.parts.push(Part {
            cases,
            ran,
            should_panic_cases: code.should_panic_cases,
        });
        Ok(())
    }

    /// The coverage of exactly the `passed` cases, if the parts can give it. With it comes whether
    /// an index means the same place in it as in each part.
    pub(super) fn finish(mut self, passed: &HashSet<Key>) -> Result<Option<(Code, bool)>> {
        let Some(reader) = self.reader else {
            return Ok(None);
        };
        self.parts.sort_by_key(|part| Reverse(part.cases.len()));
        let (mut counted, mut should_panic_cases) = (HashSet::new(), 0);
        for part in self.parts {
            if part.cases.is_subset(&counted) || !part.cases.is_subset(passed) {
                continue;
            }
            should_panic_cases += part.should_panic_cases.min(part.cases.len());
            counted.extend(part.cases);
            for (path, functions) in part.ran {
                let totals = &mut self.files.get_mut(&path).expect("it was added").functions;
                functions.iter().try_for_each(|it| totals.add(it, 1))?;
            }
        }
        if let lacking @ 1.. = passed.len() - counted.len() {
            terminal::warning(format_args!(
                "code coverage is left out: for {}, no file has it apart from that of failed cases",
                terminal::counted(lacking, "passing case")
            ));
            return Ok(None);
        }

        self.is_linked.retain(|_, is_linked| !*is_linked);
        self.unbuilt_targets.retain(|target| {
            let package = target.rsplit(' ').next().unwrap_or_default();
            let mut builds = self.builds.iter().filter(|it| it.0.contains(package));
            builds.all(|(_, unbuilt)| unbuilt.contains(target))
        });
        let (mut files, mut shapes) = (BTreeMap::new(), Vec::new());
        for (path, file) in self.files {
            let sums = FileSums {
                package: file.package,
                source: file.source,
                functions: file.functions.into(),
            };
            files.insert(path, sums);
            shapes.push(file.shapes);
        }
        let code = Code::from(CodeCoverage {
            files,
            reach: Default::default(),
            reader,
            warning: None,
            unlinked_packages: self.is_linked.into_keys().collect(),
            unbuilt_targets: self.unbuilt_targets.into_iter().collect(),
            should_panic_cases,
        });
        let has_same_places = code.files.values().zip(shapes).all(|(file, shapes)| {
            shapes == [(file.counts.regions.len(), file.counts.branches.len())].into()
        });
        Ok(Some((code, has_same_places)))
    }
}
