//! Evaluates a condition on 64 rows at once, one to a bit.

use super::holders::Holders;
use crate::condition::{Condition, Node};

/// Keeps its room for the truths of nodes from one condition to the next.
#[derive(Default)]
pub(super) struct Evaluator {
    truths: Vec<u64>,
}

impl Evaluator {
    /// On the block of `holders` at `place`. The answer means nothing for a row with open cells.
    pub fn on_block(&mut self, condition: &Condition, holders: &Holders, place: usize) -> u64 {
        self.run(condition, |parameter, values| {
            let block = holders.block(parameter, place).iter();
            let fitting = block.filter(|(value, _)| values.binary_search(value).is_ok());
            fitting.fold(0, |all, (_, rows)| all | rows)
        })
    }

    /// On `row` with each of 64 values of the parameter `free`, from `64 * place` on.
    pub fn on_values(
        &mut self,
        condition: &Condition,
        row: &[usize],
        free: usize,
        place: usize,
    ) -> u64 {
        self.run(condition, |parameter, values| {
            if parameter != free {
                return u64::MAX * u64::from(values.binary_search(&row[parameter]).is_ok());
            }
            let from = |place| values.partition_point(|&value| value < place * 64);
            match values[from(place)..from(place + 1)] {
                // A comparison allows a run of values.
                ref run @ [first, .., last] if last - first + 1 == run.len() => {
                    u64::MAX >> (64 - run.len()) << (first % 64)
                }
                ref some => some.iter().fold(0, |all, value| all | 1 << (value % 64)),
            }
        })
    }

    fn run(&mut self, condition: &Condition, one_of: impl Fn(usize, &[usize]) -> u64) -> u64 {
        let truths = &mut self.truths;
        truths.clear();
        for node in condition.nodes() {
            truths.push(match node {
                Node::OneOf { parameter, values } => one_of(*parameter, values),
                Node::Not(input) => !truths[*input],
                Node::All(inputs) => inputs.iter().fold(u64::MAX, |all, &i| all & truths[i]),
                Node::Any(inputs) => inputs.iter().fold(0, |any, &i| any | truths[i]),
            });
        }
        truths[truths.len() - 1]
    }
}
