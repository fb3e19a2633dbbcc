//! Completes tuples to valid rows with a SAT solver.

mod batsat;
mod encode;

use std::fmt;

use crate::condition::Condition;
use crate::{Cell, Constraint, Model, Row, Tuple};
pub(crate) use batsat::Batsat;
use encode::Encoding;

/// A variable's number, from 1, with a minus sign for its negation.
pub(crate) type Literal = i32;

/// What this crate needs of a SAT solver.
pub(crate) trait Solver: Default {
    fn add_clause(&mut self, clause: &[Literal]);

    /// Whether the clauses can hold with all of `assumptions`.
    fn solve(&mut self, assumptions: &[Literal]) -> Result<bool, TooHard>;

    /// After a yes: the truth of each variable, from the first.
    fn assignment(&self) -> Vec<bool>;

    /// After a no: assumptions that are enough to cause it.
    fn failed_assumptions(&self) -> Vec<Literal>;
}

/// The answer to whether a tuple can be part of a valid row.
///
/// Which variant comes is a fact about the model. What it carries is the solver's choice, and so
/// must never decide a generated row.
#[derive(Debug)]
pub(crate) enum Completion {
    /// A row that holds the tuple and obeys the constraints.
    Row(Row),
    /// A part of the tuple that no valid row holds.
    Conflict(#[cfg_attr(not(feature = "measure"), expect(dead_code))] Tuple),
}

/// Completes tuples to rows under some constraints.
pub(crate) struct Completer<S> {
    pub(crate) solver: S,
    encoding: Encoding,
}

impl<S: Solver> Completer<S> {
    /// A completer under `constraints`, which may be any of the model's.
    pub(crate) fn new<'a>(
        model: &Model,
        constraints: impl IntoIterator<Item = &'a Constraint>,
    ) -> Self {
        let conditions = constraints.into_iter().map(|it| &it.condition);
        Self::under(model.sizes(), &Vec::from_iter(conditions))
    }

    /// The same, given only how many values each parameter has.
    pub(crate) fn under(sizes: Vec<usize>, conditions: &[&Condition]) -> Self {
        let mut completer = Self {
            solver: S::default(),
            encoding: Encoding::new(sizes),
        };
        for condition in conditions {
            let holds = completer.encoding.encode(condition, &mut completer.solver);
            completer.solver.add_clause(&[holds]);
        }
        completer
    }

    /// A literal that enforces `constraint` when it is true.
    pub(crate) fn encode(&mut self, constraint: &Constraint) -> Literal {
        self.encoding
            .encode(&constraint.condition, &mut self.solver)
    }

    /// Finds a row that holds `tuple`, or the part of it that forbids one.
    pub(crate) fn complete(&mut self, tuple: &[Cell]) -> Result<Completion, TooHard> {
        self.complete_under(&[], tuple)
    }

    /// As [`Self::complete`], under more constraints that [`Self::encode`] has given literals.
    pub(crate) fn complete_under(
        &mut self,
        more: &[Literal],
        tuple: &[Cell],
    ) -> Result<Completion, TooHard> {
        let mut assumptions = self.assumptions(tuple);
        assumptions.extend(more);
        if self.solver.solve(&assumptions)? {
            let mut row = self.row();
            for cell in tuple {
                row[cell.parameter] = cell.value;
            }
            return Ok(Completion::Row(row));
        }
        let failed = self.solver.failed_assumptions();
        let at_fault = |cell: &&Cell| {
            let literal = self.encoding.literal(**cell);
            literal.is_some_and(|literal| failed.contains(&literal))
        };
        Ok(Completion::Conflict(
            tuple.iter().filter(at_fault).copied().collect(),
        ))
    }

    /// After a yes: the row that the solver found.
    pub(crate) fn row(&self) -> Row {
        self.encoding.decode(&self.solver.assignment())
    }

    /// The literals that state `tuple`.
    pub(crate) fn assumptions(&self, tuple: &[Cell]) -> Vec<Literal> {
        let literals = tuple.iter().map(|&cell| self.encoding.literal(cell));
        literals.flatten().collect()
    }
}

/// About how many [steps](crate::limits::STEPS) it takes to hand a condition to a solver.
pub(crate) fn encoding_steps(condition: &Condition) -> u64 {
    condition.size() * 150
}

/// The constraints took more work to decide than the solver is allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooHard;

impl fmt::Display for TooHard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the constraints are too hard to solve: simplify them, or split the model")
    }
}

impl std::error::Error for TooHard {}
