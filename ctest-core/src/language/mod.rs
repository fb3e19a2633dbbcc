//! The constraint language: Rust expressions over parameters, plus `a => b` and `x in [..]`.
//!
//! ```
//! use ctest_core::{Model, Parameter};
//!
//! let mut model = Model::new(vec![
//!     Parameter::new("capacity", ["2", "8192"]),
//!     Parameter::new("strict", ["false", "true"]),
//! ])?;
//! model.constrain("strict => capacity >= 8")?;
//! assert!(model.allows(&[1, 1]) && !model.allows(&[0, 1]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod lex;
mod literal;
mod lower;
mod names;
mod parse;
mod ranges;
mod term;

use std::fmt;
use std::ops::Range;

use crate::range::{Kind, Number};
use crate::{Constraint, Model, ModelError, limits};
use lower::Lowering;
use names::Names;

/// The mistakes after which reading stops.
const MISTAKES: usize = 100;

/// Reads constraints on the parameters of `model`, separated by `;`, without adding them to it.
pub fn parse(model: &Model, source: &str) -> Result<Vec<Constraint>, Mistakes> {
    let fail = |mistakes| Mistakes {
        source: source.to_owned(),
        mistakes,
    };
    let tokens = lex::tokens(source, model.parameters()).map_err(|mistake| fail(vec![mistake]))?;
    let names = Names::new(model.parameters());
    let mut constraints = Vec::new();
    let mut mistakes = Vec::new();
    let room = limits::CONSTRAINTS.saturating_sub(model.constraints().len());
    if let Some([first, ..]) = parse::statements(&tokens).nth(room) {
        let message = ModelError::TooManyConstraints.to_string();
        return Err(fail(vec![Mistake::new(first.place(), message)]));
    }
    for statement in parse::statements(&tokens) {
        let compile = || {
            let expression = parse::expression(statement)?;
            Ok(Constraint {
                text: source[expression.place()].to_owned(),
                condition: lower::condition(&names, &expression)?,
            })
        };
        match compile() {
            Ok(constraint) => constraints.push(constraint),
            Err(mistake) => {
                mistakes.push(mistake);
                if mistakes.len() == MISTAKES || names.is_spent() {
                    break;
                }
            }
        }
    }
    if mistakes.is_empty() {
        Ok(constraints)
    } else {
        Err(fail(mistakes))
    }
}

/// The index of the parameter with this name. The error lists the real names.
pub fn parameter(model: &Model, name: &str) -> Result<usize, String> {
    let names = Names::new(model.parameters());
    names
        .parameter(name)
        .ok_or_else(|| names.no_such_parameter(name))
}

/// The index of the value that `text` names, as it would in a constraint. The error lists the
/// real labels.
///
/// # Panics
/// If the model lacks the parameter.
pub fn value(model: &Model, parameter: usize, text: &str) -> Result<usize, String> {
    let names = Names::new(model.parameters());
    let own = &model.parameters()[parameter];
    if let Some(number) = own.range().and_then(|range| number(range.kind, text)) {
        let found = (0..own.values.len()).find(|&value| own.number(value) == Some(number));
        return found.ok_or_else(|| names.no_such_value(parameter, text));
    }
    let found = names.values(parameter, &lex::value_tokens(text).unwrap_or_default());
    found
        .first()
        .copied()
        .ok_or_else(|| names.no_such_value(parameter, text))
}

/// The number that a constant such as `-1.5`, `u8::MAX` or `1 << 20` is.
pub fn number(kind: Kind, text: &str) -> Option<Number> {
    let tokens = lex::tokens(text, &[]).ok().filter(|all| !all.is_empty())?;
    let expression = parse::expression(&tokens).ok()?;
    let numbers = Lowering::new(&Names::new(&[])).numbers(kind, &expression);
    Some(numbers.ok()?.first()?.0)
}

/// The numbers that constraints compare each parameter with a range with. They must be among its
/// [boundary values](crate::Parameter::ranged) before the constraints are added.
pub fn named_numbers(model: &Model, source: &str) -> Vec<(usize, Number)> {
    let tokens = lex::tokens(source, model.parameters()).unwrap_or_default();
    let names = Names::new(model.parameters());
    let mut numbers = Vec::new();
    for expression in parse::statements(&tokens).flat_map(parse::expression) {
        let mut lowering = Lowering::new(&names);
        // `parse` reports the mistakes.
        let _ = lowering.truth(&expression);
        numbers.append(&mut lowering.named_numbers);
    }
    numbers
}

impl Model {
    /// Adds constraints written in the [constraint language](crate::language): all, or on a
    /// mistake none.
    pub fn constrain(&mut self, source: &str) -> Result<(), Mistakes> {
        let mut constraints = parse(self, source)?;
        self.constraints.append(&mut constraints);
        Ok(())
    }
}

/// One thing that is wrong in the text of some constraints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// The bytes at fault.
    pub place: Range<usize>,
    /// What is wrong, and what to write.
    pub message: String,
}

impl Mistake {
    fn new(place: Range<usize>, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { place, message }
    }

    /// The message, then the part of `source` around the place, with carets under it.
    ///
    /// # Panics
    /// If the place is not in `source`.
    pub fn render(&self, source: &str) -> String {
        const CONTEXT: usize = 40;
        let first_line = |text: &str| -> String {
            let line = text.lines().next().unwrap_or_default();
            line.chars().take(CONTEXT).collect()
        };
        let before = source[..self.place.start].chars().rev();
        let before: Vec<char> = before.take_while(|&c| c != '\n').take(CONTEXT).collect();
        let before: String = before.iter().rev().collect();
        let before = before.trim_start();
        let at = first_line(&source[self.place.clone()]);
        let after = first_line(&source[self.place.start + at.len()..]);
        format!(
            "{}\n  | {}\n  | {}{}",
            self.message,
            format!("{before}{at}{after}").replace('\t', " "),
            " ".repeat(before.chars().count()),
            "^".repeat(at.chars().count().max(1)),
        )
    }
}

/// Everything that is wrong in the text of some constraints: at most one mistake for each, and
/// 100 in all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistakes {
    /// The whole text.
    pub source: String,
    /// At least one, in the order of the text.
    pub mistakes: Vec<Mistake>,
}

impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered: Vec<_> = self
            .mistakes
            .iter()
            .map(|m| m.render(&self.source))
            .collect();
        f.write_str(&rendered.join("\n"))
    }
}

impl std::error::Error for Mistakes {}
