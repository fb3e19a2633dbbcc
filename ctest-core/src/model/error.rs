//! Why some parameters and constraints are not a model.

use std::fmt;

use crate::limits;

/// Why some parameters and constraints are not a model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelError {
    /// There is nothing to combine.
    NoParameters,
    /// Past [`limits::PARAMETERS`].
    TooManyParameters {
        /// How many were given.
        count: usize,
    },
    /// Past [`limits::CONSTRAINTS`].
    TooManyConstraints,
    /// One parameter is at fault.
    Parameter {
        /// Its place in the list.
        index: usize,
        /// Its name.
        name: String,
        /// What is wrong with it.
        fault: ParameterFault,
    },
}

/// What is wrong with one parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterFault {
    /// An earlier parameter has its name.
    DuplicateName,
    /// It has no values.
    NoValues,
    /// Past [`limits::VALUES`].
    TooManyValues {
        /// How many it has.
        count: usize,
    },
    /// It has a range, but its values are not all numbers or lack the range's least.
    NotBoundaries,
    /// Two of its values have one label.
    DuplicateLabel {
        /// The index of the later one.
        value: usize,
        /// The label that they share.
        label: String,
    },
}

impl fmt::Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoParameters => write!(f, "a model needs at least one parameter"),
            Self::TooManyParameters { count } => write!(
                f,
                "{count} parameters are past the limit of {}",
                limits::PARAMETERS
            ),
            Self::TooManyConstraints => write!(
                f,
                "a model is limited to {} constraints",
                limits::CONSTRAINTS
            ),
            Self::Parameter { name, fault, .. } => match fault {
                ParameterFault::DuplicateName => write!(f, "two parameters are named `{name}`"),
                ParameterFault::NoValues => write!(f, "`{name}` needs at least one value"),
                ParameterFault::TooManyValues { count } => write!(
                    f,
                    "`{name}` has {count} values, past the limit of {}",
                    limits::VALUES
                ),
                ParameterFault::NotBoundaries => {
                    write!(
                        f,
                        "the values of `{name}` must be numbers, the least of its range among them"
                    )
                }
                ParameterFault::DuplicateLabel { label, .. } => {
                    write!(f, "two values of `{name}` have the label `{label}`")
                }
            },
        }
    }
}

impl std::error::Error for ModelError {}
