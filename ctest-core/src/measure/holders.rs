//! For each cell, the set of rows that hold it.
//!
//! Rows come in blocks of 64, and a block lists only the values that stand in it. So memory follows
//! the size of the suite, however many values a parameter has.

use super::values::Values;
use crate::Cell;

/// Some rows, as the words of a bitset that are not zero, each with its place.
pub(super) type RowSet = Vec<(usize, u64)>;

/// The values of one parameter in 64 rows, in ascending order, each with the rows that have it.
type Block = Vec<(usize, u64)>;

pub(super) struct Holders {
    /// For each parameter. Blocks past the end are empty.
    blocks: Vec<Vec<Block>>,
}

impl Holders {
    pub fn new(parameters: usize) -> Self {
        let blocks = vec![Vec::new(); parameters];
        Self { blocks }
    }

    pub fn add(&mut self, row: usize, cell: Cell) {
        let (blocks, place) = (&mut self.blocks[cell.parameter], row / 64);
        if blocks.len() <= place {
            blocks.resize(place + 1, Block::new());
        }
        let (block, bit) = (&mut blocks[place], 1 << (row % 64));
        match block.binary_search_by_key(&cell.value, |entry| entry.0) {
            Ok(at) => block[at].1 |= bit,
            Err(at) => block.insert(at, (cell.value, bit)),
        }
    }

    pub fn block(&self, parameter: usize, place: usize) -> &[(usize, u64)] {
        self.blocks[parameter].get(place).map_or(&[], Vec::as_slice)
    }

    /// Those of `rows`, which are the words of a bitset, that hold all of `tuple`.
    pub fn among(
        &self,
        rows: impl IntoIterator<Item = (usize, u64)>,
        tuple: &[Cell],
    ) -> impl Iterator<Item = (usize, u64)> {
        rows.into_iter().filter_map(move |(place, word)| {
            let word = tuple.iter().try_fold(word, |word, cell| {
                let block = self.block(cell.parameter, place);
                let at = block.binary_search_by_key(&cell.value, |entry| entry.0);
                Some(word & block[at.ok()?].1).filter(|&both| both != 0)
            });
            Some((place, word?))
        })
    }

    /// Takes out of `values` those that `parameter` has in one of `rows`.
    pub fn strike_held(
        &self,
        rows: impl IntoIterator<Item = (usize, u64)>,
        parameter: usize,
        values: &mut Values,
    ) {
        for (place, word) in rows {
            for &(value, holders) in self.block(parameter, place) {
                if let Some(values) = values.words.get_mut(value / 64) {
                    *values &= !(u64::from(word & holders != 0) << (value % 64));
                }
            }
            if values.is_empty() {
                break;
            }
        }
    }

    /// Sorts `rows` into `parts`, by the value that `parameter` has in them.
    pub fn split(&self, rows: &RowSet, parameter: usize, parts: &mut [RowSet]) {
        parts.iter_mut().for_each(Vec::clear);
        for &(place, word) in rows {
            for &(value, holders) in self.block(parameter, place) {
                if word & holders != 0 {
                    parts[value].push((place, word & holders));
                }
            }
        }
    }
}
