//! Negative rows: combinatorial robustness testing (Fögen and Lichter, QuASoQ 2019).
//!
//! Code stops at the first invalid input that it checks, which hides the others. So each invalid
//! value or combination gets rows in which nothing else is invalid. They come from the ordinary
//! generator, on the model with that one rule flipped and at one strength less.

use super::{Design, Rule};
use crate::condition::Builder;
use crate::generate::{GenerateError, Options};
use crate::sat::{Checker, TooHard};
use crate::{Cell, Constraint, Group, Model, PartialRow, Row, Strength, Tuple, limits};

pub(super) type Generator<'a> =
    &'a mut dyn FnMut(&Model, &Options) -> Result<Vec<Row>, GenerateError>;

impl Rule {
    /// Its invalid combinations: the values of its parameters that some row of its flipped `model`
    /// holds, as a judge of the caller's choice finds. Past [`limits::INVALID_COMBINATIONS`], one
    /// empty tuple stands for all.
    pub(crate) fn combinations<'a, Judge>(
        &self,
        model: &'a Model,
        new_judge: impl FnOnce(&'a Model) -> Judge,
        allows: fn(&mut Judge, &[Cell]) -> Result<bool, TooHard>,
    ) -> Result<Vec<Tuple>, TooHard> {
        if let Some(cell) = self.value {
            return Ok(vec![vec![cell]]);
        }
        let mut judge = new_judge(model);
        let mut combinations = vec![Tuple::new()];
        for parameter in self.when.condition.parameters() {
            for mut tuple in std::mem::take(&mut combinations) {
                for value in 0..model.size(parameter) {
                    tuple.push(Cell { parameter, value });
                    if allows(&mut judge, &tuple)? {
                        combinations.push(tuple.clone());
                    }
                    tuple.pop();
                }
                // Each of them goes on to at least one whole combination.
                if combinations.len() > limits::INVALID_COMBINATIONS {
                    return Ok(vec![Tuple::new()]);
                }
            }
        }
        Ok(combinations)
    }
}

impl Design {
    /// The tuples that an invalid combination must meet, as groups of the other parameters. With
    /// no group, it needs one row.
    pub(crate) fn companions(&self, strength: &Strength, combination: &[Cell]) -> Vec<Group> {
        let count = self.model.parameters().len();
        match (combination, self.invalid.once) {
            ([], true) => return Strength::from(1).demands(count),
            ([], false) => return strength.demands(count),
            (_, true) => return Vec::new(),
            (_, false) => {}
        }
        let (mut groups, mut overall) = (Vec::new(), 0);
        for (index, mut group) in strength.demands(count).into_iter().enumerate() {
            let size = group.parameters.len();
            let is_other = |&p: &usize| combination.iter().all(|cell| cell.parameter != p);
            group.parameters.retain(is_other);
            group.t = group.t.saturating_sub(1).min(group.parameters.len());
            if group.parameters.len() < size && group.t > overall {
                overall = if index == 0 { group.t } else { overall };
                groups.push(group);
            }
        }
        groups
    }

    /// Passing rows for every invalid value and combination. Takes the rows that they can hold
    /// out of `given`.
    pub(super) fn negative_rows(
        &self,
        given: &mut Vec<&PartialRow>,
        generate: Generator,
    ) -> Result<Vec<Row>, GenerateError> {
        let mut rows = Vec::new();
        if self.invalid.rules.is_empty() {
            return Ok(rows);
        }
        let present = self.present();
        for rule in &self.invalid.rules {
            let flipped = self.invalid.flipped(&present, rule);
            for combination in
                rule.combinations(&flipped, |model| self.checker(model), Checker::allows)?
            {
                let model = self.avoiding_known_failures(holding(flipped.clone(), &combination));
                let held = take_held(given, || self.checker(&model), &combination)?;
                match self.rows_with(&combination, &model, held, generate) {
                    Err(GenerateError::NoValidRow) => {}
                    more => rows.append(&mut more?),
                }
                self.check_size(&rows)?;
            }
        }
        Ok(rows)
    }

    /// `model` is that of the rows with `combination`.
    fn rows_with(
        &self,
        combination: &[Cell],
        model: &Model,
        given: Vec<PartialRow>,
        generate: Generator,
    ) -> Result<Vec<Row>, GenerateError> {
        let groups = self.companions(&self.options.strength, combination);
        let count = model.parameters().len();
        let others = count - combination.len();
        let t = match groups.first() {
            None => return one_for_each(self.checker(model), &given),
            Some(all) if all.t == others => count,
            Some(all) if all.parameters.len() == others => all.t,
            Some(_) => 1,
        };
        let groups = groups.into_iter().filter(|group| group.t > t).collect();
        let mut options = Options::new(Strength { t, groups });
        (options.seed, options.effort) = (self.options.seed, self.options.effort);
        options.max_rows = self.options.max_rows;
        options.max_tuples = self.options.max_tuples;
        options.max_steps = self.options.max_steps;
        options.weights.clone_from(&self.options.weights);
        options.given = given;
        generate(model, &options)
    }
}

/// `model`, cut down to the rows that hold `tuple`.
pub(crate) fn holding(model: Model, tuple: &[Cell]) -> Model {
    let mut builder = Builder::new(model.parameters());
    let cells: Vec<_> = tuple.iter().map(|&cell| builder.is(cell)).collect();
    let all = builder.all(cells);
    let (text, condition) = (model.spell(tuple.iter().copied()), builder.finish(all));
    model.and([Constraint { text, condition }])
}

/// Takes the rows that fit a checker's model, whose rows all hold `combination`,
/// out of `given`.
fn take_held(
    given: &mut Vec<&PartialRow>,
    new_checker: impl Fn() -> Checker,
    combination: &[Cell],
) -> Result<Vec<PartialRow>, TooHard> {
    let (mut checker, mut held) = (None, Vec::new());
    for row in std::mem::take(given) {
        let agrees = |cell: &Cell| row[cell.parameter].is_none_or(|value| value == cell.value);
        if combination.iter().all(agrees)
            && (checker.get_or_insert_with(&new_checker)).allows(&Cell::of_partial_row(row))?
        {
            held.push(row.clone());
        } else {
            given.push(row);
        }
    }
    Ok(held)
}

/// A row for each of `given`, or any one row if there is none.
fn one_for_each(mut checker: Checker, given: &[PartialRow]) -> Result<Vec<Row>, GenerateError> {
    let mut rows = Vec::new();
    for row in given.iter().chain([&PartialRow::new()]) {
        super::hold(&mut rows, row, &mut checker)?;
    }
    Ok(rows)
}
