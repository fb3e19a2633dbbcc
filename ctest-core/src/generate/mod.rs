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

mod aetg;
mod algebra;
mod auto;
#[cfg(feature = "best")]
mod best;
mod bound;
mod error;
mod exhaustive;
mod fill;
mod ipog;
mod options;
mod order;
mod problem;
pub mod sample;
mod search;
mod sets;
mod space;
mod spare;
mod table;
mod ttr;

#[cfg(feature = "best")]
pub use best::{Search, best};
pub use error::GenerateError;
pub use options::{Effort, Options, Strategy, UnknownStrategy};

use crate::{Model, Row};
use problem::{Context, Problem};
use table::Table;

/// Valid rows, no two alike. Unless the strategy [samples](Strategy::samples), they hold every valid
/// tuple of the strength asked for.
///
/// The rows depend only on how many values each parameter has, on which rows are valid, and on
/// the options; drawn ones also on which parameters the constraints tie together. A value that no
/// valid row can hold is left out.
pub fn generate(model: &Model, options: &Options) -> Result<Vec<Row>, GenerateError> {
    generate_after(&mut 0, model, options)
}

/// The same, for one of several suites whose `steps` count towards one limit.
pub(crate) fn generate_after(
    steps: &mut u64,
    model: &Model,
    options: &Options,
) -> Result<Vec<Row>, GenerateError> {
    let context = &mut Context::new(model, options)?;
    context.oracle.steps += *steps;
    let rows = match options.strategy.samples() {
        true => sample::suite(model, options, context),
        false => covering(options, context),
    };
    *steps = context.oracle.steps;
    match rows {
        Err(GenerateError::TooHard) if *steps > options.max_steps => {
            Err(GenerateError::TooManySteps {
                limit: options.max_steps,
            })
        }
        rows => rows,
    }
}

fn covering(options: &Options, context: &mut Context) -> Result<Vec<Row>, GenerateError> {
    let problem = &Problem::new(options, &mut context.oracle)?;
    let mut table = construct(problem, options, context)?;
    if options.effort == Effort::Default
        && options.strategy == Strategy::Auto
        && search::applies(problem, &table)
    {
        table = auto::shrink(table, problem, options, context)?;
    }
    finish(table, problem, options, context)
}

/// A table that holds the given rows and every valid tuple.
fn construct(
    problem: &Problem,
    options: &Options,
    context: &mut Context,
) -> Result<Table, GenerateError> {
    let mut table = Table::new(options, &mut context.oracle)?;
    if !problem.is_exhaustive() {
        for space in &problem.spaces {
            exhaustive::check_rows(space, table.max_rows, problem, &mut context.oracle)?;
        }
    }
    let highest = &problem.spaces[0];
    match options.strategy {
        _ if problem.is_exhaustive() => {
            exhaustive::cover(highest, problem, &mut table, &mut context.oracle)?
        }
        Strategy::Aetg => aetg::cover(problem, &mut table, context)?,
        Strategy::Ttr => ttr::cover(problem, &mut table, context)?,
        Strategy::Ipog => ipog::cover(problem, &mut table, context)?,
        _ => table = auto::construct(table, problem, context)?,
    }
    Ok(table)
}

/// The rows of a table that holds every valid tuple, completed and in order.
fn finish(
    mut table: Table,
    problem: &Problem,
    options: &Options,
    context: &mut Context,
) -> Result<Vec<Row>, GenerateError> {
    let mut order: Vec<usize> = if problem.is_exhaustive() {
        (0..table.rows.len()).collect()
    } else {
        fill::spend(&mut table, problem, context)?;
        order::order(&table, problem, &mut context.random)
    };
    if order.len() > table.max_rows {
        let (rows, limit) = (order.len() as u128, table.max_rows);
        return Err(GenerateError::TooManyRows { rows, limit });
    }
    if let Some(cases) = options.cases {
        check_cases(cases, order.len(), table.max_rows)?;
        let needed = table.rows.len();
        if cases > order.len() && !problem.is_exhaustive() {
            spare::add(cases - order.len(), &mut table, problem, context)?;
        }
        order.extend(needed..table.rows.len());
    }
    let row = |index: usize| table.literals.row(&table.rows[index].cells);
    Ok(order.into_iter().map(row).collect())
}

/// Refuses a number of cases that is too low for the rows that are needed, or past the limit.
fn check_cases(cases: usize, needed: usize, limit: usize) -> Result<(), GenerateError> {
    if cases < needed {
        Err(GenerateError::TooFewCases { cases, needed })
    } else if cases > limit {
        Err(GenerateError::TooManyCases { cases, limit })
    } else {
        Ok(())
    }
}
