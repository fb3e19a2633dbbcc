//! The function that holds the user's block, and the `assume!` that works inside it.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::{Context, Names};
use crate::parse::Function;
use crate::tokens;

pub(super) fn has_assume(tokens: &TokenStream) -> bool {
    tokens.to_string().contains("assume")
        && tokens::any(tokens, &|trees, at| {
            tokens::is_word(trees.get(at), "assume") && tokens::is_punct(trees.get(at + 1), '!')
        })
}

/// What `assume!(condition)` expands to. Outside a body, the compiler's error quotes this name.
pub(crate) fn assume(condition: TokenStream) -> TokenStream {
    quote!(assume_works_only_directly_in_a_combinatorial_test!(#condition))
}

pub(super) fn function(context: &Context) -> TokenStream {
    let (function, names) = (context.function, &context.names);
    let syn::Signature {
        asyncness,
        fn_token,
        generics,
        inputs,
        output,
        ..
    } = &function.signature;
    let (name, attributes, bounds) = (
        &names.body,
        &function.attributes.body,
        &generics.where_clause,
    );
    let inputs = inputs.iter();
    let (mut unmet, mut block) = (None, function.body.clone());
    if context.assumes {
        let stage = &names.stage;
        unmet = Some(quote!(#stage: &mut &'static str));
        block = with_assume(&block, function, names);
    }
    // These lints judge an interface, and the signature of a test is none.
    quote! {
        #[allow(
            clippy::fn_params_excessive_bools,
            clippy::extra_unused_type_parameters,
            clippy::needless_pass_by_value,
            clippy::too_many_arguments,
            clippy::trivially_copy_pass_by_ref,
            clippy::unnecessary_wraps,
            clippy::unused_async
        )]
        #(#attributes)*
        #asyncness #fn_token #name #generics (#(#inputs,)* #unmet) #output #bounds #block
    }
}

/// `block` with a way out for `assume!`. It leaves by a label, so that locals are dropped as usual
/// and the compiler refuses an `assume!` inside a closure.
fn with_assume(block: &Group, function: &Function, names: &Names) -> Group {
    if function.attributes.wrapped_above {
        // A runtime's attribute has put what the user wrote into an async block.
        let mut trees = tokens::trees(&block.stream());
        for at in 1..trees.len() {
            let is_async = ["async", "move"]
                .iter()
                .any(|w| tokens::is_word(trees.get(at - 1), w));
            match &trees[at] {
                TokenTree::Group(inner)
                    if (is_async
                        || inner.delimiter() == Delimiter::Brace && at == trees.len() - 1)
                        && has_assume(&inner.stream()) =>
                {
                    trees[at] = with_assume(inner, function, names).into();
                    return tokens::regroup(block, trees.into_iter().collect());
                }
                _ => {}
            }
        }
    }
    let result = function
        .result()
        .map(|ty| tokens::print(ty.to_token_stream()));
    let nothing = match result {
        None => quote!(),
        Some(ty) if ty.ends_with("ExitCode") => quote!(::core::default::Default::default()),
        Some(_) => quote!(::core::result::Result::Ok(
            ::core::default::Default::default()
        )),
    };
    let stage = &names.stage;
    let block = Group::new(Delimiter::Brace, block.stream());
    let inside = quote! {
        'assume_works_only_directly_in_the_body: {
            macro_rules! assume_works_only_directly_in_a_combinatorial_test {
                ($condition:expr $(,)?) => {
                    if $condition {
                    } else {
                        *#stage = "unmet";
                        break 'assume_works_only_directly_in_the_body #nothing;
                    }
                };
            }
            #block
        }
    };
    Group::new(Delimiter::Brace, inside)
}
