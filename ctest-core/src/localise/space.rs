//! Builds valid rows, one wish at a time, that avoid some tuples.

use std::collections::HashMap;

use crate::condition::Builder;
use crate::random::Random;
use crate::solver::{Batsat, Completer, Completion, Literal, TooHard};
use crate::{Cell, Constraint, Model, PartialRow, Row, Tuple};

pub(super) struct Space {
    pub(super) model: Model,
    pub(super) random: Random,
    completer: Completer<Batsat>,
    /// Whether the solver has a say in each parameter.
    constrained: Vec<bool>,
    /// For each tuple that has ever been avoided, the literal that forbids it.
    bans: HashMap<Tuple, Literal>,
    in_force: Vec<Literal>,
}

/// A partial row that some valid row holds.
pub(super) struct Draft {
    cells: PartialRow,
    /// Such a row. Its open cells are the solver's choice, and so decide nothing.
    witness: Row,
}

impl Draft {
    pub(super) fn is_open(&self, parameter: usize) -> bool {
        self.cells[parameter].is_none()
    }
}

impl Space {
    pub(super) fn new(model: Model) -> Self {
        let mut constrained = vec![false; model.parameters().len()];
        for constraint in model.constraints() {
            for parameter in constraint.condition.parameters() {
                constrained[parameter] = true;
            }
        }
        Self {
            completer: Completer::new(&model, model.constraints()),
            random: Random::new(0),
            model,
            constrained,
            bans: HashMap::new(),
            in_force: Vec::new(),
        }
    }

    /// From now on, builds only rows that hold none of `tuples`.
    pub(super) fn avoid<'a>(&mut self, tuples: impl IntoIterator<Item = &'a Tuple>) {
        self.in_force.clear();
        for tuple in tuples {
            let ban = self.bans.entry(tuple.clone()).or_insert_with(|| {
                let mut builder = Builder::new(self.model.parameters());
                let cells: Vec<_> = tuple.iter().map(|&cell| builder.is(cell)).collect();
                let held = builder.all(cells);
                for cell in tuple {
                    self.constrained[cell.parameter] = true;
                }
                self.completer.encode(&Constraint {
                    text: String::new(),
                    condition: builder.finish(held).negated(),
                })
            });
            self.in_force.push(*ban);
        }
    }

    /// A draft that holds `tuple`, if a row can.
    pub(super) fn draft(&mut self, tuple: &[Cell]) -> Result<Option<Draft>, TooHard> {
        let Completion::Row(witness) = self.completer.complete_under(&self.in_force, tuple)? else {
            return Ok(None);
        };
        let mut cells = vec![None; witness.len()];
        for cell in tuple {
            cells[cell.parameter] = Some(cell.value);
        }
        Ok(Some(Draft { cells, witness }))
    }

    /// Adds all of `tuple` to `draft`, if a row can hold both.
    pub(super) fn extend(&mut self, draft: &mut Draft, tuple: &[Cell]) -> Result<bool, TooHard> {
        let clashes = |cell: &Cell| draft.cells[cell.parameter].is_some_and(|v| v != cell.value);
        if tuple.iter().any(clashes) {
            return Ok(false);
        }
        let needs_solver = |cell: &Cell| {
            self.constrained[cell.parameter] && draft.witness[cell.parameter] != cell.value
        };
        if tuple.iter().any(needs_solver) {
            let cells = [&Cell::of_partial_row(&draft.cells), tuple].concat();
            let larger = self.draft(&cells)?;
            return Ok(larger.map(|larger| *draft = larger).is_some());
        }
        for cell in tuple {
            draft.cells[cell.parameter] = Some(cell.value);
            draft.witness[cell.parameter] = cell.value;
        }
        Ok(true)
    }

    /// Gives a parameter the first of `values` that it can take, if any, and returns that.
    pub(super) fn choose(
        &mut self,
        draft: &mut Draft,
        parameter: usize,
        values: impl IntoIterator<Item = usize>,
    ) -> Result<Option<usize>, TooHard> {
        for value in values {
            if self.extend(draft, &[Cell { parameter, value }])? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// Completes `draft` with as much of `like` as it can take.
    pub(super) fn finish(&mut self, mut draft: Draft, like: &[usize]) -> Result<Row, TooHard> {
        let open = Cell::of_row(like).filter(|cell| draft.is_open(cell.parameter));
        let open: Tuple = open.collect();
        if !self.extend(&mut draft, &open)? {
            for cell in &open {
                self.extend(&mut draft, &[*cell])?;
            }
            for &Cell { parameter, value } in &open {
                if draft.is_open(parameter) {
                    let others = (value + 1..self.model.size(parameter)).chain(0..value);
                    self.choose(&mut draft, parameter, others)?;
                }
            }
        }
        Ok(draft.witness)
    }

    /// The numbers below `count`, in a random order.
    pub(super) fn shuffled(&mut self, count: usize) -> Vec<usize> {
        let mut numbers: Vec<_> = (0..count).collect();
        self.random.pick(&mut numbers, count);
        numbers
    }
}
