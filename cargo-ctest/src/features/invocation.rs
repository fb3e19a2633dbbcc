//! The cargo command that is run for each row of one package.

use std::collections::BTreeSet;
use std::env;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Metadata, Package, Target};

use crate::cargo::{self, Selection};
use crate::repeat::quote;

/// Cargo's own subcommands that build no test unless a flag says so.
const BUILDING: &[&str] = &[
    "build", "b", "check", "c", "clippy", "doc", "d", "run", "r", "rustc", "rustdoc",
];
const TESTING: &[&str] = &["test", "t", "bench"];

pub struct Invocation {
    /// The subcommand, its flags, and those that were given to `cargo ctest`.
    words: Vec<String>,
    /// The flags that choose the package.
    package: Vec<String>,
    /// A second `--` and all after it.
    rest: Vec<String>,
    has_dev_dependencies: bool,
}

impl Invocation {
    /// `written` is what follows `--`.
    pub fn new(
        written: &[String],
        selection: &Selection,
        metadata: &Metadata,
        package: &Package,
    ) -> Result<Self> {
        let end = written.iter().position(|word| word == "--");
        let (words, rest) = written.split_at(end.unwrap_or(written.len()));
        let mut words = words.to_vec();
        words.drain(..usize::from(words.first().is_some_and(|it| it == "cargo")));
        if words.first().is_none_or(|word| word.starts_with('-')) {
            words.insert(0, "check".to_owned());
        }
        let flags = selection.flags_for_any_package();
        words.extend(flags.iter().map(|it| it.to_string_lossy().into_owned()));
        words.iter().try_for_each(|word| check(word))?;
        let is_dev = |it: &cargo_metadata::Dependency| {
            it.kind == cargo_metadata::DependencyKind::Development
        };
        Ok(Self {
            words,
            package: choose(metadata, package)?,
            rest: rest.to_vec(),
            has_dev_dependencies: package.dependencies.iter().any(is_dev),
        })
    }

    /// Such as `check`.
    pub fn subcommand(&self) -> &str {
        &self.words[0]
    }

    /// Whether the subcommand is known to take `--message-format=json`.
    pub(super) fn speaks_json(&self) -> bool {
        BUILDING.contains(&self.subcommand()) || TESTING.contains(&self.subcommand())
    }

    /// Whether a flag such as `--bin NAME` names this target.
    pub(super) fn names(&self, target: &Target) -> bool {
        let is_named = |flag: String| self.values(&flag).any(|name| name == target.name);
        target.kind.iter().any(|kind| is_named(format!("--{kind}")))
    }

    fn values<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        self.words.iter().enumerate().filter_map(move |(at, word)| {
            match word.strip_prefix(flag)? {
                "" => self.words.get(at + 1).map(String::as_str),
                joined => joined.strip_prefix('='),
            }
        })
    }

    fn choice(&self, features: &[&str]) -> Vec<String> {
        let mut flags = self.package.clone();
        flags.push("--no-default-features".to_owned());
        if !features.is_empty() {
            flags.extend(["--features".to_owned(), features.join(",")]);
        }
        flags
    }

    pub(super) fn command(&self, features: &[&str]) -> Command {
        let mut command = cargo::command();
        command
            .args(&self.words)
            .args(self.choice(features))
            .args(self.speaks_json().then_some("--message-format=json"))
            .args(&self.rest)
            .env("CARGO_TERM_COLOR", "never");
        command
    }

    /// The command for a shell.
    pub(super) fn written(&self, features: &[&str]) -> String {
        let words = [&self.words[..], &self.choice(features), &self.rest].concat();
        // No shell gives a meaning to the commas in a list of features.
        let is_plain = |word: &str| word.split(',').all(|part| quote(part) == part);
        let quoted = words.iter().map(|word| match is_plain(word) {
            true => word.into(),
            false => quote(word),
        });
        format!("cargo {}", quoted.collect::<Vec<_>>().join(" "))
    }

    /// What is on in a build of `features` that left no word of it. Only a dev-dependency can
    /// depend on the package itself, and so turn on more.
    pub(super) fn resolve_build(&self, features: &[&str]) -> Result<BTreeSet<String>> {
        if !self.has_dev_dependencies {
            return Ok(features.iter().map(|&name| name.to_owned()).collect());
        }
        let flags = ["--test", "--bench", "--example", "--all-targets"];
        let adds_tests = |word: &String| flags.iter().any(|flag| word.starts_with(flag));
        let with_tests =
            !BUILDING.contains(&self.subcommand()) || self.words.iter().any(adds_tests);
        self.resolve(features, with_tests)
    }

    /// Asks cargo what `features` turn on, without building.
    pub(super) fn resolve(&self, features: &[&str], with_tests: bool) -> Result<BTreeSet<String>> {
        let mut command = cargo::command();
        command
            .args(["tree", "--depth=0", "--format={f}", "--color=never"])
            .args((!with_tests).then_some("--edges=no-dev"))
            .args(self.choice(features));
        for flag in ["--target", "--config"] {
            command.args(self.values(flag).flat_map(|value| [flag, value]));
        }
        let is_shared = |word: &&String| matches!(&word[..], "--locked" | "--offline" | "--frozen");
        command.args(self.words.iter().filter(is_shared));
        let output = command.output().context("can't start cargo")?;
        ensure!(
            output.status.success(),
            "cargo could not resolve the features:\n{}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        );
        let text = String::from_utf8_lossy(&output.stdout);
        let names = text.lines().next().unwrap_or_default().split(',');
        Ok(names.map(|name| name.trim().to_owned()).collect())
    }
}

/// Refuses a flag that would make a build differ from its row.
fn check(word: &str) -> Result<()> {
    let flag = match word.starts_with("--") {
        true => word.split('=').next(),
        false => word.get(..2),
    };
    match flag.unwrap_or_default() {
        flag @ ("--features" | "-F" | "--all-features" | "--no-default-features") => bail!(
            "the rows choose the features, so `{flag}` can't: use `pin` or `exclude` in \
             [package.metadata.ctest.features]"
        ),
        flag @ ("--package" | "-p" | "--workspace" | "--all" | "--exclude" | "--manifest-path") => {
            bail!("each package is built on its own: put `{flag}` before `--`")
        }
        "--message-format" => bail!("`--message-format` is not supported: use --json for a report"),
        _ => Ok(()),
    }
}

/// With resolver 1, the feature flags speak of the manifest's package whatever `-p` says. At the
/// root of a workspace, though, the manifest alone stands for its default members.
fn choose(metadata: &Metadata, package: &Package) -> Result<Vec<String>> {
    let (here, manifest) = (env::current_dir()?, package.manifest_path.as_std_path());
    let mut flags = Vec::new();
    if manifest.parent() != Some(&here) {
        let path = manifest.strip_prefix(&here).unwrap_or(manifest);
        flags.extend(["--manifest-path".to_owned(), path.display().to_string()]);
    }
    if manifest.parent() == Some(metadata.workspace_root.as_std_path())
        && metadata.workspace_members.len() > 1
    {
        flags.extend([
            "-p".to_owned(),
            format!("{}@{}", package.name, package.version),
        ]);
    }
    Ok(flags)
}
