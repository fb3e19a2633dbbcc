//! Labels in files, commands and reports, where some must be quoted to be seen.
//!
//! ```
//! use ctest_core::label;
//!
//! assert_eq!(label::write("a,b"), "a,b");
//! assert_eq!(label::write("a\tb"), r#""a\tb""#);
//! assert_eq!(label::read(r#""a\tb""#), "a\tb");
//! ```

use std::borrow::Cow;

/// The label itself, or a Rust string literal if it is empty, holds control or invisible
/// characters, has a space at an edge, or could be taken for such a literal.
pub fn write(label: &str) -> Cow<'_, str> {
    // What `escape_debug` changes, apart from quotes and backslashes, can't be seen.
    let unquoted = label.replace(['\\', '"', '\''], "_");
    let visible = unquoted.escape_debug().eq(unquoted.chars());
    if visible && !label.is_empty() && label.trim() == label && read(label) == label {
        Cow::Borrowed(label)
    } else {
        Cow::Owned(format!("{label:?}"))
    }
}

/// The label that [`write()`] wrote as `text`. Text that is no string literal stands for itself.
pub fn read(text: &str) -> Cow<'_, str> {
    let inside = text.strip_prefix('"').and_then(|t| t.strip_suffix('"'));
    match inside.and_then(|inside| unescape(inside, '"')) {
        Some(label) => Cow::Owned(label),
        None => Cow::Borrowed(text),
    }
}

/// The text that the inside of a literal delimited by `quote` stands for.
pub(crate) fn unescape(inside: &str, quote: char) -> Option<String> {
    let code = |hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?);
    let mut text = String::new();
    let mut chars = inside.chars();
    while let Some(char) = chars.next() {
        if char == quote {
            return None;
        } else if char != '\\' {
            text.push(char);
            continue;
        }
        let escape = chars.next()?;
        let rest = chars.as_str();
        let (meant, rest) = match escape {
            'n' => (Some('\n'), rest),
            'r' => (Some('\r'), rest),
            't' => (Some('\t'), rest),
            '0' => (Some('\0'), rest),
            '\\' | '"' | '\'' => (Some(escape), rest),
            '\n' => (None, rest.trim_start()),
            'x' => {
                let (hex, rest) = rest.split_at_checked(2)?;
                (Some(code(hex)?), rest)
            }
            'u' => {
                let (hex, rest) = rest.strip_prefix('{')?.split_once('}')?;
                (Some(code(hex)?), rest)
            }
            _ => return None,
        };
        text.extend(meant);
        chars = rest.chars();
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_labels_that_cannot_be_seen_are_quoted() {
        for plain in [
            "abc",
            "a b",
            r"a\b",
            "a\"b",
            "'",
            "é",
            "e\u{301}",
            "Some(1)",
            "\"a\".to_owned()",
        ] {
            assert_eq!(write(plain), plain);
        }
        for hidden in ["", " a", "a ", "a\nb", "\u{feff}a", "a\u{a0}b", "\"a\""] {
            assert_eq!(write(hidden), format!("{hidden:?}"));
        }
    }

    #[test]
    fn every_short_label_reads_back() {
        let alphabet = ["", "a", " ", "\"", "\\", "\n", "n", "\u{200b}", "'", "\0"];
        for number in 0..10_000_usize {
            let letter = |place| alphabet[number / 10_usize.pow(place) % 10];
            let label: String = (0..4).map(letter).collect();
            assert_eq!(read(&write(&label)), label);
        }
    }
}
