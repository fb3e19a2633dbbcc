//! What makes a row invalid on purpose, and the models that follow from it.

use crate::condition::{Builder, NodeId};
use crate::sat::{self, TooHard};
use crate::{Cell, Constraint, Model};

/// One way for a row to be invalid: an invalid value, or a named condition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// What `#[violated]` gives: the name of the condition, or of the value's parameter.
    pub name: String,
    /// True of the rows that break it.
    pub when: Constraint,
    /// The invalid value, unless it is a condition.
    pub value: Option<Cell>,
}

impl Rule {
    /// The rule that a value is invalid.
    ///
    /// # Panics
    /// If the model lacks the cell.
    pub fn value(model: &Model, cell: Cell) -> Self {
        let mut builder = Builder::new(model.parameters());
        let holds = builder.is(cell);
        Self {
            name: model.parameters()[cell.parameter].name.clone(),
            when: Constraint {
                text: model.spell([cell]),
                condition: builder.finish(holds),
            },
            value: Some(cell),
        }
    }

    /// The rule that rows are invalid where `when` is true.
    pub fn condition(name: impl Into<String>, when: Constraint) -> Self {
        let (name, value) = (name.into(), None);
        Self { name, when, value }
    }

    /// Whether a whole row breaks it.
    pub fn is_broken_by(&self, row: &[usize]) -> bool {
        match self.value {
            Some(cell) => row[cell.parameter] == cell.value,
            None => self.when.condition.holds(row),
        }
    }

    /// The rule in words, such as ``invalid value `age = -1` ``.
    pub fn describe(&self) -> String {
        let (name, text) = (&self.name, &self.when.text);
        match self.value {
            Some(_) => format!("invalid value `{text}`"),
            None => format!("invalid combination `{name}` ({text})"),
        }
    }

    /// The constraint that rows don't break it.
    pub fn obeyed(&self) -> Constraint {
        Constraint {
            text: self.describe(),
            condition: self.when.condition.clone().negated(),
        }
    }
}

/// The invalid values and combinations of a model, to be tested one at a time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Invalid {
    /// A valid row breaks none of them, and a negative row one.
    pub rules: Vec<Rule>,
    /// Each invalid value or combination needs one row, and not one with every (t-1)-tuple.
    pub once: bool,
}

impl Invalid {
    /// The first rule that a whole row breaks.
    pub fn broken_by(&self, row: &[usize]) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.is_broken_by(row))
    }

    /// `model`, cut down to the rows that break no rule other than `spared`.
    pub fn obeying(&self, model: &Model, spared: Option<&Rule>) -> Model {
        // One constraint for each parameter, since there is such a model for each invalid value.
        let mut constraints = Vec::new();
        for (parameter, values) in self.values(model, spared).into_iter().enumerate() {
            if !values.is_empty() {
                let mut builder = Builder::new(model.parameters());
                let invalid = builder.one_of(parameter, values);
                let valid = builder.not(invalid);
                constraints.push(Constraint {
                    text: format!("{} is valid", model.parameters()[parameter].name),
                    condition: builder.finish(valid),
                });
            }
        }
        let conditions = self.conditions().filter(|&rule| Some(rule) != spared);
        constraints.extend(conditions.map(Rule::obeyed));
        model.restricted(constraints)
    }

    /// `model`, cut down to the rows that break `rule` and no other.
    pub fn flipped(&self, model: &Model, rule: &Rule) -> Model {
        self.obeying(model, Some(rule)).and([rule.when.clone()])
    }

    /// `model`, cut down to the rows that break one rule at most.
    pub fn at_most_one(&self, model: &Model) -> Model {
        if self.rules.len() < 2 {
            return model.clone();
        }
        let mut builder = Builder::new(model.parameters());
        let mut broken: Vec<NodeId> = Vec::new();
        for (parameter, values) in self.values(model, None).into_iter().enumerate() {
            broken.push(builder.one_of(parameter, values));
        }
        for rule in self.conditions() {
            broken.push(builder.condition(&rule.when.condition));
        }
        let (mut one, mut two) = (builder.constant(false), builder.constant(false));
        for next in broken {
            let second = builder.all([one, next]);
            (one, two) = (builder.any([one, next]), builder.any([two, second]));
        }
        model.restricted([Constraint {
            text: "a row holds at most one invalid value or combination".to_owned(),
            condition: builder.finish(two).negated(),
        }])
    }

    /// If no row of `model` breaks `rule` alone, the fewest constraints and other rules that see
    /// to it, in words. With no `rule`, the same for the valid rows that hold `tuple`.
    pub fn conflict(
        &self,
        model: &Model,
        rule: Option<&Rule>,
        tuple: &[Cell],
    ) -> Result<Option<Vec<String>>, TooHard> {
        let others = self.rules.iter().filter(|&other| Some(other) != rule);
        let whole = model.restricted(others.map(Rule::obeyed));
        let count = whole.constraints().len();
        let whole = whole.and(rule.map(|rule| rule.when.clone()));
        let Some(conflict) = sat::smallest_conflict(&whole, tuple)? else {
            return Ok(None);
        };
        let others = conflict.into_iter().filter(|&index| index < count);
        let text = |index: usize| whole.constraints()[index].text.clone();
        Ok(Some(others.map(text).collect()))
    }

    fn conditions(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|rule| rule.value.is_none())
    }

    /// The invalid values of each parameter, but for that of `spared`.
    fn values(&self, model: &Model, spared: Option<&Rule>) -> Vec<Vec<usize>> {
        let spared = spared.and_then(|rule| rule.value);
        let mut values = vec![Vec::new(); model.parameters().len()];
        for rule in &self.rules {
            if let Some(cell) = rule.value.filter(|&cell| Some(cell) != spared) {
                values[cell.parameter].push(cell.value);
            }
        }
        values
    }
}
