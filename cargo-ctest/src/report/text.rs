//! The report for a terminal: faults, then coverage, then the gates and a summary.

use std::fmt::{self, Write};

use ctest_core::label;

use super::{Case, GateResult, Progress, Report, Status, TestReport, Values, fault_text};
use crate::execute::Outcome;
use crate::exit::Exit;
use crate::terminal::{BAD, BOLD, CAUTION, GOOD, counted};

/// With these, a run of any size prints a few screens. The JSON and HTML reports have the rest.
const ROWS_SHOWN: usize = 50;
const TESTS_SHOWN: usize = 20;
const ITEMS_SHOWN: usize = 10;

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fault_text::write(f, self.tests.iter().filter(|test| !test.faults.is_empty()))?;
        self.write_ordinary_failures(f)?;
        if !self.tests.is_empty() {
            let (table, rest) = self.short_table(ROWS_SHOWN);
            write!(f, "\n{}", table.render("", 1))?;
            (rest.iter()).try_for_each(|rest| writeln!(f, "{rest} (see --html)"))?;
        }
        let mut incomplete = self.finished_tests().filter(|test| {
            test.missing_counts() != [0, 0] || test.tuples.excused + test.negative.excused > 0
        });
        for test in incomplete.by_ref().take(TESTS_SHOWN) {
            write_missing(f, test)?;
        }
        write_rest(f, "\n", incomplete.count(), "more such test")?;
        if let Some(code) = &self.code {
            write!(f, "\n{code}")?;
        }
        self.write_model_gaps(f)?;
        self.write_summary(f)
    }
}

/// The tuples of one test that no passing case holds.
fn write_missing(f: &mut impl Write, test: &TestReport) -> fmt::Result {
    let (title, negative) = (test.title(), &test.negative);
    let kinds = [
        ("tuple", test.tuples.excused, &test.missing),
        ("negative tuple", negative.excused, &negative.missing),
    ];
    for ((noun, excused, listed), missing) in kinds.into_iter().zip(test.missing_counts()) {
        if excused > 0 {
            let excused = counted(excused, &format!("more {noun}"));
            writeln!(
                f,
                "\n{BOLD}{title}{BOLD:#} has {excused} that only known failures hold, outside the gate"
            )?;
        }
        if missing > 0 {
            let count = counted(missing, noun);
            writeln!(f, "\n{BOLD}{title}{BOLD:#} is missing {count}:")?;
        }
        for tuple in listed.iter().take(ITEMS_SHOWN) {
            writeln!(f, "    {}", spell(tuple))?;
        }
        if let more @ 1.. = missing.saturating_sub(ITEMS_SHOWN as u64) {
            writeln!(f, "    ... and {more} more (see --json)")?;
        }
    }
    Ok(())
}

/// Says after `lead` how many were left out, if any were.
pub(super) fn write_rest(f: &mut impl Write, lead: &str, more: usize, noun: &str) -> fmt::Result {
    match more {
        0 => Ok(()),
        _ => writeln!(f, "{lead}... and {} (see --json)", counted(more, noun)),
    }
}

/// The first names, with commas between them.
pub fn some_of(mut names: impl Iterator<Item = String>) -> String {
    let shown = Vec::from_iter(names.by_ref().take(ITEMS_SHOWN)).join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

impl Report {
    /// The selected tests with no pending case. Such a case may hold all that the others lack.
    pub fn finished_tests(&self) -> impl Iterator<Item = &TestReport> {
        let is_due = |case: &Case| case.progress == Progress::Pending;
        (self.tests.iter())
            .filter(move |it| it.status == Status::Selected && !it.cases.iter().any(is_due))
    }

    /// Such as `9 passed; 0 failed`.
    pub fn tallies(&self) -> String {
        let mut text = tallies(self.cases());
        if !self.ordinary.is_empty() {
            text += &format!(". ordinary tests: {}", tallies(self.ordinary_cases()));
        }
        text
    }

    fn write_flaky(&self, f: &mut impl Write) -> fmt::Result {
        let mut flaky = (self.cases().chain(self.ordinary_cases())).filter(|case| case.flaky);
        for case in flaky.by_ref().take(ITEMS_SHOWN) {
            let (name, outcome) = (&case.name, case.outcome.words());
            writeln!(
                f,
                "{CAUTION}flaky{CAUTION:#}: {name} failed in only some attempts, and counts as {outcome}"
            )?;
        }
        write_rest(f, "", flaky.count(), "more flaky case")
    }

    fn write_summary(&self, f: &mut impl Write) -> fmt::Result {
        writeln!(f)?;
        self.write_flaky(f)?;
        for gate in &self.gates {
            write!(f, "{gate}")?;
        }
        let (style, result) = if self.exit() == Exit::Success {
            (GOOD, "ok")
        } else {
            (BAD, "FAILED")
        };
        writeln!(f, "result: {style}{result}{style:#}. {}", self.tallies())
    }
}

impl fmt::Display for GateResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (style, verdict) = if self.met {
            (GOOD, "gate met")
        } else {
            (BAD, "gate not met")
        };
        writeln!(f, "{style}{verdict}{style:#}: {}", self.title())?;
        for shortfall in self.shortfalls.iter().take(TESTS_SHOWN) {
            writeln!(f, "    {shortfall}")?;
        }
        let more = self.shortfalls.len().saturating_sub(TESTS_SHOWN);
        write_rest(f, "    ", more, "more reason")
    }
}

fn tallies<'a>(cases: impl Iterator<Item = &'a Case>) -> String {
    use Outcome::{Crashed, Failed, KnownFailure, Passed, Skipped, TimedOut};
    let (pending, ended): (Vec<_>, Vec<_>) = cases.partition(|it| it.progress == Progress::Pending);
    let tally = |outcome: Outcome| {
        let count = ended.iter().filter(|case| case.outcome == outcome).count();
        (count > 0 || matches!(outcome, Passed | Failed))
            .then(|| format!("{count} {}", outcome.words()))
    };
    let tallies = [Passed, Failed, TimedOut, Crashed, KnownFailure, Skipped].map(tally);
    let pending = (!pending.is_empty()).then(|| format!("{} left to other jobs", pending.len()));
    Vec::from_iter(tallies.into_iter().flatten().chain(pending)).join("; ")
}

/// Such as `a = 1, b = x`.
pub fn spell(values: &Values) -> String {
    let pairs = values
        .iter()
        .map(|(name, value)| format!("{name} = {}", label::write(value)));
    pairs.collect::<Vec<_>>().join(", ")
}
