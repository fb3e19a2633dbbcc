//! Mixes boundary values with drawn numbers, as AutoTest does (Wei et al., 2012, section 2.2).
//!
//! One number in four stays the row's boundary value. Another is scaled towards zero by a random
//! power of two, since an even draw from a wide range is never small.

use std::collections::HashSet;

use super::{Number, Point, Range, Scale};
use crate::design::Design;
use crate::generate::sample::Points;
use crate::generate::{self, GenerateError, Options, Strategy};
use crate::random::Random;
use crate::{Cell, Model, PartialRow, Row};

/// After this many repeats in a row, drawing has found nearly all that there is.
pub(super) const REPEATS: usize = 2_000;

pub(super) struct Drawer<'a> {
    model: &'a Model,
    pub(super) scales: Vec<Scale>,
    /// For each scale, whether a constraint speaks of it.
    constrained: Vec<bool>,
    /// Exclusion regions mean nothing to a number that is moved afterwards.
    scales_down: bool,
}

impl<'a> Drawer<'a> {
    pub(super) fn new(model: &'a Model, options: &Options) -> Self {
        let scales = Scale::all(model.parameters());
        let mut constrained = vec![false; scales.len()];
        for constraint in model.constraints() {
            let named = constraint.condition.parameters();
            for (flag, scale) in constrained.iter_mut().zip(&scales) {
                *flag |= named.contains(&scale.parameter);
            }
        }
        Self {
            model,
            scales,
            constrained,
            scales_down: options.strategy != Strategy::Rrt,
        }
    }

    /// A valid point from a valid row and a fraction of 2⁶⁴ for each scale.
    pub(super) fn point(&self, row: Row, fractions: &[u64]) -> Point {
        let mut point = Point::from(row);
        for (index, scale) in self.scales.iter().enumerate() {
            let (fraction, value) = (fractions[index], point.row[scale.parameter]);
            let mut random = Random::new(fraction);
            let number = match random.below(4) {
                0 => continue,
                1 if self.scales_down => scale.range.small(fraction, &mut random),
                _ => scale.range.at(fraction, &mut random),
            };
            scale.set(&mut point, number);
            if self.constrained[index] && self.model.first_broken(&point.row).is_some() {
                scale.set(
                    &mut point,
                    scale.stretch(value).at(random.next(), &mut random),
                );
            }
        }
        point
    }
}

impl Range {
    /// The number at a fraction of 2⁶⁴ of the way up. `random` gives the digits that it lacks.
    pub(crate) fn at(&self, fraction: u64, random: &mut Random) -> Number {
        if self.kind.is_float() {
            let share = (fraction >> 11) as f64 / (1_u64 << 53) as f64;
            let float =
                self.kind.float(self.low) * (1.0 - share) + self.kind.float(self.high) * share;
            return self.nearest(self.kind.of_float(float));
        }
        let span = self.high.abs_diff(self.low);
        let (count, fraction) = (span.saturating_add(1), u128::from(fraction));
        let (step, rest) = (count >> 64, u128::from(count as u64));
        let within_step = u128::from(random.next()) % step.max(1);
        let offset = step * fraction + ((rest * fraction) >> 64) + within_step;
        self.low.wrapping_add_unsigned(offset.min(span))
    }

    /// A number whose distance from the one nearest to zero has a random magnitude.
    fn small(&self, fraction: u64, random: &mut Random) -> Number {
        let (far, near) = (self.at(fraction, random), self.simplest());
        if self.kind.is_float() {
            let (far, near) = (self.kind.float(far), self.kind.float(near));
            let exponent = ((far - near).abs().to_bits() >> 52).saturating_sub(1023) as usize;
            let shift = random.below((exponent + 12).min(1022)) as u64;
            let factor = f64::from_bits((1023 - shift) << 52);
            return self.nearest(self.kind.of_float(near + (far - near) * factor));
        }
        let distance = far.abs_diff(near);
        let distance = distance >> random.below(distance.max(1).ilog2() as usize + 1);
        match far < near {
            true => near.wrapping_sub_unsigned(distance),
            false => near.wrapping_add_unsigned(distance),
        }
    }

    /// Its number nearest to zero.
    pub fn simplest(&self) -> Number {
        self.nearest(self.kind.of_integer(0))
    }

    fn nearest(&self, number: Option<Number>) -> Number {
        number.unwrap_or(self.low).clamp(self.low, self.high)
    }
}

impl Design {
    /// [`Self::rows`] from the ordinary generator, with drawn numbers if the strategy samples.
    pub fn points(&self, stored: &[PartialRow]) -> Result<Vec<Point>, GenerateError> {
        let mut sampled = Vec::new();
        let rows = self.rows(stored, |model, options| {
            let rows = generate::generate(model, options)?;
            if !options.strategy.samples() || Scale::all(model.parameters()).is_empty() {
                return Ok(rows);
            }
            sampled = sample(model, options, &rows);
            Ok(sampled.iter().map(|point| point.row.clone()).collect())
        })?;
        let others = rows.into_iter().skip(sampled.len()).map(Point::from);
        sampled.extend(others);
        Ok(sampled)
    }
}

/// As many points as `options` asks for, from `rows`, which come round again if they are too few.
fn sample(model: &Model, options: &Options, rows: &[Row]) -> Vec<Point> {
    let drawer = Drawer::new(model, options);
    let mut fractions = Points::new(drawer.scales.len(), options);
    let mut given: Vec<_> = options
        .given
        .iter()
        .map(|row| Cell::of_partial_row(row))
        .collect();
    let (mut points, mut seen, mut repeats) = (Vec::new(), HashSet::new(), 0);
    for row in rows.iter().cycle() {
        let waiting = given.len();
        given.retain(|cells| !crate::holds(row, cells));
        let point = match given.len() < waiting {
            true => Point::from(row.clone()),
            false => drawer.point(row.clone(), &fractions.draw()),
        };
        repeats += 1;
        if seen.insert(point.clone()) {
            points.push(point);
            repeats = 0;
        }
        if points.len() == options.cases.unwrap_or(rows.len()) || repeats == REPEATS {
            break;
        }
    }
    points
}
