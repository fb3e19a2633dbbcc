//! The values that a constraint can order and compute with.

use std::cmp::Ordering;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Literal {
    Bool(bool),
    Integer(i128),
    Float(f64),
    Char(char),
    Text(String),
}

impl Literal {
    /// A Rust number with any base, separators and suffix.
    pub(super) fn number(text: &str) -> Option<Self> {
        let text = text.replace('_', "");
        let (radix, digits) = match text.split_at_checked(2) {
            Some(("0x", digits)) => (16, digits),
            Some(("0o", digits)) => (8, digits),
            Some(("0b", digits)) => (2, digits),
            _ => (10, &text[..]),
        };
        if radix == 10 && digits.contains(['.', 'e', 'E', 'f']) && !digits.ends_with("size") {
            let digits = digits.trim_end_matches("f32").trim_end_matches("f64");
            return digits.parse().ok().map(Self::Float);
        }
        let digits = digits.split(['i', 'u']).next()?;
        i128::from_str_radix(digits, radix).ok().map(Self::Integer)
    }

    pub(super) fn negated(&self) -> Option<Self> {
        match *self {
            Self::Integer(integer) => integer.checked_neg().map(Self::Integer),
            Self::Float(float) => Some(Self::Float(-float)),
            _ => None,
        }
    }

    /// The order of two literals, unless they are of kinds that have none between them.
    pub(super) fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => Some(a.cmp(b)),
            (Self::Integer(a), Self::Integer(b)) => Some(a.cmp(b)),
            (Self::Char(a), Self::Char(b)) => Some(a.cmp(b)),
            (Self::Text(a), Self::Text(b)) => Some(a.cmp(b)),
            (Self::Float(a), Self::Float(b)) => a.partial_cmp(b),
            (Self::Float(a), Self::Integer(b)) => a.partial_cmp(&(*b as f64)),
            (Self::Integer(a), Self::Float(b)) => (*a as f64).partial_cmp(b),
            _ => None,
        }
    }

    pub(super) fn kind(&self) -> &'static str {
        match self {
            Self::Bool(_) => "a `bool`",
            Self::Integer(_) => "an integer",
            Self::Float(_) => "a float",
            Self::Char(_) => "a character",
            Self::Text(_) => "a string",
        }
    }
}
