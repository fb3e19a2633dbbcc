//! Evaluates a condition on 64 rows at once, one to a bit. A row may leave parameters open.

use super::holders::Holders;
use crate::condition::{Condition, Node};

/// In a row, any value.
pub(super) const OPEN: usize = usize::MAX;

#[derive(Default)]
pub(super) struct Evaluator {
    /// For each node, the rows in which it may be true, and those in which it must be.
    truths: Vec<(u64, u64)>,
    /// The nodes evaluated so far.
    pub steps: u64,
}

impl Evaluator {
    /// On the block of `holders` at `place`. The answer means nothing for a row with open cells.
    pub fn on_block(&mut self, condition: &Condition, holders: &Holders, place: usize) -> u64 {
        self.run(condition, |parameter, values| {
            let block = holders.block(parameter, place).iter();
            let fitting = block.filter(|(value, _)| values.binary_search(value).is_ok());
            Some(fitting.fold(0, |all, (_, rows)| all | rows))
        })
    }

    /// On `row` with each of 64 values of the parameter `free`, from `64 * place` on. A no is sure,
    /// and so is a yes if the condition speaks of no open parameter.
    pub fn on_values(
        &mut self,
        condition: &Condition,
        row: &[usize],
        free: usize,
        place: usize,
    ) -> u64 {
        self.run(condition, |parameter, values| {
            if parameter != free {
                let holds = || u64::MAX * u64::from(values.binary_search(&row[parameter]).is_ok());
                return (row[parameter] != OPEN).then(holds);
            }
            let from = |place| values.partition_point(|&value| value < place * 64);
            Some(match values[from(place)..from(place + 1)] {
                // A comparison allows a run of values.
                ref run @ [first, .., last] if last - first + 1 == run.len() => {
                    u64::MAX >> (64 - run.len()) << (first % 64)
                }
                ref some => some.iter().fold(0, |all, value| all | 1 << (value % 64)),
            })
        })
    }

    /// `one_of` has no answer for an open parameter.
    fn run(
        &mut self,
        condition: &Condition,
        one_of: impl Fn(usize, &[usize]) -> Option<u64>,
    ) -> u64 {
        let truths = &mut self.truths;
        truths.clear();
        for node in condition.nodes() {
            let inputs = node.inputs().iter().map(|&input| truths[input]);
            truths.push(match node {
                Node::OneOf { parameter, values } => {
                    one_of(*parameter, values).map_or((!0, 0), |rows| (rows, rows))
                }
                Node::Not(input) => (!truths[*input].1, !truths[*input].0),
                Node::All(_) => inputs.fold((!0, !0), |a, b| (a.0 & b.0, a.1 & b.1)),
                Node::Any(_) => inputs.fold((0, 0), |a, b| (a.0 | b.0, a.1 | b.1)),
            });
        }
        self.steps += truths.len() as u64;
        truths[truths.len() - 1].0
    }
}
