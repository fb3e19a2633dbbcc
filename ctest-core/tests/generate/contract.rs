//! What every strategy and effort promises, on random models.

use ctest_core::generate::{Effort, GenerateError, Options, Strategy, generate};
use ctest_core::{Group, Model, Row};

use crate::brute::{Dice, assert_contract, random_model, valid_rows};

/// A model with its valid rows, and options that may have groups and given rows.
pub fn random_case(seed: u64) -> (Model, Vec<Row>, Options) {
    let dice = &mut Dice(seed);
    let (parameters, t) = match seed % 20 {
        0 => (7, 5),
        1 => (8, 6),
        _ => (1 + dice.below(7), 1 + dice.below(4)),
    };
    let model = random_model(parameters, dice);
    let valid = valid_rows(&model);
    let mut options = Options::new(t);
    options.seed = seed;
    for _ in 0..dice.below(5).saturating_sub(2) {
        options.strength.groups.push(Group {
            t: 1 + dice.below(4),
            parameters: (0..parameters).filter(|_| dice.below(3) > 0).collect(),
        });
    }
    for _ in 0..dice.below(8).saturating_sub(3).min(valid.len()) {
        let (row, whole) = (&valid[dice.below(valid.len())], dice.below(2) == 0);
        let cell = |&value| (whole || dice.below(2) == 0).then_some(value);
        options.given.push(row.iter().map(cell).collect());
    }
    if dice.below(4) == 0 {
        let weights = |size| (0..size).map(|_| dice.below(4) as u32).collect();
        options.weights = model.sizes().into_iter().map(weights).collect();
    }
    (model, valid, options)
}

#[test]
fn every_strategy_covers_every_valid_tuple_with_valid_rows() {
    let mut solvable = 0;
    for seed in 0..200 {
        let (model, valid, mut options) = random_case(seed);
        solvable += usize::from(!valid.is_empty());
        let fast = Strategy::ALL.map(|strategy| (strategy, Effort::Fast));
        for (strategy, effort) in fast.into_iter().chain([(Strategy::Auto, Effort::Default)]) {
            (options.strategy, options.effort) = (strategy, effort);
            match generate(&model, &options) {
                Err(GenerateError::NoValidRow) => assert!(valid.is_empty(), "seed {seed}"),
                rows => assert_contract(&model, &options, &valid, &rows.unwrap()),
            }
        }
    }
    assert!(solvable > 120, "only {solvable} models had a valid row");
}
