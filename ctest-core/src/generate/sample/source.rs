//! Cases one at a time, for as long as they are wanted.

use super::spread::Spread;
use super::{Fresh, Points, values_of};
use crate::generate::problem::{Context, Problem};
use crate::generate::{Effort, GenerateError, Options, Strategy, generate};
use crate::oracle::Literal;
use crate::{Model, Row, limits};

/// The latest rows that the next one keeps its distance from.
const HISTORY: usize = 64;

/// The climb ends before an array of more tuples or rows, which would keep the caller waiting.
const CLIMB_TUPLES: u64 = 4_000_000;
const CLIMB_LISTED_TUPLES: u64 = 100_000;
const CLIMB_ROWS: usize = 5_000;

/// One input from a [`Source`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// A valid row.
    pub row: Row,
    /// A coordinate for each numeric dimension, as a fraction of 2⁶⁴.
    pub point: Vec<u64>,
}

/// A seeded series of cases whose rows are valid and have not run yet.
///
/// A covering strategy climbs: it completes the rows so far to an array of the strength asked for,
/// then to one of the next strength, and so on while arrays are quick to make. After that it goes
/// on as `rrt` does.
///
/// With no numeric dimension, the series ends when every valid row has run. With some, the rows
/// then come round again beside new points, and [`Source::rounds`] tells of it.
///
/// ```
/// use ctest_core::generate::{Options, sample::Source};
/// use ctest_core::{Model, Parameter};
///
/// let flag = |name| Parameter::new(name, ["off", "on"]);
/// let model = Model::new(["a", "b", "c"].map(flag).into())?;
/// let mut source = Source::new(&model, &Options::new(2), 0)?;
/// source.exclude(&[0, 0, 0]);
/// assert_eq!(source.collect::<Result<Vec<_>, _>>()?.len(), 7);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Source<'a> {
    model: &'a Model,
    /// Those of the next array, with the rows so far as its given rows while the climb lasts.
    options: Options,
    problem: Problem,
    context: Context,
    fresh: Fresh,
    spread: Spread,
    points: Points,
    endless: bool,
    climbing: bool,
    /// What is left of the latest array, last row first, and its strength.
    waiting: Vec<Row>,
    strength: Option<usize>,
    rounds: usize,
}

impl<'a> Source<'a> {
    /// A source with the strategy, strength, seed, weights and exclusion regions of `options`, whose
    /// points have `dimensions` coordinates.
    pub fn new(
        model: &'a Model,
        options: &Options,
        dimensions: usize,
    ) -> Result<Self, GenerateError> {
        let mut context = Context::new(model, options)?;
        let problem = values_of(options, &mut context)?;
        let climbing = !options.strategy.samples();
        let mut sampling = options.clone();
        if climbing {
            sampling.strategy = Strategy::Rrt;
        }
        Ok(Self {
            model,
            fresh: Fresh::new(&problem, &mut context)?,
            spread: Spread::new(&sampling, &problem, &context, HISTORY),
            points: Points::new(dimensions, &sampling),
            options: Options {
                effort: Effort::Fast,
                cases: None,
                given: Vec::new(),
                max_rows: CLIMB_ROWS,
                max_tuples: match options.strategy {
                    Strategy::Aetg | Strategy::Ttr => CLIMB_LISTED_TUPLES,
                    _ => CLIMB_TUPLES,
                },
                ..options.clone()
            },
            problem,
            context,
            endless: dimensions > 0,
            climbing,
            waiting: Vec::new(),
            strength: None,
            rounds: 0,
        })
    }

    /// Notes that a row has run, so that it is not given out, and says whether that is news. A row
    /// that is not valid is ignored.
    pub fn exclude(&mut self, row: &[usize]) -> bool {
        let first = &self.context.oracle.literals.first;
        let cells = row.iter().zip(first).map(|(value, first)| first + value);
        let cells: Vec<Literal> = match self.model.allows(row) {
            true => cells.collect(),
            false => return false,
        };
        if !self.fresh.take(&cells) {
            return false;
        }
        self.spread.remember(&cells);
        if self.climbing {
            (self.options.given).push(row.iter().copied().map(Some).collect());
        }
        true
    }

    /// The strength of the array that the latest row belongs to, if it is from the climb.
    pub fn strength(&self) -> Option<usize> {
        self.strength
    }

    /// How many times every valid row had been given out before the latest one.
    pub fn rounds(&self) -> usize {
        self.rounds
    }

    fn next_row(&mut self) -> Result<Option<Row>, GenerateError> {
        while self.climbing {
            match self.waiting.pop() {
                Some(row) if self.exclude(&row) => return Ok(Some(row)),
                Some(_) => {}
                None => self.climb()?,
            }
        }
        loop {
            let (problem, context) = (&self.problem, &mut self.context);
            if let Some(cells) = self.spread.next(&mut self.fresh, problem, context)? {
                return Ok(Some(context.oracle.literals.row(cells)));
            } else if !self.endless {
                return Ok(None);
            }
            self.fresh.restart(context);
            self.spread.forget();
            self.rounds += 1;
        }
    }

    /// Makes the next array, or ends the climb.
    fn climb(&mut self) -> Result<(), GenerateError> {
        let t = self.options.strength.t;
        let highest = limits::STRENGTH.min(self.model.parameters().len() - 1);
        if t <= highest && self.options.given.len() < CLIMB_ROWS {
            match generate(self.model, &self.options) {
                Ok(rows) => {
                    self.waiting = rows.into_iter().rev().collect();
                    self.strength = Some(t);
                    self.options.strength.t += 1;
                    return Ok(());
                }
                Err(GenerateError::TooManyRows { .. } | GenerateError::TooManyTuples { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        (self.climbing, self.strength) = (false, None);
        self.options.given = Vec::new();
        Ok(())
    }
}

impl Iterator for Source<'_> {
    type Item = Result<Case, GenerateError>;

    fn next(&mut self) -> Option<Self::Item> {
        // The series has no end, so the limit holds for each case.
        self.context.oracle.steps = 0;
        let row = self.next_row().transpose()?;
        let point = self.points.draw();
        Some(row.map(|row| Case { row, point }))
    }
}
