//! Expressions to conditions.

use std::cmp::Ordering;

use super::Mistake;
use super::literal::Literal;
use super::names::{self, Names};
use super::parse::{Expression, Member, Shape};
use super::term::Term;
use crate::condition::{Builder, Condition, NodeId};
use crate::range::Number;
use crate::{Cell, limits};

/// The steps that building a node counts as, where looking at a value is one.
pub(super) const BUILDING: usize = 32;

pub(super) fn condition(names: &Names, expression: &Expression) -> Result<Condition, Mistake> {
    let mut lowering = Lowering::new(names);
    let root = lowering.truth(expression)?;
    lowering.check_boundaries(expression)?;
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
        self.spend(0, 0, expression)?;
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
        for (result, when) in &*self.term(expression)? {
            match result {
                Literal::Bool(truth) => when_true.extend(truth.then_some(*when)),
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
        self.spend(0, 0, right)?;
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
        self.spend(left_term.len() * right_term.len(), 1, right)?;
        let mut ways = Vec::new();
        for (a, when_a) in &*left_term {
            let mut partners = Vec::new();
            for (b, when_b) in &*right_term {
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
            if !partners.is_empty() {
                self.names.spend(BUILDING);
                let partner = self.builder.any(partners);
                ways.push(self.builder.all([*when_a, partner]));
            }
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
            Some(literal) => Ok(self.constant(literal)),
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
            if let Ok(term) = self.term(other)
                && let [(constant, _)] = &term[..]
            {
                values = self.names.values_equal_to(parameter, constant);
            }
        }
        if values.is_empty() {
            self.spend(0, 0, other)?;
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
        self.spend(firsts.len() * seconds.len(), 1, at)?;
        let mut ways = Vec::new();
        for (value, spelling) in firsts.iter().enumerate() {
            let twins = (0..seconds.len()).filter(|&v| spelling.equals(&seconds[v]));
            let twin = self.builder.one_of(second, twins.collect());
            let this = self.builder.is(Cell { parameter, value });
            ways.push(self.builder.all([this, twin]));
        }
        Ok(self.builder.any(ways))
    }

    /// Books some pairs of values against the limits, each as so many steps.
    pub(super) fn spend(
        &mut self,
        pairs: usize,
        steps: usize,
        at: &Expression,
    ) -> Result<(), Mistake> {
        self.pairs = self.pairs.saturating_add(pairs);
        if self.pairs > limits::COMPARED_PAIRS {
            let limit = format!(
                "compares more than {} pairs of values",
                limits::COMPARED_PAIRS
            );
            return Err(too_large(&limit, at));
        }
        self.names.spend(pairs * steps);
        match self.names.is_spent() {
            false => Ok(()),
            true => Err(at.mistake(format!(
                "the constraints up to here take more than {} steps to work out: \
                 use fewer of them, or fewer values",
                limits::CONSTRAINT_STEPS
            ))),
        }
    }
}

pub(super) fn too_large(limit: &str, at: &Expression) -> Mistake {
    at.mistake(format!(
        "this constraint has too many results to work out, as it {limit}: split it, or use fewer values"
    ))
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
