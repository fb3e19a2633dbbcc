//! The annotated function. Its body stays unparsed: the compiler reads it soon enough.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, Error, FnArg, GenericParam, ReturnType, Signature, Type, Visibility};

use super::{Attributes, Condition, Input, SharedList, Slot};
use crate::errors::Errors;

pub(crate) struct Function {
    pub(crate) attributes: Attributes,
    /// Without the attributes that `inputs` were read from.
    pub(crate) signature: Signature,
    pub(crate) body: Group,
    /// The name of each type or const parameter, and when it is compiled.
    pub(crate) generics: Vec<(Ident, Vec<Condition>)>,
    /// The generics that take values, then every parameter.
    pub(crate) inputs: Vec<Input>,
    /// The paths in `#[values_from(..)]` whose lists have not come yet.
    pub(crate) awaited_lists: Vec<syn::Path>,
}

impl Function {
    /// Fails only if `tokens` are no function. Other mistakes go to `errors`.
    pub(crate) fn parse(
        tokens: TokenStream,
        lists: &[SharedList],
        errors: &mut Errors,
    ) -> syn::Result<Self> {
        let (attributes, mut signature, body) = parts.parse2(tokens)?;
        let attributes = Attributes::sort(attributes, errors);
        let mut reader = super::input::Reader {
            lists,
            awaited_lists: Vec::new(),
        };
        let (mut generics, mut inputs) = (Vec::new(), Vec::new());
        for generic in &mut signature.generics.params {
            let (attributes, ident, slot) = match generic {
                GenericParam::Type(ty) => (&mut ty.attrs, &ty.ident, Slot::Type),
                GenericParam::Const(c) => {
                    (&mut c.attrs, &c.ident, Slot::Const(c.ty.to_token_stream()))
                }
                GenericParam::Lifetime(_) => continue,
            };
            generics.push((ident.clone(), Condition::all(attributes)));
            inputs.extend(
                errors
                    .keep(reader.generic(attributes, ident, slot))
                    .flatten(),
            );
        }
        for (place, argument) in signature.inputs.iter_mut().enumerate() {
            match argument {
                FnArg::Typed(argument) => {
                    inputs.extend(errors.keep(reader.argument(argument, place)))
                }
                FnArg::Receiver(receiver) => errors.add(receiver.span(), "a test takes no `self`"),
            }
        }
        let function = Self {
            attributes,
            signature,
            body,
            generics,
            inputs,
            awaited_lists: reader.awaited_lists,
        };
        errors.keep(function.check());
        Ok(function)
    }

    /// The return type, unless that is `()` or `!`.
    pub(crate) fn result(&self) -> Option<&Type> {
        match &self.signature.output {
            ReturnType::Type(_, result) => match &**result {
                Type::Tuple(tuple) if tuple.elems.is_empty() => None,
                Type::Never(_) => None,
                result => Some(result),
            },
            ReturnType::Default => None,
        }
    }

    fn check(&self) -> syn::Result<()> {
        if let Some(result) = self
            .result()
            .filter(|_| self.attributes.should_panic.is_some())
        {
            return Err(Error::new_spanned(
                result,
                "a `#[should_panic]` test must return `()`",
            ));
        }
        match &self.signature.asyncness {
            Some(token) if self.attributes.wrappers.is_empty() => Err(Error::new(
                token.span,
                "an async test needs a runtime: add an attribute such as `#[tokio::test]`",
            )),
            _ => Ok(()),
        }
    }
}

fn parts(input: ParseStream) -> syn::Result<(Vec<Attribute>, Signature, Group)> {
    let attributes = input.call(Attribute::parse_outer)?;
    input.parse::<Visibility>()?;
    let not_function =
        |error: Error| Error::new(error.span(), "`#[combinatorial]` goes on a function");
    let signature = input.parse().map_err(not_function)?;
    let mut body = input.parse::<TokenTree>()?;
    // A `$body:block` of a `macro_rules!` comes inside an invisible group.
    while let TokenTree::Group(group) = body {
        if group.delimiter() == Delimiter::Brace {
            return Ok((attributes, signature, group));
        }
        body = syn::parse2(group.stream())?;
    }
    Err(Error::new(body.span(), "a test needs a body"))
}
