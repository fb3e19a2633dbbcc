//! Finds, for each node of a diagram, a child that allows all that its siblings do.
//!
//! Under a limit on a sum that is the child for the least value, and in a chain of `<` that for the
//! greatest. A walk that asks only whether some row is left need try no other, and so takes a step
//! for each parameter in place of one for each edge.

use super::Literals;
use super::diagram::{CHILDREN, FALSE, Root, TRUE, WIDEST};
use crate::random::hash;

/// What [`WIDEST`] holds for a node not looked at yet, and for one with no such child. Otherwise
/// it is where the child stands in the node.
pub(super) const UNKNOWN: usize = 0;
pub(super) const NONE: usize = 1;

/// The pairs of nodes that may be compared, and the further ones for each child.
const LOOKS: usize = 1_000_000;
const LOOKS_PER_CHILD: usize = 8;

const SLOTS: usize = 1 << 13;

/// Fills in the nodes under `root`, and returns the steps that it took.
pub(super) fn mark(words: &mut [usize], root: Root, literals: &Literals) -> u64 {
    let mut inclusion = Inclusion {
        literals,
        proven: vec![0; 2 * SLOTS].into(),
        looks: 0,
        allowed: LOOKS,
    };
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        if node > TRUE && words[node + WIDEST] == UNKNOWN {
            let children = &words[node + CHILDREN..][..literals.of(words[node]).len()];
            pending.extend_from_slice(children);
            inclusion.allowed += LOOKS_PER_CHILD * children.len();
            let widest = inclusion.widest(children, words);
            words[node + WIDEST] = widest.map_or(NONE, |value| CHILDREN + value);
        }
    }
    (inclusion.looks + inclusion.allowed - LOOKS) as u64
}

struct Inclusion<'a> {
    literals: &'a Literals,
    /// A cache of pairs of nodes, the narrower first.
    proven: Box<[Root]>,
    looks: usize,
    allowed: usize,
}

impl Inclusion<'_> {
    fn widest(&mut self, children: &[Root], words: &[usize]) -> Option<usize> {
        let mut widest = 0;
        for value in 1..children.len() {
            let child = children[value];
            // Neighbours come first, as most nodes share those pairs.
            if self.within(child, children[value - 1], words) {
                continue;
            } else if self.within(children[widest], child, words) {
                widest = value;
            } else if !self.within(child, children[widest], words) {
                return None;
            }
        }
        Some(widest)
    }

    /// Whether `wide` is sure to allow all that `narrow` does. A wrong no costs only time.
    fn within(&mut self, narrow: Root, wide: Root, words: &[usize]) -> bool {
        self.looks += 1;
        if narrow == FALSE || wide == TRUE || narrow == wide {
            return true;
        } else if narrow == TRUE || wide == FALSE || words[narrow] != words[wide] {
            return false;
        }
        let slot = 2 * (hash(&[narrow, wide]) as usize % SLOTS);
        if self.proven[slot] == narrow && self.proven[slot + 1] == wide {
            return true;
        }
        let (mut at, end) = (CHILDREN, CHILDREN + self.literals.of(words[wide]).len());
        while at < end {
            if self.looks > self.allowed
                || !self.within(words[narrow + at], words[wide + at], words)
            {
                return false;
            }
            at += 1;
        }
        (self.proven[slot], self.proven[slot + 1]) = (narrow, wide);
        true
    }
}
