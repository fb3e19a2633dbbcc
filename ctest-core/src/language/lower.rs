//! Expressions to conditions.
//!
//! A term such as `a + b` becomes the results that it can have, each with the condition under
//! which it has it. Equal results merge, so a sum grows with its range and not with the product
//! of its parameters.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::Mistake;
use super::literal::Literal;
use super::names::{self, Names};
use super::parse::{Expression, Member, Shape};
use crate::condition::{Builder, Condition, NodeId};
use crate::range::Number;
use crate::{Cell, limits};

/// Results, and when each is had. At most one holds for a row: none after a division by zero.
type Term = Vec<(Literal, NodeId)>;

pub(super) fn condition(names: &Names, expression: &Expression) -> Result<Condition, Mistake> {
    let mut lowering = Lowering::new(names);
    let root = lowering.truth(expression)?;
    Ok(lowering.builder.finish(root))
}

pub(super) struct Lowering<'a> {
    pub(super) names: &'a Names<'a>,
    pub(super) builder: Builder<'a>,
    /// The numbers that parameters with a range have been compared with.
    pub(super) named_numbers: Vec<(usize, Number)>,
    /// Pairs of values looked at so far.
    pairs: usize,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(names: &'a Names<'a>) -> Self {
        Self {
            names,
            builder: Builder::new(names.parameters),
            named_numbers: Vec::new(),
            pairs: 0,
        }
    }

    pub(super) fn truth(&mut self, expression: &Expression) -> Result<NodeId, Mistake> {
        match &expression.shape {
            Shape::Brackets(inner) => self.truth(inner),
            Shape::Prefix("!", inner) => {
                let inner = self.truth(inner)?;
                Ok(self.builder.not(inner))
            }
            Shape::Chain(first, rest) if matches!(rest[0].0, "=>" | "||" | "&&") => {
                let mut inputs = vec![self.truth(first)?];
                for (_, operand) in rest {
                    inputs.push(self.truth(operand)?);
                }
                if rest[0].0 == "=>" {
                    for premise in &mut inputs[..rest.len()] {
                        *premise = self.builder.not(*premise);
                    }
                }
                Ok(match rest[0].0 {
                    "&&" => self.builder.all(inputs),
                    _ => self.builder.any(inputs),
                })
            }
            Shape::Comparison(left, operator, right) => self.comparison(left, operator, right),
            Shape::In(left, members) => {
                let inputs = members.iter().map(|member| self.membership(left, member));
                let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
                Ok(self.builder.any(inputs))
            }
            _ => self.boolean_term(expression),
        }
    }

    fn boolean_term(&mut self, expression: &Expression) -> Result<NodeId, Mistake> {
        let text = expression.text();
        if let Some(parameter) = self.parameter(expression) {
            let mut spellings = self.names.spellings(parameter).iter();
            if !spellings.all(|s| matches!(s.literal, Some(Literal::Bool(_)))) {
                return Err(expression.mistake(format!(
                    "`{text}` is not a `bool`: compare it with one of {}",
                    self.names.labels(parameter)
                )));
            }
        }
        let mut when_true = Vec::new();
        for (result, when) in self.term(expression)? {
            match result {
                Literal::Bool(truth) => when_true.extend(truth.then_some(when)),
                other => {
                    let message = format!("`{text}` is {}, not a condition", other.kind());
                    return Err(expression.mistake(message));
                }
            }
        }
        Ok(self.builder.any(when_true))
    }

    fn membership(&mut self, left: &Expression, member: &Member) -> Result<NodeId, Mistake> {
        let Some((operator, end)) = &member.end else {
            return self.comparison(left, "==", &member.start);
        };
        let from = self.comparison(left, ">=", &member.start)?;
        let to = self.comparison(left, operator, end)?;
        Ok(self.builder.all([from, to]))
    }

    pub(super) fn parameter(&self, expression: &Expression) -> Option<usize> {
        match (&expression.shape, expression.tokens) {
            (Shape::Brackets(inner), _) => self.parameter(inner),
            (_, [name]) => self.names.parameter(name.text),
            _ => None,
        }
    }

    fn comparison(
        &mut self,
        left: &Expression,
        operator: &str,
        right: &Expression,
    ) -> Result<NodeId, Mistake> {
        if let Some(truth) = self.range_comparison(left, operator, right)? {
            return Ok(truth);
        }
        if matches!(operator, "==" | "!=")
            && let Some(equal) = self.equality(left, right)?
        {
            return Ok(if operator == "==" {
                equal
            } else {
                self.builder.not(equal)
            });
        }
        let left_term = self.operand(left, right)?;
        let right_term = self.operand(right, left)?;
        self.spend(left_term.len() * right_term.len(), right)?;
        let mut ways = Vec::new();
        for (a, when_a) in left_term {
            let mut partners = Vec::new();
            for (b, when_b) in &right_term {
                let Some(order) = a.compare(b) else {
                    return Err(Mistake::new(
                        left.place().start..right.place().end,
                        format!("{} can't be compared with {}", a.kind(), b.kind()),
                    ));
                };
                if satisfies(order, operator) {
                    partners.push(*when_b);
                }
            }
            let partner = self.builder.any(partners);
            ways.push(self.builder.all([when_a, partner]));
        }
        Ok(self.builder.any(ways))
    }

    /// One side of a comparison, where a label of the other side stands for its literal.
    fn operand(&mut self, side: &Expression, other: &Expression) -> Result<Term, Mistake> {
        let by_label = |parameter| {
            let value = *self.names.values(parameter, side.tokens).first()?;
            self.names.spellings(parameter)[value].literal.clone()
        };
        let is_name = self.parameter(side).is_none() && names::literal(side.tokens).is_none();
        match self.parameter(other).filter(|_| is_name).and_then(by_label) {
            Some(literal) => Ok(vec![(literal, self.builder.constant(true))]),
            None => self.term(side),
        }
    }

    /// `left == right` where that needs no literals: a parameter against a value or a parameter.
    fn equality(
        &mut self,
        left: &Expression,
        right: &Expression,
    ) -> Result<Option<NodeId>, Mistake> {
        let (parameter, other) = match (self.parameter(left), self.parameter(right)) {
            (Some(parameter), _) => (parameter, right),
            (None, Some(parameter)) => (parameter, left),
            (None, None) => return Ok(None),
        };
        let mut values = self.names.values(parameter, other.tokens);
        if let Some(second) = self.parameter(other) {
            let equal = self.same_value(parameter, second, other)?;
            let comparable = equal != self.builder.constant(false);
            let (name, text) = (&self.names.parameters[parameter].name, other.text());
            let all_literal = |p| self.names.spellings(p).iter().all(|s| s.literal.is_some());
            match (comparable, values.is_empty()) {
                (true, true) => return Ok(Some(equal)),
                (true, false) => {
                    return Err(other.mistake(format!(
                        "`{text}` is both a parameter and a value of `{name}`: \
                         write `({text})` for the parameter or `\"{text}\"` for the value"
                    )));
                }
                (false, true) if all_literal(parameter) && all_literal(second) => return Ok(None),
                (false, true) => {
                    return Err(other.mistake(format!(
                        "`{name}` and `{text}` have no value in common: \
                         give the values that are equal the same label"
                    )));
                }
                (false, false) => {}
            }
        }
        if let [open, inside @ .., _] = other.tokens
            && values.is_empty()
            && open.text == "("
            && open.width() == other.tokens.len()
        {
            values = self.names.values(parameter, inside);
        }
        if values.is_empty() && !matches!(other.shape, Shape::Atom | Shape::Prefix("&", _)) {
            if other
                .tokens
                .iter()
                .any(|token| self.names.parameter(token.text).is_some())
            {
                return Ok(None);
            }
            if let Ok([(constant, _)]) = self.term(other).as_deref() {
                values = self.names.values_equal_to(parameter, constant);
            }
        }
        if values.is_empty() {
            return Err(other.mistake(self.names.no_such_value(parameter, &other.text())));
        }
        Ok(Some(self.builder.one_of(parameter, values)))
    }

    fn same_value(
        &mut self,
        parameter: usize,
        second: usize,
        at: &Expression,
    ) -> Result<NodeId, Mistake> {
        let (firsts, seconds) = (
            self.names.spellings(parameter),
            self.names.spellings(second),
        );
        self.spend(firsts.len() * seconds.len(), at)?;
        let mut ways = Vec::new();
        for (value, spelling) in firsts.iter().enumerate() {
            let twins = (0..seconds.len()).filter(|&v| spelling.equals(&seconds[v]));
            let twin = self.builder.one_of(second, twins.collect());
            let this = self.builder.is(Cell { parameter, value });
            ways.push(self.builder.all([this, twin]));
        }
        Ok(self.builder.any(ways))
    }

    pub(super) fn term(&mut self, expression: &Expression) -> Result<Term, Mistake> {
        if let Some(literal) = names::literal(expression.tokens) {
            return Ok(vec![(literal, self.builder.constant(true))]);
        }
        match &expression.shape {
            Shape::Brackets(inner) => self.term(inner),
            Shape::Atom | Shape::Prefix("&", _) => self.parameter_term(expression),
            Shape::Prefix("-", inner) => {
                let zero = vec![(Literal::Integer(0), self.builder.constant(true))];
                let term = self.term(inner)?;
                self.arithmetic(&zero, "-", &term, expression)
            }
            Shape::Chain(first, rest) if !matches!(rest[0].0, "=>" | "||" | "&&") => {
                let mut term = self.term(first)?;
                for (operator, operand) in rest {
                    let operand = self.term(operand)?;
                    term = self.arithmetic(&term, operator, &operand, expression)?;
                }
                Ok(term)
            }
            _ => {
                let truth = self.truth(expression)?;
                let otherwise = self.builder.not(truth);
                Ok(vec![
                    (Literal::Bool(true), truth),
                    (Literal::Bool(false), otherwise),
                ])
            }
        }
    }

    fn parameter_term(&mut self, expression: &Expression) -> Result<Term, Mistake> {
        let text = expression.text();
        let Some(parameter) = self.parameter(expression) else {
            if let Some(limit) = super::ranges::limit(&text) {
                return Ok(vec![(limit, self.builder.constant(true))]);
            }
            return Err(expression.mistake(match expression.tokens {
                [_] => self.names.no_such_parameter(&text),
                _ => format!(
                    "`{text}` is neither a parameter nor a literal: a constraint runs no code, \
                     so name values with `==` or `in [..]`"
                ),
            }));
        };
        if self.names.parameters[parameter].range().is_some() {
            return Err(expression.mistake(format!(
                "`{text}` has a range, so it must stand alone on one side of a comparison with no \
                 range on the other: say anything else with `assume!` in the body"
            )));
        }
        let mut term = Vec::new();
        for (value, spelling) in self.names.spellings(parameter).iter().enumerate() {
            let Some(literal) = spelling.literal.clone() else {
                return Err(expression.mistake(format!(
                    "order and arithmetic need literal values, but `{text}` has the value `{}`: \
                     write it as a literal, or name values with `==` or `in [..]`",
                    self.names.parameters[parameter].values[value].label
                )));
            };
            term.push((literal, self.builder.is(Cell { parameter, value })));
        }
        Ok(term)
    }

    fn arithmetic(
        &mut self,
        left: &Term,
        operator: &str,
        right: &Term,
        at: &Expression,
    ) -> Result<Term, Mistake> {
        let pairs = left.len() * right.len();
        if self.builder.node_count() + pairs > limits::CONDITION_NODES {
            return Err(too_large(at));
        }
        self.spend(pairs, at)?;
        let on_bools = |term: &Term| matches!(term.first(), Some((Literal::Bool(_), _)));
        let logical = matches!(operator, "&" | "|" | "^") && on_bools(left) && on_bools(right);
        let integer = |literal: &Literal| match *literal {
            Literal::Integer(integer) => Ok(integer),
            Literal::Bool(truth) if logical => Ok(truth.into()),
            _ => Err(at.mistake(format!(
                "`{operator}` needs integers, not {}",
                literal.kind()
            ))),
        };
        let mut results: BTreeMap<i128, Vec<NodeId>> = BTreeMap::new();
        for (a, when_a) in left {
            for (b, when_b) in right {
                let (a, b) = (integer(a)?, integer(b)?);
                if b == 0 && matches!(operator, "/" | "%") {
                    continue;
                }
                let overflow = || at.mistake(format!("`{a} {operator} {b}` overflows `i128`"));
                let result = apply(a, operator, b).ok_or_else(overflow)?;
                let when = self.builder.all([*when_a, *when_b]);
                results.entry(result).or_default().push(when);
            }
        }
        let literal = |n| {
            if logical {
                Literal::Bool(n == 1)
            } else {
                Literal::Integer(n)
            }
        };
        Ok(results
            .into_iter()
            .map(|(n, ways)| (literal(n), self.builder.any(ways)))
            .collect())
    }

    fn spend(&mut self, pairs: usize, at: &Expression) -> Result<(), Mistake> {
        self.pairs += pairs;
        if self.pairs > limits::COMPARED_PAIRS {
            return Err(too_large(at));
        }
        Ok(())
    }
}

fn too_large(at: &Expression) -> Mistake {
    at.mistake("this constraint has too many results to work out: split it, or use fewer values")
}

pub(super) fn satisfies(order: Ordering, operator: &str) -> bool {
    match operator {
        "==" => order.is_eq(),
        "!=" => order.is_ne(),
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        _ => order.is_ge(),
    }
}

fn apply(a: i128, operator: &str, b: i128) -> Option<i128> {
    match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        "%" => a.checked_rem(b),
        "<<" => a.checked_mul(2_i128.checked_pow(b.try_into().ok()?)?),
        ">>" => a.checked_shr(b.try_into().ok()?),
        "&" => Some(a & b),
        "|" => Some(a | b),
        _ => Some(a ^ b),
    }
}
