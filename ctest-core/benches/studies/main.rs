//! Repeats published studies on this library, and prints Markdown tables. `docs/studies.md` has the
//! methods and the results.

mod cost;
mod faults;
mod regions;
mod subject;
mod ttr;

use std::error::Error;
use std::path::PathBuf;

use cpu_time::ProcessTime;
use ctest_core::generate::{Options, Strategy};
use ctest_core::{Model, Parameter, statistics};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "\
usage: cargo bench -p ctest-core --bench studies -- STUDY
  faults FOLDER    covering, random and adaptive suites against known faults
  partial FOLDER   the same with some of the parameters and constraints
  regions          the exclusion regions of restricted random testing
  ttr              sizes, times and similarity on 27 models
  cost [FOLDER]    the cost of a case, and how uniform random rows are
FOLDER is an absolute path.";

fn main() -> Result<()> {
    let mut arguments = pico_args::Arguments::from_env();
    arguments.contains("--bench");
    let study = arguments.subcommand()?;
    let folder: Option<PathBuf> = arguments.opt_free_from_str()?;
    let subjects = folder.as_deref().map(subject::read).transpose()?;
    match (study.as_deref(), subjects) {
        (Some("faults"), Some(subjects)) => faults::whole(&subjects),
        (Some("partial"), Some(subjects)) => faults::partial(&subjects),
        (Some("regions"), None) => regions::run(),
        (Some("ttr"), None) => ttr::run(),
        (Some("cost"), subjects) => cost::run(&subjects.unwrap_or_default()),
        (None, _) => {
            println!("{USAGE}");
            Ok(())
        }
        _ => Err(USAGE.into()),
    }
}

fn options(t: usize, strategy: Strategy, cases: Option<usize>, seed: u64) -> Options {
    let mut options = Options::new(t);
    (options.strategy, options.cases, options.seed) = (strategy, cases, seed);
    options
}

/// A model whose parameters are `p0`, `p1` and so on, with the values from 0.
fn model_of(sizes: &[usize]) -> Result<Model> {
    let parameter = |(index, &size): (usize, &usize)| {
        Parameter::new(format!("p{index}"), (0..size).map(|v| v.to_string()))
    };
    Ok(Model::new(
        sizes.iter().enumerate().map(parameter).collect(),
    )?)
}

/// What `work` returns, and the CPU seconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = ProcessTime::now();
    (work(), start.elapsed().as_secs_f64())
}

fn mean(numbers: impl IntoIterator<Item = f64>) -> f64 {
    statistics::mean(&Vec::from_iter(numbers)).unwrap_or(f64::NAN)
}

/// Starts a table whose columns are named between bars.
fn heading(title: &str, columns: &str) {
    let rule = "---|".repeat(columns.split('|').count());
    println!("\n{title}\n\n| {columns} |\n|{rule}");
}

fn cells(numbers: impl IntoIterator<Item = f64>, decimals: usize) -> String {
    let cell = |number| format!("{number:.decimals$}");
    Vec::from_iter(numbers.into_iter().map(cell)).join(" | ")
}
