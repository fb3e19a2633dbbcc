//! What is refused, and what it is told.

use ctest_core::generate::{GenerateError, Options, Strategy, generate};
use ctest_core::{Cell, Group};

use crate::brute::{constrain, joined, unconstrained, written};

#[test]
fn a_strength_is_from_1_to_6_or_takes_in_every_parameter() {
    let model = unconstrained(&[2; 9]);
    for t in [0, 7, 8] {
        let error = GenerateError::BadStrength { t, parameters: 9 };
        assert_eq!(generate(&model, &Options::new(t)), Err(error));
    }
    for t in [9, usize::MAX] {
        assert_eq!(generate(&model, &Options::new(t)).unwrap().len(), 512);
    }
}

#[test]
fn a_group_needs_real_parameters_and_a_strength() {
    let (model, mut options) = (unconstrained(&[2; 4]), Options::new(2));
    options.strength.groups = vec![Group {
        t: 3,
        parameters: vec![0, 1, 4],
    }];
    assert_eq!(
        generate(&model, &options),
        Err(GenerateError::BadGroup { index: 0 })
    );
    options.strength.groups = vec![Group {
        t: 0,
        parameters: vec![0, 1],
    }];
    let error = generate(&model, &options).unwrap_err();
    assert_eq!(error.to_string(), "the strength must be at least 1");
}

#[test]
fn an_impossible_given_row_is_named() {
    let model = written(&[2, 2, 2], "p0 <= p1; p1 <= p2");
    let by_implication = vec![Some(1), None, Some(0)];
    for given in [by_implication, vec![Some(2), None, None], vec![Some(0)]] {
        let mut options = Options::new(2);
        options.given = vec![vec![Some(0); 3], given];
        let error = GenerateError::ImpossibleGiven { index: 1 };
        assert_eq!(generate(&model, &options), Err(error));
    }
}

#[test]
fn too_many_rows_are_refused_with_the_figure_and_the_limit() {
    let mut options = Options::new(3);
    options.max_rows = 10_000;
    let error = generate(&unconstrained(&[100; 5]), &options).unwrap_err();
    let start = "the suite takes 1000000 rows or more, past the limit of 10000";
    assert!(error.to_string().starts_with(start), "{error}");
}

#[test]
fn the_limit_on_rows_is_exact_and_holds_under_constraints() {
    let model = written(&[6, 6, 2], "p0 != p1");
    for (t, rows) in [(2, 30), (3, 60)] {
        let mut options = Options::new(t);
        options.max_rows = rows;
        assert_eq!(generate(&model, &options).unwrap().len(), rows);
        options.max_rows -= 1;
        let error = generate(&model, &options);
        assert!(matches!(error, Err(GenerateError::TooManyRows { .. })));
    }
    let chain = joined(1..30, ";", |p| format!("p{} != p{p}", p - 1));
    let mut options = Options::new(30);
    options.max_rows = 500;
    let error = generate(&written(&[9; 30], &chain), &options);
    assert!(matches!(error, Err(GenerateError::TooManyRows { .. })));
}

#[test]
fn too_many_tuples_are_refused() {
    let mut options = Options::new(2);
    options.max_tuples = 179;
    let error = GenerateError::TooManyTuples {
        tuples: 180,
        limit: 179,
    };
    assert_eq!(generate(&unconstrained(&[2; 10]), &options), Err(error));

    let mut options = Options::new(3);
    for (strategy, flags) in [(Strategy::Auto, 2000), (Strategy::Aetg, 650)] {
        options.strategy = strategy;
        let error = generate(&unconstrained(&vec![2; flags]), &options);
        assert!(matches!(error, Err(GenerateError::TooManyTuples { .. })));
    }
}

#[test]
fn a_contradiction_that_takes_search_to_see_leaves_no_valid_row() {
    let mut model = unconstrained(&[7; 8]);
    for (a, b, value) in (0..8 * 8 * 7).map(|n| (n % 8, n / 8 % 8, n / 64)) {
        if a < b {
            constrain(&mut model, |builder| {
                let cells = [a, b].map(|parameter| builder.is(Cell { parameter, value }));
                let both = builder.all(cells);
                builder.not(both)
            });
        }
    }
    assert_eq!(
        generate(&model, &Options::new(2)),
        Err(GenerateError::NoValidRow)
    );
}
