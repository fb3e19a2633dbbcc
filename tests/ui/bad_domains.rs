use ctest_macros::combinatorial;

#[combinatorial]
fn ranges(
    #[range(0..=300)] wide: u8,
    #[range(5..5)] empty: i32,
    #[range(0..LIMIT)] named: usize,
    #[range(0..=1.5)] fraction: u8,
    #[range(0, 9)] listed: u8,
    #[range('a'..='z')] letter: char,
    #[range(0..9)] #[range(20..30)] twice: u8,
) {
}

#[combinatorial(constraints = "low <= high; low % 2 == 0; low != 500")]
fn constrained(#[range(0..=100)] low: u8, #[range(0..=100)] high: u8) {}

#[combinatorial]
fn sequences(
    #[sequence(1, 2)] no_length: Vec<u8>,
    #[sequence(len = 0, 1, 2)] empty: Vec<u8>,
    #[sequence(len = 2, 1, 2)] array: [u8; 2],
    #[sequence(len = 2, 1, 2)] #[values(vec![])] both: Vec<u8>,
) {
}

#[combinatorial]
fn taken_label(#[sequence(len = 2, none = 1, some = 2)] calls: Vec<u8>) {}

#[combinatorial(cases = 3)]
fn too_few(#[range(0..9)] n: u8, on: bool) {}

#[combinatorial(strategy = "rrt", exclusion(shape = "star"))]
fn no_such_shape(#[range(0..9)] n: u8) {}

fn main() {}
