//! Constraints that are long, deep or many are read or refused, on a test thread's stack.

use ctest_core::generate::{Options, generate};
use ctest_core::range::Range;
use ctest_core::{Model, Parameter, language, limits};

/// A model of `a` and `b`, each with the numbers below `values`.
fn numbers(values: usize) -> Model {
    let parameter = |name| Parameter::new(name, (0..values).map(|value| value.to_string()));
    Model::new(vec![parameter("a"), parameter("b")]).unwrap()
}

fn refusal(mut model: Model, source: &str) -> String {
    let mut error = model.constrain(source).unwrap_err();
    assert_eq!(model.constraints(), []);
    error.mistakes.pop().unwrap().message
}

#[test]
fn long_chains_and_the_deepest_nesting_mean_what_short_ones_do() {
    let depth = limits::NESTING - 2;
    let nested =
        |open: &str, close: &str, depth| open.repeat(depth) + "a < b" + &close.repeat(depth);
    for source in [
        "a < b && ".repeat(10_000) + "true",
        "a >= b => ".repeat(10_000) + "false",
        "0 + ".repeat(20_000) + "a < b",
        "a".to_owned() + &" + 0".repeat(10_000) + " < b",
        nested("(", ")", depth),
        nested("(a == b + 9 || ", ")", depth / 2),
        // Were each member to work out the left side afresh, this would take 2⁹⁰ steps.
        nested("(", ") in [true, true]", 90),
    ] {
        let mut model = numbers(3);
        model.constrain(&source).unwrap();
        let rows = generate(&model, &Options::new(2)).unwrap();
        assert_eq!(rows, [[0, 1], [0, 2], [1, 2]], "{source:.40}");
    }
}

#[test]
fn a_sum_may_be_in_a_long_list() {
    let (mut model, even) = (numbers(100), Vec::from_iter((0..100).map(|n| 2 * n)));
    model.constrain(&format!("a + b in {even:?}")).unwrap();
    assert!(model.allows(&[99, 97]) && !model.allows(&[99, 98]));
}

#[test]
fn each_limit_is_named() {
    for (values, source, limit) in [
        (2, "a == 1;".repeat(50_001), limits::CONSTRAINTS),
        (2, "(".repeat(50_000), limits::NESTING),
        (1_000, "a + b > 1".into(), limits::CONDITION_NODES),
        (3_000, "a < b".into(), limits::COMPARED_PAIRS),
        (100, "a + b > 1;".repeat(50_000), limits::CONSTRAINT_STEPS),
    ] {
        let message = refusal(numbers(values), &source);
        assert!(message.contains(&format!(" {limit} ")), "{message}");
    }
}

#[test]
fn reading_stops_at_an_open_comment_and_after_a_hundred_mistakes() {
    let message = refusal(numbers(2), &"/* ".repeat(100_000));
    assert_eq!(message, "this comment is never closed");
    let error = language::parse(&numbers(2), &"c;".repeat(50_000)).unwrap_err();
    assert_eq!(error.mistakes.len(), 100);
}

#[test]
fn the_numbers_named_after_large_constraints_are_found() {
    let mut parameters = numbers(150).parameters().to_vec();
    parameters.push(Parameter::ranged("x", Range::of_type("u8").unwrap(), &[]));
    let source = "a + b > 1;".repeat(9) + "a + b > 1 || x < 50";
    let named = language::named_numbers(&Model::new(parameters).unwrap(), &source);
    assert_eq!(named, [(2, 50)]);
}
