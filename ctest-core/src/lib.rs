//! Covering arrays under constraints.

pub mod condition;
pub mod design;
mod excerpt;
pub mod generate;
pub mod label;
pub mod language;
pub mod limits;
#[cfg(feature = "measure")]
pub mod measure;
mod model;
mod oracle;
#[cfg(feature = "pict")]
pub mod pict;
pub mod protocol;
mod random;
pub mod sat;
mod strength;
pub mod suite_file;

pub use model::{
    Cell, Constraint, Model, ModelError, Parameter, ParameterFault, PartialRow, Row, Tuple, Value,
};
pub use strength::{Group, Strength};

#[cfg(all(doctest, feature = "measure", feature = "pict"))]
#[doc = include_str!("../../docs/model-files.md")]
struct ModelFilesManual;
