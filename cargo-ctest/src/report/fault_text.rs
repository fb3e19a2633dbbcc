//! The faults of a test, for a terminal: each once, with its causes and what to do next.

use std::fmt::{self, Write};

use super::text::{spell, write_rest};
use super::{Case, Cause, Fault, TestReport};
use crate::execute::FailureKind;
use crate::follow_up::Ending;
use crate::terminal::{self, BAD, BOLD, CAUTION, counted};

/// Faults to show in full, of the run and of one test. The JSON report has them all.
const IN_FULL: usize = 20;
const IN_FULL_OF_TEST: usize = 10;

/// Further faults to give a line each.
const IN_BRIEF: usize = 50;
const IN_BRIEF_OF_TEST: usize = 10;

const CAUSES_SHOWN: usize = 10;
const CASES_SHOWN: usize = 5;
const HINTS_SHOWN: usize = 5;

const MESSAGE_LINES: usize = 30;
const OUTPUT_LINES: usize = 15;

/// Characters of a line of a message, and of a row's values. A line to paste is never cut.
const MESSAGE_WIDTH: usize = 1_000;
const VALUES_WIDTH: usize = 300;

pub(super) fn write<'a>(
    f: &mut impl Write,
    tests: impl Iterator<Item = &'a TestReport>,
) -> fmt::Result {
    let (mut in_full, mut rest, mut rest_count) = (0, Vec::new(), 0);
    let mut rest_stopped = None;
    for test in tests {
        let room = IN_FULL_OF_TEST.min(IN_FULL - in_full);
        let (shown, others) = test.faults.split_at(room.min(test.faults.len()));
        for fault in shown {
            write_fault(f, test, fault)?;
        }
        match shown {
            [] => rest_stopped = rest_stopped.or(why_stopped(test)),
            _ => write_ending(f, test)?,
        }
        let room = IN_BRIEF_OF_TEST.min(IN_BRIEF - rest.len());
        rest.extend((others.iter().take(room)).map(|fault| brief(test, fault)));
        in_full += shown.len();
        rest_count += others.len();
    }
    if !rest.is_empty() {
        let count = counted(rest_count, "more fault");
        writeln!(f, "\n{BAD}{count}{BAD:#}:\n    {}", rest.join("\n    "))?;
        write_rest(f, "    ", rest_count - rest.len(), "other")?;
    }
    rest_stopped.map_or(Ok(()), |why| {
        writeln!(
            f,
            "  some of their follow-ups were {CAUTION}stopped{CAUTION:#}: {why}"
        )
    })
}

fn why_stopped(test: &TestReport) -> Option<&'static str> {
    match test.follow_ups {
        Ending::Off | Ending::Finished => None,
        Ending::OutOfRuns => Some("raise --follow-up-runs to go on"),
        Ending::OutOfTime => Some("raise --follow-up-time to go on"),
        Ending::TooHard => Some("the constraints are too hard to solve"),
    }
}

fn write_ending(f: &mut impl Write, test: &TestReport) -> fmt::Result {
    let (title, runs) = (test.title(), counted(test.extra_runs, "follow-up run"));
    match why_stopped(test) {
        Some(why) => writeln!(
            f,
            "\n{title}: {CAUTION}stopped{CAUTION:#} after {runs}: {why}"
        ),
        None if test.extra_runs == 0 => Ok(()),
        None => writeln!(f, "\n{title}: {runs}, outside the figures below"),
    }
}

fn headline(test: &TestReport, fault: &Fault) -> String {
    let (title, kind, location) = (test.title(), fault.kind.words(), &fault.location);
    let cases = match (fault.cases.len(), fault.failures.zip(fault.first_case)) {
        (_, Some((count, first))) => format!("in {}, from case {first} on", counted(count, "case")),
        (0, _) => "found only by follow-ups".to_owned(),
        (count, _) => format!("in {count} of {}", counted(test.cases.len(), "case")),
    };
    format!("{BOLD}{title}{BOLD:#} {kind} at {location}, {cases}")
}

/// One line, with the causes that are confirmed.
fn brief(test: &TestReport, fault: &Fault) -> String {
    let confirmed = fault.causes.iter().filter(|cause| cause.confirmed);
    let causes: Vec<_> = confirmed.filter_map(Cause::condition).collect();
    let headline = headline(test, fault);
    match clipped(&causes.join("; ").replace('\n', " "), VALUES_WIDTH) {
        none if none.is_empty() => headline,
        causes => format!("{headline}: {causes}"),
    }
}

fn write_fault(f: &mut impl Write, test: &TestReport, fault: &Fault) -> fmt::Result {
    writeln!(f, "\n{BAD}fault{BAD:#}: {}", headline(test, fault))?;
    if fault.causes.is_empty() {
        write_message(f, &fault.message)?;
    }
    if fault.flaky {
        let words = "the same row failed like this in one run and not in another";
        writeln!(
            f,
            "  {CAUTION}flaky{CAUTION:#}: {words}, so values alone are not the cause"
        )?;
        writeln!(
            f,
            "    if its cases share a file or a port, mark the test `serial`"
        )?;
    }
    let has_company = test.faults.len() > 1 || fault.causes.len() > 1;
    let mut last_message = None;
    for cause in fault.causes.iter().take(CAUSES_SHOWN) {
        write_cause(f, cause, has_company)?;
        if last_message.replace(&cause.message) != Some(&cause.message) {
            write_message(f, &cause.message)?;
        }
        write_advice(f, cause)?;
    }
    write_rest(
        f,
        "    ",
        fault.causes.len().saturating_sub(CAUSES_SHOWN),
        "more cause",
    )?;
    if let Some(row) = fault.row.as_ref().filter(|_| fault.causes.is_empty()) {
        let values = clipped(&spell(&row.values), VALUES_WIDTH);
        writeln!(f, "  row: {values}\n  replay: {}", row.replay)?;
    }
    if !fault.only_failing_code.is_empty() {
        writeln!(f, "  code that only failing cases reach:")?;
        for lines in fault.only_failing_code.iter().take(HINTS_SHOWN) {
            writeln!(f, "    {lines}")?;
        }
        write_rest(
            f,
            "    ",
            fault.only_failing_code.len().saturating_sub(HINTS_SHOWN),
            "more place",
        )?;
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
    Ok(())
}

fn write_advice(f: &mut impl Write, cause: &Cause) -> fmt::Result {
    writeln!(f, "    replay: {}", cause.replay)?;
    if let Some(include) = &cause.include {
        writeln!(f, "    to keep testing it: {include}")?;
    }
    if let Some(known_failure) = &cause.known_failure {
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
        writeln!(f, "    {}", clipped(&spell(&case.values), VALUES_WIDTH))?;
    }
    write_rest(
        f,
        "    ",
        names.len().saturating_sub(CASES_SHOWN),
        "more case",
    )?;
    // Without a panic's message, the last words of the process are the best clue.
    if let (FailureKind::Crash | FailureKind::TimeOut, Some(failure)) = (fault.kind, &first.failure)
        && !failure.output.is_empty()
    {
        let lines: Vec<&str> = failure.output.lines().collect();
        writeln!(f, "  last output of the first:")?;
        write_message(
            f,
            &lines[lines.len().saturating_sub(OUTPUT_LINES)..].join("\n"),
        )?;
    }
    (first.rerun.iter()).try_for_each(|command| writeln!(f, "  rerun the first: {command}"))
}

pub(super) fn write_message(f: &mut impl Write, message: &str) -> fmt::Result {
    let quoted = terminal::quote(message, "    ");
    for line in quoted.lines().take(MESSAGE_LINES) {
        writeln!(f, "{}", clipped(line, MESSAGE_WIDTH))?;
    }
    write_rest(
        f,
        "    ",
        quoted.lines().count().saturating_sub(MESSAGE_LINES),
        "more line",
    )
}

fn clipped(text: &str, width: usize) -> String {
    match text.char_indices().nth(width) {
        Some((end, _)) => format!("{} ...", &text[..end]),
        None => text.to_owned(),
    }
}
