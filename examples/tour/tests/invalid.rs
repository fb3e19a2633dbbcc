//! Invalid values and combinations, each tested with nothing else invalid.

use ctest_macros::{combinatorial, value_list};

#[combinatorial(invalid_when(reversed = "start > end"))]
fn slices(
    #[values("abc", "abcdef")]
    #[invalid(short = "")]
    text: &str,
    #[values(1, 2)] start: usize,
    #[values(1, 3)]
    #[invalid(99)]
    end: usize,
    #[violated] violated: Option<&str>,
) {
    let expected = match () {
        () if text.is_empty() => Some("text"),
        () if end == 99 => Some("end"),
        () => (start > end).then_some("reversed"),
    };
    assert_eq!(violated, expected);
    assert_eq!(text.get(start..end).is_none(), violated.is_some());
}

#[derive(PartialEq)]
enum Mode {
    Read,
    Write,
    Closed,
}

value_list! {
    sizes = [empty = 0, 1, 4096];
}

/// `#[invalid]` adds values, or marks some of those that a parameter has anyway.
#[combinatorial(invalid_once, include(mode = Closed, size = 4096))]
fn marks(
    #[variants(Read, Write)]
    #[invalid(Closed)]
    mode: Mode,
    #[values_from(sizes)]
    #[invalid(empty, #[cfg(false)] 7)]
    size: usize,
    #[invalid(true)] locked: bool,
    #[violated] violated: Option<&str>,
    #[case_name] name: &str,
) {
    let wrong = [mode == Mode::Closed, size == 0, locked];
    let names = ["mode", "size", "locked"].into_iter().zip(wrong);
    let names: Vec<_> = names.filter_map(|(name, is)| is.then_some(name)).collect();
    assert_eq!(names, violated.as_slice());
    assert_eq!(name.starts_with("invalid_"), violated.is_some());
}

/// An invalid value may have another type, and a type may be invalid.
#[combinatorial]
fn parses<
    #[types(u8, i64)]
    #[invalid(std::net::Ipv4Addr)] T: std::str::FromStr,
>(
    #[values(7, 42)]
    #[invalid("seven", 1.5)]
    value: impl ToString,
    #[violated] violated: Option<&str>,
) {
    assert_eq!(value.to_string().parse::<T>().is_err(), violated.is_some());
}

#[combinatorial(known_failure(when = "divisor == 0 && signed", reason = "it panics"))]
fn divides(
    #[values(1, 5)]
    #[invalid(0)]
    divisor: i32,
    signed: bool,
    #[violated] violated: Option<&str>,
) {
    let quotient = if signed {
        Some(-10 / divisor)
    } else {
        10_i32.checked_div(divisor)
    };
    assert_eq!(quotient.is_none(), violated.is_some());
}
