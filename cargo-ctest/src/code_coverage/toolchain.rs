//! What coverage needs to know about the user's compiler and Cargo configuration.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub struct Toolchain {
    rustc: PathBuf,
    /// The output of `rustc -vV`.
    version: String,
    /// The user's own `RUSTC_WORKSPACE_WRAPPER`, from the environment or a configuration file.
    pub workspace_wrapper: Option<PathBuf>,
}

impl Toolchain {
    pub fn find() -> Result<Self> {
        let config = cargo_config2::Config::load().context("can't read Cargo's configuration")?;
        let build = config.build;
        let mut toolchain = Self {
            rustc: build.rustc.unwrap_or_else(|| "rustc".into()),
            version: String::new(),
            workspace_wrapper: build.rustc_workspace_wrapper,
        };
        toolchain.version = toolchain.ask(&["-vV"])?;
        Ok(toolchain)
    }

    /// Whether the compiler takes unstable flags and features as it is.
    pub fn is_nightly(&self) -> bool {
        let release = self.field("release: ").unwrap_or_default();
        (release.ends_with("-nightly") || release.ends_with("-dev"))
            && env::var_os("RUSTC_BOOTSTRAP").is_none_or(|value| value != "-1")
    }

    /// The places where an llvm-cov for this compiler may be, best first.
    pub fn llvm_cov_candidates(&self) -> Vec<PathBuf> {
        let libraries = self.ask(&["--print", "target-libdir"]).ok();
        let shipped =
            libraries.map(|folder| PathBuf::from(folder.trim_end()).with_file_name("bin"));
        let major = (self.field("LLVM version: ")).and_then(|version| version.split('.').next());
        (shipped.map(|folder| folder.join("llvm-cov")).into_iter())
            .chain(major.map(|major| format!("llvm-cov-{major}").into()))
            .chain(["llvm-cov".into()])
            .collect()
    }

    fn field(&self, label: &str) -> Option<&str> {
        (self.version.lines()).find_map(|line| line.strip_prefix(label))
    }

    fn ask(&self, arguments: &[&str]) -> Result<String> {
        let command = format!("`{} {}`", self.rustc.display(), arguments.join(" "));
        let output = Command::new(&self.rustc).args(arguments).output();
        let output = output.with_context(|| format!("can't run {command}"))?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{command} failed: {complaint}");
        Ok(String::from_utf8(output.stdout)?)
    }
}
