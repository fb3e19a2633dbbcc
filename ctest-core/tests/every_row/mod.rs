//! The brute force that several test targets judge by.

use ctest_core::{Model, Row};

/// Every row of the product that the model allows.
pub fn valid_rows(model: &Model) -> Vec<Row> {
    let mut rows = vec![Vec::new()];
    for size in model.sizes() {
        let longer = |row: Row| (0..size).map(move |value| [&row[..], &[value]].concat());
        rows = rows.into_iter().flat_map(longer).collect();
    }
    rows.retain(|row| model.allows(row));
    rows
}
