//! The options that decide the rows.

use ctest_macros::combinatorial;

fn pad(text: &str, width: usize, fill: char, left: bool) -> String {
    // The bug that `a_known_bug_hides_nothing` knows of: this counts bytes.
    let padding = fill.to_string().repeat(width.saturating_sub(text.len()));
    if left {
        padding + text
    } else {
        text.to_owned() + &padding
    }
}

#[combinatorial(t = 1, strength(2, [text, width]), include(text = "abc", fill = '*', left = true), seed = 7)]
fn some_parameters_may_be_combined_more(
    #[values("", "abc")] text: &str,
    #[values(0, 3, 8)] width: usize,
    #[values(' ', '*')] fill: char,
    left: bool,
) {
    assert!(pad(text, width, fill, left).contains(text));
}

#[combinatorial(
    effort = "fast",
    known_failure(when = "text == accented && width > 1", reason = "counts bytes")
)]
fn a_known_bug_hides_nothing(
    #[values("", "abc", accented = "é")] text: &str,
    #[values(0, 1, 8)] width: usize,
    left: bool,
) {
    assert!(pad(text, width, ' ', left).chars().count() >= width);
}

// `cargo ctest optimize` wrote this file.
#[combinatorial(t = 3, rows = "tests/rows.tsv")]
fn rows_may_be_stored(
    #[values("", "a", "abc")] text: &str,
    #[values(0, 3, 8)] width: usize,
    #[values(' ', '*', '0')] fill: char,
    left: bool,
    twice: bool,
) {
    let mut padded = pad(text, width, fill, left);
    if twice {
        padded = pad(&padded, width, fill, left);
    }
    assert_eq!(padded.len(), width.max(text.len()));
}
