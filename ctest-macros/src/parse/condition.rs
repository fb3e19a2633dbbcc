//! A `#[cfg(..)]` on a value, a parameter or a generic.

use proc_macro2::{TokenStream, TokenTree};
use syn::{Attribute, Meta};

use crate::tokens;

pub(crate) struct Condition {
    /// Without a `not(..)` around it, so that a predicate and its opposite are one.
    pub(crate) predicate: TokenStream,
    /// The same, as text.
    pub(crate) text: String,
    /// The outcome of the predicate under which the thing is compiled.
    pub(crate) wanted: bool,
}

impl Condition {
    /// Those among `attributes`.
    pub(super) fn all(attributes: &[Attribute]) -> Vec<Self> {
        let read = |attribute: &Attribute| match &attribute.meta {
            Meta::List(cfg) if cfg.path.is_ident("cfg") => Some(Self::new(&cfg.tokens, true)),
            _ => None,
        };
        attributes.iter().filter_map(read).collect()
    }

    fn new(predicate: &TokenStream, wanted: bool) -> Self {
        match &tokens::trees(predicate)[..] {
            [TokenTree::Ident(not), TokenTree::Group(inner)] if not == "not" => {
                Self::new(&inner.stream(), !wanted)
            }
            _ => Self {
                predicate: predicate.clone(),
                text: tokens::print(predicate.clone()),
                wanted,
            },
        }
    }
}
