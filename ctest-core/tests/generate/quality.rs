//! How small suites are, and how well their rows are spent.

use ctest_core::generate::{Effort, Options, Strategy, generate};
use ctest_core::{Group, Model, Row};

use crate::brute::{
    Dice, assert_contract, clauses, subsets, tuples_held, unconstrained, valid_rows, written,
};

fn all(t: usize, model: &Model) -> Group {
    let parameters = (0..model.parameters().len()).collect();
    Group { t, parameters }
}

/// The size of a suite for an unconstrained model, which is first checked to be complete.
fn size(sizes: &[usize], t: usize, effort: Effort) -> usize {
    let (model, mut options) = (unconstrained(sizes), Options::new(t));
    options.effort = effort;
    let (rows, group) = (generate(&model, &options).unwrap(), all(t, &model));
    assert_eq!(tuples_held(&rows, &group) as u128, group.tuple_count(sizes));
    rows.len()
}

#[test]
fn orthogonal_arrays_meet_the_lower_bound() {
    for (values, parameters, t) in [
        (3, 4, 2),
        (7, 8, 2),
        (9, 10, 2),
        (4, 6, 3),
        (5, 6, 4),
        (6, 4, 3),
        (2, 6, 5),
    ] {
        let rows = size(&vec![values; parameters], t, Effort::Fast);
        assert_eq!(rows, values.pow(t as u32), "{values}^{parameters}");
    }
    assert_eq!(size(&[3, 8, 7, 8, 8, 6, 7, 8, 2], 2, Effort::Fast), 64);
}

#[test]
fn pairs_of_flags_take_the_proven_minimum() {
    for (flags, rows) in [
        (3, 4),
        (4, 5),
        (10, 6),
        (11, 7),
        (35, 8),
        (126, 10),
        (127, 11),
    ] {
        assert_eq!(
            size(&vec![2; flags], 2, Effort::Fast),
            rows,
            "{flags} flags"
        );
    }
}

#[test]
fn the_default_effort_finds_small_hash_families() {
    assert_eq!(size(&[3; 10], 3, Effort::Default), 51);
    assert!(size(&[5; 25], 2, Effort::Default) <= 45);
}

#[test]
fn the_csv_model_takes_30_rows() {
    let sizes = [3, 2, 4, 3, 2, 2, 2, 2, 2, 9];
    let model = written(&sizes, "!(p0 == 2 && p3 == 2); p2 == 3 => p9 in [0, 2]");
    let rows = generate(&model, &Options::new(2)).unwrap();
    assert_eq!((rows.len(), tuples_held(&rows, &all(2, &model))), (30, 403));
    let rows = generate(&model, &Options::new(3)).unwrap();
    assert_eq!(tuples_held(&rows, &all(3, &model)), 2958);
}

/// Moves that change several cells once listed invalid tuples as missing, and the search stalled.
#[test]
fn the_search_goes_on_where_constraints_force_moves_of_several_cells() {
    let (model, mut options) = (clauses(&[3; 12], 14, &mut Dice(3)), Options::new(3));
    let searched = generate(&model, &options).unwrap().len();
    options.effort = Effort::Fast;
    let constructed = generate(&model, &options).unwrap().len();
    assert!(
        searched * 100 <= constructed * 85,
        "{constructed} to {searched}"
    );
}

#[test]
fn many_small_groups_take_about_as_many_rows_as_one_large() {
    let (model, mut options) = (unconstrained(&[3; 30]), Options::new(1));
    options.effort = Effort::Fast;
    let pair = |parameters| Group { t: 2, parameters };
    let pairs = subsets(&all(2, &model).parameters, 2);
    options.strength.groups = pairs.into_iter().map(pair).collect();
    let rows = generate(&model, &options).unwrap();
    assert_eq!(tuples_held(&rows, &all(2, &model)), 435 * 9);
    assert!(rows.len() < 35, "{}", rows.len());
}

#[test]
fn each_row_covers_as_much_as_any_later_one_would() {
    let model = written(&[4, 3, 3, 2, 5, 2], "p0 < p4 || p3 == 1");
    for t in [2, 3] {
        let rows = generate(&model, &Options::new(t)).unwrap();
        for next in 0..rows.len() {
            let held = |row: &Row| {
                let prefix = [&rows[..next], std::slice::from_ref(row)].concat();
                tuples_held(&prefix, &all(t, &model))
            };
            assert_eq!(rows[next..].iter().map(held).max(), Some(held(&rows[next])));
        }
    }
}

#[test]
fn free_cells_cover_more_longer_tuples_than_drawn_ones() {
    let (model, mut options) = (unconstrained(&[8, 6, 2, 2, 3, 2, 2]), Options::new(2));
    let spent = tuples_held(&generate(&model, &options).unwrap(), &all(3, &model));
    // Weights that hardly differ turn the choice into a fair draw.
    let weights = |size| (1000..).take(size).collect();
    options.weights = model.sizes().into_iter().map(weights).collect();
    let drawn = tuples_held(&generate(&model, &options).unwrap(), &all(3, &model));
    assert!(spent * 100 > drawn * 103, "{spent} against {drawn}");
}

#[test]
fn weights_decide_free_cells_and_cost_no_coverage() {
    let (model, mut options) = (unconstrained(&[10, 10, 2]), Options::new(2));
    options.weights = vec![vec![1; 10], vec![1; 10], vec![1, 50]];
    for strategy in [
        Strategy::Auto,
        Strategy::Ipog,
        Strategy::Aetg,
        Strategy::Ttr,
    ] {
        options.strategy = strategy;
        let rows = generate(&model, &options).unwrap();
        assert_contract(&model, &options, &valid_rows(&model), &rows);
        let heavy = rows.iter().filter(|row| row[2] == 1).count();
        assert!(heavy >= 70, "{strategy}: {heavy} of {}", rows.len());
    }
}

#[test]
fn ttr_gives_figure_1_of_its_paper() {
    let mut options = Options::new(2);
    options.strategy = Strategy::Ttr;
    let mut rows = generate(&unconstrained(&[2, 2, 3]), &options).unwrap();
    rows.sort_by_key(|row| (row[0], row[2]));
    let figure = [
        [1, 1, 1],
        [1, 2, 2],
        [1, 1, 3],
        [2, 2, 1],
        [2, 1, 2],
        [2, 2, 3],
    ];
    assert_eq!(rows, figure.map(|row| row.map(|level| level - 1)));
}
