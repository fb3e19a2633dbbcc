//! Cases one at a time.

use std::collections::BTreeSet;

use ctest_core::Group;
use ctest_core::generate::sample::Source;
use ctest_core::generate::{Options, Strategy, generate};

use crate::brute::{joined, tuples_held, unconstrained, written};
use crate::contract::random_case;

#[test]
fn a_source_gives_each_valid_row_that_has_not_run_once_and_then_ends() {
    for seed in 0..140 {
        let (model, valid, mut options) = random_case(seed);
        options.strategy = Strategy::ALL[seed as usize % 7];
        if valid.is_empty() || valid.len() > 1500 {
            continue;
        }
        let mut source = Source::new(&model, &options, 0).unwrap();
        let mut rows: Vec<_> = valid.iter().step_by(3).cloned().collect();
        assert!(rows.iter().all(|row| source.exclude(row)));
        rows.extend(source.by_ref().map(|case| case.unwrap().row));
        rows.sort();
        assert_eq!(rows, valid, "seed {seed}");
        assert_eq!(source.next(), None);
    }
}

#[test]
fn the_default_completes_one_strength_after_another_from_the_rows_that_ran() {
    let (model, options) = (unconstrained(&[3; 6]), Options::new(2));
    let mut source = Source::new(&model, &options, 0).unwrap();
    let mut rows = generate(&model, &options).unwrap();
    assert!(rows.iter().all(|row| source.exclude(row)));
    let mut next = source.next().unwrap().unwrap().row;
    for (t, tuples, most_rows) in [(3, 20 * 27, 60), (4, 15 * 81, 170), (5, 6 * 243, 400)] {
        while source.strength() == Some(t) {
            rows.push(std::mem::replace(
                &mut next,
                source.next().unwrap().unwrap().row,
            ));
        }
        let parameters = (0..6).collect();
        assert_eq!(tuples_held(&rows, &Group { t, parameters }), tuples);
        assert!(rows.len() <= most_rows, "{} at {t}", rows.len());
    }
    assert_eq!(source.strength(), None);
}

#[test]
fn the_few_rows_of_a_vast_space_are_all_found() {
    let equal = joined(1..80, " && ", |p| format!("p{} == p{p}", p - 1));
    let (model, mut options) = (written(&[4; 80], &equal), Options::new(5));
    for strategy in Strategy::ALL {
        options.strategy = strategy;
        assert_eq!(Source::new(&model, &options, 0).unwrap().count(), 4);
    }
}

#[test]
fn rows_come_round_again_beside_new_points() {
    let (model, mut options) = (unconstrained(&[2, 3]), Options::new(1));
    for strategy in Strategy::ALL {
        options.strategy = strategy;
        let mut source = Source::new(&model, &options, 2).unwrap();
        let mut points = BTreeSet::new();
        for round in 0..3 {
            let cases = Vec::from_iter(source.by_ref().take(6).map(Result::unwrap));
            assert_eq!(BTreeSet::from_iter(cases.iter().map(|c| &c.row)).len(), 6);
            assert_eq!(source.rounds(), round);
            points.extend(cases.into_iter().flat_map(|case| case.point));
        }
        assert_eq!(points.len(), 3 * 6 * 2);
    }
}

#[test]
fn rows_that_do_not_fit_the_model_are_ignored() {
    let model = written(&[2, 2], "p0 != p1");
    let mut source = Source::new(&model, &Options::new(1), 0).unwrap();
    for row in [&[][..], &[0], &[0, 2], &[0, 0], &[0, 1, 0]] {
        assert!(!source.exclude(row));
    }
    assert_eq!(source.count(), 2);
}
