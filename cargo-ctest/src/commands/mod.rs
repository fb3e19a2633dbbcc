//! One module for each subcommand.

pub mod generate;
pub mod list;
pub mod measure;
pub mod optimize;
pub mod replay;
pub mod run;

use anyhow::Result;

use crate::cli::{Arguments, Command};
use crate::execute::{Filter, Test};
use crate::exit::Exit;

pub fn run(arguments: Arguments) -> Result<Exit> {
    match arguments.command {
        None => run::run(arguments.run),
        Some(Command::List(arguments)) => list::run(&arguments),
        Some(Command::Replay(arguments)) => replay::run(&arguments),
        Some(Command::Optimize(arguments)) => optimize::run(&arguments),
        Some(Command::Generate(arguments)) => generate::run(&arguments),
        Some(Command::Measure(arguments)) => measure::run(&arguments),
    }
}

/// The tests that `filter` names, which must be some.
fn matching<'a>(tests: &'a [Test<'a>], filter: &Filter) -> Result<Vec<&'a Test<'a>>> {
    let matching: Vec<_> = tests
        .iter()
        .filter(|test| filter.matches_some(test))
        .collect();
    match (tests.len(), matching.len()) {
        (0, _) => {
            Err(Exit::NothingRan.error("the selected packages have no #[combinatorial] test"))
        }
        (_, 0) => Err(Exit::NothingRan.error("no combinatorial case matches the filter")),
        _ => Ok(matching),
    }
}
