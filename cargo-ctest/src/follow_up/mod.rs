//! Runs the rows that name the causes of a run's failures, within a budget.

mod inquiry;
mod narrowing;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use anyhow::Result;
use ctest_core::Row;
use ctest_core::localise::Purpose;
use ctest_core::protocol::Description;
use serde::{Deserialize, Serialize};

use crate::execute::{Outcome, Runner, Test, Verdict, in_parallel};
use crate::{cli, interrupt, terminal};
use inquiry::Inquiry;
pub use inquiry::{Findings, Found};

/// A follow-up may take this many times as long as its test's slowest case, and at least
/// `PATIENCE`. With the whole time-out, one hang would use up the budget.
const SLOWER: u32 = 10;
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(next_help_heading = "Causes of failures")]
pub struct Budget {
    /// Run no more rows to find what causes a failure
    #[arg(long)]
    no_follow_ups: bool,
    /// Follow-up runs for each test, at most
    #[arg(long, value_name = "N", default_value_t = 200)]
    follow_up_runs: usize,
    /// Time for the follow-ups of all tests, at most
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = cli::duration)]
    follow_up_time: Duration,
}

/// How the follow-ups of a test ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// Nothing was left to try, or nothing failed.
    #[default]
    Finished,
    Off,
    OutOfRuns,
    OutOfTime,
    /// The solver gave up on the constraints.
    TooHard,
}

/// One test's inquiry, and what it has used.
struct Turn<'a> {
    test: &'a Test<'a>,
    inquiry: Inquiry<'a>,
    findings: &'a mut Findings,
    limit: Duration,
    spent: Duration,
}

struct Schedule<'a> {
    budget: &'a Budget,
    runner: &'a Runner<'a>,
    started: Instant,
    /// Shared by runs that may overlap, and held whole by one that must be alone.
    floor: RwLock<()>,
    unfinished: AtomicUsize,
}

impl Budget {
    /// The findings of each test, given the verdicts on its cases.
    pub fn follow_up(
        &self,
        runner: &Runner,
        tests: &mut [Test],
        verdicts: &[Vec<Option<Verdict>>],
    ) -> Result<Vec<Findings>> {
        let mut all: Vec<_> = tests.iter().map(|_| Findings::default()).collect();
        let (mut turns, mut to_narrow) = (Vec::new(), Vec::new());
        for ((test, verdicts), findings) in tests.iter_mut().zip(verdicts).zip(&mut all) {
            if !verdicts.iter().flatten().any(|v| v.outcome.is_failure()) {
                continue;
            } else if self.no_follow_ups || !test.description.follow_ups {
                findings.ending = Ending::Off;
                continue;
            } else if narrowing::applies(test) {
                to_narrow.push((test, verdicts, findings));
                continue;
            }
            turns.push(Turn {
                test,
                inquiry: Inquiry::new(&test.description, verdicts),
                findings,
                limit: self.limit(verdicts).min(runner.timeout(test)),
                spent: Duration::ZERO,
            });
        }
        let schedule = Schedule {
            budget: self,
            runner,
            started: Instant::now(),
            floor: RwLock::default(),
            unfinished: turns.len().into(),
        };
        schedule.run(turns)?;
        let bar = runner.progress_bar("Narrowing", to_narrow.len());
        for (test, verdicts, findings) in to_narrow {
            bar.set_message(test.name.clone());
            *findings = schedule.narrow(test, verdicts)?;
            bar.inc(1);
        }
        bar.finish_and_clear();
        Ok(all)
    }

    /// The findings of one test whose rows `run` runs, one at a time and each to its end.
    pub fn follow_up_in_turn(
        &self,
        test: &Description,
        verdicts: &[Option<Verdict>],
        mut run: impl FnMut(&[usize]) -> Result<Verdict>,
    ) -> Result<Findings> {
        let (mut inquiry, started) = (Inquiry::new(test, verdicts), Instant::now());
        if self.no_follow_ups && verdicts.iter().flatten().any(|v| v.outcome.is_failure()) {
            return Ok(inquiry.finish(Ending::Off));
        }
        loop {
            let rows = match inquiry.next_step() {
                Ok(Some(step)) => step.rows,
                Ok(None) => return Ok(inquiry.finish(Ending::Finished)),
                Err(_) => return Ok(inquiry.finish(Ending::TooHard)),
            };
            for row in rows {
                if inquiry.runs() == self.follow_up_runs {
                    return Ok(inquiry.finish(Ending::OutOfRuns));
                } else if started.elapsed() > self.follow_up_time {
                    return Ok(inquiry.finish(Ending::OutOfTime));
                }
                let verdict = run(&row)?;
                inquiry.record(row, verdict);
            }
        }
    }

    /// How long one follow-up of a test with these verdicts may take.
    fn limit(&self, verdicts: &[Option<Verdict>]) -> Duration {
        let ended = verdicts.iter().flatten().filter(|verdict| {
            let hung = verdict.failure.as_ref().is_some_and(|f| f.is_time_out());
            !hung && verdict.outcome != Outcome::Skipped
        });
        match ended.map(|verdict| verdict.time).max() {
            Some(slowest) => PATIENCE.max(slowest * SLOWER),
            None => PATIENCE.max(self.follow_up_time / SLOWER),
        }
    }
}

impl Schedule<'_> {
    /// Each step goes to the test that has had the least time, so none can starve the others.
    fn run(&self, turns: Vec<Turn>) -> Result<()> {
        let workers = self.runner.threads.min(turns.len());
        let bar = self.runner.progress_bar("Localising", turns.len());
        let waiting = Mutex::new(turns);
        let waiting = || waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || {
            let mut turns = waiting();
            let least = (0..turns.len()).min_by_key(|&index| turns[index].spent)?;
            Some(turns.swap_remove(least))
        };
        let result = in_parallel(vec![(); workers], workers, |()| {
            while let Some(mut turn) = next().filter(|_| !interrupt::happened()) {
                let (name, runs) = (&turn.test.name, turn.inquiry.runs());
                bar.set_message(format!("{name}, {}", terminal::counted(runs, "run")));
                match self.step(&mut turn)? {
                    None => waiting().push(turn),
                    Some(ending) => {
                        *turn.findings = turn.inquiry.finish(ending);
                        self.unfinished.fetch_sub(1, Ordering::Relaxed);
                        bar.inc(1);
                    }
                }
            }
            Ok(())
        });
        bar.finish_and_clear();
        result
    }

    /// Runs a test's next rows, or tells why there are none.
    fn step(&self, turn: &mut Turn) -> Result<Option<Ending>> {
        let started = Instant::now();
        let mut step = match turn.inquiry.next_step() {
            Ok(Some(step)) => step,
            Ok(None) => return Ok(Some(Ending::Finished)),
            Err(_) => return Ok(Some(Ending::TooHard)),
        };
        turn.spent += started.elapsed();
        (step.rows).truncate(self.budget.follow_up_runs - turn.inquiry.runs());
        if step.rows.is_empty() {
            return Ok(Some(Ending::OutOfRuns));
        }
        let (test, limit) = (turn.test, turn.limit);
        let alone = test.description.serial || step.purpose == Purpose::Repeat;
        let threads = self.runner.threads / self.unfinished.load(Ordering::Relaxed);
        let mut verdicts = vec![None; step.rows.len()];
        let jobs = step.rows.iter().zip(&mut verdicts).collect();
        in_parallel(jobs, threads.max(1), |(row, verdict)| {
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
    fn run_row(
        &self,
        test: &Test,
        row: &Row,
        limit: Duration,
        alone: bool,
    ) -> Result<Option<Verdict>> {
        let _whole = alone.then(|| self.floor.write());
        let _shared = (!alone).then(|| self.floor.read());
        let left = (self.budget.follow_up_time).saturating_sub(self.started.elapsed());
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
