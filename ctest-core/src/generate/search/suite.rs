//! A table whose ledger follows every change.

use super::super::problem::Problem;
use super::super::space::{ABSENT, Space};
use super::super::table::{BLOCK, Table};
use super::counts::Counts;
use super::ledger::{Change, Ledger};
use super::scan::Scan;
use crate::oracle::Literal;

/// The most tuples that get a count, of 4 bytes, and a weight, of 2.
const COUNTED: usize = 16_000_000;
const WEIGHED: u64 = 24_000_000;

pub(super) struct Suite<'a> {
    pub(super) table: Table,
    pub(super) ledger: Ledger,
    /// The rows that have not been dropped, in order.
    pub(super) kept: Vec<usize>,
    trackers: Box<[Tracker<'a>]>,
    /// For each parameter, the trackers whose space has it.
    trackers_of: Box<[Box<[usize]>]>,
}

enum Tracker<'a> {
    Counts(Counts<'a>),
    Scan(Scan<'a>),
}

/// Whether scanning rows is the quicker way to follow a space, or the only one that fits.
fn scans(space: &Space, keys_before: usize) -> bool {
    let wide = space.columns() >= 20 * space.t && space.literal.len() <= 4 * space.columns();
    space.t > 1 && (wide || keys_before + space.tuples as usize > COUNTED)
}

/// About how much work it takes to make a [`Suite`] of this many rows.
pub(crate) fn loading_work(problem: &Problem, rows: usize) -> u64 {
    let work = |space: &Space| match scans(space, 0) {
        true => space.tuples / 2,
        false => (space.tuples * 4).saturating_add(space.sets().saturating_mul(rows as u64)),
    };
    problem.spaces.iter().map(work).fold(0, u64::saturating_add)
}

impl<'a> Suite<'a> {
    /// Takes on a table that has no open cell and holds every valid tuple.
    pub(super) fn new(problem: &'a Problem, table: Table) -> Self {
        let (rows, parameters) = (table.rows.len(), table.literals.parameters());
        let mut ledger = Ledger {
            parameter: table.literals.parameter.clone(),
            parameters,
            loss: vec![0; rows * parameters].into(),
            missing: Vec::new(),
            extra_weight: vec![0; problem.tuples.min(WEIGHED) as usize].into(),
            work: 0,
        };
        let (mut trackers, mut keys) = (Vec::new(), 0);
        let mut trackers_of = vec![Vec::new(); parameters];
        for space in &problem.spaces {
            for &parameter in &space.parameters {
                trackers_of[parameter].push(trackers.len());
            }
            trackers.push(match scans(space, keys) {
                true => Tracker::Scan(Scan::new(space, keys, &table, &mut ledger)),
                false => Tracker::Counts(Counts::new(space, keys, &table, &mut ledger)),
            });
            keys += space.tuples as usize;
        }
        Self {
            table,
            ledger,
            kept: (0..rows).collect(),
            trackers: trackers.into(),
            trackers_of: trackers_of.into_iter().map(Vec::into).collect(),
        }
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
        let (ledger, table) = (&mut self.ledger, &self.table);
        let (trackers, mut index) = (&*self.trackers_of[ledger.parameter[literal]], 0);
        while index < trackers.len() {
            match &mut self.trackers[trackers[index]] {
                Tracker::Counts(counts) => counts.book(change, &table.rows[row], ledger),
                Tracker::Scan(scan) => scan.book(change, &table.blocks, ledger),
            }
            index += 1;
        }
    }

    /// Drops the row that alone holds least, among those that weren't given.
    pub(super) fn drop_row(&mut self) {
        let (parameters, kept) = (self.ledger.parameters, &self.kept[..]);
        let (mut least, mut chosen) = (i64::MAX, ABSENT);
        let mut place = self.table.pinned.len();
        while place < kept.len() {
            let (mut cell, mut loss) = (kept[place] * parameters, 0);
            let end = cell + parameters;
            while cell < end && loss <= least {
                loss += self.ledger.loss[cell] as i64;
                cell += 1;
            }
            if loss <= least {
                (least, chosen) = (loss, place);
            }
            place += 1;
        }
        self.ledger.work += (kept.len() * parameters / 2) as u64;
        let row = self.kept.remove(chosen);
        for parameter in 0..parameters {
            self.open(row, parameter);
        }
    }
}
