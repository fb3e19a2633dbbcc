//! The report for a terminal: faults, then coverage, then the gates and a summary.

use std::fmt::{self, Write};

use ctest_core::label;

use super::{Case, GateResult, Progress, Report, Status, TestReport, Values, fault_text};
use crate::execute::Outcome;
use crate::exit::Exit;
use crate::percent::Share;
use crate::terminal::{BAD, BOLD, CAUTION, GOOD, PLAIN, Table, counted};

/// For each test. The JSON report has more.
const MISSING_SHOWN: usize = 10;

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for test in self.tests.iter().filter(|test| !test.faults.is_empty()) {
            fault_text::write(f, &self.title(test), test)?;
        }
        self.write_ordinary_failures(f)?;
        if !self.tests.is_empty() {
            write!(f, "\n{}", self.table().render("", 1))?;
        }
        for test in self
            .tests
            .iter()
            .filter(|test| test.status == Status::Selected)
        {
            // The cases that are pending may hold them all.
            if test.cases.iter().all(|it| it.progress != Progress::Pending) {
                self.write_gaps(f, test)?;
            }
        }
        if let Some(code) = &self.code {
            write!(f, "\n{code}")?;
        }
        self.write_model_gaps(f)?;
        self.write_summary(f)
    }
}

impl Report {
    /// The test's name, with its package and target if another test has that name.
    pub fn title(&self, test: &TestReport) -> String {
        match self
            .tests
            .iter()
            .filter(|other| other.name == test.name)
            .count()
        {
            1 => test.name.clone(),
            _ => format!(
                "{} ({}, {} {})",
                test.name, test.package, test.target.kind, test.target.name
            ),
        }
    }

    pub fn table(&self) -> Table {
        let headings = [
            "test",
            "cases",
            "t",
            "tuples",
            "planned",
            "executed",
            "passed",
            "passed at t+1",
        ];
        let any_negative = self.tests.iter().any(|test| test.negative.required > 0);
        let negative = any_negative.then_some("negative passed");
        let mut table = Table::new(headings.into_iter().chain(negative));
        for test in &self.tests {
            let tuples = &test.tuples;
            let counts = [
                test.cases.len() as u64,
                test.strength as u64,
                tuples.share(0).whole,
            ];
            let mut cells = vec![(PLAIN, self.title(test))];
            cells.extend(counts.map(|count| (PLAIN, count.to_string())));
            cells.push((PLAIN, tuples.share(tuples.planned).to_string()));
            match test.status {
                Status::Ignored => cells.push((CAUTION, "ignored".to_owned())),
                Status::FilteredOut => cells.push((PLAIN, "filtered".to_owned())),
                Status::Selected => {
                    let passed = tuples.share(tuples.passed);
                    let style = |share: Share| if share.part == share.whole { GOOD } else { BAD };
                    cells.push((PLAIN, tuples.share(tuples.executed).to_string()));
                    cells.push((style(passed), passed.to_string()));
                    let next = test
                        .other_strengths
                        .iter()
                        .find(|at| at.strength == test.strength + 1);
                    cells.push((
                        PLAIN,
                        match next {
                            Some(next) if next.estimated => format!("{} (estimate)", next.share()),
                            Some(next) => format!("{} of {}", next.share(), next.required),
                            None => "-".to_owned(),
                        },
                    ));
                    if let share @ Share { whole: 1.., .. } =
                        test.negative.share(test.negative.passed)
                    {
                        cells.push((style(share), format!("{share} of {}", share.whole)));
                    }
                }
            }
            table.row(cells);
        }
        table
    }

    /// The tuples of one test that no passing case holds.
    fn write_gaps(&self, f: &mut impl Write, test: &TestReport) -> fmt::Result {
        let (title, tuples, negative) = (self.title(test), &test.tuples, &test.negative);
        for (noun, excused, passed, listed) in [
            (
                "tuple",
                tuples.excused,
                tuples.share(tuples.passed),
                &test.missing,
            ),
            (
                "negative tuple",
                negative.excused,
                negative.share(negative.passed),
                &negative.missing,
            ),
        ] {
            if excused > 0 {
                let excused = counted(excused, &format!("more {noun}"));
                writeln!(
                    f,
                    "\n{BOLD}{title}{BOLD:#} has {excused} that only known failures hold, outside the gate"
                )?;
            }
            let missing = passed.whole - passed.part;
            if missing > 0 {
                writeln!(
                    f,
                    "\n{BOLD}{title}{BOLD:#} is missing {}:",
                    counted(missing, noun)
                )?;
            }
            for tuple in listed.iter().take(MISSING_SHOWN) {
                writeln!(f, "    {}", spell(tuple))?;
            }
            if let more @ 1.. = missing.saturating_sub(MISSING_SHOWN as u64) {
                writeln!(f, "    ... and {more} more (see --json)")?;
            }
        }
        Ok(())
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
        for case in flaky.by_ref().take(MISSING_SHOWN) {
            let (name, outcome) = (&case.name, case.outcome.words());
            writeln!(
                f,
                "{CAUTION}flaky{CAUTION:#}: {name} failed in only some attempts, and counts as {outcome}"
            )?;
        }
        match flaky.count() {
            0 => Ok(()),
            more => writeln!(
                f,
                "... and {} (see --json)",
                counted(more, "more flaky case")
            ),
        }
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
        for shortfall in &self.shortfalls {
            writeln!(f, "    {shortfall}")?;
        }
        Ok(())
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
