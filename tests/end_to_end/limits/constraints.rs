//! Constraints that would keep the compiler busy without end.

use super::capped;
use crate::fixture::{Fixture, Run};

#[test]
fn constraints_that_are_too_hard_or_too_many_are_compile_errors() {
    let function = |name, parameters: usize, values: usize, constraints: String| {
        let values = Vec::from_iter((0..values).map(|value| value.to_string())).join(", ");
        let inputs = (0..parameters).map(|p| format!("#[values({values})] _p{p}: u8,"));
        let inputs = String::from_iter(inputs);
        format!("#[combinatorial(constraints = {constraints:?})] fn {name}({inputs}) {{}}\n")
    };
    let differ = (0..20).flat_map(|a| (0..a).map(move |b| format!("_p{a} != _p{b};")));
    let source = function("pigeons", 20, 19, differ.collect())
        + &function("sums", 2, 100, "_p0 + _p1 > 1;".repeat(1000));
    let fixture = Fixture::with_tests("limit-constraints", &source);
    let run = Run::of(capped(&fixture, env!("CARGO")).args(["test", "--lib", "--no-run"]));
    let text = &run.exits(101).text;
    assert!(text.contains("too hard to solve"), "{text}");
    assert!(text.contains("more than 40000000 steps"), "{text}");
}
