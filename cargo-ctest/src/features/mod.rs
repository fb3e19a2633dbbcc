//! A package's Cargo features as a model, and its rows as runs of cargo.

mod graph;
mod invocation;
mod messages;
mod plan;
mod run;

pub use invocation::Invocation;
pub use plan::{NAME, ON, Plan, condition};
pub use run::Builder;
