//! Finds the fewest constraints that rule something out.

use super::Checker;
use crate::solver::{self, Batsat, Completer, Literal, Solver, TooHard};
use crate::{Cell, Model, limits};

/// The [steps](limits::STEPS) spent on making a conflict smaller.
const STEPS: u64 = 60_000_000;

/// Solver calls spent on finding a set smaller than one that is already minimal.
const TRIES: usize = 500;

/// The indexes of the fewest constraints that together forbid `tuple`, or `None` if some valid row
/// holds it. For the empty tuple, these are constraints that contradict each other.
///
/// Where the search runs out of steps, which takes many constraints or hard ones, the set still
/// forbids the tuple, but a smaller one may too.
///
/// # Panics
/// If the model lacks a cell of `tuple`.
pub fn smallest_conflict(model: &Model, tuple: &[Cell]) -> Result<Option<Vec<usize>>, TooHard> {
    let is_known = |cell: &Cell| cell.value < model.size(cell.parameter);
    assert!(tuple.iter().all(is_known), "the model lacks a value");
    if Checker::within(model, limits::QUESTION_STEPS).allows(tuple)? {
        return Ok(None);
    }
    let constraints = model.constraints();
    let mut conflict = Vec::from_iter(0..constraints.len());
    let encoding = constraints
        .iter()
        .map(|c| solver::encoding_steps(&c.condition));
    if conflict.len() > 1 && encoding.sum::<u64>() <= 4 * STEPS {
        let mut completer = Completer::<Batsat>::new(model, []);
        let switches = constraints.iter().map(|c| completer.encode(c)).collect();
        let mut search = Search {
            model,
            tuple: completer.assumptions(tuple),
            completer,
            switches,
            tries: TRIES,
            steps: 0,
        };
        // What it had found when it gave up is a conflict too.
        let _ = search.shrink(&mut conflict);
    }
    Ok(Some(conflict))
}

struct Search<'a> {
    model: &'a Model,
    completer: Completer<Batsat>,
    tuple: Vec<Literal>,
    /// For each constraint, the literal that enforces it.
    switches: Vec<Literal>,
    tries: usize,
    /// Those taken beside the solver's.
    steps: u64,
}

impl Search<'_> {
    /// Makes `conflict` smaller, and keeps it a conflict all along.
    fn shrink(&mut self, conflict: &mut Vec<usize>) -> Result<(), TooHard> {
        self.completer.solver.allow(4 * STEPS);
        self.allows(conflict)?;
        self.completer.solver.allow(STEPS);
        let mut failed = Vec::new();
        for literal in self.completer.solver.failed_assumptions() {
            failed.push(place(literal));
        }
        failed.sort_unstable();
        conflict.retain(|&index| failed.binary_search(&place(self.switches[index])).is_ok());
        for left_out in (0..conflict.len()).rev() {
            let mut rest = conflict.clone();
            rest.remove(left_out);
            if !self.allows(&rest)? {
                *conflict = rest;
            }
        }
        for size in 1..conflict.len() {
            let mut smaller = Vec::new();
            if self.tries > 0 && self.extend(&mut smaller, size)? {
                smaller.sort_unstable();
                *conflict = smaller;
                break;
            }
        }
        Ok(())
    }

    fn allows(&mut self, constraints: &[usize]) -> Result<bool, TooHard> {
        if self.steps > STEPS {
            return Err(TooHard);
        }
        let mut assumptions = self.tuple.clone();
        assumptions.extend(constraints.iter().map(|&c| self.switches[c]));
        self.completer.solver.solve(&assumptions)
    }

    /// Grows `chosen` into a conflict of at most `size` constraints, if it can. Any row that
    /// `chosen` allows breaks one more constraint of that conflict, so only those are tried.
    fn extend(&mut self, chosen: &mut Vec<usize>, size: usize) -> Result<bool, TooHard> {
        if !self.allows(chosen)? {
            return Ok(true);
        } else if chosen.len() == size {
            return Ok(false);
        }
        let row = self.completer.row();
        for (index, constraint) in self.model.constraints().iter().enumerate() {
            self.steps += 10 + constraint.condition.nodes().len() as u64 * 4;
            if self.tries > 0 && !constraint.condition.holds(&row) {
                self.tries -= 1;
                chosen.push(index);
                if self.extend(chosen, size)? {
                    return Ok(true);
                }
                chosen.pop();
            }
        }
        Ok(false)
    }
}

/// A literal as a `usize`, whose sort the crate has already.
fn place(literal: Literal) -> usize {
    literal as usize
}
