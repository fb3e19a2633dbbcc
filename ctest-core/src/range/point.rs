//! Rows with numbers that are no boundary values.

use std::collections::BTreeMap;

use super::Number;
use crate::design::Design;
use crate::{Cell, Parameter, PartialRow, Row};

/// One input of a test: a row, and the numbers that take the place of some of its values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// It obeys the same constraints as the point. For a drawn number it has the boundary value
    /// below.
    pub row: Row,
    /// Parameters in ascending order, each with a number that is not among its values.
    pub drawn: Vec<(usize, Number)>,
}

impl From<Row> for Point {
    fn from(row: Row) -> Self {
        let drawn = Vec::new();
        Self { row, drawn }
    }
}

impl Point {
    /// The cells that it really holds, and so may earn tuples with.
    pub fn held(&self) -> PartialRow {
        let mut row: PartialRow = self.row.iter().copied().map(Some).collect();
        for &(parameter, _) in &self.drawn {
            row[parameter] = None;
        }
        row
    }

    /// The number drawn for a parameter.
    pub fn drawn_for(&self, parameter: usize) -> Option<Number> {
        let found = self.drawn.iter().find(|drawn| drawn.0 == parameter);
        found.map(|drawn| drawn.1)
    }
}

/// The values of one parameter with a range, in the order of their numbers.
#[derive(Clone, Debug)]
pub struct Scale {
    /// The parameter's index.
    pub parameter: usize,
    /// Its range.
    pub range: super::Range,
    marks: Vec<(Number, usize)>,
}

impl Scale {
    /// One for each of `parameters` that has a range.
    pub fn all(parameters: &[Parameter]) -> Vec<Self> {
        let mut scales = Vec::new();
        for (index, parameter) in parameters.iter().enumerate() {
            if let Some(range) = parameter.range() {
                let mark = |value| Some((parameter.number(value)?, value));
                let mut marks: Vec<_> = (0..parameter.values.len()).filter_map(mark).collect();
                marks.sort_unstable();
                scales.push(Self {
                    parameter: index,
                    range,
                    marks,
                });
            }
        }
        scales
    }

    /// The numbers of its values, in ascending order.
    pub fn numbers(&self) -> impl Iterator<Item = Number> {
        self.marks.iter().map(|mark| mark.0)
    }

    /// Gives `point` a number, which is in the range or is one of the values.
    ///
    /// # Panics
    /// If the number is below them all.
    pub fn set(&self, point: &mut Point, number: Number) {
        let (mark, value) = self.marks[self.marks.partition_point(|mark| mark.0 <= number) - 1];
        point.row[self.parameter] = value;
        point.drawn.retain(|drawn| drawn.0 != self.parameter);
        if mark != number {
            let at = point.drawn.partition_point(|d| d.0 < self.parameter);
            point.drawn.insert(at, (self.parameter, number));
        }
    }

    /// The number that `point` has.
    pub fn get(&self, point: &Point) -> Number {
        let listed = || self.stretch(point.row[self.parameter]).low;
        point.drawn_for(self.parameter).unwrap_or_else(listed)
    }

    /// The numbers that a value stands in for: its own, and those of the range up to the next.
    ///
    /// # Panics
    /// If the parameter lacks the value.
    pub fn stretch(&self, value: usize) -> super::Range {
        let at = self.marks.iter().position(|mark| mark.1 == value);
        let at = at.expect("the parameter has this value, and it is a number");
        let low = self.marks[at].0;
        let high = match self.marks.get(at + 1) {
            Some(next) if self.range.low <= low && low < self.range.high => next.0 - 1,
            _ => low,
        };
        let kind = self.range.kind;
        super::Range { kind, low, high }
    }
}

impl Design {
    /// This design with the drawn numbers of `points` as further values, and the points as its rows.
    /// Whatever knows values by index can then name and run them.
    pub fn widened<'a>(&self, points: impl IntoIterator<Item = &'a Point>) -> (Self, Vec<Row>) {
        let (mut wide, mut rows) = (self.clone(), Vec::new());
        let mut added = BTreeMap::new();
        for point in points {
            let mut row = point.row.clone();
            for &(parameter, number) in &point.drawn {
                let value = row[parameter];
                let add = || wide.add_number(Cell { parameter, value }, number);
                row[parameter] = *added.entry((parameter, number)).or_insert_with(add);
            }
            rows.push(row);
        }
        (wide, rows)
    }

    /// Adds a value of which all is true that is true of `twin`, and returns its index.
    fn add_number(&mut self, twin: Cell, number: Number) -> usize {
        let parameter = &mut self.model.parameters[twin.parameter];
        let (kind, new) = (parameter.range().map(|r| r.kind), parameter.values.len());
        (parameter.values).extend(kind.map(|kind| kind.write(number).into()));
        let known = self.known_failures.iter_mut().map(|known| &mut known.when);
        let invalid = self.invalid.rules.iter_mut().map(|rule| &mut rule.when);
        for constraint in self
            .model
            .constraints
            .iter_mut()
            .chain(known)
            .chain(invalid)
        {
            constraint.condition.add_twin(twin, new);
        }
        new
    }
}
