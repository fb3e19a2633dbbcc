//! How cargo would start a test binary.
//!
//! Cargo gives a test a folder and many variables, some from build scripts and configuration files.
//! To get them all, this program stands in as cargo's target runner, and reports how it was
//! started instead of running the test.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use ctest_core::protocol;
use serde::{Deserialize, Serialize};

const FLAG: &str = "--report-launch";

/// A way to start one test binary.
#[derive(Serialize, Deserialize)]
pub(super) struct Launch {
    pub(super) binary: PathBuf,
    /// The platform that it was built for.
    pub(super) target: String,
    folder: PathBuf,
    variables: Vec<(OsString, OsString)>,
    /// The user's own target runner, and its arguments.
    #[serde(skip)]
    runner: Vec<OsString>,
}

/// Plays the target runner, if that is why this process was started.
pub fn run_as_target_runner() -> Option<ExitCode> {
    let mut words = env::args_os().skip(1);
    words.next().filter(|flag| flag == FLAG)?;
    let launch = Launch {
        target: words.next()?.into_string().ok()?,
        binary: words.next()?.into(),
        folder: env::current_dir().ok()?,
        variables: env::vars_os().collect(),
        runner: Vec::new(),
    };
    let sent = serde_json::to_writer(std::io::stdout(), &launch);
    println!();
    Some(sent.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

/// The runners that this program stands in for, by platform.
pub(super) struct StandIn(BTreeMap<String, Vec<OsString>>);

impl StandIn {
    /// Makes this program the runner in `cargo`, for the platforms in `targets` or the default.
    pub(super) fn install(cargo: &mut Command, targets: &[String]) -> Result<Self> {
        let config = cargo_config2::Config::load().context("can't read cargo's configuration")?;
        let mut program = env::current_exe()?;
        if program.to_string_lossy().contains(char::is_whitespace) {
            // Cargo splits the variable at spaces, so it has to find the program by name.
            let folders = program.parent().map(PathBuf::from).into_iter();
            let path = env::var_os("PATH").unwrap_or_default();
            cargo.env(
                "PATH",
                env::join_paths(folders.chain(env::split_paths(&path)))?,
            );
            program = program.file_name().unwrap_or_default().into();
        }
        let mut runners = BTreeMap::new();
        for target in config.build_target_for_config(targets)? {
            let triple = target.triple();
            let variable = triple.to_uppercase().replace(['-', '.'], "_");
            let mut runner = program.clone().into_os_string();
            runner.push(format!(" {FLAG} {triple}"));
            cargo.env(format!("CARGO_TARGET_{variable}_RUNNER"), runner);
            let own = config
                .runner(&target)?
                .map(|own| [vec![own.path.into()], own.args].concat());
            runners.insert(triple.to_owned(), own.unwrap_or_default());
        }
        Ok(Self(runners))
    }

    /// Reads a line that the stand-in printed, and undoes all that `cargo` was given on our account.
    pub(super) fn read(&self, line: &str, cargo: &Command) -> Option<Launch> {
        let mut launch: Launch = serde_json::from_str(line).ok()?;
        for (name, ours) in cargo.get_envs() {
            // What cargo itself has changed since, the test needs.
            launch
                .variables
                .retain(|(other, value)| other != name || Some(&**value) != ours);
            if launch.variables.iter().all(|(other, _)| other != name) {
                launch
                    .variables
                    .extend(env::var_os(name).map(|value| (name.to_owned(), value)));
            }
        }
        let is_request = |name: &OsString| {
            name.to_string_lossy()
                .starts_with(protocol::VARIABLE_PREFIX)
        };
        launch.variables.retain(|(name, _)| !is_request(name));
        launch.runner = self.0.get(&launch.target)?.clone();
        Some(launch)
    }
}

impl Launch {
    /// A command that starts the binary, with no arguments yet.
    pub(super) fn command(&self) -> Command {
        let words = [&self.runner[..], &[self.binary.clone().into()]].concat();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(&self.folder);
        command
            .env_clear()
            .envs(self.variables.iter().map(|(name, value)| (name, value)));
        command
    }
}
