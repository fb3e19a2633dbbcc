//! `cargo ctest generate`: prints a suite for a model file.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ctest_core::design::Design;
use ctest_core::generate::{self, GenerateError, Search, Strategy};
use ctest_core::measure::Meter;
use ctest_core::{Cell, PartialRow, Row, suite_file};

use crate::exit::Exit;
use crate::model_file::{self, Loaded};
use crate::terminal::{self, GOOD, counted};
use crate::{cli, interrupt};

const DEFAULT_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    model: model_file::Arguments,
    /// How hard to try for few rows [default: `best` with --time, else `default`]
    #[arg(long)]
    effort: Option<Effort>,
    /// How long `best` searches. Ctrl-C prints the smallest suite so far [default: 1s]
    #[arg(long, value_parser = cli::duration)]
    time: Option<Duration>,
    /// How many threads `best` uses [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The algorithm that builds the rows
    #[arg(long, default_value_t, value_parser = strategy())]
    strategy: Strategy,
    /// How many valid rows to make. A covering strategy spends spare ones on longer tuples
    /// [default: as many as the strength needs]
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroUsize>,
    /// How much of the space `rrt` keeps free around earlier rows [default: 75]
    #[arg(long, value_name = "PERCENT")]
    exclusion_ratio: Option<u32>,
    /// Picks one of the many suites that are about as good
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Rows, whole or partial, that the suite must hold, as TSV or CSV
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Effort {
    Fast,
    Default,
    Best,
}

fn strategy() -> impl TypedValueParser<Value = Strategy> {
    PossibleValuesParser::new(Strategy::ALL.map(Strategy::name)).try_map(|name| name.parse())
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let loaded = arguments.model.load()?;
    let (file, name) = (&loaded.file, loaded.path.display());
    let mut options = loaded.design.options.clone();
    options.strategy = arguments.strategy;
    options.seed = arguments.seed;
    options.cases = arguments.cases.map(usize::from);
    if let Some(percent) = arguments.exclusion_ratio {
        options.exclusion.percent = percent;
        if arguments.strategy != Strategy::Rrt {
            terminal::warning("--exclusion-ratio counts only with `--strategy rrt`");
        }
    }
    if let Some(path) = &arguments.rows {
        options.given = given_rows(path, &loaded)?;
    }
    let effort = match (arguments.effort, arguments.time) {
        (None, Some(_)) => Effort::Best,
        (effort, _) => effort.unwrap_or(Effort::Default),
    };
    if effort != Effort::Best && (arguments.time.is_some() || arguments.threads.is_some()) {
        terminal::warning("--time and --threads count only with `--effort best`");
    }
    if effort == Effort::Best && arguments.strategy.samples() {
        let strategy = arguments.strategy;
        terminal::warning(format_args!(
            "`{strategy}` draws its rows, so there is no search"
        ));
    }
    if effort == Effort::Fast {
        options.effort = generate::Effort::Fast;
    }
    let design = Design {
        options,
        ..loaded.design.clone()
    };
    let rows = match effort {
        Effort::Best => search(&design, arguments),
        Effort::Fast | Effort::Default => design.rows(&[], generate::generate),
    };
    let rows = rows.with_context(|| name.to_string())?;
    terminal::print(&suite_file::write(&rows, &file.model, &file.aliases))?;
    let negative = rows.iter().filter_map(|row| design.invalid.broken_by(row));
    let negative = negative.count();
    let valid = rows.len() - negative;
    if design.options.cases.is_some_and(|cases| valid < cases) {
        let valid = counted(valid, "valid row");
        terminal::warning(format_args!("{name}: the model has only {valid}"));
    }
    let mut summary = counted(rows.len(), "row");
    summary += &match arguments.strategy {
        sampling if sampling.samples() => format!(" with `{sampling}`"),
        _ => format!(" at t = {}", loaded.t),
    };
    if negative > 0 {
        summary += &format!(", {negative} of them negative");
    }
    terminal::status(GOOD, "Generated", summary);
    Ok(Exit::Success)
}

fn search(design: &Design, flags: &Arguments) -> Result<Vec<Row>, GenerateError> {
    let spinner = terminal::spinner("Searching");
    let search = Search {
        threads: (flags.threads).map_or_else(crate::platform::cores, usize::from),
        stop: interrupt::catch(),
        progress: &|rows, bound| spinner.set_message(format!("{rows} rows, of at least {bound}")),
        ..Search::new(flags.time.unwrap_or(DEFAULT_TIME))
    };
    let rows = design.best_rows(search);
    spinner.finish_and_clear();
    rows
}

/// What the model still allows of the rows in a file, which may be older than it.
fn given_rows(path: &Path, loaded: &Loaded) -> Result<Vec<PartialRow>> {
    let model = &loaded.design.runnable();
    let mut meter = Meter::new(model);
    let mut given = Vec::new();
    for row in loaded.read_suite(path)? {
        let place = format!("{}:{}", path.display(), row.line);
        for cell in &row.unread {
            let cause = cell.describe(model);
            terminal::warning(format_args!("{place}: ignoring a cell: {cause}"));
        }
        let cells = Cell::of_partial_row(&row.cells);
        if !meter.is_valid(&cells)? {
            let objections = loaded.objections(&row.cells)?.join(" and ");
            terminal::warning(format_args!("{place}: ignoring a row that {objections}"));
        } else if !cells.is_empty() {
            given.push(row.cells);
        }
    }
    Ok(given)
}
