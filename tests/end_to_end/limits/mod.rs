//! Input past a stated limit is refused with a clear message, under caps on memory and time.

mod attribute;
mod constraints;
mod files;
mod reports;

use std::ffi::OsStr;
use std::process::Command;

use crate::fixture::Fixture;

/// A command each of whose processes is ended at 4 GB of address space or 20 CPU seconds.
fn capped(fixture: &Fixture, program: impl AsRef<OsStr>) -> Command {
    let mut shell = fixture.command("sh");
    let script = r#"ulimit -v 4000000; ulimit -t 20; exec "$@""#;
    shell.args(["-c", script, "sh"]).arg(program);
    shell
}
