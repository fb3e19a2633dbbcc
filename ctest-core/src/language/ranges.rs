//! Comparisons with a parameter that has a range, and the constants that bound one.

use super::Mistake;
use super::literal::Literal;
use super::lower::{Lowering, satisfies};
use super::parse::{Expression, Shape};
use crate::condition::NodeId;
use crate::range::{Kind, Number, Range};

impl Lowering<'_> {
    /// The comparison, if one side is a parameter with a range.
    pub(super) fn range_comparison(
        &mut self,
        left: &Expression,
        operator: &str,
        right: &Expression,
    ) -> Result<Option<NodeId>, Mistake> {
        let ranged = |side| {
            let index = self.parameter(side)?;
            Some((index, self.names.parameters[index].range()?))
        };
        let ((index, range), other, flipped) = match (ranged(left), ranged(right)) {
            (Some(found), _) => (found, right, false),
            (None, Some(found)) => (found, left, true),
            (None, None) => return Ok(None),
        };
        let parameter = &self.names.parameters[index];
        let values = 0..parameter.values.len();
        let numbers: Vec<_> = values.clone().map(|v| parameter.number(v)).collect();
        let by_label = parameter.value_labelled(&other.text());
        let results = match by_label.and_then(|value| numbers[value]) {
            Some(number) => vec![(number, self.builder.constant(true))],
            None => self.numbers(range.kind, other)?,
        };
        if let ("==" | "!=", [(number, _)]) = (operator, &results[..])
            && !range.contains(*number)
            && !numbers.contains(&Some(*number))
        {
            return Err(other.mistake(self.names.no_such_value(index, &other.text())));
        }
        self.names.spend(numbers.len() * 4);
        self.spend(numbers.len() * (results.len().max(1) - 1), 2, other)?;
        let mut ways = Vec::new();
        for (number, when) in results {
            self.named_numbers.push((index, number));
            let holds = |&value: &usize| {
                let order = numbers[value].cmp(&Some(number));
                satisfies(if flipped { order.reverse() } else { order }, operator)
            };
            let allowed = values.clone().filter(holds).collect();
            let allowed = self.builder.one_of(index, allowed);
            ways.push(self.builder.all([allowed, when]));
        }
        Ok(Some(self.builder.any(ways)))
    }

    /// Refuses a comparison that is true of only some of the numbers that a value stands for.
    pub(super) fn check_boundaries(&self, expression: &Expression) -> Result<(), Mistake> {
        for &(index, number) in &self.named_numbers {
            let parameter = &self.names.parameters[index];
            let Some(range) = parameter.range() else {
                continue;
            };
            for number in [number, number.saturating_add(1)] {
                let text = range.kind.write(number);
                if range.contains(number) && parameter.values.iter().all(|v| v.source != text) {
                    return Err(expression.mistake(format!(
                        "{text} is not among the boundary values of `{}`: give \
                         `Parameter::ranged` what `language::named_numbers` finds",
                        parameter.name
                    )));
                }
            }
        }
        Ok(())
    }

    /// The numbers that `expression` can be, each with the condition under which it is.
    pub(super) fn numbers(
        &mut self,
        kind: Kind,
        expression: &Expression,
    ) -> Result<Vec<(Number, NodeId)>, Mistake> {
        if let Shape::Brackets(inner) = &expression.shape {
            return self.numbers(kind, inner);
        }
        // The upper half of `u128` is past what a literal holds.
        let text = expression.text();
        let digits = text.trim_end_matches("u128").replace('_', "");
        let exact = match (kind, &text[..]) {
            (Kind::U128, "u128::MAX") => Some(Number::MAX),
            _ if digits.starts_with(|c: char| c.is_ascii_digit()) => kind.read(&digits),
            _ => None,
        };
        if let Some(number) = exact {
            return Ok(vec![(number, self.builder.constant(true))]);
        }
        if let Shape::Prefix("-", inner) = &expression.shape
            && kind.is_float()
        {
            let negated = |(number, when): (Number, _)| (-number, when);
            return Ok(self
                .numbers(kind, inner)?
                .into_iter()
                .map(negated)
                .collect());
        }
        let mut numbers = Vec::new();
        for (literal, when) in self.term(expression)?.iter() {
            let number = match *literal {
                Literal::Integer(integer) => kind.of_integer(integer),
                Literal::Float(float) => kind.of_float(float),
                _ => None,
            };
            let mistake =
                || expression.mistake(format!("`{text}` is no number of the range's type"));
            numbers.push((number.ok_or_else(mistake)?, *when));
        }
        Ok(numbers)
    }
}

/// A constant such as `u8::MAX`.
pub(super) fn limit(text: &str) -> Option<Literal> {
    let (ty, name) = text.split_once("::")?;
    let all = Range::of_type(ty)?;
    let number = match name {
        "MIN" => all.low,
        "MAX" => all.high,
        _ => return None,
    };
    Some(match all.kind {
        Kind::Integer => Literal::Integer(number),
        Kind::U128 => Literal::Integer(all.kind.cell(number).try_into().ok()?),
        _ => Literal::Float(all.kind.float(number)),
    })
}
