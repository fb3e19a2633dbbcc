//! Random valid rows that have not been taken yet.
//!
//! Draws are repeated until one is new. Once they keep missing, a walk over the valid rows lists
//! those that are left, so the last row costs no more than the first, and the end is certain.

use super::draw::Drawer;
use crate::generate::exhaustive::Walk;
use crate::generate::problem::{Context, Problem};
use crate::oracle::Literal;
use crate::random::Random;
use crate::solver::TooHard;

/// Draws in a row that must miss before rows are listed.
const MISSES: usize = 12;

pub(in crate::generate) struct Fresh {
    drawer: Drawer,
    taken: RowSet,
    walk: Walk,
    /// Rows that the walk has passed, end to end. Some may have been taken since.
    listed: Vec<Literal>,
    /// Whether the walk is over, so that `listed` has every row that is left.
    all_listed: bool,
}

impl Fresh {
    pub(in crate::generate) fn new(
        problem: &Problem,
        context: &mut Context,
    ) -> Result<Self, TooHard> {
        let parameters = (0..problem.reachable.len()).collect();
        Ok(Self {
            drawer: Drawer::new(problem, context)?,
            taken: RowSet::new(context.oracle.literals.count()),
            walk: Walk::new(parameters, &context.oracle),
            listed: Vec::new(),
            all_listed: false,
        })
    }

    /// Makes every row new again.
    #[cfg(feature = "stream")]
    pub(super) fn restart(&mut self, context: &Context) {
        self.walk = Walk::new((0..self.drawer.cells.len()).collect(), &context.oracle);
        self.taken.slots.fill(0);
        (self.taken.count, self.all_listed) = (0, false);
    }

    /// Notes that a row is taken, and says whether it was new.
    pub(in crate::generate) fn take(&mut self, cells: &[Literal]) -> bool {
        self.taken.insert(cells)
    }

    /// A row that is not taken, unless there is none.
    pub(in crate::generate) fn offer(
        &mut self,
        problem: &Problem,
        context: &mut Context,
    ) -> Result<Option<&[Literal]>, TooHard> {
        let mut misses = 0;
        while !self.all_listed && misses < MISSES {
            self.drawer.draw(problem, context)?;
            if !self.taken.contains(&self.drawer.cells) {
                return Ok(Some(&self.drawer.cells));
            }
            misses += 1;
        }
        let width = self.drawer.cells.len();
        loop {
            if self.listed.is_empty() {
                self.list(problem, context)?;
            }
            let Some(last) = self.listed.len().checked_sub(width) else {
                return Ok(None);
            };
            let at = context.random.below(self.listed.len() / width) * width;
            if !self.taken.contains(&self.listed[at..at + width]) {
                return Ok(Some(&self.listed[at..at + width]));
            }
            self.listed.copy_within(last.., at);
            self.listed.truncate(last);
        }
    }

    /// Walks on to the end, or, as weights can make draws miss while countless rows are left,
    /// until it has listed a few times as many as are taken.
    fn list(&mut self, problem: &Problem, context: &mut Context) -> Result<(), TooHard> {
        let most = (2 * self.taken.count + 64) * self.drawer.cells.len();
        while !self.all_listed && self.listed.len() < most {
            if !self.walk.advance(problem, &mut context.oracle)? {
                self.all_listed = true;
            } else if !self.taken.contains(&self.walk.tuple) {
                self.listed.extend_from_slice(&self.walk.tuple);
            }
        }
        Ok(())
    }
}

/// Rows, each kept as a 64-bit fingerprint. Two that share one would cost the second its turn,
/// which among a million rows happens once in 30 million runs.
struct RowSet {
    /// For each literal, a random number. A fingerprint is their sum.
    marks: Box<[u64]>,
    /// Open addressing, with 0 for a free slot.
    slots: Box<[u64]>,
    count: usize,
}

impl RowSet {
    fn new(literals: usize) -> Self {
        let mut random = Random::new(0);
        Self {
            marks: (0..literals).map(|_| random.next()).collect(),
            slots: vec![0; 64].into(),
            count: 0,
        }
    }

    fn fingerprint(&self, cells: &[Literal]) -> u64 {
        let (mut sum, mut index) = (0_u64, 0);
        while index < cells.len() {
            sum = sum.wrapping_add(self.marks[cells[index]]);
            index += 1;
        }
        sum + (sum == 0) as u64
    }

    /// Where a fingerprint is, or belongs.
    fn slot(&self, fingerprint: u64) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = fingerprint as usize & mask;
        while self.slots[slot] != 0 && self.slots[slot] != fingerprint {
            slot = (slot + 1) & mask;
        }
        slot
    }

    fn contains(&self, cells: &[Literal]) -> bool {
        self.slots[self.slot(self.fingerprint(cells))] != 0
    }

    fn insert(&mut self, cells: &[Literal]) -> bool {
        if 2 * self.count >= self.slots.len() {
            let larger = vec![0; 2 * self.slots.len()].into();
            for &kept in &std::mem::replace(&mut self.slots, larger) {
                self.slots[self.slot(kept)] = kept;
            }
        }
        let fingerprint = self.fingerprint(cells);
        let new = std::mem::replace(&mut self.slots[self.slot(fingerprint)], fingerprint) == 0;
        self.count += new as usize;
        new
    }
}
