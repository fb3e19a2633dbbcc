//! The options that name parameters and values, read against the model.

use ctest_core::design::KnownFailure;
use ctest_core::{Constraint, Group, Model, PartialRow, generate, language};
use syn::spanned::Spanned;
use syn::{Error, LitStr};

use crate::errors::Errors;
use crate::parse::Options;
use crate::{limits, tokens};

pub(super) fn constraints(model: &Model, text: &LitStr, errors: &mut Errors) -> Vec<Constraint> {
    language::parse(model, &text.value()).unwrap_or_else(|error| {
        for mistake in &error.mistakes {
            errors.add(text.span(), mistake.render(&error.source));
        }
        Vec::new()
    })
}

/// The one condition that the key `key` is given.
pub(super) fn condition(
    model: &Model,
    text: &LitStr,
    key: &str,
    errors: &mut Errors,
) -> Option<Constraint> {
    let mut conditions = constraints(model, text, errors);
    if conditions.len() > 1 || text.value().trim_matches([' ', ';']).is_empty() {
        let message = format!("`{key}` takes one condition: join its parts with `&&`");
        errors.add(text.span(), message);
    }
    conditions.pop()
}

pub(super) fn known_failures(
    model: &Model,
    options: &Options,
    errors: &mut Errors,
) -> Vec<KnownFailure> {
    let mut known_failures = Vec::new();
    for known in &options.known_failures {
        let when = condition(model, &known.when, "when", errors);
        known_failures.extend(when.map(|when| KnownFailure {
            when,
            reason: known.reason.clone(),
        }));
    }
    known_failures
}

pub(super) fn generator_options(
    model: &Model,
    options: &Options,
    errors: &mut Errors,
) -> generate::Options {
    let t = options.t.map_or(2, |(t, _)| t);
    let mut result = generate::Options::new(t);
    result.strategy = options.strategy.unwrap_or_default();
    result.effort = options.effort.unwrap_or_default();
    result.cases = options.cases.map(|(cases, _)| cases);
    result.exclusion = options.exclusion.unwrap_or_default();
    result.seed = options.seed.unwrap_or_default();
    result.max_rows = limits::CASES.min(limits::CELLS / model.parameters().len());
    result.max_tuples = limits::TUPLES;
    result.max_steps = limits::STEPS;
    let parameter = |name: &syn::Ident| {
        language::parameter(model, &name.to_string()).map_err(|e| Error::new(name.span(), e))
    };
    for group in &options.groups {
        let (t, count) = (group.t, group.parameters.len());
        if t == 0 || t > count {
            errors.add(
                group.span,
                format!("the strength of {count} parameters can't be {t}"),
            );
        }
        let parameters = group
            .parameters
            .iter()
            .filter_map(|name| errors.keep(parameter(name)));
        let parameters = parameters.collect();
        result.strength.groups.push(Group { t, parameters });
    }
    for include in &options.includes {
        let mut row: PartialRow = vec![None; model.parameters().len()];
        for (name, value) in &include.cells {
            let Some(index) = errors.keep(parameter(name)) else {
                continue;
            };
            match language::value(model, index, &tokens::print(value.clone())) {
                Ok(_) if row[index].is_some() => {
                    errors.add(
                        name.span(),
                        "a row has one value of each parameter: use two `include`s",
                    );
                }
                Ok(found) => row[index] = Some(found),
                Err(message) => errors.add(value.span(), message),
            }
        }
        result.given.push(row);
    }
    result
}
