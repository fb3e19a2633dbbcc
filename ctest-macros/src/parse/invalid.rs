//! `#[invalid(..)]` and `invalid_when(..)`.

use std::collections::HashMap;

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Error, Ident, LitStr, Token, parenthesized};

use super::{Slot, Value};

/// The entries of `#[invalid(..)]`, which are written as the input's valid ones are.
pub(super) fn values(
    attribute: &Attribute,
    slot: &Slot,
    are_variants: bool,
) -> syn::Result<Vec<Value>> {
    let list = attribute.meta.require_list()?.tokens.clone();
    let values = match slot {
        Slot::Type => Value::types(list)?,
        Slot::Argument(ty) if are_variants => Value::variants(list, ty)?.0,
        _ => Value::expressions(list)?,
    };
    if values.is_empty() {
        let message = "list the invalid values, or remove this attribute";
        return Err(Error::new_spanned(attribute, message));
    }
    Ok(values)
}

/// Adds `invalid` to `values`. One that is there already, as those of a `bool` or a shared list
/// are, is only marked. `is_whole` says that no list is still to come.
pub(super) fn add(values: &mut Vec<Value>, invalid: Vec<Value>, is_whole: bool) -> syn::Result<()> {
    let Some(first) = invalid.first().map(Value::span) else {
        return Ok(());
    };
    let mut listed = HashMap::new();
    for (index, value) in values.iter().enumerate().rev() {
        for spelling in value.name.iter().chain([&value.text]) {
            listed.insert(spelling.clone(), index);
        }
    }
    for mut value in invalid {
        let is_plain = value.name.is_none() && value.conditions.is_empty();
        match listed.get(&value.text) {
            Some(&index) if is_plain => values[index].invalid = true,
            _ => {
                value.invalid = true;
                values.push(value);
            }
        }
    }
    if is_whole && values.iter().all(|value| value.invalid) {
        let message = "this parameter needs a valid value too, for the rows that test the others";
        return Err(Error::new(first, message));
    }
    Ok(())
}

/// What follows `invalid_when`: names, each with its condition.
pub(super) fn conditions(input: ParseStream, span: Span) -> syn::Result<Vec<(Ident, LitStr)>> {
    let rule = |input: ParseStream| {
        let name = input.call(Ident::parse_any)?;
        input.parse::<Token![=]>()?;
        Ok((name, input.parse()?))
    };
    let read = || {
        let rules;
        parenthesized!(rules in input);
        if rules.is_empty() {
            return Err(rules.error(""));
        }
        Ok(rules
            .parse_terminated(rule, Token![,])?
            .into_iter()
            .collect())
    };
    let advice = "write this as in `invalid_when(reversed = \"start > end\")`";
    read().map_err(|_: Error| Error::new(span, advice))
}
