//! Random models, and a judge of suites that tries every row.

use std::collections::BTreeSet;

use ctest_core::condition::{Builder, NodeId};
use ctest_core::generate::Options;
use ctest_core::{Cell, Constraint, Group, Model, Parameter, Row};

pub use crate::every_row::valid_rows;

/// A fixed stream of numbers, so that pinned rows stay put.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = (self.0.wrapping_mul(6364136223846793005)).wrapping_add(1442695040888963407);
        ((self.0 >> 33) % end as u64) as usize
    }
}

pub fn unconstrained(sizes: &[usize]) -> Model {
    let parameter = |(index, &size): (usize, &usize)| {
        Parameter::new(format!("p{index}"), (0..size).map(|v| v.to_string()))
    };
    Model::new(sizes.iter().enumerate().map(parameter).collect()).unwrap()
}

pub fn constrain(model: &mut Model, build: impl FnOnce(&mut Builder) -> NodeId) {
    let mut builder = Builder::new(model.parameters());
    let root = build(&mut builder);
    let (text, condition) = (String::new(), builder.finish(root));
    model
        .add_constraint(Constraint { text, condition })
        .unwrap();
}

pub fn random_node(
    builder: &mut Builder,
    sizes: &[usize],
    depth: usize,
    dice: &mut Dice,
) -> NodeId {
    if depth == 0 {
        let parameter = dice.below(sizes.len());
        let values = (0..2).map(|_| dice.below(sizes[parameter])).collect();
        return builder.one_of(parameter, values);
    }
    let inputs: Vec<_> = (0..2 + dice.below(2))
        .map(|_| random_node(builder, sizes, dice.below(depth), dice))
        .collect();
    let all = builder.all(inputs.clone());
    match dice.below(6) {
        0 => all,
        1 | 2 => builder.any(inputs),
        _ => builder.not(all),
    }
}

/// A model of a few thousand rows at most, which may have no valid one.
pub fn random_model(parameters: usize, dice: &mut Dice) -> Model {
    let most = if parameters > 6 { 3 } else { 5 };
    let sizes: Vec<_> = (0..parameters)
        .map(|_| {
            if dice.below(12) == 0 {
                1
            } else {
                2 + dice.below(most - 1)
            }
        })
        .collect();
    let mut model = unconstrained(&sizes);
    for _ in 0..dice.below(6) {
        constrain(&mut model, |builder| random_node(builder, &sizes, 3, dice));
    }
    model
}

pub fn subsets(items: &[usize], size: usize) -> Vec<Vec<usize>> {
    if size == 0 {
        return vec![Vec::new()];
    }
    let mut all = Vec::new();
    for (index, &last) in items.iter().enumerate().skip(size - 1) {
        for mut subset in subsets(&items[..index], size - 1) {
            subset.push(last);
            all.push(subset);
        }
    }
    all
}

/// How many different tuples the rows hold on each set of `t` of a group's parameters, in all.
pub fn tuples_held(rows: &[Row], group: &Group) -> usize {
    let held = |set: Vec<usize>| {
        let tuple = |row: &Row| set.iter().map(|&p| row[p]).collect::<Vec<_>>();
        rows.iter().map(tuple).collect::<BTreeSet<_>>().len()
    };
    subsets(&group.parameters, group.t)
        .into_iter()
        .map(held)
        .sum()
}

/// Asserts all that `generate` promises of `rows`.
pub fn assert_contract(model: &Model, options: &Options, valid: &[Row], rows: &[Row]) {
    let case = format!("{model:?}\n{options:?}\n{rows:?}");
    assert!(rows.iter().all(|row| model.allows(row)), "invalid: {case}");
    let distinct: BTreeSet<_> = rows.iter().collect();
    assert_eq!(distinct.len(), rows.len(), "a row twice: {case}");
    for group in options.strength.demands(model.parameters().len()) {
        let (held, wanted) = (tuples_held(rows, &group), tuples_held(valid, &group));
        assert_eq!(held, wanted, "incomplete: {case}");
    }
    let mut whole: Vec<Row> = Vec::new();
    for given in &options.given {
        let holds = |row: &Row| {
            given
                .iter()
                .zip(row)
                .all(|(g, v)| g.is_none_or(|g| g == *v))
        };
        assert!(rows.iter().any(holds), "a given row is lost: {case}");
        let row: Option<Row> = given.iter().copied().collect();
        whole.extend(row.filter(|row| !whole.contains(row)));
    }
    assert!(rows.starts_with(&whole), "whole rows moved: {case}");
}

/// A model that forbids `count` random pairs and triples, but never the row of all zeros.
pub fn clauses(sizes: &[usize], count: usize, dice: &mut Dice) -> Model {
    let mut model = unconstrained(sizes);
    for _ in 0..count {
        constrain(&mut model, |builder| {
            let cell = |least| {
                let parameter = dice.below(sizes.len());
                let value = dice.below(sizes[parameter]).max(least);
                builder.is(Cell { parameter, value })
            };
            let cells = [1, 0, 0].map(cell);
            let all = builder.all(cells.into_iter().take(2 + dice.below(2)));
            builder.not(all)
        });
    }
    model
}

/// A model with constraints in the constraint language, on parameters `p0`, `p1` and so on.
pub fn written(sizes: &[usize], constraints: &str) -> Model {
    let mut model = unconstrained(sizes);
    model.constrain(constraints).unwrap();
    model
}

/// `form` for each number of a range, joined.
pub fn joined(range: std::ops::Range<usize>, separator: &str, form: fn(usize) -> String) -> String {
    range.map(form).collect::<Vec<_>>().join(separator)
}
