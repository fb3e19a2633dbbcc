//! Whether some valid row holds a tuple, decided by a SAT solver.
//!
//! Constraints can forbid a tuple together that none forbids alone, so only a solver can tell.

mod diagnose;
mod encode;
mod solvers;

use std::fmt;

use crate::{Cell, Constraint, Model, Row, Tuple};
pub use diagnose::{smallest_conflict, unreachable_values};
use encode::Encoding;
pub(crate) use solvers::Batsat;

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
        let mut completer = Self {
            solver: S::default(),
            encoding: Encoding::new(model.sizes()),
        };
        for constraint in constraints {
            let holds = completer.encode(constraint);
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
            let mut row = self.encoding.decode(&self.solver.assignment());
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

    /// The literals that state `tuple`.
    pub(crate) fn assumptions(&self, tuple: &[Cell]) -> Vec<Literal> {
        let literals = tuple.iter().map(|&cell| self.encoding.literal(cell));
        literals.flatten().collect()
    }
}

/// Answers questions about the valid rows of one model.
pub struct Checker(Completer<Batsat>);

impl Checker {
    /// A checker under all of the model's constraints.
    pub fn new(model: &Model) -> Self {
        Self(Completer::new(model, model.constraints()))
    }

    /// Whether some valid row holds `tuple`.
    pub fn allows(&mut self, tuple: &[Cell]) -> Result<bool, TooHard> {
        Ok(matches!(self.0.complete(tuple)?, Completion::Row(_)))
    }

    /// Of the valid rows that hold `tuple`, the one with the earliest values.
    pub fn first_row(&mut self, tuple: &[Cell]) -> Result<Option<Row>, TooHard> {
        let Completion::Row(mut row) = self.0.complete(tuple)? else {
            return Ok(None);
        };
        let mut settled = tuple.to_vec();
        for parameter in 0..row.len() {
            if tuple.iter().any(|cell| cell.parameter == parameter) {
                continue;
            }
            for value in 0..row[parameter] {
                let cells = [&settled[..], &[Cell { parameter, value }]].concat();
                if let Completion::Row(earlier) = self.0.complete(&cells)? {
                    row = earlier;
                    break;
                }
            }
            let value = row[parameter];
            settled.push(Cell { parameter, value });
        }
        Ok(Some(row))
    }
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
