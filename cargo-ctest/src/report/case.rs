//! One case in the report, and what several attempts at it come to.

use serde::{Deserialize, Serialize};

use super::Values;
use crate::execute::{Failure, Outcome, Verdict};

#[derive(Clone, Serialize, Deserialize)]
pub struct Case {
    /// As libtest knows it.
    pub name: String,
    pub values: Values,
    /// The parameter or `invalid_when` name that makes it negative, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub violated: Option<String>,
    pub outcome: Outcome,
    pub progress: Progress,
    /// It failed in one attempt, and not in another.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flaky: bool,
    /// Absent if it was not started, or ran under another runner.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    /// A shell command that runs it again, if it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    /// It is ignored or filtered out.
    LeftOut,
    /// It is to run, and this report has no result for it.
    Pending,
    Ran,
}

/// What becomes of a case that failed in one attempt and not in another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flaky {
    Fails,
    Passes,
}

impl Case {
    /// A case with no values.
    pub(super) fn new(
        name: &str,
        is_selected: bool,
        verdict: Option<Verdict>,
        rerun: impl FnOnce() -> String,
    ) -> Self {
        let outcome = verdict.as_ref().map_or(Outcome::Skipped, |it| it.outcome);
        Self {
            name: name.to_owned(),
            values: Values::new(),
            violated: None,
            outcome,
            progress: match (&verdict, is_selected) {
                (Some(_), _) => Progress::Ran,
                (None, true) => Progress::Pending,
                (None, false) => Progress::LeftOut,
            },
            flaky: false,
            seconds: verdict.as_ref().map(|verdict| verdict.time.as_secs_f64()),
            failure: verdict.and_then(|verdict| verdict.failure),
            rerun: outcome.is_failure().then(rerun),
        }
    }

    /// Takes in another word on the same case. The order of the words changes no figure.
    pub(super) fn absorb(&mut self, other: Self, flaky: Flaky) {
        let outcomes = [self.outcome, other.outcome];
        let differs = outcomes[0].is_failure() != outcomes[1].is_failure()
            && !outcomes.contains(&Outcome::Skipped);
        let is_flaky = self.flaky || other.flaky || differs;
        let weight = |case: &Self| {
            let prevails = case.outcome.is_failure() == (flaky == Flaky::Fails);
            // Of the failures, only this one counts as executed.
            let ended = case.outcome == Outcome::Failed;
            (
                case.progress,
                case.outcome != Outcome::Skipped,
                prevails,
                ended,
            )
        };
        if weight(&other) > weight(self) {
            *self = other;
        }
        self.flaky = is_flaky;
    }

    /// Takes in an attempt under another runner.
    pub(super) fn absorb_recorded(&mut self, verdict: Verdict, flaky: Flaky) {
        let attempt = Self {
            values: self.values.clone(),
            violated: self.violated.clone(),
            seconds: None,
            rerun: None,
            ..Self::new(&self.name, true, Some(verdict), String::new)
        };
        self.absorb(attempt, flaky);
    }
}
