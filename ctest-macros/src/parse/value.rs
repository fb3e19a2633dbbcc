//! One entry of `#[values]`, `#[invalid]`, `#[variants]` or `#[types]`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Expr, Ident, Lit, LitStr, Meta, Token, Type, UnOp};

use super::Condition;
use crate::tokens;

pub(crate) struct Value {
    /// The label that the user gave it.
    pub(crate) name: Option<String>,
    pub(crate) conditions: Vec<Condition>,
    pub(crate) tokens: TokenStream,
    /// As the user wrote it.
    pub(crate) text: String,
    pub(crate) kind: Kind,
    /// It stands in `#[invalid]`.
    pub(crate) invalid: bool,
}

pub(crate) enum Kind {
    /// With its value as text, and a key that literals of one type share.
    Literal {
        value: String,
        type_key: String,
    },
    /// A string literal, with its text.
    Text(String),
    /// A path without generics, in segments.
    Path(Vec<String>),
    Other,
}

impl Value {
    pub(crate) fn span(&self) -> Span {
        let first = self.tokens.clone().into_iter().next();
        first.map_or_else(Span::call_site, |tree| tree.span())
    }

    pub(super) fn expression(expression: Expr) -> Self {
        Self::new(expression.to_token_stream(), expression_kind(&expression))
    }

    pub(super) fn expressions(tokens: TokenStream) -> syn::Result<Vec<Self>> {
        list(tokens, |input| input.parse().map(Self::expression))
    }

    pub(super) fn types(tokens: TokenStream) -> syn::Result<Vec<Self>> {
        list(tokens, |input| {
            let ty: Type = input.parse()?;
            let kind = match ungrouped(&ty) {
                Type::Path(ty) if ty.qself.is_none() => path_kind(&ty.path),
                _ => Kind::Other,
            };
            Ok(Self::new(ty.into_token_stream(), kind))
        })
    }

    /// The variants of the enum `ty`, and whether they are meant to be all, with no `..` after.
    pub(super) fn variants(
        tokens: TokenStream,
        ty: &TokenStream,
    ) -> syn::Result<(Vec<Self>, bool)> {
        let parsed: Type = syn::parse2(ty.clone())?;
        let Type::Path(path) = ungrouped(&parsed) else {
            return Err(Error::new_spanned(
                ty,
                "`#[variants]` needs an enum: use `#[values(..)]`",
            ));
        };
        let root = &path.path.leading_colon;
        let segments: Vec<&Ident> = path.path.segments.iter().map(|s| &s.ident).collect();
        let mut variants = Self::expressions(tokens)?;
        let all = variants.pop_if(|last| last.text == "..").is_none();
        for variant in &mut variants {
            let (tokens, span) = (&variant.tokens, variant.span());
            let name = variant.text.split(['(', ' ']).next().unwrap_or_default();
            if syn::parse_str::<syn::Path>(name).is_err() {
                return Err(Error::new(
                    span,
                    "expected a variant, such as `A` or `B(1)`",
                ));
            } else if !name.contains("::") {
                // Errors then point at the variant, and no lint finds the path needless.
                let segments = segments.iter().map(|&segment| {
                    let mut segment = segment.clone();
                    if segment != "$crate" {
                        segment.set_span(Span::call_site().located_at(span));
                    }
                    segment
                });
                variant.tokens = quote!(#root #(#segments::)* #tokens);
            }
        }
        Ok((variants, all))
    }

    fn new(tokens: TokenStream, kind: Kind) -> Self {
        Self {
            name: None,
            conditions: Vec::new(),
            text: tokens::print(tokens.clone()),
            tokens,
            kind,
            invalid: false,
        }
    }
}

/// Entries of the form `#[cfg(..)] label = entry`, with the first two parts optional.
fn list(
    tokens: TokenStream,
    entry: fn(ParseStream) -> syn::Result<Value>,
) -> syn::Result<Vec<Value>> {
    let entries = |input: ParseStream| {
        let mut values = Vec::new();
        while !input.is_empty() {
            let attributes = input.call(Attribute::parse_outer)?;
            let mut name = doc_label(&attributes)?;
            if input.peek2(Token![=]) && !input.peek2(Token![==]) {
                name = Some(match input.parse::<Option<LitStr>>()? {
                    Some(text) => text.value(),
                    None => input.call(Ident::parse_any)?.unraw().to_string(),
                });
                input.parse::<Token![=]>()?;
            }
            let conditions = Condition::all(&attributes);
            values.push(Value {
                name,
                conditions,
                ..entry(input)?
            });
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(values)
    };
    entries.parse2(tokens)
}

/// A doc comment names a value, as it does in rstest.
fn doc_label(attributes: &[Attribute]) -> syn::Result<Option<String>> {
    let mut label = None;
    for attribute in attributes {
        match &attribute.meta {
            Meta::NameValue(doc) if doc.path.is_ident("doc") => {
                let text: LitStr = syn::parse2(doc.value.to_token_stream())?;
                label = label.or(Some(text.value().trim().to_owned()));
            }
            Meta::List(cfg) if cfg.path.is_ident("cfg") => {}
            _ => {
                return Err(Error::new_spanned(
                    attribute,
                    "a value takes only `#[cfg(..)]`",
                ));
            }
        }
    }
    Ok(label)
}

fn ungrouped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungrouped(&group.elem),
        _ => ty,
    }
}

fn expression_kind(expression: &Expr) -> Kind {
    match expression {
        Expr::Group(group) => expression_kind(&group.expr),
        Expr::Path(path) if path.qself.is_none() => path_kind(&path.path),
        Expr::Lit(literal) => literal_kind(&literal.lit).unwrap_or(Kind::Other),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
            match expression_kind(&unary.expr) {
                Kind::Literal { value, type_key } => Kind::Literal {
                    value: format!("-{value}"),
                    type_key,
                },
                _ => Kind::Other,
            }
        }
        _ => Kind::Other,
    }
}

fn literal_kind(literal: &Lit) -> Option<Kind> {
    let (value, ty) = match literal {
        Lit::Str(text) => return Some(Kind::Text(text.value())),
        Lit::Int(number) => (number.base10_digits().to_owned(), "integer".to_owned()),
        Lit::Float(number) => (number.base10_digits().to_owned(), "float".to_owned()),
        Lit::Bool(truth) => (truth.value.to_string(), "bool".to_owned()),
        Lit::Char(char) => (char.value().to_string(), "char".to_owned()),
        Lit::Byte(byte) => (
            String::from_utf8(vec![byte.value()]).ok()?,
            "byte".to_owned(),
        ),
        Lit::ByteStr(bytes) => {
            let ty = format!("{} bytes", bytes.value().len());
            (String::from_utf8(bytes.value()).ok()?, ty)
        }
        Lit::CStr(text) => (text.value().into_string().ok()?, "C string".to_owned()),
        _ => return None,
    };
    let type_key = ty + literal.suffix();
    Some(Kind::Literal { value, type_key })
}

fn path_kind(path: &syn::Path) -> Kind {
    match path.segments.last() {
        Some(last) if last.arguments.is_none() => Kind::Path(path_segments(path)),
        _ => Kind::Other,
    }
}

/// Each segment as text, with its generics.
pub(crate) fn path_segments(path: &syn::Path) -> Vec<String> {
    let text = |segment: &syn::PathSegment| {
        segment.ident.unraw().to_string() + &tokens::print(segment.arguments.to_token_stream())
    };
    path.segments.iter().map(text).collect()
}
