//! The language of model files.
#![cfg(feature = "pict")]

mod language;
mod mistakes;
mod random;
mod strength;

use ctest_core::pict::{self, ModelFile, Syntax};
use ctest_core::{Cell, Model, Row};

fn parse(text: &str) -> ModelFile {
    pict::parse(text, Syntax::default()).unwrap_or_else(|error| panic!("{error}\n{text:.1000}"))
}

fn all_rows(model: &Model) -> Vec<Row> {
    let extend = |rows: Vec<Row>, size| {
        let longer = |row: &Row| Vec::from_iter((0..size).map(|v| [&row[..], &[v]].concat()));
        rows.iter().flat_map(longer).collect()
    };
    model.sizes().into_iter().fold(vec![Vec::new()], extend)
}

/// Every valid row, as `a/1 a/2 b/1`.
fn valid_rows(model: &Model) -> String {
    let valid = all_rows(model).into_iter().filter(|row| model.allows(row));
    let text = |row: Row| Vec::from_iter(Cell::of_row(&row).map(|c| model.label(c))).join("/");
    valid.map(text).collect::<Vec<_>>().join(" ")
}
