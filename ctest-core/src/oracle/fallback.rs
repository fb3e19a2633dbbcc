//! For the questions that a short search leaves open.

use super::diagram::{Diagrams, Root};
use super::{Draft, Literals, compile};
use crate::sat::{Batsat, Completer, Completion, TooHard};
use crate::{Cell, Model};

pub(super) enum Fallback {
    /// All constraints in one diagram. It stays small for sums and orderings, on which solvers do
    /// worst.
    Diagram(Diagrams, Root),
    Solver(Box<Completer<Batsat>>),
}

impl Fallback {
    pub(super) fn new(model: &Model, literals: &Literals) -> Self {
        let conditions: Vec<_> = model.constraints().iter().map(|c| &c.condition).collect();
        match compile::together(&conditions, literals) {
            Some((diagrams, root)) => Self::Diagram(diagrams, root),
            None => Self::Solver(Box::new(Completer::new(model, model.constraints()))),
        }
    }

    /// The branches that a search should try before it turns to this fallback, or makes one.
    pub(super) fn patience(fallback: Option<&Self>) -> usize {
        match fallback {
            None => 2_000,
            Some(Self::Diagram(..)) => 4,
            Some(Self::Solver(_)) => 200,
        }
    }

    /// Changes the open cells of a draft so that it is valid, if that can be done.
    pub(super) fn complete(
        &mut self,
        draft: &mut Draft,
        literals: &Literals,
    ) -> Result<bool, TooHard> {
        match self {
            Self::Diagram(diagrams, root) => {
                let Some(changes) = diagrams.remedy(*root, draft, literals) else {
                    return Ok(false);
                };
                for &literal in changes {
                    draft.cells[literals.parameter[literal]] = literal;
                }
            }
            Self::Solver(solver) => {
                let row = literals.row(&draft.cells);
                let set = Cell::of_row(&row).filter(|cell| draft.set[cell.parameter]);
                let Completion::Row(row) = solver.complete(&set.collect::<Vec<_>>())? else {
                    return Ok(false);
                };
                for (parameter, value) in row.into_iter().enumerate() {
                    draft.cells[parameter] = literals.first[parameter] + value;
                }
            }
        }
        Ok(true)
    }
}
