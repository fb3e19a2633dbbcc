//! From what was written to the rows of the test, for one set of `#[cfg]` outcomes.

mod check;
mod configuration;
mod domains;
mod invalid;
mod labels;
mod model;
mod options;
mod rows_file;

use ctest_core::design::Design;
use ctest_core::generate::GenerateError;
use ctest_core::protocol::Description;
use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::{Error, LitStr};

use crate::errors::Errors;
use crate::limits;
use crate::parse::{Function, Input, Options, Value};
pub(crate) use configuration::Configuration;

pub(crate) struct Plan<'a> {
    pub(crate) configuration: &'a Configuration<'a>,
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

impl<'a> Plan<'a> {
    /// All but the rows.
    pub(crate) fn new(
        function: &'a Function,
        options: &Options,
        configuration: &'a Configuration<'a>,
    ) -> syn::Result<Self> {
        let name = &function.signature.ident;
        let mut unconstrained = model::build(function, configuration, &[])?;
        let named = domains::named_numbers(&unconstrained.1, options);
        if !named.is_empty() {
            unconstrained = model::build(function, configuration, &named)?;
        }
        let (inputs, mut model, absent) = unconstrained;
        let errors = &mut Errors::default();
        let mut constraint_spans = Vec::new();
        let trailing = domains::sequence_constraints(&inputs);
        for text in options.constraints.iter().chain(&trailing) {
            for constraint in options::constraints(&model, text, errors) {
                model
                    .add_constraint(constraint)
                    .map_err(|error| Error::new(text.span(), error))?;
                constraint_spans.push(text.span());
            }
        }
        let design = Design {
            options: options::generator_options(&model, options, errors),
            known_failures: options::known_failures(&model, options, errors),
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

        let attributes = &function.attributes;
        let description = Description {
            name: name.unraw().to_string(),
            design,
            rows: Vec::new(),
            drawn: Vec::new(),
            rows_file: options.rows.as_ref().map(LitStr::value),
            ignored: attributes.ignore.is_some(),
            should_panic: attributes.should_panic.is_some(),
            partial: !design_is_whole,
            serial: options.serial || attributes.serial,
            follow_ups: options.follow_ups.unwrap_or(true),
        };
        Ok(Self {
            configuration,
            description,
            inputs,
            tracking: TokenStream::new(),
        })
    }

    pub(crate) fn find_rows(&mut self, function: &Function, options: &Options) -> syn::Result<()> {
        let (name, design) = (function.signature.ident.span(), &self.description.design);
        let mut stored = Vec::new();
        if let Some(path) = &options.rows {
            (stored, self.tracking) = rows_file::read(path, &design.model)?;
        }
        let points = design.points(&stored).map_err(|error| {
            let span = match (&error, &options.rows) {
                (GenerateError::TooFewCases { .. } | GenerateError::TooManyCases { .. }, _) => {
                    options.cases.map(|(_, span)| span)
                }
                (GenerateError::TooHard, _) => None,
                (GenerateError::TooManyRows { limit, .. }, Some(path)) if stored.len() > *limit => {
                    return Error::new(
                        path.span(),
                        format!("the file has more than the limit of {limit} rows: remove some"),
                    );
                }
                _ => options.t.map(|(_, span)| span),
            };
            let (count, limit) = (design.model.parameters().len(), design.options.max_rows);
            let is_about_rows = matches!(
                error,
                GenerateError::TooManyRows { .. } | GenerateError::TooManyCases { .. }
            );
            let note = match is_about_rows && limit < limits::CASES {
                true => format!(" (cases times {count} parameters may be {})", limits::CELLS),
                false => String::new(),
            };
            Error::new(span.unwrap_or(name), format!("{error}{note}"))
        })?;
        let Description { rows, drawn, .. } = &mut self.description;
        (*rows, *drawn) = points.into_iter().map(|p| (p.row, p.drawn)).unzip();
        if drawn.iter().all(Vec::is_empty) {
            drawn.clear();
        }
        Ok(())
    }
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
