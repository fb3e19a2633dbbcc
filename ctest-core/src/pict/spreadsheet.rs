//! Undoes what a spreadsheet does to a model that it saves: it quotes a line that sits in one cell,
//! and pads every line with separators to the width of the widest.
//!
//! Both can be meant in a file written by hand, so each is undone only on a sure sign.

use std::borrow::Cow;

use super::source::is_line_break;

/// The text as it stood in the sheet, with every line where it was.
pub(super) fn restore(text: &str, separator: char) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    let lines = || text.split(is_line_break).filter(|line| !line.is_empty());
    let width = lines().next().map(|line| separators(line, separator));
    let padded = lines().any(|line| is_surely_padded(line, separator))
        && lines().all(|line| Some(separators(line, separator)) == width);
    let padding = |character| padded && character == separator || character == '\t';
    let cell = |line: &str| unquote(line.trim_end_matches(padding));
    // Once the constraints have started, a quoted line may be one of their texts.
    let mut definitions = lines().take_while(|line| !line.contains('['));
    let quoted = definitions.any(|line| cell(line).is_some())
        || lines()
            .filter_map(cell)
            .any(|cell| cell.contains('[') && cell.ends_with(';'));
    if !padded && !quoted {
        return text.into();
    }
    let mut restored = String::new();
    for whole in text.split_inclusive(is_line_break) {
        let line = whole.trim_end_matches(is_line_break);
        let cells = line.trim_end_matches(padding);
        restored += unquote(cells).as_deref().unwrap_or(cells);
        restored += &whole[line.len()..];
    }
    restored.into()
}

/// How many stand outside quotes.
fn separators(line: &str, separator: char) -> usize {
    let outside = line.split('"').step_by(2);
    outside.map(|part| part.matches(separator).count()).sum()
}

/// One separator after a parameter's values is not sure: that is how to write an empty value.
fn is_surely_padded(line: &str, separator: char) -> bool {
    line.strip_suffix(separator).is_some_and(|rest| {
        rest.ends_with([separator, ';']) || rest.starts_with(['#', '{']) || unquote(rest).is_some()
    })
}

/// The content of `text`, if that is one quoted cell.
fn unquote(text: &str) -> Option<String> {
    let inside = text.strip_prefix('"')?.strip_suffix('"')?;
    let is_one_cell = !inside.replace("\"\"", "").contains('"');
    is_one_cell.then(|| inside.replace("\"\"", "\""))
}
