//! One row at a time (AETG: Cohen, Dalal, Fredman and Patton, 1997), in the variant of Wu, Nie,
//! Petke, Jia and Harman, 2020: a row takes its parameters in a random order, and each the feasible
//! value that covers most new tuples. It starts from one missing tuple, so that it never covers
//! nothing.

use super::problem::{Context, Problem};
use super::sets::Sets;
use super::table::Table;
use super::{GenerateError, fill};

/// Extends the table until it holds every valid tuple.
pub(super) fn cover(
    problem: &Problem,
    table: &mut Table,
    context: &mut Context,
) -> Result<(), GenerateError> {
    let mut sets = Sets::required(problem, table, context)?;
    for row in 0..table.rows.len() {
        fill::complete_row(table, row, Some(&mut sets), problem, context)?;
    }
    while let Some(set) = sets.neediest() {
        context.oracle.spend(2 * sets.numbers(set).len() as u64)?;
        let missing: Vec<usize> = sets.numbers(set).filter(|&n| !sets.done[n]).collect();
        let number = missing[context.random.below(missing.len())];
        table.push_tuple(&sets.tuple(set, number), &mut context.oracle)?;
        let row = table.rows.len() - 1;
        sets.strike_row(&table.rows[row]);
        fill::complete_row(table, row, Some(&mut sets), problem, context)?;
    }
    Ok(())
}
