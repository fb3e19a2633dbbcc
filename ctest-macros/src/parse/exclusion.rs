//! `exclusion(shape = "..", percent = N, compactness = N)`, the options of `rrt`.

use ctest_core::generate::sample::{Exclusion, Shape};
use proc_macro2::Span;
use syn::parse::ParseStream;
use syn::{Error, Ident, LitInt, LitStr, Token, parenthesized};

/// What follows `exclusion`.
pub(super) fn read(input: ParseStream, span: Span) -> syn::Result<Exclusion> {
    let read = || {
        let fields;
        parenthesized!(fields in input);
        let mut exclusion = Exclusion::default();
        let number = || fields.parse::<LitInt>()?.base10_parse();
        while !fields.is_empty() {
            let name: Ident = fields.parse()?;
            fields.parse::<Token![=]>()?;
            match &name.to_string()[..] {
                "percent" => exclusion.percent = number()?,
                "compactness" => exclusion.compactness = number()?,
                "shape" => {
                    let name = fields.parse::<LitStr>()?.value();
                    let shape = Shape::ALL.into_iter().find(|shape| shape.name() == name);
                    exclusion.shape = shape.ok_or_else(|| fields.error(""))?;
                }
                _ => return Err(fields.error("")),
            }
            fields.parse::<Option<Token![,]>>()?;
        }
        Ok(exclusion)
    };
    let advice = "write this as in `exclusion(shape = \"rectangle\", percent = 75, compactness = 4)`; \
        the other shapes are \"sphere\" and \"cube\"";
    read().map_err(|_: Error| Error::new(span, advice))
}
