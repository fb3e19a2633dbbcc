//! Keeps each row away from earlier ones, by Hamming distance.
//!
//! `art` takes the candidate that is farthest from its nearest earlier row (FSCS: Chen, Leung and
//! Mak, 2004). `rrt` takes the first that lies outside a ball around each of them (Chan, Chen and
//! Towey, 2006), and the farthest if none does.

use super::{CANDIDATES, Fresh};
use crate::generate::problem::{Context, Problem};
use crate::generate::{Options, Strategy};
use crate::oracle::Literal;
use crate::solver::TooHard;

pub(super) struct Spread {
    strategy: Strategy,
    /// The latest rows in a ring, each with a bit for each of its literals or, where that is
    /// longer, as its literals.
    history: Vec<u64>,
    words: usize,
    capacity: usize,
    remembered: usize,
    /// For `rrt`: the share of all rows to exclude, and the share within each distance of one.
    excluded: f64,
    balls: Vec<f64>,
    bits: Box<[u64]>,
    chosen: Box<[Literal]>,
}

impl Spread {
    /// Compares with the latest `capacity` rows.
    pub(super) fn new(
        options: &Options,
        problem: &Problem,
        context: &Context,
        capacity: usize,
    ) -> Self {
        let words = context.oracle.literals.count().div_ceil(64);
        let words = words.min(problem.reachable.len());
        Self {
            strategy: options.strategy,
            history: Vec::new(),
            words,
            capacity,
            remembered: 0,
            excluded: options.exclusion.ratio(),
            balls: match options.strategy {
                Strategy::Rrt => balls(problem),
                _ => Vec::new(),
            },
            bits: vec![0; words].into(),
            chosen: vec![0; problem.reachable.len()].into(),
        }
    }

    pub(super) fn remember(&mut self, cells: &[Literal]) {
        self.chosen.copy_from_slice(cells);
        self.remember_chosen();
    }

    #[cfg(feature = "stream")]
    pub(super) fn forget(&mut self) {
        self.history.clear();
        self.remembered = 0;
    }

    fn remember_chosen(&mut self) {
        let at = self.remembered % self.capacity * self.words;
        if at == self.history.len() {
            self.history.resize(at + self.words, 0);
        }
        pack(&self.chosen, &mut self.history[at..at + self.words]);
        self.remembered += 1;
    }

    /// Takes and remembers the next row, unless none is left.
    pub(super) fn next(
        &mut self,
        fresh: &mut Fresh,
        problem: &Problem,
        context: &mut Context,
    ) -> Result<Option<&[Literal]>, TooHard> {
        let rows = self.remembered.min(self.capacity) as f64;
        let far_enough = match self.strategy {
            Strategy::Art if rows > 0.0 => self.chosen.len(),
            Strategy::Rrt if rows > 0.0 => {
                (self.balls).partition_point(|ball| ball * rows < self.excluded)
            }
            _ => 0,
        };
        let mut farthest = 0;
        for _ in 0..CANDIDATES {
            let Some(cells) = fresh.offer(problem, context)? else {
                return Ok(None);
            };
            // A fresh row differs from every other.
            let distance = match far_enough {
                0 | 1 => 1,
                _ => self.nearest(cells, farthest, &mut context.oracle.steps),
            };
            if distance > farthest {
                farthest = distance;
                self.chosen.copy_from_slice(cells);
            }
            if farthest >= far_enough.min(cells.len()) {
                break;
            }
        }
        fresh.take(&self.chosen);
        self.remember_chosen();
        Ok(Some(&self.chosen))
    }

    /// The distance to the nearest remembered row, or to any that is no farther than `floor`.
    fn nearest(&mut self, cells: &[Literal], floor: usize, steps: &mut u64) -> usize {
        pack(cells, &mut self.bits);
        let (history, bits) = (&self.history[..], &*self.bits);
        let (mut most, limit, mut at) = (0, cells.len() - floor, 0);
        while at < history.len() && most < limit {
            let (mut shared, mut word) = (0, 0);
            if bits.len() == cells.len() {
                while word < bits.len() {
                    shared += (history[at + word] == bits[word]) as usize;
                    word += 1;
                }
            }
            while word < bits.len() {
                shared += (history[at + word] & bits[word]).count_ones() as usize;
                word += 1;
            }
            most = if shared > most { shared } else { most };
            at += bits.len();
        }
        *steps += at as u64;
        cells.len() - most
    }
}

fn pack(cells: &[Literal], bits: &mut [u64]) {
    if bits.len() == cells.len() {
        return bits
            .iter_mut()
            .zip(cells)
            .for_each(|(word, &cell)| *word = cell as u64);
    }
    // The literals of a row ascend.
    let (mut index, mut word) = (0, 0);
    while word < bits.len() {
        let mut packed = 0;
        while index < cells.len() && cells[index] / 64 == word {
            packed |= 1 << (cells[index] % 64);
            index += 1;
        }
        bits[word] = packed;
        word += 1;
    }
}

/// For each distance, the share of rows, valid or not, that are no farther from a given one.
fn balls(problem: &Problem) -> Vec<f64> {
    let mut within = vec![1.0; problem.reachable.len() + 1];
    for values in &problem.reachable {
        let (same, mut nearer) = (1.0 / values.len() as f64, 0.0);
        for share in &mut within {
            (*share, nearer) = (*share * same + nearer * (1.0 - same), *share);
        }
    }
    within
}
