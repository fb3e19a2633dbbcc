//! Refuses constraints that rule out something which the test asks for.

use ctest_core::design::Design;
use ctest_core::range::Domain;
use ctest_core::sat::{self, Checker, TooHard};
use ctest_core::{Cell, Model};
use proc_macro2::Span;
use syn::Error;

use crate::errors::{Errors, listed};
use crate::parse::Options;

/// Unreachable values to explain. More would bury the first.
pub(super) const EXPLAINED: usize = 5;

/// `spans` holds the span of each constraint's string.
pub(super) fn design(design: &Design, options: &Options, spans: &[Span]) -> syn::Result<()> {
    let mut errors = Errors::default();
    if let Err(error) = find(design, options, spans, &mut errors) {
        errors.add(
            spans.first().copied().unwrap_or_else(Span::call_site),
            error,
        );
    }
    errors.stop_if_any()
}

fn find(
    design: &Design,
    options: &Options,
    spans: &[Span],
    errors: &mut Errors,
) -> Result<(), TooHard> {
    let model = &design.model;
    let mut checker = Checker::within(model, design.options.max_steps);
    let unreachable = checker.unreachable_values()?;
    if !unreachable.is_empty()
        && let Some(conflict) = sat::smallest_conflict(model, &[])?
    {
        let problem = match conflict.len() {
            1 => "no row can obey this constraint",
            _ => "these constraints contradict each other",
        };
        errors.add(
            spans[conflict[0]],
            listed(problem, &texts(model, &conflict)),
        );
        return Ok(());
    }
    for &cell in unreachable
        .iter()
        .filter(|cell| !design.absent.contains(cell))
        // Nobody asked for that boundary value, or for that call at that very place.
        .filter(|cell| model.parameters()[cell.parameter].domain == Domain::Listed)
        .take(EXPLAINED)
    {
        let conflict = sat::smallest_conflict(model, &[cell])?.unwrap_or_default();
        let message = format!(
            "`{}` can never be tested: remove the value, or loosen what rules it out",
            model.spell([cell]),
        );
        errors.add(
            spans[conflict[0]],
            listed(&message, &texts(model, &conflict)),
        );
    }
    for (row, include) in design.options.given.iter().zip(&options.includes) {
        let cells = Cell::of_partial_row(row);
        if !checker.allows(&cells)? {
            let conflict = sat::smallest_conflict(model, &cells)?.unwrap_or_default();
            let message =
                "no valid row has these values: change them, or loosen what rules them out";
            errors.add(include.span, listed(message, &texts(model, &conflict)));
        }
    }
    for (known, written) in design.known_failures.iter().zip(&options.known_failures) {
        let mut failing = model.clone();
        let added = failing.add_constraint(known.when.clone());
        errors.keep(added.map_err(|error| Error::new(written.when.span(), error)));
        if let Some(conflict) = sat::smallest_conflict(&failing, &[])? {
            let message = "no valid row is this known failure: remove it, or change one of";
            errors.add(
                written.when.span(),
                listed(message, &texts(&failing, &conflict)),
            );
        }
    }
    Ok(())
}

fn texts(model: &Model, constraints: &[usize]) -> Vec<String> {
    let text = |&index: &usize| model.constraints()[index].text.clone();
    constraints.iter().map(text).collect()
}
