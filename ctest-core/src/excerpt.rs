//! Users' text inside messages.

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
    const SHOWN: usize = 12;
    let more = names.len().saturating_sub(SHOWN);
    let list = names.take(SHOWN).map(quoted).collect::<Vec<_>>().join(", ");
    match more {
        0 => list,
        _ => format!("{list} and {more} more"),
    }
}
