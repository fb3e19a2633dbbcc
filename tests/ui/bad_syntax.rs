use ctest_macros::combinatorial;

#[combinatorial(constraints = "strict => size = 8")]
fn one_equals_sign(#[values(2, 8)] size: u8, strict: bool) {}

#[combinatorial(constraints = "
    strict => size > 2;
    !strict => (size == 2 || size == 8
")]
fn on_a_later_line(#[values(2, 8)] size: u8, strict: bool) {}

#[combinatorial(constraints = "size < 9")]
fn order_without_literals(#[values(2, u8::MAX)] size: u8) {}

fn main() {}
