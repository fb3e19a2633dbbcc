//! The localiser, on programs whose causes are known.

mod every_row;
#[path = "../benches/causes/planted.rs"]
mod planted;

use ctest_core::localise::{Localiser, Outcome, Purpose};
use ctest_core::{Cell, Model, Parameter, Row};
use every_row::valid_rows;
use planted::{Program, RUNS, Score, holds, localise, pairwise};
use proptest::prelude::RngExt;

/// Parameters `a`, `b` and so on, with values from 0.
fn model(sizes: &[usize], constraints: &str) -> Model {
    let parameter = |(name, &size): (char, &usize)| {
        Parameter::new(name, (0..size).map(|value| value.to_string()))
    };
    let mut model = Model::new(('a'..).zip(sizes).map(parameter).collect()).unwrap();
    model.constrain(constraints).unwrap();
    model
}

fn fails_if(condition: bool) -> Outcome {
    if condition {
        Outcome::Failed(0)
    } else {
        Outcome::Passed
    }
}

/// Each cause as `fault: tuple`, with `?` in place of `:` if it is only suspected.
fn spelled(model: &Model, localiser: &Localiser) -> Vec<String> {
    let mut causes = Vec::new();
    for cause in localiser.causes() {
        let mark = if cause.confirmed { ':' } else { '?' };
        causes.push(format!(
            "{}{mark} {}",
            cause.fault,
            model.spell(cause.tuple)
        ));
    }
    causes.sort();
    causes
}

fn causes(model: &Model, suite: &[Row], run: impl FnMut(&[usize]) -> Outcome) -> Vec<String> {
    let (localiser, runs) = localise(model, suite, RUNS, run);
    assert!(runs < RUNS);
    spelled(model, &localiser)
}

#[test]
fn planted_causes_are_named_with_a_precision_and_recall_of_95_percent() {
    let (mut score, random) = (Score::default(), &mut planted::random(7));
    for _ in 0..200 {
        let parameters = random.random_range(5..=12);
        let program = Program::random(random, parameters);
        score.add(&program, &pairwise(&program.model), RUNS);
    }
    assert!(score.triggered > 200, "{score:?}");
    assert!(
        score.precision() >= 0.95 && score.recall() >= 0.95,
        "{score:?}"
    );
}

#[test]
fn by_brute_force_causes_are_minimal_nearly_all_always_fail_and_then_hide_no_pair() {
    let random = &mut planted::random(8);
    let mut wrong = 0;
    for _ in 0..100 {
        let mut program = Program::random(random, 5);
        program.causes.iter_mut().for_each(|cause| cause.0 = 0);
        let (model, mut passed) = (&program.model, Vec::new());
        let (localiser, _) = localise(model, &pairwise(model), RUNS, |row| {
            let outcome = program.run(row);
            passed.extend((outcome == Outcome::Passed).then(|| row.to_vec()));
            outcome
        });
        let mut passing = valid_rows(model);
        passing.retain(|row| program.run(row) == Outcome::Passed);
        let causes = localiser.causes();
        for cause in &causes {
            for index in 0..cause.tuple.len() {
                let mut rest = cause.tuple.clone();
                rest.remove(index);
                assert!(passing.iter().any(|row| holds(row, &rest)), "{cause:?}");
            }
        }
        // Varying the rest can miss a lone row that passes.
        if (passing.iter()).any(|row| causes.iter().any(|cause| cause.is_in(row))) {
            wrong += 1;
            continue;
        }
        for row in &passing {
            for (first, second) in (0..5).flat_map(|p| (0..p).map(move |q| (p, q))) {
                let cell = |parameter| Cell {
                    parameter,
                    value: row[parameter],
                };
                let pair = [cell(first), cell(second)];
                assert!(passed.iter().any(|row| holds(row, &pair)), "{pair:?}");
            }
        }
    }
    assert!(wrong <= 3, "{wrong} of 100");
}

#[test]
fn one_row_gives_up_two_overlapping_causes_larger_than_t() {
    let run = |row: &[usize]| fails_if(row[..3] == [1, 1, 1] || row[2..6] == [1, 1, 1, 1]);
    assert_eq!(
        causes(&model(&[3; 8], ""), &[vec![1; 8]], run),
        ["0: a = 1, b = 1, c = 1", "0: c = 1, d = 1, e = 1, f = 1"]
    );
}

#[test]
fn a_fault_that_another_hides_in_the_whole_suite_is_found() {
    let run = |row: &[usize]| match row {
        [1, ..] => Outcome::Failed(0),
        [_, 1, 1, _] => Outcome::Failed(1),
        _ => Outcome::Passed,
    };
    assert_eq!(
        causes(&model(&[2; 4], ""), &[vec![0; 4], vec![1; 4]], run),
        ["0: a = 1", "1: b = 1, c = 1"]
    );
}

#[test]
fn of_values_tied_by_constraints_the_one_that_explains_most_is_named() {
    let model = model(&[2; 5], "a == 1 => b == 1; c == d");
    let suite = [vec![0; 5], vec![1; 5]];
    assert_eq!(
        causes(&model, &suite, |row| fails_if(row[1] == 1)),
        ["0: b = 1"]
    );
    assert_eq!(
        causes(&model, &suite, |row| fails_if(row[0] == 1)),
        ["0: a = 1"]
    );
    let either = causes(&model, &suite, |row| fails_if(row[2] == 1));
    assert!(
        either == ["0: c = 1"] || either == ["0: d = 1"],
        "{either:?}"
    );
}

#[test]
fn a_test_that_always_fails_has_the_empty_cause_after_one_run() {
    let model = model(&[3; 6], "");
    let (localiser, runs) = localise(&model, &pairwise(&model), RUNS, |_| fails_if(true));
    assert_eq!((spelled(&model, &localiser), runs), (vec!["0: ".into()], 1));
}

#[test]
fn faults_that_share_out_all_rows_each_get_their_own_cause() {
    let model = model(&[3, 2, 2, 2], "");
    assert_eq!(
        causes(&model, &pairwise(&model), |row| Outcome::Failed(row[0])),
        ["0: a = 0", "1: a = 1", "2: a = 2"]
    );
}

#[test]
fn unmet_preconditions_are_no_part_of_a_cause() {
    let model = model(&[4; 5], "");
    let run = |row: &[usize]| match row[0] == row[1] {
        true => Outcome::Inconclusive,
        false => fails_if(row[2] == 3 && row[3] == 0),
    };
    let suite = [pairwise(&model), vec![vec![0, 1, 3, 0, 0]]].concat();
    assert_eq!(causes(&model, &suite, run), ["0: c = 3, d = 0"]);
}

#[test]
fn a_failure_that_does_not_repeat_is_flaky_and_has_no_cause() {
    let suite = [
        (vec![0, 0], Outcome::Passed),
        (vec![1, 1], Outcome::Failed(4)),
    ];
    let mut localiser = Localiser::new(model(&[2, 2], ""), 2.into(), suite);
    let step = localiser.next_step().unwrap().unwrap();
    assert_eq!(
        (step.purpose, step.rows),
        (Purpose::Repeat, vec![vec![1, 1]])
    );
    localiser.record(&[1, 1], Outcome::Passed);
    assert_eq!(localiser.next_step(), Ok(None));
    assert_eq!(localiser.flaky_row(4), Some(&vec![1, 1]));
    assert_eq!(localiser.causes(), []);
}

#[test]
fn failures_by_chance_get_no_confirmed_cause() {
    let model = model(&[3; 6], "");
    let suite = pairwise(&model);
    let random = &mut planted::random(9);
    for rate in [0.4, 0.95] {
        let blamed = (0..100).filter(|_| planted::blames_chance(&model, &suite, rate, random));
        assert!(blamed.count() <= usize::from(rate > 0.5), "{rate}");
    }
}

#[test]
fn a_value_that_passes_beside_one_pair_is_not_confirmed_as_a_cause() {
    let (mut score, random) = (Score::default(), &mut planted::random(10));
    for _ in 0..150 {
        let program = Program::forked(random, 6);
        score.add(&program, &pairwise(&program.model), RUNS);
    }
    assert!(score.confirmed > 250 && score.untrue == 0, "{score:?}");
}

#[test]
fn a_search_that_is_cut_short_only_suspects() {
    let model = model(&[3; 12], "");
    let run = |row: &[usize]| fails_if(row[3] == 2 && row[7] == 0);
    let (localiser, _) = localise(&model, &pairwise(&model), 2, run);
    assert!(matches!(&localiser.causes()[..], [cause] if !cause.confirmed));
}

#[test]
fn a_search_that_strays_between_two_causes_of_one_fault_ends() {
    let model = model(&[3; 16], "");
    let run = |row: &[usize]| {
        fails_if(
            matches!((row[1], row[4], row[14]), (1, 0, 0))
                || matches!((row[1], row[8], row[11]), (2, 0, 1)),
        )
    };
    for seed in 0..300 {
        let random = &mut planted::random(seed);
        let mut row = || -> Row { (0..16).map(|_| random.random_range(0..3)).collect() };
        let mut suite: Vec<Row> = (0..15).map(|_| row()).collect();
        (suite[0][1], suite[0][4], suite[0][14], suite[0][8]) = (1, 0, 0, 0);
        assert!(causes(&model, &suite, run).contains(&"0: b = 1, e = 0, o = 0".into()));
    }
}
