//! Suites of a given size, drawn or filled up.

use std::collections::{BTreeMap, BTreeSet};

use ctest_core::generate::{GenerateError, Options, Strategy, generate};
use ctest_core::{Cell, Group, Model, Row};

use crate::brute::{assert_contract, joined, tuples_held, unconstrained, valid_rows, written};
use crate::contract::{COVERING, random_case};

pub const SAMPLING: [Strategy; 3] = [Strategy::Random, Strategy::Art, Strategy::Rrt];

#[test]
fn a_sample_has_the_given_rows_and_new_valid_ones_until_none_is_left() {
    for seed in 0..90 {
        let (model, valid, mut options) = random_case(seed);
        let Ok(array) = generate(&model, &options) else {
            continue;
        };
        options.strategy = SAMPLING[seed as usize % 3];
        for cases in [None, Some(9), Some(valid.len().min(300) + 5)] {
            options.cases = cases;
            let rows = generate(&model, &options).unwrap();
            let wanted = cases.unwrap_or(array.len()).min(valid.len());
            assert_eq!(rows.len(), wanted, "seed {seed}");
            assert_eq!(BTreeSet::from_iter(&rows).len(), wanted, "seed {seed}");
            assert!(rows.iter().all(|row| model.allows(row)), "seed {seed}");
            for given in &options.given {
                let cells = Cell::of_partial_row(given);
                let holds = |row: &Vec<_>| cells.iter().all(|c| row[c.parameter] == c.value);
                assert!(rows.iter().any(holds), "seed {seed}");
            }
        }
    }
}

#[test]
fn spare_rows_follow_the_array_and_too_few_cases_are_refused() {
    for seed in 0..80 {
        let (model, valid, mut options) = random_case(seed);
        options.strategy = COVERING[seed as usize % 4];
        let Ok(array) = generate(&model, &options) else {
            continue;
        };
        let needed = array.len();
        for cases in [needed, needed + 3, needed + 150] {
            options.cases = Some(cases);
            let rows = generate(&model, &options).unwrap();
            assert_eq!(rows.len(), cases.min(valid.len()), "seed {seed}");
            assert_eq!(rows[..needed], array, "seed {seed}");
            assert_contract(&model, &options, &valid, &rows);
        }
        let cases = needed - 1;
        options.cases = Some(cases);
        let refusal = GenerateError::TooFewCases { cases, needed };
        assert_eq!(generate(&model, &options), Err(refusal));
    }
}

fn suite(model: &Model, strategy: Strategy, cases: usize, seed: u64) -> Vec<Row> {
    let mut options = Options::new(2);
    (options.strategy, options.cases, options.seed) = (strategy, Some(cases), seed);
    generate(model, &options).unwrap()
}

#[test]
fn spare_rows_hold_more_triples_than_random_ones_and_in_the_end_all() {
    let model = unconstrained(&[3; 6]);
    let parameters = (0..6).collect();
    let triples = Group { t: 3, parameters };
    let array = generate(&model, &Options::new(2)).unwrap();
    let held = |cases| tuples_held(&suite(&model, Strategy::Auto, cases, 0), &triples);
    let greedy = held(30);
    for seed in 0..50 {
        let drawn = suite(&model, Strategy::Random, 30 - array.len(), seed);
        assert!(greedy > tuples_held(&[array.clone(), drawn].concat(), &triples));
    }
    assert_eq!(held(60), 20 * 27);
}

/// One model for retrying and one for listing. Both would be lopsided if drawn value by value.
#[test]
fn random_rows_are_uniform_among_the_valid_ones() {
    for constraints in ["p0 <= p1", "p0 == p1 && (p0 == 0 || p2 == 0)"] {
        let model = written(&[3; 3], constraints);
        let mut counts = BTreeMap::from_iter(valid_rows(&model).into_iter().map(|row| (row, 0.0)));
        for seed in 0..100 * counts.len() as u64 {
            let rows = suite(&model, Strategy::Random, 1, seed);
            *counts.get_mut(&rows[0]).unwrap() += 1.0;
        }
        let chi_squared: f64 = counts
            .values()
            .map(|n| (n - 100.0) * (n - 100.0) / 100.0)
            .sum();
        assert!(chi_squared < 3.0 * counts.len() as f64, "{counts:?}");
    }
}

#[test]
fn rows_are_drawn_where_valid_ones_are_both_rare_and_countless() {
    let apart = joined(1..60, " && ", |p| format!("p{} != p{p}", p - 1));
    let model = written(&[3; 60], &apart);
    for strategy in SAMPLING {
        let rows = suite(&model, strategy, 12, 0);
        assert_eq!(BTreeSet::from_iter(&rows).len(), 12);
        assert!(rows.iter().all(|row| model.allows(row)));
    }
}

#[test]
fn weights_lean_a_sample_and_cannot_keep_it_short() {
    let (model, mut options) = (unconstrained(&[2; 70]), Options::new(2));
    (options.strategy, options.cases) = (Strategy::Random, Some(300));
    options.weights = vec![vec![9, 1]; 70];
    let ones: usize = generate(&model, &options).unwrap().concat().iter().sum();
    assert!((1900..2300).contains(&ones), "{ones}");
    options.weights = vec![vec![1, 0]; 70];
    let rows = generate(&model, &options).unwrap();
    assert_eq!(BTreeSet::from_iter(rows).len(), 300);
}

#[test]
fn art_and_rrt_keep_rows_farther_apart_than_chance() {
    let model = unconstrained(&[3; 50]);
    let distance = |a: &Row, b: &Row| a.iter().zip(b).filter(|(a, b)| a != b).count();
    let [random, art, rrt] = SAMPLING.map(|strategy| {
        let rows = suite(&model, strategy, 60, 0);
        let nearest = |i: usize| rows[..i].iter().map(|row| distance(row, &rows[i])).min();
        (1..60).filter_map(nearest).sum::<usize>()
    });
    assert!(random + 30 < rrt && rrt + 30 < art, "{random} {rrt} {art}");
}

/// Users' test names follow from these rows.
#[test]
fn drawn_and_spare_rows_are_the_same_in_every_build() {
    let model = written(&[5; 8], "p0 < p1 && p1 < p2; p3 != p4");
    let last = |strategy| suite(&model, strategy, 50, 7).pop().unwrap();
    let rows = [
        Strategy::Auto,
        Strategy::Random,
        Strategy::Art,
        Strategy::Rrt,
    ]
    .map(last);
    assert_eq!(
        rows,
        [
            [0, 2, 3, 0, 4, 4, 3, 1],
            [1, 3, 4, 4, 2, 0, 1, 0],
            [1, 2, 4, 4, 3, 3, 2, 2],
            [2, 3, 4, 2, 0, 4, 1, 2]
        ]
    );
}

#[test]
fn spare_rows_are_not_sought_among_millions_of_infeasible_tuples() {
    let equal = joined(1..60, " && ", |p| format!("p{} == p{p}", p - 1));
    let (model, mut options) = (written(&[4; 60], &equal), Options::new(2));
    (options.strategy, options.cases) = (Strategy::Ipog, Some(10));
    assert_eq!(generate(&model, &options).unwrap().len(), 4);
}
