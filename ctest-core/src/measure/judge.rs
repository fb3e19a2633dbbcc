//! Decides which values of one parameter make a valid tuple with some other cells.
//!
//! A yes rests on a row that obeys the constraints, and a no on varisat, or on one constraint that
//! the tuple breaks by itself. The cheapest way comes first: rows and conflicts from earlier
//! questions, a change to the latest valid row, a new row made greedily, and only then the solver.

use super::clusters::Clusters;
use super::memory::{Memory, Question};
use super::solver::Varisat;
use super::values::Values;
use super::witness::Witness;
use crate::solver::{Completer, Completion, TooHard};
use crate::{Cell, Constraint, Model, Row, Tuple, holds, limits};

pub(super) struct Judge<'a> {
    model: &'a Model,
    clusters: Clusters<'a>,
    /// For each cluster, its solver.
    completers: Vec<Option<Box<Completer<Varisat>>>>,
    memory: Memory,
    witness: Witness,
    /// Whether there is a valid row, once that is known.
    is_satisfiable: Option<bool>,
    solver_steps: u64,
    most_steps: u64,
    /// Room that each question uses again.
    spare: (Tuple, Values),
}

impl<'a> Judge<'a> {
    /// A judge of the rows of `model` that obey `constraints`, in place of its own.
    pub fn new(model: &'a Model, constraints: Vec<&'a Constraint>) -> Self {
        let count = model.parameters().len();
        let clusters = Clusters::new(&model.sizes(), constraints);
        Self {
            model,
            completers: clusters.all.iter().map(|_| None).collect(),
            memory: Memory::new(count, clusters.all.len()),
            witness: Witness::new(count),
            is_satisfiable: None,
            solver_steps: 0,
            most_steps: limits::MEASURE_STEPS,
            spare: Default::default(),
            clusters,
        }
    }

    /// Gives up after so many more steps.
    pub fn allow_steps(&mut self, steps: u64) {
        self.most_steps = self.steps().saturating_add(steps);
    }

    fn steps(&self) -> u64 {
        self.witness.evaluator.steps + self.solver_steps
    }

    pub fn constraints(&self) -> &[&'a Constraint] {
        &self.clusters.constraints
    }

    /// The values that constraints on this parameter alone allow.
    pub fn domain(&self, parameter: usize) -> &Values {
        &self.clusters.domains[parameter]
    }

    /// Whether all those are valid with any valid tuple.
    pub fn is_free(&self, parameter: usize) -> bool {
        self.clusters.of[parameter].is_none()
    }

    /// Spares the solver the search for a first valid row.
    pub fn start_from(&mut self, valid: Row) {
        (self.witness.row, self.is_satisfiable) = (valid, Some(true));
    }

    /// Whether some valid row holds `tuple`.
    pub fn allows(&mut self, tuple: &[Cell]) -> Result<bool, TooHard> {
        let satisfiable = match self.is_satisfiable {
            Some(known) => known,
            None => self.find_first_row()?,
        };
        self.is_satisfiable = Some(satisfiable);
        let mut cells = tuple.to_vec();
        cells.sort_unstable_by_key(|&cell| (self.clusters.of[cell.parameter], cell));
        cells.dedup();
        if !satisfiable
            || !(cells.iter())
                .all(|cell| self.clusters.domains[cell.parameter].contains(cell.value))
            || cells.windows(2).any(|w| w[0].parameter == w[1].parameter)
        {
            return Ok(false);
        }
        while let Some(last) = cells.pop() {
            let mut values = Values::only(last.value);
            self.keep_valid(&cells, last.parameter, &mut values)?;
            if values.is_empty() {
                return Ok(false);
            }
            let of = &self.clusters.of;
            let others = cells.partition_point(|cell| of[cell.parameter] < of[last.parameter]);
            cells.truncate(others);
        }
        Ok(true)
    }

    /// Keeps those of `values` with which `tuple` is valid, given that there is a valid row, that
    /// all are in the domain of `parameter`, and that the cells outside its cluster are valid.
    pub fn keep_valid(
        &mut self,
        tuple: &[Cell],
        parameter: usize,
        values: &mut Values,
    ) -> Result<(), TooHard> {
        let Some(cluster) = self.clusters.of[parameter] else {
            return Ok(());
        };
        let (mut part, mut open) = std::mem::take(&mut self.spare);
        part.clear();
        let is_tied = |cell: &&Cell| self.clusters.of[cell.parameter] == Some(cluster);
        part.extend(tuple.iter().filter(is_tied));
        open.words.clone_from(&values.words);
        let mut question = Question {
            cluster,
            part: &part,
            parameter,
            values,
            open: &mut open,
        };
        self.memory.recall(&mut question);
        while !question.open.is_empty() {
            self.settle_some(&mut question)?;
        }
        self.spare = (part, open);
        Ok(())
    }

    fn find_first_row(&mut self) -> Result<bool, TooHard> {
        let Some(row) = self
            .clusters
            .domains
            .iter()
            .map(|it| it.iter().next())
            .collect()
        else {
            return Ok(false);
        };
        self.witness.row = row;
        for index in 0..self.clusters.constraints.len() {
            if !self.clusters.constraints[index]
                .condition
                .holds(&self.witness.row)
            {
                // Only a constraint on several parameters, or on none, can be broken here.
                let first = self.clusters.scopes[index].first();
                match first.and_then(|&parameter| self.clusters.of[parameter]) {
                    Some(cluster) if self.complete(cluster, &[], &[])?.is_none() => {}
                    _ => return Ok(false),
                }
            }
        }
        Ok(true)
    }

    /// Settles at least one of the open values.
    fn settle_some(&mut self, question: &mut Question) -> Result<(), TooHard> {
        if self.steps() > self.most_steps {
            return Err(TooHard);
        }
        let mut is_new = false;
        while !self.witness.vary(&self.clusters, question) {
            is_new = self.witness.rebuild(&self.clusters, question);
            if !is_new && (question.open.is_empty() || !self.solve(question)?) {
                return Ok(());
            }
        }
        if question.may_recur() {
            if !is_new {
                self.witness.scatter(&self.clusters, question);
            }
            let (cluster, row) = (question.cluster, &self.witness.row);
            (self.memory).keep_row(cluster, &self.clusters.all[cluster].parameters, row);
        }
        Ok(())
    }

    /// Moves the row to one of the open values, or rules them all out. Returns whether it moved.
    fn solve(&mut self, question: &mut Question) -> Result<bool, TooHard> {
        let (parameter, open) = (question.parameter, &*question.open);
        let cell = |value| Cell { parameter, value };
        let (mut tuple, mut excluded) = (question.part.to_vec(), Tuple::new());
        if open.len() == 1 {
            tuple.extend(open.iter().map(cell));
        } else {
            let values = 0..self.model.size(parameter);
            excluded.extend(values.filter(|&value| !open.contains(value)).map(cell));
        }
        if let Some(mut conflict) = self.complete(question.cluster, &tuple, &excluded)? {
            let values = open.clone();
            question.rule_out(&values);
            conflict.retain(|cell| cell.parameter != parameter);
            self.memory.keep_conflict(conflict, parameter, values);
            Ok(false)
        } else {
            let obeys = |&index: &usize| {
                self.clusters.constraints[index]
                    .condition
                    .holds(&self.witness.row)
            };
            let constraints = &self.clusters.all[question.cluster].constraints;
            assert!(
                holds(&self.witness.row, &tuple)
                    && open.contains(self.witness.row[parameter])
                    && constraints.iter().all(obeys),
                "the solver gave a row that is not valid"
            );
            Ok(true)
        }
    }

    /// Gives the row's parameters in `cluster` values that hold `tuple` and none of `excluded`, or
    /// returns the part of the tuple that forbids that.
    fn complete(
        &mut self,
        cluster: usize,
        tuple: &[Cell],
        excluded: &[Cell],
    ) -> Result<Option<Tuple>, TooHard> {
        let own = &self.clusters.all[cluster];
        let completer = self.completers[cluster].get_or_insert_with(|| {
            let constraints = own.constraints.iter();
            let constraints = constraints.map(|&index| self.clusters.constraints[index]);
            Box::new(Completer::new(self.model, constraints))
        });
        let not_those = Vec::from_iter(completer.assumptions(excluded).iter().map(|it| -it));
        let completion = completer.complete_under(&not_those, tuple)?;
        self.solver_steps += completer.solver.take_steps();
        Ok(match completion {
            Completion::Conflict(conflict) => Some(conflict),
            Completion::Row(row) => {
                own.parameters
                    .iter()
                    .for_each(|&p| self.witness.row[p] = row[p]);
                None
            }
        })
    }
}
