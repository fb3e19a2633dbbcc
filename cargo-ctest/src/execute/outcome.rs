//! What became of a case. Only its own record can show that it passed: a process also exits with 0
//! when it ran no test, or left in the middle of one.

use std::process::ExitStatus;
use std::time::Duration;

use ctest_core::protocol::Description;
use serde::{Deserialize, Serialize};

use super::Test;
use super::process::{End, Finished};
use super::records::{Event, Record, Stage};

/// What libtest exits with when a test fails.
const LIBTEST_FAILED: i32 = 101;

/// What the harness prints after it has run the rows that it was asked for.
const ANSWERED: &str = "a CARGO_CTEST_* variable asked for";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Failed,
    TimedOut,
    Crashed,
    /// It failed, as the test says that it would.
    KnownFailure,
    /// It was ignored or filtered out, or an assumption was unmet.
    Skipped,
}

impl Outcome {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::TimedOut | Self::Crashed)
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::TimedOut => "timed out",
            Self::Crashed => "crashed",
            Self::KnownFailure => "known to fail",
            Self::Skipped => "skipped",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    Panic,
    /// The body returned an error.
    Error,
    /// A `#[should_panic]` test or a known failure did not fail as it should.
    Expectation,
    TimeOut,
    Crash,
    /// The compiler refused a set of features.
    Build,
    /// Cargo failed on a set of features in any other way.
    Command,
}

impl FailureKind {
    /// What a test does that fails in this way.
    pub fn words(self) -> &'static str {
        match self {
            Self::Panic => "panics",
            Self::Error => "returns an error",
            Self::Expectation => "doesn't fail as expected",
            Self::TimeOut => "times out",
            Self::Crash => "crashes",
            Self::Build => "doesn't compile",
            Self::Command => "fails",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    /// `file:line` of the panic, or else of the test.
    pub location: String,
    pub message: String,
    /// The end of what the process printed.
    pub output: String,
    /// It is that of a value or a fixture, which no known failure excuses.
    #[serde(skip)]
    pub in_set_up: bool,
}

impl Failure {
    /// Compiler errors are not told apart by place: the first of those that one cause brings
    /// moves with whatever other features are on.
    pub fn is_same_fault(&self, other: &Self) -> bool {
        self.kind == other.kind
            && (self.kind == FailureKind::Build || self.location == other.location)
    }

    pub fn is_time_out(&self) -> bool {
        self.kind == FailureKind::TimeOut
    }
}

/// The outcome of a case that was started.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub outcome: Outcome,
    pub failure: Option<Failure>,
    pub time: Duration,
    /// All that it printed, if the runner was asked to keep that.
    pub output: Option<String>,
}

/// What it takes to judge the rows of a test.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) description: &'a Description,
    pub(super) place: &'a str,
    pub(super) hash: &'a str,
}

impl Test<'_> {
    pub(super) fn subject(&self) -> Subject<'_> {
        Subject {
            description: &self.description,
            place: &self.place,
            hash: &self.hash,
        }
    }
}

/// A row as a process is to run it.
pub(super) struct Attempt<'a> {
    pub(super) row: &'a [usize],
    /// As the test reads and records it.
    pub(super) line: String,
    /// It runs in place of another case, which libtest then calls failed whatever happens.
    pub(super) is_request: bool,
    /// The process went on to another row, so its end and its output say nothing of this one.
    pub(super) is_followed: bool,
}

/// Judges the process that ran one row. There is no verdict on one that was interrupted.
pub(super) fn judge(
    test: Subject,
    attempt: &Attempt,
    finished: &Finished,
    records: &[Record],
) -> Option<Verdict> {
    let Attempt { row, line, .. } = attempt;
    let end = match attempt.is_followed {
        true => End::Exited(ExitStatus::default()),
        false => finished.end,
    };
    let left_normally = |status: ExitStatus| match attempt.is_request && !attempt.is_followed {
        true => status.code() == Some(LIBTEST_FAILED),
        false => status.success(),
    };
    let known = test.description.design.known_failure(row);
    let events = || {
        records
            .iter()
            .rev()
            .filter(|r| r.hash == test.hash)
            .map(|r| &r.event)
    };
    let ended = events().find_map(|event| match event {
        Event::Ended {
            row,
            stage,
            failure,
        } if row == line => Some((*stage, failure.as_deref())),
        _ => None,
    });
    let failure = |kind, location: &str, message: &str| Failure {
        kind,
        location: location.to_owned(),
        message: message.to_owned(),
        output: match attempt.is_followed {
            true => String::new(),
            false => without_libtest_lines(finished.tail()),
        },
        in_set_up: ended.is_some_and(|(stage, _)| stage == Stage::SetUp),
    };
    let unfinished = |kind| {
        let when = if ended.is_some() { "after" } else { "before" };
        let message = match kind {
            FailureKind::Crash => format!(
                "the process {} {when} the case ended",
                finished.end.describe()
            ),
            _ => format!("the case {}", finished.end.describe()),
        };
        failure(kind, test.place, &message)
    };
    let (outcome, failure) = match (end, ended) {
        (End::Interrupted, _) => return None,
        (End::TimedOut(_), _) => (Outcome::TimedOut, Some(unfinished(FailureKind::TimeOut))),
        (End::Exited(_), Some((stage, Some(message)))) => {
            let panics = events().filter_map(|event| match event {
                Event::Panicked { location, message } => Some((&location[..], &message[..])),
                _ => None,
            });
            // The last panic may be one that a destructor or another thread caught.
            let panic = panics.clone().find(|(_, text)| text.starts_with(message));
            let (location, text) = panic
                .or(panics.clone().next())
                .unwrap_or((test.place, message));
            let failure = match stage {
                Stage::Error => failure(FailureKind::Error, test.place, message),
                Stage::Body if test.description.should_panic => failure(
                    FailureKind::Expectation,
                    location,
                    &format!("{message}:\n{text}"),
                ),
                Stage::Returned if panic.is_none() => {
                    failure(FailureKind::Expectation, test.place, message)
                }
                _ => failure(FailureKind::Panic, location, text),
            };
            (Outcome::Failed, Some(failure))
        }
        (End::Exited(status), Some((stage, None))) => match (stage, known) {
            (Stage::SetUp | Stage::Unmet, _) if left_normally(status) => (Outcome::Skipped, None),
            (_, Some(known)) => {
                let failure = failure(FailureKind::Expectation, test.place, &known.did_not_fail());
                (Outcome::Failed, Some(failure))
            }
            _ if left_normally(status) => (Outcome::Passed, None),
            _ => (Outcome::Crashed, Some(unfinished(FailureKind::Crash))),
        },
        (End::Exited(_), None) => (Outcome::Crashed, Some(unfinished(FailureKind::Crash))),
    };
    // A known failure is the body's: one of a value is news.
    let body_failed = match ended {
        Some((stage, failure)) => stage != Stage::SetUp && failure.is_some(),
        None => true,
    };
    Some(Verdict {
        outcome: if known.is_some() && body_failed {
            Outcome::KnownFailure
        } else {
            outcome
        },
        failure,
        time: finished.time,
        output: None,
    })
}

/// What the case itself printed, between libtest's first line and its summary.
pub(super) fn without_libtest_lines(output: &str) -> String {
    let output = output.strip_prefix("\nrunning 1 test\n").unwrap_or(output);
    let end = output.rfind(ANSWERED).or(output.rfind("failing case: "));
    output[..end.unwrap_or(output.len())].trim().to_owned()
}
