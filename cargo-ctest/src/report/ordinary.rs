//! The tests that are not combinatorial. They count for the result and for code coverage.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};

use super::text::write_rest;
use super::{Case, Report, Target, fault_text};
use crate::cargo::Binary;
use crate::execute::{Failure, Ordinary};
use crate::terminal::{BAD, BOLD};

/// In the terminal. The JSON report has all.
const FAILURES_SHOWN: usize = 20;

/// Those of one test binary.
#[derive(Serialize, Deserialize)]
pub struct OrdinaryTests {
    pub package: String,
    pub target: Target,
    /// One for each test, with no values.
    pub cases: Vec<Case>,
}

impl OrdinaryTests {
    /// `rerun` gives the command for a test's name.
    pub fn of(tests: &[Ordinary], rerun: impl Fn(&Binary, &str) -> String) -> Vec<Self> {
        let case = |test: &Ordinary| {
            let (name, verdict) = (&test.name, test.verdict.clone());
            Case::new(name, test.selected, verdict, || rerun(test.binary, name))
        };
        let by_binary = tests.chunk_by(|a, b| std::ptr::eq(a.binary, b.binary));
        let of_binary = |tests: &[Ordinary]| Self {
            package: tests[0].binary.package.clone(),
            target: Target::of(tests[0].binary),
            cases: tests.iter().map(case).collect(),
        };
        by_binary.map(of_binary).collect()
    }

    pub fn title(&self) -> String {
        format!(
            "{} {} of {}",
            self.target.kind, self.target.name, self.package
        )
    }
}

impl Report {
    pub fn ordinary_failures(&self) -> impl Iterator<Item = (&Case, &Failure)> {
        (self.ordinary_cases()).filter_map(|case| Some((case, case.failure.as_ref()?)))
    }

    pub(super) fn write_ordinary_failures(&self, f: &mut impl Write) -> fmt::Result {
        let mut failures = self.ordinary_failures();
        for (case, failure) in failures.by_ref().take(FAILURES_SHOWN) {
            let (name, kind, location) = (&case.name, failure.kind.words(), &failure.location);
            writeln!(
                f,
                "\n{BAD}failed{BAD:#}: {BOLD}{name}{BOLD:#} {kind} at {location}"
            )?;
            fault_text::write_message(f, &failure.message)?;
            (case.rerun.iter()).try_for_each(|command| writeln!(f, "  rerun: {command}"))?;
        }
        write_rest(f, "\n", failures.count(), "more failure")
    }
}
