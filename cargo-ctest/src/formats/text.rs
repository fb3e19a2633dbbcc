//! Users' text, made fit to show in any format.

/// `text` without its colours, and with each control character but tab and newline spelled out.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    let text = text.replace("\r\n", "\n");
    let mut rest = &text[..];
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        if let ('\x1b', Some(after)) = (character, after_colour(rest)) {
            rest = after;
            continue;
        }
        match character {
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

/// The first `limit` characters of [`printable`] text, with a mark if there were more.
pub fn shortened(text: &str, limit: usize) -> String {
    let mut text = printable(text);
    if let Some((end, _)) = text.char_indices().nth(limit) {
        text.replace_range(end.., "…");
    }
    text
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
