//! One comparison in a constraint: its type rules, and the values that satisfy it.

use std::cmp::Ordering;

use super::Diagnostic;
use super::key::{Key, Number, is_like};
use super::parameters::Definition;
use super::source::Source;
use crate::Cell;
use crate::condition::{Builder, NodeId};
use crate::excerpt::{listed, quoted};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    In,
    Like,
    Below,
    AtMost,
    AtLeast,
    Above,
}

pub(super) struct Literal<'a> {
    pub text: &'a str,
    pub key: Key,
}

pub(super) enum Operand<'a> {
    /// One, or the members of a set.
    Literals(Vec<Literal<'a>>),
    Parameter(usize),
}

pub(super) struct Comparison<'a> {
    pub text: &'a str,
    pub definitions: &'a [Definition<'a>],
    pub left: usize,
    pub relation: Relation,
}

impl Comparison<'_> {
    pub fn lower(
        &self,
        right: &Operand,
        builder: &mut Builder,
        source: &mut Source,
    ) -> Result<NodeId, Diagnostic> {
        if self.relation == Relation::Like && self.parameter().is_numeric() {
            let message = format!("`LIKE` needs text, but {}", type_of(self.parameter()));
            return Err(source.error(self.text, message));
        }
        match right {
            Operand::Literals(literals) => {
                let mut values = Vec::new();
                for literal in literals {
                    values.extend(self.against_literal(literal, source)?);
                }
                Ok(builder.one_of(self.left, values))
            }
            Operand::Parameter(right) => self.against_parameter(*right, builder, source),
        }
    }

    fn parameter(&self) -> &Definition<'_> {
        &self.definitions[self.left]
    }

    fn against_literal(
        &self,
        literal: &Literal,
        source: &mut Source,
    ) -> Result<Vec<usize>, Diagnostic> {
        let parameter = self.parameter();
        if literal.key.is_number() != parameter.is_numeric() {
            let fix = match parameter.is_numeric() {
                true => "a number without quotes",
                false => "text in double quotes",
            };
            let message = format!("{}, so compare it with {fix}", type_of(parameter));
            return Err(source.error(literal.text, message));
        }
        let values = self.satisfying(&literal.key, source)?;
        let names_a_value = matches!(self.relation, Relation::Equal | Relation::In);
        let name = || quoted(parameter.name);
        let labels = || listed(parameter.values.iter().map(|value| value.name));
        if values.is_empty() && (names_a_value || self.relation == Relation::Like) {
            source.warn(literal.text, || {
                let aliased = parameter.values.iter().any(|v| !v.aliases.is_empty());
                let note = if aliased {
                    " (aliases don't count)"
                } else {
                    ""
                };
                let (text, name, labels) = (quoted(literal.text), name(), labels());
                format!("{text} matches no value of {name}{note}; its values are {labels}")
            });
        } else if !names_a_value && [0, parameter.values.len()].contains(&values.len()) {
            source.warn(self.text, || {
                let (text, name, labels) = (quoted(self.text), name(), labels());
                format!("{text} is the same for every value of {name}: {labels}")
            });
        }
        Ok(values)
    }

    fn against_parameter(
        &self,
        right: usize,
        builder: &mut Builder,
        source: &mut Source,
    ) -> Result<NodeId, Diagnostic> {
        let (parameter, other) = (self.parameter(), &self.definitions[right]);
        if right == self.left {
            let message = format!("{} is compared with itself", quoted(parameter.name));
            return Err(source.error(self.text, message));
        }
        if parameter.is_numeric() != other.is_numeric() {
            let (left, right) = (type_of(parameter), type_of(other));
            let message = format!("these can't be compared: {left}, but {right}");
            return Err(source.error(self.text, message));
        }
        // The later parameter's value picks a set of the earlier one's, whichever side each is on,
        // since a condition with both kinds has no diagram that is quick to build.
        let (earlier, later) = (self.left.min(right), self.left.max(right));
        let mut sets = vec![Vec::new(); self.definitions[later].keys.len()];
        for (theirs, key) in other.keys.iter().enumerate() {
            for ours in self.satisfying(key, source)? {
                match later == right {
                    true => sets[theirs].push(ours),
                    false => sets[ours].push(theirs),
                }
            }
        }
        let mut ways = Vec::new();
        for (value, set) in sets.into_iter().enumerate() {
            let parameter = later;
            let is_value = builder.is(Cell { parameter, value });
            let fits = builder.one_of(earlier, set);
            ways.push(builder.all([is_value, fits]));
        }
        let node = builder.any(ways);
        if node == builder.constant(false) {
            source.warn(self.text, || {
                format!("{} is the same for all values", quoted(self.text))
            });
        }
        Ok(node)
    }

    /// The values of the left parameter that stand in the relation to `right`.
    fn satisfying(&self, right: &Key, source: &mut Source) -> Result<Vec<usize>, Diagnostic> {
        let keys = &self.parameter().keys;
        source.spend(self.text, keys.len())?;
        let mut values = Vec::new();
        for (value, left) in keys.iter().enumerate() {
            let ordered = |test: fn(Ordering) -> bool| left.compare(right).is_some_and(test);
            let holds = match (self.relation, left, right) {
                (Relation::Like, Key::Text(text), Key::Text(pattern)) => {
                    is_like(text, pattern, || source.spend(self.text, 1))?
                }
                (Relation::Like, ..) => false,
                (Relation::Equal | Relation::In, ..) => ordered(Ordering::is_eq),
                (Relation::Below, ..) => ordered(Ordering::is_lt),
                (Relation::AtMost, ..) => ordered(Ordering::is_le),
                (Relation::AtLeast, ..) => ordered(Ordering::is_ge),
                (Relation::Above, ..) => ordered(Ordering::is_gt),
            };
            if holds {
                values.push(value);
            }
        }
        Ok(values)
    }
}

/// Says which type a parameter has, and why.
fn type_of(parameter: &Definition) -> String {
    let name = quoted(parameter.name);
    let mut names = parameter.values.iter().map(|value| value.name);
    match names.find(|name| Number::parse(name).is_none()) {
        Some("") => format!("{name} is text (it has an empty value)"),
        Some(word) => format!("{name} is text ({} is not a number)", quoted(word)),
        None => format!("{name} is numeric"),
    }
}
