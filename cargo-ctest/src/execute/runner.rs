//! Runs cases in parallel, each in a process of its own.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result};
use ctest_core::protocol;

use super::asking::Asking;
use super::outcome::Attempt;
use super::process::{self, Keep};
use super::progress::Progress;
use super::{Filter, Outcome, Shard, Test, Verdict, outcome};
use crate::cargo::Binary;
use crate::code_coverage::{Ending, Measurement};
use crate::configuration::Configuration;
use crate::{cli, interrupt, platform, scratch};

const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(clap::Args, Clone, Copy)]
pub struct Settings {
    /// End a case, and all that it started, after this long [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = cli::duration)]
    timeout: Option<Duration>,
    /// Cases to run at once [default: RUST_TEST_THREADS, or one for each core]
    #[arg(long, value_name = "N")]
    pub test_threads: Option<NonZeroUsize>,
}

pub struct Runner<'a> {
    timeout: Option<Duration>,
    pub(super) shard: Option<Shard>,
    pub threads: usize,
    keeps_output: bool,
    pub(super) coverage: Option<&'a Measurement>,
    _daemons: scratch::Daemons,
}

/// One case to run, and where its verdict goes.
struct Job<'a> {
    test: &'a Test<'a>,
    case: usize,
    verdict: &'a mut Option<Verdict>,
}

impl Settings {
    /// Takes the number of threads from the metadata, unless a flag or the environment gives it.
    pub fn default_to(&mut self, configuration: &Configuration) {
        if env::var_os("RUST_TEST_THREADS").is_none() {
            self.test_threads = self.test_threads.or(configuration.test_threads());
        }
    }

    /// The number of cases to run at once.
    pub fn threads(&self) -> Result<usize> {
        let wanted = match (self.test_threads, env::var("RUST_TEST_THREADS")) {
            (Some(threads), _) => threads.get(),
            (None, Ok(text)) => (text.parse().map(NonZeroUsize::get))
                .with_context(|| format!("RUST_TEST_THREADS is `{text}`"))?,
            (None, Err(_)) => platform::cores(),
        };
        Ok(process::most_at_once(wanted))
    }
}

impl<'a> Runner<'a> {
    pub fn new(settings: &Settings, coverage: Option<&'a Measurement>) -> Result<Self> {
        Ok(Self {
            timeout: settings.timeout,
            threads: settings.threads()?,
            shard: None,
            keeps_output: false,
            coverage,
            _daemons: scratch::Daemons,
        })
    }

    /// Has it run only that shard's part of the cases.
    pub fn for_shard(self, shard: Option<Shard>) -> Self {
        Self { shard, ..self }
    }

    /// How long a case of this test may take.
    pub fn timeout(&self, test: &Test) -> Duration {
        self.timeout_of(test.binary, &test.name)
    }

    pub(super) fn timeout_of(&self, binary: &Binary, test: &str) -> Duration {
        let configured = || binary.configuration.timeout(&binary.package, test);
        self.timeout.or_else(configured).unwrap_or(TIMEOUT)
    }

    /// Has each verdict carry all that its process printed.
    pub fn keeping_all_output(mut self) -> Self {
        self.keeps_output = true;
        self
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
        self.shard.inspect(|shard| shard.keep(&mut jobs));
        let progress = Progress::new(jobs.len());
        // A lock inside one process means nothing to another, so serial cases run all alone.
        let (serial, parallel): (Vec<_>, Vec<_>) = jobs
            .into_iter()
            .partition(|job| job.test.description.serial);
        for (jobs, threads) in [(parallel, self.threads), (serial, 1)] {
            in_parallel(jobs, threads, |job| {
                progress.bar.set_message(job.test.name.clone());
                *job.verdict = self.run_case(job.test, job.case)?;
                progress.ended(&job.test.cases[job.case], job.verdict.as_ref());
                Ok(())
            })?;
        }
        Ok(verdicts)
    }

    fn run_case(&self, test: &Test, case: usize) -> Result<Option<Verdict>> {
        let (design, row) = (&test.description.design, &test.description.rows[case]);
        let name = test.cases[case].rsplit("::").next().unwrap_or_default();
        let attempt = Attempt {
            row,
            line: protocol::row_line(design, row, name),
            is_request: case >= test.compiled,
            is_followed: false,
        };
        self.attempt(test, &attempt, Some(case), self.timeout(test))
    }

    /// Runs any row in a process of its own. It earns no code coverage, and has no verdict if the
    /// user interrupts.
    pub fn run_row(
        &self,
        test: &Test,
        row: &[usize],
        timeout: Duration,
    ) -> Result<Option<Verdict>> {
        let design = &test.description.design;
        let attempt = Attempt {
            row,
            line: protocol::row_line(design, row, &protocol::case_name(design, row)),
            is_request: true,
            is_followed: false,
        };
        self.attempt(test, &attempt, None, timeout)
    }

    /// Runs a row, which earns code coverage if it is a `case` of the run.
    fn attempt(
        &self,
        test: &Test,
        attempt: &Attempt,
        case: Option<usize>,
        timeout: Duration,
    ) -> Result<Option<Verdict>> {
        let coverage = self.coverage.zip(case);
        // Any compiled case answers a request.
        let carrier = case.filter(|_| !attempt.is_request).unwrap_or(0);
        let request = attempt.is_request.then_some(&attempt.line[..]);
        let mut asking = Asking::case(test, carrier, request)?;
        if coverage.is_some() {
            asking.record_profiles();
        }
        if self.keeps_output {
            asking.keep = Keep::All;
        } else if case.is_none() || test.description.design.known_failure(attempt.row).is_some() {
            // Nobody reads these backtraces, and one takes longer than all the rest of its case.
            asking.command.env("RUST_BACKTRACE", "0");
        }
        let (mut finished, records) = asking.run(timeout)?;
        if let Some((_, name)) = request.and_then(|line| line.rsplit_once(' ')) {
            // libtest names the thread after the case that it was asked to run.
            let carrier = &test.cases[carrier];
            let module = carrier.trim_end_matches(|c| c != ':');
            let [other, own] =
                [carrier, &format!("{module}{name}")].map(|it| format!("thread '{it}'"));
            finished.output = finished.output.replace(&other, &own);
        }
        let mut verdict = outcome::judge(test.subject(), attempt, &finished, &records);
        if let Some(verdict) = verdict.as_mut().filter(|_| self.keeps_output) {
            verdict.output = Some(outcome::without_libtest_lines(&finished.output));
        }
        let folder = asking.folder();
        if let (Some((coverage, case)), Some(verdict)) = (coverage, &verdict) {
            let passed = verdict.outcome == Outcome::Passed;
            let ending = Ending::of(passed, test.description.should_panic);
            coverage.add(&test.binary.artifact, (test.key(), case), folder, ending);
            if let (Outcome::Failed, Some(failure)) = (verdict.outcome, &verdict.failure) {
                coverage.add_failure(test.fault_key(failure), folder);
            }
        }
        Ok(verdict)
    }
}

/// Does `work` on each job, until one fails or the user interrupts.
pub fn in_parallel<T: Send>(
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
