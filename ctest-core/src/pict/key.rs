//! What constraints compare of a value: its number, or its text under the case rule.

use std::cmp::Ordering;

use super::Syntax;

#[derive(Clone, Debug)]
pub(super) enum Key {
    Number(Number),
    Text(String),
}

impl Key {
    pub fn text(text: &str, syntax: Syntax) -> Self {
        Self::Text(fold(text, syntax))
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number(_))
    }

    /// Nothing, for keys of different types and for NaN.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Text(left), Self::Text(right)) => Some(left.cmp(right)),
            (Self::Number(left), Self::Number(right)) => match (left.whole, right.whole) {
                (Some(left), Some(right)) => Some(left.cmp(&right)),
                _ => left.nearest.partial_cmp(&right.nearest),
            },
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    nearest: f64,
    /// Keeps apart the large integers that round to one float.
    whole: Option<i128>,
}

impl Number {
    /// A decimal number with an optional exponent, or a hexadecimal integer.
    pub fn parse(text: &str) -> Option<Self> {
        let whole = text.parse().ok().or_else(|| hexadecimal(text));
        let nearest = match whole {
            Some(whole) => whole as f64,
            None => text.parse().ok()?,
        };
        // A hash such as `12e4567` is text, not an overflowing number.
        let overflows = nearest.is_infinite() && text.ends_with(|c: char| c.is_ascii_digit());
        (!overflows).then_some(Self { nearest, whole })
    }

    /// The whole part, if that is 1 or more: how weights and orders are read.
    pub fn count(self) -> Option<u32> {
        (self.nearest >= 1.0).then_some(self.nearest as u32)
    }
}

fn hexadecimal(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let digits = unsigned.strip_prefix('0')?.strip_prefix(['x', 'X'])?;
    if digits.starts_with(['+', '-']) {
        return None;
    }
    let size = i128::from_str_radix(digits, 16).ok()?;
    Some(if text.starts_with('-') { -size } else { size })
}

/// `text` as the case rule sees it. Each character stays one character, for the sake of `?`.
pub(super) fn fold(text: &str, syntax: Syntax) -> String {
    if syntax.case_sensitive {
        return text.to_owned();
    }
    let upper = |character: char| {
        let mut upper = character.to_uppercase();
        match (upper.next(), upper.next()) {
            (Some(only), None) => only,
            _ => character,
        }
    };
    text.chars().map(upper).collect()
}

/// Whether `text` fits a pattern in which `*` is any run of characters and `?` is any one.
///
/// A mismatch goes back only to the latest `*`, so the steps are at most the product of the two
/// lengths. Each is reported to `step`, which may end the match.
pub(super) fn is_like<E>(
    mut text: &str,
    mut pattern: &str,
    mut step: impl FnMut() -> Result<(), E>,
) -> Result<bool, E> {
    let mut retry = None;
    loop {
        step()?;
        let (mut texts, mut patterns) = (text.chars(), pattern.chars());
        (text, pattern) = match (texts.next(), patterns.next()) {
            (_, Some('*')) => *retry.insert((text, patterns.as_str())),
            (None, wanted) => return Ok(wanted.is_none()),
            (Some(found), Some(wanted)) if wanted == found || wanted == '?' => {
                (texts.as_str(), patterns.as_str())
            }
            _ => {
                let Some((from, after_star)) = retry else {
                    return Ok(false);
                };
                let mut later = from.chars();
                later.next();
                *retry.insert((later.as_str(), after_star))
            }
        };
    }
}
