//! Why no suite was generated.

use std::fmt;

use crate::limits;
use crate::solver::TooHard;

/// Why no suite was generated.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GenerateError {
    /// The constraints contradict each other.
    NoValidRow,
    /// A strength is 0, or is past [`limits::STRENGTH`] and leaves some parameters out.
    BadStrength {
        /// The strength asked for.
        t: usize,
        /// How many parameters it was asked of.
        parameters: usize,
    },
    /// A group names a parameter that the model lacks.
    BadGroup {
        /// Its place in [`Strength::groups`](crate::Strength::groups).
        index: usize,
    },
    /// Past [`Options::max_rows`](super::Options::max_rows).
    TooManyRows {
        /// The count that was reached or foreseen. The whole suite may be far larger.
        rows: u128,
        /// The most that were allowed.
        limit: usize,
    },
    /// Past [`Options::max_tuples`](super::Options::max_tuples).
    TooManyTuples {
        /// How many there are, valid or not.
        tuples: u128,
        /// The most that were allowed.
        limit: u64,
    },
    /// [`Options::cases`](super::Options::cases) leaves no room for the tuples or the given rows.
    TooFewCases {
        /// How many were asked for.
        cases: usize,
        /// The rows of the smallest suite that was found.
        needed: usize,
    },
    /// [`Options::cases`](super::Options::cases) is past the limit on rows.
    TooManyCases {
        /// How many were asked for.
        cases: usize,
        /// The most that were allowed.
        limit: usize,
    },
    /// No valid row holds a given row.
    ImpossibleGiven {
        /// Its place in [`Options::given`](super::Options::given).
        index: usize,
    },
    /// Past [`Options::max_steps`](super::Options::max_steps).
    TooManySteps {
        /// The most that were allowed.
        limit: u64,
    },
    /// The solver gave up.
    TooHard,
}

impl From<TooHard> for GenerateError {
    fn from(_: TooHard) -> Self {
        Self::TooHard
    }
}

impl fmt::Display for GenerateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const ADVICE: &str = "lower the strength, or use fewer parameters or values";
        match self {
            Self::NoValidRow => write!(f, "no row obeys all the constraints"),
            Self::BadStrength { t: 0, .. } => write!(f, "the strength must be at least 1"),
            Self::BadStrength { t, parameters } => write!(
                f,
                "strength {t} is past the limit of {}: lower it, or use {parameters} for every \
                 valid combination",
                limits::STRENGTH
            ),
            Self::BadGroup { index } => {
                write!(f, "group {} names an unknown parameter", index + 1)
            }
            Self::TooManyRows { rows, limit } => write!(
                f,
                "the suite takes {} rows or more, past the limit of {limit}: {ADVICE}",
                // A count that has saturated would look exact.
                rows.min(&1_000_000_000_000)
            ),
            Self::TooManyTuples { tuples, limit } => write!(
                f,
                "there are {tuples} tuples to cover, past the limit of {limit}: {ADVICE}"
            ),
            Self::TooFewCases { cases, needed } => write!(
                f,
                "`cases` is {cases}, but the suite takes {needed}: ask for that many or more"
            ),
            Self::TooManyCases { cases, limit } => {
                write!(f, "`cases` is {cases}, past the limit of {limit}")
            }
            Self::ImpossibleGiven { index } => {
                write!(f, "no valid row holds given row {}", index + 1)
            }
            Self::TooManySteps { limit } => write!(
                f,
                "making the suite takes more than the limit of {limit} steps: simplify the \
                 constraints, use the strategy `auto` or `random`, {ADVICE}"
            ),
            Self::TooHard => TooHard.fmt(f),
        }
    }
}

impl std::error::Error for GenerateError {}
