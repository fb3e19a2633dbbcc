//! The exit codes, which scripts depend on.

use std::fmt;
use std::process::ExitCode;

/// How a command ended. Where several apply, the one declared first wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// Ctrl-C, or a signal to end.
    Interrupted,
    /// Bad usage or a bad input file.
    BadInput,
    BuildFailed,
    CaseFailed,
    /// No combinatorial case ran.
    NothingRan,
    /// A gate needs code coverage, which could not be measured.
    NoCodeCoverage,
    GateNotMet,
    Success,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Success => 0,
            Exit::CaseFailed => 1,
            Exit::BadInput => 2,
            Exit::GateNotMet => 3,
            Exit::BuildFailed => 4,
            Exit::NothingRan => 5,
            Exit::NoCodeCoverage => 6,
            Exit::Interrupted => 130,
        })
    }
}

impl Exit {
    /// An error that ends the command with this code.
    pub fn error(self, message: impl fmt::Display) -> anyhow::Error {
        anyhow::Error::new(Coded(self, message.to_string()))
    }

    /// The code that [`Self::error`] gave an error. Any other error is blamed on the input.
    pub fn of_error(error: &anyhow::Error) -> Self {
        error
            .downcast_ref::<Coded>()
            .map_or(Self::BadInput, |coded| coded.0)
    }
}

#[derive(Debug)]
struct Coded(Exit, String);

impl fmt::Display for Coded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.1)
    }
}

impl std::error::Error for Coded {}
