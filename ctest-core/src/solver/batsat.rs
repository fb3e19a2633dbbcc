//! The light solver that users compile. Measurement has another, which checks it.

use batsat::{ClauseKind, Lit, SolverInterface, lbool};

use super::{Literal, Solver, TooHard};

/// The size of all the clauses that one solver may learn, beyond an allowance for each question.
/// Counts, so that a model is refused on every machine or on none.
const LEARNT_LITERALS: u64 = 1_000_000;
const LEARNT_PER_QUESTION: u64 = 500;

/// The steps that setting a variable, learning a literal and reading a variable count as.
const PROPAGATION: u64 = 80;
const LEARNT_LITERAL: u64 = 150;
const VARIABLE: u64 = 10;

/// Stops the solver for good once it has learnt too much, and for a look at its steps after a number
/// of conflicts, since it tells of other work only in between.
#[derive(Default)]
struct Budget {
    conflicts_left: u64,
    learnt_literals: u64,
    /// Those that no longer count against it.
    forgiven: u64,
}

impl Budget {
    fn is_spent(&self) -> bool {
        self.learnt_literals > self.forgiven + LEARNT_LITERALS
    }
}

impl batsat::Callbacks for Budget {
    fn on_new_clause(&mut self, clause: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.learnt_literals += clause.len() as u64;
            self.conflicts_left = self.conflicts_left.saturating_sub(1);
        }
    }

    fn stop(&self) -> bool {
        self.conflicts_left == 0 || self.is_spent()
    }
}

/// Decides feasibility while generating.
#[derive(Default)]
pub(crate) struct Batsat {
    solver: batsat::Solver<Budget>,
    variables_read: u64,
    max_steps: Option<u64>,
}

impl Batsat {
    /// From now on, gives up after so many more steps. With that to bound the total, what it has
    /// learnt so far no longer counts.
    pub(crate) fn allow(&mut self, steps: u64) {
        let budget = self.solver.cb_mut();
        budget.forgiven = budget.learnt_literals;
        self.max_steps = Some(self.steps().saturating_add(steps));
    }

    /// The [steps](crate::limits::STEPS) that it has taken so far.
    pub(crate) fn steps(&self) -> u64 {
        self.solver.num_propagations() * PROPAGATION
            + self.solver.cb().learnt_literals * LEARNT_LITERAL
            + self.variables_read * VARIABLE
    }

    fn convert(&mut self, literals: &[Literal]) -> Vec<Lit> {
        let convert = |&literal: &Literal| {
            Lit::new(
                self.solver.var_of_int(literal.unsigned_abs() - 1),
                literal > 0,
            )
        };
        literals.iter().map(convert).collect()
    }
}

impl Solver for Batsat {
    fn add_clause(&mut self, clause: &[Literal]) {
        let mut clause = self.convert(clause);
        self.solver.add_clause_reuse(&mut clause);
    }

    fn solve(&mut self, assumptions: &[Literal]) -> Result<bool, TooHard> {
        let assumptions = self.convert(assumptions);
        let variables = u64::from(self.solver.num_vars()) + 1;
        let budget = self.solver.cb_mut();
        budget.forgiven = (budget.forgiven + LEARNT_PER_QUESTION).min(budget.learnt_literals);
        while !self.solver.cb().is_spent()
            && let Some(left) = self.max_steps.unwrap_or(u64::MAX).checked_sub(self.steps())
        {
            // At worst, each conflict sets every variable and learns a clause of them all.
            let conflicts = left / (variables * (PROPAGATION + LEARNT_LITERAL));
            self.solver.cb_mut().conflicts_left = conflicts.max(20);
            let answer = self.solver.solve_limited(&assumptions);
            if answer != lbool::UNDEF {
                self.variables_read += variables;
                return Ok(answer == lbool::TRUE);
            }
        }
        Err(TooHard)
    }

    fn assignment(&self) -> Vec<bool> {
        let truths = self.solver.get_model().iter();
        truths.map(|&truth| truth == lbool::TRUE).collect()
    }

    fn failed_assumptions(&self) -> Vec<Literal> {
        // The core is a clause: it holds the negation of each assumption at fault.
        let negate = |lit: &Lit| (lit.var().idx() as Literal + 1) * if lit.sign() { -1 } else { 1 };
        self.solver.unsat_core().iter().map(negate).collect()
    }
}
