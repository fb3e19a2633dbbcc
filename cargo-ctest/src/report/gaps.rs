//! What code coverage tells of gaps in the models.

use std::fmt::{self, Write};

use ctest_core::label;
use serde::Serialize;

use super::{Progress, Report, Status, TestReport, inert};
use crate::code_coverage::Reach;
use crate::terminal::{BOLD, counted};

/// In the terminal. The HTML report marks all.
const BRANCHES_SHOWN: usize = 10;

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

    /// A sentence on its inert parameters, if it has any.
    pub fn inert_hint(&self, quote: fn(&str) -> String) -> Option<String> {
        let (last, others) = self.inert_parameters.split_last()?;
        let others = Vec::from_iter(others.iter().map(|name| quote(name))).join(", ");
        let or = if others.is_empty() { "" } else { " or " };
        let (last, cases) = (quote(last), counted(self.cases.len(), "case"));
        Some(format!(
            "in its {cases}, the value of {others}{or}{last} never changed which workspace code ran"
        ))
    }
}

impl Report {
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
        for Untaken { place, words, .. } in untaken.iter().take(BRANCHES_SHOWN) {
            writeln!(f, "    {place} is {words}")?;
        }
        if let more @ 1.. = untaken.len().saturating_sub(BRANCHES_SHOWN) {
            writeln!(
                f,
                "    ... and {} (see --html)",
                counted(more, "more condition")
            )?;
        }
        for test in &self.tests {
            if let Some(hint) = test.inert_hint(|name| format!("`{name}`")) {
                writeln!(f, "\n{BOLD}{}{BOLD:#}: {hint}", self.title(test))?;
            }
        }
        Ok(())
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
