//! The unoptimised macro.

use crate::fixture::Fixture;
use crate::{cpu, row};

pub fn rows() {
    row("macro", "N functions, built", [50, 500], |n| {
        let test = |i| format!("#[combinatorial] fn f{i}(_a: bool, _b: bool, _c: bool) {{}}\n");
        let fixture = Fixture::with_tests("scale_functions", "");
        fixture.cargo("test --no-run").exits(0);
        let source = fixture.read("src/lib.rs") + &String::from_iter((0..n).map(test));
        fixture.write("src/lib.rs", &source);
        cpu::seconds(fixture.command(env!("CARGO")).args(["test", "--no-run"]))
    });
}
