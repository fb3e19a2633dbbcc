//! `cargo ctest report`: merges results, and applies the gates to their union.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::cargo::{Build, Selection};
use crate::configuration::Configuration;
use crate::execute::{Filter, Recorded};
use crate::exit::Exit;
use crate::formats::Outputs;
use crate::report::{FORMAT, Flaky, Gates, Report, Union};
use crate::{files, terminal};

/// A run of a million lines of source writes about 100 MB.
const REPORT_BYTES: u64 = 1_000_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// Reports from --json, and folders that CARGO_CTEST_RECORDS named
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<PathBuf>,
    /// Count a case as passed if any attempt passed, and only name it as flaky
    #[arg(long)]
    allow_flaky: bool,
    #[command(flatten)]
    gates: Gates,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(mut arguments: Arguments) -> Result<Exit> {
    let mut union = Union::new(match arguments.allow_flaky {
        true => Flaky::Passes,
        false => Flaky::Fails,
    });
    let inputs = arguments.inputs.iter();
    let (folders, reports): (Vec<_>, Vec<_>) = inputs.partition(|path| path.is_dir());
    let mut recorded = Recorded::default();
    folders
        .iter()
        .try_for_each(|folder| recorded.read(folder))?;
    if !folders.is_empty() && recorded.is_empty() {
        terminal::warning(
            "no folder holds a record: CARGO_CTEST_RECORDS must be an absolute path, and JSON \
             reports must be named one by one",
        );
    }
    for &path in &reports {
        union.add(path.clone(), read(path)?)?;
    }
    if reports.is_empty() {
        // Records say nothing of the cases that never ran.
        let built = Build::new(&arguments.selection)?.run()?;
        let plan = super::plan(&built, &super::discover(&built)?, &Filter::default())?;
        union.add(built.root.clone(), plan)?;
    }
    union.add_records(recorded)?;
    let (configuration, root) = configuration(&arguments.selection, &union)?;
    (arguments.outputs).default_to(&configuration, !union.is_of_features());
    arguments.gates.default_to(Arc::new(configuration));
    if union.is_of_features() && !arguments.gates.need_code() {
        arguments.gates.waive_code();
    }
    let report = union.finish(&arguments.gates)?;
    super::publish(&report, &arguments.outputs, &root)
}

fn read(path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    struct Head {
        format: u32,
    }
    let name = path.display();
    ensure!(
        fs::metadata(path).map_or(0, |it| it.len()) <= REPORT_BYTES,
        "`{name}` is larger than a report may be ({} GB)",
        REPORT_BYTES / 1_000_000_000
    );
    let text = files::read_text(path)?;
    let report = serde_json::from_str::<Report>(&text);
    // Another format may have other fields, and is then the better thing to say.
    let format = match &report {
        Ok(report) => report.format,
        Err(_) => serde_json::from_str(&text).map_or(FORMAT, |head: Head| head.format),
    };
    ensure!(
        format == FORMAT,
        "`{name}` has format {format}, and this cargo-ctest reads {FORMAT}: use one version for all jobs"
    );
    report.with_context(|| format!("`{name}` is not a report from `cargo ctest --json`"))
}

/// The metadata and the root of the workspace that was tested, if this is a checkout of it, and
/// else the metadata that the reports carry.
fn configuration(selection: &Selection, union: &Union) -> Result<(Configuration, PathBuf)> {
    let (carried, here) = (union.metadata(), std::env::current_dir()?);
    if selection.has_manifest(&here) {
        let metadata = selection.metadata()?;
        let mut tested = metadata.workspace_packages();
        tested.retain(|package| carried.packages.contains_key(package.name.as_str()));
        if tested.len() == carried.packages.len() {
            let configuration = Configuration::read(&metadata, &tested)?;
            configuration.check_overrides(&metadata, &union.test_names())?;
            return Ok((configuration, metadata.workspace_root.into()));
        }
    }
    let mut configuration = Configuration::parse(carried.clone(), |_| "Cargo.toml".into())?;
    configuration.forget_outputs();
    Ok((configuration, here))
}
