//! Models past the reach of brute force, judged by `measure`.

use ctest_core::generate::{Effort, Options, generate};
use ctest_core::measure::Meter;
use ctest_core::{Cell, Group, Model, Row};

use crate::brute::{Dice, clauses, constrain, joined, unconstrained, written};

fn checked(model: &Model, options: &Options) -> Vec<Row> {
    let rows = generate(model, options).unwrap();
    let coverage = Meter::new(model).measure(&options.strength, &rows).unwrap();
    assert_eq!((coverage.invalid_rows, coverage.missing), (vec![], vec![]));
    rows
}

fn fast(t: usize) -> Options {
    let mut options = Options::new(t);
    options.effort = Effort::Fast;
    options
}

#[test]
fn the_search_shrinks_wide_models_and_loses_nothing() {
    for (t, seed) in [(2, 0), (2, 1), (3, 2)] {
        let dice = &mut Dice(seed);
        let sizes: Vec<_> = (0..66).map(|_| 2 + dice.below(9) / 6).collect();
        let (model, mut options) = (clauses(&sizes, 25, dice), Options::new(t));
        options.given = vec![vec![Some(0); 66]];
        options.strength.groups = vec![Group {
            t: t + 1,
            parameters: vec![3, 9, 20, 41],
        }];
        let searched = checked(&model, &options);
        options.effort = Effort::Fast;
        assert!(searched.len() < checked(&model, &options).len());
        assert_eq!(searched[0], [0; 66]);
    }
}

#[test]
fn sums_over_20_parameters_are_obeyed() {
    let all = joined(0..20, " + ", |p| format!("p{p}"));
    let even = joined(0..10, " + ", |p| format!("p{}", 2 * p));
    for constraints in [
        format!("{all} == 30"),
        format!("{even} == 12; {all} <= 22; p0 * p1 >= p4"),
    ] {
        checked(&written(&[4; 20], &constraints), &fast(2));
    }
}

#[test]
fn a_thousand_constraints_are_obeyed() {
    let dice = &mut Dice(7);
    let sizes: Vec<_> = (0..100).map(|_| 3 + dice.below(3)).collect();
    checked(&clauses(&sizes, 1000, dice), &fast(2));
}

/// With all of one side ordered before the other, this condition has no small decision diagram.
#[test]
fn a_condition_too_large_for_a_diagram_is_obeyed() {
    let mut model = unconstrained(&[2; 48]);
    constrain(&mut model, |builder| {
        let on: Vec<_> = (0..48)
            .map(|parameter| {
                builder.is(Cell {
                    parameter,
                    value: 1,
                })
            })
            .collect();
        let pairs: Vec<_> = (0..24).map(|p| builder.all([on[p], on[p + 24]])).collect();
        let some = builder.any(pairs);
        builder.not(some)
    });
    checked(&model, &fast(2));
}

#[test]
fn a_condition_on_as_many_parameters_as_a_model_may_have_fits_the_stack() {
    let mut model = unconstrained(&[2; ctest_core::limits::PARAMETERS]);
    constrain(&mut model, |builder| {
        let on = (0..ctest_core::limits::PARAMETERS).map(|parameter| {
            builder.is(Cell {
                parameter,
                value: 0,
            })
        });
        let on: Vec<_> = on.collect();
        let all = builder.all(on);
        builder.not(all)
    });
    assert!(checked(&model, &fast(1)).len() <= 3);
}

#[test]
fn the_few_valid_rows_of_a_huge_product_are_listed_in_order() {
    let ascending = joined(1..100, ";", |p| format!("p{} <= p{p}", p - 1));
    let rows = generate(&written(&[2; 100], &ascending), &Options::new(100)).unwrap();
    let with_ones = |ones| [vec![0; 100 - ones], vec![1; ones]].concat();
    assert_eq!(rows, (0..=100).map(with_ones).collect::<Vec<_>>());
}
