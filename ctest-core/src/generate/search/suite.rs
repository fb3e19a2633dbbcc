//! A table whose ledger follows every change.

use super::super::problem::Problem;
use super::super::space::ABSENT;
use super::super::table::{BLOCK, Table};
use super::counts::Counts;
use super::ledger::{Change, Ledger};
use crate::oracle::Literal;

pub(super) struct Suite<'a> {
    pub(super) table: Table,
    pub(super) ledger: Ledger,
    /// The rows that have not been dropped, in order.
    pub(super) kept: Vec<usize>,
    trackers: Box<[Counts<'a>]>,
    problem: &'a Problem,
}

impl<'a> Suite<'a> {
    /// Takes on a table that has no open cell and holds every valid tuple.
    pub(super) fn new(problem: &'a Problem, mut table: Table) -> Self {
        let (mut trackers, mut keys) = (Vec::new(), 0);
        for space in &problem.spaces {
            let counts = Counts::new(space, keys);
            keys += counts.keys();
            trackers.push(counts);
        }
        let (rows, parameters) = (table.rows.len(), table.literals.parameters());
        let ledger = Ledger {
            parameter: table.literals.parameter.clone(),
            parameters,
            loss: vec![0; rows * parameters].into(),
            missing: Vec::new(),
            weights: vec![1; keys].into(),
            work: 0,
        };
        for row in &mut table.rows {
            row.set.fill(false);
        }
        let mut suite = Self {
            table,
            ledger,
            kept: (0..rows).collect(),
            trackers: trackers.into(),
            problem,
        };
        for row in 0..rows {
            for &parameter in &problem.whole().parameters {
                suite.set(row, suite.table.rows[row].cells[parameter]);
            }
        }
        suite
    }

    /// Sets an open cell. The caller sees to it that the row ends up valid.
    pub(super) fn set(&mut self, row: usize, literal: Literal) {
        let parameter = self.ledger.parameter[literal];
        self.book(row, literal, true);
        let draft = &mut self.table.rows[row];
        (draft.cells[parameter], draft.set[parameter]) = (literal, true);
        let block = &mut self.table.blocks[row / BLOCK];
        block.holds[literal] |= 1 << (row % BLOCK);
        block.open[parameter] &= !(1 << (row % BLOCK));
    }

    /// Opens a set cell.
    pub(super) fn open(&mut self, row: usize, parameter: usize) {
        self.table.open(row, parameter);
        self.book(row, self.table.rows[row].cells[parameter], false);
    }

    fn book(&mut self, row: usize, literal: Literal, entering: bool) {
        let change = Change {
            row,
            literal,
            entering,
        };
        let (spaces, mut index) = (&self.problem.spaces[..], 0);
        while index < spaces.len() {
            if spaces[index].bit[literal] != ABSENT {
                self.trackers[index].book(change, &self.table.rows[row], &mut self.ledger);
            }
            index += 1;
        }
    }

    /// Drops the row that alone holds least, unless all rows were given.
    pub(super) fn drop_row(&mut self) -> bool {
        let parameters = self.ledger.parameters;
        let (mut least, mut chosen) = (i64::MAX, ABSENT);
        for place in self.table.pinned.len()..self.kept.len() {
            let (mut cell, mut loss) = (self.kept[place] * parameters, 0);
            let end = cell + parameters;
            while cell < end && loss <= least {
                loss += self.ledger.loss[cell] as i64;
                cell += 1;
            }
            if loss <= least {
                (least, chosen) = (loss, place);
            }
        }
        self.ledger.work += (self.kept.len() * parameters / 4) as u64;
        if chosen != ABSENT {
            let row = self.kept.remove(chosen);
            for parameter in 0..parameters {
                self.open(row, parameter);
            }
        }
        chosen != ABSENT
    }
}
