//! The constraint language, against Rust's own reading of the same expressions.

use ctest_core::sat::{smallest_conflict, unreachable_values};
use ctest_core::{Cell, Model, Parameter, Value, language};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NUMBERS: [i128; 4] = [-2, 0, 1, 5];

fn numeric_model() -> Model {
    let number = |name| Parameter::new(name, NUMBERS.map(|n| n.to_string()));
    let flag = Parameter::new("on", ["false", "true"]);
    Model::new(vec![number("a"), number("b"), number("c"), flag]).unwrap()
}

fn numeric_rows() -> impl Iterator<Item = [usize; 4]> {
    (0..128).map(|n| [n % 4, n / 4 % 4, n / 16 % 4, n / 64])
}

/// The text of an expression, and its result for each of `numeric_rows`.
type Known<T> = (String, Vec<T>);

fn known<T>(text: impl ToString, result: impl Fn([usize; 4]) -> T) -> Known<T> {
    (text.to_string(), numeric_rows().map(result).collect())
}

fn combine<A: Copy, T>(
    left: Known<A>,
    operator: &str,
    right: Known<A>,
    apply: fn(A, A) -> T,
) -> Known<T> {
    let results = left.1.iter().zip(&right.1).map(|(&a, &b)| apply(a, b));
    (
        format!("({} {operator} {})", left.0, right.0),
        results.collect(),
    )
}

fn operators<A: Copy + std::fmt::Debug + 'static, T: std::fmt::Debug + 'static>(
    operand: BoxedStrategy<Known<A>>,
    table: &'static [Operator<A, T>],
) -> impl Strategy<Value = Known<T>> {
    (operand.clone(), 0..table.len(), operand)
        .prop_map(|(left, n, right)| combine(left, table[n].0, right, table[n].1))
}

type Operator<A, T> = (&'static str, fn(A, A) -> T);

fn term() -> BoxedStrategy<Known<i128>> {
    let parameter = (0..3_usize).prop_map(|p| known(["a", "b", "c"][p], |row| NUMBERS[row[p]]));
    let offset = (parameter.clone(), -3..4_i128)
        .prop_map(|(p, n)| combine(p, "+", known(n, |_| n), |a, b| a + b));
    let table: &[Operator<i128, i128>] = &[
        ("+", |a, b| a + b),
        ("-", |a, b| a - b),
        ("*", |a, b| a * b),
        ("&", |a, b| a & b),
        ("^", |a, b| a ^ b),
    ];
    let leaf = prop_oneof![parameter, offset];
    leaf.prop_recursive(2, 4, 2, move |inner| operators(inner, table))
        .boxed()
}

fn condition() -> impl Strategy<Value = Known<bool>> {
    let comparisons: &[Operator<i128, bool>] = &[
        ("==", |a, b| a == b),
        ("!=", |a, b| a != b),
        ("<", |a, b| a < b),
        ("<=", |a, b| a <= b),
        (">", |a, b| a > b),
        (">=", |a, b| a >= b),
    ];
    let connectives: &[Operator<bool, bool>] = &[
        ("&&", |a, b| a && b),
        ("||", |a, b| a || b),
        ("=>", |a, b| !a || b),
        ("^", |a, b| a ^ b),
        ("==", |a, b| a == b),
    ];
    let leaf = prop_oneof![
        3 => operators(term(), comparisons),
        1 => Just(known("on", |row| row[3] == 1)),
        1 => Just(known("(b in [-2, 5])", |row| row[1] % 3 == 0)),
    ];
    leaf.prop_recursive(2, 4, 2, move |inner| {
        let negate = |(text, truths): Known<bool>| {
            (
                format!("!{text}"),
                truths.iter().map(|truth| !truth).collect(),
            )
        };
        prop_oneof![
            operators(inner.clone(), connectives),
            inner.prop_map(negate)
        ]
    })
}

fn truths(source: &str) -> Vec<bool> {
    let mut model = numeric_model();
    model
        .constrain(source)
        .unwrap_or_else(|error| panic!("{error}"));
    numeric_rows().map(|row| model.allows(&row)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_constraint_allows_the_rows_that_rust_would((source, expected) in condition()) {
        prop_assert_eq!(truths(&source), expected);
    }

    #[test]
    fn the_conflict_named_is_as_small_as_any(rules in prop::collection::vec(condition(), 1..7)) {
        let mut model = numeric_model();
        for (source, _) in &rules {
            model.constrain(source).unwrap();
        }
        let unreachable = unreachable_values(&model).unwrap();
        for value in 0..4 {
            let cell = Cell { parameter: 0, value };
            let forbids = |set: u32| numeric_rows().enumerate().all(|(n, row)| {
                row[0] != value || (0..rules.len()).any(|r| set >> r & 1 == 1 && !rules[r].1[n])
            });
            let fewest = (0..1 << rules.len()).filter(|&set| forbids(set)).map(u32::count_ones).min();
            let named = smallest_conflict(&model, &[cell]).unwrap();
            let named = named.map(|set| set.iter().map(|rule| 1 << rule).sum::<u32>());
            prop_assert_eq!(named.map(u32::count_ones), fewest);
            prop_assert!(named.is_none_or(forbids));
            prop_assert_eq!(unreachable.contains(&cell), fewest.is_some());
        }
    }

    #[test]
    fn any_text_is_read_or_refused_at_a_place_inside_it(
        pieces in prop::collection::vec(prop::sample::select(&[
            "a", "on", "1", "1.", "1e", "0x", "-", "+", "/", "<<", "==", "<", ">", "=>", "&&", "!",
            "in", "..", "::", ".", ",", ";", "(", ")", "[", "]", "\"", "'", "r", "#", "b", "\\", "é",
            " ", "\n", "\r", "//", "/*", "(a)", "[1]", "&",
        ][..]), 0..12),
    ) {
        for end in 0..=pieces.len() {
            for start in 0..end {
                let source = pieces[start..end].concat();
                if let Err(error) = language::parse(&numeric_model(), &source) {
                    prop_assert!(error.mistakes.iter().all(|m| source.get(m.place.clone()).is_some()));
                    prop_assert!(error.to_string().contains('^'));
                }
            }
        }
    }
}

#[test]
fn operators_bind_as_in_rust_and_implication_loosest() {
    for (plain, bracketed) in [
        ("a + b * c > 1 - a - b", "(a + (b * c)) > ((1 - a) - b)"),
        ("on || a < b && b < c", "on || ((a < b) && (b < c))"),
        ("on => a < b => b < c", "on => (a < b => b < c)"),
        ("!on || a == 1 => b == 5", "((!on) || (a == 1)) => (b == 5)"),
        (
            "a & 1 == 1 | 1 << 2 >> 2",
            "(a & 1) == (1 | ((1 << 2) >> 2))",
        ),
        ("-a in 0..2", "a == 0"),
        ("a in [-2, 1..=5,]", "a != 0"),
        (
            "a == 0x5_u8 // five\n; /* and */ b == 2 - 1;",
            "a == 5 && b == 1",
        ),
    ] {
        assert_eq!(truths(plain), truths(bracketed), "{plain}");
    }
}

#[test]
fn a_comparison_that_divides_by_zero_is_false() {
    let expected = |row: [usize; 4]| NUMBERS[row[0]].checked_rem(NUMBERS[row[1]]) == Some(0);
    assert_eq!(truths("a % b == 0"), known("", expected).1);
}

fn spelled_model() -> Model {
    let parameter = |name, values: &[(&str, &str)]| {
        let value = |&(label, source): &(&str, &str)| Value {
            label: label.into(),
            source: source.into(),
        };
        Parameter::new(name, values.iter().map(value))
    };
    Model::new(vec![
        parameter(
            "x",
            &[
                ("Never", "csv :: QuoteStyle :: Never"),
                ("plain", "\"abc\""),
                ("a;b", "r\"a;b\""),
                ("u8::MAX", "u8 :: MAX"),
                ("i8::MAX", "i8 :: MAX"),
                ("Some((1, 'a'))", "Some((1, 'a'))"),
                ("semicolon", "Any(b';')"),
                ("empty", "Vec :: < Vec < u8 > > :: new()"),
                ("strict", "Mode :: strict"),
            ],
        ),
        parameter("delimiter", &[("comma", "b','"), ("semicolon", "b';'")]),
        parameter("strict", &[("false", "false"), ("true", "true")]),
    ])
    .unwrap()
}

#[test]
fn a_value_is_named_by_label_or_as_written() {
    for (source, value) in [
        ("x == Never", 0),
        ("QuoteStyle::Never == x", 0),
        ("x == plain", 1),
        ("x in [\"abc\"]", 1),
        ("x == \"plain\"", 1),
        ("x == \"a;b\"", 2),
        ("x == i8::MAX", 4),
        ("x == Some((1,'a'))", 5),
        ("x == Any(b';')", 6),
        (
            "x == delimiter && delimiter > b',' && delimiter >= semicolon",
            6,
        ),
        ("x == Vec::<Vec<u8>>::new()", 7),
        ("x == strict", 8),
    ] {
        let mut model = spelled_model();
        model
            .constrain(source)
            .unwrap_or_else(|error| panic!("{error}"));
        let allowed: Vec<_> = (0..9).filter(|&x| model.allows(&[x, 1, 1])).collect();
        assert_eq!(allowed, [value], "{source}");
    }
}

#[test]
fn a_mistake_is_placed_and_explained() {
    let deep = format!("{}strict", "!".repeat(10_000));
    for (source, at, message) in [
        (
            "x == Nevr",
            "Nevr",
            "`x` has no value `Nevr`; its values are `Never`, `plain`",
        ),
        ("x == MAX", "MAX", "`x` has no value `MAX`"),
        (
            "delimiter == 1 + 2",
            "1 + 2",
            "`delimiter` has no value `1 + 2`",
        ),
        (
            "y == 1",
            "y",
            "no parameter `y`; the parameters are `x`, `delimiter`, `strict`",
        ),
        ("x < 3", "x", "order and arithmetic need literal values"),
        ("x", "x", "`x` is not a `bool`"),
        ("x.is_some()", "x.is_some()", "a constraint runs no code"),
        ("x = Never", "=", "write `==`"),
        ("strict AND strict", "AND", "write `&&`"),
        (
            "strict &&",
            "&&",
            "expected a parameter or a value after `&&`",
        ),
        ("(strict", "(", "never closed"),
        ("1 < delimiter < 3", "<", "comparisons don't chain"),
        (
            "delimiter < \"a\"",
            "delimiter < \"a\"",
            "an integer can't be compared with a string",
        ),
        ("delimiter << 200 > 1", "delimiter << 200", "overflows"),
        (&deep, "!", "may nest 100 deep"),
    ] {
        let error = language::parse(&spelled_model(), source).unwrap_err();
        assert_eq!(&source[error.mistakes[0].place.clone()], at, "{error}");
        assert!(error.mistakes[0].message.contains(message), "{error}");
    }
}

#[test]
fn brackets_hold_a_value_that_would_otherwise_bind_loosely() {
    let mut model = Model::new(vec![Parameter::new(
        "x",
        ["0..3", "1 as u8", "Never", "1..=2"],
    )])
    .unwrap();
    model
        .constrain("x != (0..3) && x != (1 as u8) && (Never) != x")
        .unwrap();
    assert_eq!(
        [0, 1, 2, 3].map(|x| model.allows(&[x])),
        [false, false, false, true]
    );
}

#[test]
fn labels_that_differ_only_after_slashes_are_different_values() {
    let urls = |name| Parameter::new(name, ["http://a", "http://b"]);
    let mut model = Model::new(vec![urls("from"), urls("to")]).unwrap();
    model.constrain("from != to").unwrap();
    assert!(model.allows(&[0, 1]) && !model.allows(&[1, 1]));
}

#[test]
fn a_sum_of_twenty_parameters_is_compiled_and_an_explosive_one_refused() {
    let model = |value: fn(u32, u64) -> u64| {
        let parameter =
            |p| Parameter::new(format!("p{p}"), (0..5).map(|v| value(p, v).to_string()));
        Model::new((0..20).map(parameter).collect()).unwrap()
    };
    let sum = (0..20)
        .map(|p| format!("p{p}"))
        .collect::<Vec<_>>()
        .join(" + ")
        + " <= 40";

    let mut small = model(|_, v| v);
    small.constrain(&sum).unwrap();
    let mut row = vec![2; 20];
    assert!(small.allows(&row));
    row[7] = 3;
    assert!(!small.allows(&row));

    let error = model(|p, v| v * 5_u64.pow(p)).constrain(&sum).unwrap_err();
    assert!(error.to_string().contains("too many results"));
}
