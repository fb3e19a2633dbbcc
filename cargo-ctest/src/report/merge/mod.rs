//! The union of several reports. Only outcomes and counts are taken over: every figure is worked
//! out again, by the code that a run uses.

mod absent;
mod check;
mod code;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use indexmap::IndexMap;
use indexmap::map::Entry;

use self::code::CodeUnion;
use super::{Case, Flaky, Gates, OrdinaryTests, Progress, Report, Status, Target, TestReport};
use crate::code_coverage::Reach;
use crate::configuration::Written;
use crate::execute::{Outcome, Recorded};
use crate::follow_up::Ending;

/// A package, one of its targets, and a name in that.
type Key = (String, Target, String);

pub struct Union {
    flaky: Flaky,
    /// All but the tests and the code.
    report: Report,
    tests: IndexMap<Key, TestReport>,
    ordinary: IndexMap<(String, Target), IndexMap<String, Case>>,
    code: CodeUnion,
    /// For each thing that the files must agree on, the first file's word.
    agreed: BTreeMap<String, (String, PathBuf)>,
}

impl Union {
    pub fn new(flaky: Flaky) -> Self {
        Self {
            flaky,
            report: Report::new(Vec::new()),
            tests: IndexMap::new(),
            ordinary: IndexMap::new(),
            code: CodeUnion::default(),
            agreed: BTreeMap::new(),
        }
    }

    /// Adds the report that was read from `path`, unless it is of other models or other source.
    pub fn add(&mut self, path: PathBuf, mut report: Report) -> Result<()> {
        let damaged = || format!("`{}` is damaged", path.display());
        check::report(&report).with_context(damaged)?;
        for (subject, word) in identity(&report) {
            let (agreed, first) = (self.agreed.entry(subject.clone()))
                .or_insert_with(|| (word.clone(), path.clone()));
            if *agreed != word {
                let (first, path) = (first.display(), path.display());
                bail!("`{first}` and `{path}` can't be merged: they differ in {subject}");
            }
        }
        if let Some(code) = report.code.take() {
            let selected = report.metadata.packages.keys().cloned().collect();
            (self.code.add(code, passed(&report), selected))
                .with_context(|| format!("`{}` can't be merged", path.display()))?;
        }
        let all = &mut self.report;
        all.shards.extend(report.shards);
        all.sources.extend(report.sources);
        all.metadata.workspace = report.metadata.workspace;
        all.metadata.packages.extend(report.metadata.packages);
        for test in report.tests {
            let key = (test.package.clone(), test.target.clone(), test.name.clone());
            match self.tests.entry(key) {
                Entry::Occupied(mut known) => known.get_mut().absorb(test, self.flaky),
                Entry::Vacant(place) => {
                    check::description(place.insert(test)).with_context(damaged)?;
                }
            }
        }
        for tests in report.ordinary {
            let known = self.ordinary.entry((tests.package, tests.target));
            let known = known.or_default();
            for case in tests.cases {
                match known.entry(case.name.clone()) {
                    Entry::Occupied(mut known) => known.get_mut().absorb(case, self.flaky),
                    Entry::Vacant(place) => _ = place.insert(case),
                }
            }
        }
        Ok(())
    }

    /// Adds the records of the tests that the reports have made known.
    pub fn add_records(&mut self, mut recorded: Recorded) -> Result<()> {
        for test in self.tests.values_mut() {
            test.absorb_recorded(&mut recorded, self.flaky)?;
        }
        recorded.finish()
    }

    /// The package and the name of each test.
    pub fn test_names(&self) -> Vec<(&str, &str)> {
        (self
            .tests
            .values()
            .map(|test| (&*test.package, &*test.name)))
        .collect()
    }

    /// Whether it holds only builds of Cargo features, which have no code coverage.
    pub fn is_of_features(&self) -> bool {
        !self.tests.is_empty() && self.tests.values().all(TestReport::is_of_features)
    }

    pub fn metadata(&self) -> &Written {
        &self.report.metadata
    }

    /// The report of one run of all the cases, with the gates applied.
    pub fn finish(self, gates: &Gates) -> Result<Report> {
        let mut report = self.report;
        report.set_tests(self.tests.into_values().collect());
        let ordinary = |((package, target), cases): (_, IndexMap<_, _>)| OrdinaryTests {
            package,
            target,
            cases: cases.into_values().collect(),
        };
        report.ordinary = self.ordinary.into_iter().map(ordinary).collect();
        let (code, has_reach) = self.code.finish(&passed(&report))?.unzip();
        let has_reach = has_reach == Some(true);
        report.code = code;
        for test in &mut report.tests {
            test.count(&test.description.parse()?, gates)?;
            test.merge_faults(report.code.as_ref());
            let is_counted =
                |&case: &usize| has_reach && test.cases[case].outcome == Outcome::Passed;
            let counted = (0..test.cases.len()).filter(is_counted).collect();
            test.set_reach(Reach::union(&test.reach, &counted));
        }
        report.gates = Vec::from_iter(absent::gate(&report));
        report.gates.extend(gates.apply(&report));
        Ok(report)
    }
}

/// What another report must say too, if it speaks of the same subject.
fn identity(report: &Report) -> Vec<(String, String)> {
    let models = report.tests.iter().map(|test| {
        let (Target { kind, name }, package) = (&test.target, &test.package);
        let subject = format!("the model of `{}` ({package}, {kind} {name})", test.name);
        let cases = test.cases.iter().map(|case| case.name.as_str());
        (
            subject,
            test.description.clone() + &Vec::from_iter(cases).join("\n"),
        )
    });
    let packages = (report.sources.iter())
        .map(|(package, source)| (format!("the source of `{package}`"), source.clone()));
    let files = (report.code.iter().flat_map(|code| &code.files))
        .map(|(path, file)| (format!("the source file `{path}`"), file.source.clone()));
    let workspace = report.metadata.workspace.to_string();
    let workspace = ("[workspace.metadata.ctest]".to_owned(), workspace);
    (models.chain(files).chain(packages).chain([workspace])).collect()
}

/// The passing cases that have code coverage to give, which builds of features have not.
fn passed(report: &Report) -> HashSet<Key> {
    let tests = report.tests.iter().filter(|it| !it.is_of_features());
    let tests = tests.map(|it| (&it.package, &it.target, &it.cases));
    let ordinary = (report.ordinary.iter()).map(|it| (&it.package, &it.target, &it.cases));
    let mut passed = HashSet::new();
    for (package, target, cases) in tests.chain(ordinary) {
        let cases = cases.iter().filter(|case| case.outcome == Outcome::Passed);
        passed.extend(cases.map(|case| (package.clone(), target.clone(), case.name.clone())));
    }
    passed
}

impl TestReport {
    fn absorb(&mut self, other: Self, flaky: Flaky) {
        let is_news =
            |(own, new): (&Case, &Case)| new.progress > own.progress.max(Progress::Pending);
        if self.cases.iter().zip(&other.cases).any(is_news) {
            self.extra_runs += other.extra_runs;
        }
        if other.status == Status::Selected {
            self.status = Status::Selected;
        }
        if other.follow_ups != Ending::Finished {
            self.follow_ups = other.follow_ups;
        }
        for (own, new) in self.cases.iter_mut().zip(other.cases) {
            own.absorb(new, flaky);
        }
        self.faults.extend(other.faults);
        self.reach.extend(other.reach);
    }

    fn absorb_recorded(&mut self, recorded: &mut Recorded, flaky: Flaky) -> Result<()> {
        let module = self.cases[0].name.rsplit_once("::").unwrap_or_default().0;
        let module = format!("{}::{module}", self.target.name.replace('-', "_"));
        let declared = self.description.parse()?;
        let verdicts = recorded.take(&module, &self.location, &self.hash, &declared)?;
        if !verdicts.is_empty() {
            if self.status == Status::Ignored {
                // The runner was asked for ignored tests, so the rest of this one is due too.
                for case in &mut self.cases {
                    case.progress = Progress::Pending;
                }
            }
            (self.status, self.follow_ups) = (Status::Selected, Ending::Off);
        }
        for (case, verdict) in verdicts {
            self.cases[case].absorb_recorded(verdict, flaky);
        }
        Ok(())
    }
}
