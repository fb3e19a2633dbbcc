//! Suites of a given size, drawn or filled up.

use std::collections::BTreeSet;

use ctest_core::Cell;
use ctest_core::generate::{GenerateError, Strategy, generate};

use crate::brute::assert_contract;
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
