//! Errors and warnings, each with its place and cause.

use ctest_core::limits;
use ctest_core::pict::{self, Syntax};

use crate::{parse, valid_rows};

const PARAMETERS: &str = "A: x, y | z\nN: 1, 2\n";

fn error(text: &str) -> String {
    let error = pict::parse(text, Syntax::default()).unwrap_err();
    error.to_string()
}

fn warnings(text: &str) -> Vec<String> {
    parse(text).warnings.iter().map(|w| w.to_string()).collect()
}

#[test]
fn errors_name_their_place_and_cause() {
    for (text, expected) in [
        (
            "B",
            "3:1: expected a parameter, as `name: value, value`, found `B`",
        ),
        (" a: 1", "3:2: `a` is already defined on line 1"),
        ("B: ~1", "3:1: `B` needs a value that is not negative"),
        ("{ }", "3:1: a sub-model needs at least one parameter"),
        (
            "{A} @ 0",
            "3:5: expected `@` and an order from 1, found `@ 0`",
        ),
        ("{A, N} @ 3", "3:8: order 3 is above the 2 parameters"),
        ("{A}\n{N", "4:1: this sub-model has no closing `}`"),
        ("{A}\nB: 1", "4:1: expected a sub-model or a constraint"),
        (
            "[N] = 1\n\n",
            "3:8: expected `AND`, `OR` or `;`, found the end",
        ),
        (
            "IF [N] = 1 [N] = 2;",
            "3:12: expected `AND`, `OR` or `THEN`",
        ),
        ("([N] = 1;", "3:9: expected `AND`, `OR` or `)`"),
        ("[N] != 1;", "3:5: expected `=`, `<>`,"),
        ("[N] IN {1 2};", "3:11: expected `,` or `}`, found `2};`"),
        (
            "[A] = x;",
            "3:7: expected a number, or text in double quotes",
        ),
        (
            "[A] = “x”;",
            "3:7: expected a number, or text in double quotes",
        ),
        ("[A] = \"é\" é;", "3:11: expected `AND`"),
        (
            "[A] = \"x;\n[A] = \"y\";",
            "3:7: this `\"` has no closing `\"`",
        ),
        ("[A] = \"\\x\";", "3:8: only `\\`, `\"` and `]` can follow"),
        (
            "[N] = 1; # why",
            "3:10: expected a parameter, as `[name]`, found `#`; a comment",
        ),
        (
            "[A] = 1;",
            "3:7: `A` is text (`x` is not a number), so compare",
        ),
        (
            "[N] = \"1\";",
            "3:7: `N` is numeric, so compare it with a number",
        ),
        (
            "[N] LIKE \"1\";",
            "3:1: `LIKE` needs text, but `N` is numeric",
        ),
        ("[A] = [N];", "3:1: these can't be compared"),
        ("[A] = [a];", "3:1: `A` is compared with itself"),
        ("IF IsPositive THEN [N] = 1;", "3:15: expected `(`"),
    ] {
        let error = error(&format!("{PARAMETERS}{text}"));
        assert!(error.starts_with(expected), "{text}: {error}");
    }
    assert!(error("# only this").starts_with("1:1: a model starts with its parameters"));
}

#[test]
fn a_contradiction_names_the_fewest_constraints_at_fault() {
    assert_eq!(
        error(&format!("{PARAMETERS}[N] = 1;\n[A] = \"x\";\n[N] > 1;")),
        "5:1: no row is valid, because of this constraint and `[N] = 1` on line 3"
    );
    let misspelt = error(&format!("{PARAMETERS}[A] = \"xx\";"));
    assert!(
        misspelt.contains("line 3: `\"xx\"` matches no value of `A`"),
        "{misspelt}"
    );
}

#[test]
fn likely_mistakes_that_pict_accepts_get_one_warning() {
    for (text, expected) in [
        (
            "[A] <> \"z\";",
            "3:8: `\"z\"` matches no value of `A` (aliases don't count); its values are `x`, `y`",
        ),
        ("[N] IN {1, 2, 3};", "3:15: `3` matches no value of `N`"),
        ("[A] NOT LIKE \"q*\";", "3:14: `\"q*\"` matches no value"),
        (
            "[N] < 5;",
            "3:1: `[N] < 5` is the same for every value of `N`",
        ),
        (
            "B: 3\n[N] <> [B];",
            "4:1: `[N] <> [B]` is the same for all values",
        ),
        (
            "[M] = 1;",
            "3:1: no parameter is named `M`, so this rule is ignored",
        ),
        (
            "{A, M}",
            "3:5: no parameter is named `M`, so this sub-model is ignored",
        ),
        ("{A, a}", "3:1: this sub-model repeats a parameter"),
        ("B: <M>", "3:4: no earlier parameter is named `M`"),
        ("{A, N", "3:1: `{A` is read as a parameter"),
        (
            "FI [N] IN {1, 2};",
            "3:1: `FI [N] IN {1` is read as a parameter",
        ),
        (
            "B: 1, ",
            "3:5: the separator at the end of this line adds an empty value",
        ),
        ("B: 1, 1", "3:7: the value `1` is repeated"),
        ("$B: 1", "3:1: `$B` is combined like any parameter"),
        (
            "IF [N] = 1 THEN [A] = \"x\";\nIF [N] = 1 THEN [A] = \"y\";",
            "4:1: no valid row has `N = 1`, because of this constraint and \
             `IF [N] = 1 THEN [A] = \"x\"` on line 3",
        ),
    ] {
        let warnings = warnings(&format!("{PARAMETERS}{text}"));
        assert!(
            matches!(&warnings[..], [w] if w.starts_with(expected)),
            "{warnings:?}"
        );
    }
}

#[test]
fn an_unknown_parameter_in_one_branch_leaves_the_other_in_force() {
    let file = parse(&format!(
        "{PARAMETERS}IF [A] = \"x\" THEN [N] = 1 ELSE [M] = 1;"
    ));
    assert_eq!(valid_rows(&file.model), "x/1 y/1 y/2");
}

#[test]
fn a_flood_of_warnings_is_cut_short() {
    let flood = warnings(&format!("{PARAMETERS}{}", "[N] <> 3;\n".repeat(500)));
    assert_eq!(flood[100..], ["103:8: 400 more warnings from here on"]);
    let flood = warnings(&format!("N: {}\n[N] = 0;", numbers(500)));
    assert_eq!(flood.len(), 21);
    assert!(flood[0].ends_with("and 429 more"), "{}", flood[0]);
}

fn numbers(count: usize) -> String {
    Vec::from_iter((0..count).map(|n| n.to_string())).join(",")
}

#[test]
fn brackets_are_refused_past_the_nesting_limit() {
    let nested = |n| format!("{PARAMETERS}{}[N] = 1{};", "NOT (".repeat(n), ")".repeat(n));
    assert_eq!(
        valid_rows(&parse(&nested(limits::NESTING)).model),
        "x/1 y/1"
    );
    assert!(error(&nested(100_000)).contains("limited to a depth of 100"));
}

#[test]
fn long_chains_need_no_stack() {
    let (nots, ors) = ("NOT ".repeat(50_000), " OR [N] = 1".repeat(20_000));
    let file = parse(&format!("{PARAMETERS}{nots}[N] = 1{ors};"));
    assert_eq!(valid_rows(&file.model), "x/1 y/1");
}

#[test]
fn a_pattern_of_many_stars_is_matched_without_backtracking_into_each() {
    let (text, stars) = ("a".repeat(200), "*a".repeat(60));
    let file = parse(&format!("A: {text}, {text}b\n[A] LIKE \"{stars}b\";"));
    assert_eq!(valid_rows(&file.model), format!("{text}b"));
}

#[test]
fn models_are_refused_past_the_limits_of_size() {
    let values = error(&format!("A: {}", numbers(limits::VALUES + 1)));
    assert!(values.ends_with("limited to 10000 values"), "{values}");
    let lines =
        |count, values: &str| String::from_iter((0..count).map(|n| format!("{n}:{values}\n")));
    assert!(error(&lines(3_000, "x")).starts_with("2001:1: a model is limited"));
    let copies = error(&format!(
        "A: {}\n{}",
        "x".repeat(1_000_000),
        lines(1_000, "<A>")
    ));
    assert!(copies.contains("more than the limit"), "{copies}");
    let rules = error(&format!(
        "{PARAMETERS}{}",
        "[N]=1;\n".repeat(limits::CONSTRAINTS + 1)
    ));
    assert!(rules.starts_with("50003:1: a model is limited"), "{rules}");
    let sub_models = error(&(lines(2, "x") + &"{0}\n".repeat(limits::SUB_MODELS + 1)));
    assert_eq!(sub_models, "5003:1: a model is limited to 5000 sub-models");
}
