//! The table of the tests' t-way coverage.

use anstyle::Style;

use super::{Report, Status, TestReport};
use crate::percent::Share;
use crate::terminal::{BAD, CAUTION, GOOD, PLAIN, Table};

const HEADINGS: [&str; 8] = [
    "test",
    "cases",
    "t",
    "tuples",
    "planned",
    "executed",
    "passed",
    "passed at t+1",
];

/// How a test did, from what most needs a reader's eye to what least does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Failed,
    Short,
    Whole,
    Ignored,
    FilteredOut,
}

impl Report {
    /// A row for each test.
    pub fn table(&self) -> Table {
        table(&Vec::from_iter(&self.tests))
    }

    /// A table of at most `limit` tests, the worst first, and a line on the rest if there are any.
    pub fn short_table(&self, limit: usize) -> (Table, Option<String>) {
        if self.tests.len() <= limit {
            return (self.table(), None);
        }
        let mut tests = Vec::from_iter(&self.tests);
        tests.sort_by_key(|test| test.standing());
        let rest = tests.split_off(limit);
        let tally = |alike: &[&TestReport]| {
            let words = match alike[0].standing() {
                Standing::Failed => "with faults",
                Standing::Short => "below 100%",
                Standing::Whole => "at 100%",
                Standing::Ignored => "ignored",
                Standing::FilteredOut => "filtered out",
            };
            format!("{} {words}", alike.len())
        };
        let tallies = rest.chunk_by(|a, b| a.standing() == b.standing());
        let tallies = Vec::from_iter(tallies.map(tally)).join(", ");
        (table(&tests), Some(format!("other tests: {tallies}")))
    }
}

fn table(tests: &[&TestReport]) -> Table {
    let any_negative = tests.iter().any(|test| test.negative.required > 0);
    let negative = any_negative.then_some("negative passed");
    let mut table = Table::new(HEADINGS.into_iter().chain(negative));
    tests.iter().for_each(|test| table.row(test.cells()));
    table
}

impl TestReport {
    /// How many of the tuples that count no passing case holds, and how many negative ones.
    pub fn missing_counts(&self) -> [u64; 2] {
        let (tuples, negative) = (&self.tuples, &self.negative);
        [tuples.share(tuples.passed), negative.share(negative.passed)].map(|it| it.whole - it.part)
    }

    fn standing(&self) -> Standing {
        match self.status {
            Status::Ignored => Standing::Ignored,
            Status::FilteredOut => Standing::FilteredOut,
            Status::Selected if !self.faults.is_empty() => Standing::Failed,
            Status::Selected if self.missing_counts() == [0, 0] => Standing::Whole,
            Status::Selected => Standing::Short,
        }
    }

    fn cells(&self) -> Vec<(Style, String)> {
        let tuples = &self.tuples;
        let passed = tuples.share(tuples.passed);
        let counts = [self.cases.len() as u64, self.strength as u64, passed.whole];
        let mut cells = vec![(PLAIN, self.title())];
        cells.extend(counts.map(|count| (PLAIN, count.to_string())));
        cells.push((PLAIN, tuples.share(tuples.planned).to_string()));
        match self.status {
            Status::Ignored => cells.push((CAUTION, "ignored".to_owned())),
            Status::FilteredOut => cells.push((PLAIN, "filtered".to_owned())),
            Status::Selected => {
                let style = |share: Share| if share.part == share.whole { GOOD } else { BAD };
                cells.push((PLAIN, tuples.share(tuples.executed).to_string()));
                cells.push((style(passed), passed.to_string()));
                let mut others = self.other_strengths.iter();
                let next = match others.find(|at| at.strength == self.strength + 1) {
                    Some(next) if next.estimated => format!("{} (estimate)", next.share()),
                    Some(next) => format!("{} of {}", next.share(), next.required),
                    None => "-".to_owned(),
                };
                cells.push((PLAIN, next));
                let negative = self.negative.share(self.negative.passed);
                if negative.whole > 0 {
                    cells.push((style(negative), format!("{negative} of {}", negative.whole)));
                }
            }
        }
        cells
    }
}
