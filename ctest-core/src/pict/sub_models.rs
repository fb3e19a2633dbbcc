//! The lines that define sub-models: `{ name, name } @ order`.

use super::key::Number;
use super::parameters::Definitions;
use super::source::Source;
use super::{Diagnostic, Place};
use crate::excerpt::quoted;

#[derive(Clone, Debug)]
pub(super) struct SubModel {
    pub place: Place,
    /// In ascending order.
    pub parameters: Vec<usize>,
    pub order: Option<usize>,
}

pub(super) fn starts_in(line: &str) -> bool {
    line.trim_start().starts_with('{') && line.contains('}')
}

/// The sub-model on `line`, unless it names an unknown parameter.
pub(super) fn read(
    line: &str,
    definitions: &Definitions,
    source: &mut Source,
) -> Result<Option<SubModel>, Diagnostic> {
    let line = line.trim();
    let Some(inside) = line.strip_prefix('{') else {
        let message = format!(
            "expected a sub-model or a constraint, found {}; parameters come before both",
            quoted(line)
        );
        return Err(source.error(line, message));
    };
    let Some((list, tail)) = inside.split_once('}') else {
        return Err(source.error(line, "this sub-model has no closing `}` on its line"));
    };
    if list.trim().is_empty() {
        return Err(source.error(line, "a sub-model needs at least one parameter"));
    }
    let tail = tail.trim();
    let order = read_order(tail, source)?;

    let syntax = source.syntax;
    let split_at = |separator: char| -> Result<Vec<usize>, &str> {
        let names = list.trim().split(separator).map(str::trim);
        let found = names.map(|name| definitions.find(name, syntax).ok_or(name));
        found.collect()
    };
    let mut parameters = match split_at(',').or_else(|_| split_at(syntax.value_separator)) {
        Ok(parameters) => parameters,
        Err(name) => {
            let message = || definitions.unknown(name, "this sub-model is ignored");
            source.warn(name, message);
            return Ok(None);
        }
    };
    let listed = parameters.len();
    parameters.sort_unstable();
    parameters.dedup();
    let size = parameters.len();
    if size < listed {
        source.warn(line, || "this sub-model repeats a parameter".to_owned());
    }
    if let Some(order) = order.filter(|&order| order > size) {
        let message = format!("order {order} is above the {size} parameters of this sub-model");
        return Err(source.error(tail, message));
    }
    Ok(Some(SubModel {
        place: source.place(line),
        parameters,
        order,
    }))
}

fn read_order(tail: &str, source: &Source) -> Result<Option<usize>, Diagnostic> {
    if tail.is_empty() {
        return Ok(None);
    }
    let number = tail.strip_prefix('@').and_then(|n| Number::parse(n.trim()));
    match number.and_then(Number::count) {
        Some(order) => Ok(Some(order as usize)),
        None => {
            let message = format!("expected `@` and an order from 1, found {}", quoted(tail));
            Err(source.error(tail, message))
        }
    }
}
