//! The t-way coverage of any suite.
//!
//! It counts and judges tuples with code of its own and with another solver than the generators
//! use, so a measurement also checks them.
//!
//! ```
//! use ctest_core::{Model, Parameter, measure::Meter};
//!
//! let flag = |name| Parameter::new(name, ["false", "true"]);
//! let mut model = Model::new(vec![flag("a"), flag("b"), flag("c")])?;
//! model.constrain("a => b; b => c")?;
//!
//! let coverage = Meter::new(&model).measure(&2.into(), &[vec![0, 0, 0], vec![1, 1, 1]])?;
//! // `a && !c` is not valid, although neither constraint forbids it alone.
//! assert_eq!((coverage.covered, coverage.valid), (6, 9));
//! assert_eq!(coverage.missing.len(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clusters;
mod count;
mod estimate;
mod evaluate;
mod holders;
mod judge;
mod memory;
mod negative;
mod solver;
mod suite;
mod values;
mod witness;

use std::fmt;

use crate::sat::TooHard;
use crate::{Cell, Constraint, Model, PartialRow, Row, Strength, Tuple, limits};
pub use estimate::Estimate;
use judge::Judge;
pub use negative::single_error;
use suite::Suite;

/// What a suite covers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The tuples that some valid row contains.
    pub valid: u64,
    /// The tuples that some valid row of the suite contains.
    pub covered: u64,
    /// The first valid tuples that are not covered, up to [`Meter::listing`].
    pub missing: Vec<Tuple>,
    /// The indexes of the rows that earned nothing, since they are not valid.
    pub invalid_rows: Vec<usize>,
}

/// Measures suites against one model. What it learns about the model speeds up the next suite.
pub struct Meter<'a> {
    model: &'a Model,
    judge: Judge<'a>,
    listed: usize,
}

impl<'a> Meter<'a> {
    /// A meter that lists up to 1,000 missing tuples.
    pub fn new(model: &'a Model) -> Self {
        Self::under(model, model.constraints().iter().collect())
    }

    /// Lists up to this many missing tuples. They are all counted anyway.
    #[must_use]
    pub fn listing(self, listed: usize) -> Self {
        Self { listed, ..self }
    }

    /// From here on, gives up after so many [steps](limits::MEASURE_STEPS) in all.
    pub fn allow_steps(&mut self, steps: u64) {
        self.judge.allow_steps(steps);
    }

    /// Counts the tuples that `strength` asks for, and those of them that `rows` hold.
    pub fn measure(&mut self, strength: &Strength, rows: &[Row]) -> Result<Coverage, MeasureError> {
        self.measure_any(strength, rows)
    }

    /// The same for rows with open cells. Such a row earns the tuples among its other cells, if
    /// some valid row holds all of those.
    pub fn measure_partial(
        &mut self,
        strength: &Strength,
        rows: &[PartialRow],
    ) -> Result<Coverage, MeasureError> {
        self.measure_any(strength, rows)
    }

    /// Whether some valid row holds `tuple`.
    pub fn is_valid(&mut self, tuple: &[Cell]) -> Result<bool, TooHard> {
        let exists = |cell: &Cell| {
            let parameter = self.model.parameters().get(cell.parameter);
            parameter.is_some_and(|parameter| cell.value < parameter.values.len())
        };
        Ok(tuple.iter().all(exists) && self.judge.allows(tuple)?)
    }

    /// A meter of the rows of `model` that obey `constraints`, in place of its own.
    fn under(model: &'a Model, constraints: Vec<&'a Constraint>) -> Self {
        Self {
            model,
            judge: Judge::new(model, constraints),
            listed: 1_000,
        }
    }

    fn measure_any<T: Copy + Into<Option<usize>>>(
        &mut self,
        strength: &Strength,
        rows: &[Vec<T>],
    ) -> Result<Coverage, MeasureError> {
        let suite = Suite::new(self.model, rows);
        let valid = suite.valid(suite.well_formed.clone(), self)?;
        let groups = strength.demands(self.model.parameters().len());
        let mut coverage = self.count(&groups, &suite.holders, &valid)?;
        coverage.invalid_rows = suite.others(valid);
        Ok(coverage)
    }
}

/// Why a suite could not be measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MeasureError {
    /// The strength is 0, or names a parameter that the model lacks.
    BadStrength,
    /// Past [`limits::MEASURED_TUPLES`] or [`limits::MEASURED_ROWS`].
    TooManyTuples,
    /// The solver gave up, or the steps ran out.
    TooHard,
}

impl From<TooHard> for MeasureError {
    fn from(_: TooHard) -> Self {
        Self::TooHard
    }
}

impl fmt::Display for MeasureError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadStrength => f.write_str("a strength must be at least 1, over real parameters"),
            Self::TooManyTuples => write!(
                f,
                "there are too many tuples to count (the limit is {}, or {} whole rows): \
                 lower the strength",
                limits::MEASURED_TUPLES,
                limits::MEASURED_ROWS
            ),
            Self::TooHard => TooHard.fmt(f),
        }
    }
}

impl std::error::Error for MeasureError {}
