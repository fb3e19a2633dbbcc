//! The results of `explore`, as data and as text.

use std::fmt;
use std::time::Duration;

use ctest_core::generate::Strategy;
use serde::Serialize;

use super::{Case, FORMAT, Fault, TestReport};
use crate::code_coverage::{Snapshot, Tally};
use crate::execute::{Findings, Test};
use crate::exit::Exit;
use crate::follow_up::Ending;
use crate::percent::Share;
use crate::terminal::{BAD, BOLD, CAUTION, GOOD, PLAIN, Table, counted};

/// The width of a curve at its highest.
const BAR: u64 = 20;

/// Past this many tests, each gets one line, and only the files have curves.
const CURVES: usize = 10;

#[derive(Serialize)]
pub struct Exploration {
    format: u32,
    seed: u64,
    strategy: &'static str,
    tests: Vec<TestExploration>,
}

#[derive(Serialize)]
pub struct TestExploration {
    name: String,
    package: String,
    location: String,
    stop: Stop,
    /// That of the last covering array that was started.
    strength: Option<usize>,
    pub seconds: f64,
    cases_run: u64,
    passed: u64,
    skipped: u64,
    extra_runs: u64,
    follow_ups: Ending,
    faults: Vec<Fault>,
    /// The cases that `faults` names.
    failing_cases: Vec<Case>,
    curve: Vec<Moment>,
    /// The outcomes of conditions that no passing case reached.
    missed_branches: Option<Vec<String>>,
    /// That on the cases that were kept, if any failed.
    #[serde(skip)]
    report: Option<TestReport>,
    #[serde(skip)]
    has_negative_rows: bool,
}

/// Why no more rows of a test were run.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Time,
    Cases,
    NoneLeft,
    Interrupted,
}

/// A point of the curves.
#[derive(Serialize)]
pub struct Moment {
    pub cases: u64,
    seconds: f64,
    faults: u64,
    branches: Option<Tally>,
    regions: Option<Tally>,
}

impl Moment {
    pub fn new(findings: &Findings, time: Duration, code: Option<Snapshot>) -> Self {
        Self {
            cases: findings.cases,
            seconds: time.as_secs_f64(),
            faults: findings.faults.len() as u64,
            branches: code.as_ref().map(|code| code.branches),
            regions: code.map(|code| code.regions),
        }
    }
}

impl Exploration {
    pub fn new(seed: u64, strategy: Strategy, tests: Vec<TestExploration>) -> Self {
        Self {
            format: FORMAT,
            seed,
            strategy: strategy.name(),
            tests,
        }
    }

    pub fn exit(&self) -> Exit {
        let any = |holds: fn(&TestExploration) -> bool| self.tests.iter().any(holds);
        if crate::interrupt::happened() {
            Exit::Interrupted
        } else if any(|test| !test.faults.is_empty()) {
            Exit::CaseFailed
        } else if any(|test| test.passed > 0) {
            Exit::Success
        } else {
            Exit::NothingRan
        }
    }
}

impl TestExploration {
    pub fn new(
        test: &Test,
        findings: &Findings,
        stop: Stop,
        strength: Option<usize>,
        curve: Vec<Moment>,
        code: Option<Snapshot>,
    ) -> Self {
        Self {
            name: test.name.clone(),
            package: test.binary.package.clone(),
            location: test.place.clone(),
            stop,
            strength,
            seconds: curve.last().map_or(0.0, |last| last.seconds),
            cases_run: findings.cases,
            passed: findings.passed,
            skipped: findings.skipped,
            extra_runs: findings.reruns,
            follow_ups: Ending::Finished,
            faults: Vec::new(),
            failing_cases: Vec::new(),
            report: None,
            has_negative_rows: !test.declared.design.invalid.rules.is_empty(),
            curve,
            missed_branches: code.map(|code| code.missed_branches),
        }
    }

    /// Takes the faults from a report on the cases that `findings` kept.
    pub fn explain(&mut self, findings: &Findings, mut report: TestReport) {
        // Both have the faults in the order of their first cases.
        for (fault, found) in report.faults.iter_mut().zip(&findings.faults) {
            (fault.first_case, fault.failures) = (Some(found.first_case), Some(found.failures));
        }
        let failing = report.cases.iter().filter(|case| case.outcome.is_failure());
        (self.faults, self.failing_cases) = (report.faults.clone(), failing.cloned().collect());
        self.follow_ups = report.follow_ups;
        self.extra_runs += report.extra_runs;
        self.report = Some(report);
    }

    fn curves(&self) -> Table {
        let measured = self.missed_branches.is_some();
        let code = ["branches", "regions"].into_iter().filter(|_| measured);
        let mut table = Table::new(["cases", "faults"].into_iter().chain(code));
        let bar = |part: u64, whole: u64| {
            let length = (part * BAR / whole.max(1)) as usize;
            format!("{:.<1$}", "#".repeat(length), BAR as usize)
        };
        for moment in &self.curve {
            let faults = bar(moment.faults, self.faults.len() as u64);
            let mut cells = vec![
                moment.cases.to_string(),
                format!("{faults} {}", moment.faults),
            ];
            for tally in [moment.branches, moment.regions].iter().flatten() {
                let (part, whole) = (tally.covered, tally.total);
                cells.push(format!("{} {}", bar(part, whole), Share { part, whole }));
            }
            table.row(cells.into_iter().map(|text| (PLAIN, text)));
        }
        table
    }
}

impl fmt::Display for Exploration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reports = self.tests.iter().filter_map(|test| test.report.as_ref());
        super::fault_text::write(f, reports)?;
        let has_curves = self.tests.len() <= CURVES;
        if !has_curves {
            writeln!(f)?;
        }
        for test in &self.tests {
            let (name, cases) = (&test.name, counted(test.cases_run, "new case"));
            let gap = if has_curves { "\n" } else { "" };
            write!(
                f,
                "{gap}{BOLD}{name}{BOLD:#}: {cases} in {:.1}s",
                test.seconds
            )?;
            if test.skipped > 0 {
                write!(f, ", {} of them skipped", test.skipped)?;
            }
            if test.has_negative_rows {
                write!(f, ", none of them negative")?;
            }
            if test.stop == Stop::NoneLeft {
                write!(f, ", and no valid row is left")?;
            } else if let Some(t) = test.strength {
                write!(f, ", climbing to t = {t}")?;
            }
            writeln!(f)?;
            if has_curves && test.cases_run > 0 {
                write!(f, "{}", test.curves().render("  ", usize::MAX))?;
            }
        }
        let (style, result) = match self.exit() {
            Exit::Success => (GOOD, "ok"),
            Exit::Interrupted if self.tests.iter().all(|test| test.faults.is_empty()) => {
                (CAUTION, "interrupted")
            }
            _ => (BAD, "FAILED"),
        };
        let faults = counted(
            self.tests.iter().flat_map(|test| &test.faults).count(),
            "fault",
        );
        let cases = counted(
            self.tests.iter().map(|test| test.cases_run).sum::<u64>(),
            "case",
        );
        let (strategy, seed) = (self.strategy, self.seed);
        writeln!(
            f,
            "\nresult: {style}{result}{style:#}. {faults} in {cases}, from --strategy {strategy} --seed {seed}"
        )
    }
}
