//! The faults of a test, for a terminal: each once, with its causes and what to do next.

use std::fmt::{self, Write};

use super::text::spell;
use super::{Case, Cause, Fault, TestReport};
use crate::execute::FailureKind;
use crate::follow_up::Ending;
use crate::terminal::{self, BAD, BOLD, CAUTION, counted};

/// The JSON report has them all.
const FAULTS_SHOWN: usize = 20;
const CAUSES_SHOWN: usize = 10;
const CASES_SHOWN: usize = 5;
const HINTS_SHOWN: usize = 5;

const MESSAGE_LINES: usize = 30;
const OUTPUT_LINES: usize = 15;

pub(super) fn write(f: &mut impl Write, title: &str, test: &TestReport) -> fmt::Result {
    for fault in test.faults.iter().take(FAULTS_SHOWN) {
        write_fault(f, title, test, fault)?;
    }
    write_rest(f, test.faults.len(), FAULTS_SHOWN, "more fault")?;
    let runs = counted(test.extra_runs, "follow-up run");
    let stopped = match test.follow_ups {
        Ending::Off => return Ok(()),
        Ending::Finished if test.extra_runs == 0 => return Ok(()),
        Ending::Finished => return writeln!(f, "\n{title}: {runs}, outside the figures below"),
        Ending::OutOfRuns => "raise --follow-up-runs to go on",
        Ending::OutOfTime => "raise --follow-up-time to go on",
        Ending::TooHard => "the constraints are too hard to solve",
    };
    writeln!(
        f,
        "\n{title}: {CAUTION}stopped{CAUTION:#} after {runs}: {stopped}"
    )
}

fn write_fault(f: &mut impl Write, title: &str, test: &TestReport, fault: &Fault) -> fmt::Result {
    let (kind, location) = (fault.kind.words(), &fault.location);
    let cases = match (fault.cases.len(), fault.failures.zip(fault.first_case)) {
        (_, Some((count, first))) => format!("in {}, from case {first} on", counted(count, "case")),
        (0, _) => "found only by follow-ups".to_owned(),
        (count, _) => format!("in {count} of {}", counted(test.cases.len(), "case")),
    };
    writeln!(
        f,
        "\n{BAD}fault{BAD:#}: {BOLD}{title}{BOLD:#} {kind} at {location}, {cases}"
    )?;
    if fault.causes.is_empty() {
        write_message(f, &fault.message)?;
    }
    if fault.flaky {
        let words = "the same row failed like this in one run and not in another";
        writeln!(
            f,
            "  {CAUTION}flaky{CAUTION:#}: {words}, so its values are not the cause"
        )?;
        writeln!(
            f,
            "    if its cases share a file or a port, mark the test `serial`"
        )?;
    }
    for cause in fault.causes.iter().take(CAUSES_SHOWN) {
        write_cause(f, cause, test.faults.len() > 1 || fault.causes.len() > 1)?;
    }
    write_rest(f, fault.causes.len(), CAUSES_SHOWN, "more cause")?;
    if let Some(row) = fault.row.as_ref().filter(|_| fault.causes.is_empty()) {
        writeln!(f, "  row: {}\n  replay: {}", spell(&row.values), row.replay)?;
    }
    if !fault.only_failing_code.is_empty() {
        writeln!(f, "  code that only failing cases reach:")?;
        for lines in fault.only_failing_code.iter().take(HINTS_SHOWN) {
            writeln!(f, "    {lines}")?;
        }
        write_rest(f, fault.only_failing_code.len(), HINTS_SHOWN, "more place")?;
    }
    write_cases(f, test, fault)
}

fn write_cause(f: &mut impl Write, cause: &Cause, has_company: bool) -> fmt::Result {
    let (style, certainty) = match cause.confirmed {
        true => (BAD, "confirmed"),
        false => (CAUTION, "suspected"),
    };
    let expression = match cause.condition() {
        Some(condition) => condition.replace('\n', "\n    "),
        None if has_company => "it fails for every row that has no other cause".to_owned(),
        None => "it fails for every row, whatever the values".to_owned(),
    };
    writeln!(
        f,
        "  {style}cause{style:#} ({certainty}): {BOLD}{expression}{BOLD:#}"
    )?;
    for (name, calls) in &cause.calls {
        let calls: Vec<_> = calls
            .iter()
            .map(|call| ctest_core::label::write(call))
            .collect();
        writeln!(f, "    {name} = [{}]", calls.join(", "))?;
    }
    write_message(f, &cause.message)?;
    writeln!(f, "    replay: {}", cause.replay)?;
    if let (Some(include), Some(known_failure)) = (&cause.include, &cause.known_failure) {
        writeln!(f, "    to keep testing it: {include}")?;
        writeln!(f, "    until it is fixed:  {known_failure}")?;
    }
    Ok(())
}

/// The values of some failing cases, first those that no cause explains, and how to rerun one.
fn write_cases(f: &mut impl Write, test: &TestReport, fault: &Fault) -> fmt::Result {
    let (names, heading) = match fault.unexplained.is_empty() || fault.causes.is_empty() {
        true => (&fault.cases, "failing cases"),
        false => (&fault.unexplained, "failing cases with no known cause"),
    };
    let case = |name: &String| test.cases.iter().find(|case| case.name == *name);
    let shown: Vec<&Case> = names.iter().take(CASES_SHOWN).filter_map(case).collect();
    let Some(first) = shown.first() else {
        return Ok(());
    };
    writeln!(f, "  {heading}:")?;
    for case in &shown {
        writeln!(f, "    {}", spell(&case.values))?;
    }
    write_rest(f, names.len(), CASES_SHOWN, "more case")?;
    // Without a panic's message, the last words of the process are the best clue.
    if let (FailureKind::Crash | FailureKind::TimeOut, Some(failure)) = (fault.kind, &first.failure)
        && !failure.output.is_empty()
    {
        let lines: Vec<&str> = failure.output.lines().collect();
        let last = lines[lines.len().saturating_sub(OUTPUT_LINES)..].join("\n");
        write!(
            f,
            "  last output of the first:\n{}",
            terminal::quote(&last, "    ")
        )?;
    }
    (first.rerun.iter()).try_for_each(|command| writeln!(f, "  rerun the first: {command}"))
}

pub(super) fn write_message(f: &mut impl Write, message: &str) -> fmt::Result {
    let lines: Vec<&str> = message.lines().take(MESSAGE_LINES).collect();
    f.write_str(&terminal::quote(&lines.join("\n"), "    "))
}

fn write_rest(f: &mut impl Write, all: usize, shown: usize, noun: &str) -> fmt::Result {
    match all.saturating_sub(shown) {
        0 => Ok(()),
        more => writeln!(f, "    ... and {} (see --json)", counted(more, noun)),
    }
}
