//! Points one at a time, none of them twice, until none is left.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::Point;
use super::draw::{Drawer, REPEATS};
use crate::Model;
use crate::generate::sample::{Case, Source};
use crate::generate::{GenerateError, Options, Strategy};

/// The rows of a [`Source`], with numbers drawn for their ranges.
///
/// A row of a covering array is given out as it is, and then again with drawn numbers. Once
/// drawing yields only repeats, what is left comes in order.
pub struct Explorer<'a> {
    model: &'a Model,
    source: Source<'a>,
    drawer: Drawer<'a>,
    /// A digest of each point so far. Without ranges, the source sees to that.
    seen: HashSet<u64>,
    repeats: usize,
    in_order: bool,
    waiting: Option<Point>,
}

impl<'a> Explorer<'a> {
    /// The valid points of `model`, by the strategy, strength and seed of `options`.
    pub fn new(model: &'a Model, options: &Options) -> Result<Self, GenerateError> {
        let drawer = Drawer::new(model, options);
        Ok(Self {
            model,
            source: Source::new(model, options, drawer.scales.len())?,
            drawer,
            seen: HashSet::new(),
            repeats: 0,
            in_order: false,
            waiting: None,
        })
    }

    /// Notes that a point has run, so that it is not given out.
    pub fn exclude(&mut self, point: &Point) {
        if point.drawn.is_empty() {
            self.source.exclude(&point.row);
        }
        self.is_new(point);
    }

    /// The strength of the array that the latest point comes from, if it comes from one.
    pub fn strength(&self) -> Option<usize> {
        self.source.strength()
    }

    fn is_new(&mut self, point: &Point) -> bool {
        let digest = || BuildHasherDefault::<DefaultHasher>::new().hash_one(point);
        self.drawer.scales.is_empty() || self.seen.insert(digest())
    }

    /// The next point, new or not.
    fn offer(&mut self) -> Result<Option<Point>, GenerateError> {
        if self.repeats == REPEATS && !self.in_order {
            let mut options = Options::new(1);
            options.strategy = Strategy::Random;
            self.source = Source::new(self.model, &options, 0)?;
            (self.in_order, self.waiting) = (true, None);
        }
        let point = match self.waiting.take() {
            Some(point) => point,
            None => match self.source.next().transpose()? {
                None => return Ok(None),
                Some(Case { row, point }) if point.is_empty() => row.into(),
                Some(Case { row, point }) => {
                    let drawn = self.drawer.point(row.clone(), &point);
                    if self.source.strength().is_none() {
                        return Ok(Some(drawn));
                    }
                    self.waiting = Some(drawn);
                    row.into()
                }
            },
        };
        if self.in_order {
            self.waiting = self.after(point.clone());
        }
        Ok(Some(point))
    }

    /// The next point with the same row, as an odometer counts.
    fn after(&self, mut point: Point) -> Option<Point> {
        for scale in &self.drawer.scales {
            let (stretch, number) = (scale.stretch(point.row[scale.parameter]), scale.get(&point));
            if number < stretch.high {
                scale.set(&mut point, number + 1);
                return Some(point);
            }
            scale.set(&mut point, stretch.low);
        }
        None
    }
}

impl Iterator for Explorer<'_> {
    type Item = Result<Point, GenerateError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.offer().transpose()? {
                Ok(point) if !self.is_new(&point) => self.repeats += 1,
                new => {
                    self.repeats = 0;
                    return Some(new);
                }
            }
        }
    }
}
