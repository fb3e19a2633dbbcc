//! The parameters that stand for a range or a sequence.

use std::collections::{HashMap, HashSet};

use ctest_core::range::{self, Number};
use ctest_core::{Model, Parameter, language};
use syn::LitStr;

use super::Planned;
use crate::parse::{self, Domain, Input, Options};
use crate::tokens;

/// The label of an empty place in a sequence.
const NO_CALL: &str = "none";

/// What `listed`, which has the values as they were written, becomes in the model. A range's
/// boundary values go after those. `named` are the numbers that the options compare it with.
pub(super) fn parameters(
    input: &Input,
    mut listed: Parameter,
    named: &[(usize, Number)],
    index: usize,
) -> syn::Result<Vec<Parameter>> {
    Ok(match input.domain {
        Domain::Listed => vec![listed],
        Domain::Range { range, all, .. } => {
            let mut own = Vec::new();
            let mut by_text = HashMap::new();
            for (index, value) in input.values().iter().enumerate().rev() {
                by_text.insert(&value.text[..], index);
            }
            for value in &mut listed.values {
                let written = &input.values()[by_text[&value.source[..]]];
                own.push(parse::number(all, &written.tokens, 0)?);
                value.source = range.kind.write(own[own.len() - 1]);
                if written.name.is_none() {
                    value.label = value.source.clone();
                }
            }
            own.extend(named.iter().filter(|n| n.0 == index).map(|n| n.1));
            let mut parameter = Parameter::ranged(listed.name, range, &own);
            let sources: HashSet<_> = listed.values.iter().map(|value| &value.source).collect();
            (parameter.values).retain(|value| !sources.contains(&value.source));
            parameter.values.splice(..0, listed.values);
            vec![parameter]
        }
        Domain::Sequence { len, .. } => {
            listed.values.insert(0, NO_CALL.into());
            let at = |place| Parameter {
                name: format!("{}_{}", listed.name, place + 1),
                values: listed.values.clone(),
                domain: range::Domain::Call(place),
            };
            (0..len).map(at).collect()
        }
    })
}

/// The numbers that the options name for each parameter with a range.
pub(super) fn named_numbers(model: &Model, options: &Options) -> Vec<(usize, Number)> {
    if model.parameters().iter().all(|p| p.range().is_none()) {
        return Vec::new();
    }
    let known = options.known_failures.iter().map(|known| &known.when);
    let invalid = options.invalid_when.iter().map(|(_, when)| when);
    let conditions = options.constraints.iter().chain(known).chain(invalid);
    let conditions = conditions.map(LitStr::value);
    let cells = options.includes.iter().flat_map(|include| &include.cells);
    let cells = cells.map(|(name, value)| format!("{name} == {}", tokens::print(value.clone())));
    let texts = conditions.chain(cells);
    texts
        .flat_map(|text| language::named_numbers(model, &text))
        .collect()
}

/// The constraints that keep the empty places of each sequence at its end.
pub(super) fn sequence_constraints(inputs: &[Planned]) -> Vec<LitStr> {
    let mut constraints = Vec::new();
    for Planned { input, .. } in inputs {
        if let Domain::Sequence { len, .. } = input.domain {
            let empty = |place| format!("{}_{place} == {NO_CALL}", input.name);
            let rule = |place| format!("{} => {}", empty(place), empty(place + 1));
            constraints.extend((1..len).map(|place| LitStr::new(&rule(place), input.span)));
        }
    }
    constraints
}
