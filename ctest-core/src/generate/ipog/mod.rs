//! In-parameter-order generation (IPOG-F: Forbes, Lawrence, Lei, Kacker and Kuhn, 2008).
//!
//! Columns are added one at a time. Existing rows take the new column's values greedily, the best
//! row and value first; tuples that are still missing then go into open cells or new rows.

mod growth;

use std::ops::Range;

use super::problem::{Context, Problem};
use super::space::Space;
use super::table::Table;
use super::{GenerateError, exhaustive};
use growth::Growth;

/// Extends the table until it holds every valid tuple.
pub(super) fn cover(
    problem: &Problem,
    table: &mut Table,
    context: &mut Context,
) -> Result<(), GenerateError> {
    cover_columns(0..usize::MAX, problem, table, context)
}

/// Like [`cover`], for the tuples that end in some columns of each space. The table holds those
/// that end earlier.
pub(super) fn cover_columns(
    columns: Range<usize>,
    problem: &Problem,
    table: &mut Table,
    context: &mut Context,
) -> Result<(), GenerateError> {
    for space in &problem.spaces {
        let columns = columns.start..columns.end.min(space.columns());
        cover_space(space, columns, problem, table, context)?;
    }
    Ok(())
}

fn cover_space(
    space: &Space,
    columns: Range<usize>,
    problem: &Problem,
    table: &mut Table,
    context: &mut Context,
) -> Result<(), GenerateError> {
    let oracle = &mut context.oracle;
    if columns.start == 0 {
        exhaustive::cover(space, problem, table, oracle)?;
    }
    let columns = columns.start.max(space.t)..columns.end;
    if columns.is_empty() {
        return Ok(());
    }
    if space.t == 1 {
        let mut literals =
            space.literal[space.first[columns.start]..space.first[columns.end]].iter();
        return literals.try_for_each(|&literal| table.place(&[literal], oracle));
    }
    let mut growth = Growth::new(space, columns.end, oracle)?;
    for column in columns {
        growth.start(column, table);
        growth.widen(table, context)?;
        growth.lengthen(table, &mut context.oracle)?;
    }
    Ok(())
}
