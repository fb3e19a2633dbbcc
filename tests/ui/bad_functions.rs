use ctest_macros::combinatorial;

#[combinatorial]
struct NotAFunction;

#[combinatorial]
fn no_parameters() {}

#[combinatorial]
fn no_values(size: u8, #[case] other: u8) {}

#[combinatorial]
fn empty_values(#[values()] size: u8) {}

#[combinatorial]
fn misplaced<#[values(u8)] T>(
    #[types(u8)] a: T,
    #[fixture(1)]
    #[values(2)]
    b: u8,
    #[variants(A)] c: &Letter,
    #[variants(1)] d: Letter,
    #[values(#[inline] 1)] e: u8,
) {
}

#[combinatorial]
async fn no_runtime(a: bool) {}

#[combinatorial]
#[should_panic]
fn panics_and_returns(a: bool) -> Result<(), u8> {}

#[combinatorial]
#[rstest]
#[test_with::env(HOME)]
#[should_panic(message = "x")]
fn other_attributes(a: bool) {}

ctest_macros::value_list!(pub sizes = [1, 2]);

fn main() {}
