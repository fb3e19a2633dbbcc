//! `cargo ctest list`: each test's model and rows.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use ctest_core::{Cell, Row, label};

use crate::cargo::{Build, Selection};
use crate::execute::{Filter, Test};
use crate::exit::Exit;
use crate::terminal::{BOLD, CAUTION, PLAIN, Table, counted};
use crate::{files, formats};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    filter: Filter,
    /// Write a report in which no case has run yet, for `cargo ctest report` to fill from records
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let built = Build::new(&arguments.selection)?.run()?;
    let tests = super::discover(&built)?;
    if let Some(path) = &arguments.json {
        files::write_json(path, &super::plan(&built, &tests, &arguments.filter)?)?;
    }
    let tests = super::matching(&tests, &arguments.filter)?;
    let blocks = tests.iter().map(|test| describe(test, &arguments.filter));
    formats::print(&blocks.collect::<Result<Vec<_>>>()?.join("\n"))?;
    Ok(Exit::Success)
}

fn describe(test: &Test, filter: &Filter) -> Result<String> {
    let description = &test.description;
    let (design, model) = (&description.design, &description.design.model);
    let (name, place, cases) = (&test.name, &test.place, counted(test.cases.len(), "case"));
    let t = design.options.strength.t.min(model.parameters().len());
    let mut text = format!("{BOLD}{name}{BOLD:#} ({place}): {cases} at t = {t}");
    let is_negative = |row: &&Row| design.invalid.broken_by(row).is_some();
    if let negative @ 1.. = description.rows.iter().filter(is_negative).count() {
        write!(text, ", {negative} of them negative")?;
    }
    if design.options.strategy.samples() {
        write!(text, ", sampled by {}", design.options.strategy)?;
    }
    for (flag, set) in [
        ("each invalid input once", design.invalid.once),
        ("ignored", description.ignored),
        ("serial", description.serial),
    ] {
        if set {
            write!(text, ", {flag}")?;
        }
    }
    writeln!(text)?;
    let names: Vec<&str> = model
        .parameters()
        .iter()
        .map(|parameter| &parameter.name[..])
        .collect();
    let spell = |cell| label::write(model.label(cell)).into_owned();
    for (parameter, name) in names.iter().enumerate() {
        let cells =
            (0..test.declared.design.model.size(parameter)).map(|value| Cell { parameter, value });
        let labels: Vec<_> = cells
            .filter(|cell| !design.absent.contains(cell))
            .map(spell)
            .collect();
        let range = model.parameters()[parameter].range();
        let range = range
            .map(|range| format!(" in {range}"))
            .unwrap_or_default();
        writeln!(text, "  {name}{range}: {}", labels.join(", "))?;
    }
    let one_line = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    for constraint in model.constraints() {
        writeln!(text, "  constraint: {}", one_line(&constraint.text))?;
    }
    for rule in &design.invalid.rules {
        match (rule.value, one_line(&rule.when.text)) {
            (Some(_), value) => writeln!(text, "  invalid: {value}")?,
            (None, when) => writeln!(text, "  invalid when {}: {when}", rule.name)?,
        }
    }
    for group in &design.options.strength.groups {
        let names: Vec<&str> = group.parameters.iter().map(|&p| names[p]).collect();
        writeln!(text, "  t = {} for: {}", group.t, names.join(", "))?;
    }
    for known in &design.known_failures {
        let reason = Some(&known.reason).filter(|reason| !reason.is_empty());
        let reason = reason.map(|reason| format!(" ({})", label::write(reason)));
        writeln!(
            text,
            "  known failure: {}{}",
            one_line(&known.when.text),
            reason.unwrap_or_default()
        )?;
    }
    let mut table = Table::new(names.into_iter().chain(["case"]));
    for (row, case) in description.rows.iter().zip(&test.cases) {
        if filter.matches(test, case) {
            let name = case.rsplit("::").next().unwrap_or_default().to_owned();
            let cells = Cell::of_row(row)
                .map(spell)
                .chain([name])
                .map(|cell| (PLAIN, cell));
            let known = design
                .known_failure(row)
                .map(|_| (CAUTION, "known failure".to_owned()));
            table.row(cells.chain(known));
        }
    }
    Ok(text + "\n" + &table.render("  ", usize::MAX))
}
