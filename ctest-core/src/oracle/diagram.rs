//! Conditions as multi-valued decision diagrams (Bryant, 1986; Srinivasan et al., 1990).
//!
//! A diagram judges a row in one step for each parameter, whether it came from a clause or from
//! arithmetic, and one walk over it finds how a row could be changed to obey it.

use super::{Draft, Literal, Literals, widest};

/// The place of a node in [`Diagrams::words`].
pub(super) type Root = usize;

pub(super) const FALSE: Root = 0;
pub(super) const TRUE: Root = 1;

/// A node is its parameter, the last walk that met it, its [`widest`] child, then a child for each
/// value.
const VISIT: usize = 1;
pub(super) const WIDEST: usize = 2;
pub(super) const CHILDREN: usize = 3;

/// A diagram gets its widest children once a walk over it has taken so many steps.
const LONG_WALK: u64 = 200;

/// The diagrams of a model's conditions, in one store.
pub(super) struct Diagrams {
    words: Box<[usize]>,
    visit: usize,
    changes: Vec<Literal>,
    /// Whether the walk under way prefers to leave cells as they are.
    keeping: bool,
}

impl Diagrams {
    pub(super) fn new(words: Vec<usize>) -> Self {
        let words = words.into();
        Self {
            words,
            visit: 0,
            changes: Vec::new(),
            keeping: true,
        }
    }

    /// Whether a whole row obeys a diagram, given each parameter's first literal.
    #[inline(always)]
    pub(super) fn holds(
        &self,
        mut node: Root,
        cells: &[Literal],
        first: &[Literal],
        steps: &mut u64,
    ) -> bool {
        while node > TRUE {
            let parameter = self.words[node];
            node = self.words[node + CHILDREN + cells[parameter] - first[parameter]];
            *steps += 1;
        }
        node == TRUE
    }

    /// The literals that can turn a row that obeys `root` into one that doesn't, with repeats.
    pub(super) fn threats(&mut self, root: Root, literals: &Literals) -> Vec<Literal> {
        self.visit += 1;
        let (mut threats, mut pending) = (Vec::new(), vec![root]);
        while let Some(node) = pending.pop() {
            if node > TRUE && self.words[node + VISIT] != self.visit {
                self.words[node + VISIT] = self.visit;
                for (value, literal) in literals.of(self.words[node]).enumerate() {
                    let child = self.words[node + CHILDREN + value];
                    if child != TRUE {
                        threats.push(literal);
                        pending.push(child);
                    }
                }
            }
        }
        threats
    }

    /// Changes to open cells that make a draft obey `root`, the one nearest the root last.
    pub(super) fn remedy(
        &mut self,
        root: Root,
        draft: &Draft,
        literals: &Literals,
        steps: &mut u64,
    ) -> Option<&[Literal]> {
        self.changes.clear();
        if root <= TRUE {
            return (root == TRUE).then_some(&self.changes);
        }
        let (before, is_marked) = (*steps, self.words[root + WIDEST] != widest::UNKNOWN);
        if is_marked {
            (self.visit, self.keeping) = (self.visit + 1, false);
            if !self.reaches_true(root, draft, literals, steps) {
                return None;
            }
            self.changes.clear();
        }
        (self.visit, self.keeping) = (self.visit + 1, true);
        let found = self.reaches_true(root, draft, literals, steps);
        if !is_marked && *steps - before > LONG_WALK {
            *steps += widest::mark(&mut self.words, root, literals);
        }
        found.then_some(&self.changes)
    }

    /// For an inner node that this walk has not met.
    fn reaches_true(
        &mut self,
        node: Root,
        draft: &Draft,
        literals: &Literals,
        steps: &mut u64,
    ) -> bool {
        self.words[node + VISIT] = self.visit;
        let (parameter, widest) = (self.words[node], self.words[node + WIDEST]);
        let first = literals.first[parameter];
        let kept = CHILDREN + draft.cells[parameter] - first;
        // The child to try first, and those to try after it.
        let (mut at, mut next, end) = match widest {
            _ if draft.set[parameter] => (kept, 0, 0),
            ..CHILDREN => (
                kept,
                CHILDREN,
                CHILDREN + literals.first[parameter + 1] - first,
            ),
            _ if self.keeping => (kept, widest, widest + 1),
            _ => (widest, 0, 0),
        };
        *steps += 4;
        loop {
            let child = self.words[node + at];
            if child == TRUE
                || child != FALSE
                    && self.words[child + VISIT] != self.visit
                    && self.reaches_true(child, draft, literals, steps)
            {
                if at != kept {
                    self.changes.push(first + at - CHILDREN);
                }
                return true;
            } else if next == end {
                return false;
            }
            (at, next, *steps) = (next, next + 1, *steps + 1);
        }
    }
}
