//! Grows a failing number into an interval: out to a boundary value that passes, then by bisection.

use super::{Narrowing, Outcome, SAMPLES};
use crate::range::{Number, Point, Range, Scale};
use crate::sat::TooHard;

/// How far from zero a simpler number is looked for.
const SIMPLE: Number = 16;

impl Narrowing<'_> {
    /// Whether a number fails at both corners.
    fn fails_at(&mut self, scale: &Scale, number: Number) -> Result<bool, TooHard> {
        for point in self.corners(scale, number) {
            if !self.fails(point)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The example with `number` beside the low ends of the intervals so far, and the high ends.
    fn corners(&self, scale: &Scale, number: Number) -> [Point; 2] {
        [true, false].map(|is_low| {
            let mut point = self.region.example.clone();
            for other in &self.scales {
                if let Some(interval) = self.region.interval(other) {
                    other.set(
                        &mut point,
                        if is_low { interval.low } else { interval.high },
                    );
                }
            }
            scale.set(&mut point, number);
            point
        })
    }

    /// Whether the fault stays away from the numbers next to each interval, at both corners.
    pub(super) fn is_enclosed(&mut self) -> Result<bool, TooHard> {
        for scale in self.scales.clone() {
            let Some(Range { low, high, .. }) = self.region.interval(&scale) else {
                continue;
            };
            let beside = [low.checked_sub(1), high.checked_add(1)]
                .into_iter()
                .flatten();
            for number in beside.filter(|&number| scale.range.contains(number)) {
                for point in self.corners(&scale, number) {
                    if self.try_near(point)? == Some(Outcome::Failed(0)) {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(!self.is_spent)
    }

    pub(super) fn find_interval(&mut self, scale: &Scale) -> Result<(), TooHard> {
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
}
