//! `cargo ctest replay`: runs any one row of a test, and shows its output.

use anyhow::{Context, Result, anyhow, bail, ensure};
use ctest_core::design::Design;
use ctest_core::range::Point;
use ctest_core::{Cell, Row, Tuple, label, language, sat};

use crate::cargo::{self, Build, Selection};
use crate::code_coverage::Reader;
use crate::execute::{self, Outcome, Runner, Settings, Test};
use crate::exit::Exit;
use crate::terminal::{self, BAD, CAUTION, GOOD};
use crate::{formats, interrupt};

/// Tests to list in an error.
const LISTED: usize = 20;

#[derive(clap::Args)]
#[command(mut_arg("test_threads", |threads| threads.hide(true)))]
pub struct Arguments {
    /// The test function, with as much of its path as tells it from others
    #[arg(id = "function", value_name = "TEST")]
    test: String,
    /// Values for the row. Parameters that are left out get valid ones
    #[arg(value_name = "NAME=LABEL")]
    values: Vec<String>,
    #[command(flatten)]
    settings: Settings,
    /// Use the build of `cargo test`, not that of `cargo ctest`
    #[arg(long)]
    no_coverage: bool,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let selection = &arguments.selection;
    let mut build = Build::new(selection)?;
    let built = match arguments.no_coverage || build.configuration.all(|table| table.no_coverage) {
        true => build.run()?,
        false => cargo::build_for_coverage(build, selection, Reader::BuiltIn)?.0,
    };
    interrupt::catch();
    let mut tests = execute::discover(&built.binaries)?;
    let mut test = tests.swap_remove(named(&tests, &arguments.test)?);
    let cells = cells(&mut test.description.design, &arguments.values)?;
    let (test, design) = (&test, &test.description.design);
    let row = complete(test, &cells)?;
    let values = design.model.spell(Cell::of_row(&row));
    terminal::status(GOOD, "Replaying", format_args!("{}: {values}", test.name));

    let runner = Runner::new(&arguments.settings, None)?.keeping_all_output();
    let Some(verdict) = runner.run_row(test, &row, runner.timeout(test))? else {
        return Err(Exit::Interrupted.error("interrupted"));
    };
    let (style, exit) = match verdict.outcome {
        Outcome::Passed => (GOOD, Exit::Success),
        Outcome::KnownFailure => (CAUTION, Exit::Success),
        Outcome::Skipped => (CAUTION, Exit::NothingRan),
        _ => (BAD, Exit::CaseFailed),
    };
    let mut text = verdict
        .output
        .map_or(String::new(), |output| output + "\n\n");
    text += &format!("result: {style}{}{style:#}", verdict.outcome.words());
    text += &match verdict.failure {
        Some(f) => format!(" at {}\n{}", f.location, terminal::quote(&f.message, "  ")),
        None => "\n".to_owned(),
    };
    formats::print(text.trim_start_matches('\n'))?;
    Ok(exit)
}

/// The index of the one test whose path is `name`, or else ends with it.
fn named(tests: &[Test], name: &str) -> Result<usize> {
    let name = name.replace("r#", "");
    let ending = format!("::{name}");
    let all = 0..tests.len();
    let mut found: Vec<_> = all.clone().filter(|&i| tests[i].name == name).collect();
    if found.is_empty() {
        found.extend(all.clone().filter(|&i| tests[i].name.ends_with(&ending)));
    }
    let listed = |indexes: Vec<usize>| {
        let line = |&i: &usize| format!("\n  {} ({})", tests[i].name, tests[i].place);
        let more = if indexes.len() > LISTED {
            "\n  ..."
        } else {
            ""
        };
        indexes.iter().take(LISTED).map(line).collect::<String>() + more
    };
    match found[..] {
        [index] => Ok(index),
        [] if tests.is_empty() => {
            Err(Exit::NothingRan.error("the selected packages have no #[combinatorial] test"))
        }
        [] => bail!(
            "no test is named `{name}`; the tests are:{}",
            listed(all.collect())
        ),
        _ => bail!(
            "`{name}` names several tests: give more of its path, or -p, --lib or --test{}",
            listed(found)
        ),
    }
}

fn cells(design: &mut Design, words: &[String]) -> Result<Tuple> {
    let mut cells = Tuple::new();
    for word in words {
        let (name, text) = (word.split_once('='))
            .with_context(|| format!("`{word}` is no value: write it as in `name=label`"))?;
        let parameter = language::parameter(&design.model, name).map_err(|error| anyhow!(error))?;
        let labelled = design.model.parameters()[parameter].value_labelled(&label::read(text));
        let value =
            match labelled.map_or_else(|| language::value(&design.model, parameter, text), Ok) {
                Ok(value) => value,
                Err(error) => add_number(design, parameter, text).context(error)?,
            };
        let is_new = cells.iter().all(|cell| cell.parameter != parameter);
        ensure!(is_new, "`{name}` is given twice: keep one");
        cells.push(Cell { parameter, value });
    }
    cells.sort_unstable();
    Ok(cells)
}

/// Gives a parameter with a range one more value, if `text` is a number in that range.
fn add_number(design: &mut Design, index: usize, text: &str) -> Option<usize> {
    let parameter = &design.model.parameters()[index];
    let range = parameter.range()?;
    let number = language::number(range.kind, text).filter(|&number| range.contains(number))?;
    // Constraints can't tell it from the value just below.
    let below = (0..parameter.values.len()).filter(|&v| parameter.number(v) < Some(number));
    let mut row = vec![0; design.model.parameters().len()];
    row[index] = below.max_by_key(|&value| parameter.number(value))?;
    let drawn = vec![(index, number)];
    let (wider, rows) = design.widened([&Point { row, drawn }]);
    *design = wider;
    Some(rows[0][index])
}

fn complete(test: &Test, cells: &[Cell]) -> Result<Row> {
    if let Some(row) = test.complete(cells)? {
        return Ok(row);
    }
    let model = test.description.design.runnable();
    let conflict = sat::smallest_conflict(&model, cells)?.unwrap_or_default();
    let quoted = |index: usize| terminal::quote(&model.constraints()[index].text, "  ");
    let rules: String = conflict.into_iter().map(quoted).collect();
    let values = model.spell(cells.iter().copied());
    bail!(
        "no valid row has {values}, because of:\n{}",
        rules.trim_end()
    )
}
