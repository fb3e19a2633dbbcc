//! Random testing and its adaptive forms: rows, and points for numeric ranges, that are drawn
//! instead of constructed.
//!
//! [`generate`](super::generate) gives a whole suite of such rows, `Source` gives cases one at a
//! time, and [`Points`] gives only the points.

mod draw;
mod fresh;
mod points;
#[cfg(feature = "stream")]
mod source;
mod spread;

pub(super) use fresh::Fresh;
pub use points::{Exclusion, Points, Shape};
#[cfg(feature = "stream")]
pub use source::{Case, Source};

use super::problem::{Context, Problem};
use super::table::Table;
use super::{GenerateError, Options, Strategy, fill};
use crate::{Model, Row, limits};
use spread::Spread;

/// How many candidates `art` compares for each choice.
const CANDIDATES: usize = 30;

/// The latest rows that a suite's next row keeps its distance from.
const HISTORY: usize = 1024;

/// The given rows, then drawn ones up to [`Options::cases`] or until none is left.
pub(super) fn suite(
    model: &Model,
    options: &Options,
    context: &mut Context,
) -> Result<Vec<Row>, GenerateError> {
    let cases = match options.cases {
        Some(cases) => cases,
        None => {
            let mut covering = options.clone();
            covering.strategy = Strategy::Auto;
            super::generate_after(&mut context.oracle.steps, model, &covering)?.len()
        }
    };
    let problem = &values_of(options, context)?;
    let mut table = Table::new(options, &mut context.oracle)?;
    fill::draw(&mut table, problem, context)?;
    let mut fresh = Fresh::new(problem, context)?;
    let mut spread = Spread::new(options, problem, context, HISTORY);
    let mut rows = Vec::new();
    for given in &table.rows {
        if fresh.take(&given.cells) {
            spread.remember(&given.cells);
            rows.push(table.literals.row(&given.cells));
        }
    }
    let limit = limits::SUITE_CELLS / model.parameters().len();
    super::check_cases(cases, rows.len().max(1), limit.min(options.max_rows))?;
    while rows.len() < cases
        && let Some(cells) = spread.next(&mut fresh, problem, context)?
    {
        rows.push(table.literals.row(cells));
    }
    Ok(rows)
}

/// The reachable values and their weights. Sampling lists no tuples, so no limit on them applies.
fn values_of(options: &Options, context: &mut Context) -> Result<Problem, GenerateError> {
    let mut single = Options::new(1);
    single.weights = options.weights.clone();
    Problem::new(&single, &mut context.oracle)
}
