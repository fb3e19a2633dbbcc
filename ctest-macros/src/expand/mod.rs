//! Writes the test: one function that builds any row's values and calls the body, and beside it a
//! module with a one-line `#[test]` for each row.
//!
//! The user's tokens stay in the module where they were written, so their paths keep their meaning.

mod body;
mod cases;
mod dispatch;
mod step;
mod types;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use crate::harness::Harness;
use crate::parse::{Function, Options};
use crate::plan::{Configuration, Plan};
use crate::tokens;
pub(crate) use body::assume;
pub(crate) use dispatch::Dispatch;

/// The names of the generated items and variables.
struct Names {
    module: Ident,
    dispatcher: Ident,
    body: Ident,
    cells: Ident,
    row: Ident,
    stage: Ident,
}

impl Names {
    fn new(function: &Function, item: &TokenStream) -> Self {
        let own = &function.signature.ident;
        let name = own.to_string();
        // Our module and function would hide whatever else the function means by its name.
        let used_before = |next: &dyn Fn(&[proc_macro2::TokenTree]) -> bool| {
            tokens::any(item, &|trees, at| {
                let before = |back| at.checked_sub(back).map(|at: usize| &trees[at]);
                let qualified = tokens::is_punct(before(1), '.')
                    || tokens::is_punct(before(1), ':') && tokens::is_punct(before(2), ':')
                    || tokens::is_word(before(1), "fn");
                tokens::is_word(trees.get(at), &name) && !qualified && next(&trees[at + 1..])
            })
        };
        let starts_path = |after: &[_]| (0..2).all(|n| tokens::is_punct(after.get(n), ':'));
        let used = used_before(&|_| true);
        let other = format_ident!("{}_", own.unraw(), span = own.span());
        let mut module = if used && used_before(&starts_path) {
            other.clone()
        } else {
            own.clone()
        };
        module.set_span(Span::call_site().located_at(own.span()));
        let variable = |name| Ident::new(name, Span::mixed_site());
        Self {
            module,
            dispatcher: format_ident!("__ctest_{}", own.unraw(), span = Span::call_site()),
            body: if used { other } else { own.clone() },
            cells: variable("__cells"),
            row: variable("__row"),
            stage: variable("__stage"),
        }
    }
}

/// All about one function that is the same in every configuration.
pub(crate) struct Context<'a> {
    function: &'a Function,
    options: &'a Options,
    names: Names,
    harness: Harness,
    /// The body uses `assume!`, and so takes the case's stage as a last argument.
    assumes: bool,
}

impl<'a> Context<'a> {
    /// `item` is the whole function as it was written.
    pub(crate) fn new(function: &'a Function, options: &'a Options, item: &TokenStream) -> Self {
        let has_wrappers = !function.attributes.wrappers.is_empty();
        Self {
            function,
            options,
            names: Names::new(function, item),
            assumes: body::has_assume(&function.body.stream()),
            harness: Harness::new(&function.signature.ident.to_string(), has_wrappers),
        }
    }

    /// The whole expansion, given that of each configuration.
    pub(crate) fn finish(self, configurations: TokenStream) -> TokenStream {
        let definitions = self.harness.definitions;
        quote!(#definitions #configurations)
    }

    /// The items of one configuration.
    pub(crate) fn test(&self, plan: &Plan, dispatch: &Dispatch) -> TokenStream {
        let cfg = plan.configuration.attribute();
        let (function, names) = (self.function, &self.names);
        let Names {
            module,
            dispatcher,
            cells,
            row,
            stage,
            ..
        } = names;
        let body = body::function(self);
        let (lints, wrappers) = (&function.attributes.lints, &function.attributes.wrappers);
        let statements = &dispatch.statements;
        let mut inside = quote!(#body #statements);
        if !wrappers.is_empty() {
            let (name, asyncness) = (&names.body, &function.signature.asyncness);
            // A wrapper adds `#[test]`, which makes no test of a function inside another.
            inside = quote! {
                #[allow(unnameable_test_items)]
                {
                    #(#wrappers)*
                    #asyncness fn #name() {
                        let (#cells, #row, mut #stage) = self::#module::take_over(&self::#module::TURN);
                        let (#cells, #row, #stage) = (&*#cells, #row, (*#stage).as_mut());
                        #inside
                    }
                    self::#module::hand_over(&self::#module::TURN, #cells, #row, #stage, #name);
                }
            };
        }
        let turn = self
            .options
            .serial
            .then(|| quote!(let _turn = self::#module::SERIAL.lock();));
        let cases = cases::items(self, plan, dispatch.converts_text);
        quote! {
            #[cfg(test)]
            #cfg
            #(#lints)*
            fn #dispatcher(#cells: &[u128], #row: &'static str, #stage: &mut &'static str) { #turn #inside }
            #[cfg(test)]
            #cfg
            mod #module { #cases }
        }
    }

    /// The errors of one configuration, and the body alone, which an editor still checks and
    /// completes.
    pub(crate) fn refusal(&self, error: syn::Error, configuration: &Configuration) -> TokenStream {
        let cfg = configuration.attribute();
        let errors = error.into_iter().map(syn::Error::into_compile_error);
        let (dispatcher, lints) = (&self.names.dispatcher, &self.function.attributes.lints);
        let body = body::function(self);
        quote! {
            #(#cfg #errors)*
            #[cfg(test)]
            #cfg
            #[allow(dead_code)]
            #(#lints)*
            fn #dispatcher() { #body }
        }
    }
}
