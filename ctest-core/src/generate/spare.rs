//! Rows past those that the strength needs. Each starts from a missing tuple that is one longer
//! than was asked for, and greedily takes in as many more as it can. When none is missing, the
//! tuples grow by one again.

use super::problem::{Context, Problem};
use super::sample::Fresh;
use super::sets::Sets;
use super::table::Table;
use super::{GenerateError, fill};
use crate::limits;

/// Rows times sets of parameters that are looked at, and the sets that are whatever the rows.
const LOOKS: usize = 1_000_000;
const LEAST_SETS: usize = 50;

/// After so many infeasible tuples in a row, the remaining rows are drawn.
const MISSES: usize = 20_000;

/// Adds new rows to a table of whole ones, until there are `count` more or none is left.
pub(super) fn add(
    count: usize,
    table: &mut Table,
    problem: &Problem,
    context: &mut Context,
) -> Result<(), GenerateError> {
    let (whole, wanted) = (problem.whole(), table.rows.len() + count);
    let most = Some((LOOKS / wanted).max(LEAST_SETS));
    'lengths: for length in whole.t + 1..whole.columns().min(limits::STRENGTH + 2) {
        if table.rows.len() == wanted {
            return Ok(());
        }
        let (spaces, extra) = (std::slice::from_ref(whole), length - whole.t);
        let mut sets = Sets::new(spaces, extra, most, &problem.reachable, &mut context.random);
        for row in &table.rows {
            sets.strike_row(row);
        }
        while table.rows.len() < wanted
            && let Some(mut set) = sets.neediest()
        {
            let (row, mut misses) = (table.rows.len(), 0);
            while table.rows.len() == row && set < sets.count() {
                if misses == MISSES {
                    break 'lengths;
                } else if sets.lacks(set) {
                    let number = sets.take_missing(set, &mut context.random);
                    table.push_tuple(&sets.tuple(set, number), &mut context.oracle)?;
                    misses += 1;
                } else {
                    set += 1;
                }
            }
            if table.rows.len() > row {
                sets.strike_row(&table.rows[row]);
                fill::complete_row(table, row, Some(&mut sets), problem, context)?;
            }
        }
    }
    if table.rows.len() == wanted {
        return Ok(());
    }
    let mut fresh = Fresh::new(problem, context)?;
    for row in &table.rows {
        fresh.take(&row.cells);
    }
    while table.rows.len() < wanted
        && let Some(cells) = fresh.offer(problem, context)?
    {
        let cells = cells.to_vec();
        fresh.take(&cells);
        table.push_tuple(&cells, &mut context.oracle)?;
    }
    Ok(())
}
