//! The search for a given time.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ctest_core::generate::{Effort, Options, Search, best, generate};

use crate::brute::{assert_contract, unconstrained, valid_rows, written};
use crate::contract::random_case;

/// A search that took this long would be noticed, so these tests show that it ends for another
/// reason.
const FOR_EVER: Duration = Duration::MAX;

#[test]
fn it_keeps_the_contract_on_any_number_of_threads_and_from_any_start() {
    for seed in 0..60 {
        let (model, valid, options) = random_case(seed);
        let mut search = Search::new(Duration::from_millis(5));
        search.threads = seed as usize % 4;
        let misfits = [
            vec![],
            vec![9; model.parameters().len()],
            vec![0; model.parameters().len()],
        ];
        search.start =
            (seed % 3 == 0).then(|| valid.iter().take(4).chain(&misfits).cloned().collect());
        match best(&model, &options, search) {
            Ok(rows) => assert_contract(&model, &options, &valid, &rows),
            Err(error) => assert!(valid.is_empty(), "{error}"),
        }
    }
}

#[test]
fn it_reports_each_improvement_and_stops_at_the_lower_bound() {
    let model = unconstrained(&[6, 6, 5, 5, 4, 4, 3, 3]);
    let reports = RefCell::new(Vec::new());
    let progress = |rows, bound| reports.borrow_mut().push((rows, bound));
    let search = Search {
        threads: 2,
        progress: &progress,
        ..Search::new(FOR_EVER)
    };
    assert_eq!(best(&model, &Options::new(3), search).unwrap().len(), 180);
    let reports = reports.into_inner();
    assert!(reports.len() > 1 && reports.is_sorted_by(|a, b| a > b));
    assert_eq!(reports.last(), Some(&(180, 180)));
}

#[test]
fn it_gives_a_complete_suite_when_it_is_stopped() {
    let (model, options) = (written(&[3; 8], "p0 != p1"), Options::new(3));
    let stop = &AtomicBool::new(false);
    let progress = &|_, _| stop.store(true, Ordering::Relaxed);
    let search = Search {
        stop,
        progress,
        threads: 2,
        ..Search::new(FOR_EVER)
    };
    let rows = best(&model, &options, search).unwrap();
    assert_contract(&model, &options, &valid_rows(&model), &rows);
}

#[test]
fn it_never_returns_more_rows_than_a_complete_start() {
    let (model, mut options) = (unconstrained(&[3; 10]), Options::new(3));
    let start = generate(&model, &options).unwrap();
    options.effort = Effort::Fast;
    assert!(generate(&model, &options).unwrap().len() > start.len());
    let search = Search {
        start: Some(start.clone()),
        ..Search::new(Duration::ZERO)
    };
    assert_eq!(best(&model, &options, search).unwrap().len(), start.len());
}
