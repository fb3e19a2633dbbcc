//! Covering arrays under constraints: the library behind `#[combinatorial]` and `cargo ctest`, for
//! models that are known only at run time. It does no I/O.
//!
//! ```
//! use ctest_core::generate::{Options, generate};
//! use ctest_core::{Cell, Model, Parameter};
//!
//! let mut model = Model::new(vec![
//!     Parameter::new("os", ["linux", "mac", "windows"]),
//!     Parameter::new("bits", ["32", "64"]),
//!     Parameter::new("debug", ["false", "true"]),
//! ])?;
//! model.constrain("os == mac => bits == 64")?;
//! for row in generate(&model, &Options::new(2))? {
//!     println!("{}", model.spell(Cell::of_row(&row)));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Model`] comes from code, as here, or from a file in PICT's language. The [`mod@generate`] module
//! makes suites for it, and `measure` tells what any suite covers. Cargo features, all on by
//! default, hold the parts that the macro doesn't need.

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
#[cfg(feature = "statistics")]
pub mod statistics;
mod strength;
pub mod suite_file;

pub use model::{
    Cell, Constraint, Model, ModelError, Parameter, ParameterFault, PartialRow, Row, Tuple, Value,
    holds,
};
pub use strength::{Group, Strength};

#[cfg(all(doctest, feature = "measure", feature = "pict"))]
#[doc = include_str!("../../docs/model-files.md")]
struct ModelFilesManual;
