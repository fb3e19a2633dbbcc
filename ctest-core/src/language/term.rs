//! Arithmetic.
//!
//! A term such as `a + b` becomes the results that it can have, each with the condition under
//! which it has it. Equal results merge, so a sum grows with its range and not with the product
//! of its parameters.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Mistake;
use super::literal::Literal;
use super::lower::{BUILDING, Lowering, too_large};
use super::names;
use super::parse::{Expression, Shape};
use crate::condition::NodeId;
use crate::{Cell, limits};

/// Results, and when each is had. At most one holds for a row: none after a division by zero.
pub(super) type Term = Rc<Vec<(Literal, NodeId)>>;

impl Lowering<'_> {
    pub(super) fn constant(&self, literal: Literal) -> Term {
        vec![(literal, self.builder.constant(true))].into()
    }

    /// Worked out once, however many members of a list it is compared with.
    pub(super) fn term(&mut self, expression: &Expression) -> Result<Term, Mistake> {
        if let Some(term) = expression.term.get() {
            return Ok(term.clone());
        }
        let term = self.work_out(expression)?;
        Ok(expression.term.get_or_init(|| term).clone())
    }

    fn work_out(&mut self, expression: &Expression) -> Result<Term, Mistake> {
        if let Some(literal) = names::literal(expression.tokens) {
            return Ok(self.constant(literal));
        }
        match &expression.shape {
            Shape::Brackets(inner) => self.term(inner),
            Shape::Atom | Shape::Prefix("&", _) => self.parameter_term(expression),
            Shape::Prefix("-", inner) => {
                let zero = self.constant(Literal::Integer(0));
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
                ]
                .into())
            }
        }
    }

    fn parameter_term(&mut self, expression: &Expression) -> Result<Term, Mistake> {
        let text = expression.text();
        let Some(parameter) = self.parameter(expression) else {
            if let Some(limit) = super::ranges::limit(&text) {
                return Ok(self.constant(limit));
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
        self.names
            .spend(self.names.spellings(parameter).len() * BUILDING / 4);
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
        Ok(term.into())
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
            let limit = format!("takes more than {} operations", limits::CONDITION_NODES);
            return Err(too_large(&limit, at));
        }
        self.spend(pairs, BUILDING, at)?;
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
        for (a, when_a) in left.iter() {
            for (b, when_b) in right.iter() {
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
        let merged = |(n, ways)| (literal(n), self.builder.any(ways));
        Ok(Rc::new(results.into_iter().map(merged).collect()))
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
