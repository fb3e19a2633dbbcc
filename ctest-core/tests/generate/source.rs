//! Cases one at a time.

use ctest_core::generate::Strategy;
use ctest_core::generate::sample::Source;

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
