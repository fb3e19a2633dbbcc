//! T-Tuple Reallocation (Balera and Santiago, 2016, section 2).
//!
//! The set of parameters with most missing tuples moves them into rows. A row's goal is that every
//! tuple which the move completes is new, among the sets that still lack any. A tuple that meets no
//! row's goal marks its set and ends its turn. In a marked set, the goal is lowered until some row
//! meets it.

use super::GenerateError;
use super::problem::{Context, Problem};
use super::sets::{LOOK, Sets};
use super::table::{BLOCK, Table, take_lowest};
use crate::oracle::{Literal, Oracle};
use crate::solver::TooHard;

/// Extends the table until it holds every valid tuple.
pub(super) fn cover(
    problem: &Problem,
    table: &mut Table,
    context: &mut Context,
) -> Result<(), GenerateError> {
    let mut sets = Sets::required(problem, table, context)?;
    let oracle = &mut context.oracle;
    let mut marked = vec![false; sets.count()];
    while let Some(set) = sets.neediest() {
        for number in sets.numbers(set) {
            if sets.done[number] {
                continue;
            }
            let tuple = sets.tuple(set, number);
            let allowed = if marked[set] { usize::MAX } else { 0 };
            let row = match closest_to_goal(&tuple, allowed, &sets, table, oracle)? {
                Some(row) => row,
                None if marked[set] => {
                    table.push(oracle.blank())?;
                    table.rows.len() - 1
                }
                None => {
                    marked[set] = true;
                    break;
                }
            };
            for literal in tuple {
                let parameter = table.literals.parameter[literal];
                if !table.rows[row].set[parameter] {
                    table.extend(row, &[literal], oracle)?;
                    oracle.steps += 3 * sets.having(parameter).len() as u64;
                    sets.strike_cell(&table.rows[row], parameter);
                }
            }
        }
    }
    Ok(())
}

/// The first row with room for `tuple` that misses its goal by least, and by at most `allowed`.
fn closest_to_goal(
    tuple: &[Literal],
    mut allowed: usize,
    sets: &Sets,
    table: &Table,
    oracle: &mut Oracle,
) -> Result<Option<usize>, TooHard> {
    let (mut closest, mut draft) = (None, oracle.blank());
    oracle.spend(LOOK * (20 + table.blocks.len() as u64))?;
    for (index, block) in table.blocks.iter().enumerate() {
        let (mut rows, _) = block.room_for(tuple, &table.literals);
        'rows: while rows != 0 {
            let row = index * BLOCK + take_lowest(&mut rows);
            draft.cells.copy_from_slice(&table.rows[row].cells);
            draft.set.copy_from_slice(&table.rows[row].set);
            oracle.steps += 5 * LOOK;
            let mut shortfall = 0;
            for &literal in tuple {
                let parameter = table.literals.parameter[literal];
                if draft.set[parameter] {
                    continue;
                }
                if !oracle.extend(&mut draft, &[literal])? {
                    continue 'rows;
                }
                shortfall +=
                    sets.repeats(&draft, parameter, allowed - shortfall, &mut oracle.steps);
                if shortfall > allowed {
                    continue 'rows;
                }
            }
            if shortfall == 0 {
                return Ok(Some(row));
            }
            (closest, allowed) = (Some(row), shortfall - 1);
        }
    }
    Ok(closest)
}
