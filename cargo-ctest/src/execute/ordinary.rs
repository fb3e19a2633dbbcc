//! Runs a package's other tests, each in a process of its own as a case is.
//!
//! They write no records, so libtest's own last line must say that one test passed.

use std::collections::HashSet;

use anyhow::{Context, Result};

use super::asking::Asking;
use super::process::{End, Finished, TAIL_BYTES};
use super::progress::Progress;
use super::runner::in_parallel;
use super::{Failure, FailureKind, Filter, Outcome, Runner, Verdict, discover};
use crate::cargo::Binary;
use crate::code_coverage::Ending;
use crate::files::with_slashes;

/// A test that is not combinatorial.
pub struct Ordinary<'a> {
    pub binary: &'a Binary,
    /// As libtest knows it.
    pub name: String,
    /// Whether the filter takes it in.
    pub selected: bool,
    pub verdict: Option<Verdict>,
}

impl Runner<'_> {
    /// The ordinary tests of `binaries`, with the verdict of each that this run takes.
    pub fn run_ordinary<'a>(
        &self,
        binaries: impl Iterator<Item = &'a Binary>,
        filter: &Filter,
    ) -> Result<Vec<Ordinary<'a>>> {
        let mut tests = Vec::new();
        for binary in binaries {
            let ignored: HashSet<_> = discover::listed(binary, &["--ignored"])?
                .into_iter()
                .collect();
            for name in discover::listed(binary, &[])? {
                if discover::module_and_case(&name).is_none() {
                    tests.push(Ordinary {
                        binary,
                        selected: filter.takes_ordinary(&name, ignored.contains(&name)),
                        name,
                        verdict: None,
                    });
                }
            }
        }
        let mut jobs: Vec<_> = tests.iter_mut().filter(|test| test.selected).collect();
        self.shard.inspect(|shard| shard.keep(&mut jobs));
        let progress = Progress::new(jobs.len());
        in_parallel(jobs, self.threads, |test| {
            test.verdict = (self.run_one(test.binary, &test.name))
                .with_context(|| format!("can't run `{}`", test.name))?;
            progress.ended(&test.name, test.verdict.as_ref());
            Ok(())
        })?;
        Ok(tests)
    }

    fn run_one(&self, binary: &Binary, name: &str) -> Result<Option<Verdict>> {
        let mut asking = Asking::test(binary, name)?;
        if self.coverage.is_some() {
            asking.record_profiles();
        }
        let (finished, _) = asking.run(self.timeout_of(binary, name))?;
        let verdict = judge(binary, &finished);
        if let (Some(coverage), Some(verdict)) = (self.coverage, &verdict) {
            let should_panic =
                (finished.output).contains(&format!("test {name} - should panic ... "));
            let ending = Ending::of(verdict.outcome == Outcome::Passed, should_panic);
            // It is a case of no test, so what it reaches is kept under no test's key.
            coverage.add(
                &binary.artifact,
                Default::default(),
                asking.folder(),
                ending,
            );
        }
        Ok(verdict)
    }
}

fn judge(binary: &Binary, finished: &Finished) -> Option<Verdict> {
    let output = &finished.output;
    let summary = output.rsplit_once("\ntest result: ").unwrap_or_default().1;
    let (file, end) = (binary.root_file.clone(), finished.end.describe());
    let (outcome, failure) = match finished.end {
        End::Interrupted => return None,
        End::Exited(status) if status.success() && summary.starts_with("ok. 1 passed") => {
            (Outcome::Passed, None)
        }
        End::Exited(_) if summary.starts_with("FAILED.") => {
            let said = output.split("\nfailures:\n").collect::<Vec<_>>();
            (Outcome::Failed, Some(blame(&said, file)))
        }
        End::Exited(_) => {
            let message = format!("the process {end} before the test ended");
            (Outcome::Crashed, Some((FailureKind::Crash, file, message)))
        }
        End::TimedOut(_) => {
            let message = format!("the test {end}");
            (
                Outcome::TimedOut,
                Some((FailureKind::TimeOut, file, message)),
            )
        }
    };
    Some(Verdict {
        outcome,
        failure: failure.map(|(kind, location, message)| Failure {
            kind,
            location,
            message: message.chars().take(TAIL_BYTES).collect(),
            output: finished.tail().to_owned(),
            in_set_up: false,
        }),
        time: finished.time,
        output: None,
    })
}

/// The kind, place and message of a failure, from what the test printed and what libtest added.
fn blame(said: &[&str], file: String) -> (FailureKind, String, String) {
    let own = said[0].rsplit_once("FAILED").map_or(said[0], |it| it.0);
    // With several threads, libtest names the test after its output.
    let own = match own.rsplit_once("\ntest ") {
        Some((before, line)) if !line.contains('\n') => before,
        _ => own,
    };
    let panic = own.rsplit_once(" panicked at ").and_then(|(_, panic)| {
        let (place, message) = panic.split_once(":\n")?;
        let message = message.split("\nnote: run with `RUST_BACKTRACE").next()?;
        let message = message.split("\nstack backtrace:").next()?;
        Some((place.rsplit_once(':')?.0, message.trim_end()))
    });
    if let Some((location, message)) = panic {
        (
            FailureKind::Panic,
            with_slashes(location),
            message.to_owned(),
        )
    } else if let Some(start) = own.rfind("Error: ") {
        (FailureKind::Error, file, own[start..].trim_end().to_owned())
    } else {
        let note = said.get(1).and_then(|added| added.split_once("note: "));
        let message = note.map_or("the test failed", |(_, note)| note.trim_end());
        (FailureKind::Expectation, file, message.to_owned())
    }
}
