//! The threads of a search, and the best suite that they share.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::super::problem::{Context, Problem};
use super::super::search::Shrinker;
use super::super::table::Table;
use super::super::{GenerateError, Options, Strategy, algebra, ipog};
use super::Search;
use super::family::Family;

/// Work between two looks at the clock: a millisecond or two.
const SLICE: u64 = 500_000;

/// Work for finding the free cells of a suite.
const OPENING: u64 = 10_000_000;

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

pub(super) struct Worker<'a, 'm> {
    race: &'a Race<'a>,
    context: &'a mut Context<'m>,
    progress: &'a dyn Fn(usize, usize),
    reported: usize,
}

impl<'a, 'm> Worker<'a, 'm> {
    pub(super) fn new(
        race: &'a Race,
        context: &'a mut Context<'m>,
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
        if options.strategy == Strategy::Auto
            && index.is_multiple_of(2)
            && let Some(family) =
                Family::new(&race.problem.spaces[0], rows, &mut self.context.random)
        {
            self.shrink(first, race.time / 10)?;
            for array in self.search_families(family) {
                let mut table = Table::new(options, &mut self.context.oracle)?;
                if !race.is_over()
                    && algebra::lay(
                        &array,
                        &race.problem.spaces[0],
                        &mut table,
                        &mut self.context.oracle,
                    )
                    .is_ok()
                    && ipog::cover(race.problem, &mut table, self.context).is_ok()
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

    /// The array of the smallest perfect family that turns up, and that of the best attempt at a
    /// layer less.
    fn search_families(&mut self, mut family: Family) -> Vec<algebra::Array> {
        let (race, started) = (self.race, Instant::now());
        let (mut perfect, mut closest) = (None, None);
        let (mut fewest, mut improved) = (usize::MAX, started);
        while !race.is_over()
            && started.elapsed() < race.time / 2
            && improved.elapsed() < race.time / 4
        {
            if family.flaws() < fewest {
                (fewest, improved, closest) =
                    (family.flaws(), Instant::now(), Some(family.layers()));
            }
            if fewest > 0 {
                family.advance(&mut self.context.random);
                continue;
            }
            (perfect, fewest) = (closest.take(), usize::MAX);
            if !family.drop_layer() {
                break;
            }
        }
        let found = perfect.into_iter().chain(closest);
        found.map(|layers| family.array(&layers)).collect()
    }

    /// Searches from `table` for a while, and hands in the result. Returns whether it could go on.
    fn shrink(&mut self, table: Table, time: Duration) -> Result<bool, GenerateError> {
        let (race, started) = (self.race, Instant::now());
        let mut shrinker = Shrinker::new(race.problem, table, self.context)?;
        let mut alive = true;
        while alive && !race.is_over() && started.elapsed() < time {
            alive = shrinker.run(race.bound, SLICE, self.context)?;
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
