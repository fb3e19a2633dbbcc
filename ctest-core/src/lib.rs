//! Covering arrays under constraints.

pub mod condition;
pub mod limits;
mod model;
#[cfg(feature = "pict")]
pub mod pict;
pub mod sat;
mod strength;

pub use model::{
    Cell, Constraint, Model, ModelError, Parameter, ParameterFault, PartialRow, Row, Tuple, Value,
};
pub use strength::{Group, Strength};
