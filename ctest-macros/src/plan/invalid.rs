//! The rules that make rows invalid, and the refusal of those that can't be tested alone.

use ctest_core::design::{Design, Invalid, Rule};
use ctest_core::range::Domain;
use ctest_core::sat::{Checker, TooHard};
use ctest_core::{Cell, Model};
use proc_macro2::Span;
use syn::ext::IdentExt;

use super::Planned;
use super::check::EXPLAINED;
use crate::errors::{Errors, listed};
use crate::parse::{Options, Source};

/// The invalid values in the order of the model, then the conditions.
pub(super) fn read(
    model: &Model,
    inputs: &[Planned],
    options: &Options,
    errors: &mut Errors,
) -> Invalid {
    let mut rules = Vec::new();
    for planned in inputs {
        for (value, written) in planned.values.iter().enumerate() {
            if let (true, Some(parameter)) = (written.invalid, planned.parameter) {
                rules.push(Rule::value(model, Cell { parameter, value }));
            }
        }
    }
    for (ident, text) in &options.invalid_when {
        let name = ident.unraw().to_string();
        if rules.iter().any(|rule| rule.name == name) {
            let message = format!(
                "`#[violated]` already gives `{name}` for something else: choose another name"
            );
            errors.add(ident.span(), message);
        }
        let when = super::options::condition(model, text, &name, errors);
        rules.extend(when.map(|when| Rule::condition(name, when)));
    }
    // Those under `#[cfg]` count here, or a test would fail to build on some platforms.
    let mut values = inputs.iter().flat_map(|planned| planned.input.values());
    if options.invalid_when.is_empty() && !values.any(|value| value.invalid) {
        let violated = inputs
            .iter()
            .filter(|p| matches!(p.input.source, Source::Violated));
        for span in violated.map(|p| p.input.span).chain(options.invalid_once) {
            let message = "nothing in this test is invalid: add `#[invalid(..)]` or `invalid_when(..)`, or remove this";
            errors.add(span, message);
        }
    }
    let once = options.invalid_once.is_some();
    Invalid { rules, once }
}

/// Refuses rules that keep something out of every row. The constraints alone are known not to.
pub(super) fn check(design: &Design, inputs: &[Planned], options: &Options) -> syn::Result<()> {
    let mut errors = Errors::default();
    if !design.invalid.rules.is_empty()
        && let Err(error) = find(design, inputs, options, &mut errors)
    {
        errors.add(Span::call_site(), error);
    }
    errors.stop_if_any()
}

fn find(
    design: &Design,
    inputs: &[Planned],
    options: &Options,
    errors: &mut Errors,
) -> Result<(), TooHard> {
    let (model, invalid) = (&design.model, &design.invalid);
    if let Some(conflict) = invalid.conflict(model, None, &[])? {
        let message = "no row is valid: loosen one of";
        errors.add(Span::call_site(), listed(message, &conflict));
        return Ok(());
    }
    let never_alone = |rule: &Rule, conflict: &[String]| match conflict {
        [] => format!("no row has the {}: remove or change it", rule.describe()),
        _ => {
            let what = rule.describe();
            let message = format!(
                "the {what} can never appear alone: remove it, or loosen what rules it out"
            );
            listed(&message, conflict)
        }
    };
    let conditions = invalid.rules.iter().filter(|rule| rule.value.is_none());
    for (rule, (_, text)) in conditions.zip(&options.invalid_when) {
        if let Some(conflict) = invalid.conflict(model, Some(rule), &[])? {
            errors.add(text.span(), never_alone(rule, &conflict));
        }
    }
    let allowed = invalid.at_most_one(model);
    let mut checker = Checker::within(&allowed, design.options.max_steps);
    let mut unreachable = checker.unreachable_values()?;
    unreachable.retain(|cell| !design.absent.contains(cell));
    unreachable.retain(|&cell| {
        model.parameters()[cell.parameter].domain == Domain::Listed
            || invalid.rules.iter().any(|rule| rule.value == Some(cell))
    });
    for &cell in unreachable.iter().take(EXPLAINED) {
        let rule = invalid.rules.iter().find(|rule| rule.value == Some(cell));
        let conflict = invalid.conflict(model, rule, &[cell])?.unwrap_or_default();
        let message = match rule {
            Some(rule) => never_alone(rule, &conflict),
            None => {
                let value = model.spell([cell]);
                let message = format!(
                    "`{value}` can never be tested: remove it, or loosen what keeps it out of valid rows"
                );
                listed(&message, &conflict)
            }
        };
        let mut owners = inputs
            .iter()
            .filter(|p| p.parameter == Some(cell.parameter));
        let value = owners
            .next()
            .and_then(|planned| planned.values.get(cell.value));
        errors.add(value.map_or_else(Span::call_site, |v| v.span()), message);
    }
    let twice = "no case can be this, since a case holds at most one invalid value or combination";
    for (row, include) in design.options.given.iter().zip(&options.includes) {
        if !checker.allows(&Cell::of_partial_row(row))? {
            errors.add(include.span, twice);
        }
    }
    for (known, written) in design.known_failures.iter().zip(&options.known_failures) {
        let mut failing = allowed.clone();
        if failing.add_constraint(known.when.clone()).is_ok()
            && !Checker::within(&failing, design.options.max_steps).allows(&[])?
        {
            errors.add(written.when.span(), twice);
        }
    }
    Ok(())
}
