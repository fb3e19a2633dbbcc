//! Lists of values that several tests share.
//!
//! An attribute sees only its own function, so a list is a `macro_rules!` macro. The attribute
//! hands it the function, and it calls the attribute again with the values as a hidden option.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Ident, Path, Token, Visibility, bracketed};

use crate::{parse, tokens};

/// The call that fetches the list at `path` for a function.
pub(crate) fn fetch(path: &Path, options: &TokenStream, item: &TokenStream) -> TokenStream {
    quote!(#path! { (#path) (#options) #item })
}

pub(crate) fn define(input: TokenStream) -> syn::Result<TokenStream> {
    tokens::check_nesting(&tokens::trees(&input), 0)?;
    lists.parse2(parse::bracket_fragments(input))
}

fn lists(input: ParseStream) -> syn::Result<TokenStream> {
    let mut home = quote!(::ctest_macros);
    if input.peek(Token![crate]) && input.peek2(Token![=]) {
        input.parse::<Token![crate]>()?;
        input.parse::<Token![=]>()?;
        let path: Path = input.parse()?;
        input.parse::<Token![;]>()?;
        home = quote!(#path);
    }
    let mut output = TokenStream::new();
    while !input.is_empty() {
        let attributes = input.call(Attribute::parse_outer)?;
        let visibility: Visibility = input.parse()?;
        if let Visibility::Public(token) = visibility {
            return Err(Error::new(
                token.span,
                "a list can't leave its crate: write `pub(crate)`",
            ));
        }
        let name: Ident = input.parse()?;
        input.parse::<Token![=]>()?;
        let values;
        bracketed!(values in input);
        let values: TokenStream = values.parse()?;
        if !input.is_empty() {
            input.parse::<Token![;]>()?;
        }
        let hidden = format_ident!("__ctest_list_{name}", span = proc_macro2::Span::call_site());
        output.extend(quote! {
            #(#attributes)*
            macro_rules! #hidden {
                ($path:tt ($($options:tt)*) $($item:tt)*) => {
                    #[#home::combinatorial(@ $path (#values), $($options)*)]
                    $($item)*
                };
            }
            #(#attributes)*
            #visibility use #hidden as #name;
        });
    }
    Ok(output)
}
