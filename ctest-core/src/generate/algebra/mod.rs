//! Arrays that algebra gives outright, as starting points.
//!
//! Each is for the first columns of a space with no constraints. Cells that a model lacks or
//! forbids are left open, and IPOG then adds the other columns and whatever else is missing.

mod family;
mod field;
mod vectors;

use super::problem::{Context, Problem};
use super::sets::next_subset;
use super::space::{Space, binomial};
use super::table::Table;
use super::{GenerateError, ipog};
pub(super) use family::Family;
use field::Field;

/// Rows of values for the first columns of a space.
pub(super) type Array = Vec<Vec<usize>>;

/// At least as many columns as [`array`] fills.
pub(super) fn columns(space: &Space) -> usize {
    match (space.t, space.size(0)) {
        (2, 2) => space.columns(),
        (_, size) => field::order_for(size).0 + 2,
    }
}

/// The best array known for a space, if it has fewer than `limit` rows.
pub(super) fn array(space: &Space, limit: usize) -> Option<Array> {
    let (t, columns) = (space.t, space.columns());
    if t == 1 || t == columns {
        return None;
    }
    if t == 2 && space.size(0) == 2 {
        return Some(binary_pairs(columns)).filter(|array| array.len() < limit);
    }
    let (order, _) = field::order_for(space.size(0));
    let fits = order <= field::MAX_ORDER && order.saturating_pow(t as u32) < limit;
    if fits && order > t && columns > t + 1 {
        let field = Field::new(order);
        return Some(linear(&field, &arc(&field, t, columns)));
    }
    let rows = (0..t).fold(1, |rows: usize, c| rows.saturating_mul(space.size(c)));
    (rows < limit && space.size(t) * 2 > space.size(t - 1)).then(|| checksum(space, rows))
}

/// Adds an array for the first space to the `given` rows as far as the model allows it, then what
/// the first `columns` still lack. `None` if that takes far more rows than `most` or the limit.
pub(super) fn complete(
    array: &Array,
    given: &Table,
    columns: usize,
    most: usize,
    problem: &Problem,
    context: &mut Context,
) -> Result<Option<Table>, GenerateError> {
    let (space, oracle, mut table) = (&problem.spaces[0], &mut context.oracle, given.clone());
    table.max_rows = most.min(given.max_rows);
    for values in array {
        let mut draft = oracle.blank();
        for (column, &value) in values.iter().enumerate() {
            if value < space.size(column) {
                oracle.extend(&mut draft, &[space.literal[space.first[column] + value]])?;
            }
        }
        if table.push(draft).is_err() {
            return Ok(None);
        }
    }
    let result = ipog::cover_columns(0..columns, problem, &mut table, context);
    table.max_rows = given.max_rows;
    match result {
        Err(GenerateError::TooManyRows { .. }) => Ok(None),
        result => result.map(|()| Some(table)),
    }
}

/// The fewest rows that hold all pairs of this many two-valued columns.
pub(super) fn binary_pairs_rows(columns: usize) -> usize {
    let mut rows = 4;
    while binomial(rows - 1, rows.div_ceil(2)) < columns as u64 {
        rows += 1;
    }
    rows
}

/// Under a row of zeros, each column has its ones in another set of half the rows (Katona, 1973;
/// Kleitman and Spencer, 1973).
fn binary_pairs(columns: usize) -> Array {
    let rows = binary_pairs_rows(columns);
    let mut array = vec![Vec::new(); rows];
    let mut ones: Vec<usize> = (1..=rows.div_ceil(2)).collect();
    for _ in 0..columns {
        for (row, values) in array.iter_mut().enumerate() {
            values.push(usize::from(ones.contains(&row)));
        }
        next_subset(&mut ones, rows);
    }
    array
}

/// Every combination of the first t columns, with their sum for one more. That takes no more rows
/// than those columns do, whatever their sizes.
fn checksum(space: &Space, rows: usize) -> Array {
    let row = |mut number: usize| {
        let mut values = Vec::with_capacity(space.t + 1);
        for column in 0..space.t {
            values.push(number % space.size(column));
            number /= space.size(column);
        }
        values.push(values.iter().sum::<usize>() % space.size(space.t));
        values
    };
    (0..rows).map(row).collect()
}

/// Up to `columns` vectors of which any `t` are independent: the powers of each element, and the
/// point at infinity (Bush, 1952).
fn arc(field: &Field, t: usize, columns: usize) -> Array {
    let unit = |place| (0..t).map(|index| usize::from(index == place)).collect();
    let mut points: Array = vec![unit(t - 1)];
    if t == 3 && field.order.is_multiple_of(2) {
        points.push(unit(1));
    }
    for element in 0..field.order {
        let mut powers = vec![1; t];
        for index in 1..t {
            powers[index] = field.multiply(powers[index - 1], element);
        }
        points.push(powers);
    }
    points.truncate(columns);
    points
}

/// A row for each vector: its inner products with `points`. Columns whose points are independent
/// hold each of their tuples once.
fn linear(field: &Field, points: &Array) -> Array {
    let mut array = vec![vec![0; points.len()]];
    for place in 0..points[0].len() {
        for index in 0..array.len() * (field.order - 1) {
            let (count, mut row) = (
                field.order.pow(place as u32),
                Vec::with_capacity(points.len()),
            );
            for (point, &sum) in points.iter().zip(&array[index % count]) {
                row.push(field.add(sum, field.multiply(1 + index / count, point[place])));
            }
            array.push(row);
        }
    }
    array
}
