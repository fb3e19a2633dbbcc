//! What each feature of the language means.

use ctest_core::Cell;
use ctest_core::pict::{self, Order, Syntax};

use crate::{parse, valid_rows};

fn rows(text: &str) -> String {
    valid_rows(&parse(text).model)
}

fn with_a_and_n(constraints: &str) -> String {
    rows(&format!("A: x, y\nN: 1, 2, 3\n{constraints}"))
}

#[test]
fn a_name_ends_at_a_colon_or_else_at_the_first_separator() {
    let file = parse("# note\n\n File system : a b ,c:d,#e\nsize,1,2\nIface: eth[0],\n");
    let names: Vec<_> = file.model.parameters().iter().map(|p| &p.name).collect();
    assert_eq!(names, ["File system", "size", "Iface"]);
    assert_eq!(file.model.sizes(), [3, 2, 2]);
    assert!(valid_rows(&file.model).starts_with("a b/1/eth[0] a b/1/ "));
}

#[test]
fn then_and_else_each_bind_their_own_rows() {
    let then = r#"IF [A] = "x" THEN [N] = 1"#;
    assert_eq!(with_a_and_n(&format!("{then};")), "x/1 y/1 y/2 y/3");
    assert_eq!(with_a_and_n(&format!("{then} ELSE [N] > 2;")), "x/1 y/3");
}

#[test]
fn not_binds_tighter_than_and_and_that_than_or() {
    let plain = r#"NOT [A] = "x" AND [N] = 1 OR [N] = 3;"#;
    assert_eq!(with_a_and_n(plain), "x/3 y/1 y/3");
    let bracketed = r#"NOT ([A] = "x" AND ([N] = 1 OR [N] = 3));"#;
    assert_eq!(with_a_and_n(bracketed), "x/2 y/1 y/2 y/3");
}

#[test]
fn keywords_need_no_spaces_and_constraints_span_lines_and_comments() {
    let text = "if\n[a]=\"X\"\n  # why\nthen[n]<>1and[n]<=2;[n]>=2;";
    assert_eq!(with_a_and_n(text), "x/2 y/2 y/3");
    let file = parse(&format!("A: x, y\nN: 1, 2, 3\n{text}"));
    let first = &file.model.constraints()[0].text;
    assert_eq!(first, "if [a]=\"X\" then[n]<>1and[n]<=2");
    assert_eq!(
        Vec::from_iter(file.constraint_places.iter().map(|p| p.line)),
        [3, 6]
    );
}

#[test]
fn in_and_like_select_values() {
    let kept = |term| rows(&format!("F: FAT, fat32, exFAT, é\n[F] {term};"));
    assert_eq!(kept(r#"IN {"fat", "É"}"#), "FAT é");
    assert_eq!(kept(r#"NOT IN {"fat"}"#), "fat32 exFAT é");
    assert_eq!(kept(r#"LIKE "fat**""#), "FAT fat32");
    assert_eq!(kept(r#"LIKE "*a?""#), "FAT exFAT");
    assert_eq!(kept(r#"NOT LIKE "?""#), "FAT fat32 exFAT");
}

#[test]
fn parameters_are_compared_with_each_other() {
    assert_eq!(rows("A: 1, 2\nB: 2.0, 1\n[A] = [B];"), "1/1 2/2.0");
    assert_eq!(rows("A: 1, 2, 10\nB: 2, 3\n[A] < [B];"), "1/2 1/3 2/3");
    assert_eq!(rows("A: a, B\nB: b\n[A] <> [B];"), "a/b");
    assert_eq!(rows("A: ab, ba\nB: a*, *a\n[A] LIKE [B];"), "ab/a* ba/*a");
}

#[test]
fn a_parameter_is_numeric_only_if_all_its_values_are() {
    assert_eq!(rows("N: 9, 10, 0x10, -1e3, .5\n[N] > 9;"), "10 0x10");
    assert_eq!(rows("N: 9, 10, 99, x\n[N] > \"9\";"), "99 x");
    assert_eq!(rows("N: 12e4567, 1\n[N] = \"1\";"), "1");
    let large = "N: 9007199254740992, 9007199254740993\n[N] = 9007199254740993;";
    assert_eq!(rows(large), "9007199254740993");
}

#[test]
fn a_backslash_escapes_quotes_brackets_and_itself() {
    let text = "a[0]: q\", b\\, c;\n[a[0\\]] IN {\"q\\\"\", \"b\\\\\"};";
    assert_eq!(rows(text), "q\" b\\");
}

#[test]
fn constraints_see_only_the_first_name_of_a_value() {
    let file = parse("A: 1 | one | I (5), 2(x), 3 (0)\nB: 1|one, 2\n[B] = 1;");
    assert_eq!(valid_rows(&file.model), "1/1 2(x)/1 3 (0)/1");
    assert_eq!(
        file.aliases[&Cell {
            parameter: 0,
            value: 0
        }],
        ["one", "I"]
    );
    let weights = file.options(Order::Pairs).unwrap().weights;
    assert_eq!(weights, [vec![5, 1, 1], vec![1, 1]]);
}

#[test]
fn reuse_copies_aliases_weights_and_marks() {
    let file = parse("A: x|y (3), ~z\nB: w, <a>");
    let cell = |parameter, value| Cell { parameter, value };
    assert_eq!(file.weights[1], [1, 3, 1]);
    assert_eq!(file.aliases[&cell(1, 1)], ["y"]);
    assert_eq!(file.negative, [cell(0, 1), cell(1, 2)]);
}

#[test]
fn a_repeated_value_is_one_value_with_both_weights() {
    let file = parse("A: x, y, x (2), X");
    assert_eq!(valid_rows(&file.model), "x y X");
    assert_eq!(file.weights, [[3, 1, 1]]);
}

#[test]
fn negative_values_are_kept_but_stand_in_no_valid_row() {
    let file = parse("A: ~ -1 | low, 0\nB: 1, 2\nIF [A] = -1 THEN [B] = 1;");
    assert_eq!(valid_rows(&file.model), "0/1 0/2");
    assert_eq!(file.model.label(file.negative[0]), "~-1");
    assert_eq!(file.aliases[&file.negative[0]], ["~low"]);
    assert_eq!(file.warnings, []);
}

#[test]
fn functions_ask_whether_one_or_any_parameter_is_negative() {
    let truth = |function| {
        let file = parse(&format!(
            "A: 0, ~1\nB: 0, ~1\nC: 0, 1\nIF {function} THEN [C] = 1;"
        ));
        let condition = &file.model.constraints()[0].condition;
        [[0, 0, 0], [1, 0, 0], [0, 1, 0]].map(|row| !condition.holds(&row))
    };
    assert_eq!(truth("IsNegative(a)"), [false, true, false]);
    assert_eq!(truth("ispositive(\n B\n)"), [true, true, false]);
    assert_eq!(truth("IsNegative()"), [false, true, true]);
    assert_eq!(truth("NOT IsPositive()"), [false, true, true]);
}

#[test]
fn the_syntax_sets_separators_and_the_case_rule() {
    let syntax = Syntax {
        value_separator: ';',
        alias_separator: '/',
        negative_prefix: '!',
        case_sensitive: true,
    };
    let text = "a: x,1; X,1/y; !z\nA: ~p|q\n{a; A} @ 1\n[a] = \"X,1\";";
    let file = pict::parse(text, syntax).unwrap();
    assert_eq!(valid_rows(&file.model), "X,1/~p|q");
    assert_eq!(file.strength(Order::Pairs).unwrap().t, 1);
}

#[test]
fn a_byte_order_mark_and_other_line_ends_change_nothing() {
    let text = "# note\nA: x, y\nB: 1, 2\n{A, B} @ 2\nIF [A] = \"z\"\n# why\nTHEN [B] = 1;\n";
    let clean = parse(text);
    for line_end in ["\r\n", "\r"] {
        let saved = parse(&format!("\u{feff}{}", text.replace('\n', line_end)));
        assert_eq!(
            (&saved.model, &saved.warnings),
            (&clean.model, &clean.warnings)
        );
    }
}

#[test]
fn a_model_saved_by_a_spreadsheet_reads_like_a_clean_one() {
    let clean = parse("# note\nA: x, y, z\nN: 1, 2\n\n[A] = \"x\" OR [N] IN {2, 2};");
    let rule = r#""[A] = ""x"" OR [N] IN {2, 2};""#;
    for text in [
        format!("# note\r\n\"A: x, y, z\"\r\n\"N: 1, 2\"\r\n\r\n{rule}\r\n"),
        format!("# note\t\nA: x, y, z\t\nN: 1, 2\t\n\t\n{rule}\t\n"),
        format!("\u{feff}# note,,,\nA,x,y,z\nN,1,2,\n,,,\n{rule},,,\n"),
    ] {
        let saved = parse(&text);
        assert_eq!((&saved.model, &saved.warnings), (&clean.model, &vec![]));
        assert_eq!(saved.constraint_places, clean.constraint_places);
    }
}

#[test]
fn what_only_looks_like_a_spreadsheet_is_read_as_written() {
    assert_eq!(rows("A,x,y\nB,z,"), "x/z x/ y/z y/");
    assert_eq!(rows("A: c:x, y\n[A] =\n\"c:x\"\n;"), "c:x");
}

#[test]
fn a_row_is_told_which_constraints_it_breaks() {
    let rules = "IF [A] = 1 THEN [B] = 1;\nIF [B] = 1 THEN [C] = 1;";
    let file = parse(&format!("A: 0, 1\nB: 0, 1\nC: 0, 1\n{rules}"));
    assert_eq!(file.broken_by(&[Some(1), Some(1), Some(0)]).unwrap(), [1]);
    assert_eq!(file.broken_by(&[Some(1), None, Some(0)]).unwrap(), [0, 1]);
    assert!(file.broken_by(&[Some(1), None, None]).unwrap().is_empty());
}

#[test]
fn comparisons_of_many_values_take_few_steps_whichever_parameter_comes_first() {
    let values = Vec::from_iter((0..400).map(|value| value.to_string())).join(",");
    for (constraint, unreachable) in [
        ("[a] < [b];", 2),
        ("IF [b] > 0 THEN [b] < [a];", 1),
        ("IF [c] = 1 THEN [a] < [b] ELSE [b] < [a];", 0),
    ] {
        let file = parse(&format!("a: {values}\nb: {values}\nc: 0, 1\n{constraint}"));
        let found = ctest_core::sat::Checker::within(&file.model, 20_000_000).unreachable_values();
        assert_eq!(found.map(|it| it.len()), Ok(unreachable), "{constraint}");
    }
}
