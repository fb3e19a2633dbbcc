//! One process of a test binary, with a folder for the files that it is given and that it writes.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use ctest_core::protocol;
use tempfile::TempDir;

use super::Test;
use super::process::{self, Finished, Keep, Step};
use super::records::{self, Record};
use crate::cargo::Binary;
use crate::{code_coverage, scratch};

/// What the harness prints, before the folder and the reason, when it can't record.
const CANNOT_RECORD: &str = "can't write records to ";

pub(super) struct Asking<'a> {
    binary: &'a Binary,
    pub(super) command: Command,
    pub(super) keep: Keep,
    folder: TempDir,
}

impl<'a> Asking<'a> {
    /// Of the binary, with these arguments for libtest.
    pub(super) fn new(binary: &'a Binary, arguments: &[&str]) -> Result<Self> {
        let (mut command, folder) = (binary.command(), scratch::folder()?);
        command
            .args(arguments)
            .env(protocol::RECORDS_VARIABLE, folder.path());
        Ok(Self {
            binary,
            command,
            keep: Keep::Ends,
            folder,
        })
    }

    /// Of the test that libtest knows by this name.
    pub(super) fn test(binary: &'a Binary, name: &str) -> Result<Self> {
        Self::new(
            binary,
            &["--exact", name, "--include-ignored", "--nocapture"],
        )
    }

    /// Of one compiled case, which runs the lines of any `request` in place of its row.
    pub(super) fn case(test: &Test<'a>, case: usize, request: Option<&str>) -> Result<Self> {
        let mut asking = Self::test(test.binary, &test.cases[case])?;
        // These spare libtest a count of the cores, and most of its small writes.
        (asking.command).args(["--test-threads=1", "--format=terse"]);
        if let Some(lines) = request {
            let rows = asking.folder().join("rows");
            fs::write(&rows, lines).with_context(scratch::trouble)?;
            (asking.command).env(format!("{}{}", protocol::ROWS_VARIABLE, test.hash), rows);
        }
        Ok(asking)
    }

    /// It goes when this is dropped.
    pub(super) fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Has it write its code coverage to the folder.
    pub(super) fn record_profiles(&mut self) {
        code_coverage::record_profiles(&mut self.command, self.folder.path());
    }

    pub(super) fn run(&mut self, timeout: Duration) -> Result<(Finished, Vec<Record>)> {
        self.run_steps(timeout, || Step::Same)
    }

    /// Fails where the outcome would say nothing of the test.
    pub(super) fn run_steps(
        &mut self,
        timeout: Duration,
        look: impl FnMut() -> Step,
    ) -> Result<(Finished, Vec<Record>)> {
        let finished = process::run_steps(&mut self.command, self.keep, timeout, look);
        self.binary.check_unchanged()?;
        let finished = finished?;
        let complaint = format!("{CANNOT_RECORD}{}: ", self.folder().display());
        if let Some((_, rest)) = finished.output.split_once(&complaint) {
            let reason = rest.lines().next().unwrap_or_default();
            bail!("a test {}: {reason}", scratch::trouble());
        }
        Ok((finished, records::read(self.folder())?))
    }
}
