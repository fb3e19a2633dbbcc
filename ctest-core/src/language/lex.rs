//! Splits Rust-like text into tokens, and pairs its brackets.

use std::ops::Range;

use super::Mistake;
use super::literal::Literal;
use crate::{Parameter, limits};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Name,
    /// `None` for a literal with nothing to compute with, such as a byte string.
    Literal(Option<Literal>),
    Symbol,
    /// An opening bracket, and how many tokens later it closes.
    Open(usize),
    Close,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) start: usize,
}

impl Token<'_> {
    pub(super) fn place(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// How many tokens this one spans, with all that it encloses.
    pub(super) fn width(&self) -> usize {
        match self.kind {
            Kind::Open(distance) => distance + 1,
            _ => 1,
        }
    }
}

const LONG_SYMBOLS: [&str; 12] = [
    "..=", "..", "::", "=>", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>",
];

/// What the names of Cargo features may hold beside letters, digits and `_`.
const JOINERS: [char; 3] = ['-', '+', '.'];

/// The tokens of some constraints, without their comments. If a parameter has a name such as
/// `serde-json` or `3d`, joiners don't end a name.
pub(super) fn tokens<'a>(
    source: &'a str,
    parameters: &[Parameter],
) -> Result<Vec<Token<'a>>, Mistake> {
    let is_wide =
        |it: &Parameter| it.name.contains(JOINERS) || it.name.starts_with(char::is_numeric);
    let has_wide = parameters.iter().any(is_wide);
    split(source, true, if has_wide { parameters } else { &[] })
}

/// The tokens of a label or a value, in which `//` is text like any other.
pub(super) fn value_tokens(source: &str) -> Option<Vec<Token<'_>>> {
    split(source, false, &[]).ok()
}

fn split<'a>(
    source: &'a str,
    has_comments: bool,
    wide: &[Parameter],
) -> Result<Vec<Token<'a>>, Mistake> {
    let skip_blanks = if has_comments {
        skip_comments
    } else {
        str::trim_start
    };
    let mut tokens: Vec<Token> = Vec::new();
    let mut unclosed = Vec::new();
    let mut rest = skip_blanks(source);
    while !rest.is_empty() {
        let start = source.len() - rest.len();
        if has_comments && rest.starts_with("/*") {
            return Err(Mistake::new(
                start..start + 2,
                "this comment is never closed",
            ));
        }
        let (kind, length) =
            next(rest).map_err(|message| Mistake::new(start..source.len(), message))?;
        let (kind, length) = match wide_name(rest, &kind, wide) {
            Some(length) => (Kind::Name, length),
            None => (kind, length),
        };
        let text = &rest[..length];
        let token = Token { kind, text, start };
        match token.kind {
            Kind::Open(_) if unclosed.len() == limits::NESTING => {
                return Err(too_deep(&token));
            }
            Kind::Open(_) => unclosed.push(tokens.len()),
            Kind::Close => {
                let pairs = |&open: &usize| {
                    matches!(
                        (tokens[open].text, text),
                        ("(", ")") | ("[", "]") | ("{", "}")
                    )
                };
                let Some(open) = unclosed.pop().filter(pairs) else {
                    let message = format!("this `{text}` has no bracket to close");
                    return Err(Mistake::new(token.place(), message));
                };
                tokens[open].kind = Kind::Open(tokens.len() - open);
            }
            _ => {}
        }
        tokens.push(token);
        rest = skip_blanks(&rest[length..]);
    }
    match unclosed.pop().map(|open| &tokens[open]) {
        Some(open) => Err(Mistake::new(
            open.place(),
            format!("this `{}` is never closed", open.text),
        )),
        None => Ok(tokens),
    }
}

pub(super) fn too_deep(token: &Token) -> Mistake {
    let message = format!("a constraint may nest {} deep at most", limits::NESTING);
    Mistake::new(token.place(), message)
}

fn skip_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        if text.starts_with("//") {
            text = text.split_once('\n').map_or("", |(_, after)| after);
        } else if let Some((_, after)) = text.strip_prefix("/*").and_then(|t| t.split_once("*/")) {
            text = after;
        } else {
            return text;
        }
    }
}

/// The kind and length of the token that `text` starts with.
fn next(text: &str) -> Result<(Kind, usize), &'static str> {
    let word = word_length(text);
    let (prefix, after) = text.split_at(word);
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        let length = number_length(text);
        return Ok((Kind::Literal(Literal::number(&text[..length])), length));
    }
    if let Some((literal, length)) = quoted(prefix, after)? {
        return Ok((Kind::Literal(literal), word + length));
    }
    let first = text.chars().next().unwrap_or_default();
    Ok(match (prefix, first) {
        ("true" | "false", _) => (Kind::Literal(Some(Literal::Bool(prefix == "true"))), word),
        ("r", _) if after.starts_with('#') => (Kind::Name, 2 + word_length(&after[1..])),
        ("", '(' | '[' | '{') => (Kind::Open(0), 1),
        ("", ')' | ']' | '}') => (Kind::Close, 1),
        ("", _) => {
            let long = LONG_SYMBOLS
                .iter()
                .find(|symbol| text.starts_with(**symbol));
            (Kind::Symbol, long.map_or(first.len_utf8(), |s| s.len()))
        }
        _ => (Kind::Name, word),
    })
}

/// The length of the name with joiners that `text` starts with, where Rust would see a `kind`.
fn wide_name(text: &str, kind: &Kind, parameters: &[Parameter]) -> Option<usize> {
    if parameters.is_empty() || word_length(text) == 0 {
        return None;
    }
    let raw = if text.starts_with("r#") { 2 } else { 0 };
    let ends_name = |c: char| c != '_' && !c.is_alphanumeric() && !JOINERS.contains(&c);
    let name = text[raw..].split(ends_name).next()?;
    let is_literal = matches!(name, "true" | "false") || Literal::number(name).is_some();
    let is_name = *kind == Kind::Name || !is_literal && parameters.iter().any(|it| it.name == name);
    is_name.then_some(raw + name.len())
}

fn word_length(text: &str) -> usize {
    let ends_word = |c: char| c != '_' && !c.is_alphanumeric();
    text.find(ends_word).unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let mut length = word_length(text);
    if let Some(fraction) = text[length..].strip_prefix('.') {
        // `1..2` is a range, and `1.max(2)` a call.
        if !fraction.starts_with(|c: char| c == '.' || c == '_' || c.is_alphabetic()) {
            length += 1 + word_length(fraction);
        }
    }
    let has_exponent = text[..length].ends_with(['e', 'E'])
        && text[..length - 1]
            .chars()
            .all(|c| c.is_ascii_digit() || "._".contains(c));
    if has_exponent && text[length..].starts_with(['+', '-']) {
        length += 1 + word_length(&text[length + 1..]);
    }
    length
}

/// The string or character literal that `text` starts with, after a prefix such as `b` or `r`.
fn quoted(prefix: &str, text: &str) -> Result<Option<(Option<Literal>, usize)>, &'static str> {
    const UNCLOSED: &str = "this string is never closed";
    if matches!(prefix, "r" | "br" | "cr") && text.trim_start_matches('#').starts_with('"') {
        let hashes = text.len() - text.trim_start_matches('#').len();
        let closer = format!("\"{}", &text[..hashes]);
        let (inside, _) = text[hashes + 1..].split_once(&closer).ok_or(UNCLOSED)?;
        let literal = (prefix == "r").then(|| Literal::Text(inside.to_owned()));
        return Ok(Some((literal, inside.len() + 2 * closer.len())));
    }
    let quote = match (prefix, text.chars().next()) {
        ("" | "b" | "c", Some(quote @ ('"' | '\''))) => quote,
        _ => return Ok(None),
    };
    let mut escaped = false;
    let end = text[1..].find(|c| {
        let closes = c == quote && !escaped;
        escaped = c == '\\' && !escaped;
        closes
    });
    let inside = end.and_then(|end| crate::label::unescape(&text[1..=end], quote));
    let length = end.unwrap_or_default() + 2;
    if quote == '"' {
        end.ok_or(UNCLOSED)?;
        let inside = inside.ok_or("this string holds an escape that Rust doesn't have")?;
        return Ok(Some((
            prefix.is_empty().then_some(Literal::Text(inside)),
            length,
        )));
    }
    // Anything else with a single quote is a lifetime, which lexes as a symbol and a name.
    Ok(inside
        .and_then(|inside| inside.parse().ok())
        .map(|char: char| {
            let literal = match prefix {
                "b" => Literal::Integer(u32::from(char).into()),
                _ => Literal::Char(char),
            };
            (Some(literal), length)
        }))
}
