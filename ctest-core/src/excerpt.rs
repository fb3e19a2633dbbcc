//! Users' text inside messages.

use crate::label;

/// A message quotes this many characters at most.
const EXCERPT: usize = 60;

/// Some text in backticks, short and harmless enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    let mut shown = String::from("`");
    for (count, character) in text.chars().enumerate() {
        if count == EXCERPT {
            shown.push_str("...");
            break;
        } else if character.is_control() {
            shown.extend(character.escape_debug());
        } else {
            shown.push(character);
        }
    }
    shown + "`"
}

/// The first few of some names, for a message.
pub(crate) fn listed<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 50;
    let more = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).map(|name| quoted(&label::write(name)));
    let list = shown.collect::<Vec<_>>().join(", ");
    match more {
        0 => list,
        _ => format!("{list} and {more} more"),
    }
}
