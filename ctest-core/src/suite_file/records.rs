//! Text to lines of fields.
//!
//! A quote may open a spreadsheet's quoted field, a Rust string literal, or a label as PICT writes
//! it, with no quoting at all. A CSV library knows only the first, and would run lines together.

use super::names::Vocabulary;
use crate::label;

/// The fields of one line, or of several if quotes span them. They keep their quotes.
pub(super) struct Record<'a> {
    pub line: usize,
    pub fields: Vec<&'a str>,
}

/// The records that have some text.
#[derive(Clone)]
pub(super) struct Records<'a> {
    rest: &'a str,
    line: usize,
    separator: char,
    vocabulary: &'a Vocabulary<'a>,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, separator: char, vocabulary: &'a Vocabulary) -> Self {
        Self {
            rest: text.trim_start_matches('\u{feff}'),
            line: 1,
            separator,
            vocabulary,
        }
    }

    fn field(&mut self) -> &'a str {
        let ends = [self.separator, '\n', '\r'];
        let mut length = self.rest.find(ends).unwrap_or(self.rest.len());
        let bare = self.rest[..length].trim();
        let is_whole = || label::read(bare) != bare || self.vocabulary.quote_led.contains(bare);
        if bare.starts_with('"') && !(self.separator == '\t' && is_whole()) {
            length = quoted_length(self.rest, ends).unwrap_or(length);
            self.line += self.rest[..length].matches('\n').count();
        }
        let (field, rest) = self.rest.split_at(length);
        self.rest = rest;
        field
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        while !self.rest.is_empty() {
            let line = self.line;
            let mut fields = vec![self.field()];
            while let Some(rest) = self.rest.strip_prefix(self.separator) {
                self.rest = rest;
                fields.push(self.field());
            }
            let line_break = if self.rest.starts_with("\r\n") { 2 } else { 1 };
            self.rest = self.rest.get(line_break..).unwrap_or_default();
            self.line += 1;
            if fields.iter().any(|field| !field.trim().is_empty()) {
                return Some(Record { line, fields });
            }
        }
        None
    }
}

/// The length of the field that starts `text`, if it is quoted as a spreadsheet would.
fn quoted_length(text: &str, ends: [char; 3]) -> Option<usize> {
    let (_, mut rest) = text.split_once('"')?;
    loop {
        (_, rest) = rest.split_once('"')?;
        match rest.strip_prefix('"') {
            Some(after_pair) => rest = after_pair,
            None => break,
        }
    }
    rest = rest.trim_start_matches(' ');
    (rest.is_empty() || rest.starts_with(ends)).then_some(text.len() - rest.len())
}
