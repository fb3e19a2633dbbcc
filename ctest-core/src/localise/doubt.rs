//! Two more ways to refute a confirmed cause.
//!
//! Review meets each value of the other parameters, so it can take `x && (a || b)` for `x`: only a
//! pair of values passes. And it runs a passing row once, so it can take chance for a cause.

use super::evidence::Evidence;
use super::space::Space;
use crate::sat::TooHard;
use crate::{Cell, Row, Tuple, holds};

/// Rows to spend on the pairs of one cause.
const ROWS: usize = 6;

/// Values of one parameter to choose among.
const VALUES: usize = 16;

/// A passing row to run again: one of the fewest that show a value of `tuple` to be needed.
pub(super) fn weakest_pass<'a>(tuple: &[Cell], evidence: &'a Evidence) -> Option<&'a Row> {
    let passes_without = |&cell: &Cell| -> Vec<&Row> {
        let rest = super::without(tuple, cell);
        evidence.passes().filter(|row| holds(row, &rest)).collect()
    };
    let all = tuple.iter().map(passes_without);
    let fewest = all.filter(|rows| !rows.is_empty()).min_by_key(Vec::len)?;
    let is_steady = fewest.iter().any(|row| evidence.was_repeated(row));
    fewest.last().copied().filter(|_| !is_steady)
}

/// Rows with `tuple` and pairs of values that none of its `witnesses` holds.
pub(super) fn new_pairs(
    tuple: &[Cell],
    witnesses: &[&Row],
    space: &mut Space,
) -> Result<Vec<Row>, TooHard> {
    let mut holders = Holders::new(&space.model.sizes());
    witnesses.iter().for_each(|row| holders.add(row));
    let mut rows = Vec::new();
    for _ in 0..2 * ROWS {
        let Some(mut draft) = space.draft(tuple)?.filter(|_| rows.len() < ROWS) else {
            break;
        };
        let mut chosen: Tuple = tuple.to_vec();
        let mut is_new = false;
        for parameter in space.shuffled(holders.of.len()) {
            if !draft.is_open(parameter) {
                continue;
            }
            let mut values = space.shuffled(space.model.size(parameter));
            let gain = |value| holders.new_pairs(Cell { parameter, value }, &chosen);
            let compared = values.len().min(VALUES);
            values[..compared].sort_by_cached_key(|&value| std::cmp::Reverse(gain(value)));
            if let Some(value) = space.choose(&mut draft, parameter, values)? {
                is_new |= gain(value) > 0;
                chosen.push(Cell { parameter, value });
            }
        }
        if is_new {
            let row = space.finish(draft, &vec![0; holders.of.len()])?;
            holders.add(&row);
            rows.push(row);
        }
    }
    Ok(rows)
}

/// For each value of each parameter, a bit for each row that holds it. Past 128, rows share bits.
struct Holders {
    of: Vec<Vec<u128>>,
    next: u128,
}

impl Holders {
    fn new(sizes: &[usize]) -> Self {
        let of = sizes.iter().map(|&size| vec![0; size]).collect();
        Self { of, next: 1 }
    }

    fn add(&mut self, row: &[usize]) {
        Cell::of_row(row).for_each(|cell| self.of[cell.parameter][cell.value] |= self.next);
        self.next = self.next.rotate_left(1);
    }

    /// With how many of `others` no row holds `cell`.
    fn new_pairs(&self, cell: Cell, others: &[Cell]) -> usize {
        let bits = |cell: &Cell| self.of[cell.parameter][cell.value];
        others.iter().filter(|o| bits(o) & bits(&cell) == 0).count()
    }
}
