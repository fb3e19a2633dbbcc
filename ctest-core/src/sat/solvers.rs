//! The light solver that users compile. Measurement has another, which checks it.

use batsat::{ClauseKind, Lit, SolverInterface, lbool};

use super::{Literal, Solver, TooHard};

/// The size of all the clauses that one solver may learn, beyond an allowance for each question.
/// Counts, so that a model is refused on every machine or on none.
const LEARNT_LITERALS: usize = 1_000_000;
const LEARNT_PER_QUESTION: usize = 500;

#[derive(Default)]
struct Budget {
    learnt_literals: usize,
}

impl batsat::Callbacks for Budget {
    fn on_new_clause(&mut self, clause: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.learnt_literals += clause.len();
        }
    }

    fn stop(&self) -> bool {
        self.learnt_literals > LEARNT_LITERALS
    }
}

/// Decides feasibility while generating.
#[derive(Default)]
pub(crate) struct Batsat(batsat::Solver<Budget>);

impl Batsat {
    fn convert(&mut self, literals: &[Literal]) -> Vec<Lit> {
        let convert = |&literal: &Literal| {
            Lit::new(self.0.var_of_int(literal.unsigned_abs() - 1), literal > 0)
        };
        literals.iter().map(convert).collect()
    }
}

impl Solver for Batsat {
    fn add_clause(&mut self, clause: &[Literal]) {
        let mut clause = self.convert(clause);
        self.0.add_clause_reuse(&mut clause);
    }

    fn solve(&mut self, assumptions: &[Literal]) -> Result<bool, TooHard> {
        let assumptions = self.convert(assumptions);
        let spent = &mut self.0.cb_mut().learnt_literals;
        *spent = spent.saturating_sub(LEARNT_PER_QUESTION);
        match self.0.solve_limited(&assumptions) {
            answer if answer == lbool::UNDEF => Err(TooHard),
            answer => Ok(answer == lbool::TRUE),
        }
    }

    fn assignment(&self) -> Vec<bool> {
        let truths = self.0.get_model().iter();
        truths.map(|&truth| truth == lbool::TRUE).collect()
    }

    fn failed_assumptions(&self) -> Vec<Literal> {
        // The core is a clause: it holds the negation of each assumption at fault.
        let negate = |lit: &Lit| (lit.var().idx() as Literal + 1) * if lit.sign() { -1 } else { 1 };
        self.0.unsat_core().iter().map(negate).collect()
    }
}
