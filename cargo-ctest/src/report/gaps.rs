//! What code coverage tells of gaps in the models.

use std::fmt::{self, Write};

use ctest_core::label;
use serde::Serialize;

use super::text::{some_of, write_rest};
use super::{Progress, Report, Status, TestReport, inert};
use crate::code_coverage::{Reach, Tally};
use crate::terminal::counted;

/// In the terminal. The HTML report marks all.
const SHOWN: usize = 10;

/// A condition with an outcome that no passing case had.
#[derive(Serialize)]
pub struct Untaken {
    /// `file:line:column`.
    pub place: String,
    /// `never true`, `never false` or `never reached`.
    pub words: &'static str,
    /// The outcomes that it lacks.
    branches: usize,
}

impl TestReport {
    /// Takes note of what its cases reached, and of what follows from that.
    pub fn set_reach(&mut self, reach: Vec<Reach>) {
        self.reach = reach;
        self.inert_parameters = inert::parameters(self);
    }
}

impl Report {
    /// Heads the list of [`Self::inert_tests`].
    pub const INERT: &str = "never changed which code ran, so other values may reach more";

    /// The tests with inert parameters and with something left to reach: a region or a branch that
    /// no case did, in a file that they run. In any other test, such a parameter is no gap.
    pub fn inert_tests(&self) -> impl Iterator<Item = (usize, &TestReport)> {
        let has_gap = |path: &String| {
            let file = self.code.as_ref().and_then(|code| code.files.get(path));
            let is_short = |tally: Tally| tally.covered < tally.total;
            file.is_some_and(|it| is_short(it.figures.regions) || is_short(it.figures.branches))
        };
        self.tests.iter().enumerate().filter(move |(_, test)| {
            let mut paths = test.reach.iter().flat_map(|reach| reach.files.keys());
            !test.inert_parameters.is_empty() && paths.any(has_gap)
        })
    }

    /// First those that were reached, since one more value may be all that they need. There are
    /// none while some case is yet to run, as in a shard.
    pub fn untaken(&self) -> Vec<Untaken> {
        let tests = self.tests.iter();
        let mut cases =
            (tests.filter(|test| test.status == Status::Selected)).flat_map(|it| &it.cases);
        let all_ran = cases.all(|case| case.progress == Progress::Ran)
            && (self.ordinary_cases()).all(|case| case.progress != Progress::Pending);
        let (mut reached, mut unreached) = (Vec::new(), Vec::new());
        for (path, file) in self
            .code
            .iter()
            .filter(|_| all_ran)
            .flat_map(|code| &code.files)
        {
            for condition in &file.counts.branches {
                let (list, words) = match condition.counts {
                    [Some(0), Some(1..)] => (&mut reached, "never true"),
                    [Some(1..), Some(0)] => (&mut reached, "never false"),
                    [Some(0), _] | [_, Some(0)] => (&mut unreached, "never reached"),
                    _ => continue,
                };
                let start = condition.span.start;
                list.push(Untaken {
                    place: format!("{}:{}:{}", label::write(path), start.line, start.column),
                    words,
                    branches: condition.counts.iter().filter(|&&it| it == Some(0)).count(),
                });
            }
        }
        reached.append(&mut unreached);
        reached
    }

    pub(super) fn write_model_gaps(&self, f: &mut impl Write) -> fmt::Result {
        let untaken = self.untaken();
        if !untaken.is_empty() {
            writeln!(f, "\nno passing case takes {}:", Untaken::count(&untaken))?;
        }
        for Untaken { place, words, .. } in untaken.iter().take(SHOWN) {
            writeln!(f, "    {place} is {words}")?;
        }
        if let more @ 1.. = untaken.len().saturating_sub(SHOWN) {
            writeln!(
                f,
                "    ... and {} (see --html)",
                counted(more, "more condition")
            )?;
        }
        let mut tests = self.inert_tests().peekable();
        if tests.peek().is_some() {
            writeln!(f, "\nthese parameters {}:", Self::INERT)?;
        }
        for (_, test) in tests.by_ref().take(SHOWN) {
            let names = some_of(test.inert_parameters.iter().map(|name| format!("`{name}`")));
            writeln!(f, "    {names} in {}", test.title())?;
        }
        write_rest(f, "    ", tests.count(), "more test")
    }
}

impl Untaken {
    /// Such as `3 branches`.
    pub fn count(all: &[Self]) -> String {
        match all.iter().map(|it| it.branches).sum::<usize>() {
            1 => "1 branch".to_owned(),
            count => format!("{count} branches"),
        }
    }
}
