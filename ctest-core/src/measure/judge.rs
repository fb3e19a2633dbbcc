//! Decides which values of one parameter make a valid tuple with some other cells.
//!
//! A yes rests on a row that obeys the constraints, and a no on varisat, or on one constraint that
//! the tuple breaks by itself. The cheapest way comes first: rows and conflicts from earlier
//! questions, then a change to the latest valid row, and only then the solver.

use super::clusters::Clusters;
use super::evaluate::Evaluator;
use super::memory::{Memory, Question};
use super::solver::Varisat;
use super::values::Values;
use crate::random::Random;
use crate::sat::{Completer, Completion, TooHard};
use crate::{Cell, Constraint, Model, Row, Tuple, holds};

pub(super) struct Judge<'a> {
    model: &'a Model,
    clusters: Clusters<'a>,
    /// For each parameter, the values that constraints on it alone allow.
    domains: Vec<Values>,
    /// For each cluster, its solver.
    completers: Vec<Option<Box<Completer<Varisat>>>>,
    memory: Memory,
    /// Whether there is a valid row, once that is known. `row` is then one of them.
    is_satisfiable: Option<bool>,
    row: Row,
    /// The parameters of the current question.
    is_asked: Vec<bool>,
    random: Random,
    evaluator: Evaluator,
    /// Room that each question uses again.
    spare: (Tuple, Values),
}

impl<'a> Judge<'a> {
    /// A judge of the rows of `model` that obey `constraints`, in place of its own.
    pub fn new(model: &'a Model, constraints: Vec<&'a Constraint>) -> Self {
        let count = model.parameters().len();
        let clusters = Clusters::new(count, constraints);
        let mut evaluator = Evaluator::default();
        let mut domains = vec![Values::default(); count];
        for (parameter, domain) in domains.iter_mut().enumerate() {
            domain.fill(model.size(parameter));
        }
        for (constraint, scope) in clusters.constraints.iter().zip(&clusters.scopes) {
            if let [parameter] = scope[..] {
                for (place, word) in domains[parameter].words.iter_mut().enumerate() {
                    *word &= evaluator.on_values(&constraint.condition, &[], parameter, place);
                }
            }
        }
        Self {
            model,
            domains,
            completers: clusters.all.iter().map(|_| None).collect(),
            memory: Memory::new(count, clusters.all.len()),
            is_satisfiable: None,
            row: Row::new(),
            is_asked: vec![false; count],
            random: Random::new(0),
            evaluator,
            spare: Default::default(),
            clusters,
        }
    }

    pub fn constraints(&self) -> &[&'a Constraint] {
        &self.clusters.constraints
    }

    /// The values that constraints on this parameter alone allow.
    pub fn domain(&self, parameter: usize) -> &Values {
        &self.domains[parameter]
    }

    /// Whether all those are valid with any valid tuple.
    pub fn is_free(&self, parameter: usize) -> bool {
        self.clusters.of[parameter].is_none()
    }

    /// Spares the solver the search for a first valid row.
    pub fn start_from(&mut self, valid: Row) {
        (self.row, self.is_satisfiable) = (valid, Some(true));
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
            || !(cells.iter()).all(|cell| self.domains[cell.parameter].contains(cell.value))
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
            if !self.vary_row(&mut question) {
                self.solve(&mut question)?;
            }
        }
        self.spare = (part, open);
        Ok(())
    }

    fn find_first_row(&mut self) -> Result<bool, TooHard> {
        let Some(row) = self.domains.iter().map(|it| it.iter().next()).collect() else {
            return Ok(false);
        };
        self.row = row;
        for index in 0..self.clusters.constraints.len() {
            if !self.clusters.constraints[index].condition.holds(&self.row) {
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

    /// Writes the question into the valid row, and settles the values that this shows to be valid
    /// or invalid. Returns whether none is left, or else whether the row has moved.
    fn vary_row(&mut self, question: &mut Question) -> bool {
        let (part, parameter, clusters) = (question.part, question.parameter, &self.clusters);
        let mut changed = Tuple::new();
        self.is_asked[parameter] = true;
        for cell in part {
            self.is_asked[cell.parameter] = true;
            let value = std::mem::replace(&mut self.row[cell.parameter], cell.value);
            changed.extend((value != cell.value).then_some(Cell { value, ..*cell }));
        }
        let mut fitting = question.open.clone();
        let touched = changed.iter().map(|cell| cell.parameter);
        for &index in (touched.chain([parameter])).flat_map(|p| &clusters.speaking_of[p]) {
            let condition = &clusters.constraints[index].condition;
            for (place, open) in question.open.words.iter_mut().enumerate() {
                if *open == 0 {
                    continue;
                }
                let obeying = (self.evaluator).on_values(condition, &self.row, parameter, place);
                let breaking = *open & !obeying;
                fitting.words[place] &= obeying;
                if breaking != 0 && clusters.scopes[index].iter().all(|&p| self.is_asked[p]) {
                    question.values.words[place] &= !breaking;
                    *open &= !breaking;
                }
            }
        }
        question.open.remove_all(&fitting);
        let moved = self.take_any(parameter, &fitting);
        if !moved {
            (changed.iter()).for_each(|cell| self.row[cell.parameter] = cell.value);
        } else if question.may_recur() {
            self.scatter_and_keep(question.cluster);
        }
        self.is_asked[parameter] = false;
        (part.iter()).for_each(|cell| self.is_asked[cell.parameter] = false);
        moved || question.open.is_empty()
    }

    /// Changes at random what was not asked, so that each witness holds many new tuples.
    fn scatter_and_keep(&mut self, cluster: usize) {
        let mut fitting = Values::default();
        for place in 0..self.clusters.all[cluster].parameters.len() {
            let parameter = self.clusters.all[cluster].parameters[place];
            if !self.is_asked[parameter] {
                fitting.words.clone_from(&self.domains[parameter].words);
                for &index in &self.clusters.speaking_of[parameter] {
                    let condition = &self.clusters.constraints[index].condition;
                    for (at, word) in fitting.words.iter_mut().enumerate() {
                        if *word != 0 {
                            *word &=
                                (self.evaluator).on_values(condition, &self.row, parameter, at);
                        }
                    }
                }
                self.take_any(parameter, &fitting);
            }
        }
        let parameters = &self.clusters.all[cluster].parameters;
        self.memory.keep_row(cluster, parameters, &self.row);
    }

    /// Gives `parameter` a random one of `values`, if there is one.
    fn take_any(&mut self, parameter: usize, values: &Values) -> bool {
        let value = values.iter().nth(self.random.below(values.len()));
        value.map(|value| self.row[parameter] = value).is_some()
    }

    /// Moves the row to one of the open values, or rules them all out.
    fn solve(&mut self, question: &mut Question) -> Result<(), TooHard> {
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
        } else {
            let obeys =
                |&index: &usize| self.clusters.constraints[index].condition.holds(&self.row);
            let constraints = &self.clusters.all[question.cluster].constraints;
            assert!(
                holds(&self.row, &tuple)
                    && open.contains(self.row[parameter])
                    && constraints.iter().all(obeys),
                "the solver gave a row that is not valid"
            );
        }
        Ok(())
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
        Ok(match completer.complete_under(&not_those, tuple)? {
            Completion::Conflict(conflict) => Some(conflict),
            Completion::Row(row) => {
                own.parameters.iter().for_each(|&p| self.row[p] = row[p]);
                None
            }
        })
    }
}
