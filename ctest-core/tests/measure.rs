//! Measurement, against sets of tuples built from every row.
#![cfg(feature = "measure")]

mod every_row;

use std::collections::BTreeSet;

use ctest_core::measure::{MeasureError, Meter};
use ctest_core::sat::Checker;
use ctest_core::{Cell, Group, Model, Parameter, PartialRow, Row, Strength, Tuple};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn model(sizes: &[usize]) -> Model {
    let parameter =
        |(p, &size)| Parameter::new(format!("p{p}"), (0..size).map(|v: usize| v.to_string()));
    Model::new(sizes.iter().enumerate().map(parameter).collect()).unwrap()
}

fn all_rows(sizes: &[usize]) -> Vec<Row> {
    every_row::valid_rows(&model(sizes))
}

fn tuples(rows: &[PartialRow], strength: &Strength) -> BTreeSet<Tuple> {
    let mut tuples = BTreeSet::new();
    for row in rows {
        for set in 0..1_u32 << row.len() {
            let chosen: Vec<usize> = (0..row.len()).filter(|p| set >> p & 1 == 1).collect();
            let in_group = |group: &Group| {
                chosen.len() == group.t && chosen.iter().all(|p| group.parameters.contains(p))
            };
            if strength.demands(row.len()).iter().any(in_group) {
                let cell = |&parameter: &usize| {
                    Some(Cell {
                        parameter,
                        value: row[parameter]?,
                    })
                };
                tuples.extend(chosen.iter().map(cell).collect::<Option<Tuple>>());
            }
        }
    }
    tuples
}

fn whole(row: &Row) -> PartialRow {
    row.iter().copied().map(Some).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn counts_and_missing_tuples_match_brute_force(
        sizes in vec(1..4_usize, 5),
        clauses in vec((0..6_usize, vec((0..5_usize, 0..6_usize), 1..4)), 0..6),
        t in 1..7_usize,
        groups in vec((1..5_usize, vec(0..5_usize, 1..7)), 0..3),
        rows in vec(vec(prop::option::weighted(0.9, 0..6_usize), 5), 0..80),
    ) {
        let mut model = model(&sizes);
        for (shape, clause) in clauses {
            let unequal: Vec<_> = clause.iter().map(|&(p, v)| format!("p{p} != {}", v % sizes[p])).collect();
            let sum = Vec::from_iter(clause.iter().map(|(p, _)| format!("p{p}"))).join(" + ");
            model.constrain(&match shape {
                0 => format!("!({})", unequal.join(" && ")),
                1 => format!("!({}) => p0 + p4 != 1", unequal.join(" && ")),
                2 => format!("({sum} + p2) % 2 == 0"),
                _ => unequal.join(" || "),
            }).unwrap();
        }
        let groups = groups.into_iter().map(|(t, parameters)| Group { t, parameters }).collect();
        let strength = Strength { t, groups };
        let in_range = |row: &PartialRow| row.iter().zip(&sizes).map(|(v, size)| v.map(|v| v % size)).collect();
        let rows: Vec<PartialRow> = rows.iter().map(in_range).collect();

        let valid_rows: Vec<_> = all_rows(&sizes).iter().filter(|row| model.allows(row)).map(whole).collect();
        let is_valid = |row: &PartialRow| valid_rows.iter().any(|valid| {
            row.iter().zip(valid).all(|(cell, other)| cell.is_none() || cell == other)
        });
        let valid = tuples(&valid_rows, &strength);
        let covered = tuples(&rows.iter().filter(|row| is_valid(row)).cloned().collect::<Vec<_>>(), &strength);

        let coverage = Meter::new(&model).listing(usize::MAX).measure_partial(&strength, &rows).unwrap();
        prop_assert_eq!((coverage.valid, coverage.covered), (valid.len() as u64, covered.len() as u64));
        prop_assert_eq!(coverage.missing.into_iter().collect::<BTreeSet<_>>(), &valid - &covered);
        let invalid: Vec<_> = (0..rows.len()).filter(|&r| !is_valid(&rows[r])).collect();
        prop_assert_eq!(coverage.invalid_rows, invalid);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn both_solvers_agree_with_brute_force_on_parameters_with_many_values(
        clauses in vec(vec((0..3_usize, 0..9_usize, 0..9_usize, any::<bool>()), 1..4), 1..7),
    ) {
        let sizes = [9, 7, 8];
        let mut model = model(&sizes);
        for clause in clauses {
            let range = |&(p, a, b, inside): &(usize, usize, usize, bool)| {
                format!("{}(p{p} in {}..={})", if inside { "" } else { "!" }, a.min(b), a.max(b))
            };
            model.constrain(&clause.iter().map(range).collect::<Vec<_>>().join(" || ")).unwrap();
        }
        let rows: Vec<_> = all_rows(&sizes).iter().filter(|row| model.allows(row)).map(whole).collect();
        let valid = tuples(&rows, &2.into());
        let missing = Meter::new(&model).measure(&2.into(), &[]).unwrap().missing;
        prop_assert_eq!(&missing.into_iter().collect::<BTreeSet<_>>(), &valid);
        let mut checker = Checker::new(&model);
        for pair in tuples(&all_rows(&sizes).iter().map(whole).collect::<Vec<_>>(), &2.into()) {
            prop_assert_eq!(checker.allows(&pair), Ok(valid.contains(&pair)));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn values_past_the_first_word_of_a_bitset_match_brute_force(
        rules in vec((0..5_usize, 0..130_usize), 1..4),
        step in 20..400_usize,
    ) {
        let sizes = [130, 3, 64];
        let mut model = model(&sizes);
        for (kind, n) in rules {
            model.constrain(&[
                format!("p0 < p2 + {n}"),
                format!("p1 == 0 || p0 > {n}"),
                format!("p1 != 2 || p2 % 3 == {}", n % 3),
                format!("p0 != {n}"),
                format!("p2 * p1 <= {n}"),
            ][kind]).unwrap();
        }
        let all = all_rows(&sizes);
        let pairs = |rows: &[Row]| -> BTreeSet<Tuple> {
            let rows = rows.iter().filter(|row| model.allows(row));
            let cells = rows.map(|row| Vec::from_iter(Cell::of_row(row)));
            cells.flat_map(|c| [vec![c[0], c[1]], vec![c[0], c[2]], vec![c[1], c[2]]]).collect()
        };
        let rows: Vec<Row> = all.iter().step_by(step).cloned().collect();
        let (valid, covered) = (pairs(&all), pairs(&rows));
        let mut meter = Meter::new(&model).listing(usize::MAX);
        // The second time, the meter answers from what it has learnt.
        for _ in 0..2 {
            let coverage = meter.measure(&2.into(), &rows).unwrap();
            prop_assert_eq!(coverage.covered, covered.len() as u64);
            prop_assert_eq!(BTreeSet::from_iter(coverage.missing), &valid - &covered);
        }
    }
}

#[test]
fn whole_rows_longer_than_any_strength_are_counted_exactly() {
    let sizes = [2; 11];
    let mut model = model(&sizes);
    let chain = (2..11).map(|p| format!("p{} + p{} + p{p} != 2", p - 2, p - 1));
    model.constrain(&Vec::from_iter(chain).join(";")).unwrap();
    let coverage = Meter::new(&model).measure(&11.into(), &[]).unwrap();
    let missing = coverage.missing.iter();
    let rows = Vec::from_iter(missing.map(|row| Row::from_iter(row.iter().map(|c| c.value))));
    assert_eq!(
        BTreeSet::from_iter(rows),
        BTreeSet::from_iter(every_row::valid_rows(&model))
    );
}

#[test]
fn no_row_holds_two_values_of_one_parameter() {
    let model = model(&[2, 2]);
    let cell = |value| Cell {
        parameter: 0,
        value,
    };
    let mut meter = Meter::new(&model);
    assert_eq!(meter.is_valid(&[cell(0), cell(1)]), Ok(false));
    assert_eq!(meter.is_valid(&[cell(1), cell(1)]), Ok(true));
}

#[test]
fn a_meter_that_ran_out_of_steps_is_right_once_it_has_more() {
    let mut model = model(&[5; 5]);
    model.constrain("p0 + p1 + p2 + p3 + p4 == 4").unwrap();
    let mut meter = Meter::new(&model).listing(usize::MAX);
    meter.allow_steps(2_000);
    assert_eq!(meter.measure(&3.into(), &[]), Err(MeasureError::TooHard));
    meter.allow_steps(u64::MAX);
    let rows = Vec::from_iter(every_row::valid_rows(&model).iter().map(whole));
    let missing = meter.measure(&3.into(), &[]).unwrap().missing;
    assert_eq!(BTreeSet::from_iter(missing), tuples(&rows, &3.into()));
}

#[test]
fn rows_of_the_wrong_shape_earn_nothing() {
    let model = model(&[2, 2]);
    let rows = [vec![0], vec![0, 2], vec![0, 0, 0], vec![1, 1]];
    let coverage = Meter::new(&model).measure(&2.into(), &rows).unwrap();
    assert_eq!(
        (coverage.covered, coverage.invalid_rows),
        (1, vec![0, 1, 2])
    );
}

#[test]
fn an_estimate_is_near_the_count_when_parameters_differ_in_size() {
    let sizes = [9, 2, 2, 7, 2, 3];
    let mut model = model(&sizes);
    model.constrain("p0 < p3 || p1 == 1").unwrap();
    let rows: Vec<Row> = all_rows(&sizes).into_iter().step_by(37).collect();
    let mut meter = Meter::new(&model);
    let exact = meter.measure(&3.into(), &rows).unwrap();
    let rows: Vec<Vec<_>> = rows
        .iter()
        .map(|row| row.iter().copied().map(Some).collect())
        .collect();
    let sample = meter.estimate(3, &rows, 10_000).unwrap();
    let error =
        exact.covered as f64 / exact.valid as f64 - sample.covered as f64 / sample.valid as f64;
    assert!(error.abs() < 0.015, "{exact:?} {sample:?}");
}

#[test]
fn too_many_tuples_are_refused_before_any_is_counted() {
    let model = model(&[10; 100]);
    let refusal = Meter::new(&model).measure(&6.into(), &[]);
    assert_eq!(refusal, Err(MeasureError::TooManyTuples));
    let refusal = Meter::new(&model).measure(&100.into(), &[]);
    assert_eq!(refusal, Err(MeasureError::TooManyTuples));
}
