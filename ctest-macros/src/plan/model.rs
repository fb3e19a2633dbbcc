//! The parameters and values that one configuration has, as a model.

use ctest_core::{Cell, Model, ModelError, Parameter, ParameterFault};
use proc_macro2::Span;
use syn::Error;

use super::{Configuration, Planned, domains, labels};
use crate::parse::{Domain, Function, Source, Value};

/// The inputs, their model without constraints, and the values that `#[cfg]` takes out of it.
pub(super) fn build<'a>(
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
