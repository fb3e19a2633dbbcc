//! A macro can't evaluate `#[cfg]`, so it plans a test for each way that the predicates on values
//! can come out, and the compiler keeps one.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Error;

use crate::limits;
use crate::parse::{Condition, Function};

/// Each predicate, with its outcome.
#[derive(Clone, Default)]
pub(crate) struct Configuration<'a>(Vec<(&'a Condition, bool)>);

impl<'a> Configuration<'a> {
    pub(crate) fn all(function: &'a Function) -> syn::Result<Vec<Self>> {
        let mut conditions = Vec::new();
        for (_, of_generic) in &function.generics {
            conditions.extend(of_generic);
        }
        for input in &function.inputs {
            conditions.extend(&input.conditions);
            for value in input.values() {
                conditions.extend(&value.conditions);
            }
        }
        let mut all = vec![Self::default()];
        for condition in conditions {
            if all[0].outcome(condition).is_some() {
                continue;
            } else if all[0].0.len() == limits::CFG_PREDICATES {
                let message = format!(
                    "the values of one test may have {} different `#[cfg]` predicates: split it",
                    limits::CFG_PREDICATES
                );
                return Err(Error::new_spanned(&condition.predicate, message));
            }
            for earlier in std::mem::take(&mut all) {
                for outcome in [true, false] {
                    all.push(Self([&earlier.0[..], &[(condition, outcome)]].concat()));
                }
            }
        }
        Ok(all)
    }

    fn outcome(&self, condition: &Condition) -> Option<bool> {
        let found = self.0.iter().find(|known| known.0.text == condition.text);
        found.map(|known| known.1)
    }

    /// Whether something under all these conditions is compiled.
    pub(crate) fn has(&self, conditions: &[Condition]) -> bool {
        (conditions.iter()).all(|condition| self.outcome(condition) == Some(condition.wanted))
    }

    /// The `#[cfg]` that holds in just this configuration, unless there is no other.
    pub(crate) fn attribute(&self) -> Option<TokenStream> {
        let part = |&(Condition { predicate, .. }, outcome): &(&Condition, bool)| match outcome {
            true => quote!(all(#predicate)),
            false => quote!(not(all(#predicate))),
        };
        let parts = self.0.iter().map(part);
        (!self.0.is_empty()).then(|| quote!(#[cfg(all(#(#parts),*))]))
    }
}
