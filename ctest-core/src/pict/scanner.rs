//! The words, names, strings and numbers of constraints.

use super::Diagnostic;
use super::key::Number;
use super::source::{Source, is_line_break};
use crate::excerpt::quoted;

/// No number that a float can tell from its neighbours is longer.
const NUMBER_LENGTH: usize = 64;

pub(super) struct Scanner<'a> {
    /// Starts at the next token.
    rest: &'a str,
    /// Starts where the last token ended.
    after_last: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        let rest = text.trim_start();
        Self {
            rest,
            after_last: rest,
        }
    }

    /// The text from the next token on.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// What has been taken since [`Self::rest`] was `start`.
    pub fn since(&self, start: &'a str) -> &'a str {
        &start[..start.len() - self.after_last.len()]
    }

    /// Takes a token of `length` bytes, with the space and the comment lines after it.
    fn advance(&mut self, length: usize) {
        self.after_last = &self.rest[length..];
        self.rest = self.after_last;
        loop {
            let token = self.rest.trim_start_matches(is_blank);
            let space = &self.rest[..self.rest.len() - token.len()];
            self.rest = token;
            if !(token.starts_with('#') && space.contains(is_line_break)) {
                return;
            }
            self.rest = token.trim_start_matches(|c| !is_line_break(c));
        }
    }

    /// Takes `word` if it is next, in any letter case. No space need follow it.
    pub fn take(&mut self, word: &str) -> bool {
        let found = strip_word(self.rest, word).is_some();
        if found {
            self.advance(word.len());
        }
        found
    }

    /// Takes `word`, or says that one of `choices` is needed.
    pub fn require(
        &mut self,
        word: &str,
        choices: &str,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        if self.take(word) {
            return Ok(());
        }
        Err(self.expected(choices, source))
    }

    pub fn expected(&self, what: &str, source: &Source) -> Diagnostic {
        let Some(found) = self.rest.split_whitespace().next() else {
            let message = format!("expected {what}, found the end of the file");
            return source.error(self.after_last, message);
        };
        let hint = match found.chars().next() {
            Some('#') => "; a comment needs a line of its own",
            Some('\u{201c}' | '\u{201d}' | '\u{2018}' | '\'') => "; text goes in plain `\"` quotes",
            _ => "",
        };
        let message = format!("expected {what}, found {}{hint}", quoted(found));
        source.error(self.rest, message)
    }

    /// Takes the text from the next character, which opens it, to `close` on the same line.
    pub fn enclosed(&mut self, close: char, source: &Source) -> Result<String, Diagnostic> {
        let mut text = String::new();
        let mut characters = self.rest.char_indices().skip(1);
        while let Some((index, character)) = characters.next() {
            match character {
                _ if character == close => {
                    self.advance(index + 1);
                    return Ok(text);
                }
                '\\' => match characters.next() {
                    Some((_, escaped @ ('\\' | '"' | ']'))) => text.push(escaped),
                    _ => {
                        let message = "only `\\`, `\"` and `]` can follow a backslash; \
                                       write `\\\\` for the backslash itself";
                        return Err(source.error(&self.rest[index..], message));
                    }
                },
                // The argument of a function may stand on a line of its own.
                _ if is_line_break(character) && close != ')' => break,
                _ => text.push(character),
            }
        }
        let message = format!("this `{}` has no closing `{close}`", &self.rest[..1]);
        Err(source.error(self.rest, message))
    }

    /// Takes the longest number that is next.
    pub fn number(&mut self) -> Option<Number> {
        let fits = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let bytes = self.rest.bytes().take(NUMBER_LENGTH);
        let mut lengths = (1..=bytes.take_while(fits).count()).rev();
        let (length, number) = lengths.find_map(|n| Some((n, Number::parse(&self.rest[..n])?)))?;
        self.advance(length);
        Some(number)
    }
}

/// What follows `word` at the start of `text`, in any letter case.
pub(super) fn strip_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then_some(rest)
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character.is_control()
}
