//! `cargo ctest features`: runs cargo on a covering array of each package's features.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use cargo_metadata::Metadata;
use serde_json::json;

use crate::cargo::{Selection, sources};
use crate::configuration::Configuration;
use crate::execute::Shard;
use crate::exit::Exit;
use crate::features::{Builder, Invocation, Plan};
use crate::follow_up::Budget;
use crate::formats::Outputs;
use crate::report::{Gates, Report, TestReport};
use crate::terminal::{self, GOOD, counted};
use crate::{cli, interrupt};

/// Flags that the command shares with a run of tests, and only refuses.
const HIDDEN: [&str; 6] = [
    "features",
    "all_features",
    "no_default_features",
    "fail_under_branches",
    "fail_under_regions",
    "lcov",
];

#[derive(clap::Args)]
#[command(mut_args(|flag| match HIDDEN.contains(&flag.get_id().as_str()) {
    true => flag.hide(true),
    false => flag,
}))]
#[command(mut_arg("follow_up_time", |flag| flag.default_value("10m").help("Time for the follow-ups of each package, at most")))]
#[command(mut_arg("follow_up_runs", |flag| flag.help("Follow-up builds for each package, at most [default: 4 for each row]")))]
pub struct Arguments {
    /// Cover every on/off combination of N features [default: 2]
    #[arg(short = 't', value_name = "N")]
    strength: Option<NonZeroUsize>,
    /// Print the rows as a JSON matrix for CI, and run none
    #[arg(long, conflicts_with_all = ["json", "html", "junit", "markdown", "fail_under_tway"])]
    matrix: bool,
    /// Run only the Kth of N parts of the rows, for `cargo ctest report` to merge
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// End a run of cargo, and all that it started, after this long
    #[arg(long, value_name = "TIME", value_parser = cli::duration)]
    timeout: Option<Duration>,
    /// What to run for each row, such as `test` or `clippy -- -D warnings` [default: check]
    #[arg(last = true, value_name = "CARGO SUBCOMMAND")]
    cargo: Vec<String>,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    gates: Gates,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(mut arguments: Arguments) -> Result<Exit> {
    ensure!(
        !arguments.gates.need_code() && arguments.outputs.lcov.is_none(),
        "`features` measures no code coverage: leave out --lcov and the gates on code"
    );
    let selection = &arguments.selection;
    let metadata = selection.metadata()?;
    selection.check_packages(&metadata)?;
    let packages = selection.packages(&metadata);
    let configuration = Arc::new(Configuration::read(&metadata, &packages)?);
    let mut plans = Vec::new();
    for package in packages {
        let invocation = Invocation::new(&arguments.cargo, selection, &metadata, package)?;
        let settings = &configuration.features(package)?;
        let strength = arguments.strength.map(usize::from);
        plans.push(Plan::new(package, invocation, settings, strength)?);
    }
    let shares = shares(&plans, arguments.shard);
    if arguments.matrix {
        return terminal::print(&matrix(&plans, &shares)).map(|()| Exit::Success);
    }
    // A shard sees too little to be judged.
    if arguments.shard.is_none() {
        arguments.gates.default_to(configuration.clone());
    }
    arguments.gates.waive_code();
    interrupt::catch();
    let mut report = Report::new(Vec::new());
    for (plan, share) in plans.iter().zip(&shares) {
        let source = sources::fingerprint(plan.package)?;
        report.sources.insert(plan.package.name.to_string(), source);
        report.tests.push(arguments.test(&metadata, plan, share)?);
    }
    report.shards.extend(arguments.shard);
    report.gates = arguments.gates.apply(&report);
    report.metadata = configuration.written.clone();
    let exit = super::publish(
        &report,
        &arguments.outputs,
        metadata.workspace_root.as_ref(),
    )?;
    if exit == Exit::NothingRan {
        terminal::error("cargo built no target of the selected packages");
    }
    Ok(exit)
}

impl Arguments {
    /// Runs the rows of `plan` that `share` names, and follows up those that fail.
    fn test(&self, metadata: &Metadata, plan: &Plan, share: &[usize]) -> Result<TestReport> {
        let (package, rows) = (plan.package, &plan.description.rows);
        let manifest = package.manifest_path.strip_prefix(&metadata.workspace_root);
        let builder = Builder {
            plan,
            manifest: manifest.unwrap_or(&package.manifest_path).to_string(),
            timeout: self.timeout.or(plan.timeout),
        };
        let features = counted(package.features.len(), "feature");
        let (name, count) = (&package.name, counted(rows.len(), "row"));
        terminal::status(GOOD, "Planned", format!("{name}: {count} for {features}"));
        let (mut verdicts, mut built) = (vec![None; rows.len()], rows.clone());
        for &index in share {
            let (verdict, row) = builder.run_case(&rows[index])?;
            (verdicts[index], built[index]) = (Some(verdict), row);
        }
        builder.warn_of_additions(&built);
        let run = |row: &[usize]| builder.run_follow_up(row);
        let findings = (self.budget).follow_up_in_turn(&plan.description, &verdicts, run)?;
        let results = verdicts.into_iter().zip(built);
        TestReport::of_features(plan, builder.manifest, results, findings, &self.gates)
    }
}

/// For each plan, the rows to run. A shard takes neighbours, which share the most dependencies.
fn shares(plans: &[Plan], shard: Option<Shard>) -> Vec<Vec<usize>> {
    let sizes = plans.iter().map(|plan| plan.description.rows.len());
    let total = sizes.clone().sum();
    let own = shard.map_or(0..total, |shard| shard.stretch(total));
    let mut places = 0..;
    let mut is_own = || places.next().is_some_and(|place| own.contains(&place));
    (sizes.map(|size| (0..size).filter(|_| is_own()).collect())).collect()
}

/// One line, in the shape that `strategy.matrix` of GitHub Actions takes.
fn matrix(plans: &[Plan], shares: &[Vec<usize>]) -> String {
    let jobs = plans.iter().zip(shares).flat_map(|(plan, share)| {
        share.iter().map(move |&index| {
            let row = &plan.description.rows[index];
            json!({
                "package": plan.package.name,
                "features": plan.features(row).join(","),
                "command": plan.command(row),
            })
        })
    });
    format!("{}\n", json!({ "include": jobs.collect::<Vec<_>>() }))
}
