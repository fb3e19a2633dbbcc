//! The smallest suite that can be found in a given time.

mod worker;

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::problem::{Context, Problem};
use super::table::Table;
use super::{GenerateError, Options, bound, construct, finish, ipog, search};
use crate::random::Random;
use crate::{Model, Row};
use worker::{Race, Worker};

/// How long [`best`] searches, and who hears of it.
pub struct Search<'a> {
    /// The time on the clock after which it stops. It always builds one complete suite first.
    pub time: Duration,
    /// How many threads search, the calling one among them.
    pub threads: usize,
    /// Once set, the search ends with the best suite so far.
    pub stop: &'a AtomicBool,
    /// Called on the calling thread with the rows of each smaller suite and a lower bound on them.
    pub progress: &'a dyn Fn(usize, usize),
    /// A suite to improve on, if it is no larger than a new one. Its invalid rows are dropped and
    /// what it lacks is added.
    pub start: Option<Vec<Row>>,
}

impl Search<'_> {
    /// A silent search on one thread that only the clock stops.
    pub fn new(time: Duration) -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self {
            time,
            threads: 1,
            stop: &NEVER,
            progress: &|_, _| {},
            start: None,
        }
    }
}

/// Like [`generate`](super::generate), but searches until the time is up or the lower bound is
/// reached, so the rows differ from run to run. [`Options::effort`] is ignored. A strategy that
/// samples has nothing to search for.
pub fn best(model: &Model, options: &Options, search: Search) -> Result<Vec<Row>, GenerateError> {
    if options.strategy.samples() {
        return super::generate(model, options);
    }
    let started = Instant::now();
    let context = &mut Context::new(model, options)?;
    let problem = &Problem::new(options, &mut context.oracle)?;
    let mut table = construct(problem, options, context)?;
    if problem.is_exhaustive() {
        return finish(table, problem, options, context);
    }
    if let Some(rows) = &search.start
        && let Ok(adopted) = adopt(rows, problem, options, context)
        && adopted.rows.len() <= table.rows.len()
    {
        table = adopted;
    }
    let bound = bound::lower_bound(problem, &table);
    (search.progress)(table.rows.len(), bound);
    if search::applies(problem, &table) && table.rows.len() > bound {
        // From here on, the clock is the limit.
        context.oracle.max_steps = u64::MAX;
        let race = &Race::new(problem, table, bound, started, &search);
        std::thread::scope(|scope| {
            for index in 1..search.threads {
                let seed = context.random.next();
                // A thread that can't start, or that fails, leaves the search to the others.
                let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                    let context = &mut Context::new(model, options)?;
                    (context.random, context.oracle.max_steps) = (Random::new(seed), u64::MAX);
                    Worker::new(race, context, &|_, _| {}).run(options, index)
                });
            }
            Worker::new(race, context, search.progress).run(options, 0)
        })?;
        table = race.best();
    }
    finish(table, problem, options, context)
}

/// A complete table made of the given rows and the valid ones of `rows`.
fn adopt(
    rows: &[Row],
    problem: &Problem,
    options: &Options,
    context: &mut Context,
) -> Result<Table, GenerateError> {
    let mut table = Table::new(options, &mut context.oracle)?;
    let given = table.rows.len();
    for row in rows {
        let cells: Vec<_> = row.iter().copied().map(Some).collect();
        if let Some(tuple) = table.tuple_of(&cells)
            && !table.place_among(given, &tuple, &mut context.oracle)?
        {
            table.push_tuple(&tuple, &mut context.oracle)?;
        }
    }
    ipog::cover(problem, &mut table, context)?;
    Ok(table)
}
