//! From what was written to the rows of the test, for one set of `#[cfg]` outcomes.

mod check;
mod configuration;
mod domains;
mod invalid;
mod labels;
mod rows_file;

use ctest_core::design::{Design, KnownFailure};
use ctest_core::generate::{self, GenerateError};
use ctest_core::protocol::Description;
use ctest_core::{
    Cell, Constraint, Group, Model, ModelError, Parameter, ParameterFault, PartialRow, language,
};
use proc_macro2::{Span, TokenStream};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, LitStr};

use crate::errors::Errors;
use crate::parse::{Domain, Function, Input, Options, Source, Value};
use crate::{limits, tokens};
pub(crate) use configuration::Configuration;

pub(crate) struct Plan<'a> {
    pub(crate) description: Description,
    /// The inputs that this configuration has.
    pub(crate) inputs: Vec<Planned<'a>>,
    /// Items that make cargo rebuild when the `rows` file changes.
    pub(crate) tracking: TokenStream,
}

pub(crate) struct Planned<'a> {
    pub(crate) input: &'a Input,
    /// Its place in the model, if it is a parameter of it.
    pub(crate) parameter: Option<usize>,
    /// The values that this configuration has. A parameter's come first in the model.
    pub(crate) values: Vec<&'a Value>,
}

pub(crate) fn plan<'a>(
    function: &'a Function,
    options: &Options,
    configuration: &Configuration,
) -> syn::Result<Plan<'a>> {
    let name = &function.signature.ident;
    let mut unconstrained = model(function, configuration, &[])?;
    let named = domains::named_numbers(&unconstrained.1, options);
    if !named.is_empty() {
        unconstrained = model(function, configuration, &named)?;
    }
    let (inputs, mut model, absent) = unconstrained;
    let errors = &mut Errors::default();
    let mut constraint_spans = Vec::new();
    let trailing = domains::sequence_constraints(&inputs);
    for text in options.constraints.iter().chain(&trailing) {
        for constraint in constraints(&model, text, errors) {
            model
                .add_constraint(constraint)
                .map_err(|error| Error::new(text.span(), error))?;
            constraint_spans.push(text.span());
        }
    }
    let design = Design {
        options: generator_options(&model, options, errors),
        known_failures: known_failures(&model, options, errors),
        invalid: invalid::read(&model, &inputs, options, errors),
        model,
        absent,
    };
    let is_absent = |input: &&Input| !configuration.has(&input.conditions);
    let absent_inputs: Vec<_> = function.inputs.iter().filter(is_absent).collect();
    errors
        .stop_if_any()
        .map_err(|error| explain_absence(error, &absent_inputs))?;
    let design_is_whole = absent_inputs.is_empty() && design.absent.is_empty();
    check::design(&design, options, &constraint_spans)?;
    invalid::check(&design, &inputs, options)?;

    let (stored, tracking) = match &options.rows {
        Some(path) => rows_file::read(path, &design.model)?,
        None => Default::default(),
    };
    let points = design.points(&stored).map_err(|error| {
        let span = match (&error, options.t) {
            (GenerateError::TooFewCases { .. } | GenerateError::TooManyCases { .. }, _) => {
                options.cases.map_or(name.span(), |(_, span)| span)
            }
            (GenerateError::TooHard, _) | (_, None) => name.span(),
            (_, Some((_, span))) => span,
        };
        Error::new(span, error)
    })?;
    let (rows, mut drawn): (_, Vec<_>) = points.into_iter().map(|p| (p.row, p.drawn)).unzip();
    if drawn.iter().all(Vec::is_empty) {
        drawn.clear();
    }
    let attributes = &function.attributes;
    let description = Description {
        name: name.unraw().to_string(),
        design,
        rows,
        drawn,
        rows_file: options.rows.as_ref().map(LitStr::value),
        ignored: attributes.ignore.is_some(),
        should_panic: attributes.should_panic.is_some(),
        partial: !design_is_whole,
        serial: options.serial || attributes.serial,
        follow_ups: options.follow_ups.unwrap_or(true),
    };
    Ok(Plan {
        description,
        inputs,
        tracking,
    })
}

/// Adds to `error` why a parameter that it misses is not there.
fn explain_absence(mut error: Error, absent: &[&Input]) -> Error {
    let messages: String = (&error).into_iter().map(|part| part.to_string()).collect();
    for Input { name, span, .. } in absent {
        if messages.contains(&format!("no parameter `{name}`")) {
            let message = format!(
                "`#[cfg]` leaves `{name}` out of this build, so no option can name it: \
                 keep the parameter, and put the `#[cfg]` on its values"
            );
            error.combine(Error::new(*span, message));
        }
    }
    error
}

/// The inputs, their model without constraints, and the values that `#[cfg]` takes out of it.
fn model<'a>(
    function: &'a Function,
    configuration: &Configuration,
    named: &[(usize, ctest_core::range::Number)],
) -> syn::Result<(Vec<Planned<'a>>, Model, Vec<Cell>)> {
    let (mut inputs, mut parameters, mut absent) = (Vec::new(), Vec::new(), Vec::new());
    for input in function
        .inputs
        .iter()
        .filter(|i| configuration.has(&i.conditions))
    {
        let labelled = input.values().iter().zip(labels::of(input.values()));
        let (present, missing): (Vec<_>, Vec<_>) =
            labelled.partition(|(value, _)| configuration.has(&value.conditions));
        let is_parameter = matches!(input.source, Source::Values { .. });
        inputs.push(Planned {
            input,
            parameter: is_parameter.then_some(parameters.len()),
            values: present.iter().map(|&(value, _)| value).collect(),
        });
        if !is_parameter {
            continue;
        }
        let convert = |(value, label): (&Value, String)| ctest_core::Value {
            label,
            source: value.text.clone(),
        };
        let mut parameter = Parameter::new(&input.name, present.into_iter().map(convert));
        let present = parameter.values.len();
        for value in missing.into_iter().map(convert) {
            let has_values = present > 0 || matches!(input.domain, Domain::Range { .. });
            if has_values && parameter.value_labelled(&value.label).is_none() {
                parameter.values.push(value);
            }
        }
        let no_call = usize::from(matches!(input.domain, Domain::Sequence { .. }));
        let missing = present + no_call..parameter.values.len() + no_call;
        for made in domains::parameters(input, parameter, named, parameters.len())? {
            let parameter = parameters.len();
            absent.extend(missing.clone().map(|value| Cell { parameter, value }));
            parameters.push(made);
        }
    }
    match Model::new(parameters) {
        Ok(model) => Ok((inputs, model, absent)),
        Err(error) => Err(place(&error, &inputs, function.signature.ident.span())),
    }
}

fn place(error: &ModelError, inputs: &[Planned], function: Span) -> Error {
    let advised = |advice| format!("{error}: {advice}");
    let ModelError::Parameter { index, fault, .. } = error else {
        return match error {
            ModelError::NoParameters => Error::new(
                function,
                advised(
                    "add one with `#[values(..)]`. If an attribute above `#[combinatorial]` took them away, move it below",
                ),
            ),
            _ => Error::new(function, advised("split the test")),
        };
    };
    let planned = inputs
        .iter()
        .find(|planned| planned.parameter == Some(*index));
    match (planned, fault) {
        (Some(planned), ParameterFault::DuplicateLabel { value, .. }) => {
            let message = advised("remove one, or name it as in `other = ..`");
            match planned.input.domain {
                Domain::Listed => Error::new_spanned(&planned.values[*value].tokens, message),
                _ => Error::new(planned.input.span, message),
            }
        }
        _ => Error::new(
            planned.map_or(function, |planned| planned.input.span),
            error,
        ),
    }
}

fn constraints(model: &Model, text: &LitStr, errors: &mut Errors) -> Vec<Constraint> {
    language::parse(model, &text.value()).unwrap_or_else(|error| {
        for mistake in &error.mistakes {
            errors.add(text.span(), mistake.render(&error.source));
        }
        Vec::new()
    })
}

/// The one condition that the key `key` is given.
fn condition(model: &Model, text: &LitStr, key: &str, errors: &mut Errors) -> Option<Constraint> {
    let mut conditions = constraints(model, text, errors);
    if conditions.len() > 1 || text.value().trim_matches([' ', ';']).is_empty() {
        let message = format!("`{key}` takes one condition: join its parts with `&&`");
        errors.add(text.span(), message);
    }
    conditions.pop()
}

fn known_failures(model: &Model, options: &Options, errors: &mut Errors) -> Vec<KnownFailure> {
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

fn generator_options(model: &Model, options: &Options, errors: &mut Errors) -> generate::Options {
    let t = options.t.map_or(2, |(t, _)| t);
    let mut result = generate::Options::new(t);
    result.strategy = options.strategy.unwrap_or_default();
    result.effort = options.effort.unwrap_or_default();
    result.cases = options.cases.map(|(cases, _)| cases);
    result.exclusion = options.exclusion.unwrap_or_default();
    result.seed = options.seed.unwrap_or_default();
    (result.max_rows, result.max_tuples) = (limits::CASES, limits::TUPLES);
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
