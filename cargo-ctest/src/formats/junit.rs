//! JUnit XML, in the dialect of Jenkins's `junit-10.xsd`: a suite for each test, and one for the
//! gates.

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};

use super::text::{printable, shortened};
use super::triggers::Trigger;
use crate::execute::Outcome;
use crate::report::{
    Case, Cause, Fault, GateResult, OrdinaryTests, Progress, Report, Status, Target, TestReport,
    spell,
};

/// Characters of a message in an attribute, and of all that is said of one case. XML parsers
/// refuse much longer text.
const HEADLINE: usize = 500;
const DETAILS: usize = 20_000;

pub struct Junit<'a>(pub &'a Report);

impl Display for Junit<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let report = self.0;
        let mut suites: Vec<Suite> = report.tests.iter().map(Suite::of_test).collect();
        suites.extend(report.ordinary.iter().map(Suite::of_ordinary));
        if !report.gates.is_empty() {
            suites.push(Suite::of_gates(&report.gates));
        }
        writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        let counts = Counts(suites.iter().flat_map(|suite| &suite.entries).collect());
        writeln!(f, r#"<testsuites name="cargo-ctest" {counts}>"#)?;
        suites.iter().try_for_each(|suite| suite.fmt(f))?;
        writeln!(f, "</testsuites>")
    }
}

struct Suite {
    name: String,
    properties: Vec<(&'static str, u64)>,
    entries: Vec<Entry>,
}

/// A `testcase`.
struct Entry {
    class: String,
    name: String,
    seconds: f64,
    /// `None` if it passed.
    remark: Option<Remark>,
    output: String,
}

struct Remark {
    /// `failure`, `error` or `skipped`.
    element: &'static str,
    message: String,
    details: String,
}

impl Suite {
    fn of_test(test: &TestReport) -> Self {
        let class = class(&test.package, &test.target);
        let faults: HashMap<&String, &Fault> = (test.faults.iter())
            .flat_map(|fault| fault.cases.iter().map(move |case| (case, fault)))
            .collect();
        let entry =
            |case: &Case| Entry::of(&class, case, test.status, faults.get(&case.name).copied());
        Self {
            name: format!("{class}::{}", test.name),
            properties: vec![
                ("strength", test.strength as u64),
                ("tuples.required", test.tuples.share(0).whole),
                ("tuples.passed", test.tuples.passed),
                ("negative.required", test.negative.required),
                ("negative.passed", test.negative.passed),
            ],
            entries: test.cases.iter().map(entry).collect(),
        }
    }

    fn of_ordinary(tests: &OrdinaryTests) -> Self {
        let name = class(&tests.package, &tests.target);
        let entry = |case| Entry::of(&name, case, Status::Selected, None);
        Self {
            entries: tests.cases.iter().map(entry).collect(),
            name,
            properties: Vec::new(),
        }
    }

    /// Without these, a job that fails on a gate would show only passing tests.
    fn of_gates(gates: &[GateResult]) -> Self {
        let name = "cargo-ctest::gates".to_owned();
        let entry = |gate: &GateResult| Entry {
            class: name.clone(),
            name: gate.title(),
            seconds: 0.0,
            remark: (!gate.met).then(|| Remark {
                element: "failure",
                message: "gate not met".to_owned(),
                details: gate.shortfalls.join("\n"),
            }),
            output: String::new(),
        };
        Self {
            entries: gates.iter().map(entry).collect(),
            name,
            properties: Vec::new(),
        }
    }
}

/// As nextest names a binary, so that a case keeps its history under either runner.
fn class(package: &str, target: &Target) -> String {
    match &target.kind[..] {
        "lib" => package.to_owned(),
        "test" => format!("{package}::{}", target.name),
        kind => format!("{package}::{kind}/{}", target.name),
    }
}

impl Entry {
    fn of(class: &str, case: &Case, status: Status, fault: Option<&Fault>) -> Self {
        Self {
            class: class.to_owned(),
            name: case.name.clone(),
            seconds: case.seconds.unwrap_or(0.0),
            remark: Remark::on(status, case, fault),
            output: (case.failure.as_ref()).map_or_else(String::new, |it| it.output.clone()),
        }
    }
}

impl Remark {
    fn on(status: Status, case: &Case, fault: Option<&Fault>) -> Option<Self> {
        let element = match case.outcome {
            Outcome::Passed => return None,
            Outcome::Failed => "failure",
            Outcome::TimedOut | Outcome::Crashed => "error",
            Outcome::KnownFailure | Outcome::Skipped => "skipped",
        };
        let message = match (&case.failure, status) {
            (Some(failure), _) if case.outcome.is_failure() => &failure.message[..],
            (_, Status::Ignored) => "ignored",
            (None, _) if case.progress == Progress::Ran => "an assumption was unmet",
            (None, _) if case.progress == Progress::Pending => "left to another job",
            (None, _) => "not selected",
            _ => case.outcome.words(),
        };
        let mut details = Vec::new();
        if let Some(failure) = &case.failure {
            let has_values = !case.values.is_empty();
            details.extend(has_values.then(|| format!("values: {}", spell(&case.values))));
            let holds = |cause: &&Cause| {
                (cause.values.iter()).all(|(name, label)| case.values.get(name) == Some(label))
            };
            let causes = fault.iter().flat_map(|fault| &fault.causes);
            let causes = causes.filter(|cause| cause.violated == case.violated && holds(cause));
            let causes = causes.map(Trigger::of_cause);
            details.extend(causes.map(|cause| format!("{}: {}", cause.heading, cause.values)));
            details.extend(case.rerun.iter().map(|line| format!("rerun: {line}")));
            details.push(format!("at {}", failure.location));
            details.push(failure.message.clone());
        }
        Some(Self {
            element,
            message: message.to_owned(),
            details: details.join("\n"),
        })
    }
}

impl Display for Suite {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let counts = Counts(self.entries.iter().collect());
        let (name, skipped) = (attribute(&self.name), counts.of("skipped"));
        writeln!(
            f,
            r#"  <testsuite name="{name}" {counts} skipped="{skipped}">"#
        )?;
        if !self.properties.is_empty() {
            writeln!(f, "    <properties>")?;
            for (name, value) in &self.properties {
                writeln!(f, r#"      <property name="{name}" value="{value}"/>"#)?;
            }
            writeln!(f, "    </properties>")?;
        }
        self.entries.iter().try_for_each(|entry| entry.fmt(f))?;
        writeln!(f, "  </testsuite>")
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (name, class, time) = (attribute(&self.name), attribute(&self.class), self.seconds);
        write!(
            f,
            r#"    <testcase name="{name}" classname="{class}" time="{time:.3}""#
        )?;
        let Some(remark) = &self.remark else {
            return writeln!(f, "/>");
        };
        let element = remark.element;
        let message = attribute(&shortened(&remark.message, HEADLINE));
        let details = content(&shortened(&remark.details, DETAILS));
        writeln!(f, ">")?;
        writeln!(
            f,
            r#"      <{element} message="{message}">{details}</{element}>"#
        )?;
        if !self.output.is_empty() {
            let output = content(&self.output);
            writeln!(f, "      <system-out>{output}</system-out>")?;
        }
        writeln!(f, "    </testcase>")
    }
}

/// The attributes that sum up some entries.
struct Counts<'a>(Vec<&'a Entry>);

impl Counts<'_> {
    fn of(&self, element: &str) -> usize {
        let remarks = self.0.iter().filter_map(|entry| entry.remark.as_ref());
        remarks.filter(|remark| remark.element == element).count()
    }
}

impl Display for Counts<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (tests, failures, errors) = (self.0.len(), self.of("failure"), self.of("error"));
        // The sum of no floats is -0.
        let time = self.0.iter().fold(0.0, |sum, entry| sum + entry.seconds);
        write!(
            f,
            r#"tests="{tests}" failures="{failures}" errors="{errors}" time="{time:.3}""#
        )
    }
}

fn content(text: &str) -> String {
    let text = printable(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}

/// A parser would turn a bare tab or newline into a space.
fn attribute(text: &str) -> String {
    let text = content(text).replace('"', "&quot;");
    text.replace('\n', "&#10;").replace('\t', "&#9;")
}
