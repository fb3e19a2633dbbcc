//! The cause of one failure of a test with ranges or sequences, where a tuple would say too little:
//! the numbers next to a failing one fail too, and so do the same calls at other places.
//!
//! 1. Calls are left out for as long as the failure stays.
//! 2. With those calls and the numbers held still, a [`Localiser`] finds the values that matter.
//! 3. Each number grows into an interval: out to a boundary value that passes, then by bisection.
//! 4. Points from all over the result are tried, to confirm it.

use std::collections::HashMap;
use std::ops;

use super::{Localiser, Outcome, Purpose};
use crate::design::negative::holding;
use crate::random::Random;
use crate::range::{Domain, Number, Point, Range, Scale};
use crate::sat::{Checker, TooHard};
use crate::{Cell, Model, Tuple};

/// Points that must fail inside an interval, and then inside the whole region.
const SAMPLES: usize = 12;

/// How far from zero a simpler number is looked for.
const SIMPLE: Number = 16;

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
}

impl Region {
    /// Whether `point` has its values and numbers, and its calls in their order among any others.
    pub fn accounts_for(&self, point: &Point, scales: &[Scale]) -> bool {
        let is_inside = |scale: &Scale| {
            let mut own = self.intervals.iter().filter(|i| i.0 == scale.parameter);
            own.all(|(_, interval)| interval.contains(scale.get(point)))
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

    fn drop_calls(&mut self) {
        let mut sequences: Vec<ops::Range<usize>> = Vec::new();
        for (index, parameter) in self.model.parameters().iter().enumerate() {
            match (parameter.domain, sequences.last_mut()) {
                (Domain::Call(0), _) => sequences.push(index..index + 1),
                (Domain::Call(_), Some(places)) => places.end += 1,
                _ => {}
            }
        }
        for places in sequences {
            while self.drop_some(places.clone()) {}
            if self.region.example.row[places.start] != 0 {
                self.region.sequences.push(places);
            }
        }
    }

    /// Leaves out a run of calls, if one can go. Calls that undo each other can only go together.
    fn drop_some(&mut self, places: ops::Range<usize>) -> bool {
        let point = self.region.example.clone();
        let calls = point.row[places.clone()]
            .iter()
            .filter(|&&c| c != 0)
            .count();
        let long = std::iter::successors(Some(calls), |length| Some(length / 2));
        let lengths = long.take_while(|&length| length > 2).chain([2, 1]);
        let runs = lengths
            .filter(|&length| length <= calls)
            .flat_map(|length| {
                let step = if length > 2 { length } else { 1 };
                (0..=calls - length)
                    .rev()
                    .step_by(step)
                    .map(move |at| (at, length))
            });
        runs.into_iter().any(|(at, length)| {
            let mut shorter = point.clone();
            let rest = &mut shorter.row[places.start + at..places.end];
            rest[..length].fill(0);
            rest.rotate_left(length);
            self.adopt(shorter)
        })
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

    /// Whether `point` fails, with other values where they don't matter and its numbers need it.
    /// Where no valid point has those numbers, nothing speaks against them.
    fn fails(&mut self, mut point: Point) -> Result<bool, TooHard> {
        if !self.model.allows(&point.row) {
            let mut cells = [self.held_still(&point), self.region.tuple.clone()].concat();
            cells.sort_unstable();
            match self.checker.first_row(&cells)? {
                Some(row) => point.row = row,
                None => return Ok(true),
            }
        }
        Ok(self.outcome(&point) == Outcome::Failed(0))
    }

    /// Whether a number fails beside the low ends of the intervals so far, and the high ends.
    fn fails_at(&mut self, scale: &Scale, number: Number) -> Result<bool, TooHard> {
        for is_low in [true, false] {
            let mut point =
                self.point(|interval| if is_low { interval.low } else { interval.high });
            scale.set(&mut point, number);
            if !self.fails(point)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The example, with the number that `pick` takes from each interval.
    fn point(&self, mut pick: impl FnMut(Range) -> Number) -> Point {
        let mut point = self.region.example.clone();
        for scale in &self.scales {
            let own = self
                .region
                .intervals
                .iter()
                .filter(|i| i.0 == scale.parameter);
            own.for_each(|&(_, interval)| scale.set(&mut point, pick(interval)));
        }
        point
    }

    fn find_interval(&mut self, scale: &Scale) -> Result<(), TooHard> {
        let mut interval = self.interval(scale)?;
        let with = |point: &Point, number| {
            let mut point = point.clone();
            scale.set(&mut point, number);
            point
        };
        let (example, own) = (self.region.example.clone(), scale.get(&self.region.example));
        if interval.low == interval.high && scale.range.contains(own) {
            // Lone numbers that fail, such as multiples of 7, are best shown by the simplest.
            let (kind, zero) = (interval.kind, scale.range.simplest());
            let near = |step: Number| match kind.is_float() {
                true => kind.of_float(kind.float(zero) + step as f64),
                false => zero.checked_add(step),
            };
            let simple = (0..=SIMPLE).flat_map(|step| [step, -step]).filter_map(near);
            let mut simple = simple
                .take_while(|&n| n != own)
                .filter(|&n| scale.range.contains(n));
            let mut is_simpler = |point: Point| {
                let is_known = self
                    .known
                    .iter()
                    .any(|r| r.accounts_for(&point, &self.scales));
                !is_known && self.adopt(point)
            };
            if simple.any(|number| is_simpler(with(&example, number))) {
                interval = self.interval(scale)?;
            }
        }
        self.adopt(with(&self.region.example, interval.simplest()));
        if interval != scale.range {
            self.region.intervals.push((scale.parameter, interval));
        }
        Ok(())
    }

    /// The numbers around the example's that fail.
    fn interval(&mut self, scale: &Scale) -> Result<Range, TooHard> {
        let (own, mut interval) = (scale.get(&self.region.example), scale.range);
        if !interval.contains(own) {
            (interval.low, interval.high) = (own, own);
            return Ok(interval);
        }
        let marks: Vec<_> = scale.numbers().filter(|&n| interval.contains(n)).collect();
        let below = marks.iter().rev().filter(|&&n| n < own);
        interval.low = self.edge(scale, own, below.copied())?;
        interval.high = self.edge(scale, own, marks.into_iter().filter(|&n| n > own))?;
        let mut sampled = 0;
        while sampled < SAMPLES && !self.is_spent {
            let number = interval.at(self.random.next(), &mut self.random);
            sampled += 1;
            if number != own && !self.fails_at(scale, number)? {
                let edge = self.edge(scale, own, [number].into_iter())?;
                *(if number < own {
                    &mut interval.low
                } else {
                    &mut interval.high
                }) = edge;
                sampled = 0;
            }
        }
        Ok(interval)
    }

    /// The last number that fails on the way from `failing` out along `marks`.
    fn edge(
        &mut self,
        scale: &Scale,
        mut failing: Number,
        marks: impl Iterator<Item = Number>,
    ) -> Result<Number, TooHard> {
        for mut passing in marks {
            if self.fails_at(scale, passing)? {
                failing = passing;
                continue;
            }
            // The neighbour goes first, since a number often fails alone.
            let mut next = if passing < failing {
                failing - 1
            } else {
                failing + 1
            };
            while failing.abs_diff(passing) > 1 && !self.is_spent {
                *(if self.fails_at(scale, next)? {
                    &mut failing
                } else {
                    &mut passing
                }) = next;
                next = failing.midpoint(passing);
            }
            break;
        }
        Ok(failing)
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
                let own = self
                    .region
                    .intervals
                    .iter()
                    .find(|i| i.0 == scale.parameter);
                let interval = own.map_or(scale.range, |own| own.1);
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
