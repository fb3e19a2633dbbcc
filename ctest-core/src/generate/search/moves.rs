//! One step of the search.

use super::super::problem::Context;
use super::super::space::{ABSENT, descending};
use super::super::table::{BLOCK, take_lowest};
use super::ledger::Tracked;
use super::{PINNED, Shrinker};
use crate::oracle::Literal;
use crate::solver::TooHard;

/// The work charged when the oracle refuses a cell. What it really does depends on how the
/// constraints are written, which must not change the rows; refusals depend on their meaning, and
/// are many where questions are dear.
const REFUSAL: u64 = 300;

/// A change to one cell.
#[derive(Clone, Copy)]
struct Move {
    row: usize,
    literal: Literal,
    /// The weight that it would cover, less the weight that it would lose.
    score: i32,
    /// When its cell last changed. Among equal scores, the oldest wins.
    changed: u64,
}

impl Move {
    const NONE: Self = Self {
        row: ABSENT,
        literal: ABSENT,
        score: i32::MIN,
        changed: 0,
    };

    #[inline(always)]
    fn beats(&self, other: &Self) -> bool {
        self.score > other.score || self.score == other.score && self.changed < other.changed
    }
}

/// The best moves that would cover one tuple.
struct Choice {
    valid: Move,
    /// One that breaks a constraint, and so needs other cells of its row to change with it.
    invalid: Move,
    /// Cells that changed at this step or later are tabu.
    tabu: u64,
}

impl Shrinker<'_> {
    /// Covers one missing tuple.
    pub(super) fn advance(&mut self, context: &mut Context) -> Result<(), TooHard> {
        context.oracle.spend(0)?;
        self.step += 1;
        let missing = &self.suite.ledger.missing[..];
        let tuple = missing[context.random.below(missing.len())];
        let mut choice = Choice {
            valid: Move::NONE,
            invalid: Move::NONE,
            tabu: self.step - 1 - context.random.below(2) as u64,
        };
        let mut place = 0;
        while place < tuple.length {
            self.weigh_moves(&tuple, place, &mut choice, context);
            place += 1;
        }
        let Choice { valid, invalid, .. } = choice;
        if valid.score <= 0
            && (context.random.below(1000) as u64) < self.weighing_rate(tuple.length)
        {
            self.suite.ledger.add_weight();
        }
        let tuple = &tuple.literals[..tuple.length];
        // Other cells that give way may also spoil the gain, so their loss counts double.
        let margin = (i64::from(invalid.score) - i64::from(valid.score)) / 2;
        if invalid.score > valid.score
            && (valid.row == ABSENT || context.random.below(2) == 0)
            && self.plan(invalid.row, tuple, margin, context)?
        {
            self.carry_out(invalid.row);
        } else if valid.row != ABSENT {
            self.vacate(valid.row, self.suite.ledger.parameter[valid.literal]);
            self.suite.set(valid.row, valid.literal);
        } else {
            let row = self.suite.kept[context.random.below(self.suite.kept.len())];
            if self.plan(row, tuple, i64::MAX, context)? {
                self.carry_out(row);
            }
        }
        Ok(())
    }

    /// In how many of 1,000 steps that gain nothing the weights grow: more, the longer the search
    /// is stuck. Longer tuples hardly stand out from each other, and weights there are mostly noise.
    fn weighing_rate(&self, length: usize) -> u64 {
        let (growth, most) = if length <= 2 { (200, 1000) } else { (4, 100) };
        let stalled = (self.step - self.complete_step) * growth / self.changed.len() as u64;
        most.min(8 + stalled)
    }

    /// Lists the missing tuples that have `literal`: each without it, and with its weight for a
    /// key. Returns their weight in all.
    fn relate(&mut self, literal: Literal) -> i32 {
        let ledger = &mut self.suite.ledger;
        self.related.clear();
        let (missing, mut index, mut total) = (&ledger.missing[..], 0, 0);
        while index < missing.len() {
            let (tuple, mut at) = (&missing[index], 0);
            while at < tuple.length {
                if tuple.literals[at] == literal {
                    let mut rest = tuple.without(at);
                    rest.key = ledger.weight(tuple.key) as usize;
                    total += rest.key as i32;
                    self.related.push(rest);
                }
                at += 1;
            }
            index += 1;
        }
        ledger.work += 3 * index as u64;
        total
    }

    /// Improves `choice` with the rows that lack only one literal of a tuple, the one at `place`.
    fn weigh_moves(
        &mut self,
        tuple: &Tracked,
        place: usize,
        choice: &mut Choice,
        context: &mut Context,
    ) {
        let (literal, rest) = (tuple.literals[place], tuple.without(place));
        let (most, rest) = (self.relate(literal), &rest.literals[..rest.length]);
        let (ledger, table) = (&mut self.suite.ledger, &mut self.suite.table);
        let parameter = ledger.parameter[literal];
        let (related, blocks, drafts) = (&self.related[..], &table.blocks[..], &mut table.rows[..]);
        let (mut block, mut work) = (0, 20 + blocks.len() * 3);
        while block < blocks.len() {
            let mut rows = blocks[block].holders(rest) & !blocks[block].open[parameter];
            while rows != 0 {
                let row = block * BLOCK + take_lowest(&mut rows);
                if row >= drafts.len() {
                    break;
                }
                let cell = row * ledger.parameters + parameter;
                let mut candidate = Move {
                    row,
                    literal,
                    score: -ledger.loss[cell],
                    changed: self.changed[cell],
                };
                work += 3;
                if candidate.score + most < choice.valid.score || candidate.changed >= choice.tabu {
                    continue;
                }
                let (cells, mut index) = (&mut *drafts[row].cells, 0);
                while index < related.len() {
                    let (other, mut at) = (&related[index], 0);
                    while at < other.length
                        && cells[ledger.parameter[other.literals[at]]] == other.literals[at]
                    {
                        at += 1;
                    }
                    if at == other.length {
                        candidate.score += other.key as i32;
                    }
                    index += 1;
                }
                work += 3 * index;
                if candidate.beats(&choice.valid) {
                    work += 10;
                    if context.oracle.allows_change(cells, literal) {
                        choice.valid = candidate;
                    } else {
                        work += 30;
                        if candidate.beats(&choice.invalid) {
                            choice.invalid = candidate;
                        }
                    }
                }
            }
            block += 1;
        }
        ledger.work += work as u64;
    }

    /// Makes `scratch` a valid row that holds `tuple` and keeps what it can of `row`, unless
    /// given cells stand in the way or the cells that give way lose more than `margin`.
    fn plan(
        &mut self,
        row: usize,
        tuple: &[Literal],
        mut margin: i64,
        context: &mut Context,
    ) -> Result<bool, TooHard> {
        let (ledger, draft) = (&mut self.suite.ledger, &mut self.scratch);
        let (old, count) = (&*self.suite.table.rows[row].cells, ledger.parameters);
        ledger.work += 100 + 12 * count as u64;
        draft.cells.copy_from_slice(old);
        let mut parameter = 0;
        while parameter < count {
            draft.set[parameter] = self.changed[row * count + parameter] == PINNED;
            parameter += 1;
        }
        if !context.oracle.extend(draft, tuple)? {
            return Ok(false);
        }
        // The cells that would lose most get the first chance to stay.
        let worth = |&loss: &i32| (loss as u64) << 8 | context.random.below(256) as u64;
        let worths: Vec<u64> = ledger.loss[row * count..][..count]
            .iter()
            .map(worth)
            .collect();
        let mut yielding = Vec::new();
        for parameter in descending(&worths) {
            if !draft.set[parameter] && !context.oracle.extend(draft, &[old[parameter]])? {
                yielding.push(parameter);
                ledger.work += REFUSAL * yielding.len() as u64;
                margin -= i64::from(ledger.loss[row * count + parameter]);
                if margin < 0 {
                    return Ok(false);
                }
            }
        }
        for parameter in yielding {
            let values = &self.problem.reachable[parameter];
            let mut value = context.random.below(values.len());
            while !context
                .oracle
                .extend(draft, &[values[value % values.len()]])?
            {
                value += 1;
                ledger.work += REFUSAL;
            }
        }
        Ok(true)
    }

    /// Turns a row into the one that was planned. All old values leave before a new one comes: a
    /// mix of both could hold invalid tuples, which would then be listed as missing for ever.
    fn carry_out(&mut self, row: usize) {
        let (old, new) = (&*self.suite.table.rows[row].cells, &*self.scratch.cells);
        let differing: Vec<usize> = (0..new.len()).filter(|&p| old[p] != new[p]).collect();
        for &parameter in &differing {
            self.vacate(row, parameter);
        }
        for &parameter in &differing {
            self.suite.set(row, self.scratch.cells[parameter]);
        }
    }
}
