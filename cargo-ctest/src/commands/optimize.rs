//! `cargo ctest optimize`: searches for fewer rows, and stores them in each test's `rows` file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use ctest_core::generate::Search;
use ctest_core::suite_file::{self, Aliases};
use ctest_core::{Cell, Row, protocol};

use crate::cargo::{Build, Selection};
use crate::execute::{self, Filter, Test};
use crate::exit::Exit;
use crate::terminal::{self, GOOD, counted};
use crate::{cli, files, interrupt};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    filter: Filter,
    /// How long to search for each test. Ctrl-C keeps the best rows so far
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = cli::duration)]
    time: Duration,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut build = Build::new(&arguments.selection)?;
    build.cargo.env(protocol::NEW_ROWS_FILES_VARIABLE, "1");
    let built = build.run()?;
    let tests = execute::discover(&built.binaries)?;
    let mut files = owners(&tests)?;
    super::matching(&tests, &arguments.filter)?;
    files.retain(|_, test| arguments.filter.matches_some(test));
    ensure!(
        !files.is_empty(),
        "no selected test has a rows file: add `rows = \"tests/NAME.tsv\"` to its attribute"
    );
    for (path, test) in files {
        if interrupt::happened() {
            return Ok(Exit::Interrupted);
        }
        optimize(test, &path, arguments)
            .with_context(|| format!("can't optimize `{}`", test.name))?;
    }
    Ok(Exit::Success)
}

/// Each rows file with its test. Two tests would overwrite each other's rows.
fn owners<'a>(tests: &'a [Test<'a>]) -> Result<BTreeMap<PathBuf, &'a Test<'a>>> {
    let mut owners = BTreeMap::new();
    for test in tests {
        let Some(file) = &test.description.rows_file else {
            continue;
        };
        if let Some(other) = owners.insert(test.binary.package_folder().join(file), test) {
            ensure!(
                other.description.design == test.description.design,
                "`{}` and `{}` differ but share `{file}`: give each a file of its own",
                other.name,
                test.name
            );
        }
    }
    Ok(owners)
}

/// Refuses to rewrite a file that holds what only a build with other features has.
fn check_nothing_is_lost(test: &Test, path: &Path) -> Result<()> {
    let design = &test.declared.design;
    if !test.declared.partial || !path.exists() {
        return Ok(());
    }
    let suite = suite_file::read(&files::read_text(path)?, &design.model, &Aliases::new())?;
    let cells = suite
        .rows
        .iter()
        .flat_map(|row| Cell::of_partial_row(&row.cells));
    let mut absent = cells.filter(|cell| design.absent.contains(cell));
    let value = absent.next().map(|cell| design.model.spell([cell]));
    match suite.extra_columns.first().or(value.as_ref()) {
        None => Ok(()),
        Some(name) => bail!(
            "`{}` holds `{name}`, which this build lacks and would drop: \
             pass the features that turn it on, or delete the file",
            path.display()
        ),
    }
}

fn optimize(test: &Test, path: &Path, arguments: &Arguments) -> Result<()> {
    let (design, compiled) = (&test.declared.design, &test.declared.rows);
    check_nothing_is_lost(test, path)?;
    let spinner = terminal::spinner("Optimizing");
    let progress = |rows, bound| {
        spinner.set_message(format!("{}: {rows} rows, of at least {bound}", test.name));
    };
    let search = Search {
        threads: crate::platform::cores(),
        stop: interrupt::catch(),
        progress: &progress,
        start: Some(compiled.clone()),
        ..Search::new(arguments.time)
    };
    let found = design.best_rows(search);
    spinner.finish_and_clear();
    let found: Vec<Row> = found?;
    // New rows rename the cases, which only fewer of them are worth.
    let rows = if found.len() < compiled.len() {
        &found
    } else {
        compiled
    };
    let text = suite_file::write(rows, &design.model, &Aliases::new());
    let changed = std::fs::read(path)
        .ok()
        .is_none_or(|old| old != text.as_bytes());
    if changed {
        files::write(path, text.as_bytes())?;
    }
    let file = test.description.rows_file.as_deref().unwrap_or_default();
    let (name, now, before) = (&test.name, counted(rows.len(), "row"), compiled.len());
    let verb = if changed { "Wrote" } else { "Kept" };
    terminal::status(
        GOOD,
        verb,
        format_args!("{file}: {now} for {name}, which had {before}"),
    );
    Ok(())
}
