//! Finds the parameter or value that some tokens name, and words the mistake when there is none.

use std::cell::{Cell, OnceCell};
use std::cmp::Ordering;
use std::collections::HashMap;

use super::lex::{self, Kind, Token};
use super::literal::Literal;
use crate::excerpt::listed;
use crate::{Parameter, Value, limits};

/// The ways in which a value can be recognised.
pub(super) struct Spelling {
    label: String,
    source: String,
    pub(super) literal: Option<Literal>,
}

impl Spelling {
    fn of(value: &Value) -> Self {
        let tight = |text: &str| lex::value_tokens(text).map_or(text.to_owned(), |t| joined(&t));
        let tokens = lex::value_tokens(&value.source);
        let source = tokens
            .as_deref()
            .map_or_else(|| value.source.clone(), joined);
        Self {
            label: match value.label == value.source {
                true => source.clone(),
                false => tight(&value.label),
            },
            source,
            literal: tokens.as_deref().and_then(literal),
        }
    }

    /// Whether the values of two parameters are the same. Literals can be compared; of anything
    /// else only the spelling is known.
    pub(super) fn equals(&self, other: &Self) -> bool {
        match (&self.literal, &other.literal) {
            (Some(a), Some(b)) if a.compare(b).is_some() => a.compare(b) == Some(Ordering::Equal),
            _ => self.label == other.label || self.source == other.source,
        }
    }
}

/// The tokens with only the spaces that keep two words apart.
fn joined(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if text.ends_with(char::is_alphanumeric) && token.text.starts_with(char::is_alphanumeric) {
            text.push(' ');
        }
        text.push_str(token.text);
    }
    text
}

/// The literal that `tokens` are, with its sign.
pub(super) fn literal(tokens: &[Token]) -> Option<Literal> {
    let (last, before) = tokens.split_last()?;
    match (&last.kind, before) {
        (Kind::Literal(literal), []) => literal.clone(),
        (Kind::Literal(literal), [sign]) if sign.text == "-" => literal.as_ref()?.negated(),
        _ => None,
    }
}

pub(super) struct Names<'a> {
    pub(super) parameters: &'a [Parameter],
    indexes: HashMap<&'a str, usize>,
    spellings: Vec<OnceCell<Vec<Spelling>>>,
    /// Those taken by all constraints so far.
    steps: Cell<usize>,
}

impl<'a> Names<'a> {
    pub(super) fn new(parameters: &'a [Parameter]) -> Self {
        Self {
            parameters,
            indexes: parameters.iter().map(|p| &p.name[..]).zip(0..).collect(),
            spellings: parameters.iter().map(|_| OnceCell::new()).collect(),
            steps: Cell::new(0),
        }
    }

    pub(super) fn spend(&self, steps: usize) {
        self.steps.set(self.steps.get().saturating_add(steps));
    }

    pub(super) fn is_spent(&self) -> bool {
        self.steps.get() > limits::CONSTRAINT_STEPS
    }

    pub(super) fn parameter(&self, name: &str) -> Option<usize> {
        self.indexes.get(name.trim_start_matches("r#")).copied()
    }

    pub(super) fn spellings(&self, parameter: usize) -> &[Spelling] {
        let values = self.parameters[parameter].values.iter();
        self.spellings[parameter].get_or_init(|| values.map(Spelling::of).collect())
    }

    /// The values of `parameter` that `tokens` name. The most exact way of naming wins.
    pub(super) fn values(&self, parameter: usize, tokens: &[Token]) -> Vec<usize> {
        let text = joined(tokens);
        let literal = literal(tokens);
        let values = &self.parameters[parameter].values[..];
        let spellings = self.spellings(parameter);
        let find = |matches: &dyn Fn(usize) -> bool| {
            let found = self.filter(parameter, matches);
            (!found.is_empty()).then_some(found)
        };
        let ends_path = |long: &str, short| {
            long.strip_suffix(short)
                .is_some_and(|start| start.ends_with("::"))
        };
        let same_path = |v: usize| {
            ends_path(&spellings[v].source, &text[..]) || ends_path(&text, &spellings[v].source)
        };
        let by_literal = literal.as_ref().map(|l| self.values_equal_to(parameter, l));
        by_literal
            .filter(|found| !found.is_empty())
            .or_else(|| find(&|v| values[v].label == text))
            .or_else(|| find(&|v| spellings[v].source == text))
            .or_else(|| {
                find(&|v| matches!(&literal, Some(Literal::Text(t)) if *t == values[v].label))
            })
            .or_else(|| find(&|v| spellings[v].label == text).filter(|found| found.len() == 1))
            .or_else(|| find(&same_path).filter(|found| found.len() == 1))
            .unwrap_or_default()
    }

    pub(super) fn values_equal_to(&self, parameter: usize, literal: &Literal) -> Vec<usize> {
        let spellings = self.spellings(parameter);
        self.filter(
            parameter,
            &|value| match (&spellings[value].literal, literal) {
                // The usual case, quick when unoptimised.
                (Some(Literal::Integer(own)), Literal::Integer(other)) => *own == *other,
                (Some(own), _) => own.compare(literal) == Some(Ordering::Equal),
                (None, _) => false,
            },
        )
    }

    fn filter(&self, parameter: usize, matches: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let (count, mut value, mut found) =
            (self.parameters[parameter].values.len(), 0, Vec::new());
        self.spend(count / 2);
        while value < count {
            if matches(value) {
                found.push(value);
            }
            value += 1;
        }
        found
    }

    pub(super) fn no_such_parameter(&self, name: &str) -> String {
        let names = self.parameters.iter().map(|parameter| &parameter.name[..]);
        format!(
            "there is no parameter `{name}`; the parameters are {}",
            listed(names)
        )
    }

    pub(super) fn no_such_value(&self, parameter: usize, value: &str) -> String {
        let name = &self.parameters[parameter].name;
        if let Some(range) = self.parameters[parameter].range() {
            return format!("`{name}` is never `{value}`: it is in {range}");
        }
        format!(
            "`{name}` has no value `{value}`; its values are {}",
            self.labels(parameter)
        )
    }

    pub(super) fn labels(&self, parameter: usize) -> String {
        listed(
            self.parameters[parameter]
                .values
                .iter()
                .map(|value| &value.label[..]),
        )
    }
}
