use ctest_macros::combinatorial;

#[combinatorial(constraints = "stile == Never; style == Nevr; size == 3")]
fn in_constraints(#[values(Style::Always, Style::Never)] style: Style, #[values(2, 8)] size: u8) {}

#[combinatorial(include(size = 3, sise = 2), strength(2, [size, strikt]))]
fn in_options(#[values(2, 8)] size: u8, strict: bool) {}

#[combinatorial(constraints = "b => a")]
fn left_out(a: bool, #[cfg(any())] b: bool) {}

fn main() {}
