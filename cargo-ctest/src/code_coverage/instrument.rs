//! Builds the workspace with coverage counters, and changes nothing else about the build.
//!
//! Branch coverage needs an unstable flag. `RUSTFLAGS` would replace the user's own flags, and
//! `RUSTC_BOOTSTRAP` would change how dependencies build, so Cargo is given this program as its
//! `RUSTC_WORKSPACE_WRAPPER`, and both are set for one workspace crate at a time.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, anyhow};
use cargo_metadata::Metadata;

use super::profiles::discard_profiles;
use super::toolchain::Toolchain;

const COVERAGE_FLAGS: [&str; 2] = ["-Cinstrument-coverage", "-Zcoverage-options=branch"];
/// Keeps `#![feature]` the error that it is on stable.
const STABLE_FLAG: &str = "-Zallow-features=";
/// Under LTO a library would hold only bitcode, in which its mappings can't be read.
const LIBRARY_FLAG: &str = "-Clinker-plugin-lto=no";

/// Makes this program the wrapper. Its value is the compiler's channel.
const CHANNEL: &str = "CARGO_CTEST_WRAPPED_CHANNEL";
/// The user's own workspace wrapper, or nothing.
const INNER_WRAPPER: &str = "CARGO_CTEST_INNER_WRAPPER";

/// Cargo sets it to compile a crate, but not when it or a build script probes the compiler.
const CRATE_NAME: &str = "CARGO_CRATE_NAME";

/// How rustc exits when it crashes.
const COMPILER_CRASHED: i32 = 101;

/// The settings of an instrumented build.
pub struct Instrumentation {
    pub(super) toolchain: Toolchain,
    this_program: PathBuf,
    target_dir: PathBuf,
}

impl Instrumentation {
    pub fn new(metadata: &Metadata) -> Result<Self> {
        let toolchain = Toolchain::find()?;
        // Cargo can't see what a wrapper adds, so each choice of it has a folder of its own.
        let version = env!("CARGO_PKG_VERSION");
        let flags = (COVERAGE_FLAGS, STABLE_FLAG, LIBRARY_FLAG);
        let additions = format!("{:?}", (version, flags, toolchain.workspace_wrapper()));
        let digest = format!("{:x}", md5::compute(additions));
        let folder = Path::new("ctest").join(format!("coverage-{digest:.8}"));
        Ok(Self {
            toolchain,
            this_program: env::current_exe().context("can't find the path of cargo-ctest")?,
            target_dir: metadata.target_directory.as_std_path().join(folder),
        })
    }

    /// Where the instrumented build goes: in the user's target folder, apart from their builds.
    pub fn target_dir(&self) -> &Path {
        &self.target_dir
    }

    /// Makes a Cargo command that builds in [`Self::target_dir`] add coverage counters.
    pub fn configure_build(&self, cargo: &mut Command) {
        let is_nightly = self.toolchain.is_nightly();
        let inner = self.toolchain.workspace_wrapper();
        cargo
            .env("CARGO_BUILD_BUILD_DIR", self.target_dir())
            .env("RUSTC_WORKSPACE_WRAPPER", &self.this_program)
            .env(CHANNEL, if is_nightly { "nightly" } else { "stable" })
            .env(INNER_WRAPPER, inner.unwrap_or(Path::new("")))
            .env_remove(CRATE_NAME);
        // Build scripts and procedural macros may link an instrumented library.
        discard_profiles(cargo);
    }

    /// After a failed build: the reason, if even an empty crate compiles only without counters.
    /// `targets` are the platforms named on the command line.
    pub fn compiler_obstacle(&self, targets: &[String]) -> Option<anyhow::Error> {
        let folder = crate::scratch::folder().ok()?;
        for flags in self.toolchain.flags_by_target(targets).ok()? {
            let compile = |crate_name: Option<&str>| {
                let mut wrapper = Command::new(&self.this_program);
                self.configure_build(&mut wrapper);
                wrapper.envs(crate_name.map(|name| (CRATE_NAME, name)));
                wrapper.arg(&self.toolchain.rustc).args(&flags);
                wrapper.args(["-", "--crate-name=probe", "--crate-type=lib", "--out-dir"]);
                wrapper.arg(folder.path()).output().ok()
            };
            let with_counters = compile(Some("probe"))?;
            if !with_counters.status.success() && compile(None)?.status.success() {
                let complaint = String::from_utf8_lossy(&with_counters.stderr);
                let reason = complaint.lines().next().unwrap_or_default();
                return Some(anyhow!(
                    "the compiler can't add coverage counters ({reason}): remove what stops it, \
                     or pass --no-coverage"
                ));
            }
        }
        None
    }
}

/// Runs the compiler, if Cargo started this program as its wrapper.
pub fn run_as_rustc_wrapper() -> Option<ExitCode> {
    let channel = env::var_os(CHANNEL)?;
    let mut arguments = env::args_os().skip(1);
    let inner = env::var_os(INNER_WRAPPER).filter(|wrapper| !wrapper.is_empty());
    let program = inner.or_else(|| arguments.next())?;
    let arguments: Vec<OsString> = arguments.collect();
    let mut rustc = Command::new(&program);
    rustc.args(&arguments);

    if let Some(name) = crate_to_instrument(&arguments) {
        rustc.args(COVERAGE_FLAGS);
        if crate_types(&arguments).eq(["lib"]) || crate_types(&arguments).eq(["rlib"]) {
            rustc.arg(LIBRARY_FLAG);
        }
        let bootstrap = env::var("RUSTC_BOOTSTRAP").unwrap_or_default();
        let user_allows_unstable = bootstrap == "1" || bootstrap.split(',').any(|it| it == name);
        if channel == "stable" && !user_allows_unstable {
            rustc.env("RUSTC_BOOTSTRAP", name).arg(STABLE_FLAG);
        }
    }
    Some(match rustc.status().map(|status| status.code()) {
        Ok(Some(COMPILER_CRASHED)) => {
            eprintln!("note: if coverage made the compiler crash, pass --no-coverage");
            ExitCode::FAILURE
        }
        Ok(Some(code)) => u8::try_from(code).map_or(ExitCode::FAILURE, ExitCode::from),
        Ok(None) => {
            eprintln!("error: {} was ended by a signal", program.display());
            ExitCode::FAILURE
        }
        Err(error) => {
            eprintln!("error: can't run {}: {error}", program.display());
            ExitCode::FAILURE
        }
    })
}

/// The crate's name, unless its code can only run during the build.
fn crate_to_instrument(arguments: &[OsString]) -> Option<String> {
    let name = env::var(CRATE_NAME).ok()?;
    let is_macro = crate_types(arguments).any(|kind| kind == "proc-macro");
    (!is_macro && !name.starts_with("build_script_")).then_some(name)
}

fn crate_types(arguments: &[OsString]) -> impl Iterator<Item = &OsString> {
    let pairs = arguments.windows(2);
    pairs.filter_map(|pair| (pair[0] == "--crate-type").then_some(&pair[1]))
}
