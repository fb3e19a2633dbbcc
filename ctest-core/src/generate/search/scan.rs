//! Finds the tuples that at most one other row holds by looking at the rows, with no counts.
//!
//! For t - 1 values, the rows that hold them all are laid over each other as bitsets, which
//! settles the last value for 64 values at a time. With many parameters of few values, a dozen
//! rows usually show that all 64 are held twice.

use super::super::space::{ABSENT, Ranks, Space};
use super::super::table::{BLOCK, Block, Table, take_lowest};
use super::ledger::{Change, Ledger, Tracked};

pub(super) struct Scan<'a> {
    space: &'a Space,
    ranks: Ranks,
    first_key: usize,
    words: usize,
    /// The set cells of all rows: `onehot[word * rows + row]`.
    onehot: Box<[u64]>,
    rows: usize,
    /// The bits to make tuples of.
    wanted: Box<[u64]>,
    /// The bits chosen so far, the last first.
    chosen: Box<[usize]>,
    /// For each number of bits still to choose, the rows that hold the chosen ones.
    holders: Box<[u64]>,
    /// `None` while loading.
    change: Option<Change>,
}

impl<'a> Scan<'a> {
    /// Books the tuples that one row of `table` alone holds.
    pub(super) fn new(
        space: &'a Space,
        first_key: usize,
        table: &Table,
        ledger: &mut Ledger,
    ) -> Self {
        let (rows, words, blocks) = (table.rows.len(), space.words(), table.blocks.len());
        let mut scan = Self {
            space,
            ranks: Ranks::new(space, space.t, 1),
            first_key,
            words,
            onehot: vec![0; words * rows].into(),
            rows,
            wanted: vec![0; words].into(),
            chosen: vec![0; space.t].into(),
            holders: vec![u64::MAX; (space.t + 1) * blocks].into(),
            change: None,
        };
        for (row, draft) in table.rows.iter().enumerate() {
            for &parameter in &space.parameters {
                let bit = space.bit[draft.cells[parameter]];
                scan.onehot[bit / 64 * rows + row] |= 1 << (bit % 64);
                scan.wanted[bit / 64] |= 1 << (bit % 64);
            }
        }
        scan.choose(space.t, 0, &table.blocks, ledger);
        scan
    }

    /// Books the tuples that a change makes with the set cells of its row. In `blocks`, the
    /// changed cell is open.
    pub(super) fn book(&mut self, change: Change, blocks: &[Block], ledger: &mut Ledger) {
        let (bit, length) = (self.space.bit[change.literal], self.space.t - 1);
        let own = bit / 64 * self.rows + change.row;
        self.onehot[own] &= !(1 << (bit % 64));
        for word in 0..self.words {
            self.wanted[word] = self.onehot[word * self.rows + change.row];
        }
        for (index, block) in blocks.iter().enumerate() {
            self.holders[length * blocks.len() + index] = block.holds[change.literal];
        }
        (self.chosen[length], self.change) = (bit, Some(change));
        self.choose(length, 0, blocks, ledger);
        self.onehot[own] |= (change.entering as u64) << (bit % 64);
    }

    /// Goes through the ways to choose `length` more wanted bits, from `start` on.
    fn choose(&mut self, length: usize, start: usize, blocks: &[Block], ledger: &mut Ledger) {
        let (space, count) = (self.space, blocks.len());
        let (mut word, mut mask) = (start / 64, u64::MAX << (start % 64));
        while word < self.words {
            let mut bits = self.wanted[word] & mask;
            if length == 1 {
                self.overlay(word, bits, count, ledger);
                bits = 0;
            }
            while bits != 0 {
                let bit = word * 64 + take_lowest(&mut bits);
                let mut index = 0;
                while index < count {
                    self.holders[(length - 1) * count + index] = self.holders
                        [length * count + index]
                        & blocks[index].holds[space.literal[bit]];
                    index += 1;
                }
                ledger.work += 4 + count as u64;
                self.chosen[length - 1] = bit;
                self.choose(
                    length - 1,
                    space.first[space.column[bit] + 1],
                    blocks,
                    ledger,
                );
            }
            (word, mask) = (word + 1, u64::MAX);
        }
    }

    /// Books the tuples that end in one of the `rare` bits of a word and are not held twice.
    #[inline(always)]
    fn overlay(&mut self, word: usize, mut rare: u64, blocks: usize, ledger: &mut Ledger) {
        let (mut once, mut block, mut work) = (0, 0, 6);
        while block < blocks && rare != 0 {
            let (mut rows, first) = (
                self.holders[blocks + block],
                word * self.rows + block * BLOCK,
            );
            while rows != 0 && rare != 0 {
                let held = self.onehot[first + take_lowest(&mut rows)];
                rare &= !(once & held);
                once |= held;
                work += 1;
            }
            block += 1;
        }
        ledger.work += work;
        if self.change.is_none() {
            rare &= once;
        }
        while rare != 0 {
            let place = take_lowest(&mut rare);
            self.chosen[0] = word * 64 + place;
            let other = match once >> place & 1 {
                0 => ABSENT,
                _ => self.holder(self.chosen[0], blocks),
            };
            self.report(other, ledger);
        }
    }

    /// The row that holds `bit` among those that hold the other chosen bits.
    fn holder(&self, bit: usize, blocks: usize) -> usize {
        let (mut block, mut rows) = (0, self.holders[blocks]);
        loop {
            while rows == 0 {
                block += 1;
                rows = self.holders[blocks + block];
            }
            let row = block * BLOCK + take_lowest(&mut rows);
            if self.onehot[bit / 64 * self.rows + row] >> (bit % 64) & 1 == 1 {
                return row;
            }
        }
    }

    fn report(&self, other: usize, ledger: &mut Ledger) {
        let (chosen, mut index) = (&*self.chosen, 0);
        let mut tuple = Tracked::new(chosen.len(), self.first_key);
        while index < chosen.len() {
            let (mut place, mut rival) = (0, 0);
            while rival < chosen.len() {
                place += (chosen[rival] <= chosen[index]) as usize;
                rival += 1;
            }
            tuple.literals[index] = self.space.literal[chosen[index]];
            tuple.key += self.ranks.terms[place * self.ranks.bits + chosen[index]];
            index += 1;
        }
        ledger.work += 25;
        match self.change {
            Some(change) => ledger.book(change, &tuple, other),
            None => ledger.charge(other, &tuple, 1),
        }
    }
}
