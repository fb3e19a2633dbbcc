//! `cargo ctest measure`: what a suite file covers of a model file.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ctest_core::measure::{Coverage, Meter, single_error};
use ctest_core::suite_file::FileRow;
use ctest_core::{Cell, PartialRow};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::exit::Exit;
use crate::files;
use crate::model_file::{self, Loaded};
use crate::percent::{Share, Threshold};
use crate::report::{self, GateResult, Negative, Tuples};
use crate::terminal::{self, BOLD, counted};

const MISSING_SHOWN: usize = 1_000;
const MISSING_IN_JSON: usize = 100_000;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    model: model_file::Arguments,
    /// Rows under a header of parameter names, as TSV or CSV
    suite: PathBuf,
    /// Also write the result to this file, as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Fail unless the valid rows cover this share of the valid tuples, and the negative rows
    /// that of the negative ones
    #[arg(long, value_name = "PCT")]
    fail_under_tway: Option<Threshold>,
}

struct Measurement<'a> {
    loaded: &'a Loaded<'a>,
    suite: &'a Path,
    valid_rows: Vec<FileRow>,
    negative_rows: Vec<FileRow>,
    invalid_rows: Vec<InvalidRow>,
    coverage: Coverage,
    single_error: Coverage,
    gate: Option<GateResult>,
}

#[derive(Serialize)]
struct InvalidRow {
    line: usize,
    reasons: Vec<String>,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    rest: Value,
    tests: [JsonTest<'a>; 1],
}

#[derive(Serialize)]
struct JsonTest<'a> {
    #[serde(flatten)]
    rest: Value,
    #[serde(serialize_with = "Measurement::write_cases")]
    cases: &'a Measurement<'a>,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let loaded = arguments.model.load()?;
    let measurement = Measurement::new(&loaded, arguments)?;
    terminal::print(&measurement.to_string())?;
    if let Some(path) = &arguments.json {
        files::write_json(path, &measurement.json())?;
    }
    let gate = measurement.gate.as_ref();
    Ok(gate.map_or(Exit::Success, GateResult::exit))
}

impl<'a> Measurement<'a> {
    fn new(loaded: &'a Loaded, arguments: &'a Arguments) -> Result<Self> {
        let model = &loaded.file.model;
        let (mut readable, unreadable): (Vec<_>, Vec<_>) = (loaded.read_suite(&arguments.suite)?)
            .into_iter()
            .partition(|row| row.unread.is_empty());
        let take = |row: &mut FileRow| std::mem::take(&mut row.cells);
        let cells: Vec<PartialRow> = readable.iter_mut().map(take).collect();
        let listed = match arguments.json {
            Some(_) => MISSING_IN_JSON,
            None => MISSING_SHOWN,
        };
        let (design, name) = (&loaded.design, || loaded.path.display().to_string());
        let strength = &design.options.strength;
        let mut meter = Meter::new(model).listing(listed);
        let coverage = meter.measure_partial(strength, &cells).with_context(name)?;
        let single_error = single_error(design, strength, &cells, listed).with_context(name)?;

        let (mut valid_rows, mut negative_rows, mut invalid_rows) = (vec![], vec![], vec![]);
        for FileRow { line, unread, .. } in unreadable {
            let reasons = unread.iter().map(|cell| cell.describe(model)).collect();
            invalid_rows.push(InvalidRow { line, reasons });
        }
        for (index, (row, cells)) in readable.into_iter().zip(cells).enumerate() {
            let row = FileRow { cells, ..row };
            if coverage.invalid_rows.binary_search(&index).is_err() {
                valid_rows.push(row);
            } else if single_error.invalid_rows.binary_search(&index).is_err() {
                negative_rows.push(row);
            } else {
                let (line, reasons) = (row.line, loaded.objections(&row.cells)?);
                invalid_rows.push(InvalidRow { line, reasons });
            }
        }
        invalid_rows.sort_by_key(|row| row.line);

        let gate = arguments.fail_under_tway.map(|threshold| {
            let negative = Negative::planned(model, &single_error);
            let shortfalls = [
                share(&coverage).shortfall("the suite", threshold),
                negative.shortfall(negative.planned, "the suite", threshold),
            ];
            let shortfalls = shortfalls.into_iter().flatten().collect();
            GateResult::new("t-way".to_owned(), threshold, shortfalls)
        });
        Ok(Self {
            loaded,
            suite: &arguments.suite,
            valid_rows,
            negative_rows,
            invalid_rows,
            coverage,
            single_error,
            gate,
        })
    }

    /// The report of one test whose cases are planned, and none of them run.
    fn json(&self) -> Json<'_> {
        let model = &self.loaded.file.model;
        let tuples = Tuples {
            valid: self.coverage.valid,
            excused: 0,
            planned: self.coverage.covered,
            executed: 0,
            passed: 0,
        };
        let missing = self.coverage.missing.iter();
        let missing = missing.map(|tuple| report::values(model, tuple.iter().copied()));
        let test = json!({
            "name": self.suite.display().to_string(),
            "strength": self.loaded.t,
            "tuples": tuples,
            "missing": Vec::from_iter(missing),
            "invalid_rows": self.invalid_rows,
            "negative": Negative::planned(model, &self.single_error),
            "faults": [],
            "extra_runs": 0,
        });
        Json {
            rest: json!({ "format": report::FORMAT, "code": null, "gates": self.gate.as_slice() }),
            tests: [JsonTest {
                rest: test,
                cases: self,
            }],
        }
    }

    /// One at a time, since a tree of them all would take 500 bytes for each cell.
    fn write_cases<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let case = |row: &FileRow| {
            let values = report::values(&self.loaded.file.model, Cell::of_partial_row(&row.cells));
            json!({ "name": format!("line {}", row.line), "values": values, "outcome": "skipped" })
        };
        serializer.collect_seq(self.valid_rows.iter().chain(&self.negative_rows).map(case))
    }

    fn write_missing(
        &self,
        f: &mut fmt::Formatter,
        coverage: &Coverage,
        noun: &str,
    ) -> fmt::Result {
        let missing = coverage.valid - coverage.covered;
        if missing == 0 {
            return Ok(());
        }
        writeln!(f, "{BOLD}{}{BOLD:#}:", counted(missing, noun))?;
        for tuple in coverage.missing.iter().take(MISSING_SHOWN) {
            let tuple = self.loaded.file.model.spell(tuple.iter().copied());
            writeln!(f, "    {tuple}")?;
        }
        if let more @ 1.. = missing.saturating_sub(MISSING_SHOWN as u64) {
            writeln!(f, "    ... and {more} more (see --json)")?;
        }
        writeln!(f)
    }
}

/// `kind` says what the tuples and the rows are.
fn write_figure(
    f: &mut fmt::Formatter,
    name: &str,
    kind: &str,
    coverage: &Coverage,
    rows: &[FileRow],
) -> fmt::Result {
    let (share, covered) = (share(coverage), coverage.covered);
    let tuples = counted(coverage.valid, &format!("{kind} tuple"));
    write!(
        f,
        "{name} coverage: {BOLD}{share}{BOLD:#} ({covered} of {tuples})"
    )?;
    write!(f, " from {}", counted(rows.len(), &format!("{kind} row")))?;
    match rows.iter().filter(|row| row.cells.contains(&None)).count() {
        0 => writeln!(f),
        partial => writeln!(f, ", {partial} of them partial"),
    }
}

fn share(coverage: &Coverage) -> Share {
    Share {
        part: coverage.covered,
        whole: coverage.valid,
    }
}

/// The lists come first, so that the figures stay on the screen.
impl fmt::Display for Measurement<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_missing(f, &self.coverage, "missing tuple")?;
        self.write_missing(f, &self.single_error, "missing negative tuple")?;
        if !self.invalid_rows.is_empty() {
            let heading = counted(self.invalid_rows.len(), "invalid row");
            writeln!(f, "{BOLD}{heading}{BOLD:#}, earning nothing:")?;
            for InvalidRow { line, reasons } in &self.invalid_rows {
                for reason in reasons {
                    writeln!(f, "    {}:{line}: {reason}", self.suite.display())?;
                }
            }
            writeln!(f)?;
        }
        let t = self.loaded.t;
        write_figure(
            f,
            &format!("{t}-way"),
            "valid",
            &self.coverage,
            &self.valid_rows,
        )?;
        if self.single_error.valid > 0 {
            write_figure(
                f,
                "single-error",
                "negative",
                &self.single_error,
                &self.negative_rows,
            )?;
        }
        if self.loaded.design.options.strength != t.into() {
            writeln!(
                f,
                "some parameters count at the strength that the model gives them"
            )?;
        }
        self.gate.iter().try_for_each(|gate| gate.fmt(f))
    }
}
