//! A suite under construction: partial rows, and for each literal the rows that hold it.

use super::{GenerateError, Options};
use crate::oracle::{Draft, Literal, Literals, Oracle};
use crate::solver::TooHard;

/// Rows are indexed in blocks of this many, one bit each.
pub(super) const BLOCK: usize = 64;

#[derive(Clone)]
pub(super) struct Table {
    pub(super) literals: Literals,
    pub(super) rows: Vec<Draft>,
    pub(super) blocks: Vec<Block>,
    /// For each of the first rows, the cells that were given and so never change.
    pub(super) pinned: Vec<Box<[bool]>>,
    /// How many of the first rows were given whole.
    pub(super) whole: usize,
    pub(super) max_rows: usize,
    /// The block in which a tuple was last found.
    recent: usize,
}

/// Sets of rows among [`BLOCK`] neighbours.
#[derive(Clone)]
pub(super) struct Block {
    /// For each literal, the rows in which it is set.
    pub(super) holds: Box<[u64]>,
    /// For each parameter, the rows in which it is open.
    pub(super) open: Box<[u64]>,
    /// For each literal, rows that are known not to admit it. Empty until there is one.
    refuses: Box<[u64]>,
}

impl Block {
    /// The rows that hold all of `tuple`.
    pub(super) fn holders(&self, tuple: &[Literal]) -> u64 {
        let (mut rows, mut index) = (u64::MAX, 0);
        while index < tuple.len() && rows != 0 {
            rows &= self.holds[tuple[index]];
            index += 1;
        }
        rows
    }

    /// The rows that have no set cell against `tuple`, and the rows that lack two or more of its.
    pub(super) fn room_for(&self, tuple: &[Literal], literals: &Literals) -> (u64, u64) {
        let (mut fit, mut once, mut twice, mut index) = (u64::MAX, 0, 0, 0);
        while index < tuple.len() && fit != 0 {
            let open = self.open[literals.parameter[tuple[index]]];
            fit &= open | self.holds[tuple[index]];
            if !self.refuses.is_empty() {
                fit &= !self.refuses[tuple[index]];
            }
            twice |= once & open;
            once |= open;
            index += 1;
        }
        (fit, twice)
    }
}

impl Table {
    /// A table of the given rows.
    pub(super) fn new(options: &Options, oracle: &mut Oracle) -> Result<Self, GenerateError> {
        let mut table = Self {
            literals: oracle.literals.clone(),
            rows: Vec::new(),
            blocks: Vec::new(),
            pinned: Vec::new(),
            whole: 0,
            recent: 0,
            max_rows: options.rows_allowed(&oracle.literals),
        };
        let mut partial = Vec::new();
        for (index, given) in options.given.iter().enumerate() {
            let tuple = match table.tuple_of(given) {
                Some(tuple) if oracle.is_feasible(&tuple)? => tuple,
                _ => return Err(GenerateError::ImpossibleGiven { index }),
            };
            if tuple.len() == given.len() {
                table.place(&tuple, oracle)?;
            } else if !tuple.is_empty() {
                partial.push(tuple);
            }
        }
        table.whole = table.rows.len();
        for tuple in partial {
            table.place(&tuple, oracle)?;
        }
        table.pinned = table.rows.iter().map(|row| row.set.clone()).collect();
        Ok(table)
    }

    /// The set cells of a partial row, unless it doesn't fit the model.
    pub(super) fn tuple_of(&self, row: &[Option<usize>]) -> Option<Vec<Literal>> {
        if row.len() != self.literals.parameters() {
            return None;
        }
        let mut tuple = Vec::new();
        for (parameter, value) in row.iter().enumerate() {
            if let Some(value) = *value {
                tuple.push(self.literals.of(parameter).nth(value)?);
            }
        }
        Some(tuple)
    }

    /// Adds a row, unless the table is so far past the limit that no search would bring it back.
    pub(super) fn push(&mut self, draft: Draft) -> Result<(), GenerateError> {
        let (row, limit) = (self.rows.len(), self.max_rows);
        if row > limit.saturating_add(limit / 4) + BLOCK {
            let rows = limit as u128 + 1;
            return Err(GenerateError::TooManyRows { rows, limit });
        }
        if row % BLOCK == 0 {
            self.blocks.push(Block {
                holds: vec![0; self.literals.count()].into(),
                open: vec![0; draft.set.len()].into(),
                refuses: Box::default(),
            });
        }
        let (block, bit) = (&mut self.blocks[row / BLOCK], 1 << (row % BLOCK));
        let mut parameter = 0;
        while parameter < draft.set.len() {
            match draft.set[parameter] {
                true => block.holds[draft.cells[parameter]] |= bit,
                false => block.open[parameter] |= bit,
            }
            parameter += 1;
        }
        self.rows.push(draft);
        Ok(())
    }

    /// Adds a row with just `tuple` set, if that is feasible.
    pub(super) fn push_tuple(
        &mut self,
        tuple: &[Literal],
        oracle: &mut Oracle,
    ) -> Result<bool, GenerateError> {
        let mut draft = oracle.blank();
        let feasible = oracle.extend(&mut draft, tuple)?;
        if feasible {
            self.push(draft)?;
        }
        Ok(feasible)
    }

    /// Sets the cells of `tuple` in a row, if some valid row holds both.
    pub(super) fn extend(
        &mut self,
        row: usize,
        tuple: &[Literal],
        oracle: &mut Oracle,
    ) -> Result<bool, TooHard> {
        let feasible = oracle.extend(&mut self.rows[row], tuple)?;
        let (block, bit) = (&mut self.blocks[row / BLOCK], 1 << (row % BLOCK));
        let mut index = 0;
        while feasible && index < tuple.len() {
            block.holds[tuple[index]] |= bit;
            block.open[self.literals.parameter[tuple[index]]] &= !bit;
            index += 1;
        }
        Ok(feasible)
    }

    /// Opens a set cell. No tuple may be placed in this table afterwards.
    pub(super) fn open(&mut self, row: usize, parameter: usize) {
        let (block, bit) = (&mut self.blocks[row / BLOCK], 1 << (row % BLOCK));
        let draft = &mut self.rows[row];
        draft.set[parameter] = false;
        block.holds[draft.cells[parameter]] &= !bit;
        block.open[parameter] |= bit;
    }

    /// Makes some row hold `tuple`, a new one if need be, unless it is infeasible.
    pub(super) fn place(
        &mut self,
        tuple: &[Literal],
        oracle: &mut Oracle,
    ) -> Result<(), GenerateError> {
        if oracle.is_feasible(tuple)? && !self.place_among(self.rows.len(), tuple, oracle)? {
            self.push_tuple(tuple, oracle)?;
        }
        Ok(())
    }

    /// Tries to make a row in the blocks of the first `rows` hold `tuple`: one that does already,
    /// else one that needs a single cell, else the first with room.
    pub(super) fn place_among(
        &mut self,
        rows: usize,
        tuple: &[Literal],
        oracle: &mut Oracle,
    ) -> Result<bool, TooHard> {
        let blocks = rows.div_ceil(BLOCK);
        // An array holds its tuples in order, so the next is found soon after the last.
        let (all, mut index, mut left) = (&self.blocks[..], self.recent, blocks);
        while left > 0 {
            index = if index < blocks { index } else { 0 };
            if all[index].holders(tuple) != 0 {
                self.recent = index;
                return Ok(true);
            }
            (index, left) = (index + 1, left - 1);
        }
        for single in [true, false] {
            for index in 0..blocks {
                let (mut fit, twice) = self.blocks[index].room_for(tuple, &self.literals);
                fit &= if single { !twice } else { twice };
                while fit != 0 {
                    let row = index * BLOCK + take_lowest(&mut fit);
                    if self.extend(row, tuple, oracle)? {
                        return Ok(true);
                    }
                    self.note_refusal(row, tuple, single, oracle)?;
                }
            }
        }
        Ok(false)
    }

    /// After a row refused `tuple`, remembers a literal of it that the row refuses alone. Open cells
    /// that constraints have in fact decided would otherwise be asked about again and again.
    fn note_refusal(
        &mut self,
        row: usize,
        tuple: &[Literal],
        single: bool,
        oracle: &mut Oracle,
    ) -> Result<(), TooHard> {
        let (draft, block) = (&mut self.rows[row], &mut self.blocks[row / BLOCK]);
        for &literal in tuple {
            if !draft.set[self.literals.parameter[literal]]
                && (single || !oracle.admits(draft, &[literal])?)
            {
                if block.refuses.is_empty() {
                    block.refuses = vec![0; block.holds.len()].into();
                }
                block.refuses[literal] |= 1 << (row % BLOCK);
                break;
            }
        }
        Ok(())
    }

    /// A table with the same given rows as this one, and these rows in place of all of its own.
    pub(super) fn with_rows(&self, rows: Vec<Draft>) -> Result<Self, GenerateError> {
        let mut table = Self {
            literals: self.literals.clone(),
            rows: Vec::with_capacity(rows.len()),
            blocks: Vec::new(),
            pinned: self.pinned.clone(),
            ..*self
        };
        for row in rows {
            table.push(row)?;
        }
        Ok(table)
    }
}

/// Clears the lowest set bit, and returns its place.
#[inline(always)]
pub(super) fn take_lowest(bits: &mut u64) -> usize {
    let place = bits.trailing_zeros() as usize;
    *bits &= *bits - 1;
    place
}
