//! What `explore` and `compare` have in common: their flags, and the build that they run on.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::cargo::{self, Build, Selection};
use crate::code_coverage::{Measurement, Reader, Snapshot};
use crate::execute::{Filter, Runner, Settings, Test};
use crate::exit::Exit;
use crate::repeat::Repeat;
use crate::{files, formats, interrupt, terminal};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    pub filter: Filter,
    /// Repeat the run that printed this seed [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    settings: Settings,
    /// Measure no code coverage, and so share the build of `cargo test`
    #[arg(long)]
    no_coverage: bool,
    /// Write the report to this file as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write one page with the results and their plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
}

/// The tests that were chosen, and the means to run them.
pub struct Bench<'a> {
    pub tests: Vec<&'a Test<'a>>,
    pub runner: Runner<'a>,
    pub repeat: Repeat<'a>,
    pub seed: u64,
    coverage: Option<&'a Measurement>,
}

impl Arguments {
    /// Builds the tests, and hands them to `work`.
    pub fn with_bench(&self, work: impl FnOnce(&Bench) -> Result<Exit>) -> Result<Exit> {
        let (mut build, mut settings) = (Build::new(&self.selection)?, self.settings);
        settings.default_to(&build.configuration);
        settings.threads()?;
        let no_coverage = self.no_coverage || build.configuration.all(|table| table.no_coverage);
        let (built, coverage) = if no_coverage {
            (build.run()?, None)
        } else {
            let (built, measurement) =
                cargo::build_for_coverage(build, &self.selection, Reader::BuiltIn)?;
            (built, measurement.inspect_err(not_measured).ok())
        };
        interrupt::catch();
        let all = super::discover(&built)?;
        let mut tests = super::matching(&all, &self.filter)?;
        tests.retain(|test| self.filter.admits(test));
        if tests.is_empty() {
            return Err(Exit::NothingRan.error("no combinatorial case ran: all were ignored"));
        }
        // Short enough to type, and exact in any reader of JSON.
        let seed = self
            .seed
            .unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
        work(&Bench {
            tests,
            runner: Runner::new(&settings, coverage.as_ref())?,
            repeat: Repeat {
                selection: &self.selection,
                no_coverage,
            },
            seed,
            coverage: coverage.as_ref(),
        })
    }

    /// Prints a report, and writes the files that were asked for. `page` makes its HTML.
    pub fn publish<R: Serialize + ToString>(
        &self,
        report: &R,
        page: fn(&R) -> Result<String>,
    ) -> Result<()> {
        let printed = formats::print(&report.to_string());
        let json = (self.json.iter()).try_for_each(|path| files::write_json(path, report));
        let html =
            (self.html.iter()).try_for_each(|path| files::write(path, page(report)?.as_bytes()));
        json.and(html).and(printed)
    }
}

impl Bench<'_> {
    /// What the cases since the last [`Self::forget_code`] have covered.
    pub fn code(&self) -> Option<Snapshot> {
        self.coverage?.snapshot()
    }

    /// Starts counting code coverage afresh.
    pub fn forget_code(&self) {
        if let Some(Err(error)) = self.coverage.map(Measurement::reset) {
            not_measured(&error);
        }
    }
}

fn not_measured(error: &anyhow::Error) {
    terminal::warning(format_args!("code coverage was not measured: {error:#}"));
}
