//! Runs the rows that name the causes of a run's failures, within a budget.

mod inquiry;
mod narrowing;
mod schedule;

use std::time::{Duration, Instant};

use anyhow::Result;
use ctest_core::protocol::Description;
use serde::{Deserialize, Serialize};

use crate::cli;
use crate::execute::{Runner, Test, Verdict};
use inquiry::Inquiry;
pub use inquiry::{Findings, Found};
pub use narrowing::Extent;
use schedule::Schedule;

const RUNS: usize = 200;

/// Where runs are slow, their number follows from the size of the suite. This is enough for two
/// causes.
const SLOW_RUNS_PER_ROW: usize = 4;

#[derive(clap::Args)]
#[command(next_help_heading = "Causes of failures")]
pub struct Budget {
    /// Run no more rows to find what causes a failure
    #[arg(long)]
    no_follow_ups: bool,
    /// Follow-up runs for each test, at most [default: 200]
    #[arg(long, value_name = "N")]
    follow_up_runs: Option<usize>,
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

impl Budget {
    fn runs(&self) -> usize {
        self.follow_up_runs.unwrap_or(RUNS)
    }

    /// The findings of each test, given the verdicts on its cases.
    pub fn follow_up(
        &self,
        runner: &Runner,
        tests: &mut [Test],
        verdicts: &[Vec<Option<Verdict>>],
    ) -> Result<Vec<Findings>> {
        let mut all: Vec<_> = tests.iter().map(|_| Findings::default()).collect();
        let mut failed = Vec::new();
        for ((test, verdicts), findings) in tests.iter_mut().zip(verdicts).zip(&mut all) {
            let binary = test.binary;
            if !any_failed(verdicts) {
                continue;
            } else if self.no_follow_ups
                || !test.description.follow_ups
                || (binary.configuration).no_follow_ups(&binary.package, &test.name)
            {
                findings.ending = Ending::Off;
            } else {
                failed.push((test, &verdicts[..], findings));
            }
        }
        Schedule::run(self, runner, failed)?;
        Ok(all)
    }

    /// The findings of one test whose rows `run` runs, one at a time and each to its end. They are
    /// taken to be slow and never flaky.
    pub fn follow_up_in_turn(
        &self,
        test: &Description,
        verdicts: &[Option<Verdict>],
        mut run: impl FnMut(&[usize]) -> Result<Verdict>,
    ) -> Result<Findings> {
        let (mut inquiry, started) = (Inquiry::new(test, verdicts), Instant::now());
        inquiry.is_sparing = true;
        let most = (self.follow_up_runs).unwrap_or(SLOW_RUNS_PER_ROW * test.rows.len());
        if (self.no_follow_ups || !test.follow_ups) && any_failed(verdicts) {
            return Ok(inquiry.finish(Ending::Off));
        }
        loop {
            let rows = match inquiry.next_step() {
                Ok(Some(step)) => step.rows,
                Ok(None) => return Ok(inquiry.finish(Ending::Finished)),
                Err(_) => return Ok(inquiry.finish(Ending::TooHard)),
            };
            for row in rows {
                if inquiry.runs() == most {
                    return Ok(inquiry.finish(Ending::OutOfRuns));
                } else if started.elapsed() > self.follow_up_time {
                    return Ok(inquiry.finish(Ending::OutOfTime));
                }
                let verdict = run(&row)?;
                inquiry.record(row, verdict);
            }
        }
    }
}

fn any_failed(verdicts: &[Option<Verdict>]) -> bool {
    verdicts.iter().flatten().any(|v| v.outcome.is_failure())
}
