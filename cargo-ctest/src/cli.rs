//! The command line.

use std::time::Duration;

use clap::builder::styling::{AnsiColor, Styles};
use clap::{ColorChoice, Parser, Subcommand};

use crate::commands::{
    compare, completions, explore, features, generate, list, measure, optimize, replay, report, run,
};
use crate::terminal;

/// Runs #[combinatorial] tests, reports what they cover, and gates on it.
#[derive(Parser)]
#[command(name = "cargo-ctest", bin_name = "cargo ctest", version)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
#[command(after_help = EXIT_CODES, styles = STYLES)]
#[group(skip)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: run::Arguments,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", env = "CARGO_TERM_COLOR")]
    #[arg(hide_env_values = true, help_heading = None::<&str>)]
    color: Option<ColorChoice>,
    /// Print only results, warnings and errors
    #[arg(short, long, global = true, help_heading = None::<&str>)]
    quiet: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show each test's model and rows, without running any
    List(list::Arguments),
    /// Run any one row of a test, and show its output
    Replay(replay::Arguments),
    /// Run new rows for a time or a count, to find what the array misses
    Explore(explore::Arguments),
    /// Tell which strategy suits a test, from repeated suites of one size
    Compare(compare::Arguments),
    /// Check a covering array of each package's Cargo features
    Features(features::Arguments),
    /// Merge the results of shards or of another runner, and apply the gates
    Report(report::Arguments),
    /// Search for fewer rows, and write them to each test's `rows` file
    Optimize(optimize::Arguments),
    /// Print a suite for a model in the language of PICT
    Generate(generate::Arguments),
    /// Tell what any suite covers of such a model
    Measure(measure::Arguments),
    /// Print a script that has a shell complete these arguments
    Completions(completions::Arguments),
}

/// Those of cargo's own help.
const STYLES: Styles = Styles::styled()
    .header(terminal::GOOD)
    .usage(terminal::GOOD)
    .literal(AnsiColor::Cyan.on_default().bold())
    .placeholder(AnsiColor::Cyan.on_default());

const EXIT_CODES: &str = "\
Exit codes:
  0  all passed, gates met       4  the build failed
  1  a case failed               5  no combinatorial case ran
  2  bad usage or input file     6  code coverage was needed and could not be measured
  3  a gate was not met";

/// Reads the arguments, or ends the process with help or a usage error.
pub fn parse() -> Arguments {
    // Cargo passes the subcommand's own name first.
    let words = std::env::args_os().enumerate();
    let words = words.filter(|(place, word)| *place != 1 || word != "ctest");
    let arguments = Arguments::parse_from(words.map(|(_, word)| word));
    terminal::follow_cargo(arguments.color, arguments.quiet);
    arguments
}

/// A time such as `30s`, `2m` or `500ms`. A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|number| Duration::try_from_secs_f64(number).ok());
    let duration = seconds.or_else(|| humantime::parse_duration(text).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "expected a time above zero, such as `30s`, `2m` or `500ms`".to_owned())
}
