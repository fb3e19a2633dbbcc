//! A macro can't evaluate `#[cfg]`, so it plans a test for each way that the predicates on values
//! can come out, and the compiler keeps one.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Error;

use crate::parse::Function;
use crate::{limits, tokens};

/// Each predicate, as text and as tokens, with its outcome.
#[derive(Clone, Default)]
pub(crate) struct Configuration(Vec<(String, TokenStream, bool)>);

impl Configuration {
    pub(crate) fn all(function: &Function) -> syn::Result<Vec<Self>> {
        let mut all = vec![Self::default()];
        for input in &function.inputs {
            let of_values = input.values().iter().flat_map(|value| &value.conditions);
            for predicate in input.conditions.iter().chain(of_values) {
                let text = tokens::print(predicate.clone());
                if all[0].0.iter().any(|(known, ..)| *known == text) {
                    continue;
                } else if all[0].0.len() == limits::CFG_PREDICATES {
                    let message = format!(
                        "the values of one test may have {} different `#[cfg]` predicates: split it",
                        limits::CFG_PREDICATES
                    );
                    return Err(Error::new_spanned(predicate, message));
                }
                let decide = |mut configuration: Self, outcome| {
                    configuration
                        .0
                        .push((text.clone(), predicate.clone(), outcome));
                    configuration
                };
                let both = |earlier: Self| [decide(earlier.clone(), true), decide(earlier, false)];
                all = all.into_iter().flat_map(both).collect();
            }
        }
        Ok(all)
    }

    /// Whether something under all these predicates is compiled.
    pub(super) fn has(&self, conditions: &[TokenStream]) -> bool {
        conditions.iter().all(|predicate| {
            let text = tokens::print(predicate.clone());
            self.0
                .iter()
                .any(|(known, _, outcome)| *outcome && *known == text)
        })
    }

    /// The predicate that holds in just this configuration.
    pub(crate) fn predicate(&self) -> TokenStream {
        let parts = self.0.iter().map(|(_, predicate, outcome)| match outcome {
            true => quote!(all(#predicate)),
            false => quote!(not(all(#predicate))),
        });
        quote!(all(#(#parts),*))
    }
}
