#![doc = include_str!("../README.md")]

pub mod condition;
pub mod design;
mod excerpt;
pub mod generate;
pub mod label;
pub mod language;
pub mod limits;
#[cfg(feature = "localise")]
pub mod localise;
#[cfg(feature = "measure")]
pub mod measure;
mod model;
mod oracle;
#[cfg(feature = "pict")]
pub mod pict;
pub mod protocol;
mod random;
pub mod range;
pub mod sat;
mod solver;
#[cfg(feature = "statistics")]
pub mod statistics;
mod strength;
pub mod suite_file;

pub use model::{
    Cell, Constraint, Model, ModelError, Parameter, ParameterFault, PartialRow, Row, Tuple, Value,
    holds,
};
pub use strength::{Group, Strength};
