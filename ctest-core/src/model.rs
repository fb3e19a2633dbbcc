//! Parameters, their values, and the constraints between them.

mod error;

use std::collections::HashSet;

use crate::condition::{Condition, Node};
use crate::range::Domain;
use crate::{label, limits};
pub use error::{ModelError, ParameterFault};

/// The index of one value for each parameter.
pub type Row = Vec<usize>;

/// A row in which some parameters are left open.
pub type PartialRow = Vec<Option<usize>>;

/// Values for some parameters, in the order of the parameters.
pub type Tuple = Vec<Cell>;

/// One value of one parameter, both by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The index of the parameter in its model.
    pub parameter: usize,
    /// The index of the value in its parameter.
    pub value: usize,
}

/// One of the things that a parameter can be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    /// Stands for the value in constraints, reports and files.
    pub label: String,
    /// The value as Rust source. A constraint may name it so, and if it is a literal, compute
    /// with it.
    pub source: String,
}

impl From<&str> for Value {
    /// A value that is written just as it is labelled, such as `8192` or `Never`.
    fn from(label: &str) -> Self {
        label.to_owned().into()
    }
}

impl From<String> for Value {
    fn from(label: String) -> Self {
        let source = label.clone();
        Self { label, source }
    }
}

/// One input of a test, and the values that it takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// Unique in its model.
    pub name: String,
    /// At least one, each with a label of its own.
    pub values: Vec<Value>,
    /// What the values stand for.
    pub domain: Domain,
}

impl Parameter {
    /// A parameter with these values, given as [`Value`]s or as labels.
    pub fn new(name: impl Into<String>, values: impl IntoIterator<Item: Into<Value>>) -> Self {
        Self {
            name: name.into(),
            values: values.into_iter().map(Into::into).collect(),
            domain: Domain::Listed,
        }
    }

    /// The index of the value with this label.
    pub fn value_labelled(&self, label: &str) -> Option<usize> {
        self.values.iter().position(|value| value.label == label)
    }
}

/// A rule that every valid row obeys.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraint {
    /// The rule as its author wrote it, for messages.
    pub text: String,
    /// What must hold.
    pub condition: Condition,
}

/// Parameters and the constraints between them.
///
/// As with a slice, a method panics on the index of a parameter or value that the model lacks, and
/// on a row that is too short. [`Model::allows`] takes any row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) constraints: Vec<Constraint>,
}

impl Model {
    /// A model with no constraints yet.
    pub fn new(parameters: Vec<Parameter>) -> Result<Self, ModelError> {
        match parameters.len() {
            0 => return Err(ModelError::NoParameters),
            count if count > limits::PARAMETERS => {
                return Err(ModelError::TooManyParameters { count });
            }
            _ => {}
        }
        let mut names = HashSet::new();
        for (index, parameter) in parameters.iter().enumerate() {
            let fault = if names.insert(&parameter.name) {
                check_values(parameter)
            } else {
                Err(ParameterFault::DuplicateName)
            };
            fault.map_err(|fault| ModelError::Parameter {
                index,
                name: parameter.name.clone(),
                fault,
            })?;
        }
        Ok(Self {
            parameters,
            constraints: Vec::new(),
        })
    }

    /// Adds a constraint.
    ///
    /// # Panics
    /// If its condition was built for other parameters than this model's.
    pub fn add_constraint(&mut self, constraint: Constraint) -> Result<(), ModelError> {
        if self.constraints.len() >= limits::CONSTRAINTS {
            return Err(ModelError::TooManyConstraints);
        }
        for node in constraint.condition.nodes() {
            if let Node::OneOf { parameter, values } = node {
                let size = self
                    .parameters
                    .get(*parameter)
                    .map_or(0, |p| p.values.len());
                let fits = values.iter().all(|&value| value < size);
                assert!(fits, "the condition was built for other parameters");
            }
        }
        self.constraints.push(constraint);
        Ok(())
    }

    /// The parameters, in the order of a row's cells.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The constraints, in the order in which they were added.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// The index of the parameter with this name.
    pub fn parameter_named(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|p| p.name == name)
    }

    /// How many values a parameter has.
    pub fn size(&self, parameter: usize) -> usize {
        self.parameters[parameter].values.len()
    }

    /// How many values each parameter has.
    pub fn sizes(&self) -> Vec<usize> {
        self.parameters.iter().map(|p| p.values.len()).collect()
    }

    /// The label of a cell's value.
    pub fn label(&self, cell: Cell) -> &str {
        &self.parameters[cell.parameter].values[cell.value].label
    }

    /// Some cells in words, such as `style = Never, strict = true`.
    pub fn spell(&self, cells: impl IntoIterator<Item = Cell>) -> String {
        let spell = |cell: Cell| {
            let name = &self.parameters[cell.parameter].name;
            format!("{name} = {}", label::write(self.label(cell)))
        };
        cells.into_iter().map(spell).collect::<Vec<_>>().join(", ")
    }

    /// This model with more constraints, which don't count towards the limit.
    pub(crate) fn restricted(&self, constraints: impl IntoIterator<Item = Constraint>) -> Self {
        self.clone().and(constraints)
    }

    /// The same, without a copy.
    pub(crate) fn and(mut self, constraints: impl IntoIterator<Item = Constraint>) -> Self {
        self.constraints.extend(constraints);
        self
    }

    /// This model with only the constraints whose index `keep` accepts.
    #[cfg(feature = "pict")]
    pub(crate) fn keeping(&self, keep: impl Fn(usize) -> bool) -> Self {
        let kept = (0..self.constraints.len()).filter(|&index| keep(index));
        Self {
            parameters: self.parameters.clone(),
            constraints: kept.map(|index| self.constraints[index].clone()).collect(),
        }
    }

    /// Whether `row` holds one value of each parameter and obeys every constraint.
    pub fn allows(&self, row: &[usize]) -> bool {
        row.len() == self.parameters.len()
            && row.iter().enumerate().all(|(p, &v)| v < self.size(p))
            && self.first_broken(row).is_none()
    }

    /// The first constraint that a whole row breaks.
    pub fn first_broken(&self, row: &[usize]) -> Option<&Constraint> {
        self.constraints.iter().find(|c| !c.condition.holds(row))
    }
}

/// Whether a whole row has every cell of `tuple`.
///
/// # Panics
/// If the row lacks one of the tuple's parameters.
pub fn holds(row: &[usize], tuple: &[Cell]) -> bool {
    tuple.iter().all(|cell| row[cell.parameter] == cell.value)
}

impl Cell {
    /// The cells of a whole row.
    pub fn of_row(row: &[usize]) -> impl Iterator<Item = Self> {
        let cells = row.iter().enumerate();
        cells.map(|(parameter, &value)| Self { parameter, value })
    }

    /// The cells of a row that are not open.
    pub fn of_partial_row(row: &[Option<usize>]) -> Tuple {
        let cell = |(parameter, value): (usize, &Option<usize>)| {
            value.map(|value| Self { parameter, value })
        };
        row.iter().enumerate().filter_map(cell).collect()
    }
}

fn check_values(parameter: &Parameter) -> Result<(), ParameterFault> {
    let values = &parameter.values;
    match values.len() {
        0 => return Err(ParameterFault::NoValues),
        count if count > limits::VALUES => return Err(ParameterFault::TooManyValues { count }),
        _ => {}
    }
    if let Some(range) = parameter.range() {
        let numbers = Vec::from_iter((0..values.len()).map(|value| parameter.number(value)));
        if numbers.contains(&None) || !numbers.contains(&Some(range.low)) {
            return Err(ParameterFault::NotBoundaries);
        }
    }
    let mut labels = HashSet::new();
    match values.iter().position(|value| !labels.insert(&value.label)) {
        Some(value) => Err(ParameterFault::DuplicateLabel {
            value,
            label: values[value].label.clone(),
        }),
        None => Ok(()),
    }
}
