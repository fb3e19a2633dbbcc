//! The t-way coverage of any suite.
//!
//! Nothing here is shared with the generators, and another solver decides which tuples are valid,
//! so a measurement also checks them.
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

mod count;
mod estimate;
mod holders;
mod judge;
mod negative;

use std::fmt;

use crate::sat::TooHard;
use crate::{Cell, Group, Model, PartialRow, Row, Strength, Tuple, limits};
pub use estimate::Estimate;
use holders::Holders;
use judge::Judge;
pub use negative::single_error;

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
        Self {
            model,
            judge: Judge::new(model),
            listed: 1_000,
        }
    }

    /// Lists up to this many missing tuples. They are all counted anyway.
    #[must_use]
    pub fn listing(self, listed: usize) -> Self {
        Self { listed, ..self }
    }

    /// Counts the tuples that `strength` asks for, and those of them that `rows` hold.
    pub fn measure(&mut self, strength: &Strength, rows: &[Row]) -> Result<Coverage, MeasureError> {
        let (holders, invalid_rows) = self.valid_rows(rows);
        self.count(strength, &holders, invalid_rows)
    }

    /// The same for rows with open cells. Such a row earns the tuples among its other cells, if
    /// some valid row holds all of those.
    pub fn measure_partial(
        &mut self,
        strength: &Strength,
        rows: &[PartialRow],
    ) -> Result<Coverage, MeasureError> {
        let (holders, invalid_rows) = self.valid_partial_rows(rows)?;
        self.count(strength, &holders, invalid_rows)
    }

    /// Whether some valid row holds `tuple`.
    pub fn is_valid(&mut self, tuple: &[Cell]) -> Result<bool, TooHard> {
        let exists = |cell: &Cell| {
            let parameter = self.model.parameters().get(cell.parameter);
            parameter.is_some_and(|parameter| cell.value < parameter.values.len())
        };
        Ok(tuple.iter().all(exists) && self.judge.allows(tuple)?)
    }

    fn valid_partial_rows(
        &mut self,
        rows: &[PartialRow],
    ) -> Result<(Holders, Vec<usize>), TooHard> {
        let mut holders = Holders::new(self.model);
        let mut invalid_rows = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let cells = Cell::of_partial_row(row);
            let valid = match row.iter().copied().collect::<Option<Row>>() {
                Some(whole) => self.model.allows(&whole),
                None => row.len() == self.model.parameters().len() && self.is_valid(&cells)?,
            };
            if valid {
                holders.add(cells);
            } else {
                invalid_rows.push(index);
            }
        }
        Ok((holders, invalid_rows))
    }

    fn valid_rows(&self, rows: &[Row]) -> (Holders, Vec<usize>) {
        let mut holders = Holders::new(self.model);
        let mut invalid_rows = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            if self.model.allows(row) {
                holders.add(Cell::of_row(row));
            } else {
                invalid_rows.push(index);
            }
        }
        (holders, invalid_rows)
    }

    fn count(
        &mut self,
        strength: &Strength,
        holders: &Holders,
        invalid_rows: Vec<usize>,
    ) -> Result<Coverage, MeasureError> {
        let groups = strength.demands(self.model.parameters().len());
        self.count_groups(&groups, holders, invalid_rows)
    }

    fn count_groups(
        &mut self,
        groups: &[Group],
        holders: &Holders,
        invalid_rows: Vec<usize>,
    ) -> Result<Coverage, MeasureError> {
        let sizes = self.model.sizes();
        for group in groups {
            if group.t == 0 || group.parameters.iter().any(|&p| p >= sizes.len()) {
                return Err(MeasureError::BadStrength);
            }
            let tuples = group.tuple_count(&sizes);
            if group.t < group.parameters.len() && tuples > limits::MEASURED_TUPLES.into() {
                return Err(MeasureError::TooManyTuples);
            }
        }
        let mut coverage = Coverage {
            invalid_rows,
            ..Coverage::default()
        };
        if self.judge.allows(&[])? {
            for (index, group) in groups.iter().enumerate() {
                count::group(self, group, &groups[..index], holders, &mut coverage)?;
            }
        }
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
    /// The solver gave up.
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
