//! Whether some valid row holds a tuple, and if none does, why.
//!
//! Constraints can forbid a tuple together that none forbids alone. Every answer is exact.

mod conflict;

use crate::oracle::{Literal, Oracle};
pub use crate::solver::TooHard;
use crate::{Cell, Model, Row, limits};
pub use conflict::smallest_conflict;

/// Answers questions about the valid rows of one model. No row holds a cell that the model lacks.
pub struct Checker {
    /// `None` if there is no valid row.
    oracle: Result<Option<Oracle>, TooHard>,
    sizes: Vec<usize>,
}

impl Checker {
    /// A checker under all of the model's constraints.
    pub fn new(model: &Model) -> Self {
        Self::within(model, limits::STEPS)
    }

    /// One that gives up once all its answers together have taken so many [steps](limits::STEPS).
    pub fn within(model: &Model, steps: u64) -> Self {
        Self {
            oracle: Oracle::new(model, steps),
            sizes: model.sizes(),
        }
    }

    /// Whether some valid row holds `tuple`.
    pub fn allows(&mut self, tuple: &[Cell]) -> Result<bool, TooHard> {
        match self.pose(tuple)? {
            Some((oracle, tuple)) => oracle.is_feasible(&tuple),
            None => Ok(false),
        }
    }

    /// Of the valid rows that hold `tuple`, the one with the earliest values.
    pub fn first_row(&mut self, tuple: &[Cell]) -> Result<Option<Row>, TooHard> {
        let Some((oracle, tuple)) = self.pose(tuple)? else {
            return Ok(None);
        };
        let mut draft = oracle.blank();
        if !oracle.extend(&mut draft, &tuple)? {
            return Ok(None);
        }
        for parameter in 0..draft.set.len() {
            let mut literal = oracle.literals.first[parameter];
            while !draft.set[parameter] {
                oracle.extend(&mut draft, &[literal])?;
                literal += 1;
            }
        }
        Ok(Some(oracle.literals.row(&draft.cells)))
    }

    /// The values that no valid row holds. If the constraints contradict each other, that is all.
    pub fn unreachable_values(&mut self) -> Result<Vec<Cell>, TooHard> {
        let mut unreachable = Vec::new();
        for parameter in 0..self.sizes.len() {
            for value in 0..self.sizes[parameter] {
                let cell = Cell { parameter, value };
                if !self.allows(&[cell])? {
                    unreachable.push(cell);
                }
            }
        }
        Ok(unreachable)
    }

    /// The oracle and the literals of `tuple`, unless it is plain that no valid row holds it.
    fn pose(&mut self, tuple: &[Cell]) -> Result<Option<(&mut Oracle, Vec<Literal>)>, TooHard> {
        let Some(oracle) = self.oracle.as_mut().map_err(|_| TooHard)? else {
            return Ok(None);
        };
        let mut literals = Vec::with_capacity(tuple.len());
        for cell in tuple {
            if cell.parameter >= self.sizes.len() || cell.value >= self.sizes[cell.parameter] {
                return Ok(None);
            }
            literals.push(oracle.literals.first[cell.parameter] + cell.value);
        }
        Ok(Some((oracle, literals)))
    }
}

/// [`Checker::unreachable_values`], for a model that has no other question.
pub fn unreachable_values(model: &Model) -> Result<Vec<Cell>, TooHard> {
    Checker::new(model).unreachable_values()
}
