//! `cargo ctest`: builds, runs, reports and gates.

use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::Result;
use clap::Parser;

use crate::cargo::{self, Binary, Build, Selection, sources};
use crate::code_coverage::{CodeCoverage, Measurement, Reader};
use crate::configuration::Configuration;
use crate::execute::{Filter, Runner, Settings, Shard};
use crate::exit::Exit;
use crate::follow_up::Budget;
use crate::formats::Outputs;
use crate::repeat::Repeat;
use crate::report::{Gates, OrdinaryTests, Report, TestReport};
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
    /// Measure code coverage, whatever the metadata says
    #[arg(long, conflicts_with = "no_coverage")]
    coverage: bool,
    /// Run the other tests too, and count the code that they cover
    #[arg(long)]
    ordinary_tests: bool,
    /// Leave the other tests out, whatever the metadata says
    #[arg(long, overrides_with = "ordinary_tests")]
    no_ordinary_tests: bool,
    /// Run only the Kth of N parts of the cases, for `cargo ctest report` to merge
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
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
    /// Known only to be refused with advice, since clap's would be to put it after `--`.
    #[arg(long, hide = true, aliases = ["nocapture", "show-output"])]
    no_capture: bool,
}

pub fn run(mut arguments: Arguments) -> Result<Exit> {
    let libtest = Libtest::parse_from(&arguments.libtest);
    anyhow::ensure!(
        !libtest.no_capture,
        "the output of passing cases is not kept: see one's with `cargo ctest replay`, or all with `cargo test`"
    );
    arguments.filter.merge(libtest.filter);
    arguments.settings.test_threads = libtest.test_threads.or(arguments.settings.test_threads);
    arguments.settings.threads()?;
    let mut build = Build::new(&arguments.selection)?;
    arguments.default_to(&build.configuration);
    arguments.outputs.check_paths_differ()?;
    let Arguments {
        filter,
        selection,
        gates,
        ..
    } = &arguments;

    let (built, measurement) = if arguments.no_coverage {
        (build.run()?, None)
    } else {
        let reader = if arguments.no_llvm_cov {
            Reader::BuiltIn
        } else {
            Reader::LlvmCov
        };
        let (built, measurement) = cargo::build_for_coverage(build, selection, reader)?;
        (built, Some(measurement))
    };
    // Read now, since the user may edit the sources while the cases run.
    let sources = arguments
        .outputs
        .json
        .is_some()
        .then(|| sources::fingerprints(&built));
    interrupt::catch();
    let mut tests = super::discover(&built)?;
    let spinner = terminal::spinner("Planning");
    for test in &mut tests {
        interrupt::check()?;
        spinner.set_message(test.name.clone());
        let (configuration, package) = (&built.configuration, &test.binary.package);
        let strength = (arguments.strength).or(configuration.strength(package, &test.name));
        if filter.admits(test) && filter.matches_some(test) {
            gates.check(test)?;
            strength.map_or(Ok(()), |t| test.raise_strength(t.get()))?;
        }
    }
    spinner.finish_and_clear();
    let coverage = measurement
        .as_ref()
        .and_then(|started| started.as_ref().ok());
    let runner = Runner::new(&arguments.settings, coverage)?;
    let runner = runner.for_shard(arguments.shard);
    let verdicts = runner.run(&tests, filter)?;
    let binaries = built.binaries.iter();
    let ordinary =
        runner.run_ordinary(binaries.filter(|it| arguments.takes_ordinary(it)), filter)?;
    let findings = arguments.budget.follow_up(&runner, &mut tests, &verdicts)?;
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
    report.shards.extend(arguments.shard);
    report.ordinary = OrdinaryTests::of(&ordinary, |binary, name| repeat.ordinary(binary, name));
    if let Some(measurement) = measurement.filter(|_| report.exit() != Exit::NothingRan) {
        report.code = code(measurement).map(|mut coverage| {
            for (test, reported) in tests.iter().zip(&mut report.tests) {
                reported.set_reach(coverage.reach.remove(&test.key()).unwrap_or_default());
            }
            coverage.into()
        });
    }
    report.gates = gates.apply(&report);
    report.sources = sources.transpose()?.unwrap_or_default();
    report.metadata = built.configuration.written.clone();
    interrupt::check()?;
    let exit = super::publish(&report, &arguments.outputs, &built.root)?;
    if exit == Exit::NothingRan {
        super::matching(&tests, filter)?;
        terminal::error("no combinatorial case ran: all were ignored or skipped");
    }
    Ok(exit)
}

impl Arguments {
    /// Takes from the metadata what no flag says.
    fn default_to(&mut self, configuration: &Arc<Configuration>) {
        // A shard sees too little to be judged.
        if self.shard.is_none() {
            self.gates.default_to(configuration.clone());
        }
        if self.no_coverage && self.gates.waive_code() {
            terminal::warning("--no-coverage sets the metadata's gates on code aside");
        }
        let needs_code = self.coverage || self.gates.need_code() || self.outputs.lcov.is_some();
        self.no_coverage |= !needs_code && configuration.all(|table| table.no_coverage);
        self.no_llvm_cov |= configuration.all(|table| table.no_llvm_cov);
        self.settings.default_to(configuration);
        self.outputs.default_to(configuration, !self.no_coverage);
    }

    fn takes_ordinary(&self, binary: &Binary) -> bool {
        let is_configured = binary.configuration.ordinary_tests(&binary.package);
        self.ordinary_tests || is_configured && !self.no_ordinary_tests
    }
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
