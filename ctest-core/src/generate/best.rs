//! The smallest suite that can be found in a given time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::problem::{Context, Problem};
use super::{GenerateError, Options, bound, construct, finish, search};
use crate::{Model, Row};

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
    /// A suite to improve on. Its invalid rows are dropped and what it lacks is added.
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
/// reached, so the rows differ from run to run. [`Options::effort`] is ignored.
pub fn best(model: &Model, options: &Options, search: Search) -> Result<Vec<Row>, GenerateError> {
    let started = Instant::now();
    let context = &mut Context::new(model, options.seed)?;
    let problem = &Problem::new(options, &mut context.oracle)?;
    let mut table = construct(problem, options, context)?;
    if search::applies(problem, &table) {
        let bound = bound::lower_bound(problem, &table);
        let mut local = search::Search::new(problem, table, context)?;
        while local.run(bound, 1_000_000, context)?
            && started.elapsed() < search.time
            && !search.stop.load(Ordering::Relaxed)
        {}
        table = local.best()?;
        (search.progress)(table.rows.len(), bound);
    }
    finish(table, problem, options, context)
}
