//! Shares the budget's time among the tests that failed, so that none can starve the others.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use anyhow::Result;
use ctest_core::Row;
use ctest_core::localise::Purpose;
use indicatif::ProgressBar;

use super::inquiry::Inquiry;
use super::{Budget, Ending, Findings, narrowing};
use crate::execute::{Outcome, Runner, Test, Verdict, in_parallel};
use crate::{interrupt, terminal};

/// A follow-up may take this many times as long as its test's slowest case, and at least
/// `PATIENCE`. With the whole time-out, one hang would use up the budget.
const SLOWER: u32 = 10;
const PATIENCE: Duration = Duration::from_secs(1);

/// A test that failed, with the verdicts on its cases and the place for its findings.
pub(super) type Failed<'a, 'b> = (&'a mut Test<'b>, &'a [Option<Verdict>], &'a mut Findings);

/// One test's inquiry, and what it has used.
struct Turn<'a> {
    test: &'a Test<'a>,
    inquiry: Inquiry<'a>,
    findings: &'a mut Findings,
    limit: Duration,
    spent: Duration,
}

pub(super) struct Schedule<'a> {
    pub(super) budget: &'a Budget,
    runner: &'a Runner<'a>,
    started: Instant,
    /// Shared by runs that may overlap, and held whole by one that must be alone.
    floor: RwLock<()>,
    bar: ProgressBar,
}

impl<'a> Schedule<'a> {
    /// Fills in the findings of each test.
    pub(super) fn run(budget: &'a Budget, runner: &'a Runner, tests: Vec<Failed>) -> Result<()> {
        let schedule = Self {
            budget,
            runner,
            started: Instant::now(),
            floor: RwLock::default(),
            bar: terminal::progress_bar("Localising", tests.len()),
        };
        let (to_narrow, listed): (Vec<_>, Vec<_>) =
            tests.into_iter().partition(|it| narrowing::applies(it.0));
        let turns = listed.into_iter().map(|(test, verdicts, findings)| Turn {
            test,
            inquiry: Inquiry::new(&test.description, verdicts),
            findings,
            limit: schedule.limit(test, verdicts),
            spent: Duration::ZERO,
        });
        // Narrowing can't be paused, so it goes between the two halves of the others' time.
        let result = (schedule.take_turns(turns.collect(), budget.follow_up_time / 2))
            .and_then(|turns| schedule.narrow_each(to_narrow, turns.len()).and(Ok(turns)))
            .and_then(|turns| schedule.take_turns(turns, Duration::MAX));
        schedule.bar.finish_and_clear();
        result.map(drop)
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn left(&self) -> Duration {
        self.budget.follow_up_time.saturating_sub(self.elapsed())
    }

    /// How long one follow-up of a test with these verdicts may take.
    pub(super) fn limit(&self, test: &Test, verdicts: &[Option<Verdict>]) -> Duration {
        let ended = verdicts.iter().flatten().filter(|verdict| {
            let hung = verdict.failure.as_ref().is_some_and(|f| f.is_time_out());
            !hung && verdict.outcome != Outcome::Skipped
        });
        let limit = match ended.map(|verdict| verdict.time).max() {
            Some(slowest) => slowest * SLOWER,
            None => self.budget.follow_up_time / SLOWER,
        };
        limit.max(PATIENCE).min(self.runner.timeout(test))
    }

    /// Gives each test its share of the time that is left, beside some `others`. The quickest go
    /// first, since what they leave is of use to the slowest.
    fn narrow_each(&self, mut tests: Vec<Failed>, others: usize) -> Result<()> {
        tests.sort_by_cached_key(|it| it.1.iter().flatten().map(|v| v.time).max());
        let (waiting, threads) = (AtomicUsize::new(tests.len() + others), self.runner.threads);
        in_parallel(tests, threads, |(test, verdicts, findings)| {
            self.bar.set_message(test.name.clone());
            let rounds = waiting.fetch_sub(1, Relaxed).div_ceil(threads);
            let until = self.elapsed() + PATIENCE.max(self.left() / rounds as u32);
            *findings = self.narrow(test, verdicts, until)?;
            self.bar.inc(1);
            Ok(())
        })
    }

    /// Gives each step to the test that has had the least time, and returns those that are
    /// unfinished when `until` has elapsed.
    fn take_turns<'t>(&self, turns: Vec<Turn<'t>>, until: Duration) -> Result<Vec<Turn<'t>>> {
        let workers = self.runner.threads.min(turns.len());
        let unfinished = AtomicUsize::new(turns.len());
        let waiting = Mutex::new(turns);
        let waiting = || waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || {
            let mut turns = waiting();
            let least = (0..turns.len()).min_by_key(|&index| turns[index].spent)?;
            (self.elapsed() < until && !interrupt::happened()).then(|| turns.swap_remove(least))
        };
        in_parallel(vec![(); workers], workers, |()| {
            while let Some(mut turn) = next() {
                let runs = terminal::counted(turn.inquiry.runs(), "run");
                self.bar.set_message(format!("{}, {runs}", turn.test.name));
                let threads = self.runner.threads / unfinished.load(Relaxed);
                match self.step(&mut turn, threads.max(1))? {
                    None => waiting().push(turn),
                    Some(ending) => {
                        *turn.findings = turn.inquiry.finish(ending);
                        unfinished.fetch_sub(1, Relaxed);
                        self.bar.inc(1);
                    }
                }
            }
            Ok(())
        })?;
        Ok(std::mem::take(&mut *waiting()))
    }

    /// Runs a test's next rows, or tells why there are none.
    fn step(&self, turn: &mut Turn, threads: usize) -> Result<Option<Ending>> {
        let started = Instant::now();
        let mut step = match turn.inquiry.next_step() {
            Ok(Some(step)) => step,
            Ok(None) => return Ok(Some(Ending::Finished)),
            Err(_) => return Ok(Some(Ending::TooHard)),
        };
        turn.spent += started.elapsed();
        (step.rows).truncate(self.budget.runs() - turn.inquiry.runs());
        if step.rows.is_empty() {
            return Ok(Some(Ending::OutOfRuns));
        }
        let (test, limit) = (turn.test, turn.limit);
        let alone = test.description.serial || step.purpose == Purpose::Repeat;
        let mut verdicts = vec![None; step.rows.len()];
        let jobs = step.rows.iter().zip(&mut verdicts).collect();
        in_parallel(jobs, threads, |(row, verdict)| {
            *verdict = self.run_row(test, row, limit, alone)?;
            Ok(())
        })?;
        let mut ending = None;
        for (row, verdict) in step.rows.into_iter().zip(verdicts) {
            let Some(verdict) = verdict else {
                ending = Some(Ending::OutOfTime);
                continue;
            };
            turn.spent += verdict.time;
            turn.inquiry.record(row, verdict);
        }
        Ok(ending)
    }

    /// The verdict on a row, unless the budget's time ends first.
    pub(super) fn run_row(
        &self,
        test: &Test,
        row: &Row,
        limit: Duration,
        alone: bool,
    ) -> Result<Option<Verdict>> {
        let _whole = alone.then(|| self.floor.write());
        let _shared = (!alone).then(|| self.floor.read());
        let left = self.left();
        if left.is_zero() {
            return Ok(None);
        }
        let verdict = self.runner.run_row(test, row, limit.min(left))?;
        let mut verdict = verdict.filter(|v| v.outcome != Outcome::TimedOut || limit <= left);
        if let Some(failure) = verdict.as_mut().and_then(|v| v.failure.as_mut())
            && failure.is_time_out()
            && limit < self.runner.timeout(test)
        {
            let seconds = limit.as_secs_f64();
            failure.message = format!(
                "the row was still running after {seconds:.1}s, when follow-ups of this test are \
                 stopped"
            );
        }
        Ok(verdict)
    }
}
