//! `cargo ctest`: builds, runs, reports and gates.

use std::num::NonZeroUsize;

use anyhow::Result;
use clap::Parser;

use crate::cargo::{self, Build, Selection};
use crate::code_coverage::{CodeCoverage, Measurement, Reader};
use crate::execute::{self, Filter, Runner, Settings, Test};
use crate::exit::Exit;
use crate::formats::Outputs;
use crate::report::{Gates, Report, TestReport};
use crate::{interrupt, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    settings: Settings,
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
    let tests = execute::discover(&built.binaries)?;
    let coverage = measurement
        .as_ref()
        .and_then(|started| started.as_ref().ok());
    let verdicts =
        Runner::new(&arguments.settings, selection.quiet, coverage)?.run(&tests, filter)?;
    if interrupt::happened() {
        let ended = verdicts.iter().flatten().flatten().count();
        let message = format!(
            "interrupted after {}: no report",
            terminal::counted(ended, "case")
        );
        return Err(Exit::Interrupted.error(message));
    }

    let report_on = |(test, verdicts)| {
        TestReport::new(test, verdicts, filter, gates, |case| {
            rerun(selection, test, case)
        })
    };
    let mut report = Report::new(
        tests
            .iter()
            .zip(verdicts)
            .map(report_on)
            .collect::<Result<_>>()?,
    );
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

/// A shell command that runs one case again, with all its output.
fn rerun(selection: &Selection, test: &Test, case: &str) -> String {
    let flags = selection.flags_for(test.binary);
    let flags: Vec<_> = flags.iter().map(|flag| flag.to_string_lossy()).collect();
    let words = ["cargo", "test"]
        .into_iter()
        .chain(flags.iter().map(AsRef::as_ref));
    let words = words
        .chain(["--", "--exact", case])
        .chain(test.description.ignored.then_some("--ignored"));
    shlex::try_join(words).unwrap_or_default()
}
