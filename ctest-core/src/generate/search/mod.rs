//! Local search that makes a suite smaller: drop a row, cover again what it alone held, repeat.
//!
//! Each step takes a missing tuple and changes the row where that gains most and loses least, with
//! a short tabu (as in TCA and FastCA, Lin et al.) and with weights that grow on tuples that stay
//! missing (as in WCA, Fu et al.).

mod counts;
mod ledger;
mod moves;
mod scan;
mod suite;

use super::problem::{Context, Problem};
use super::table::Table;
use super::{GenerateError, fill};
use crate::limits::STRENGTH;
use crate::oracle::{Draft, Literal};
use crate::solver::TooHard;
use ledger::Tracked;
use suite::Suite;
pub(super) use suite::loading_work;

/// Whether the search can take on this table.
pub(super) fn applies(problem: &Problem, table: &Table) -> bool {
    !problem.is_exhaustive()
        && problem.spaces[0].t <= STRENGTH
        && table.rows.len() <= counts::MAX_ROWS
}

pub(super) struct Shrinker<'a> {
    problem: &'a Problem,
    suite: Suite<'a>,
    /// The last suite that lacked nothing: its rows, and what has been overwritten in them since.
    complete: Vec<usize>,
    overwritten: Vec<(usize, Literal)>,
    /// The step at which it was found, and the work spent by then.
    complete_step: u64,
    complete_work: u64,
    /// For each cell, the step at which it last changed, or [`PINNED`].
    changed: Box<[u64]>,
    step: u64,
    related: Vec<Tracked>,
    scratch: Draft,
}

const PINNED: u64 = u64::MAX;

impl<'a> Shrinker<'a> {
    /// Starts from a table that holds every valid tuple.
    pub(super) fn new(
        problem: &'a Problem,
        mut table: Table,
        context: &mut Context,
    ) -> Result<Self, TooHard> {
        fill::draw(&mut table, problem, context)?;
        let mut changed = vec![0; table.rows.len() * problem.reachable.len()];
        for (cell, &pinned) in table.pinned.iter().flatten().enumerate() {
            changed[cell] = if pinned { PINNED } else { 0 };
        }
        let suite = Suite::new(problem, table);
        Ok(Self {
            problem,
            complete: suite.kept.clone(),
            overwritten: Vec::new(),
            complete_step: 0,
            complete_work: suite.ledger.work,
            suite,
            changed: changed.into(),
            step: 100,
            related: Vec::new(),
            scratch: context.oracle.blank(),
        })
    }

    /// The rows of the smallest complete suite so far.
    #[cfg(feature = "best")]
    pub(super) fn rows(&self) -> usize {
        self.complete.len()
    }

    /// The work spent since that suite was found.
    pub(super) fn stalled(&self) -> u64 {
        self.suite.ledger.work - self.complete_work
    }

    /// Searches until the suite is down to `bound` rows or `work` more is spent. Returns whether
    /// it could go on.
    pub(super) fn run(
        &mut self,
        bound: usize,
        work: u64,
        context: &mut Context,
    ) -> Result<bool, TooHard> {
        let end = self.suite.ledger.work + work;
        loop {
            let complete = self.suite.ledger.missing.is_empty();
            if complete {
                self.complete.clone_from(&self.suite.kept);
                self.overwritten.clear();
                (self.complete_step, self.complete_work) = (self.step, self.suite.ledger.work);
                if self.complete.len() <= bound.max(self.suite.table.pinned.len()) {
                    return Ok(false);
                }
            }
            if self.suite.ledger.work >= end {
                return Ok(true);
            } else if complete {
                self.suite.drop_row();
            } else {
                self.advance(context)?;
            }
        }
    }

    /// Opens a cell that is about to get another value.
    fn vacate(&mut self, row: usize, parameter: usize) {
        let cell = row * self.suite.ledger.parameters + parameter;
        if self.changed[cell] <= self.complete_step {
            self.overwritten
                .push((row, self.suite.table.rows[row].cells[parameter]));
        }
        self.changed[cell] = self.step;
        self.suite.open(row, parameter);
    }

    /// The smallest complete suite so far. Up to `work` goes into opening the cells that it
    /// doesn't need.
    pub(super) fn finish(mut self, work: u64) -> Result<Table, GenerateError> {
        let suite = &mut self.suite;
        let parameters = suite.ledger.parameters;
        let mut rows = suite.table.rows.clone();
        for &(row, literal) in &self.overwritten {
            rows[row].cells[suite.ledger.parameter[literal]] = literal;
        }
        for &row in &self.complete {
            rows[row].set.fill(true);
        }
        let end = suite.ledger.work + work;
        // Each cell changes at most once on the way back, however long the search has strayed.
        'opening: {
            for &row in &self.complete {
                for parameter in 0..parameters {
                    if suite.ledger.work >= end {
                        break 'opening;
                    }
                    let (now, literal) = (&suite.table.rows[row], rows[row].cells[parameter]);
                    if !now.set[parameter] {
                        suite.set(row, literal);
                    } else if now.cells[parameter] != literal {
                        suite.open(row, parameter);
                        suite.set(row, literal);
                    }
                }
            }
            for cell in (0..self.complete.len() * parameters).rev() {
                let (row, parameter) = (self.complete[cell / parameters], cell % parameters);
                let cell = row * parameters + parameter;
                if suite.ledger.loss[cell] == 0
                    && self.changed[cell] != PINNED
                    && suite.ledger.work < end
                {
                    suite.open(row, parameter);
                    rows[row].set[parameter] = false;
                }
            }
        }
        let kept = self
            .complete
            .iter()
            .map(|&row| std::mem::take(&mut rows[row]));
        suite.table.with_rows(kept.collect())
    }
}
