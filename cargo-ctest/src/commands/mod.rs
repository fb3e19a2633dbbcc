//! One module for each subcommand.

pub mod compare;
pub mod completions;
pub mod explore;
pub mod features;
pub mod generate;
pub mod list;
pub mod measure;
pub mod optimize;
pub mod replay;
pub mod report;
pub mod run;
mod sampling;

use std::path::Path;

use anyhow::Result;

use crate::cargo::{Built, sources};
use crate::cli::{Arguments, Command};
use crate::execute::{self, Filter, OtherVersion, Test};
use crate::exit::Exit;
use crate::formats::{self, Outputs};
use crate::report::{Gates, Report, TestReport};

pub fn run(arguments: Arguments) -> Result<Exit> {
    match arguments.command {
        None => run::run(arguments.run),
        Some(Command::List(arguments)) => list::run(&arguments),
        Some(Command::Replay(arguments)) => replay::run(&arguments),
        Some(Command::Explore(arguments)) => explore::run(&arguments),
        Some(Command::Compare(arguments)) => compare::run(&arguments),
        Some(Command::Optimize(arguments)) => optimize::run(&arguments),
        Some(Command::Generate(arguments)) => generate::run(&arguments),
        Some(Command::Features(arguments)) => features::run(arguments),
        Some(Command::Report(arguments)) => report::run(arguments),
        Some(Command::Completions(arguments)) => completions::run(&arguments),
        Some(Command::Measure(arguments)) => measure::run(&arguments),
    }
}

/// The tests that `filter` names, which must be some.
fn matching<'a>(tests: &'a [Test<'a>], filter: &Filter) -> Result<Vec<&'a Test<'a>>> {
    let matching: Vec<_> = tests
        .iter()
        .filter(|test| filter.matches_some(test))
        .collect();
    match (tests.len(), matching.len()) {
        (0, _) => {
            Err(Exit::NothingRan.error("the selected packages have no #[combinatorial] test"))
        }
        (_, 0) => Err(Exit::NothingRan.error("no combinatorial case matches the filter")),
        _ => Ok(matching),
    }
}

/// The tests of a build, once sure that each override in the metadata names one.
fn discover(built: &Built) -> Result<Vec<Test<'_>>> {
    let tests = execute::discover(&built.binaries).map_err(|mut error| {
        if let Some(OtherVersion { versions }) = error.downcast_mut() {
            versions.extend(built.macro_versions().into_iter().map(str::to_owned));
        }
        error
    })?;
    let names = tests
        .iter()
        .map(|test| (&*test.binary.package, &*test.name));
    (built.configuration).check_overrides(&built.metadata, &names.collect::<Vec<_>>())?;
    Ok(tests)
}

/// A report in which every case that `filter` takes is pending.
fn plan(built: &Built, tests: &[Test], filter: &Filter) -> Result<Report> {
    let pending = |test: &Test| {
        let verdicts = vec![None; test.cases.len()];
        TestReport::new(test, verdicts, filter, &Gates::default(), |_| String::new())
    };
    Ok(Report {
        sources: sources::fingerprints(built)?,
        metadata: built.configuration.written.clone(),
        ..Report::new(tests.iter().map(pending).collect::<Result<_>>()?)
    })
}

/// Prints a report, and writes its files even if it can't be printed.
fn publish(report: &Report, outputs: &Outputs, root: &Path) -> Result<Exit> {
    let printed = formats::print(&report.to_string());
    outputs.write(report, root)?;
    printed.map(|()| report.exit())
}
