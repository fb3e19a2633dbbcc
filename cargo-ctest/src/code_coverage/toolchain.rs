//! What coverage needs to know about the user's compiler and Cargo configuration.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_config2::Config;

pub struct Toolchain {
    pub rustc: PathBuf,
    /// The output of `rustc -vV`.
    version: String,
    config: Config,
}

impl Toolchain {
    pub fn find() -> Result<Self> {
        let config = Config::load().context("can't read Cargo's configuration")?;
        let mut toolchain = Self {
            rustc: config.build.rustc.clone().unwrap_or_else(|| "rustc".into()),
            version: String::new(),
            config,
        };
        toolchain.version = toolchain.ask(&["-vV"])?;
        Ok(toolchain)
    }

    /// The user's own `RUSTC_WORKSPACE_WRAPPER`, from the environment or a configuration file.
    pub fn workspace_wrapper(&self) -> Option<&Path> {
        self.config.build.rustc_workspace_wrapper.as_deref()
    }

    /// For each platform of a build, the user's flags for the compiler and the one that names it.
    pub fn flags_by_target(&self, targets: &[String]) -> Result<Vec<Vec<String>>> {
        let mut all = Vec::new();
        for target in self.config.build_target_for_config(targets)? {
            let mut flags = self.config.rustflags(&target)?.unwrap_or_default().flags;
            flags.push(format!("--target={}", target.triple()));
            all.push(flags);
        }
        Ok(all)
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
