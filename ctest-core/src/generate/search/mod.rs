//! Local search that makes a suite smaller: drop a row, cover again what it alone held, repeat.
//!
//! Each step takes a missing tuple and changes the row where that gains most and loses least, with
//! a short tabu (as in TCA and FastCA, Lin et al.) and with weights that grow on tuples that stay
//! missing (as in WCA, Fu et al.).

mod counts;
mod ledger;
mod suite;

use super::GenerateError;
use super::problem::{Context, Problem};
use super::space::ABSENT;
use super::table::{BLOCK, Table, take_lowest};
use crate::limits::STRENGTH;
use crate::oracle::{Draft, Literal};
use crate::sat::TooHard;
use ledger::Missing;
use suite::Suite;

/// Whether the search can take on this table.
pub(super) fn applies(problem: &Problem, table: &Table) -> bool {
    !problem.is_exhaustive()
        && problem.spaces[0].t <= STRENGTH
        && table.rows.len() <= counts::MAX_ROWS
        && problem.tuples < 2_000_000
}

pub(super) struct Search<'a> {
    problem: &'a Problem,
    suite: Suite<'a>,
    /// The last suite that lacked nothing.
    best: Vec<Draft>,
    /// For each cell, the step until which it must stay as it is.
    frozen: Box<[u64]>,
    step: u64,
    related: Vec<Missing>,
}

/// A change to one cell, and the weight that it would cover less the weight that it would lose.
#[derive(Clone, Copy)]
struct Move {
    row: usize,
    literal: Literal,
    score: i32,
    frozen: u64,
}

const NO_MOVE: Move = Move {
    row: ABSENT,
    literal: ABSENT,
    score: i32::MIN,
    frozen: 0,
};

impl<'a> Search<'a> {
    /// Starts from a table that holds every valid tuple.
    pub(super) fn new(
        problem: &'a Problem,
        mut table: Table,
        context: &mut Context,
    ) -> Result<Self, TooHard> {
        table.fill(problem, context)?;
        let mut frozen = vec![0; table.rows.len() * problem.reachable.len()];
        for (cell, &pinned) in table.pinned.iter().flatten().enumerate() {
            frozen[cell] = if pinned { u64::MAX } else { 0 };
        }
        Ok(Self {
            problem,
            best: table.rows.clone(),
            suite: Suite::new(problem, table),
            frozen: frozen.into(),
            step: 0,
            related: Vec::new(),
        })
    }

    /// The smallest complete suite so far.
    pub(super) fn best(&self) -> Result<Table, GenerateError> {
        self.suite.table.with_rows(self.best.clone())
    }

    /// Searches until the suite is down to `bound` rows or `work` more steps are spent. Returns
    /// whether it could go on.
    pub(super) fn run(
        &mut self,
        bound: usize,
        work: u64,
        context: &mut Context,
    ) -> Result<bool, TooHard> {
        let end = self.suite.ledger.work + work;
        loop {
            if self.suite.ledger.missing.is_empty() {
                let rows = &self.suite.table.rows;
                self.best = self.suite.kept.iter().map(|&r| rows[r].clone()).collect();
                if self.best.len() <= bound || !self.suite.drop_row() {
                    return Ok(false);
                }
            } else if self.suite.ledger.work < end {
                self.advance(context)?;
            } else {
                return Ok(true);
            }
        }
    }

    fn advance(&mut self, context: &mut Context) -> Result<(), TooHard> {
        self.step += 1;
        let missing = &self.suite.ledger.missing;
        let tuple = missing[context.random.below(missing.len())];
        let (mut best, mut place) = (NO_MOVE, 0);
        while place < tuple.length {
            self.weigh_moves(&tuple, place, &mut best, context);
            place += 1;
        }
        if best.score <= 0 {
            let ledger = &mut self.suite.ledger;
            let (missing, mut index) = (&ledger.missing[..], 0);
            while index < missing.len() {
                let key = missing[index].key;
                if key < ledger.weights.len() && ledger.weights[key] < 1000 {
                    ledger.weights[key] += 1;
                }
                index += 1;
            }
        }
        if best.row == ABSENT {
            return self.force(&tuple.literals[..tuple.length], context);
        }
        self.change(best.row, best.literal, context);
        Ok(())
    }

    /// Improves `best` with the rows that lack only one literal of a tuple, the one at `place`.
    fn weigh_moves(&mut self, tuple: &Missing, place: usize, best: &mut Move, context: &Context) {
        let (ledger, table) = (&mut self.suite.ledger, &mut self.suite.table);
        let literal = tuple.literals[place];
        let parameter = ledger.parameter[literal];
        // The missing tuples with this literal, each without it and with its weight for a key.
        self.related.clear();
        let (missing, mut index, mut most) = (&ledger.missing[..], 0, 0);
        while index < missing.len() {
            let (other, mut at) = (&missing[index], 0);
            while at < other.length {
                if other.literals[at] == literal {
                    let mut rest = *other;
                    rest.length -= 1;
                    rest.literals[at] = rest.literals[rest.length];
                    rest.key = ledger.weight(other.key) as usize;
                    most += rest.key as i32;
                    self.related.push(rest);
                }
                at += 1;
            }
            index += 1;
        }
        let mut rest = tuple.literals;
        rest[place] = rest[tuple.length - 1];
        let rest = &rest[..tuple.length - 1];
        let (related, blocks, mut block) = (&self.related[..], &table.blocks[..], 0);
        let mut work = 10 + index * tuple.length + blocks.len() * 2;
        while block < blocks.len() {
            let mut rows = blocks[block].holders(rest) & !blocks[block].open[parameter];
            while rows != 0 {
                let row = block * BLOCK + take_lowest(&mut rows);
                let cell = row * ledger.parameters + parameter;
                work += 2;
                if cell >= self.frozen.len() {
                    break;
                }
                let (mut score, frozen) = (-ledger.loss[cell], self.frozen[cell]);
                if frozen > self.step || score + most < best.score {
                    continue;
                }
                let cells = &mut *table.rows[row].cells;
                let mut index = 0;
                while index < related.len() {
                    let (other, mut at) = (&related[index], 0);
                    while at < other.length
                        && cells[ledger.parameter[other.literals[at]]] == other.literals[at]
                    {
                        at += 1;
                    }
                    score += if at == other.length {
                        other.key as i32
                    } else {
                        0
                    };
                    index += 1;
                }
                work += 2 * index;
                if (score > best.score || score == best.score && frozen < best.frozen)
                    && context.oracle.allows_change(cells, literal)
                {
                    *best = Move {
                        row,
                        literal,
                        score,
                        frozen,
                    };
                }
            }
            block += 1;
        }
        ledger.work += work as u64;
    }

    fn change(&mut self, row: usize, literal: Literal, context: &mut Context) {
        let parameter = self.suite.ledger.parameter[literal];
        self.suite.open(row, parameter);
        self.suite.set(row, literal);
        let cell = row * self.suite.ledger.parameters + parameter;
        self.frozen[cell] = self.step + 3 + context.random.below(3) as u64;
    }

    /// Puts a tuple into a random row, and changes as few other cells as the constraints demand.
    fn force(&mut self, tuple: &[Literal], context: &mut Context) -> Result<(), TooHard> {
        let (table, oracle) = (&self.suite.table, &mut context.oracle);
        let row = self.suite.kept[context.random.below(self.suite.kept.len())];
        let old = table.rows[row].cells.clone();
        self.suite.ledger.work += 20 * old.len() as u64;
        let mut draft = table.rows[row].clone();
        for parameter in 0..old.len() {
            draft.set[parameter] = table.is_pinned(row, parameter);
        }
        if !oracle.extend(&mut draft, tuple)? {
            return Ok(());
        }
        for parameter in 0..old.len() {
            oracle.extend(&mut draft, &[old[parameter]])?;
        }
        for (parameter, values) in self.problem.reachable.iter().enumerate() {
            while !draft.set[parameter] {
                oracle.extend(&mut draft, &[values[context.random.below(values.len())]])?;
            }
        }
        for parameter in 0..old.len() {
            if draft.cells[parameter] != old[parameter] {
                self.change(row, draft.cells[parameter], context);
            }
        }
        Ok(())
    }
}
