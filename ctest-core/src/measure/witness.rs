//! A valid row that moves from question to question, by evaluating the constraints alone.

use super::clusters::Clusters;
use super::evaluate::{Evaluator, OPEN};
use super::memory::Question;
use super::values::Values;
use crate::random::Random;
use crate::{Cell, Row, Tuple};

pub(super) struct Witness {
    /// Valid, once the judge knows that some row is.
    pub row: Row,
    /// All open between questions.
    draft: Row,
    random: Random,
    pub evaluator: Evaluator,
}

impl Witness {
    pub fn new(parameters: usize) -> Self {
        Self {
            row: Row::new(),
            draft: vec![OPEN; parameters],
            random: Random::new(0),
            evaluator: Evaluator::default(),
        }
    }

    /// Settles the values that fit the row once the question is written into it, and moves to one
    /// of them. Returns whether there was one.
    pub fn vary(&mut self, clusters: &Clusters, question: &mut Question) -> bool {
        let (parameter, mut changed) = (question.parameter, Tuple::new());
        for cell in question.part {
            let value = std::mem::replace(&mut self.row[cell.parameter], cell.value);
            changed.extend((value != cell.value).then_some(Cell { value, ..*cell }));
        }
        let mut fitting = question.open.clone();
        clusters.narrow(
            &mut self.evaluator,
            &self.row,
            &changed,
            parameter,
            &mut fitting,
        );
        question.open.remove_all(&fitting);
        let value = fitting.any(&mut self.random);
        match value {
            Some(value) => self.row[parameter] = value,
            None => write(&mut self.row, &changed),
        }
        value.is_some()
    }

    /// Changes at random what was not asked, so that the row holds many new tuples.
    pub fn scatter(&mut self, clusters: &Clusters, question: &Question) {
        let mut fitting = Values::default();
        for &parameter in &clusters.all[question.cluster].parameters {
            if !question.is_about(parameter) {
                fitting.words.clone_from(&clusters.domains[parameter].words);
                clusters.narrow(&mut self.evaluator, &self.row, &[], parameter, &mut fitting);
                self.row[parameter] = (fitting.any(&mut self.random)).expect("its own value fits");
            }
        }
    }

    /// Rules out the values that break some one constraint whatever else a row has, and tries to
    /// make a new row for one of the others. Returns whether it did.
    pub fn rebuild(&mut self, clusters: &Clusters, question: &mut Question) -> bool {
        let (part, parameter) = (question.part, question.parameter);
        write(&mut self.draft, part);
        let (mut possible, mut impossible) = (question.open.clone(), question.open.clone());
        clusters.narrow(
            &mut self.evaluator,
            &self.draft,
            part,
            parameter,
            &mut possible,
        );
        impossible.remove_all(&possible);
        question.rule_out(&impossible);
        let Some(value) = possible.any(&mut self.random) else {
            (part.iter()).for_each(|cell| self.draft[cell.parameter] = OPEN);
            return false;
        };
        self.draft[parameter] = value;
        let parameters = &clusters.all[question.cluster].parameters;
        let (later, first) = parameters.split_at(self.random.below(parameters.len()));
        let is_whole = first.iter().chain(later).all(|&parameter| {
            if self.draft[parameter] == OPEN {
                possible
                    .words
                    .clone_from(&clusters.domains[parameter].words);
                clusters.narrow(
                    &mut self.evaluator,
                    &self.draft,
                    &[],
                    parameter,
                    &mut possible,
                );
                self.draft[parameter] = possible.any(&mut self.random).unwrap_or(OPEN);
            }
            self.draft[parameter] != OPEN
        });
        for &parameter in parameters {
            let value = std::mem::replace(&mut self.draft[parameter], OPEN);
            if is_whole {
                self.row[parameter] = value;
            }
        }
        is_whole
    }
}

fn write(row: &mut [usize], cells: &[Cell]) {
    (cells.iter()).for_each(|cell| row[cell.parameter] = cell.value);
}
