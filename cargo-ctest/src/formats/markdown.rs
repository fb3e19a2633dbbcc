//! A summary in GitHub's Markdown. Users' text stands only in code spans and blocks, where neither
//! markup, links nor mentions take effect.

use std::fmt::{self, Display, Formatter};

use super::text::shortened;
use super::triggers::{Trigger, headline};
use crate::exit::Exit;
use crate::report::{Fault, Report, TestReport, Untaken, some_of, spell};
use crate::terminal::{BOLD, Table, counted};

/// With these, a summary stays below GitHub's limit of 1 MiB.
const FAULTS_SHOWN: usize = 20;
const CAUSES_SHOWN: usize = 4;
const ROWS_SHOWN: usize = 100;
const ITEMS_SHOWN: usize = 10;
const SPAN: usize = 300;
const BLOCK: usize = 1_000;

pub struct Markdown<'a>(pub &'a Report);

impl Display for Markdown<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let report = self.0;
        let result = match report.exit() {
            Exit::Success => "✅ Combinatorial tests: ok",
            _ => "❌ Combinatorial tests: failed",
        };
        writeln!(f, "## {result}\n\n{}", report.tallies())?;
        for gate in &report.gates {
            let verdict = if gate.met { "met" } else { "not met" };
            let title = gate
                .package
                .as_ref()
                .map_or(gate.title(), |_| span(&gate.title()));
            writeln!(f, "\n**Gate {verdict}:** {title}")?;
            write_list(
                f,
                gate.shortfalls.iter().map(|line| span(line)),
                gate.shortfalls.len(),
            )?;
        }
        self.write_faults(f)?;
        for (case, failure) in report.ordinary_failures().take(FAULTS_SHOWN) {
            let (name, location) = (span(&case.name), span(&failure.location));
            writeln!(f, "\n#### {name} failed at {location}")?;
            write_block(f, "text", &shortened(&failure.message, BLOCK))?;
        }
        if !report.tests.is_empty() {
            writeln!(f, "\n### t-way coverage\n")?;
            let (table, rest) = report.short_table(ROWS_SHOWN);
            write_table(f, &table)?;
            rest.iter().try_for_each(|rest| writeln!(f, "\n{rest}"))?;
            self.write_missing(f)?;
        }
        if let Some(code) = report.code.as_ref().filter(|code| !code.files.is_empty()) {
            writeln!(f, "\n### Code coverage\n")?;
            write_table(f, &code.table())?;
            let notes = code.notes();
            write_list(f, notes.iter().map(|note| span(note)), notes.len())?;
        }
        self.write_model_gaps(f)
    }
}

impl Markdown<'_> {
    fn write_faults(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let tests = self.0.tests.iter();
        let faults: Vec<(&TestReport, &Fault)> = tests
            .flat_map(|test| test.faults.iter().map(move |fault| (test, fault)))
            .collect();
        if !faults.is_empty() {
            writeln!(f, "\n### {}", counted(faults.len(), "fault"))?;
        }
        for (test, fault) in faults.iter().take(FAULTS_SHOWN) {
            let (title, location) = (span(&test.title()), span(&fault.location));
            writeln!(f, "\n#### {title} {}, at {location}", headline(test, fault))?;
            let triggers = Trigger::all(test, fault);
            for trigger in triggers.iter().take(CAUSES_SHOWN) {
                writeln!(f, "\n**{}:** {}", trigger.heading, span(&trigger.values))?;
                write_block(f, "text", trigger.message)?;
                // Half a command is of no use.
                for command in trigger.command.iter().filter(|it| it.len() <= BLOCK) {
                    write_block(f, "sh", command)?;
                }
            }
            write_rest(f, triggers.len(), CAUSES_SHOWN, "more cause")?;
        }
        write_rest(f, faults.len(), FAULTS_SHOWN, "more fault")
    }

    fn write_model_gaps(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let untaken = self.0.untaken();
        let inert = |(_, test): (_, &TestReport)| {
            let names = some_of(test.inert_parameters.iter().map(|name| span(name)));
            format!("{names} in {}", span(&test.title()))
        };
        let inert: Vec<String> = self.0.inert_tests().map(inert).collect();
        if !(untaken.is_empty() && inert.is_empty()) {
            writeln!(f, "\n### Gaps in the models")?;
        }
        if !untaken.is_empty() {
            writeln!(f, "\nNo passing case takes {}:", Untaken::count(&untaken))?;
        }
        let item = |it: &Untaken| format!("{} is {}", span(&it.place), it.words);
        write_list(f, untaken.iter().map(item), untaken.len())?;
        if !inert.is_empty() {
            writeln!(f, "\nThese parameters {}:", Report::INERT)?;
        }
        let count = inert.len();
        write_list(f, inert.into_iter(), count)
    }

    fn write_missing(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let missing = |test: &TestReport| test.missing_counts().iter().sum::<u64>();
        let tests = self.0.finished_tests().filter(|test| missing(test) > 0);
        for test in tests.take(FAULTS_SHOWN) {
            let (title, count) = (span(&test.title()), missing(test));
            writeln!(f, "\n{title} is missing {}:", counted(count, "tuple"))?;
            let listed = test.missing.iter().chain(&test.negative.missing);
            write_list(f, listed.map(|tuple| span(&spell(tuple))), count as usize)?;
        }
        Ok(())
    }
}

/// The first of `total` items.
fn write_list(
    f: &mut Formatter<'_>,
    items: impl Iterator<Item = String>,
    total: usize,
) -> fmt::Result {
    if total > 0 {
        writeln!(f)?;
    }
    for item in items.take(ITEMS_SHOWN) {
        writeln!(f, "- {item}")?;
    }
    match total.saturating_sub(ITEMS_SHOWN) {
        0 => Ok(()),
        more => writeln!(f, "- and {more} more"),
    }
}

/// A table whose first column holds names, and the rest figures.
fn write_table(f: &mut Formatter<'_>, table: &Table) -> fmt::Result {
    for (index, row) in table.rows().iter().enumerate() {
        for (column, (style, text)) in row.iter().enumerate() {
            match (index, column, text.trim()) {
                (1.., _, text) if *style == BOLD => write!(f, "| **{text}** ")?,
                (1.., 0, name) => write!(f, "| {} ", span(name).replace('|', "\\|"))?,
                (_, _, text) => write!(f, "| {text} ")?,
            }
        }
        writeln!(f, "|")?;
        if index == 0 {
            writeln!(f, "|:--|{}", "--:|".repeat(row.len() - 1))?;
        }
    }
    Ok(())
}

fn write_rest(f: &mut Formatter<'_>, all: usize, shown: usize, noun: &str) -> fmt::Result {
    match all.saturating_sub(shown) {
        0 => Ok(()),
        more => writeln!(f, "\nAnd {}.", counted(more, noun)),
    }
}

fn write_block(f: &mut Formatter<'_>, language: &str, text: &str) -> fmt::Result {
    let text = shortened(text, BLOCK);
    let fence = fence(&text, 3);
    writeln!(f, "\n{fence}{language}\n{}\n{fence}", text.trim_end())
}

fn span(text: &str) -> String {
    let text = shortened(text, SPAN).replace('\n', "\\n");
    let fence = fence(&text, 1);
    let padding = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// More backticks than `text` has in a row.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
