//! The limits of one annotated function. `ui/past_limits.rs` shows the errors of the small ones.

use super::capped;
use crate::fixture::{Fixture, Run};

/// `item` for each number below `count`, in place of its `@`, with commas between.
fn list(count: usize, item: &str) -> String {
    let items = (0..count).map(|n| item.replace('@', &n.to_string()));
    items.collect::<Vec<_>>().join(", ")
}

fn build(fixture: &Fixture) -> Run {
    let arguments = "test --lib --no-run --message-format short".split(' ');
    Run::of(capped(fixture, env!("CARGO")).args(arguments))
}

#[test]
fn past_each_limit_there_is_one_error_on_the_tokens_at_fault() {
    let values = |count| format!("#[values({})]", list(count, "@"));
    let value = |value: String| format!("(#[values({value})] _p: u8)");
    let types = format!("#[types({})]", list(16, "[u8; @]"));
    let nests = "nest past the limit of 256";
    let rows = |file| format!("rows = \"{file}\"");
    let one = || format!("({} _p: u16)", values(100));
    // The options, the signature, the tokens at fault, and the message.
    #[rustfmt::skip]
    let cases = [
        (String::new(), format!("({})", list(2001, "_p@: bool")), "f0", "limit of 2000"),
        (String::new(), format!("({} _p: u16)", values(10_001)), "_p:", "limit of 10000"),
        (format!("constraints = \"{}\"", "_p;".repeat(50_001)), "(_p: bool)".into(), "\"_p;", "50000 constraints"),
        ("cases = 10001".into(), one(), "10001", "limit of 10000"),
        ("t = 1, cases = 2001".into(), format!("({})", list(1000, "_p@: bool")), "2001", "may be 2000000"),
        (String::new(), "(#[sequence(len = 101, 1)] _p: Vec<u8>)".into(), "101", "from 1 to 100"),
        (String::new(), value("(".repeat(1000) + "1" + &")".repeat(1000)), "((", nests),
        (String::new(), value("1 + ".repeat(20_000) + "1"), "+ 1", nests),
        (String::new(), value("return ".repeat(5000)), "return", nests),
        (String::new(), format!("({})", list(300, "#[values(Some(1))] _p@: impl Sized")), "_p100:", "100 parameters that are generic"),
        ("t = 1".into(), format!("<{types} A, {types} B>(#[values({})] _p: Vec<A>)", list(100, "v@()")), "_p:", "20000 values in all"),
        (rows("stale.tsv"), one(), "\"stale.tsv", "limit of 20000 lines"),
        (rows("huge.tsv"), one(), "\"huge.tsv", "limit of 50 MB"),
    ];
    let mut lines = vec![String::new()];
    for (n, (options, signature, ..)) in cases.iter().enumerate() {
        lines.push(format!(
            "#[combinatorial({options})] fn f{n}{signature} {{}}"
        ));
    }
    let fixture = Fixture::with_tests("limit-attribute", &lines.join("\n"))
        .file("stale.tsv", &("_p\n".to_owned() + &"gone\n".repeat(20_000)));
    let huge = std::fs::File::create(fixture.folder.join("huge.tsv")).unwrap();
    huge.set_len(51 << 20).unwrap();

    let run = build(&fixture);
    let errors = run.exits(101).text.lines();
    let errors: Vec<_> = errors
        .filter_map(|l| l.strip_prefix("src/lib.rs:"))
        .collect();
    assert_eq!(errors.len(), cases.len(), "{}", run.text);
    for (error, (_, _, tokens, message)) in errors.iter().zip(&cases) {
        let mut place = error.split(':').map(|n| n.parse::<usize>().unwrap() - 1);
        let at_fault = &lines[place.next().unwrap()][place.next().unwrap()..];
        assert!(
            error.contains(message) && at_fault.starts_with(tokens),
            "{error}"
        );
    }
}

#[test]
fn at_the_limits_of_nesting_the_compiler_keeps_its_stack() {
    let types = format!("#[types({})]", list(16, "[u8; @]"));
    let source = format!(
        "#[combinatorial] fn deep(#[values({}1{})] _p: u8) {{}}
        #[combinatorial(t = 1)] fn generic({}) {{}}
        #[combinatorial(t = 1)] #[tokio::test] async fn borrowing({}) {{}}
        #[combinatorial(t = 1)] fn typed<{types} A, {types} B>(#[values({})] _p: Vec<u8>) {{}}",
        "{".repeat(250),
        "}".repeat(250),
        list(100, "#[values(Some(1))] _p@: impl Sized"),
        list(100, "#[values(&@.to_string())] _p@: &str"),
        list(100, "vec![@]"),
    );
    let fixture = Fixture::with_tests("limit-attribute-reached", &source)
        .manifest("tokio = { version = \"1\", features = [\"macros\", \"rt\"] }");
    build(&fixture).exits(0);
    fixture.cargo("test --lib").exits(0).says("103 passed");
}
