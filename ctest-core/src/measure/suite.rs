//! The rows that are measured, and which of them are valid.

use super::Meter;
use super::evaluate::Evaluator;
use super::holders::{Holders, RowSet};
use super::values::ones;
use crate::sat::TooHard;
use crate::{Cell, Model};

/// Rows whose cells are values, or values that may be open.
pub(super) struct Suite<'a, T> {
    rows: &'a [Vec<T>],
    pub holders: Holders,
    /// The rows that have a cell for each parameter, and no value that it lacks.
    pub well_formed: RowSet,
    /// The rows with an open cell, as a bitset.
    partial: Vec<u64>,
}

impl<'a, T: Copy + Into<Option<usize>>> Suite<'a, T> {
    pub fn new(model: &Model, rows: &'a [Vec<T>]) -> Self {
        let (sizes, blocks) = (model.sizes(), rows.len().div_ceil(64));
        let mut suite = Self {
            rows,
            holders: Holders::new(sizes.len()),
            well_formed: (0..blocks).map(|place| (place, 0)).collect(),
            partial: vec![0; blocks],
        };
        for (index, row) in rows.iter().enumerate() {
            let (place, bit) = (index / 64, 1 << (index % 64));
            if row.len() == sizes.len() && cells(row).all(|c| c.value < sizes[c.parameter]) {
                suite.well_formed[place].1 |= bit;
                cells(row).for_each(|cell| suite.holders.add(index, cell));
                if cells(row).count() < row.len() {
                    suite.partial[place] |= bit;
                }
            }
        }
        suite.well_formed.retain(|&(_, word)| word != 0);
        suite
    }

    /// Those of `rows` whose cells some row holds that is valid for `meter`.
    pub fn valid(&self, mut rows: RowSet, meter: &mut Meter) -> Result<RowSet, TooHard> {
        let mut evaluator = Evaluator::default();
        for (place, word) in &mut rows {
            let (partial, mut whole) =
                (*word & self.partial[*place], *word & !self.partial[*place]);
            for constraint in meter.judge.constraints() {
                if whole != 0 {
                    whole &= evaluator.on_block(&constraint.condition, &self.holders, *place);
                }
            }
            if let Some(index) = ones([(*place, whole)]).next() {
                let values = cells(&self.rows[index]).map(|cell| cell.value);
                meter.judge.start_from(values.collect());
            }
            *word = whole;
            for index in ones([(*place, partial)]) {
                let tuple = Vec::from_iter(cells(&self.rows[index]));
                *word |= u64::from(meter.judge.allows(&tuple)?) << (index % 64);
            }
        }
        rows.retain(|&(_, word)| word != 0);
        Ok(rows)
    }

    /// The indexes of the rows that are not among `rows`.
    pub fn others(&self, rows: RowSet) -> Vec<usize> {
        let mut is_other = vec![true; self.rows.len()];
        ones(rows).for_each(|index| is_other[index] = false);
        (0..is_other.len()).filter(|&row| is_other[row]).collect()
    }
}

fn cells<T: Copy + Into<Option<usize>>>(row: &[T]) -> impl Iterator<Item = Cell> {
    let cell =
        |(parameter, &value): (usize, &T)| value.into().map(|value| Cell { parameter, value });
    row.iter().enumerate().filter_map(cell)
}
