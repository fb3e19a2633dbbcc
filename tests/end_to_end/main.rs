//! The attribute and the command, run on real crates.

// Some helpers serve only the tests that need a Unix shell.
#![cfg_attr(not(unix), allow(unused))]

mod fixture;

mod attribute;
mod cargo_integration;
mod causes;
mod code_coverage;
mod compile_errors;
mod configuration;
mod csv_model;
mod documentation;
mod domains;
mod explore;
mod faults;
mod features;
mod formats;
mod gates;
#[cfg(unix)]
mod limits;
mod model_files;
mod negative;
mod outcomes;
mod own_flags;
mod pict_suite;
mod processes;
mod protocol;
mod replay;
mod rows_file;
mod shards;
mod surroundings;
mod terminal;
