//! The outcome of every row that has been run.

use std::collections::{BTreeMap, HashMap};

use super::Outcome;
use crate::{Cell, Row, holds};

struct Trial {
    row: Row,
    outcome: Outcome,
    repeated: bool,
}

#[derive(Default)]
pub(super) struct Evidence {
    /// In the order of their first runs, which puts the suite's first.
    trials: Vec<Trial>,
    places: HashMap<Row, usize>,
    in_suite: usize,
    flaky: BTreeMap<usize, Row>,
}

impl Evidence {
    pub(super) fn new(suite: impl Iterator<Item = (Row, Outcome)>) -> Self {
        let mut evidence = Self::default();
        suite.for_each(|(row, outcome)| evidence.record(&row, outcome));
        evidence.in_suite = evidence.trials.len();
        evidence
    }

    pub(super) fn record(&mut self, row: &[usize], outcome: Outcome) {
        let Some(&place) = self.places.get(row) else {
            self.places.insert(row.to_vec(), self.trials.len());
            self.trials.push(Trial {
                row: row.to_vec(),
                outcome,
                repeated: false,
            });
            return;
        };
        let trial = &mut self.trials[place];
        trial.repeated = true;
        if trial.outcome != outcome {
            for outcome in [trial.outcome, outcome] {
                if let Outcome::Failed(fault) = outcome {
                    self.flaky.entry(fault).or_insert_with(|| row.to_vec());
                }
            }
            trial.outcome = Outcome::Inconclusive;
        }
    }

    pub(super) fn outcome(&self, row: &[usize]) -> Option<Outcome> {
        Some(self.trials[*self.places.get(row)?].outcome)
    }

    pub(super) fn was_repeated(&self, row: &[usize]) -> bool {
        (self.places.get(row)).is_some_and(|&place| self.trials[place].repeated)
    }

    pub(super) fn flaky_row(&self, fault: usize) -> Option<&Row> {
        self.flaky.get(&fault)
    }

    pub(super) fn is_flaky(&self, fault: usize) -> bool {
        self.flaky.contains_key(&fault)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (&Row, Outcome)> {
        self.trials.iter().map(|trial| (&trial.row, trial.outcome))
    }

    pub(super) fn suite(&self) -> impl Iterator<Item = (&Row, Outcome)> {
        self.all().take(self.in_suite)
    }

    pub(super) fn failing_suite(&self) -> impl Iterator<Item = &Row> {
        self.suite()
            .filter_map(|(row, outcome)| matches!(outcome, Outcome::Failed(_)).then_some(row))
    }

    pub(super) fn passes(&self) -> impl Iterator<Item = &Row> {
        self.all()
            .filter_map(|(row, outcome)| (outcome == Outcome::Passed).then_some(row))
    }

    /// Each failing row, after its fault.
    pub(super) fn failures(&self) -> impl Iterator<Item = (usize, &Row)> {
        self.all().filter_map(|(row, outcome)| match outcome {
            Outcome::Failed(fault) => Some((fault, row)),
            _ => None,
        })
    }

    /// Whether a passing row holds `tuple`, which then is no cause.
    pub(super) fn clears(&self, tuple: &[Cell]) -> bool {
        self.passes().any(|row| holds(row, tuple))
    }
}
