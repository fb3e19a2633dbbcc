//! One numbering for the values of all parameters.

use std::ops::Range;

use crate::{Model, Row};

/// One value of one parameter, numbered through the whole model.
pub(crate) type Literal = usize;

/// The numbering of a model's literals.
#[derive(Clone)]
pub(crate) struct Literals {
    /// Each parameter's first literal, and then their count.
    pub(crate) first: Box<[Literal]>,
    /// Each literal's parameter.
    pub(crate) parameter: Box<[usize]>,
}

impl Literals {
    pub(super) fn new(model: &Model) -> Self {
        let (mut first, mut parameter) = (vec![0], Vec::new());
        for index in 0..model.parameters().len() {
            parameter.resize(parameter.len() + model.size(index), index);
            first.push(parameter.len());
        }
        let (first, parameter) = (first.into(), parameter.into());
        Self { first, parameter }
    }

    pub(crate) fn parameters(&self) -> usize {
        self.first.len() - 1
    }

    pub(crate) fn count(&self) -> usize {
        self.parameter.len()
    }

    pub(crate) fn of(&self, parameter: usize) -> Range<Literal> {
        self.first[parameter]..self.first[parameter + 1]
    }

    pub(crate) fn row(&self, cells: &[Literal]) -> Row {
        let (mut row, mut parameter) = (cells.to_vec(), 0);
        let values = &mut row[..];
        while parameter < values.len() {
            values[parameter] -= self.first[parameter];
            parameter += 1;
        }
        row
    }
}
