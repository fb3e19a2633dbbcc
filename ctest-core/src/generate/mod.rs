//! Generates covering arrays: small suites of valid rows that hold every valid tuple.
//!
//! ```
//! use ctest_core::generate::{Options, generate};
//! use ctest_core::{Model, Parameter};
//!
//! let flag = |name| Parameter::new(name, ["off", "on"]);
//! let model = Model::new(["a", "b", "c", "d"].map(flag).into())?;
//! assert_eq!(generate(&model, &Options::new(2))?.len(), 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Macros run unoptimised, where iterators and indexing a `Vec` cost several calls each. That is
// why the hot loops in here are `while` loops over slices and boxed slices.

#[cfg(feature = "best")]
mod best;
mod bound;
mod error;
mod exhaustive;
mod ipog;
mod options;
mod problem;
mod search;
mod space;
mod table;

#[cfg(feature = "best")]
pub use best::{Search, best};
pub use error::GenerateError;
pub use options::{Effort, Options, Strategy, UnknownStrategy};

use crate::{Model, Row};
use problem::{Context, Problem};
use table::Table;

/// Valid rows, no two alike, that hold every valid tuple of the strength asked for.
///
/// The rows depend only on how many values each parameter has, on which rows are valid, and on
/// the options. A value that no valid row can hold is left out.
pub fn generate(model: &Model, options: &Options) -> Result<Vec<Row>, GenerateError> {
    let context = &mut Context::new(model, options.seed)?;
    let problem = &Problem::new(options, &mut context.oracle)?;
    let mut table = construct(problem, options, context)?;
    if options.effort == Effort::Default && search::applies(problem, &table) {
        let bound = bound::lower_bound(problem, &table);
        if table.rows.len() > bound {
            let mut search = search::Search::new(problem, table, context)?;
            let work = (problem.tuples * problem.tuples / 2).min(30_000_000);
            search.run(bound, work, context)?;
            table = search.best()?;
        }
    }
    finish(table, problem, options, context)
}

fn construct(
    problem: &Problem,
    options: &Options,
    context: &mut Context,
) -> Result<Table, GenerateError> {
    let mut table = Table::new(options, &mut context.oracle)?;
    if problem.is_exhaustive() {
        exhaustive::cover(&problem.spaces[0], problem, &mut table, &mut context.oracle)?;
    } else {
        for space in &problem.spaces {
            ipog::cover(space, problem, &mut table, context)?;
        }
    }
    Ok(table)
}

fn finish(
    mut table: Table,
    problem: &Problem,
    options: &Options,
    context: &mut Context,
) -> Result<Vec<Row>, GenerateError> {
    table.fill(problem, context)?;
    let mut rows = Vec::new();
    for (index, row) in table.rows.iter().enumerate() {
        let first = table.blocks.iter().enumerate().find_map(|(b, block)| {
            let holders = block.holders(&row.cells);
            (holders != 0).then(|| b * 64 + holders.trailing_zeros() as usize)
        });
        if first == Some(index) {
            rows.push(table.literals.row(&row.cells));
        }
    }
    if rows.len() > options.max_rows {
        let (rows, limit) = (rows.len() as u128, options.max_rows);
        return Err(GenerateError::TooManyRows { rows, limit });
    }
    Ok(rows)
}
