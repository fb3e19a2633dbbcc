//! The follow-ups of one test: its verdicts go to localisers, and their causes come back.
//!
//! Valid rows have one localiser, and the rows that break each "invalid" rule have another, so that
//! a follow-up is as valid or as invalid as the case that it follows.

use ctest_core::design::Rule;
use ctest_core::localise::{self, Cause, Localiser, Step};
use ctest_core::protocol::Description;
use ctest_core::sat::TooHard;
use ctest_core::{Row, Strength, Tuple};
use indexmap::IndexMap;

use super::{Ending, Extent};
use crate::execute::{Failure, Outcome, Verdict};

/// Added to the number of a time-out, whose runs are slow and so had better come last.
const LAST: usize = usize::MAX / 2;

/// What the follow-ups of one test found.
#[derive(Default)]
pub struct Findings {
    pub ending: Ending,
    pub causes: Vec<Found>,
    /// Rows that failed in this way once, and not in another run.
    pub flaky: Vec<(Row, Failure)>,
    /// Every follow-up, in order.
    pub runs: Vec<(Row, Verdict)>,
}

/// A cause, with a row that shows it.
pub struct Found {
    pub tuple: Tuple,
    /// The rule that its rows break, which is a part of the cause.
    pub rule: Option<Rule>,
    pub confirmed: bool,
    pub row: Row,
    pub failure: Failure,
    /// If the test has ranges or sequences, which make `tuple` only one part of the cause.
    pub extent: Option<Extent>,
}

pub(super) struct Inquiry<'a> {
    test: &'a Description,
    verdicts: &'a [Option<Verdict>],
    /// The first failure of each fault.
    faults: Vec<Failure>,
    /// The cases of each kind of row that is still to be taken up. The last is the next.
    waiting: Vec<Vec<(&'a Row, &'a Verdict)>>,
    /// See [`Localiser::sparing`].
    pub(super) is_sparing: bool,
    current: Option<(Option<&'a Rule>, Localiser)>,
    findings: Findings,
}

impl Found {
    /// Whether it accounts for `row` failing with `failure`.
    pub fn explains(&self, row: &[usize], failure: &Failure) -> bool {
        if let Some(extent) = &self.extent {
            return self.failure.is_same_fault(failure) && extent.rows.contains(row);
        }
        self.failure.is_same_fault(failure)
            && ctest_core::holds(row, &self.tuple)
            && self.rule.as_ref().is_none_or(|rule| rule.is_broken_by(row))
    }
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(test: &'a Description, verdicts: &'a [Option<Verdict>]) -> Self {
        // The valid rows come first.
        let mut kinds = IndexMap::from([(None, Vec::new())]);
        for case in cases(test, verdicts) {
            let mut rules = test.design.invalid.rules.iter();
            let rule = rules.position(|rule| rule.is_broken_by(case.0));
            kinds.entry(rule).or_default().push(case);
        }
        let waiting = kinds.into_values().rev().collect();
        Self {
            test,
            verdicts,
            faults: Vec::new(),
            waiting,
            is_sparing: false,
            current: None,
            findings: Findings::default(),
        }
    }

    pub(super) fn runs(&self) -> usize {
        self.findings.runs.len()
    }

    pub(super) fn next_step(&mut self) -> Result<Option<Step>, TooHard> {
        loop {
            if let Some((_, localiser)) = &mut self.current
                && let Some(step) = localiser.next_step()?
            {
                return Ok(Some(step));
            }
            self.conclude();
            match self.waiting.pop() {
                Some(cases) => self.take_up(cases),
                None => return Ok(None),
            }
        }
    }

    pub(super) fn record(&mut self, row: Row, verdict: Verdict) {
        let outcome = outcome(&mut self.faults, &verdict);
        if let Some((_, localiser)) = &mut self.current {
            localiser.record(&row, outcome);
        }
        self.findings.runs.push((row, verdict));
    }

    pub(super) fn finish(mut self, ending: Ending) -> Findings {
        self.conclude();
        Findings {
            ending,
            ..self.findings
        }
    }

    /// Starts on cases that all break the same rule, or none, if any is left to explain.
    fn take_up(&mut self, mut cases: Vec<(&'a Row, &'a Verdict)>) {
        let design = &self.test.design;
        // A failure that valid rows share has nothing to do with what is invalid.
        cases.retain(|(row, verdict)| {
            let explains = |f| self.findings.causes.iter().any(|c| c.explains(row, f));
            !verdict.failure.as_ref().is_some_and(explains)
        });
        let is_open = |(row, verdict): &&(&Row, &Verdict)| {
            verdict.outcome.is_failure() && design.known_failure(row).is_none()
        };
        let Some(&(first, _)) = cases.iter().find(is_open) else {
            return;
        };
        let rule = design.invalid.broken_by(first);
        let suite = cases.into_iter();
        let suite = suite.map(|(row, verdict)| (row.clone(), outcome(&mut self.faults, verdict)));
        let mut model = design.peers(first);
        if let Some(rule) = rule
            && model.add_constraint(rule.when.clone()).is_err()
        {
            return;
        }
        // Negative rows owe each invalid value only the shorter tuples.
        let strength = match rule {
            None => design.options.strength.clone(),
            Some(_) => Strength::from(design.options.strength.t.max(2) - 1),
        };
        let localiser = Localiser::new(model, strength, suite);
        self.current = Some(match self.is_sparing {
            true => (rule, localiser.sparing()),
            false => (rule, localiser),
        });
    }

    /// Takes down what the current localiser has found.
    fn conclude(&mut self) {
        let Some((rule, localiser)) = self.current.take() else {
            return;
        };
        for (index, failure) in self.faults.iter().enumerate() {
            if let Some(row) = localiser.flaky_row(number(index, failure)) {
                self.findings.flaky.push((row.clone(), failure.clone()));
            }
        }
        let causes = localiser.causes();
        let found: Vec<_> = (causes.iter())
            .filter_map(|cause| self.with_example(cause, &causes, rule))
            .collect();
        self.findings.causes.extend(found);
    }

    /// `cause` with a row that fails for it, and if possible for none other of `all`.
    fn with_example(&self, cause: &Cause, all: &[Cause], rule: Option<&Rule>) -> Option<Found> {
        let design = &self.test.design;
        let fault = &self.faults[cause.fault % LAST];
        let follow_ups = self.findings.runs.iter().map(|(row, v)| (row, v));
        let examples = (cases(self.test, self.verdicts).chain(follow_ups))
            .filter(|(_, verdict)| verdict.outcome.is_failure())
            .filter_map(|(row, verdict)| Some((row, verdict.failure.as_ref()?)))
            .filter(|(row, failure)| failure.is_same_fault(fault) && cause.is_in(row))
            .filter(|(row, _)| design.invalid.broken_by(row) == rule)
            .filter(|(row, f)| !self.findings.causes.iter().any(|c| c.explains(row, f)));
        let (row, failure) =
            examples.min_by_key(|(row, _)| all.iter().filter(|c| c.is_in(row)).count())?;
        Some(Found {
            tuple: cause.tuple.clone(),
            rule: rule.cloned(),
            confirmed: cause.confirmed,
            row: row.clone(),
            failure: failure.clone(),
            extent: None,
        })
    }
}

/// The rows of the cases that ran, with their verdicts.
fn cases<'a>(
    test: &'a Description,
    verdicts: &'a [Option<Verdict>],
) -> impl Iterator<Item = (&'a Row, &'a Verdict)> {
    let all = test.rows.iter().zip(verdicts);
    all.filter_map(|(row, verdict)| Some((row, verdict.as_ref()?)))
}

/// A verdict in the localiser's terms. A new fault is added to `faults`.
fn outcome(faults: &mut Vec<Failure>, verdict: &Verdict) -> localise::Outcome {
    match &verdict.failure {
        Some(failure) if verdict.outcome.is_failure() => {
            let known = faults.iter().position(|f| f.is_same_fault(failure));
            let index = known.unwrap_or_else(|| {
                faults.push(failure.clone());
                faults.len() - 1
            });
            localise::Outcome::Failed(number(index, failure))
        }
        _ if verdict.outcome == Outcome::Passed => localise::Outcome::Passed,
        _ => localise::Outcome::Inconclusive,
    }
}

fn number(index: usize, failure: &Failure) -> usize {
    index + if failure.is_time_out() { LAST } else { 0 }
}
