//! Finds what constraints rule out, and the fewest of them that do it.

use super::{Batsat, Completer, Completion, Literal, Solver, TooHard};
use crate::{Cell, Model};

/// Solver calls spent on finding a set smaller than one that is already minimal.
const SEARCH_STEPS: usize = 500;

/// The values that no valid row holds. If the constraints contradict each other, that is all.
pub fn unreachable_values(model: &Model) -> Result<Vec<Cell>, TooHard> {
    let mut completer = Completer::<Batsat>::new(model, model.constraints());
    let Completion::Row(mut row) = completer.complete(&[])? else {
        return Ok(cells(model).collect());
    };
    let mut speaking_of = vec![Vec::new(); row.len()];
    for constraint in model.constraints() {
        for parameter in constraint.condition.parameters() {
            speaking_of[parameter].push(&constraint.condition);
        }
    }
    let mut unreachable = Vec::new();
    for cell in cells(model) {
        // Most values fit into the last valid row, which spares the solver.
        let before = std::mem::replace(&mut row[cell.parameter], cell.value);
        if before == cell.value || speaking_of[cell.parameter].iter().all(|c| c.holds(&row)) {
            continue;
        }
        row[cell.parameter] = before;
        match completer.complete(&[cell])? {
            Completion::Row(found) => row = found,
            Completion::Conflict(_) => unreachable.push(cell),
        }
    }
    Ok(unreachable)
}

fn cells(model: &Model) -> impl Iterator<Item = Cell> {
    let values = |parameter| (0..model.size(parameter)).map(move |value| Cell { parameter, value });
    (0..model.parameters().len()).flat_map(values)
}

/// The indexes of the fewest constraints that together forbid `tuple`, or `None` if some valid row
/// holds it. For the empty tuple, these are constraints that contradict each other.
///
/// No constraint can be left out of the set. Where the search for a smaller one runs out of steps,
/// which takes many constraints, another set may be smaller.
pub fn smallest_conflict(model: &Model, tuple: &[Cell]) -> Result<Option<Vec<usize>>, TooHard> {
    let mut completer = Completer::<Batsat>::new(model, []);
    let constraints = model.constraints().iter();
    let switches = constraints.map(|c| completer.encode(c)).collect();
    let mut search = Search {
        model,
        tuple: completer.assumptions(tuple),
        completer,
        switches,
        steps: SEARCH_STEPS,
    };
    let mut conflict: Vec<usize> = (0..model.constraints().len()).collect();
    if search.allows(&conflict)? {
        return Ok(None);
    }
    let failed = search.completer.solver.failed_assumptions();
    conflict.retain(|&constraint| failed.contains(&search.switches[constraint]));
    for place in (0..conflict.len()).rev() {
        let left_out = conflict.remove(place);
        if search.allows(&conflict)? {
            conflict.insert(place, left_out);
        }
    }
    for size in 1..conflict.len() {
        let mut smaller = Vec::new();
        if search.extend(&mut smaller, size)? {
            smaller.sort_unstable();
            return Ok(Some(smaller));
        }
    }
    Ok(Some(conflict))
}

struct Search<'a> {
    model: &'a Model,
    completer: Completer<Batsat>,
    tuple: Vec<Literal>,
    /// For each constraint, the literal that enforces it.
    switches: Vec<Literal>,
    steps: usize,
}

impl Search<'_> {
    fn allows(&mut self, constraints: &[usize]) -> Result<bool, TooHard> {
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
        let row = self
            .completer
            .encoding
            .decode(&self.completer.solver.assignment());
        for (index, constraint) in self.model.constraints().iter().enumerate() {
            if self.steps > 0 && !constraint.condition.holds(&row) {
                self.steps -= 1;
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
