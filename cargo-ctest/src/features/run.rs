//! Runs cargo on rows, one at a time, since builds in one target folder wait for each other.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, bail};
use ctest_core::Row;

use super::messages::Messages;
use super::{ON, Plan};
use crate::execute::process::{self, End};
use crate::execute::{Failure, FailureKind, Outcome, Verdict};
use crate::exit::Exit;
use crate::terminal::{self, BAD, CAUTION, GOOD};

pub struct Builder<'a> {
    pub plan: &'a Plan<'a>,
    /// The package's manifest, from the root of the workspace.
    pub manifest: String,
    pub timeout: Option<Duration>,
}

impl Builder<'_> {
    /// The verdict on the row of a case, and the row that cargo really built.
    pub fn run_case(&self, row: &[usize]) -> Result<(Verdict, Row)> {
        let (verdict, built) = self.run(row, "Running")?;
        let built = match built {
            Some(built) => built,
            None => (self.plan.invocation).resolve_build(&self.plan.features(row))?,
        };
        let features = self.plan.model().parameters().iter();
        let built = features.map(|it| usize::from(built.contains(&it.name)));
        Ok((verdict, built.collect()))
    }

    pub fn run_follow_up(&self, row: &[usize]) -> Result<Verdict> {
        Ok(self.run(row, "Localising")?.0)
    }

    /// Names the features that cargo added to any of the plan's rows.
    pub fn warn_of_additions(&self, built: &[Row]) {
        let rows = &self.plan.description.rows;
        let is_added = |feature: usize| {
            (rows.iter().zip(built)).any(|(row, built)| built[feature] == ON && row[feature] != ON)
        };
        let features = self.plan.model().parameters().iter().enumerate();
        let added = features.filter(|(feature, _)| is_added(*feature));
        let added: Vec<_> = added.map(|(_, it)| format!("`{}`", it.name)).collect();
        if !added.is_empty() {
            terminal::warning(format_args!(
                "`{}`: cargo turned on {} in rows that did not ask, as it does for a \
                 dev-dependency that uses the package. The report counts what was built",
                self.plan.package.name,
                added.join(", ")
            ));
        }
    }

    fn run(&self, row: &[usize], verb: &str) -> Result<(Verdict, Option<BTreeSet<String>>)> {
        let Plan {
            package,
            invocation,
            ..
        } = self.plan;
        terminal::status(GOOD, verb, self.plan.command(row));
        let features = self.plan.features(row);
        let timeout = self.timeout.unwrap_or(Duration::MAX);
        let finished = process::run(
            &mut invocation.command(&features),
            process::Keep::All,
            timeout,
        )?;
        let messages = Messages::read(&finished.output);
        let built = messages.features(&package.id, &features);
        let unexplained = |kind| Failure {
            kind,
            location: self.manifest.clone(),
            message: format!("cargo {}", finished.end.describe()),
            output: messages.tail(),
            in_set_up: false,
        };
        let (outcome, failure) = match finished.end {
            End::Interrupted => return Err(Exit::Interrupted.error("interrupted: no report")),
            End::TimedOut(_) => (Outcome::TimedOut, Some(unexplained(FailureKind::TimeOut))),
            End::Exited(status) if !status.success() => {
                self.check_start(&messages)?;
                let failure = messages.failure(&self.manifest);
                let failure = failure.unwrap_or_else(|| unexplained(FailureKind::Command));
                (Outcome::Failed, Some(failure))
            }
            End::Exited(_) if built.is_none() && invocation.speaks_json() => {
                terminal::status(CAUTION, "Skipped", "cargo built no target of the package");
                (Outcome::Skipped, None)
            }
            End::Exited(_) => (Outcome::Passed, None),
        };
        if let Some(Failure { kind, location, .. }) = &failure {
            terminal::status(BAD, "Failed", format!("{} at {location}", kind.words()));
        }
        let verdict = Verdict {
            outcome,
            failure,
            time: finished.time,
            output: None,
        };
        Ok((verdict, built))
    }

    /// Fails if cargo stopped before it compiled anything, which says nothing of the row.
    fn check_start(&self, messages: &Messages) -> Result<()> {
        let tail = messages.tail();
        if self.plan.invocation.speaks_json() && !messages.has_built
            || tail.starts_with("error: no such command")
        {
            let words = terminal::quote(&tail, "  ");
            bail!("cargo could not start the build\n{}", words.trim_end());
        }
        Ok(())
    }
}
