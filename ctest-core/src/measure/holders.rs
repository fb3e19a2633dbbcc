//! For each cell, the set of rows that hold it.

use crate::{Cell, Model};

/// Some rows, as the words of a bitset that are not zero, each with its place.
pub(super) type RowSet = Vec<(usize, u64)>;

pub(super) struct Holders {
    /// Bitsets by parameter and value. Words past the end are zero.
    words: Vec<Vec<Vec<u64>>>,
    rows: usize,
}

impl Holders {
    pub(super) fn new(model: &Model) -> Self {
        Self {
            words: vec![Vec::new(); model.parameters().len()],
            rows: 0,
        }
    }

    pub(super) fn add(&mut self, row: impl IntoIterator<Item = Cell>) {
        for cell in row {
            let values = &mut self.words[cell.parameter];
            values.resize(values.len().max(cell.value + 1), Vec::new());
            let words = &mut values[cell.value];
            words.resize(self.rows / 64 + 1, 0);
            words[self.rows / 64] |= 1 << (self.rows % 64);
        }
        self.rows += 1;
    }

    fn of(&self, cell: Cell) -> &[u64] {
        self.words[cell.parameter]
            .get(cell.value)
            .map_or(&[], Vec::as_slice)
    }

    /// A set that takes in every row.
    pub(super) fn all(&self) -> RowSet {
        (0..self.rows.div_ceil(64))
            .map(|place| (place, u64::MAX))
            .collect()
    }

    /// Those of `rows` that hold `cell`.
    pub(super) fn among(&self, rows: &RowSet, cell: Cell) -> impl Iterator<Item = (usize, u64)> {
        let words = self.of(cell);
        let both = |&(place, word): &(usize, u64)| Some((place, word & words.get(place)?));
        rows.iter().map_while(both).filter(|&(_, word)| word != 0)
    }

    /// Whether one row holds all of `tuple`.
    pub(super) fn hold(&self, tuple: &[Cell]) -> bool {
        (0..self.rows.div_ceil(64)).any(|place| {
            let word = |&cell: &Cell| self.of(cell).get(place).copied().unwrap_or(0);
            tuple.iter().map(word).fold(u64::MAX, |a, b| a & b) != 0
        })
    }
}
