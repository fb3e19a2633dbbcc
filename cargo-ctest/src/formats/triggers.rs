//! What the short formats say of a fault.

use crate::report::{Cause, Fault, TestReport, spell};
use crate::terminal::counted;

/// Some values that bring a fault about.
pub struct Trigger<'a> {
    /// What they are, such as `cause`.
    pub heading: &'static str,
    pub values: String,
    pub message: &'a str,
    /// A shell command that shows it.
    pub command: Option<&'a str>,
}

impl<'a> Trigger<'a> {
    pub fn of_cause(cause: &'a Cause) -> Self {
        Self {
            heading: if cause.confirmed {
                "cause"
            } else {
                "suspected cause"
            },
            values: cause.condition().unwrap_or("any values").to_owned(),
            message: &cause.message,
            command: Some(&cause.replay),
        }
    }

    /// Each cause of the fault, or else one row that failed.
    pub fn all(test: &'a TestReport, fault: &'a Fault) -> Vec<Self> {
        if !fault.causes.is_empty() {
            return fault.causes.iter().map(Self::of_cause).collect();
        }
        let row = (fault.row.as_ref()).map(|row| (&row.values, Some(&row.replay[..])));
        let case = (test.cases.iter()).find(|case| Some(&case.name) == fault.cases.first());
        let row = row.or(case.map(|case| (&case.values, case.rerun.as_deref())));
        Vec::from_iter(row.map(|(values, command)| Self {
            heading: if fault.flaky {
                "flaky, as with"
            } else {
                "first with"
            },
            values: spell(values),
            message: &fault.message,
            command,
        }))
    }
}

/// Such as `panics in 1 of 14 cases`.
pub fn headline(test: &TestReport, fault: &Fault) -> String {
    let (words, cases) = (fault.kind.words(), counted(test.cases.len(), "case"));
    match fault.cases.len() {
        0 => format!("{words} in follow-up runs"),
        count => format!("{words} in {count} of {cases}"),
    }
}
