//! Adds one column to a table.
//!
//! A missing tuple is a new value, a *prefix* of t - 2 earlier values, and one bit for a value
//! earlier still. Rows are bitsets over values too, so one `AND` looks at 64 values' tuples.

use crate::generate::GenerateError;
use crate::generate::problem::Context;
use crate::generate::space::{Ranks, Space};
use crate::generate::table::{BLOCK, Table, take_lowest};
use crate::oracle::Oracle;
use crate::solver::TooHard;

/// For each bit, the bits that it can share a row with, as far as is worth knowing: each pair
/// ruled out here spares asking about all the tuples that contain it.
fn partners(space: &Space, columns: usize, oracle: &mut Oracle) -> Result<Box<[u64]>, TooHard> {
    if space.t == 2 {
        return Ok(Box::default());
    }
    let words = space.words();
    let mut partners = vec![u64::MAX; space.literal.len() * words];
    let mut constrained: Vec<usize> = Vec::new();
    for column in (0..columns).filter(|&c| space.size(c) > 1) {
        if oracle.constrains(space.parameters[column]) {
            let bits = space.first[column]..space.first[column + 1];
            for high in bits.clone() {
                for &low in &constrained {
                    if !oracle.is_feasible(&[space.literal[high], space.literal[low]])? {
                        partners[high * words + low / 64] &= !(1 << (low % 64));
                    }
                }
            }
            constrained.extend(bits);
        }
    }
    Ok(partners.into())
}

/// The words of missing tuples that share one prefix.
#[derive(Clone, Copy, Default)]
struct Prefix {
    rank: usize,
    words: usize,
    /// The rows of the current block that hold it and still lack the new column.
    holders: u64,
}

pub(super) struct Growth<'a> {
    space: &'a Space,
    ranks: Ranks,
    partners: Box<[u64]>,
    /// Words in a set of bits.
    words: usize,
    /// The new column, and its size.
    column: usize,
    values: usize,
    /// `missing[rank * values + value]`.
    missing: Box<[u64]>,
    /// Each row's set cells in the earlier columns.
    onehot: Vec<u64>,
    prefixes: Vec<Prefix>,
    /// The bits of the row whose prefixes are listed, and each as the lowest of a prefix.
    bits: Box<[usize]>,
    lowest: Box<[Prefix]>,
}

impl<'a> Growth<'a> {
    /// For the first `columns` of a space.
    pub(super) fn new(
        space: &'a Space,
        columns: usize,
        oracle: &mut Oracle,
    ) -> Result<Self, TooHard> {
        Ok(Self {
            space,
            ranks: Ranks::new(space, space.t - 1, 64),
            partners: partners(space, columns, oracle)?,
            words: space.words(),
            column: 0,
            values: 0,
            missing: Box::default(),
            onehot: Vec::new(),
            prefixes: Vec::new(),
            bits: vec![0; columns].into(),
            lowest: vec![Prefix::default(); columns].into(),
        })
    }

    /// Marks every tuple of a new column as missing.
    pub(super) fn start(&mut self, column: usize, table: &Table) {
        let space = self.space;
        (self.column, self.values) = (column, space.size(column));
        self.missing = vec![0; self.ranks.before(space.t - 1, column) * self.values].into();
        let mut allowed = vec![u64::MAX; space.t * self.words];
        for value in 0..self.values {
            let bit = space.first[column] + value;
            self.mark(space.t - 1, bit, 0, value, &mut allowed);
        }
        self.onehot.resize(table.rows.len() * self.words, 0);
        let (onehot, mut bit) = (&mut self.onehot[..], 0);
        while bit < space.first[column] {
            for (index, block) in table.blocks.iter().enumerate() {
                let mut rows = block.holds[space.literal[bit]];
                while rows != 0 {
                    let row = index * BLOCK + take_lowest(&mut rows);
                    onehot[row * self.words + bit / 64] |= 1 << (bit % 64);
                }
            }
            bit += 1;
        }
    }

    /// Marks the tuples that have `length` more bits below `above`. `allowed` is a stack of sets
    /// of bits, and its first holds the partners of all bits higher than `above`.
    fn mark(
        &mut self,
        length: usize,
        above: usize,
        rank: usize,
        value: usize,
        allowed: &mut [u64],
    ) {
        let end = self.space.first[self.space.column[above]];
        let (outer, inner) = allowed.split_at_mut(self.words);
        let mut word = 0;
        while word * 64 < end {
            inner[word] = outer[word];
            if self.space.t > 2 {
                inner[word] &= self.partners[above * self.words + word];
            }
            if end < word * 64 + 64 {
                inner[word] &= (1 << (end % 64)) - 1;
            }
            let mut bits = inner[word];
            if length == 1 {
                self.missing[(rank + word) * self.values + value] = bits;
                bits = 0;
            }
            word += 1;
            while bits != 0 {
                let bit = (word - 1) * 64 + take_lowest(&mut bits);
                let rank = rank + self.ranks.terms[length * self.ranks.bits + bit];
                self.mark(length - 1, bit, rank, value, inner);
            }
        }
    }

    /// Lists the prefixes that a row holds.
    fn list_prefixes(&mut self, row: usize, holds: &[u64], holders: u64) {
        self.prefixes.clear();
        let (space, mut word, mut count) = (self.space, 0, 0);
        while space.t > 2 && word < self.words {
            let mut bits = self.onehot[row * self.words + word];
            while bits != 0 {
                let bit = word * 64 + take_lowest(&mut bits);
                self.bits[count] = bit;
                self.lowest[count] = Prefix {
                    rank: self.ranks.terms[2 * self.ranks.bits + bit],
                    words: space.first[space.column[bit]].div_ceil(64),
                    holders: holds[space.literal[bit]],
                };
                count += 1;
            }
            word += 1;
        }
        match space.t {
            2 => self.prefixes.push(Prefix {
                rank: 0,
                words: space.first[self.column].div_ceil(64),
                holders,
            }),
            t => self.descend(t - 1, count, 0, holders),
        }
    }

    /// Goes through the ways to choose all but the last of `length` bits from `bits[..end]`.
    fn descend(&mut self, length: usize, end: usize, rank: usize, holders: u64) {
        if length == 2 {
            let longer = |lowest: &Prefix| Prefix {
                rank: rank + lowest.rank,
                words: lowest.words,
                holders: holders & lowest.holders,
            };
            return self
                .prefixes
                .extend(self.lowest[end.min(1)..end].iter().map(longer));
        }
        let mut index = length - 1;
        while index < end {
            let rank = rank + self.ranks.terms[length * self.ranks.bits + self.bits[index]];
            self.descend(
                length - 1,
                index,
                rank,
                holders & self.lowest[index].holders,
            );
            index += 1;
        }
    }

    /// Counts the missing tuples that each value would give the row whose prefixes are listed.
    fn count_gains(&self, row: usize, gains: &mut [u32]) {
        let (prefixes, onehot) = (&self.prefixes[..], &self.onehot[row * self.words..]);
        let mut index = 0;
        while index < prefixes.len() {
            let (mut word, mut at) = (0, prefixes[index].rank * gains.len());
            while word < prefixes[index].words {
                let (held, mut value) = (onehot[word], 0);
                while held != 0 && value < gains.len() {
                    gains[value] += (self.missing[at + value] & held).count_ones();
                    value += 1;
                }
                (word, at) = (word + 1, at + gains.len());
            }
            index += 1;
        }
    }

    /// Strikes off the tuples that a value gives the row whose prefixes are listed, and takes them
    /// from the gains of the other rows in its block.
    fn strike(&mut self, row: usize, value: usize, gains: &mut [u32]) {
        let prefixes = &self.prefixes[..];
        let onehot = &self.onehot[row / BLOCK * BLOCK * self.words..];
        let mut index = 0;
        while index < prefixes.len() {
            let (prefix, mut word) = (prefixes[index], 0);
            while word < prefix.words {
                let missing = &mut self.missing[(prefix.rank + word) * self.values + value];
                let struck = *missing & onehot[row % BLOCK * self.words + word];
                *missing ^= struck;
                let mut others = if struck == 0 { 0 } else { prefix.holders };
                while others != 0 {
                    let other = take_lowest(&mut others);
                    let lost = struck & onehot[other * self.words + word];
                    let gain = &mut gains[other * self.values + value];
                    *gain = gain.saturating_sub(lost.count_ones());
                }
                word += 1;
            }
            index += 1;
        }
    }

    /// Gives the new column's values to the rows that gain by one. Rows compete only within their
    /// block, which keeps the time linear in their number.
    pub(super) fn widen(
        &mut self,
        table: &mut Table,
        context: &mut Context,
    ) -> Result<(), TooHard> {
        let (space, values) = (self.space, self.values);
        let (parameter, first) = (space.parameters[self.column], space.first[self.column]);
        for row in 0..table.rows.len() {
            let draft = &table.rows[row];
            if draft.set[parameter] {
                self.list_prefixes(row, &table.blocks[row / BLOCK].holds, 0);
                self.strike(row, space.bit[draft.cells[parameter]] - first, &mut []);
            }
        }
        let mut gains: Box<[u32]> = vec![0; BLOCK * values].into();
        for block in 0..table.blocks.len() {
            let mut waiting = table.blocks[block].open[parameter];
            gains.fill(0);
            let mut rows = waiting;
            while rows != 0 {
                let place = take_lowest(&mut rows);
                let row = block * BLOCK + place;
                self.list_prefixes(row, &table.blocks[block].holds, 0);
                self.count_gains(row, &mut gains[place * values..(place + 1) * values]);
            }
            // Gains only fall, so one sweep takes all that reach the best and finds the next best.
            let mut best = u32::MAX;
            while best > 0 {
                let (mut rows, mut next) = (waiting, 0);
                while rows != 0 {
                    let place = take_lowest(&mut rows);
                    let row = block * BLOCK + place;
                    let (mut value, mut left) = (context.random.below(values), values);
                    while left > 0 {
                        let gain = gains[place * values + value];
                        if gain < best {
                            next = if gain > next { gain } else { next };
                        } else if table.extend(
                            row,
                            &[space.literal[first + value]],
                            &mut context.oracle,
                        )? {
                            waiting &= !(1 << place);
                            self.list_prefixes(row, &table.blocks[block].holds, waiting);
                            self.strike(row, value, &mut gains);
                            break;
                        } else {
                            gains[place * values + value] = 0;
                        }
                        value = if value + 1 == values { 0 } else { value + 1 };
                        left -= 1;
                    }
                }
                best = next;
            }
        }
        Ok(())
    }

    /// Places the tuples that are still missing.
    pub(super) fn lengthen(
        &mut self,
        table: &mut Table,
        oracle: &mut Oracle,
    ) -> Result<(), GenerateError> {
        let space = self.space;
        let mut tuple = vec![0; space.t];
        let mut at = 0;
        while at < self.missing.len() {
            let mut bits = self.missing[at];
            if bits != 0 {
                tuple[0] = space.literal[space.first[self.column] + at % self.values];
                let mut rank = at / self.values;
                for length in (2..space.t).rev() {
                    let bit;
                    (bit, rank) = self.ranks.split(length, rank);
                    tuple[length] = space.literal[bit];
                }
                while bits != 0 {
                    tuple[1] = space.literal[rank * 64 + take_lowest(&mut bits)];
                    table.place(&tuple, oracle)?;
                }
            }
            at += 1;
        }
        Ok(())
    }
}
