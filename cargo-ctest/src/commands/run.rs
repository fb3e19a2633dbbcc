//! `cargo ctest`: builds, runs, reports and gates.

use std::num::NonZeroUsize;

use anyhow::Result;
use clap::Parser;

use crate::cargo::{self, Build, Selection};
use crate::code_coverage::{CodeCoverage, Measurement, Reader};
use crate::execute::{self, Filter, Runner, Settings};
use crate::exit::Exit;
use crate::follow_up::Budget;
use crate::formats::Outputs;
use crate::repeat::Repeat;
use crate::report::{Gates, Report, TestReport};
use crate::{interrupt, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    settings: Settings,
    /// Raise each test's strength to N for this run, by adding rows
    #[arg(short = 't', value_name = "N")]
    strength: Option<NonZeroUsize>,
    /// Measure no code coverage, and so share the build of `cargo test`
    #[arg(long, conflicts_with_all = ["fail_under_branches", "fail_under_regions", "lcov"])]
    no_coverage: bool,
    /// Read code coverage with the built-in reader, even if an llvm-cov is installed
    #[arg(long)]
    no_llvm_cov: bool,
    /// Accepted for habit's sake: every case always runs
    #[arg(long, hide = true)]
    no_fail_fast: bool,
    /// Filters and --test-threads, where `cargo test` takes them
    #[arg(last = true, value_name = "LIBTEST ARGUMENTS")]
    libtest: Vec<String>,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    gates: Gates,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    selection: Selection,
}

/// What may follow `--`.
#[derive(Parser)]
#[command(no_binary_name = true, bin_name = "cargo ctest --")]
struct Libtest {
    #[command(flatten)]
    filter: Filter,
    #[arg(long, value_name = "N")]
    test_threads: Option<NonZeroUsize>,
}

pub fn run(mut arguments: Arguments) -> Result<Exit> {
    let libtest = Libtest::parse_from(&arguments.libtest);
    arguments.filter.merge(libtest.filter);
    arguments.settings.test_threads = libtest.test_threads.or(arguments.settings.test_threads);
    arguments.settings.threads()?;
    let Arguments {
        filter,
        selection,
        gates,
        ..
    } = &arguments;

    let (built, measurement) = if arguments.no_coverage {
        (Build::new(selection)?.run()?, None)
    } else {
        let reader = if arguments.no_llvm_cov {
            Reader::BuiltIn
        } else {
            Reader::LlvmCov
        };
        let (built, measurement) = cargo::build_for_coverage(selection, reader)?;
        (built, Some(measurement))
    };
    interrupt::catch();
    let mut tests = execute::discover(&built.binaries)?;
    for test in &mut tests {
        if let Some(t) = arguments
            .strength
            .filter(|_| filter.admits(test) && filter.matches_some(test))
        {
            test.raise_strength(t.get())?;
        }
    }
    let coverage = measurement
        .as_ref()
        .and_then(|started| started.as_ref().ok());
    let runner = Runner::new(&arguments.settings, selection.quiet, coverage)?;
    let verdicts = runner.run(&tests, filter)?;
    let findings = arguments.budget.follow_up(&runner, &tests, &verdicts)?;
    if interrupt::happened() {
        let ended = verdicts.iter().flatten().flatten().count();
        let message = format!(
            "interrupted after {}: no report",
            terminal::counted(ended, "case")
        );
        return Err(Exit::Interrupted.error(message));
    }

    let repeat = Repeat {
        selection,
        no_coverage: arguments.no_coverage,
    };
    let hints = coverage.map(Measurement::hints).unwrap_or_default();
    let mut reports = Vec::new();
    for ((test, verdicts), findings) in tests.iter().zip(verdicts).zip(&findings) {
        let rerun = |case: &str| repeat.case(test, case);
        let mut report = TestReport::new(test, verdicts, filter, gates, rerun)?;
        report.explain(test, findings, &hints, &repeat);
        reports.push(report);
    }
    let mut report = Report::new(reports);
    if let Some(measurement) = measurement.filter(|_| report.exit() != Exit::NothingRan) {
        report.code = code(measurement).map(|mut coverage| {
            for (test, reported) in tests.iter().zip(&mut report.tests) {
                reported.set_reach(coverage.reach.remove(&test.key()).unwrap_or_default());
            }
            coverage.into()
        });
    }
    report.gates = gates.apply(&report);
    let printed = terminal::print(&report.to_string());
    arguments.outputs.write(&report, &built.root)?;
    printed?;
    if report.exit() == Exit::NothingRan {
        super::matching(&tests, filter)?;
        terminal::error("no combinatorial case ran: all were ignored or skipped");
    }
    Ok(report.exit())
}

/// The run's code coverage. A failure to measure it must cost no test results, so it only warns.
fn code(measurement: Result<Measurement>) -> Option<CodeCoverage> {
    match measurement.and_then(Measurement::finish) {
        Ok(coverage) => {
            coverage.warning.iter().for_each(terminal::warning);
            Some(coverage)
        }
        Err(error) => {
            terminal::warning(format_args!("code coverage was not measured: {error:#}"));
            None
        }
    }
}
