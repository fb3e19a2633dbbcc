//! Reads the attribute and the function under it.

mod attributes;
mod condition;
mod domain;
mod exclusion;
mod fragments;
mod function;
mod input;
mod invalid;
mod options;
mod value;

pub(crate) use attributes::Attributes;
pub(crate) use condition::Condition;
pub(crate) use domain::{Domain, number};
pub(crate) use fragments::bracket_fragments;
pub(crate) use function::Function;
pub(crate) use input::{Input, Slot, Source};
pub(crate) use options::{Options, SharedList};
pub(crate) use value::{Kind, Value, path_segments};
