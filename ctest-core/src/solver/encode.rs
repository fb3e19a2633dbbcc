//! Conditions as clauses: a variable for each value, and one for each inner node (Tseitin).

use super::{Literal, Solver};
use crate::condition::{Condition, Node};
use crate::{Cell, Row};

/// Up to this many values, forbidding each pair takes fewer clauses than a chain does.
const PAIRWISE_VALUES: usize = 6;

pub(super) struct Encoding {
    sizes: Vec<usize>,
    /// The variable of each parameter's first value. Parameters get variables on first mention.
    first_variable: Vec<Option<Literal>>,
    variables: Literal,
}

impl Encoding {
    pub(super) fn new(sizes: Vec<usize>) -> Self {
        Self {
            first_variable: vec![None; sizes.len()],
            sizes,
            variables: 0,
        }
    }

    /// The literal for a cell, unless no condition speaks of its parameter.
    pub(super) fn literal(&self, cell: Cell) -> Option<Literal> {
        let first = self.first_variable[cell.parameter]?;
        Some(self.value_literal(cell.parameter, first, cell.value))
    }

    /// The row that an assignment stands for, with the first value where it says nothing.
    pub(super) fn decode(&self, assignment: &[bool]) -> Row {
        let is_true = |literal: Literal| {
            let variable = assignment.get(literal.unsigned_abs() as usize - 1);
            variable.copied().unwrap_or(false) == (literal > 0)
        };
        let value_of = |parameter| {
            let mut values = 0..self.sizes[parameter];
            values.find(|&value| self.literal(Cell { parameter, value }).is_none_or(is_true))
        };
        (0..self.sizes.len())
            .map(|p| value_of(p).unwrap_or(0))
            .collect()
    }

    /// Adds the clauses that define `condition`, and returns the literal that equals it.
    pub(super) fn encode(&mut self, condition: &Condition, solver: &mut impl Solver) -> Literal {
        let mut literals: Vec<Literal> = Vec::with_capacity(condition.nodes().len());
        for node in condition.nodes() {
            let inputs = node.inputs().iter().map(|&input| literals[input]);
            let literal = match node {
                Node::OneOf { parameter, values } => self.one_of(*parameter, values, solver),
                Node::Not(input) => -literals[*input],
                Node::Any(_) => self.any(inputs.collect(), solver),
                Node::All(_) => -self.any(inputs.map(|input| -input).collect(), solver),
            };
            literals.push(literal);
        }
        literals[literals.len() - 1]
    }

    fn value_literal(&self, parameter: usize, first: Literal, value: usize) -> Literal {
        match (self.sizes[parameter], value) {
            (2, 0) => -first,
            (2, _) => first,
            _ => first + value as Literal,
        }
    }

    fn one_of(&mut self, parameter: usize, values: &[usize], solver: &mut impl Solver) -> Literal {
        let size = self.sizes[parameter];
        let first = match self.first_variable[parameter] {
            Some(first) => first,
            None => self.declare(parameter, solver),
        };
        if size > PAIRWISE_VALUES {
            // A comparison allows a run of values, which the chain states in two literals.
            let runs = values.chunk_by(|a, b| a + 1 == *b);
            let runs =
                runs.map(|run| self.between(first, size, run[0], run[run.len() - 1], solver));
            let runs = runs.collect();
            return self.any(runs, solver);
        }
        let literal = |value| self.value_literal(parameter, first, value);
        if values.len() * 2 <= size {
            self.any(values.iter().copied().map(literal).collect(), solver)
        } else {
            let others = (0..size).filter(|value| values.binary_search(value).is_err());
            -self.any(others.map(literal).collect(), solver)
        }
    }

    /// The value of a parameter with a chain is from `low` to `high`.
    fn between(
        &mut self,
        first: Literal,
        size: usize,
        low: usize,
        high: usize,
        solver: &mut impl Solver,
    ) -> Literal {
        if low == high {
            return first + low as Literal;
        }
        let at_most = |value: usize| match value {
            0 => first,
            _ => first + (size + value - 1) as Literal,
        };
        let outside = [
            low.checked_sub(1).map(at_most),
            (high + 1 < size).then(|| -at_most(high)),
        ];
        -self.any(outside.into_iter().flatten().collect(), solver)
    }

    fn any(&mut self, mut inputs: Vec<Literal>, solver: &mut impl Solver) -> Literal {
        if let [only] = inputs[..] {
            return only;
        }
        let any = self.fresh();
        for &input in &inputs {
            solver.add_clause(&[-input, any]);
        }
        inputs.push(-any);
        solver.add_clause(&inputs);
        any
    }

    /// Gives a parameter its variables, of which exactly one is true. If there are many, a chain of
    /// more follows them, each true when the value is at most its own.
    fn declare(&mut self, parameter: usize, solver: &mut impl Solver) -> Literal {
        let first = self.variables + 1;
        self.first_variable[parameter] = Some(first);
        let size = self.sizes[parameter];
        if size == 2 {
            return self.fresh();
        }
        let values: Vec<Literal> = (0..size).map(|_| self.fresh()).collect();
        solver.add_clause(&values);
        if size <= PAIRWISE_VALUES {
            for (index, &value) in values.iter().enumerate() {
                for &earlier in &values[..index] {
                    solver.add_clause(&[-value, -earlier]);
                }
            }
        } else {
            let mut any_earlier = first;
            for &value in &values[1..] {
                solver.add_clause(&[-value, -any_earlier]);
                any_earlier = self.any(vec![value, any_earlier], solver);
            }
        }
        first
    }

    fn fresh(&mut self) -> Literal {
        self.variables += 1;
        self.variables
    }
}
