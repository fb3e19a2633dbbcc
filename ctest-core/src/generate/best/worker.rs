//! The threads of a search, and the best suite that they share.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::super::problem::{Context, Problem};
use super::super::search::Shrinker;
use super::super::table::Table;
use super::super::{GenerateError, Options, Strategy, algebra};
use super::Search;
use algebra::Family;

/// Work between two looks at the clock: a millisecond or two.
const SLICE: u64 = 500_000;

/// Work for finding the free cells of a suite.
const OPENING: u64 = 10_000_000;

/// The most work for setting up a hash family.
const SET_UP: u64 = 500_000_000;

pub(super) struct Race<'a> {
    problem: &'a Problem,
    best: Mutex<Table>,
    /// The fewest rows that any thread has, though it may not have handed them in yet.
    fewest: AtomicUsize,
    bound: usize,
    started: Instant,
    time: Duration,
    stop: &'a AtomicBool,
}

impl<'a> Race<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        table: Table,
        bound: usize,
        started: Instant,
        search: &Search<'a>,
    ) -> Self {
        Self {
            problem,
            fewest: table.rows.len().into(),
            best: table.into(),
            bound,
            started,
            time: search.time,
            stop: search.stop,
        }
    }

    fn lock(&self) -> MutexGuard<'_, Table> {
        self.best.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn best(&self) -> Table {
        self.lock().clone()
    }

    fn is_over(&self) -> bool {
        self.stop.load(Relaxed)
            || self.fewest.load(Relaxed) <= self.bound
            || self.started.elapsed() >= self.time
    }
}

pub(super) struct Worker<'a> {
    race: &'a Race<'a>,
    context: &'a mut Context,
    progress: &'a dyn Fn(usize, usize),
    reported: usize,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        race: &'a Race,
        context: &'a mut Context,
        progress: &'a dyn Fn(usize, usize),
    ) -> Self {
        let reported = race.fewest.load(Relaxed);
        Self {
            race,
            context,
            progress,
            reported,
        }
    }

    /// Searches until the race is over. Every other thread tries hash families first.
    pub(super) fn run(mut self, options: &Options, index: usize) -> Result<(), GenerateError> {
        let race = self.race;
        let (first, rows) = (race.best(), race.fewest.load(Relaxed));
        let (space, random) = (&race.problem.spaces[0], &mut self.context.random);
        // Setting up can't be interrupted, so it must be brief beside the time allowed.
        let set_up = (race.time.as_nanos() / 20).min(SET_UP.into()) as u64;
        if options.strategy == Strategy::Auto
            && index.is_multiple_of(2)
            && let Some(family) = Family::new(space, rows, set_up, random)
        {
            self.shrink(first, race.time / 10)?;
            let (started, mut improved) = (Instant::now(), Instant::now());
            let found = family.search(&mut self.context.random, &mut |_, better| {
                improved = if better { Instant::now() } else { improved };
                !race.is_over()
                    && started.elapsed() < race.time / 2
                    && improved.elapsed() < race.time / 4
            });
            let given = Table::new(options, &mut self.context.oracle)?;
            for array in found.perfect.iter().chain(&found.closest) {
                if !race.is_over()
                    && let Some(table) = algebra::complete(
                        array,
                        &given,
                        usize::MAX,
                        usize::MAX,
                        race.problem,
                        self.context,
                    )?
                    && table.rows.len() < rows
                {
                    self.shrink(table, race.time / 20)?;
                }
            }
        }
        // Starting afresh from the best suite shares progress, and forgets stale weights.
        while !race.is_over() && self.shrink(race.best(), race.time / 3)? {}
        self.report(usize::MAX);
        Ok(())
    }

    /// Searches from `table` for a while, and hands in the result. Returns whether it could go on.
    fn shrink(&mut self, table: Table, time: Duration) -> Result<bool, GenerateError> {
        let (race, started) = (self.race, Instant::now());
        let mut shrinker = Shrinker::new(race.problem, table, self.context)?;
        let mut alive = true;
        while alive && !race.is_over() && started.elapsed() < time {
            // If the solver gives up on a move, what has been found still stands.
            alive = shrinker.run(race.bound, SLICE, self.context) == Ok(true);
            self.report(shrinker.rows());
        }
        let table = shrinker.finish(OPENING)?;
        let mut best = race.lock();
        if table.rows.len() <= best.rows.len() {
            *best = table;
        }
        Ok(alive)
    }

    fn report(&mut self, rows: usize) {
        let fewest = self.race.fewest.fetch_min(rows, Relaxed).min(rows);
        if fewest < self.reported {
            self.reported = fewest;
            (self.progress)(fewest, self.race.bound);
        }
    }
}
