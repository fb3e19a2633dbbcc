//! Builds the test binaries.

use std::collections::BTreeSet;
use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result};
use cargo_metadata::{Artifact, Message, Metadata};

use super::Selection;
use super::launch::{Launch, StandIn};
use crate::code_coverage::{self, Litter};
use crate::configuration::Configuration;
use crate::exit::Exit;
use crate::files::with_slashes;

/// A `cargo test` that is ready to build.
pub struct Build {
    pub metadata: Metadata,
    /// May be given more flags and variables. The tests won't see those variables.
    pub cargo: Command,
    pub configuration: Arc<Configuration>,
    stand_in: StandIn,
}

/// What a build made.
pub struct Built {
    /// The test binaries that use libtest, in cargo's order.
    pub binaries: Vec<Binary>,
    /// All that cargo reported, dependencies too.
    pub artifacts: Vec<Artifact>,
    /// The folder of the workspace.
    pub root: PathBuf,
    pub metadata: Metadata,
    pub configuration: Arc<Configuration>,
    pub(super) litter: Litter,
}

/// One test binary.
pub struct Binary {
    /// The name of its package.
    pub package: String,
    pub artifact: Artifact,
    /// The first file of its target, from the workspace root.
    pub root_file: String,
    /// Whether it has coverage counters.
    pub(super) is_instrumented: bool,
    pub configuration: Arc<Configuration>,
    launch: Launch,
    /// When its file was last changed, as of the end of the build.
    built_at: SystemTime,
}

impl Build {
    pub fn new(selection: &Selection) -> Result<Self> {
        let metadata = selection.metadata()?;
        let configuration = Configuration::read(&metadata, &selection.packages(&metadata))?;
        let mut cargo = super::command();
        cargo
            .args(["test", "--message-format=json-render-diagnostics"])
            .args(selection.flags());
        match anstream::ColorChoice::global() {
            anstream::ColorChoice::Always => cargo.arg("--color=always"),
            anstream::ColorChoice::Never => cargo.arg("--color=never"),
            _ => &mut cargo,
        };
        let stand_in = StandIn::install(&mut cargo, &selection.target)?;
        Ok(Self {
            metadata,
            cargo,
            configuration: Arc::new(configuration),
            stand_in,
        })
    }

    /// Builds in the user's own target folder.
    pub fn run(&mut self) -> Result<Built> {
        self.run_in(self.metadata.target_directory.clone().as_std_path())
    }

    /// Builds in `target_dir`. Cargo's own messages go to the user.
    pub fn run_in(&mut self, target_dir: &Path) -> Result<Built> {
        // Should the user's `--config` put another runner before ours, libtest still runs nothing.
        self.cargo
            .arg("--target-dir")
            .arg(target_dir)
            .args(["--", "--list"]);
        let mut child = self
            .cargo
            .stdout(Stdio::piped())
            .spawn()
            .context("can't start cargo")?;
        let output = BufReader::new(child.stdout.take().context("cargo has no output")?);
        let (mut artifacts, mut launches, mut compiled) = (Vec::new(), Vec::new(), false);
        for message in Message::parse_stream(output) {
            match message? {
                Message::CompilerArtifact(artifact) => artifacts.push(artifact),
                Message::BuildFinished(_) => compiled = true,
                Message::TextLine(line) => launches.extend(self.stand_in.read(&line, &self.cargo)),
                _ => {}
            }
        }
        match (child.wait()?.success(), compiled) {
            (true, _) => {}
            (false, true) => return Err(Exit::BuildFailed.error("the build failed")),
            (false, false) => return Err(Exit::BadInput.error("cargo could not start the build")),
        }
        let is_test = |artifact: &&Artifact| artifact.profile.test && artifact.executable.is_some();
        anyhow::ensure!(
            launches.len() >= artifacts.iter().filter(is_test).count(),
            "`--config` can't set the target or its runner: set it in a file or the environment"
        );
        let mut binaries = Vec::new();
        for launch in launches {
            let made_it =
                |a: &&Artifact| a.executable.as_ref().is_some_and(|e| *e == launch.binary);
            let artifact = artifacts
                .iter()
                .find(made_it)
                .context("cargo ran an unknown binary")?;
            let mut packages = self.metadata.packages.iter();
            let package = packages.find(|package| package.id == artifact.package_id);
            let (source, root) = (&artifact.target.src_path, &self.metadata.workspace_root);
            let binary = Binary {
                package: package
                    .context("a test is outside the workspace")?
                    .name
                    .to_string(),
                artifact: artifact.clone(),
                is_instrumented: false,
                root_file: with_slashes(source.strip_prefix(root).unwrap_or(source).as_str()),
                configuration: self.configuration.clone(),
                built_at: launch.binary.metadata()?.modified()?,
                launch,
            };
            if binary.uses_libtest()? {
                binaries.push(binary);
            }
        }
        Ok(Built {
            binaries,
            artifacts,
            litter: Litter::default(),
            root: self.metadata.workspace_root.clone().into(),
            metadata: self.metadata.clone(),
            configuration: self.configuration.clone(),
        })
    }
}

impl Built {
    /// The versions of the macro that the tests were built with.
    pub fn macro_versions(&self) -> BTreeSet<&str> {
        let macros = (self.artifacts.iter()).filter(|it| it.target.name == "ctest_macros");
        // A package's ID ends with its version, after the name if the source doesn't give that.
        let versions = macros.filter_map(|it| it.package_id.repr.rsplit(['@', '#']).next());
        versions.collect()
    }
}

impl Binary {
    /// A command that starts it as cargo would, with no arguments yet.
    pub fn command(&self) -> Command {
        let mut command = self.launch.command();
        if self.is_instrumented {
            code_coverage::discard_profiles(&mut command);
        }
        command
    }

    /// Fails if another build has replaced it, since a run must not mix the results of two.
    pub fn check_unchanged(&self) -> Result<()> {
        let changed_at = self.launch.binary.metadata().and_then(|it| it.modified());
        anyhow::ensure!(
            changed_at.is_ok_and(|time| time == self.built_at),
            "the tests of `{}` were rebuilt or removed during the run: run it again, or give \
             the other build its own --target-dir",
            self.root_file
        );
        Ok(())
    }

    /// The folder of its package.
    pub fn package_folder(&self) -> &Path {
        let manifest = self.artifact.manifest_path.as_std_path();
        manifest.parent().unwrap_or(manifest)
    }

    /// The kind of its target, as cargo's flags and manifests spell it.
    pub fn kind(&self) -> &'static str {
        let target = &self.artifact.target;
        let kinds = [
            (target.is_bin(), "bin"),
            (target.is_test(), "test"),
            (target.is_example(), "example"),
            (target.is_bench(), "bench"),
        ];
        kinds
            .iter()
            .find(|kind| kind.0)
            .map_or("lib", |kind| kind.1)
    }

    /// A binary with `harness = false` may run its tests whatever it is asked, so it is never
    /// started. Only the manifest tells which those are.
    fn uses_libtest(&self) -> Result<bool> {
        let path = &self.artifact.manifest_path;
        let manifest: toml::Table = fs::read_to_string(path)?
            .parse()
            .with_context(|| path.clone())?;
        let is_this = |entry: &&toml::Value| {
            entry.get("name").and_then(toml::Value::as_str) == Some(&self.artifact.target.name)
        };
        let entry = match manifest.get(self.kind()) {
            Some(toml::Value::Array(entries)) => entries.iter().find(is_this),
            lib => lib,
        };
        Ok(entry
            .and_then(|entry| entry.get("harness")?.as_bool())
            .unwrap_or(true))
    }
}
