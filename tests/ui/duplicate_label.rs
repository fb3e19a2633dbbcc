use ctest_macros::combinatorial;

#[combinatorial]
fn same_value(#[values(16, 0x10)] size: u8) {}

#[combinatorial]
fn name_and_literal(#[values("plain", plain = "abc")] text: &str) {}

fn main() {}
