//! The compiled form of a constraint, which every constraint language is lowered to.
//!
//! A condition is a graph and not a tree, so arithmetic can share its partial results. Nodes refer
//! only to earlier nodes, so nothing that walks a condition needs recursion.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Cell, Parameter};

/// The place of a node in its condition or builder.
pub type NodeId = usize;

/// One step of a condition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    /// The parameter has one of these values.
    OneOf {
        /// The parameter's index.
        parameter: usize,
        /// Some of its values, but not all, in ascending order.
        values: Vec<usize>,
    },
    /// An earlier node is false.
    Not(NodeId),
    /// All these earlier nodes are true. Of none, it is true.
    All(Vec<NodeId>),
    /// One of these earlier nodes is true. Of none, it is false.
    Any(Vec<NodeId>),
}

impl Node {
    /// The nodes that this one is computed from.
    pub fn inputs(&self) -> &[NodeId] {
        match self {
            Self::OneOf { .. } => &[],
            Self::Not(input) => std::slice::from_ref(input),
            Self::All(inputs) | Self::Any(inputs) => inputs,
        }
    }
}

/// A statement that is true or false of each row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// Shared, as a design copies its model for each invalid value.
    nodes: Arc<Vec<Node>>,
}

impl Condition {
    /// The nodes, each after its inputs. The last is the whole statement.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Whether the statement is true of a whole row.
    ///
    /// # Panics
    /// If the row lacks a parameter that it speaks of.
    pub fn holds(&self, row: &[usize]) -> bool {
        // Plain loops, as the macro runs this unoptimised.
        let (nodes, mut id) = (self.nodes(), 0);
        let truth = &mut vec![false; nodes.len()][..];
        while id < nodes.len() {
            truth[id] = match &nodes[id] {
                Node::OneOf { parameter, values } => match values[..] {
                    [only] => row[*parameter] == only,
                    _ => values.binary_search(&row[*parameter]).is_ok(),
                },
                Node::Not(input) => !truth[*input],
                Node::All(inputs) => !some_is(false, inputs, truth),
                Node::Any(inputs) => some_is(true, inputs, truth),
            };
            id += 1;
        }
        truth[id - 1]
    }

    /// How many nodes and edges it has.
    pub(crate) fn size(&self) -> u64 {
        let own = |node: &Node| 1 + node.inputs().len() as u64;
        self.nodes.iter().map(own).sum()
    }

    /// The parameters that it speaks of, in ascending order.
    pub fn parameters(&self) -> Vec<usize> {
        let mut parameters = Vec::new();
        for node in self.nodes() {
            if let Node::OneOf { parameter, .. } = node {
                parameters.push(*parameter);
            }
        }
        parameters.sort_unstable();
        parameters.dedup();
        parameters
    }

    /// Makes it treat the parameter's `new` value, which is its last, as it does `twin`.
    pub(crate) fn add_twin(&mut self, twin: Cell, new: usize) {
        for node in Arc::make_mut(&mut self.nodes) {
            if let Node::OneOf { parameter, values } = node
                && *parameter == twin.parameter
                && values.binary_search(&twin.value).is_ok()
            {
                values.push(new);
            }
        }
    }

    /// The statement that is true just where this one is false.
    #[must_use]
    pub fn negated(mut self) -> Self {
        let whole = self.nodes.len() - 1;
        Arc::make_mut(&mut self.nodes).push(Node::Not(whole));
        self
    }
}

fn some_is(wanted: bool, inputs: &[NodeId], truth: &[bool]) -> bool {
    let mut index = 0;
    while index < inputs.len() && truth[inputs[index]] != wanted {
        index += 1;
    }
    index < inputs.len()
}

/// Builds a [`Condition`] from its leaves up, folding constants and merging the statements about
/// one parameter as it goes.
///
/// ```
/// use ctest_core::{Cell, Parameter, condition::Builder};
///
/// let parameters = [Parameter::new("os", ["linux", "mac"]), Parameter::new("gpu", ["no", "yes"])];
/// let mut builder = Builder::new(&parameters);
/// let mac = builder.is(Cell { parameter: 0, value: 1 });
/// let no_gpu = builder.is(Cell { parameter: 1, value: 0 });
/// let rule = builder.implies(mac, no_gpu);
/// let rule = builder.finish(rule);
/// assert!(rule.holds(&[0, 1]) && !rule.holds(&[1, 1]));
/// ```
#[derive(Debug)]
pub struct Builder<'a> {
    parameters: &'a [Parameter],
    nodes: Vec<Node>,
}

const FALSE: NodeId = 0;
const TRUE: NodeId = 1;

impl<'a> Builder<'a> {
    /// A builder of conditions on these parameters.
    pub fn new(parameters: &'a [Parameter]) -> Self {
        Self {
            parameters,
            nodes: vec![Node::Any(Vec::new()), Node::All(Vec::new())],
        }
    }

    /// How many nodes it holds.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Always true, or always false.
    pub fn constant(&self, truth: bool) -> NodeId {
        if truth { TRUE } else { FALSE }
    }

    /// The row holds this cell.
    ///
    /// # Panics
    /// If there is no such parameter or value.
    pub fn is(&mut self, cell: Cell) -> NodeId {
        self.one_of(cell.parameter, vec![cell.value])
    }

    /// The parameter has one of these values.
    ///
    /// # Panics
    /// If there is no such parameter or value.
    pub fn one_of(&mut self, parameter: usize, mut values: Vec<usize>) -> NodeId {
        values.sort_unstable();
        values.dedup();
        let Parameter {
            name, values: all, ..
        } = &self.parameters[parameter];
        match values.last() {
            None => FALSE,
            Some(&last) if last >= all.len() => panic!("`{name}` has no value {last}"),
            _ if values.len() == all.len() => TRUE,
            _ => self.push(Node::OneOf { parameter, values }),
        }
    }

    /// `input` is false.
    pub fn not(&mut self, input: NodeId) -> NodeId {
        match &self.nodes[input] {
            _ if input <= TRUE => self.constant(input == FALSE),
            Node::Not(twice) => *twice,
            Node::OneOf { parameter, values } => {
                let all = 0..self.parameters[*parameter].values.len();
                let others = all.filter(|v| values.binary_search(v).is_err()).collect();
                self.one_of(*parameter, others)
            }
            _ => self.push(Node::Not(input)),
        }
    }

    /// Every input is true.
    pub fn all(&mut self, inputs: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.join(inputs, true)
    }

    /// Some input is true.
    pub fn any(&mut self, inputs: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.join(inputs, false)
    }

    /// `conclusion` is true wherever `premise` is.
    pub fn implies(&mut self, premise: NodeId, conclusion: NodeId) -> NodeId {
        let otherwise = self.not(premise);
        self.any([otherwise, conclusion])
    }

    /// A finished condition is true.
    pub fn condition(&mut self, condition: &Condition) -> NodeId {
        let mut ids: Vec<NodeId> = Vec::new();
        for node in condition.nodes() {
            let inputs: Vec<NodeId> = node.inputs().iter().map(|&input| ids[input]).collect();
            ids.push(match node {
                Node::OneOf { .. } => self.push(node.clone()),
                Node::Not(_) => self.not(inputs[0]),
                Node::All(_) => self.all(inputs),
                Node::Any(_) => self.any(inputs),
            });
        }
        ids[ids.len() - 1]
    }

    /// The condition that `root` states, without the nodes that it doesn't need.
    pub fn finish(&self, root: NodeId) -> Condition {
        let mut needed = vec![false; root + 1];
        needed[root] = true;
        for id in (0..=root).rev() {
            if needed[id] {
                for &input in self.nodes[id].inputs() {
                    needed[input] = true;
                }
            }
        }
        let mut new_id = vec![0; root + 1];
        let mut nodes = Vec::new();
        for id in (0..=root).filter(|&id| needed[id]) {
            let renumber = |inputs: &[NodeId]| inputs.iter().map(|&input| new_id[input]).collect();
            nodes.push(match &self.nodes[id] {
                Node::Not(input) => Node::Not(new_id[*input]),
                Node::All(inputs) => Node::All(renumber(inputs)),
                Node::Any(inputs) => Node::Any(renumber(inputs)),
                leaf => leaf.clone(),
            });
            new_id[id] = nodes.len() - 1;
        }
        Condition {
            nodes: Arc::new(nodes),
        }
    }

    fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn join(&mut self, inputs: impl IntoIterator<Item = NodeId>, all: bool) -> NodeId {
        let (neutral, deciding) = (self.constant(all), self.constant(!all));
        let mut kept = Vec::new();
        let mut leaves: BTreeMap<usize, Vec<NodeId>> = BTreeMap::new();
        for input in inputs {
            match self.nodes[input] {
                Node::OneOf { parameter, .. } => leaves.entry(parameter).or_default().push(input),
                _ => kept.push(input),
            }
        }
        for (parameter, leaves) in leaves {
            kept.push(self.merge(parameter, &leaves, all));
        }
        kept.retain(|&input| input != neutral);
        kept.sort_unstable();
        kept.dedup();
        match kept[..] {
            [] => neutral,
            [only] => only,
            _ if kept.contains(&deciding) => deciding,
            _ if all => self.push(Node::All(kept)),
            _ => self.push(Node::Any(kept)),
        }
    }

    /// One leaf for the values that all, or any, of some leaves on one parameter allow.
    fn merge(&mut self, parameter: usize, leaves: &[NodeId], all: bool) -> NodeId {
        if let [only] = leaves {
            return *only;
        }
        let mut allowed = Vec::new();
        for &leaf in leaves {
            if let Node::OneOf { values, .. } = &self.nodes[leaf] {
                allowed.extend_from_slice(values);
            }
        }
        if all {
            allowed.sort_unstable();
            let in_all = allowed
                .chunk_by(usize::eq)
                .filter(|run| run.len() == leaves.len());
            allowed = in_all.map(|run| run[0]).collect();
        }
        self.one_of(parameter, allowed)
    }
}
