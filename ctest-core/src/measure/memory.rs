//! What the judge has learnt: valid rows, and tuples that are not valid.

use std::collections::HashMap;

use super::holders::Holders;
use super::values::Values;
use crate::{Cell, Tuple, limits};

/// Valid rows kept for each cluster. Looking through more would cost what asking the solver does.
const WITNESSES: usize = 16_384;

/// Which `values` of `parameter` are valid with `part`, whose cells lie in its cluster.
pub(super) struct Question<'q> {
    pub cluster: usize,
    pub part: &'q [Cell],
    pub parameter: usize,
    /// Loses those found to be invalid.
    pub values: &'q mut Values,
    /// Those of them that are not settled.
    pub open: &'q mut Values,
}

impl Question<'_> {
    pub fn rule_out(&mut self, invalid: &Values) {
        self.values.remove_all(invalid);
        self.open.remove_all(invalid);
    }

    pub fn is_about(&self, parameter: usize) -> bool {
        parameter == self.parameter || self.part.iter().any(|cell| cell.parameter == parameter)
    }

    /// A longer tuple is part of a row, and a random witness won't hold it.
    pub fn may_recur(&self) -> bool {
        self.part.len() <= limits::STRENGTH
    }
}

/// No valid row holds `tuple` with one of `values`.
struct Conflict {
    tuple: Tuple,
    values: Values,
}

pub(super) struct Memory {
    /// Each cluster has rows of its own here, as many as `counts` says.
    witnesses: Holders,
    counts: Vec<usize>,
    /// Under the parameter of the values, and the last cell of the tuple.
    conflicts: HashMap<(usize, Option<Cell>), Vec<Conflict>>,
}

impl Memory {
    pub fn new(parameters: usize, clusters: usize) -> Self {
        Self {
            witnesses: Holders::new(parameters),
            counts: vec![0; clusters],
            conflicts: HashMap::new(),
        }
    }

    /// Keeps what a valid row has for the `parameters` of a cluster.
    pub fn keep_row(&mut self, cluster: usize, parameters: &[usize], row: &[usize]) {
        let count = &mut self.counts[cluster];
        if *count < WITNESSES {
            for &parameter in parameters {
                let value = row[parameter];
                self.witnesses.add(*count, Cell { parameter, value });
            }
            *count += 1;
        }
    }

    pub fn keep_conflict(&mut self, tuple: Tuple, parameter: usize, values: Values) {
        if tuple.len() <= limits::STRENGTH {
            let known = self.conflicts.entry((parameter, tuple.last().copied()));
            known.or_default().push(Conflict { tuple, values });
        }
    }

    /// Settles what earlier questions have shown.
    pub fn recall(&self, question: &mut Question) {
        let (part, parameter) = (question.part, question.parameter);
        if question.may_recur() {
            let blocks = 0..self.counts[question.cluster].div_ceil(64);
            let rows = self.witnesses.among(blocks.map(|at| (at, u64::MAX)), part);
            self.witnesses.strike_held(rows, parameter, question.open);
        }
        if question.open.is_empty() || self.conflicts.is_empty() {
            return;
        }
        for last in part.iter().copied().map(Some).chain([None]) {
            for conflict in self.conflicts.get(&(parameter, last)).into_iter().flatten() {
                if conflict.tuple.iter().all(|cell| part.contains(cell)) {
                    question.rule_out(&conflict.values);
                }
            }
        }
    }
}
