//! Remove `known_failure` to see the wrong error code caught.

use ctest_macros::combinatorial;
use registration::{Rejection, register};

#[combinatorial(
    invalid_when(title_abroad = "title == Sir && address == US"),
    known_failure(when = "family == digits", reason = "it is blamed on the title")
)]
fn names_the_field_to_correct(
    #[values("Mr", "Mrs", "Sir")]
    #[invalid(digits = "123")]
    title: &str,
    #[values("Miller", "Davis")]
    #[invalid(digits = "123")]
    family: &str,
    #[values("UK", "US")]
    #[invalid(digits = "123")]
    address: &str,
    #[violated] violated: Option<&str>,
) {
    let expected = violated.map(|rule| match rule {
        "title" => Rejection::Title,
        "family" => Rejection::FamilyName,
        "address" => Rejection::Address,
        _ => Rejection::TitleAbroad,
    });
    assert_eq!(register(title, family, address).err(), expected);
}
