//! Values for the cells that are still open.

use super::problem::{Context, Problem};
use super::sets::Sets;
use super::table::Table;
use crate::solver::TooHard;

/// Sets each open cell of a row, in a random order, to the feasible value that gets most tuples of
/// `sets` done. Without sets, or with weights and no required tuple to gain, the value is drawn.
pub(super) fn complete_row(
    table: &mut Table,
    row: usize,
    mut sets: Option<&mut Sets>,
    problem: &Problem,
    context: &mut Context,
) -> Result<(), TooHard> {
    let (set, mut open, mut parameter) = (&*table.rows[row].set, Vec::new(), 0);
    while parameter < set.len() {
        if !set[parameter] {
            open.push(parameter);
        }
        parameter += 1;
    }
    let count = open.len();
    context.random.pick(&mut open, count);
    for parameter in open {
        let values = &problem.reachable[parameter][..];
        let mut merits = match &sets {
            Some(sets) => sets.gains(&table.rows[row], parameter, &mut context.oracle.steps),
            None => Box::default(),
        };
        let mut value = context.random.below(values.len());
        let needed =
            sets.as_ref().is_some_and(|sets| sets.required) && merits.iter().any(|&gain| gain > 0);
        let weights = &*problem.weights[parameter];
        if !weights.is_empty() && !needed {
            (value, merits) = (context.random.weighted(weights), weights.into());
        } else if !merits.is_empty() {
            value = greatest(&merits, value);
        }
        while !table.extend(row, &[values[value]], &mut context.oracle)? {
            if merits.is_empty() {
                value = (value + 1) % values.len();
            } else {
                merits[value] = REFUSED;
                value = greatest(&merits, value);
            }
        }
        if let Some(sets) = &mut sets {
            sets.strike_cell(&table.rows[row], parameter);
        }
    }
    Ok(())
}

const REFUSED: u64 = u64::MAX;

/// The place of the greatest merit that isn't [`REFUSED`], the first such going round from `start`.
fn greatest(merits: &[u64], start: usize) -> usize {
    let (mut best, mut place) = (start, start);
    loop {
        place = if place + 1 == merits.len() {
            0
        } else {
            place + 1
        };
        if place == start {
            break;
        } else if merits[best] == REFUSED
            || merits[place] > merits[best] && merits[place] != REFUSED
        {
            best = place;
        }
    }
    best
}

/// Sets every open cell at random.
pub(super) fn draw(
    table: &mut Table,
    problem: &Problem,
    context: &mut Context,
) -> Result<(), TooHard> {
    (0..table.rows.len()).try_for_each(|row| complete_row(table, row, None, problem, context))
}

/// Rows times sets of parameters that [`spend`] looks at.
const LOOKS: usize = 100_000;

/// Spends the open cells on tuples one longer than were asked for.
pub(super) fn spend(
    table: &mut Table,
    problem: &Problem,
    context: &mut Context,
) -> Result<(), TooHard> {
    if table
        .blocks
        .iter()
        .all(|block| block.open.iter().all(|&rows| rows == 0))
    {
        return Ok(());
    }
    let (whole, most) = (
        std::slice::from_ref(problem.whole()),
        LOOKS / table.rows.len(),
    );
    let mut sets = Sets::new(
        whole,
        1,
        Some(most),
        &problem.reachable,
        &mut context.random,
    );
    for row in &table.rows {
        sets.strike_row(row);
    }
    for row in 0..table.rows.len() {
        complete_row(table, row, Some(&mut sets), problem, context)?;
    }
    Ok(())
}
