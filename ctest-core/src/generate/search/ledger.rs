//! What a suite lacks, and what each of its cells alone provides.

use crate::limits::STRENGTH;
use crate::oracle::Literal;

use super::super::space::ABSENT;

/// Keeps sums of weights far from overflow.
const MAX_EXTRA_WEIGHT: u16 = 1000;

/// A tuple of one of the spaces.
#[derive(Clone, Copy)]
pub(super) struct Tracked {
    pub(super) literals: [Literal; STRENGTH],
    pub(super) length: usize,
    /// Tells it from every other tuple of every space.
    pub(super) key: usize,
}

impl Tracked {
    pub(super) fn new(length: usize, key: usize) -> Self {
        let literals = [0; STRENGTH];
        Self {
            literals,
            length,
            key,
        }
    }

    #[inline(always)]
    pub(super) fn without(mut self, place: usize) -> Self {
        self.length -= 1;
        self.literals[place] = self.literals[self.length];
        self
    }
}

pub(super) struct Ledger {
    /// Each literal's parameter.
    pub(super) parameter: Box<[usize]>,
    pub(super) parameters: usize,
    /// `loss[row * parameters + parameter]`: the weight of the tuples through this cell that no
    /// other row holds.
    pub(super) loss: Box<[i32]>,
    /// The valid tuples that no row holds.
    pub(super) missing: Vec<Tracked>,
    /// By key, what a tuple weighs beyond 1. It gains weight while it is missing, so that hard
    /// tuples come to be preferred. Keys past the end gain none.
    pub(super) extra_weight: Box<[u16]>,
    /// Steps taken so far, each about as dear as counting one tuple.
    pub(super) work: u64,
}

/// A cell that is being set or opened.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub(super) row: usize,
    pub(super) literal: Literal,
    pub(super) entering: bool,
}

impl Ledger {
    #[inline(always)]
    pub(super) fn weight(&self, key: usize) -> i32 {
        if key < self.extra_weight.len() {
            1 + self.extra_weight[key] as i32
        } else {
            1
        }
    }

    /// Makes each missing tuple weigh more.
    pub(super) fn add_weight(&mut self) {
        let (missing, mut index) = (&self.missing[..], 0);
        while index < missing.len() {
            let key = missing[index].key;
            if key < self.extra_weight.len() && self.extra_weight[key] < MAX_EXTRA_WEIGHT {
                self.extra_weight[key] += 1;
            }
            index += 1;
        }
    }

    /// Books a tuple that the changed row takes or gives up, and that only `other` holds besides,
    /// or no row if that is [`ABSENT`].
    #[inline(always)]
    pub(super) fn book(&mut self, change: Change, tuple: &Tracked, other: usize) {
        let alone = other == ABSENT;
        let weight = self.weight(tuple.key);
        let amount = if alone == change.entering {
            weight
        } else {
            -weight
        };
        self.charge(if alone { change.row } else { other }, tuple, amount);
        if alone {
            self.list(tuple, change.entering);
        }
    }

    #[inline(always)]
    pub(super) fn charge(&mut self, row: usize, tuple: &Tracked, amount: i32) {
        let (start, mut index) = (row * self.parameters, 0);
        while index < tuple.length {
            self.loss[start + self.parameter[tuple.literals[index]]] += amount;
            index += 1;
        }
        self.work += 2 * index as u64;
    }

    fn list(&mut self, tuple: &Tracked, covered: bool) {
        if !covered {
            return self.missing.push(*tuple);
        }
        let (missing, mut index) = (&self.missing[..], 0);
        while index < missing.len() && missing[index].key != tuple.key {
            index += 1;
        }
        self.work += index as u64 / 2;
        if index < missing.len() {
            self.missing.swap_remove(index);
        }
    }
}
