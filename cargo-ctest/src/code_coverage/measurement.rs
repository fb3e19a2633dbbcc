//! From the profiles of a run's cases to its code coverage.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use cargo_metadata::Artifact;
use serde::{Deserialize, Serialize};

use super::code_map::{CodeMap, MeasuredFile, Products};
use super::figures::{Figures, Tally};
use super::formats::raw_profile::Counters;
use super::hints::Hints;
use super::instrument::Instrumentation;
use super::llvm_cov::Search;
use super::profiles;
use super::reach::Reach;
use super::sums::FileSums;
use super::visits::{Index, Visits};

/// What turns the profiles into counts.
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
    pub files: BTreeMap<String, FileSums>,
    /// For each test, by the key that its cases were added under.
    pub reach: HashMap<String, Vec<Reach>>,
    pub reader: Reader,
    /// Why the llvm-cov that the user named was not used.
    pub warning: Option<String>,
    /// Packages with code of which no case linked or ran any. That code is in the total.
    pub unlinked_packages: Vec<String>,
    /// Libraries and binaries of the selected packages that are not in the total.
    pub unbuilt_targets: Vec<String>,
    /// Cases that passed by panicking, and so earned nothing.
    pub should_panic_cases: usize,
}

/// What the cases so far have covered.
pub struct Snapshot {
    pub branches: Tally,
    pub regions: Tally,
    /// Each as `file:line:column true`, or `false`.
    pub missed_branches: Vec<String>,
}

/// How a case ended. Only one that simply passed earns coverage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Passed,
    /// Under `#[should_panic]`. The code after the panicking call looks as if it had run.
    PassedByPanicking,
    NotPassed,
}

impl Ending {
    pub fn of(passed: bool, should_panic: bool) -> Self {
        match (passed, should_panic) {
            (true, false) => Self::Passed,
            (true, true) => Self::PassedByPanicking,
            (false, _) => Self::NotPassed,
        }
    }
}

/// Sums the profiles of the cases that count. Threads may share it. It keeps its errors until
/// [`Self::finish`], so that they cost no test results.
pub struct Measurement {
    llvm_cov: Option<Search>,
    map: CodeMap,
    places: Index,
    unbuilt_targets: Vec<String>,
    cases: Mutex<Cases>,
}

#[derive(Default)]
struct Cases {
    counters: Counters,
    visits: HashMap<String, Visits>,
    /// Those of the failing cases, by fault.
    failed: HashMap<String, Counters>,
    executables: HashSet<PathBuf>,
    should_panic: usize,
    first_error: Option<anyhow::Error>,
}

impl Measurement {
    /// Reads the build at once, since the user may edit the sources while the cases run.
    pub fn start(
        instrumentation: &Instrumentation,
        build: Products,
        preferred: Reader,
    ) -> Result<Self> {
        let map = CodeMap::read(build)?;
        Ok(Self {
            llvm_cov: (preferred == Reader::LlvmCov)
                .then(|| Search::new(&instrumentation.toolchain)),
            places: Index::new(&map),
            map,
            unbuilt_targets: build.unbuilt_targets(),
            cases: Mutex::default(),
        })
    }

    fn cases(&self) -> MutexGuard<'_, Cases> {
        self.cases.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes note of a case as it ends, so that its folder can go before the next one starts.
    /// `case` is a key for its test, and its index there.
    pub fn add(&self, binary: &Artifact, case: (String, usize), folder: &Path, ending: Ending) {
        let counters = (ending == Ending::Passed).then(|| profiles::read(folder));
        let visit = (counters.iter().flatten().next()).map(|it| self.places.visit(&self.map, it));
        let mut cases = self.cases();
        cases
            .executables
            .extend(binary.executable.clone().map(Into::into));
        cases.should_panic += usize::from(ending == Ending::PassedByPanicking);
        if let Some(visit) = visit {
            let visits = cases.visits.entry(case.0).or_default();
            visits.add(&self.places, case.1, &visit);
        }
        match counters {
            Some(Ok(counters)) => cases.counters.merge(&counters),
            Some(Err(error)) => _ = cases.first_error.get_or_insert(error),
            None => {}
        }
    }

    /// Keeps a failing case's counters for [`Self::hints`], which can do without any that it lacks.
    pub fn add_failure(&self, fault: String, folder: &Path) {
        if let Ok(counters) = profiles::read(folder) {
            let mut cases = self.cases();
            cases.failed.entry(fault).or_default().merge(&counters);
        }
    }

    /// The code that the cases of each fault reached, and no passing case.
    pub fn hints(&self) -> Hints {
        let cases = self.cases();
        Hints::new(&self.map, &cases.counters, &cases.failed)
    }

    /// The coverage so far by the built-in reader, unless a profile could not be read.
    pub fn snapshot(&self) -> Option<Snapshot> {
        let cases = self.cases();
        let files = self.map.evaluate(&cases.counters);
        let mut missed_branches = Vec::new();
        for (path, file) in &files {
            for branch in &file.branches {
                let (line, column) = (branch.span.start.line, branch.span.start.column);
                let outcomes = branch.counts.into_iter().zip([true, false]);
                let missed = outcomes.filter(|(count, _)| *count == Some(0));
                missed_branches
                    .extend(missed.map(|(_, way)| format!("{path}:{line}:{column} {way}")));
            }
        }
        let Figures {
            branches, regions, ..
        } = files.values().map(|file| file.figures).sum();
        cases.first_error.is_none().then_some(Snapshot {
            branches,
            regions,
            missed_branches,
        })
    }

    /// Forgets the cases so far, and returns the first error that they met.
    pub fn reset(&self) -> Result<()> {
        let mut cases = self.cases();
        std::mem::take(&mut *cases).first_error.map_or(Ok(()), Err)
    }

    /// The coverage of the cases added, from llvm-cov if that is preferred and one works.
    pub fn finish(self) -> Result<CodeCoverage> {
        let (cases, map) = (std::mem::take(&mut *self.cases()), &self.map);
        if let Some(error) = cases.first_error {
            return Err(error);
        }
        let sums = |(path, file): (&String, &MeasuredFile)| {
            let functions = file.mappings.iter();
            let functions = functions.map(|mapping| mapping.sums(cases.counters.of(mapping.key)));
            let sums = FileSums {
                package: file.package.clone(),
                source: file.source.clone(),
                functions: functions.collect(),
            };
            (path.clone(), sums)
        };
        let paths = Vec::from_iter(map.files.keys());
        let reach = |(test, visits): (_, Visits)| (test, visits.into_reach(&self.places, &paths));
        let mut coverage = CodeCoverage {
            reach: cases.visits.into_iter().map(reach).collect(),
            unlinked_packages: unlinked_packages(map, &cases.counters, &cases.executables),
            unbuilt_targets: self.unbuilt_targets,
            should_panic_cases: cases.should_panic,
            files: map.files.iter().map(sums).collect(),
            reader: Reader::BuiltIn,
            warning: None,
        };
        if let Some(search) = self.llvm_cov.filter(|_| !map.files.is_empty()) {
            match search.read(map, &cases.counters, &map.evaluate(&cases.counters)) {
                // It answers only with the counts that the sums give.
                Ok(_) => coverage.reader = Reader::LlvmCov,
                Err(error) => coverage.warning = search.warning(&error),
            }
        }
        Ok(coverage)
    }
}

fn unlinked_packages(
    map: &CodeMap,
    counters: &Counters,
    executables: &HashSet<PathBuf>,
) -> Vec<String> {
    let mut is_linked = BTreeMap::new();
    for file in map.files.values() {
        if let Some(package) = &file.package {
            *is_linked.entry(package).or_default() |= !file.linked_into.is_disjoint(executables)
                || (file.mappings.iter()).any(|it| !counters.of(it.key).is_empty());
        }
    }
    is_linked.retain(|_, is_linked: &mut bool| !*is_linked);
    is_linked.into_keys().cloned().collect()
}
