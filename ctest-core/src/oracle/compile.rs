//! From conditions to decision diagrams.

use super::Literals;
use super::diagram::{CHILDREN, Diagrams, FALSE, Root, TRUE};
use crate::condition::{Condition, Node};
use crate::random::hash;

/// The children that may be computed for one diagram, and for all of a model's.
const WORK_EACH: usize = 6_000_000;
const WORK_ALL: usize = 24_000_000;

/// The steps that computing a child counts as.
const CHILD: u64 = 6;

/// The values in the sets of one parameter that mark it as compared with another.
const MANY_LISTED: usize = 10_000;

/// The most entries in a cache.
const SLOTS: usize = 1 << 17;

/// For each condition, the roots whose conjunction it is, or `None` if they grow too large.
pub(super) fn apart(
    conditions: &[&Condition],
    literals: &Literals,
    steps: &mut u64,
) -> (Diagrams, Vec<Option<Vec<Root>>>) {
    let largest = conditions.iter().map(|c| c.nodes().len()).max();
    let mut compiler = Compiler::new(literals, largest.unwrap_or(0) * 16);
    let compile = |condition: &&Condition| {
        compiler.begin();
        compiler.compile(condition)
    };
    let roots = conditions.iter().map(compile).collect();
    *steps += compiler.work as u64 * CHILD;
    (Diagrams::new(compiler.words), roots)
}

/// One diagram for all the conditions, unless it grows too large.
pub(super) fn together(
    conditions: &[&Condition],
    literals: &Literals,
    steps: &mut u64,
) -> Option<(Diagrams, Root)> {
    let nodes: usize = conditions.iter().map(|c| c.nodes().len()).sum();
    let mut compiler = Compiler::new(literals, nodes * 256);
    compiler.begin();
    let all = compiler.conjoin(conditions);
    *steps += compiler.work as u64 * CHILD;
    Some((Diagrams::new(compiler.words), all?))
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

impl<'a> Compiler<'a> {
    fn new(literals: &'a Literals, slots: usize) -> Self {
        let slots = slots.min(SLOTS).next_power_of_two();
        Self {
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
        }
    }

    /// Starts a diagram with an order of parameters and an allowance of work of its own.
    fn begin(&mut self) {
        self.levels += 1;
        self.first_level = self.levels;
        self.work_limit = WORK_ALL.min(self.work + WORK_EACH);
        self.children.clear();
    }

    fn conjoin(&mut self, conditions: &[&Condition]) -> Option<Root> {
        let mut all = TRUE;
        for (index, condition) in conditions.iter().enumerate() {
            let roots = self.compile(condition)?;
            for (place, &root) in roots.iter().enumerate() {
                let before = self.work;
                all = self.choose(root, all, FALSE)?;
                // A diagram seldom shrinks, so the rest would cost as much each.
                let rest = (conditions.len() - index - 1) + (roots.len() - place - 1);
                if (self.work - before).saturating_mul(rest) > 2 * WORK_EACH {
                    return None;
                }
            }
        }
        Some(all)
    }

    fn compile(&mut self, condition: &Condition) -> Option<Vec<Root>> {
        let nodes = condition.nodes();
        self.place_compared(nodes);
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

    /// In `a < b`, each value of one parameter picks a set of the other's. The other goes lower:
    /// above, it would be rebuilt for each set, in cubic time.
    fn place_compared(&mut self, nodes: &[Node]) {
        if nodes.len() * nodes.len() < MANY_LISTED {
            return;
        }
        let mut listed = vec![0; self.level.len()];
        for node in nodes {
            if let Node::OneOf { parameter, values } = node {
                listed[*parameter] += values.len() - 1;
                if listed[*parameter] > MANY_LISTED {
                    self.place(*parameter);
                }
            }
        }
        // So large a condition is slower still without a diagram.
        self.work_limit = WORK_ALL.min(self.work_limit + 8 * listed.iter().sum::<usize>());
    }

    /// Puts a parameter above all that have a level, unless it has one.
    fn place(&mut self, parameter: usize) {
        if self.level[parameter] < self.first_level {
            self.levels += 1;
            self.level[parameter] = self.levels;
        }
    }

    fn one_of(&mut self, parameter: usize, values: &[usize]) -> Option<Root> {
        if self.work > self.work_limit {
            return None;
        }
        self.place(parameter);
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
        // Where each input's children start, or 0 if it is the same under every value.
        let children = |node: Root| match node > TRUE && self.words[node] == top {
            true => node + CHILDREN,
            false => 0,
        };
        let (tests, thens, others) = (children(test), children(then), children(otherwise));
        let (start, size) = (self.children.len(), self.literals.of(top).len());
        let (mut value, mut last, mut child) = (0, (usize::MAX, 0, 0), FALSE);
        while value < size {
            let words = &self.words[..];
            let a = if tests > 0 {
                words[tests + value]
            } else {
                test
            };
            let b = if thens > 0 {
                words[thens + value]
            } else {
                then
            };
            let c = if others > 0 {
                words[others + value]
            } else {
                otherwise
            };
            // Neighbouring values mostly lead to the same nodes.
            if a != last.0 || b != last.1 || c != last.2 {
                (child, last) = (self.choose(a, b, c)?, (a, b, c));
            }
            self.children.push(child);
            value += 1;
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
                self.words.extend_from_slice(&[parameter, 0, 0]);
                self.words.extend_from_slice(children);
                self.equal[slot] = node;
            }
        }
        self.children.truncate(start);
        Some(node)
    }
}
