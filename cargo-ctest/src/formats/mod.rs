//! The report as other programs and people read it. Each format is made from the [`Report`] alone,
//! so a merged report gets them all.

mod github;
pub mod html;
mod junit;
mod lcov;
mod markdown;
mod text;
mod triggers;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::configuration::Configuration;
use crate::exit::Exit;
use crate::files;
use crate::report::Report;
pub use github::print;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Outputs {
    /// Write the report to this file as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write one page with the faults, the cases, the pairs and the source
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write the cases and the gates as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write the line and branch coverage as an LCOV tracefile
    #[arg(long, value_name = "FILE")]
    pub lcov: Option<PathBuf>,
    /// Write a summary in Markdown, for a CI job or a pull request
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
}

impl Outputs {
    /// Takes from the metadata each file that no flag names. LCOV is for runs `with_code` alone.
    pub fn default_to(&mut self, configuration: &Configuration, with_code: bool) {
        let lcov = with_code.then_some(("lcov", &mut self.lcov));
        let others = [
            ("json", &mut self.json),
            ("html", &mut self.html),
            ("junit", &mut self.junit),
            ("markdown", &mut self.markdown),
        ];
        for (key, path) in others.into_iter().chain(lcov) {
            *path = path.take().or_else(|| configuration.output(key));
        }
    }

    pub fn check_paths_differ(&self) -> Result<()> {
        let paths = [
            &self.json,
            &self.html,
            &self.junit,
            &self.lcov,
            &self.markdown,
        ];
        let mut seen = HashSet::new();
        // A device, such as /dev/stdout, takes one report after another.
        for path in paths
            .into_iter()
            .flatten()
            .filter(|path| path.is_file() || !path.exists())
        {
            let is_new = seen.insert(std::path::absolute(path)?);
            ensure!(
                is_new,
                "two reports can't both be written to `{}`",
                path.display()
            );
        }
        Ok(())
    }

    /// Writes each file that was asked for, even if another can't be written, and annotates a run
    /// on GitHub Actions. The report's paths start at `root`, the workspace's folder.
    pub fn write(&self, report: &Report, root: &Path) -> Result<()> {
        self.check_paths_differ()?;
        let write = |path: &Option<PathBuf>, render: &dyn Fn() -> Result<String>| match path {
            Some(path) => files::write(path, render()?.as_bytes()),
            None => Ok(()),
        };
        let results = [
            (self.json.iter()).try_for_each(|path| files::write_json(path, report)),
            write(&self.html, &|| html::of_run(report, root)),
            write(&self.junit, &|| Ok(junit::Junit(report).to_string())),
            write(&self.markdown, &|| {
                Ok(markdown::Markdown(report).to_string())
            }),
            write(&self.lcov, &|| {
                // Left alone, the file of an earlier run would pass for this one's.
                let lcov = report.code.as_ref().map(|code| lcov::Lcov { code, root });
                Ok(lcov.map_or_else(String::new, |lcov| lcov.to_string()))
            }),
            github::annotate(report, root),
        ];
        results.into_iter().collect::<Result<()>>()?;
        if self.lcov.is_some() && report.code.is_none() {
            let message = "--lcov needs code coverage, which was not measured";
            return Err(Exit::NoCodeCoverage.min(report.exit()).error(message));
        }
        Ok(())
    }
}
