//! Every valid combination of some parameters, by a walk that enters only feasible branches.

use super::GenerateError;
use super::problem::Problem;
use super::space::Space;
use super::table::Table;
use crate::oracle::{Literal, Oracle};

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
    let mut draft = oracle.blank();
    let mut tuple: Vec<Literal> = vec![0; space.t];
    let (mut tried, mut depth) = (vec![0; space.t], 0);
    let (tried, tuple) = (&mut tried[..], &mut tuple[..]);
    loop {
        let parameter = parameters[depth];
        let values = &problem.reachable[parameter][..];
        draft.set[parameter] = false;
        if tried[depth] == values.len() {
            if depth == 0 {
                return Ok(());
            }
            tried[depth] = 0;
            depth -= 1;
            continue;
        }
        tuple[depth] = values[tried[depth]];
        tried[depth] += 1;
        if !oracle.extend(&mut draft, &[tuple[depth]])? {
            continue;
        }
        if depth + 1 < space.t {
            depth += 1;
        } else if older == 0 || !table.place_among(older, tuple, oracle)? {
            table.push(draft.clone())?;
        }
    }
}
