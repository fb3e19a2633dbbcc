//! What every strategy and effort promises, on random models.

use ctest_core::generate::{Effort, GenerateError, Options, Strategy, generate};
use ctest_core::{Cell, Group, Model, Row};

use crate::brute::{
    Dice, assert_contract, clauses, constrain, random_model, unconstrained, valid_rows,
};

pub const COVERING: [Strategy; 4] = [
    Strategy::Auto,
    Strategy::Ipog,
    Strategy::Aetg,
    Strategy::Ttr,
];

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
        let fast = COVERING.map(|strategy| (strategy, Effort::Fast));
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

/// Passing with and without `--release` shows that both give the same rows. Users' test names
/// follow from the rows, so a change of this number is a change that they will notice.
#[test]
fn rows_are_the_same_in_every_build() {
    let mut hash = 0_u64;
    let mut absorb = |rows: Vec<Row>| {
        for value in rows.concat() {
            hash = (hash ^ value as u64)
                .wrapping_mul(0x100_0000_01b3)
                .rotate_left(5)
                ^ 1;
        }
    };
    for seed in 0..80 {
        let (model, _, mut options) = random_case(seed);
        options.strategy = Strategy::ALL[(seed as usize % 7).saturating_sub(3)];
        absorb(generate(&model, &options).unwrap_or_default());
    }
    // A hash family, and a model wide enough to be scanned.
    absorb(generate(&unconstrained(&[3; 10]), &Options::new(3)).unwrap());
    absorb(generate(&clauses(&[2; 45], 12, &mut Dice(1)), &Options::new(2)).unwrap());
    assert_eq!(hash, 17795989392266539460);
}

#[test]
fn rows_depend_on_what_constraints_mean_and_not_on_how_they_are_written() {
    let mut compared = 0;
    for seed in 200..300 {
        let (model, valid, mut options) = random_case(seed);
        options.strategy = Strategy::ALL[(seed as usize % 7).saturating_sub(3)];
        let mut listed = unconstrained(&model.sizes());
        constrain(&mut listed, |builder| {
            let is_row = |row: &Row| {
                let cells: Vec<_> = Cell::of_row(row).map(|cell| builder.is(cell)).collect();
                builder.all(cells)
            };
            let rows: Vec<_> = valid.iter().map(is_row).collect();
            builder.any(rows)
        });
        let mut reversed = unconstrained(&model.sizes());
        for constraint in model.constraints().iter().rev() {
            reversed.add_constraint(constraint.clone()).unwrap();
        }
        let rows = generate(&model, &options);
        compared += usize::from(rows.is_ok() && model.constraints().len() > 1);
        assert_eq!(rows, generate(&listed, &options), "seed {seed}");
        assert_eq!(rows, generate(&reversed, &options), "seed {seed}");
    }
    assert!(
        compared > 30,
        "only {compared} models had constraints to reorder"
    );
}

#[test]
fn seeds_give_different_suites() {
    let (model, mut options) = (unconstrained(&[3, 3, 2, 4, 2, 3]), Options::new(2));
    let first = generate(&model, &options);
    options.seed = 1;
    assert_ne!(first, generate(&model, &options));
}

#[test]
fn a_group_may_ask_for_all_combinations_of_more_parameters_than_the_strength_limit() {
    let sizes = [vec![2; 9], vec![1; 61]].concat();
    let (model, mut options) = (unconstrained(&sizes), Options::new(2));
    let parameters = (2..70).collect();
    options.strength.groups.push(Group { t: 68, parameters });
    for strategy in COVERING {
        options.strategy = strategy;
        let rows = generate(&model, &options).unwrap();
        assert_contract(&model, &options, &valid_rows(&model), &rows);
    }
}

#[test]
fn strategies_are_read_as_they_are_written() {
    for strategy in Strategy::ALL {
        assert_eq!(strategy.to_string().parse(), Ok(strategy));
    }
    let unknown = "ipo".parse::<Strategy>().unwrap_err().to_string();
    assert_eq!(
        unknown,
        "unknown strategy `ipo`: use one of auto, ipog, aetg, ttr, random, art, rrt"
    );
}
