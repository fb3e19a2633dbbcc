//! Runs cases in parallel, each in a process of its own.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result};
use ctest_core::protocol;
use tempfile::TempDir;

use super::{Filter, Outcome, Test, Verdict, outcome, process, records};
use crate::code_coverage::{self, Ending, Measurement};
use crate::terminal::{self, BAD};
use crate::{cli, interrupt};

#[derive(clap::Args)]
pub struct Settings {
    /// End a case, and all that it started, after this long
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = cli::duration)]
    pub timeout: Duration,
    /// Cases to run at once [default: RUST_TEST_THREADS, or one for each core]
    #[arg(long, value_name = "N")]
    pub test_threads: Option<NonZeroUsize>,
}

pub struct Runner<'a> {
    timeout: Duration,
    threads: usize,
    quiet: bool,
    scratch: TempDir,
    coverage: Option<&'a Measurement>,
}

/// One case to run, and where its verdict goes.
struct Job<'a> {
    test: &'a Test<'a>,
    case: usize,
    verdict: &'a mut Option<Verdict>,
}

impl Settings {
    /// The number of cases to run at once.
    pub fn threads(&self) -> Result<usize> {
        let from_environment = || match env::var("RUST_TEST_THREADS") {
            Ok(text) => text
                .parse()
                .with_context(|| format!("RUST_TEST_THREADS is `{text}`")),
            Err(_) => Ok(thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)),
        };
        Ok(self.test_threads.map_or_else(from_environment, Ok)?.get())
    }
}

impl<'a> Runner<'a> {
    pub fn new(
        settings: &Settings,
        quiet: bool,
        coverage: Option<&'a Measurement>,
    ) -> Result<Self> {
        Ok(Self {
            timeout: settings.timeout,
            threads: settings.threads()?,
            quiet,
            scratch: tempfile::Builder::new().prefix("cargo-ctest-").tempdir()?,
            coverage,
        })
    }

    /// For each case of each test, its verdict if it was run.
    pub fn run(&self, tests: &[Test], filter: &Filter) -> Result<Vec<Vec<Option<Verdict>>>> {
        let mut verdicts: Vec<_> = tests
            .iter()
            .map(|test| vec![None; test.cases.len()])
            .collect();
        let mut jobs = Vec::new();
        for (test, verdicts) in tests.iter().zip(&mut verdicts) {
            for (case, verdict) in verdicts.iter_mut().enumerate() {
                if filter.admits(test) && filter.matches(test, &test.cases[case]) {
                    jobs.push(Job {
                        test,
                        case,
                        verdict,
                    });
                }
            }
        }
        let bar = match self.quiet {
            true => indicatif::ProgressBar::hidden(),
            false => terminal::progress_bar("Testing", jobs.len()),
        };
        // A lock inside one process means nothing to another, so serial cases run all alone.
        let (serial, parallel): (Vec<_>, Vec<_>) = jobs
            .into_iter()
            .partition(|job| job.test.description.serial);
        let result = [(parallel, self.threads), (serial, 1)]
            .into_iter()
            .try_for_each(|(jobs, threads)| {
                in_parallel(jobs, threads, |job| {
                    let name = &job.test.cases[job.case];
                    bar.set_message(job.test.name.clone());
                    *job.verdict = self.run_case(job.test, job.case)?;
                    bar.inc(1);
                    let outcome = job.verdict.as_ref().map(|verdict| verdict.outcome);
                    if let Some(outcome) = outcome.filter(|o| o.is_failure() && !self.quiet) {
                        bar.suspend(|| terminal::status(BAD, outcome.words(), name));
                    }
                    Ok(())
                })
            });
        bar.finish_and_clear();
        result.map(|()| verdicts)
    }

    fn run_case(&self, test: &Test, case: usize) -> Result<Option<Verdict>> {
        let folder = tempfile::tempdir_in(&self.scratch)?.keep();
        let mut command = test.binary.command();
        command.args([
            "--exact",
            &test.cases[case],
            "--include-ignored",
            "--nocapture",
        ]);
        command.env(protocol::RECORDS_VARIABLE, &folder);
        if self.coverage.is_some() {
            code_coverage::record_profiles(&mut command, &folder);
        }
        let finished = process::run(&mut command, &folder, self.timeout)?;
        let verdict = outcome::judge(test, case, &finished, &records::read(&folder)?)?;
        if let (Some(coverage), Some(verdict)) = (self.coverage, &verdict) {
            let ending = match verdict.outcome {
                Outcome::Passed if test.description.should_panic => Ending::PassedByPanicking,
                Outcome::Passed => Ending::Passed,
                _ => Ending::NotPassed,
            };
            coverage.add(&test.binary.artifact, (test.key(), case), &folder, ending);
        }
        // Whatever can't go now goes with the scratch folder.
        let _ = fs::remove_dir_all(folder);
        Ok(verdict)
    }
}

/// Does `work` on each job, until one fails or the user interrupts.
fn in_parallel<T: Send>(
    jobs: Vec<T>,
    threads: usize,
    work: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    let threads = threads.min(jobs.len());
    let queue = Mutex::new(jobs.into_iter());
    let queue = || queue.lock().expect("taking a job can't panic");
    let worker = || {
        while let Some(job) = { queue().next() }.filter(|_| !interrupt::happened()) {
            work(job).inspect_err(|_| queue().by_ref().for_each(drop))?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(worker)).collect();
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().expect("a worker panicked"))
    })
}
