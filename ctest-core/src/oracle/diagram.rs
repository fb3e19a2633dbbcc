//! Conditions as multi-valued decision diagrams (Bryant, 1986; Srinivasan et al., 1990).
//!
//! A diagram judges a row in one step for each parameter, whether it came from a clause or from
//! arithmetic, and one walk over it finds how a row could be changed to obey it.

use super::{Draft, Literal, Literals};

/// The place of a node in [`Diagrams::words`].
pub(super) type Root = usize;

pub(super) const FALSE: Root = 0;
pub(super) const TRUE: Root = 1;

/// A node is its parameter, the last walk that met it, then a child for each value.
const VISIT: usize = 1;
pub(super) const CHILDREN: usize = 2;

/// The diagrams of a model's conditions, in one store.
pub(super) struct Diagrams {
    words: Box<[usize]>,
    visit: usize,
    changes: Vec<Literal>,
}

impl Diagrams {
    pub(super) fn new(words: Vec<usize>) -> Self {
        let words = words.into();
        Self {
            words,
            visit: 0,
            changes: Vec::new(),
        }
    }

    pub(super) fn holds(&self, mut node: Root, cells: &[Literal], literals: &Literals) -> bool {
        while node > TRUE {
            let parameter = self.words[node];
            node = self.words[node + CHILDREN + cells[parameter] - literals.first[parameter]];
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
    ) -> Option<&[Literal]> {
        self.visit += 1;
        self.changes.clear();
        self.reaches_true(root, draft, literals)
            .then_some(&self.changes)
    }

    fn reaches_true(&mut self, node: Root, draft: &Draft, literals: &Literals) -> bool {
        if node <= TRUE || self.words[node + VISIT] == self.visit {
            return node == TRUE;
        }
        self.words[node + VISIT] = self.visit;
        let parameter = self.words[node];
        let first = literals.first[parameter];
        let kept = self.words[node + CHILDREN + draft.cells[parameter] - first];
        if self.reaches_true(kept, draft, literals) {
            return true;
        }
        let mut literal = first;
        while !draft.set[parameter] && literal < literals.first[parameter + 1] {
            let child = self.words[node + CHILDREN + literal - first];
            if child != FALSE && self.reaches_true(child, draft, literals) {
                self.changes.push(literal);
                return true;
            }
            literal += 1;
        }
        false
    }
}
