//! The cause of one failure of a test with ranges or sequences, where a tuple would say too little:
//! the numbers next to a failing one fail too, and so do the same calls at other places.
//!
//! 1. Calls are left out for as long as the failure stays.
//! 2. With those calls and the numbers held still, a [`Localiser`] finds the values that matter.
//! 3. Each number grows into an interval.
//! 4. Points from all over the result are tried, to confirm it.

mod calls;
mod intervals;

use std::collections::HashMap;
use std::ops;

use super::{Localiser, Outcome, Purpose};
use crate::design::negative::holding;
use crate::random::Random;
use crate::range::{Point, Range, Scale};
use crate::sat::{Checker, TooHard};
use crate::{Cell, Model, Tuple};

/// Points that must fail inside an interval, and then inside the whole region.
const SAMPLES: usize = 12;

/// Points that fail alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// The listed values that matter.
    pub tuple: Tuple,
    /// The parameters whose numbers matter, each with those that fail.
    pub intervals: Vec<(usize, Range)>,
    /// The parameters of each sequence whose calls matter. `example` has the calls.
    pub sequences: Vec<ops::Range<usize>>,
    /// The simplest point of it that was seen to fail.
    pub example: Point,
    /// It kept failing while all else was varied. If not, it is only suspected.
    pub confirmed: bool,
    /// It is confirmed, and the numbers next to its intervals don't fail alike. If they do, it is
    /// only a block inside a larger shape.
    pub enclosed: bool,
}

impl Region {
    fn interval(&self, scale: &Scale) -> Option<Range> {
        let own = self.intervals.iter().find(|i| i.0 == scale.parameter);
        own.map(|&(_, interval)| interval)
    }

    /// Whether `point` has its values and numbers, and its calls in their order among any others.
    pub fn accounts_for(&self, point: &Point, scales: &[Scale]) -> bool {
        let is_inside = |scale: &Scale| {
            (self.interval(scale)).is_none_or(|interval| interval.contains(scale.get(point)))
        };
        let has_calls = |places: &ops::Range<usize>| {
            let mut calls = point.row[places.clone()].iter();
            let mut wanted = self.example.row[places.clone()].iter().filter(|&&c| c != 0);
            wanted.all(|call| calls.any(|other| other == call))
        };
        crate::holds(&point.row, &self.tuple)
            && scales.iter().all(is_inside)
            && self.sequences.iter().all(has_calls)
    }
}

/// The region around `failed`, a valid point of `model` that failed with fault 0. It is not
/// simplified into one of the `known` regions of that fault.
///
/// `run` gives the outcome of a valid point, or `None` once its budget is spent. The region is then
/// as far as it got, and not confirmed.
pub fn narrow(
    model: &Model,
    failed: Point,
    known: &[Region],
    run: &mut dyn FnMut(&Point) -> Option<Outcome>,
) -> Result<Region, TooHard> {
    let mut narrowing = Narrowing {
        model,
        known,
        scales: Scale::all(model.parameters()),
        checker: Checker::new(model),
        random: Random::new(0),
        outcomes: HashMap::from([(failed.clone(), Outcome::Failed(0))]),
        run,
        is_spent: false,
        region: Region {
            tuple: Tuple::new(),
            intervals: Vec::new(),
            sequences: Vec::new(),
            example: failed,
            confirmed: false,
            enclosed: false,
        },
    };
    narrowing.drop_calls();
    narrowing.find_tuple()?;
    let scales = narrowing.scales.clone();
    for scale in &scales {
        narrowing.find_interval(scale)?;
    }
    narrowing.confirm()?;
    narrowing.region.confirmed &= !narrowing.is_spent;
    narrowing.region.enclosed = narrowing.region.confirmed && narrowing.is_enclosed()?;
    Ok(narrowing.region)
}

struct Narrowing<'a> {
    model: &'a Model,
    known: &'a [Region],
    scales: Vec<Scale>,
    checker: Checker,
    random: Random,
    outcomes: HashMap<Point, Outcome>,
    run: &'a mut dyn FnMut(&Point) -> Option<Outcome>,
    is_spent: bool,
    region: Region,
}

impl Narrowing<'_> {
    /// Another fault is no evidence either way.
    fn outcome(&mut self, point: &Point) -> Outcome {
        if let Some(&known) = self.outcomes.get(point) {
            return known;
        }
        let outcome = (self.run)(point);
        self.is_spent |= outcome.is_none();
        let outcome = match outcome {
            Some(known @ (Outcome::Passed | Outcome::Failed(0))) => known,
            _ => Outcome::Inconclusive,
        };
        self.outcomes.insert(point.clone(), outcome);
        outcome
    }

    /// Takes `point` as the example if it is valid and fails.
    fn adopt(&mut self, point: Point) -> bool {
        let fails = self.model.allows(&point.row) && self.outcome(&point) == Outcome::Failed(0);
        if fails {
            self.region.example = point;
        }
        fails
    }

    /// The cells of `point` that stand for its numbers and for the calls that matter.
    fn held_still(&self, point: &Point) -> Tuple {
        let is_held = |cell: &Cell| {
            self.scales.iter().any(|s| s.parameter == cell.parameter)
                || (self.region.sequences.iter()).any(|places| places.contains(&cell.parameter))
        };
        Cell::of_row(&point.row).filter(is_held).collect()
    }

    fn find_tuple(&mut self) -> Result<(), TooHard> {
        let Point { row, drawn } = self.region.example.clone();
        let held = self.held_still(&self.region.example);
        let failed = [(row.clone(), Outcome::Failed(0))];
        let mut localiser = Localiser::new(holding(self.model.clone(), &held), 1.into(), failed);
        let own = |localiser: &Localiser| localiser.causes().into_iter().find(|c| c.is_in(&row));
        while !own(&localiser).is_some_and(|cause| cause.confirmed)
            && let Some(step) = localiser.next_step()?
            && step.purpose != Purpose::Unmask
        {
            for row in step.rows {
                let drawn = drawn.clone();
                let point = Point { row, drawn };
                let outcome = self.outcome(&point);
                if !self.is_spent {
                    localiser.record(&point.row, outcome);
                }
            }
            if self.is_spent {
                break;
            }
        }
        let cause = own(&localiser);
        self.region.confirmed = cause.as_ref().is_some_and(|cause| cause.confirmed);
        self.region.tuple = cause.map_or_else(|| Cell::of_row(&row).collect(), |c| c.tuple);
        self.region.tuple.retain(|cell| !held.contains(cell));
        Ok(())
    }

    /// Where no valid point has the numbers of `point`, nothing speaks against them.
    fn fails(&mut self, point: Point) -> Result<bool, TooHard> {
        Ok((self.try_near(point)?).is_none_or(|outcome| outcome == Outcome::Failed(0)))
    }

    /// The outcome of `point`, with other values where they don't matter and its numbers need it.
    /// It has none if no valid point has those numbers.
    fn try_near(&mut self, mut point: Point) -> Result<Option<Outcome>, TooHard> {
        if !self.model.allows(&point.row) {
            let mut cells = [self.held_still(&point), self.region.tuple.clone()].concat();
            cells.sort_unstable();
            match self.checker.first_row(&cells)? {
                Some(row) => point.row = row,
                None => return Ok(None),
            }
        }
        Ok(Some(self.outcome(&point)))
    }

    /// Varies all numbers at once, and the listed values that don't matter with them.
    fn confirm(&mut self) -> Result<(), TooHard> {
        for _ in 0..SAMPLES * usize::from(!self.scales.is_empty()) {
            let mut point = self.region.example.clone();
            let kept = [self.held_still(&point), self.region.tuple.clone()].concat();
            for (parameter, value) in point.row.iter_mut().enumerate() {
                if kept.iter().all(|cell| cell.parameter != parameter) {
                    *value = self.random.below(self.model.size(parameter));
                }
            }
            for scale in &self.scales {
                let interval = self.region.interval(scale).unwrap_or(scale.range);
                scale.set(
                    &mut point,
                    interval.at(self.random.next(), &mut self.random),
                );
            }
            self.region.confirmed = self.region.confirmed && self.fails(point)?;
        }
        Ok(())
    }
}
