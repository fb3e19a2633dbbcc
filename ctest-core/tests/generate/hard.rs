//! Models that are built to be hard: each gets the right answer or a refusal, in bounded work.

use ctest_core::design::{Design, Rule};
use ctest_core::generate::{Effort, GenerateError, Options, Strategy, generate};
use ctest_core::sat::{Checker, TooHard, smallest_conflict};
use ctest_core::{Cell, Model, Parameter, holds, limits};

use crate::brute::{Dice, assert_contract, joined, unconstrained, valid_rows, written};

fn within(steps: u64, t: usize) -> Options {
    let mut options = Options::new(t);
    (options.max_steps, options.effort) = (steps, Effort::Fast);
    options
}

fn all_different(parameters: usize, values: usize) -> Model {
    let pairs = (0..parameters).flat_map(|a| (0..a).map(move |b| format!("p{a} != p{b}")));
    written(&vec![values; parameters], &Vec::from_iter(pairs).join(";"))
}

fn random_three_sat(variables: usize, clauses: usize, dice: &mut Dice) -> Model {
    let mut literal = |_| format!("p{} == {}", dice.below(variables), dice.below(2));
    let clauses = (0..clauses).map(|_| [0; 3].map(&mut literal).join(" || "));
    written(&vec![2; variables], &Vec::from_iter(clauses).join(";"))
}

/// Their diagrams are large enough for the walk that tries only the widest child.
#[test]
fn tight_sums_and_chains_agree_with_brute_force() {
    for seed in 0..12 {
        let dice = &mut Dice(seed);
        let parameter = |p| {
            let mut values = Vec::from_iter(0..7);
            if seed % 2 == 1 {
                (0..7).for_each(|place| values.swap(place, dice.below(7)));
            }
            Parameter::new(format!("p{p}"), values.iter().map(usize::to_string))
        };
        let mut model = Model::new((0..5).map(parameter).collect()).unwrap();
        let source = [
            "p0 + p1 + p2 + p3 + p4 <= 9",
            "p0 + 2 * p1 + 3 * p2 + p3 - p4 >= 30",
            "p0 + 2 * p1 + 3 * p2 + 5 * p3 + p4 in [11, 12, 40]",
            "p0 * p1 + p2 * p3 < p4 + 3; p0 != p3",
            "p0 + p1 <= p2 + p3; p1 + p2 < p3 + p4; p0 + p4 + p2 > 13",
            "p0 + 2 * p1 + 3 * p2 + 4 * p3 <= 14 || p4 == 3",
        ];
        model.constrain(source[seed as usize / 2]).unwrap();
        let (mut valid, mut checker) = (valid_rows(&model), Checker::new(&model));
        valid.sort();
        for _ in 0..300 {
            let cell = |_| Some(dice.below(14)).filter(|&value| value < 7);
            let tuple = Cell::of_partial_row(&[0; 5].map(cell));
            let first = valid.iter().find(|row| holds(row, &tuple));
            assert_eq!(checker.allows(&tuple), Ok(first.is_some()), "seed {seed}");
            assert_eq!(checker.first_row(&tuple).unwrap().as_ref(), first);
        }
        let options = within(limits::STEPS, 3);
        let rows = generate(&model, &options).unwrap();
        assert_contract(&model, &options, &valid, &rows);
    }
}

#[test]
fn arithmetic_over_many_parameters_takes_few_steps() {
    let sum = |count| joined(0..count, " + ", |p| format!("p{p}"));
    let chain = joined(1..20, ";", |p| format!("p{} <= p{p}", p - 1));
    for model in [
        written(&[10; 20], &format!("{} <= 40", sum(20))),
        written(&[2; 100], &format!("({}) % 2 == 0", sum(100))),
        written(&[10; 20], &chain),
        written(&[1000; 2], "p0 == p1"),
    ] {
        let unreachable = Checker::within(&model, 50_000_000).unreachable_values();
        assert_eq!(unreachable, Ok(Vec::new()));
        let rows = generate(&model, &within(200_000_000, 2)).unwrap();
        assert!(rows.iter().all(|row| model.allows(row)));
    }
}

#[test]
fn a_pigeonhole_that_no_solver_can_settle_is_refused() {
    let model = all_different(20, 19);
    assert_eq!(
        generate(&model, &Options::new(2)),
        Err(GenerateError::TooHard)
    );
}

#[test]
fn many_questions_that_are_each_easy_enough_add_up_to_a_refusal() {
    let (model, limit) = (random_three_sat(100, 380, &mut Dice(1)), 20_000_000);
    assert_eq!(Checker::within(&model, limit).allows(&[]), Ok(true));
    for strategy in Strategy::ALL {
        let mut options = within(limit, 2);
        (options.strategy, options.cases) = (strategy, Some(10_000));
        let error = GenerateError::TooManySteps { limit };
        assert_eq!(generate(&model, &options), Err(error), "{strategy}");
    }
}

#[test]
fn a_checker_that_has_given_up_gives_no_wrong_answer_later() {
    let model = random_three_sat(100, 400, &mut Dice(1));
    let (mut checker, mut exact) = (Checker::within(&model, 5_000_000), Checker::new(&model));
    let mut refused = 0;
    for (parameter, value) in (0..200).map(|n| (n / 2, n % 2)) {
        let tuple = [Cell { parameter, value }];
        match checker.allows(&tuple) {
            Err(TooHard) => refused += 1,
            answer => assert_eq!(answer, exact.allows(&tuple)),
        }
    }
    assert!((1..200).contains(&refused), "{refused}");
}

#[test]
fn strategies_that_go_row_by_row_count_their_steps() {
    let (model, limit) = (unconstrained(&[3; 40]), 10_000_000);
    for strategy in [Strategy::Aetg, Strategy::Ttr, Strategy::Art] {
        let mut options = within(limit, 3);
        (options.strategy, options.cases) = (strategy, Some(5_000));
        let error = GenerateError::TooManySteps { limit };
        assert_eq!(generate(&model, &options), Err(error), "{strategy}");
    }
}

#[test]
fn too_many_valid_pairs_of_two_parameters_are_refused_in_few_steps() {
    let model = written(
        &[40; 12],
        &joined(1..12, ";", |p| format!("p{} != p{p}", p - 1)),
    );
    for strategy in Strategy::ALL.into_iter().filter(|it| !it.samples()) {
        let mut options = within(600_000, 2);
        (options.strategy, options.max_rows) = (strategy, 40 * 39 - 1);
        let (rows, limit) = (40 * 39, options.max_rows);
        let error = GenerateError::TooManyRows { rows, limit };
        assert_eq!(generate(&model, &options), Err(error), "{strategy}");
    }
}

#[test]
fn pairs_that_are_not_valid_take_no_room_under_the_limit_on_rows() {
    let model = written(&[40, 40, 1], "p0 != p1");
    for strategy in Strategy::ALL.into_iter().filter(|it| !it.samples()) {
        let mut options = within(limits::STEPS, 2);
        (options.strategy, options.max_rows) = (strategy, 40 * 39);
        assert_eq!(generate(&model, &options).map(|it| it.len()), Ok(40 * 39));
    }
}

#[test]
fn the_negative_rows_of_all_invalid_values_share_one_limit() {
    let chain = joined(1..12, ";", |p| format!("p{} != p{p}", p - 1));
    let rows_with = |invalid: usize| {
        let mut design = Design::new(written(&[20; 12], &chain), within(1_000_000, 1));
        let cell = |n| Cell {
            parameter: n % 12,
            value: n / 12,
        };
        let rules = (0..invalid).map(|n| Rule::value(&design.model, cell(n)));
        (design.invalid.rules, design.options.strength.t) = (rules.collect(), 2);
        design.rows(&[], |_, _| Ok(Vec::new()))
    };
    assert!(rows_with(1).is_ok());
    assert_eq!(
        rows_with(100),
        Err(GenerateError::TooManySteps { limit: 1_000_000 })
    );
}

#[test]
fn a_conflict_that_is_too_dear_to_shrink_is_still_named() {
    let implications = joined(1..2000, ";", |p| format!("p{} <= p{p}", p - 1));
    let model = written(
        &[2; 2000],
        &format!("p0 == 1; {implications}; p1999 == 0; p5 >= 0"),
    );
    assert_eq!(
        smallest_conflict(&model, &[]),
        Ok(Some((0..2001).collect()))
    );
}

#[test]
fn a_suite_of_wide_rows_is_refused_before_it_fills_the_memory() {
    let (model, mut options) = (unconstrained(&[2; 2000]), within(limits::STEPS, 1));
    let (cases, limit) = (1_000_000, limits::SUITE_CELLS / 2000);
    for strategy in [Strategy::Auto, Strategy::Random] {
        (options.strategy, options.cases) = (strategy, Some(cases));
        let error = GenerateError::TooManyCases { cases, limit };
        assert_eq!(generate(&model, &options), Err(error));
    }
}
