//! Every valid combination of some parameters, by a walk that enters only feasible branches.

use super::GenerateError;
use super::problem::Problem;
use super::space::Space;
use super::table::Table;
use crate::oracle::{Draft, Literal, Oracle};
use crate::solver::TooHard;

/// Makes the table hold each valid combination of the first `t` columns of a space. Where those
/// are all of its columns, they come in the order of the model, the last varying fastest.
pub(super) fn cover(
    space: &Space,
    problem: &Problem,
    table: &mut Table,
    oracle: &mut Oracle,
) -> Result<(), GenerateError> {
    let mut parameters = space.parameters[..space.t].to_vec();
    if space.t == space.columns() {
        parameters.sort_unstable();
    }
    // Rows that this walk adds differ from each later combination, so only older ones can take it.
    let older = table.rows.len();
    let mut walk = Walk::new(parameters, oracle);
    while walk.advance(problem, oracle)? {
        if older == 0 || !table.place_among(older, &walk.tuple, oracle)? {
            table.push(walk.draft.clone())?;
        }
    }
    Ok(())
}

/// Refuses a space whose first `t` columns have more than `limit` valid combinations, as each needs
/// a row of its own. A strategy would take seconds to find that out.
pub(super) fn check_rows(
    space: &Space,
    limit: usize,
    problem: &Problem,
    oracle: &mut Oracle,
) -> Result<(), GenerateError> {
    let mut most = 1_usize;
    for column in 0..space.t {
        most = most.saturating_mul(space.size(column));
    }
    if most <= limit {
        return Ok(());
    }
    let mut walk = Walk::new(space.parameters[..space.t].to_vec(), oracle);
    for _ in 0..=limit {
        if !walk.advance(problem, oracle)? {
            return Ok(());
        }
    }
    let rows = limit as u128 + 1;
    Err(GenerateError::TooManyRows { rows, limit })
}

/// A place among the valid combinations of some parameters.
pub(super) struct Walk {
    /// The combination that it has reached.
    pub(super) tuple: Box<[Literal]>,
    parameters: Box<[usize]>,
    draft: Draft,
    tried: Box<[usize]>,
    depth: usize,
}

impl Walk {
    pub(super) fn new(parameters: Vec<usize>, oracle: &Oracle) -> Self {
        Self {
            tuple: vec![0; parameters.len()].into(),
            tried: vec![0; parameters.len()].into(),
            parameters: parameters.into(),
            draft: oracle.blank(),
            depth: 0,
        }
    }

    /// Steps to the next combination, if there is one.
    pub(super) fn advance(
        &mut self,
        problem: &Problem,
        oracle: &mut Oracle,
    ) -> Result<bool, TooHard> {
        loop {
            let depth = self.depth;
            let parameter = self.parameters[depth];
            let values = &problem.reachable[parameter][..];
            self.draft.set[parameter] = false;
            if self.tried[depth] == values.len() {
                if depth == 0 {
                    return Ok(false);
                }
                self.tried[depth] = 0;
                self.depth -= 1;
                continue;
            }
            self.tuple[depth] = values[self.tried[depth]];
            self.tried[depth] += 1;
            if oracle.extend(&mut self.draft, &[self.tuple[depth]])? {
                if depth + 1 == self.tuple.len() {
                    return Ok(true);
                }
                self.depth += 1;
            }
        }
    }
}
