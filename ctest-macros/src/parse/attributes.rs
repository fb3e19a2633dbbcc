//! Sorts the function's other attributes by where they must go.

use syn::{Attribute, Error, LitStr, Meta};

use super::path_segments;
use crate::errors::Errors;

#[derive(Default)]
pub(crate) struct Attributes {
    /// For each case.
    pub(crate) ignore: Option<Attribute>,
    /// The text that the panic's message must hold, which may be empty.
    pub(crate) should_panic: Option<String>,
    /// For the values and the body alike.
    pub(crate) lints: Vec<Attribute>,
    /// For the function that holds the body.
    pub(crate) body: Vec<Attribute>,
    /// Macros such as `tokio::test`, for a function with no parameters around values and body.
    pub(crate) wrappers: Vec<Attribute>,
    /// Such a macro stood above ours, so it has already rewritten the body.
    pub(crate) wrapped_above: bool,
    pub(crate) serial: bool,
}

impl Attributes {
    pub(super) fn sort(attributes: Vec<Attribute>, errors: &mut Errors) -> Self {
        let mut sorted = Self::default();
        for attribute in attributes {
            let segments = path_segments(attribute.path());
            match &segments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["ignore"] => sorted.ignore = Some(attribute),
                ["should_panic"] => sorted.should_panic = errors.keep(expected_panic(&attribute)),
                ["allow" | "expect" | "warn" | "deny" | "forbid"] => sorted.lints.push(attribute),
                ["doc" | "inline" | "cold" | "track_caller" | "must_use" | "coverage"]
                | ["rustfmt" | "clippy" | "diagnostic" | "rust_analyzer", _, ..] => {
                    sorted.body.push(attribute);
                }
                ["core" | "std", "prelude", _, "test"] => sorted.wrapped_above = true,
                [
                    ..,
                    name @ ("rstest" | "test_case" | "test_matrix" | "combinatorial"),
                ] => {
                    let message =
                        format!("`#[combinatorial]` makes the tests: remove this `#[{name}]`");
                    errors.keep::<()>(Err(Error::new_spanned(attribute, message)));
                }
                ["test_with", ..] => {
                    let message =
                        "put this above `#[combinatorial]`, so that it can ignore the cases";
                    errors.keep::<()>(Err(Error::new_spanned(attribute, message)));
                }
                path => {
                    sorted.serial |= matches!(path, [.., "serial" | "file_serial"]);
                    sorted.wrappers.push(attribute);
                }
            }
        }
        sorted
    }
}

fn expected_panic(attribute: &Attribute) -> syn::Result<String> {
    let text = |expression: &syn::Expr| syn::parse2::<LitStr>(quote::quote!(#expression)).ok();
    let expected = match &attribute.meta {
        Meta::Path(_) => return Ok(String::new()),
        Meta::NameValue(pair) => text(&pair.value),
        Meta::List(list) => {
            let pair = list.parse_args::<syn::MetaNameValue>().ok();
            pair.filter(|pair| pair.path.is_ident("expected"))
                .and_then(|pair| text(&pair.value))
        }
    };
    expected.map(|text| text.value()).ok_or_else(|| {
        Error::new_spanned(
            attribute,
            "write this as in `#[should_panic(expected = \"text\")]`",
        )
    })
}
