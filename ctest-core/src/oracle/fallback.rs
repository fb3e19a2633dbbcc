//! For the questions that a short search leaves open.

use super::diagram::{Diagrams, Root};
use super::{Draft, Literals, compile};
use crate::Cell;
use crate::condition::Condition;
use crate::solver::{self, Batsat, Completer, Completion, TooHard};

pub(super) enum Fallback {
    /// All constraints of a part in one diagram. It stays small for sums and orderings, on which
    /// solvers do worst.
    Diagram(Diagrams, Root),
    Solver(Box<Completer<Batsat>>),
}

impl Fallback {
    pub(super) fn new(
        conditions: &[&Condition],
        literals: &Literals,
        steps: &mut u64,
        max_steps: u64,
    ) -> Result<Self, TooHard> {
        if let Some((diagrams, root)) = compile::together(conditions, literals, steps) {
            return Ok(Self::Diagram(diagrams, root));
        }
        for condition in conditions {
            *steps += solver::encoding_steps(condition);
        }
        if *steps > max_steps {
            return Err(TooHard);
        }
        let sizes = (0..literals.parameters()).map(|parameter| literals.of(parameter).len());
        Ok(Self::Solver(
            Completer::under(sizes.collect(), conditions).into(),
        ))
    }

    /// The branches that a search should try before it turns to this fallback, or makes one.
    pub(super) fn patience(fallback: Option<&Self>) -> usize {
        match fallback {
            None => 2_000,
            Some(Self::Diagram(..)) => 4,
            Some(Self::Solver(_)) => 200,
        }
    }

    /// Changes the open cells of a draft so that its part, `members`, is valid, if that can be done.
    pub(super) fn complete(
        &mut self,
        members: &[usize],
        draft: &mut Draft,
        literals: &Literals,
        steps: &mut u64,
        max_steps: u64,
    ) -> Result<bool, TooHard> {
        match self {
            Self::Diagram(diagrams, root) => {
                let Some(changes) = diagrams.remedy(*root, draft, literals, steps) else {
                    return Ok(false);
                };
                for &literal in changes {
                    draft.cells[literals.parameter[literal]] = literal;
                }
            }
            Self::Solver(completer) => {
                let mut set = Vec::new();
                for &parameter in members.iter().filter(|&&member| draft.set[member]) {
                    let value = draft.cells[parameter] - literals.first[parameter];
                    set.push(Cell { parameter, value });
                }
                let before = completer.solver.steps();
                completer.solver.allow(max_steps.saturating_sub(*steps));
                let completion = completer.complete(&set);
                *steps += completer.solver.steps() - before + 10 * draft.cells.len() as u64;
                let Completion::Row(row) = completion? else {
                    return Ok(false);
                };
                for &parameter in members {
                    draft.cells[parameter] = literals.first[parameter] + row[parameter];
                }
            }
        }
        Ok(true)
    }
}
