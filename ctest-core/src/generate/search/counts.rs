//! Finds the tuples that at most one other row holds by keeping a count for every tuple.

use super::super::space::{ABSENT, Ranks, Space};
use super::super::table::Table;
use super::ledger::{Change, Ledger, Tracked};
use crate::oracle::Draft;

/// The most rows that a tally can tell apart.
pub(super) const MAX_ROWS: usize = 0xffff;

pub(super) struct Counts<'a> {
    space: &'a Space,
    ranks: Ranks,
    first_key: usize,
    /// For each tuple, how many rows hold it in the low half, and the sum of their numbers in the
    /// high half: for a count of 1, that is the row.
    tallies: Box<[u32]>,
    /// The bits of the changed row's other cells, of which `below` are below the changed one.
    others: Box<[usize]>,
    below: usize,
    tuple: Tracked,
    change: Change,
}

impl<'a> Counts<'a> {
    /// Books the tuples that one row of `table` alone holds.
    pub(super) fn new(
        space: &'a Space,
        first_key: usize,
        table: &Table,
        ledger: &mut Ledger,
    ) -> Self {
        let ranks = Ranks::new(space, space.t, 1);
        let mut counts = Self {
            space,
            first_key,
            tallies: vec![0; ranks.before(space.t, space.columns())].into(),
            ranks,
            others: vec![0; space.columns()].into(),
            below: 0,
            tuple: Tracked::new(space.t, 0),
            change: Change {
                row: 0,
                literal: 0,
                entering: true,
            },
        };
        for (row, draft) in table.rows.iter().enumerate() {
            counts.change.row = row;
            for (bit, &parameter) in counts.others.iter_mut().zip(&space.parameters) {
                *bit = space.bit[draft.cells[parameter]];
            }
            counts.under(space.t, space.columns(), 0, ledger);
        }
        counts
    }

    /// Books the tuples that a change makes with the set cells of its row.
    pub(super) fn book(&mut self, change: Change, row: &Draft, ledger: &mut Ledger) {
        let space = self.space;
        let changed = space.column[space.bit[change.literal]];
        let (mut column, mut count) = (0, 0);
        while column < space.parameters.len() {
            let parameter = space.parameters[column];
            if column == changed {
                self.below = count;
            } else if row.set[parameter] {
                self.others[count] = space.bit[row.cells[parameter]];
                count += 1;
            }
            column += 1;
        }
        self.change = change;
        ledger.work += column as u64;
        self.above(space.t, count, 0, ledger);
    }

    /// Goes through the ways to choose `length` more bits: the changed one and `others[..end]`.
    fn above(&mut self, length: usize, end: usize, rank: usize, ledger: &mut Ledger) {
        let (terms, changed) = (
            length * self.ranks.bits,
            self.space.bit[self.change.literal],
        );
        self.tuple.literals[length - 1] = self.change.literal;
        if length == 1 {
            let first = std::mem::replace(&mut self.others[0], changed);
            self.tally(1, 0, 1, rank, ledger);
            self.others[0] = first;
            return;
        }
        let with_changed = rank + self.ranks.terms[terms + changed];
        self.under(length - 1, self.below, with_changed, ledger);
        if length == 2 {
            self.tuple.literals[0] = self.change.literal;
            return self.tally(2, self.below, end, rank + changed, ledger);
        }
        let mut index = self.below;
        while index < end {
            let bit = self.others[index];
            self.tuple.literals[length - 1] = self.space.literal[bit];
            self.above(
                length - 1,
                index,
                rank + self.ranks.terms[terms + bit],
                ledger,
            );
            index += 1;
        }
    }

    /// Goes through the ways to choose `length` more bits from `others[..end]`.
    fn under(&mut self, length: usize, end: usize, rank: usize, ledger: &mut Ledger) {
        if length == 1 {
            return self.tally(1, 0, end, rank, ledger);
        }
        let (terms, mut index) = (length * self.ranks.bits, length - 1);
        while index < end {
            let bit = self.others[index];
            self.tuple.literals[length - 1] = self.space.literal[bit];
            self.under(
                length - 1,
                index,
                rank + self.ranks.terms[terms + bit],
                ledger,
            );
            index += 1;
        }
    }

    /// Counts the tuples that have one of `others[index..end]` as their `place`th lowest bit.
    #[inline(always)]
    fn tally(
        &mut self,
        place: usize,
        mut index: usize,
        end: usize,
        rank: usize,
        ledger: &mut Ledger,
    ) {
        let change = self.change;
        let share = (change.row as u32) << 16 | 1;
        let (added, removed) = match change.entering {
            true => (share, 0),
            false => (0, share),
        };
        let terms = place * self.ranks.bits;
        ledger.work += (2 + end - index) as u64;
        while index < end {
            let bit = self.others[index];
            let rank = rank + self.ranks.terms[terms + bit];
            // In 64 bits nothing overflows, and so no wrapping call is needed when unoptimised.
            let rest = (1 << 32 | self.tallies[rank] as u64) - removed as u64;
            self.tallies[rank] = (rest + added as u64) as u32;
            if rest & 0xffff < 2 {
                self.tuple.literals[place - 1] = self.space.literal[bit];
                self.tuple.key = self.first_key + rank;
                let other = match rest & 0xffff {
                    0 => ABSENT,
                    _ => (rest >> 16 & 0xffff) as usize,
                };
                ledger.book(change, &self.tuple, other);
            }
            index += 1;
        }
    }
}
