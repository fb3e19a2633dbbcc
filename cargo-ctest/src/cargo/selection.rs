//! The flags of `cargo test` that choose what to build.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use cargo_metadata::{Metadata, MetadataCommand, Package};

use crate::terminal;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "As for cargo test")]
pub struct Selection {
    /// Package to test
    #[arg(short, long, value_name = "SPEC")]
    package: Vec<String>,
    /// Test all packages in the workspace
    #[arg(long, alias = "all")]
    workspace: bool,
    /// Leave a package out of --workspace
    #[arg(long, value_name = "SPEC")]
    exclude: Vec<String>,
    /// Test the library
    #[arg(long)]
    lib: bool,
    /// Test this binary
    #[arg(long, value_name = "NAME")]
    bin: Vec<String>,
    /// Test all binaries
    #[arg(long)]
    bins: bool,
    /// Test this integration test
    #[arg(long, value_name = "NAME")]
    test: Vec<String>,
    /// Test all targets that have `test = true` (the default)
    #[arg(long)]
    tests: bool,
    /// Test this example
    #[arg(long, value_name = "NAME")]
    example: Vec<String>,
    /// Test all examples
    #[arg(long)]
    examples: bool,
    /// Test this benchmark
    #[arg(long, value_name = "NAME")]
    bench: Vec<String>,
    /// Test all benchmarks
    #[arg(long)]
    benches: bool,
    /// Test all targets
    #[arg(long)]
    all_targets: bool,
    /// Features to turn on
    #[arg(short = 'F', long, value_name = "FEATURES")]
    features: Vec<String>,
    /// Turn on all features
    #[arg(long)]
    all_features: bool,
    /// Leave the default features off
    #[arg(long)]
    no_default_features: bool,
    /// Build with optimisations
    #[arg(short, long)]
    release: bool,
    /// Build with this profile
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Build for this platform
    #[arg(long, value_name = "TRIPLE")]
    pub(super) target: Vec<String>,
    /// Folder for what is built
    #[arg(long, value_name = "DIR")]
    target_dir: Option<PathBuf>,
    /// Path to Cargo.toml
    #[arg(short, long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    /// Number of parallel build jobs
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    jobs: Option<String>,
    /// Override a value of cargo's configuration
    #[arg(long, value_name = "KEY=VALUE|PATH")]
    config: Vec<String>,
    /// Build whatever a package's `rust-version` says
    #[arg(long)]
    ignore_rust_version: bool,
    /// Fail if Cargo.lock would change
    #[arg(long)]
    locked: bool,
    /// Don't use the network
    #[arg(long)]
    offline: bool,
    /// Both --locked and --offline
    #[arg(long)]
    frozen: bool,
    /// Have cargo say more
    #[arg(short, long, action = clap::ArgAction::Count)]
    verbose: u8,
}

/// Words for cargo's command line.
#[derive(Default)]
struct Flags(Vec<OsString>);

impl Flags {
    fn switch(mut self, flag: &str, on: bool) -> Self {
        self.0.extend(on.then(|| flag.into()));
        self
    }

    fn each(mut self, flag: &str, values: impl IntoIterator<Item: Into<OsString>>) -> Self {
        self.0.extend(
            values
                .into_iter()
                .flat_map(|value| [flag.into(), value.into()]),
        );
        self
    }
}

impl Selection {
    /// Whether cargo would find a manifest from `folder`.
    pub fn has_manifest(&self, folder: &Path) -> bool {
        self.manifest_path.is_some() || folder.ancestors().any(|it| it.join("Cargo.toml").is_file())
    }

    /// The packages of the workspace, without their dependencies.
    pub fn metadata(&self) -> Result<Metadata> {
        let mut command = MetadataCommand::new();
        let config = self
            .config
            .iter()
            .flat_map(|value| ["--config".to_owned(), value.clone()]);
        command.no_deps().other_options(config.collect::<Vec<_>>());
        if let Some(path) = &self.manifest_path {
            command.manifest_path(path);
        }
        if let Some(folder) = &self.target_dir {
            command.env("CARGO_TARGET_DIR", folder);
        }
        command.exec().map_err(|error| match error {
            cargo_metadata::Error::CargoMetadata { stderr } => {
                anyhow!("{}", stderr.trim().trim_start_matches("error: "))
            }
            other => other.into(),
        })
    }

    /// The packages of the workspace that cargo will test.
    pub fn packages<'a>(&self, metadata: &'a Metadata) -> Vec<&'a Package> {
        let mut packages = metadata.workspace_packages();
        if self.workspace {
            packages.retain(|package| !is_in(&self.exclude, package));
        } else if self.package.is_empty() {
            packages = metadata.workspace_default_packages();
        } else {
            packages.retain(|package| is_in(&self.package, package));
        }
        packages
    }

    /// Fails unless each `--package` names a member, for a command that doesn't leave that to cargo.
    pub fn check_packages(&self, metadata: &Metadata) -> Result<()> {
        let members = metadata.workspace_packages();
        for spec in &self.package {
            let is_named = |member: &&Package| is_in(std::slice::from_ref(spec), member);
            ensure!(
                members.iter().any(is_named),
                "the workspace has no package `{spec}`"
            );
        }
        ensure!(
            self.workspace || self.exclude.is_empty(),
            "--exclude needs --workspace"
        );
        ensure!(
            !self.packages(metadata).is_empty(),
            "no package is selected"
        );
        Ok(())
    }

    /// The flags for `cargo test`, but for the target folder.
    pub(super) fn flags(&self) -> Vec<OsString> {
        let targets = self.targets();
        // With no target named, cargo would run the documentation's tests.
        let tests = self.tests || targets.0.is_empty();
        let flags = targets
            .switch("--tests", tests)
            .each("--package", &self.package)
            .switch("--workspace", self.workspace)
            .each("--exclude", &self.exclude)
            .switch("--quiet", terminal::is_quiet() && self.verbose == 0);
        self.with_settings(self.with_options(flags)).0
    }

    /// The flags for any subcommand, but for those that choose packages.
    pub fn flags_for_any_package(&self) -> Vec<OsString> {
        let flags = self.with_options(self.targets().switch("--tests", self.tests));
        self.with_profile(flags)
            .each("--target-dir", &self.target_dir)
            .0
    }

    fn targets(&self) -> Flags {
        Flags::default()
            .switch("--lib", self.lib)
            .each("--bin", &self.bin)
            .switch("--bins", self.bins)
            .each("--test", &self.test)
            .each("--example", &self.example)
            .switch("--examples", self.examples)
            .each("--bench", &self.bench)
            .switch("--benches", self.benches)
            .switch("--all-targets", self.all_targets)
    }

    fn with_options(&self, flags: Flags) -> Flags {
        flags
            .each("--features", &self.features)
            .switch("--all-features", self.all_features)
            .switch("--no-default-features", self.no_default_features)
            .each("--jobs", &self.jobs)
            .switch("--ignore-rust-version", self.ignore_rust_version)
            .switch("--locked", self.locked)
            .switch("--offline", self.offline)
            .switch("--frozen", self.frozen)
            .switch("--verbose", self.verbose > 0)
            .switch("--verbose", self.verbose > 1)
    }

    fn with_settings(&self, flags: Flags) -> Flags {
        self.with_profile(flags)
            .each("--manifest-path", &self.manifest_path)
    }

    fn with_profile(&self, flags: Flags) -> Flags {
        flags
            .switch("--release", self.release)
            .each("--profile", &self.profile)
            .each("--target", &self.target)
            .each("--config", &self.config)
    }

    /// The flags that select one binary again, built as it was.
    pub fn flags_for(&self, binary: &super::Binary) -> Vec<OsString> {
        let (kind, name) = (binary.kind(), &binary.artifact.target.name);
        let chose_features =
            self.all_features || self.no_default_features || !self.features.is_empty();
        let features = Some(binary.artifact.features.join(","));
        let flags = Flags::default()
            .each("-p", [&binary.package])
            .switch(&format!("--{kind}"), true)
            .switch(name, kind != "lib")
            .switch("--no-default-features", self.no_default_features)
            .each(
                "--features",
                features.filter(|list| chose_features && !list.is_empty()),
            );
        self.with_settings(flags)
            .each("--target-dir", &self.target_dir)
            .0
    }
}

fn is_in(specs: &[String], package: &Package) -> bool {
    specs.iter().any(|spec| {
        let name = spec.split(['@', ':']).next().unwrap_or_default();
        *spec == package.id.repr
            || glob::Pattern::new(name).is_ok_and(|name| name.matches(&package.name))
    })
}
