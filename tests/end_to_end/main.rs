//! The attribute and the command, run on real crates.

mod fixture;

mod code_coverage;
mod csv_model;
mod model_files;
mod pict_suite;
