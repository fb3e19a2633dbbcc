//! What a caller can ask of the generator.

use std::fmt;
use std::str::FromStr;

use super::sample::Exclusion;
use crate::oracle::Literals;
use crate::{PartialRow, Strength, limits};

/// What to cover, and how hard to try.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The tuples to cover.
    pub strength: Strength,
    /// How much work goes into making the suite small.
    pub effort: Effort,
    /// The algorithm that builds the rows.
    pub strategy: Strategy,
    /// How many rows to make, or all valid ones if there are fewer. A covering strategy spends those
    /// that it doesn't need on longer tuples. The default is the size of the covering array.
    pub cases: Option<usize>,
    /// What [`Strategy::Rrt`] keeps free around each case. Rows heed only the ratio.
    pub exclusion: Exclusion,
    /// Picks one of the many suites that are about as good.
    pub seed: u64,
    /// Rows that the suite must hold. The whole ones come first in it, in this order, once each.
    /// Partial ones that agree may share a row.
    pub given: Vec<PartialRow>,
    /// Empty, or a weight for each value of each parameter. Where coverage leaves a cell free and
    /// its weights differ, a value is drawn in proportion to them.
    pub weights: Vec<Vec<u32>>,
    /// A suite of more rows is refused, and so is one past [`limits::SUITE_CELLS`].
    pub max_rows: usize,
    /// A strength that asks for more tuples, valid or not, is refused. Asking for every valid row
    /// tracks no tuples.
    pub max_tuples: u64,
    /// A suite that takes more [steps](limits::STEPS) is refused.
    pub max_steps: u64,
}

impl Options {
    /// The default options for a strength, which may be a plain `t`.
    pub fn new(strength: impl Into<Strength>) -> Self {
        Self {
            strength: strength.into(),
            effort: Effort::Default,
            strategy: Strategy::Auto,
            cases: None,
            exclusion: Exclusion::default(),
            seed: 0,
            given: Vec::new(),
            weights: Vec::new(),
            max_rows: limits::ROWS,
            max_tuples: limits::TUPLES,
            max_steps: limits::STEPS,
        }
    }

    /// The limit on rows of some width. A table also keeps a bit for each value in each row, so
    /// 256 values count as a cell.
    pub(super) fn rows_allowed(&self, literals: &Literals) -> usize {
        let words = literals.parameters().max(literals.count() / 256);
        self.max_rows.min(limits::SUITE_CELLS / words)
    }
}

/// How much work goes into making a suite small.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// Only construct.
    Fast,
    /// Under [`Strategy::Auto`], go on to remove rows for a number of steps that grows with the
    /// model.
    #[default]
    Default,
}

/// The algorithm that builds the rows. A named one runs alone, with no search after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    /// The smaller of IPOG-F and an algebraic construction, then local search.
    #[default]
    Auto,
    /// One parameter at a time (IPOG-F).
    Ipog,
    /// One row at a time.
    Aetg,
    /// One set of parameters at a time (T-Tuple Reallocation).
    Ttr,
    /// Random valid rows.
    Random,
    /// Adaptive random testing: of 30 random rows, the farthest from those so far.
    Art,
    /// Restricted random testing: the first random row that is not near one of those so far.
    Rrt,
}

impl Strategy {
    /// Every strategy.
    pub const ALL: [Self; 7] = [
        Self::Auto,
        Self::Ipog,
        Self::Aetg,
        Self::Ttr,
        Self::Random,
        Self::Art,
        Self::Rrt,
    ];

    /// Whether it draws its rows, and so promises no coverage.
    pub fn samples(self) -> bool {
        matches!(self, Self::Random | Self::Art | Self::Rrt)
    }

    /// The name that users write.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Ipog => "ipog",
            Self::Aetg => "aetg",
            Self::Ttr => "ttr",
            Self::Random => "random",
            Self::Art => "art",
            Self::Rrt => "rrt",
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Strategy {
    type Err = UnknownStrategy;

    fn from_str(name: &str) -> Result<Self, UnknownStrategy> {
        let known = Self::ALL.into_iter().find(|known| known.name() == name);
        known.ok_or_else(|| UnknownStrategy(name.to_owned()))
    }
}

/// A name that no [`Strategy`] has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownStrategy(String);

impl fmt::Display for UnknownStrategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Strategy::ALL.map(Strategy::name).join(", ");
        write!(f, "unknown strategy `{}`: use one of {names}", self.0)
    }
}

impl std::error::Error for UnknownStrategy {}
