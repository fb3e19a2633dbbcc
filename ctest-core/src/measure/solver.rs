//! The second SAT solver, which checks the generator's.

use std::cell::Cell;
use std::io;
use std::rc::Rc;

use varisat::{ExtendFormula, Lit, ProofFormat};

use crate::solver::{Literal, Solver, TooHard};

/// The bytes of proof that one solver may write, beyond an allowance for each question. It is
/// several times the work that the generator's solver gets, so that its models can be measured.
const PROOF_BYTES: usize = 20_000_000;
const BYTES_PER_QUESTION: usize = 10_000;

/// Each answer also names and assigns the variables.
const BYTES_PER_VARIABLE: usize = 16;

/// A byte of proof takes about as long as evaluating this many nodes.
const STEPS_PER_BYTE: u64 = 30;

pub(super) struct Varisat {
    solver: varisat::Solver<'static>,
    budget: Budget,
    variables: usize,
    steps: u64,
}

/// Counts the bytes of a proof. Varisat has no limit of its own, but stops when it can't write.
#[derive(Clone, Default)]
struct Budget(Rc<Cell<usize>>);

impl Budget {
    fn is_spent(&self) -> bool {
        self.0.get() > PROOF_BYTES
    }
}

impl io::Write for Budget {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(|spent| spent + bytes.len());
        match self.is_spent() {
            true => Err(io::Error::other(TooHard)),
            false => Ok(bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Default for Varisat {
    fn default() -> Self {
        let (mut solver, budget) = (varisat::Solver::new(), Budget::default());
        solver.write_proof(budget.clone(), ProofFormat::Varisat);
        Self {
            solver,
            budget,
            variables: 0,
            steps: 0,
        }
    }
}

impl Varisat {
    /// Its work since the last call, in [steps](crate::limits::MEASURE_STEPS).
    pub fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.steps)
    }

    fn convert(&mut self, literals: &[Literal]) -> Vec<Lit> {
        let convert = |&literal: &Literal| {
            self.variables = self.variables.max(literal.unsigned_abs() as usize);
            Lit::from_dimacs(literal as isize)
        };
        literals.iter().map(convert).collect()
    }
}

impl Solver for Varisat {
    fn add_clause(&mut self, clause: &[Literal]) {
        let clause = self.convert(clause);
        self.solver.add_clause(&clause);
    }

    fn solve(&mut self, assumptions: &[Literal]) -> Result<bool, TooHard> {
        // Once it has been stopped, it would panic.
        if self.budget.is_spent() {
            return Err(TooHard);
        }
        let allowance = BYTES_PER_QUESTION + BYTES_PER_VARIABLE * self.variables;
        (self.budget.0).update(|spent| spent.saturating_sub(allowance));
        let assumptions = self.convert(assumptions);
        let before = self.budget.0.get();
        self.solver.assume(&assumptions);
        let answer = self.solver.solve();
        self.steps += (self.budget.0.get() - before) as u64 * STEPS_PER_BYTE;
        answer.map_err(|_| TooHard)
    }

    fn assignment(&self) -> Vec<bool> {
        let mut truths = vec![false; self.variables];
        for lit in self.solver.model().unwrap_or_default() {
            truths[lit.index()] = lit.is_positive();
        }
        truths
    }

    fn failed_assumptions(&self) -> Vec<Literal> {
        let core = self.solver.failed_core().unwrap_or_default();
        core.iter().map(|lit| lit.to_dimacs() as Literal).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_past_the_budget_is_refused_and_so_is_the_next() {
        let (mut solver, holes) = (Varisat::default(), 15);
        for pigeon in 0..=holes {
            let sits = |pigeon, hole| pigeon * holes + hole;
            solver.add_clause(&Vec::from_iter((1..=holes).map(|hole| sits(pigeon, hole))));
            for (other, hole) in (0..pigeon).flat_map(|o| (1..=holes).map(move |h| (o, h))) {
                solver.add_clause(&[-sits(pigeon, hole), -sits(other, hole)]);
            }
        }
        // The whole budget would take an unoptimised build long to spend.
        solver.budget.0.set(PROOF_BYTES - 100_000);
        assert_eq!(solver.solve(&[]), Err(TooHard));
        assert_eq!(solver.solve(&[1]), Err(TooHard));
    }
}
