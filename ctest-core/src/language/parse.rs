//! Tokens to expressions, with Rust's precedence and `=>` below it all.

use std::cell::OnceCell;
use std::ops::Range;

use super::Mistake;
use super::lex::{self, Kind, Token};
use super::term::Term;
use crate::limits;

pub(super) struct Expression<'a> {
    /// Never empty. They may spell a value, whatever the shape.
    pub(super) tokens: &'a [Token<'a>],
    pub(super) shape: Shape<'a>,
    /// Its results, in the one builder that it is lowered into.
    pub(super) term: OnceCell<Term>,
}

pub(super) enum Shape<'a> {
    /// A name, a literal, or something that can only be a value as written, such as `Some(1)`.
    Atom,
    Brackets(Box<Expression<'a>>),
    Prefix(&'a str, Box<Expression<'a>>),
    /// Operators of one precedence. A list, so that a long chain makes no deep tree.
    Chain(Box<Expression<'a>>, Vec<(&'a str, Expression<'a>)>),
    Comparison(Box<Expression<'a>>, &'a str, Box<Expression<'a>>),
    In(Box<Expression<'a>>, Vec<Member<'a>>),
}

/// One entry after `in`: a value, or the start of a range with the operator and value that end it.
pub(super) struct Member<'a> {
    pub(super) start: Expression<'a>,
    pub(super) end: Option<(&'static str, Expression<'a>)>,
}

impl Expression<'_> {
    pub(super) fn place(&self) -> Range<usize> {
        self.tokens[0].start..self.tokens[self.tokens.len() - 1].place().end
    }

    pub(super) fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake::new(self.place(), message)
    }

    /// The tokens, spaced as they were written.
    pub(super) fn text(&self) -> String {
        let mut text = self.tokens[0].text.to_owned();
        for pair in self.tokens.windows(2) {
            if pair[0].place().end < pair[1].start {
                text.push(' ');
            }
            text.push_str(pair[1].text);
        }
        text
    }
}

const COMPARISON: u8 = 4;

fn precedence(token: &Token) -> Option<u8> {
    Some(match token.text {
        "=>" => 1,
        "||" => 2,
        "&&" => 3,
        "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" => COMPARISON,
        "|" => 5,
        "^" => 6,
        "&" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        _ => return None,
    })
}

/// The tokens of each constraint.
pub(super) fn statements<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = &'a [Token<'a>]> {
    split(tokens, ";").into_iter().filter(|s| !s.is_empty())
}

/// Splits at each `separator` that stands outside all brackets.
fn split<'a>(tokens: &'a [Token<'a>], separator: &str) -> Vec<&'a [Token<'a>]> {
    let mut parts = Vec::new();
    let (mut start, mut at) = (0, 0);
    while let Some(token) = tokens.get(at) {
        if token.text == separator {
            parts.push(&tokens[start..at]);
            start = at + 1;
        }
        at += token.width();
    }
    parts.push(&tokens[start..]);
    parts
}

pub(super) fn expression<'a>(tokens: &'a [Token<'a>]) -> Result<Expression<'a>, Mistake> {
    let mut parser = Parser {
        tokens,
        at: 0,
        depth: 0,
    };
    let expression = parser.binary(0)?;
    match parser.peek() {
        None => Ok(expression),
        Some(token) => Err(unexpected(
            token,
            "an operator, or `;` before the next constraint",
        )),
    }
}

fn unexpected(token: &Token, expected: &str) -> Mistake {
    let instead = |write| format!("write `{write}` in place of `{}`", token.text);
    let message = match &token.text.to_lowercase()[..] {
        "=" => instead("=="),
        "and" => instead("&&"),
        "or" => instead("||"),
        "then" | "implies" => instead("=>"),
        _ => format!("expected {expected}, but found `{}`", token.text),
    };
    Mistake::new(token.place(), message)
}

struct Parser<'a> {
    tokens: &'a [Token<'a>],
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Option<&'a Token<'a>> {
        self.tokens.get(self.at)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().is_some_and(|token| token.text == text);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str, expected: &str) -> Result<(), Mistake> {
        match self.peek() {
            Some(token) if !self.eat(text) => Err(unexpected(token, expected)),
            _ => Ok(()),
        }
    }

    fn since(&self, start: usize, shape: Shape<'a>) -> Expression<'a> {
        let tokens = &self.tokens[start..self.at];
        Expression {
            tokens,
            shape,
            term: OnceCell::new(),
        }
    }

    /// An expression whose operators all bind tighter than `floor`.
    fn binary(&mut self, floor: u8) -> Result<Expression<'a>, Mistake> {
        let start = self.at;
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(lex::too_deep(&self.tokens[start - 1]));
        }
        let mut left = self.operand()?;
        while let Some(level) = self.peek().and_then(precedence).filter(|&p| p > floor) {
            let shape = if level == COMPARISON {
                self.comparison(left)?
            } else {
                let mut rest = Vec::new();
                while let Some(operator) = self.peek().filter(|t| precedence(t) == Some(level)) {
                    self.at += 1;
                    rest.push((operator.text, self.binary(level)?));
                }
                Shape::Chain(left.into(), rest)
            };
            left = self.since(start, shape);
        }
        self.depth -= 1;
        Ok(left)
    }

    fn comparison(&mut self, left: Expression<'a>) -> Result<Shape<'a>, Mistake> {
        let operator = self.tokens[self.at].text;
        self.at += 1;
        let shape = if operator == "in" {
            Shape::In(left.into(), self.members()?)
        } else {
            Shape::Comparison(left.into(), operator, self.binary(COMPARISON)?.into())
        };
        match self.peek().filter(|t| precedence(t) == Some(COMPARISON)) {
            Some(next) => Err(Mistake::new(
                next.place(),
                "comparisons don't chain: join them with `&&`",
            )),
            None => Ok(shape),
        }
    }

    fn members(&mut self) -> Result<Vec<Member<'a>>, Mistake> {
        if !self.eat("[") {
            let member = self.member()?;
            return match member.end {
                Some(_) => Ok(vec![member]),
                None => Err(member
                    .start
                    .mistake("write a list `[a, b]` or a range after `in`")),
            };
        }
        let mut members = vec![self.member()?];
        while !self.eat("]") {
            self.expect(",", "`,` or `]`")?;
            if self.peek().is_some_and(|token| token.text != "]") {
                members.push(self.member()?);
            }
        }
        Ok(members)
    }

    fn member(&mut self) -> Result<Member<'a>, Mistake> {
        let start = self.binary(COMPARISON)?;
        let end = if self.eat("..") {
            Some(("<", self.binary(COMPARISON)?))
        } else if self.eat("..=") {
            Some(("<=", self.binary(COMPARISON)?))
        } else {
            None
        };
        Ok(Member { start, end })
    }

    fn operand(&mut self) -> Result<Expression<'a>, Mistake> {
        let start = self.at;
        let Some(token) = self.peek() else {
            let last = &self.tokens[start - 1];
            let message = format!("expected a parameter or a value after `{}`", last.text);
            return Err(Mistake::new(last.place(), message));
        };
        let inside = &self.tokens[start + 1..(start + token.width() - 1).max(start + 1)];
        let mut shape = match (&token.kind, token.text) {
            (_, "!" | "-" | "&") => {
                self.at += 1;
                let operand = self.binary(u8::MAX)?;
                return Ok(self.since(start, Shape::Prefix(token.text, operand.into())));
            }
            (_, "if" | "IF") => {
                let message = "write `condition => consequence` in place of `if`";
                return Err(Mistake::new(token.place(), message));
            }
            (_, "(") if is_expression(inside) => {
                self.at += 1;
                let inner = self.binary(0)?;
                self.expect(")", "an operator or `)`")?;
                Shape::Brackets(inner.into())
            }
            (_, "::") => Shape::Atom,
            (Kind::Name | Kind::Literal(_) | Kind::Open(_), _) => {
                self.at += token.width();
                Shape::Atom
            }
            _ => return Err(unexpected(token, "a parameter or a value")),
        };
        while self.skip_suffix() {
            shape = Shape::Atom;
        }
        if self.at == start {
            return Err(unexpected(token, "a parameter or a value"));
        }
        Ok(self.since(start, shape))
    }

    /// Passes one more piece of a path, call, macro call or struct, if there is one.
    fn skip_suffix(&mut self) -> bool {
        self.at += match &self.tokens[self.at..] {
            [open, ..] if open.width() > 1 => open.width(),
            [bang, open, ..] if bang.text == "!" && open.width() > 1 => 1 + open.width(),
            [joint, name, ..] if matches!(joint.text, "::" | ".") && name.kind == Kind::Name => 2,
            [colons, generics @ ..] if colons.text == "::" => match generics_length(generics) {
                Some(length) => 1 + length,
                None => return false,
            },
            _ => return false,
        };
        true
    }
}

/// Whether what stands in round brackets is ours to read, and not a value such as `(1, 2)`, `(0..3)`
/// or `(1 as u8)`.
fn is_expression(inside: &[Token]) -> bool {
    let has = |text| split(inside, text).len() > 1;
    let is_range = (has("..") || has("..=")) && !has("in");
    !(inside.is_empty() || has(",") || has("as") || is_range)
}

/// How many tokens the `<..>` that `tokens` start with takes.
fn generics_length(tokens: &[Token]) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        let token = tokens.get(at).filter(|token| token.kind != Kind::Close)?;
        depth += match token.text {
            "<" => 1,
            ">" => -1,
            ">>" => -2,
            _ => 0,
        };
        at += token.width();
        if depth <= 0 {
            return (depth == 0 && at > 1).then_some(at);
        }
    }
}
