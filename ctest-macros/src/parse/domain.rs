//! `#[range(lo..=hi)]` and `#[sequence(len = N, ..)]`.

use ctest_core::language;
use ctest_core::range::Range;
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Expr, GenericArgument, LitInt, PathArguments, Token, Type};

use super::fragments::ungrouped;
use super::{Source, Value};
use crate::{limits, tokens};

/// What the values of an input stand for.
#[derive(Default)]
pub(crate) enum Domain {
    /// Themselves alone.
    #[default]
    Listed,
    /// Numbers to test besides the boundary values of this range.
    Range {
        range: Range,
        /// Every number of the type.
        all: Range,
        primitive: String,
    },
    /// The calls, of type `call`, of a sequence of up to `len`.
    Sequence { len: usize, call: TokenStream },
}

impl Domain {
    /// Takes either attribute out of `attributes`, and gives the domain and a sequence's calls.
    pub(super) fn take(
        attributes: &mut Vec<Attribute>,
        ty: &TokenStream,
    ) -> syn::Result<(Self, Vec<Value>)> {
        let is_ours =
            |a: &mut Attribute| a.path().is_ident("range") || a.path().is_ident("sequence");
        match &attributes.extract_if(.., is_ours).collect::<Vec<_>>()[..] {
            [] => Ok(Default::default()),
            [one] if one.path().is_ident("range") => Ok((Self::range(one, ty)?, Vec::new())),
            [one] => Self::sequence(one, ty),
            [_, second, ..] => Err(Error::new_spanned(
                second,
                "a parameter takes one `#[range]` or `#[sequence]`",
            )),
        }
    }

    /// Where the values come from, given what the parameter's `other` attributes say.
    pub(super) fn source(
        &self,
        other: Option<Source>,
        calls: Vec<Value>,
        span: Span,
    ) -> syn::Result<Option<Source>> {
        match (self, other) {
            (Self::Listed, other) | (Self::Range { .. }, other @ Some(Source::Values { .. })) => {
                Ok(other)
            }
            (_, None) => Ok(Some(Source::Values {
                values: calls,
                all_variants: false,
            })),
            _ => Err(Error::new(
                span,
                "the range or sequence gives this parameter its values: remove the other attributes",
            )),
        }
    }

    fn range(attribute: &Attribute, ty: &TokenStream) -> syn::Result<Self> {
        let text = tokens::print(ty.clone());
        let primitive = text.rsplit("primitive::").next().unwrap_or_default();
        let all = Range::of_type(primitive).ok_or_else(|| {
            let message = "`#[range]` needs a type written as `u8`, `i64`, `f32` or the like";
            Error::new_spanned(ty, message)
        })?;
        let Ok(Expr::Range(written)) = attribute.parse_args().map(ungrouped) else {
            let message = "write this as in `#[range(0..=100)]`";
            return Err(Error::new_spanned(attribute, message));
        };
        let mut range = all;
        if let Some(start) = &written.start {
            range.low = number(all, &start.to_token_stream(), 0)?;
        }
        if let Some(end) = &written.end {
            let is_open = matches!(written.limits, syn::RangeLimits::HalfOpen(_));
            range.high = number(all, &end.to_token_stream(), is_open.into())?;
        }
        if range.low > range.high {
            return Err(Error::new_spanned(written, "this range holds no number"));
        }
        let primitive = primitive.to_owned();
        Ok(Self::Range {
            range,
            all,
            primitive,
        })
    }

    /// The domain, and the calls.
    fn sequence(attribute: &Attribute, ty: &TokenStream) -> syn::Result<(Self, Vec<Value>)> {
        let parts = |input: ParseStream| {
            if input.parse::<syn::Ident>()? != "len" {
                return Err(input.error(""));
            }
            input.parse::<Token![=]>()?;
            let len: LitInt = input.parse()?;
            input.parse::<Token![,]>()?;
            input.fork().parse::<proc_macro2::TokenTree>()?;
            Ok((len, input.parse::<TokenStream>()?))
        };
        let list = attribute.meta.require_list();
        let (written, calls) =
            (list.and_then(|list| parts.parse2(list.tokens.clone()))).map_err(|_| {
                let message = "write this as in `#[sequence(len = 4, Op::Push(1), Op::Pop)]`";
                Error::new_spanned(attribute, message)
            })?;
        let len = written.base10_parse()?;
        if !(1..=limits::SEQUENCE).contains(&len) {
            let message = format!("`len` is from 1 to {}", limits::SEQUENCE);
            return Err(Error::new(written.span(), message));
        }
        let call = element(&syn::parse2(ty.clone())?).ok_or_else(|| {
            Error::new_spanned(ty, "`#[sequence]` needs a type such as `Vec<Op>`")
        })?;
        Ok((Self::Sequence { len, call }, Value::expressions(calls)?))
    }
}

/// The number that stands `before` places before the constant `written`, and is one of `all`.
pub(crate) fn number(all: Range, written: &TokenStream, before: i128) -> syn::Result<i128> {
    let text = tokens::print(written.clone());
    let number = language::number(all.kind, &text).ok_or_else(|| {
        let message = format!(
            "`{text}` is no number of this type that a macro can work out: \
             write literals, `MIN` or `MAX` of a type, or integer arithmetic on those"
        );
        Error::new_spanned(written, message)
    })?;
    let number = number.checked_sub(before).filter(|&n| all.contains(n));
    number.ok_or_else(|| Error::new_spanned(written, format!("the type holds only {all}")))
}

/// The `T` of `Vec<T>`.
fn element(ty: &Type) -> Option<TokenStream> {
    let last = match ty {
        Type::Group(group) => return element(&group.elem),
        Type::Path(ty) => ty.path.segments.last().filter(|last| last.ident == "Vec")?,
        _ => return None,
    };
    match &last.arguments {
        PathArguments::AngleBracketed(list) => match list.args.first()? {
            GenericArgument::Type(element) => Some(element.to_token_stream()),
            _ => None,
        },
        _ => None,
    }
}
