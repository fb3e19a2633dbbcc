//! Conditions as multi-valued decision diagrams (Bryant, 1986; Srinivasan et al., 1990).
//!
//! A diagram judges a row in one step for each parameter, whether it came from a clause or from
//! arithmetic, and one walk over it finds how a row could be changed to obey it.

use super::{Draft, Literal, Literals};
use crate::condition::{Condition, Node};
use crate::random::hash;

/// The place of a node in [`Diagrams::words`].
pub(super) type Root = usize;

pub(super) const FALSE: Root = 0;
pub(super) const TRUE: Root = 1;

/// A node is its parameter, the last walk that met it, then a child for each value.
const VISIT: usize = 1;
const CHILDREN: usize = 2;

/// The children that may be computed for one condition, and for all of a model's.
const WORK_EACH: usize = 4_000_000;
const WORK_ALL: usize = 16_000_000;

/// The diagrams of a model's conditions, in one store.
pub(super) struct Diagrams {
    words: Box<[usize]>,
    visit: usize,
}

impl Diagrams {
    /// The roots whose conjunction is each condition, or `None` for one that grows too large.
    pub(super) fn compile(
        conditions: &[&Condition],
        literals: &Literals,
    ) -> (Self, Vec<Option<Vec<Root>>>) {
        let largest = conditions.iter().map(|c| c.nodes().len()).max();
        let slots = (largest.unwrap_or(0) * 16).min(1 << 18).next_power_of_two();
        let mut compiler = Compiler {
            literals,
            words: vec![0; 2],
            level: vec![0; literals.parameters()].into(),
            levels: 0,
            first_level: 0,
            equal: vec![FALSE; slots].into(),
            computed: vec![[0; 5]; slots].into(),
            children: Vec::new(),
            work: 0,
            work_limit: 0,
        };
        let roots = conditions.iter().map(|c| compiler.compile(c)).collect();
        let words = compiler.words.into();
        (Self { words, visit: 0 }, roots)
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

    /// For a draft that breaks `root`: a change to an open cell that is part of a way to obey it.
    pub(super) fn remedy(
        &mut self,
        root: Root,
        draft: &Draft,
        literals: &Literals,
    ) -> Option<Literal> {
        self.visit += 1;
        let mut change = None;
        self.reaches_true(root, draft, literals, &mut change);
        change
    }

    fn reaches_true(
        &mut self,
        node: Root,
        draft: &Draft,
        literals: &Literals,
        change: &mut Option<Literal>,
    ) -> bool {
        if node <= TRUE || self.words[node + VISIT] == self.visit {
            return node == TRUE;
        }
        self.words[node + VISIT] = self.visit;
        let parameter = self.words[node];
        let first = literals.first[parameter];
        let kept = self.words[node + CHILDREN + draft.cells[parameter] - first];
        if self.reaches_true(kept, draft, literals, change) {
            return true;
        }
        let mut literal = first;
        while !draft.set[parameter] && literal < literals.first[parameter + 1] {
            let child = self.words[node + CHILDREN + literal - first];
            if self.reaches_true(child, draft, literals, change) {
                *change = Some(literal);
                return true;
            }
            literal += 1;
        }
        false
    }
}

struct Compiler<'a> {
    literals: &'a Literals,
    words: Vec<usize>,
    /// Each parameter's height in the diagram under way. Later ones are higher, so that a clause
    /// or a sum grows at its root.
    level: Box<[usize]>,
    levels: usize,
    first_level: usize,
    /// Two caches in which a new entry replaces an old one: nodes by content, and results of
    /// [`Self::choose`]. A miss costs only time.
    equal: Box<[Root]>,
    computed: Box<[[usize; 5]]>,
    children: Vec<Root>,
    work: usize,
    work_limit: usize,
}

impl Compiler<'_> {
    fn compile(&mut self, condition: &Condition) -> Option<Vec<Root>> {
        self.levels += 1;
        self.first_level = self.levels;
        self.work_limit = WORK_ALL.min(self.work + WORK_EACH);
        self.children.clear();
        let nodes = condition.nodes();
        let mut roots: Vec<Root> = Vec::with_capacity(nodes.len());
        for node in nodes {
            let root = match node {
                Node::All(parts) if roots.len() + 1 == nodes.len() => {
                    return Some(parts.iter().map(|&part| roots[part]).collect());
                }
                Node::OneOf { parameter, values } => self.one_of(*parameter, values)?,
                Node::Not(input) => self.choose(roots[*input], FALSE, TRUE)?,
                Node::All(inputs) => inputs
                    .iter()
                    .try_fold(TRUE, |all, &input| self.choose(roots[input], all, FALSE))?,
                Node::Any(inputs) => inputs
                    .iter()
                    .try_fold(FALSE, |any, &input| self.choose(roots[input], TRUE, any))?,
            };
            roots.push(root);
        }
        Some(vec![roots[nodes.len() - 1]])
    }

    fn one_of(&mut self, parameter: usize, values: &[usize]) -> Option<Root> {
        if self.level[parameter] < self.first_level {
            self.levels += 1;
            self.level[parameter] = self.levels;
        }
        self.children
            .resize(self.literals.of(parameter).len(), FALSE);
        for &value in values {
            self.children[value] = TRUE;
        }
        self.node(parameter, 0)
    }

    /// The diagram that is `then` where `test` is true, and `otherwise` elsewhere.
    fn choose(&mut self, test: Root, then: Root, otherwise: Root) -> Option<Root> {
        match (test, then, otherwise) {
            (TRUE, ..) => return Some(then),
            (FALSE, ..) => return Some(otherwise),
            (_, TRUE, FALSE) => return Some(test),
            _ if then == otherwise => return Some(then),
            _ => {}
        }
        let inputs = [test, then, otherwise];
        let slot = hash(&inputs) as usize & (self.computed.len() - 1);
        let [a, b, c, first_level, result] = self.computed[slot];
        if a == test && b == then && c == otherwise && first_level == self.first_level {
            return Some(result);
        }
        let mut top = self.words[test];
        for node in [then, otherwise] {
            if node > TRUE && self.level[self.words[node]] > self.level[top] {
                top = self.words[node];
            }
        }
        let splits = inputs.map(|node| node > TRUE && self.words[node] == top);
        let start = self.children.len();
        for value in 0..self.literals.of(top).len() {
            let words = &self.words[..];
            let under = |input: usize| match splits[input] {
                true => words[inputs[input] + CHILDREN + value],
                false => inputs[input],
            };
            let child = self.choose(under(0), under(1), under(2))?;
            self.children.push(child);
        }
        let result = self.node(top, start)?;
        self.computed[slot] = [test, then, otherwise, self.first_level, result];
        Some(result)
    }

    /// The node on `parameter` with the children from `start`, which it takes off the stack.
    fn node(&mut self, parameter: usize, start: usize) -> Option<Root> {
        let children = &self.children[start..];
        self.work += children.len();
        if self.work > self.work_limit {
            return None;
        }
        let mut node = children[0];
        if children[1..] != children[..children.len() - 1] {
            let slot = (hash(children) as usize ^ parameter) & (self.equal.len() - 1);
            node = self.equal[slot];
            if node == FALSE
                || self.words[node] != parameter
                || !self.words[node + CHILDREN..].starts_with(children)
            {
                node = self.words.len();
                self.words.extend_from_slice(&[parameter, 0]);
                self.words.extend_from_slice(children);
                self.equal[slot] = node;
            }
        }
        self.children.truncate(start);
        Some(node)
    }
}
