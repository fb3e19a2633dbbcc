//! Users' text, made fit to show in any format.

use std::borrow::Cow;

use crate::report::{Case, Cause, Fault, TestReport, spell};

/// `text` without its colours, and with each control character but tab and newline spelled out.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    let text = text.replace("\r\n", "\n");
    let mut rest = &text[..];
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        match character {
            '\x1b' if after_colour(rest).is_some() => rest = after_colour(rest).unwrap_or(rest),
            '\t' | '\n' => shown.push(character),
            // XML has no way to hold the last two.
            '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => {
                shown.extend(character.escape_default());
            }
            _ => shown.push(character),
        }
    }
    shown
}

/// What follows the colour code, such as `[1;31m`, at the start of `text`.
fn after_colour(text: &str) -> Option<&str> {
    let numbers = text.strip_prefix('[')?;
    (numbers.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';')).strip_prefix('m')
}

/// The first `limit` characters, with a mark if there were more.
pub fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// A heading and a text for each cause of a fault, or else for the values of its first case.
pub fn causes(test: &TestReport, fault: &Fault) -> Vec<(&'static str, String)> {
    if fault.causes.is_empty() {
        let first = first_case(test, fault).map(|case| ("first case", spell(&case.values)));
        return Vec::from_iter(first);
    }
    fault.causes.iter().map(cause).collect()
}

/// A heading and a text.
pub fn cause(cause: &Cause) -> (&'static str, String) {
    let heading = if cause.confirmed {
        "cause"
    } else {
        "suspected cause"
    };
    match cause.include {
        Some(_) => (heading, spell(&cause.values)),
        None => (heading, "every row".to_owned()),
    }
}

/// A command that shows the fault again.
pub fn rerun<'a>(test: &'a TestReport, fault: &'a Fault) -> Option<&'a str> {
    match first_case(test, fault) {
        Some(case) => case.rerun.as_deref(),
        None => Some(&fault.row.as_ref()?.replay),
    }
}

fn first_case<'a>(test: &'a TestReport, fault: &Fault) -> Option<&'a Case> {
    let name = fault.cases.first()?;
    test.cases.iter().find(|case| case.name == *name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_go_and_other_control_characters_show() {
        assert_eq!(
            printable("\x1b[1;31mred\x1b[0m\r\n\0\t\x1b]0;é\r\u{ffff}"),
            "red\n\\u{0}\t\\u{1b}]0;é\\r\\u{ffff}"
        );
    }
}
