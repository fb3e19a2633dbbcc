//! Failures, grouped into faults, and what is known of their causes.

use std::collections::{HashMap, HashSet};

use ctest_core::Cell;
use ctest_core::protocol::Description;
use serde::{Deserialize, Serialize};

use super::{Case, Cause, Code, TestReport, Values, values};
use crate::code_coverage::{Hints, Lines};
use crate::execute::{Failure, FailureKind, Outcome, Test};
use crate::follow_up::{Findings, Found};
use crate::repeat::Repeat;

/// Failures with one location and kind.
#[derive(Clone, Serialize, Deserialize)]
pub struct Fault {
    pub kind: FailureKind,
    pub location: String,
    /// That of the first failure.
    pub message: String,
    /// The names of the cases. There are none if only follow-ups failed in this way.
    pub cases: Vec<String>,
    pub causes: Vec<Cause>,
    /// The names of those cases that hold none of the causes.
    #[serde(default)]
    pub unexplained: Vec<String>,
    /// A row failed in this way once, and not when it was run again.
    #[serde(default)]
    pub flaky: bool,
    /// That row, or else the first to fail if no case did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<Replay>,
    /// Code that its cases reached, and no passing case.
    #[serde(default)]
    pub only_failing_code: Vec<Lines>,
    /// Under `explore`, how many cases had run when it came up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_case: Option<u64>,
    /// Under `explore`, how many failed in this way. `cases` has only the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failures: Option<u64>,
}

/// A row that need not be a case.
#[derive(Clone, Serialize, Deserialize)]
pub struct Replay {
    pub values: Values,
    /// A shell command that runs it.
    pub replay: String,
}

impl Fault {
    fn new(failure: &Failure) -> Self {
        Self {
            kind: failure.kind,
            location: failure.location.clone(),
            message: failure.message.clone(),
            cases: Vec::new(),
            causes: Vec::new(),
            unexplained: Vec::new(),
            flaky: false,
            row: None,
            only_failing_code: Vec::new(),
            first_case: None,
            failures: None,
        }
    }
}

/// The faults of some cases, with no causes yet.
pub(super) fn of(cases: &[Case]) -> Vec<Fault> {
    let mut faults = Vec::new();
    for case in cases.iter().filter(|case| case.outcome.is_failure()) {
        if let Some(failure) = &case.failure {
            let fault = fault_of(&mut faults, failure);
            fault.cases.push(case.name.clone());
            fault.unexplained.push(case.name.clone());
        }
    }
    faults
}

/// The fault that `failure` belongs to, which is added if it is new.
fn fault_of<'a>(faults: &'a mut Vec<Fault>, failure: &Failure) -> &'a mut Fault {
    let is_it = |fault: &Fault| fault.kind == failure.kind && fault.location == failure.location;
    let index = faults.iter().position(is_it).unwrap_or_else(|| {
        faults.push(Fault::new(failure));
        faults.len() - 1
    });
    &mut faults[index]
}

impl TestReport {
    /// Adds what follow-ups and code coverage tell of the faults.
    pub fn explain(&mut self, test: &Test, findings: &Findings, hints: &Hints, repeat: &Repeat) {
        let command = |row: &[usize]| repeat.values(test, Cell::of_row(row));
        let cause = |found: &Found| Cause::new(test, found, repeat);
        self.add_findings(&test.description, findings, command, cause);
        // With no case to compare with, all the code that ran would be a hint.
        let has_contrast = self.tuples.passed > 0 && !test.description.should_panic;
        let rows = test.description.rows.iter().enumerate();
        for (case, (index, row)) in self.cases.iter_mut().zip(rows) {
            let Some(failure) = case.failure.as_ref().filter(|_| case.outcome.is_failure()) else {
                continue;
            };
            let fault = fault_of(&mut self.faults, failure);
            if has_contrast && fault.cases[0] == case.name {
                fault.only_failing_code = hints.of(&test.fault_key(failure)).to_vec();
            }
            if index >= test.compiled {
                case.rerun = Some(command(row));
            }
        }
    }

    /// Adds what follow-ups tell of the faults. `command` gives one that runs a row.
    pub(super) fn add_findings(
        &mut self,
        test: &Description,
        findings: &Findings,
        command: impl Fn(&[usize]) -> String,
        cause: impl Fn(&Found) -> Cause,
    ) {
        let replay = |row: &[usize]| Replay {
            values: values(&test.design.model, Cell::of_row(row)),
            replay: command(row),
        };
        (self.extra_runs, self.follow_ups) = (findings.runs.len() as u64, findings.ending);
        self.faults.iter_mut().for_each(|f| f.unexplained.clear());
        for (case, row) in self.cases.iter().zip(&test.rows) {
            if let Some(failure) = case.failure.as_ref().filter(|_| case.outcome.is_failure())
                && !findings.causes.iter().any(|c| c.explains(row, failure))
            {
                let fault = fault_of(&mut self.faults, failure);
                fault.unexplained.push(case.name.clone());
            }
        }
        for (row, verdict) in &findings.runs {
            if let Some(failure) = &verdict.failure {
                let fault = fault_of(&mut self.faults, failure);
                if fault.cases.is_empty() {
                    fault.row.get_or_insert_with(|| replay(row));
                }
            }
        }
        for (row, failure) in &findings.flaky {
            let fault = fault_of(&mut self.faults, failure);
            (fault.flaky, fault.row) = (true, Some(replay(row)));
        }
        for found in &findings.causes {
            let fault = fault_of(&mut self.faults, &found.failure);
            fault.causes.push(cause(found));
        }
    }

    /// Makes one list of the faults of several reports, and keeps only what all the cases bear out.
    pub(super) fn merge_faults(&mut self, code: Option<&Code>) {
        let found = std::mem::replace(&mut self.faults, of(&self.cases));
        let passed = || self.cases.iter().filter(|it| it.outcome == Outcome::Passed);
        let any_failed = !self.faults.is_empty();
        for mut other in found {
            let is_same = |it: &Fault| it.kind == other.kind && it.location == other.location;
            let claimed = other.causes.len();
            other
                .causes
                .retain(|cause| !passed().any(|case| cause.is_in(case)));
            (other.only_failing_code)
                .retain(|lines| code.is_some_and(|code| is_unreached(lines, code)));
            let Some(index) = self.faults.iter().position(is_same) else {
                if any_failed && other.cases.is_empty() {
                    self.faults.push(other);
                }
                continue;
            };
            let fault = &mut self.faults[index];
            // A cause may name a range, so only the run that found it knows all its cases.
            if other.causes.len() == claimed {
                let mut explained: HashSet<_> = other.cases.iter().collect();
                other
                    .unexplained
                    .iter()
                    .for_each(|name| _ = explained.remove(name));
                fault.unexplained.retain(|name| !explained.contains(name));
            }
            for cause in other.causes {
                match fault
                    .causes
                    .iter_mut()
                    .find(|it| it.expression == cause.expression)
                {
                    Some(known) => known.confirmed |= cause.confirmed,
                    None => fault.causes.push(cause),
                }
            }
            if other.flaky {
                (fault.flaky, fault.row) = (true, other.row);
            }
            if fault.only_failing_code.is_empty() {
                fault.only_failing_code = other.only_failing_code;
            }
        }
        let cases: HashMap<_, _> = self.cases.iter().map(|case| (&case.name, case)).collect();
        for Fault {
            causes,
            unexplained,
            ..
        } in &mut self.faults
        {
            unexplained.retain(|name| !causes.iter().any(|cause| cause.is_in(cases[name])));
        }
    }
}

/// Whether these lines still begin and end with regions that no passing case reached.
fn is_unreached(lines: &Lines, code: &Code) -> bool {
    let file = code.files.get(&lines.file).into_iter();
    let unreached = file
        .flat_map(|file| &file.counts.regions)
        .filter(|it| it.count == 0);
    unreached
        .clone()
        .any(|it| it.span.start.line == lines.first)
        && unreached.clone().any(|it| it.span.end.line == lines.last)
}
