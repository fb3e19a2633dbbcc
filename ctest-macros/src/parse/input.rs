//! One parameter or generic of the function, and where its values come from.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Ident, Meta, Pat, PatType};

use super::{Condition, Domain, SharedList, Value};
use crate::tokens;

pub(crate) struct Input {
    /// Its name in constraints and reports.
    pub(crate) name: String,
    /// Its name in the values of later inputs. A pattern has none.
    pub(crate) ident: Option<Ident>,
    pub(crate) span: Span,
    pub(crate) conditions: Vec<Condition>,
    pub(crate) slot: Slot,
    pub(crate) source: Source,
    pub(crate) domain: Domain,
}

pub(crate) enum Slot {
    Type,
    /// With its type.
    Const(TokenStream),
    /// With its type.
    Argument(TokenStream),
}

pub(crate) enum Source {
    /// It is a parameter of the model.
    Values {
        values: Vec<Value>,
        /// The values are variants, and must be all of them.
        all_variants: bool,
    },
    Fixture(Value),
    CaseName,
    Violated,
}

impl Input {
    /// Every expression or type that it can be given.
    pub(crate) fn values(&self) -> &[Value] {
        match &self.source {
            Source::Values { values, .. } => values,
            Source::Fixture(value) => std::slice::from_ref(value),
            Source::CaseName | Source::Violated => &[],
        }
    }
}

const OURS: [&str; 8] = [
    "invalid",
    "violated",
    "values",
    "values_from",
    "variants",
    "types",
    "fixture",
    "case_name",
];
const RSTEST: [&str; 6] = ["case", "from", "with", "future", "files", "by_ref"];

pub(super) struct Reader<'a> {
    pub(super) lists: &'a [SharedList],
    pub(super) awaited_lists: Vec<syn::Path>,
}

impl Reader<'_> {
    /// The input for a generic, unless it is left to inference.
    pub(super) fn generic(
        &mut self,
        attributes: &mut Vec<Attribute>,
        ident: &Ident,
        slot: Slot,
    ) -> syn::Result<Option<Input>> {
        let source = self.source(attributes, &slot, Some(ident), &Domain::Listed)?;
        Ok(source.map(|source| Input {
            name: ident.unraw().to_string(),
            ident: Some(ident.clone()),
            span: ident.span(),
            conditions: Condition::all(attributes),
            slot,
            source,
            domain: Domain::Listed,
        }))
    }

    pub(super) fn argument(&mut self, argument: &mut PatType, place: usize) -> syn::Result<Input> {
        let ident = match &*argument.pat {
            Pat::Ident(pattern) => Some(pattern.ident.clone()),
            _ => None,
        };
        let name = match &ident {
            Some(ident) => ident.unraw().to_string(),
            None => pattern_name(&argument.pat, place),
        };
        let span = ident
            .as_ref()
            .map_or_else(|| argument.pat.span(), Ident::span);
        let slot = Slot::Argument(argument.ty.to_token_stream());
        let (domain, calls) = Domain::take(&mut argument.attrs, &argument.ty.to_token_stream())
            .inspect_err(|_| {
                argument
                    .attrs
                    .retain(|a| !OURS.iter().any(|n| a.path().is_ident(n)))
            })?;
        let source = self.source(&mut argument.attrs, &slot, ident.as_ref(), &domain)?;
        let source = domain.source(source, calls, span)?;
        let source = source.ok_or_else(|| {
            let message = format!(
                "`{name}` needs `#[values(..)]`, `#[variants(..)]` or `#[fixture(..)]`; \
                 only a `bool` has values without"
            );
            Error::new(span, message)
        })?;
        Ok(Input {
            name,
            ident,
            span,
            conditions: Condition::all(&argument.attrs),
            slot,
            source,
            domain,
        })
    }

    /// Takes our attributes out of `attributes` and reads them.
    fn source(
        &mut self,
        attributes: &mut Vec<Attribute>,
        slot: &Slot,
        ident: Option<&Ident>,
        domain: &Domain,
    ) -> syn::Result<Option<Source>> {
        let name_of = |attribute: &Attribute| {
            let names = OURS.iter().chain(&RSTEST);
            names.copied().find(|name| attribute.path().is_ident(name))
        };
        let taken: Vec<_> = attributes
            .extract_if(.., |a| name_of(a).is_some())
            .collect();
        let (mut values, mut invalid) = (Vec::new(), Vec::new());
        let mut all_variants = false;
        let has_variants = taken.iter().any(|a| name_of(a) == Some("variants"));
        for attribute in &taken {
            let fail = |message: &str| Err(Error::new_spanned(attribute, message));
            let list = || {
                attribute
                    .meta
                    .require_list()
                    .map(|list| list.tokens.clone())
            };
            match (name_of(attribute).unwrap_or_default(), slot) {
                ("types", Slot::Type) => values.extend(Value::types(list()?)?),
                ("values", Slot::Const(_) | Slot::Argument(_)) => {
                    values.extend(Value::expressions(list()?)?);
                }
                ("values_from", _) => values.extend(self.shared(attribute.parse_args()?, slot)?),
                ("variants", Slot::Argument(ty)) => {
                    let (variants, all) = Value::variants(list()?, ty)?;
                    values.extend(variants);
                    all_variants = all;
                }
                ("invalid", _) => {
                    invalid.extend(super::invalid::values(attribute, slot, has_variants)?);
                }
                ("fixture" | "case_name" | "violated", Slot::Argument(_)) if taken.len() > 1 => {
                    return fail("this gives the parameter its value: remove the other attributes");
                }
                ("case_name", Slot::Argument(_)) => return Ok(Some(Source::CaseName)),
                ("violated", Slot::Argument(_)) => return Ok(Some(Source::Violated)),
                ("fixture", Slot::Argument(_)) => {
                    let expression = match (&attribute.meta, ident) {
                        (Meta::Path(_), Some(ident)) => quote_spanned!(ident.span()=> #ident()),
                        _ => list()?,
                    };
                    return Ok(Some(Source::Fixture(Value::expression(syn::parse2(
                        expression,
                    )?))));
                }
                (name, _) if RSTEST.contains(&name) => {
                    return fail(
                        "this attribute is rstest's: use `#[values(..)]` or `#[fixture(..)]`",
                    );
                }
                (_, Slot::Type) => return fail("a type parameter takes `#[types(..)]`"),
                _ => return fail("this parameter takes `#[values(..)]`"),
            }
        }
        if taken.iter().all(|a| name_of(a) == Some("invalid")) {
            match slot {
                Slot::Argument(ty) | Slot::Const(ty) if is_bool(ty) => {
                    values = Value::expressions(quote!(false, true))?;
                }
                _ if taken.is_empty() => return Ok(None),
                _ => {}
            }
        }
        let is_whole = self.awaited_lists.is_empty() && matches!(domain, Domain::Listed);
        super::invalid::add(&mut values, invalid, is_whole)?;
        Ok(Some(Source::Values {
            values,
            all_variants,
        }))
    }

    fn shared(&mut self, path: syn::Path, slot: &Slot) -> syn::Result<Vec<Value>> {
        let text = tokens::print(path.to_token_stream());
        match (self.lists.iter().find(|list| list.path == text), slot) {
            (Some(list), Slot::Type) => Value::types(list.values.clone()),
            (Some(list), _) => Value::expressions(list.values.clone()),
            (None, _) => {
                self.awaited_lists.push(path);
                Ok(Vec::new())
            }
        }
    }
}

fn is_bool(ty: &TokenStream) -> bool {
    let text = tokens::print(ty.clone());
    text == "bool" || text.ends_with("primitive::bool")
}

/// The names that a pattern binds, joined: `(low, high)` is `low_high`.
fn pattern_name(pattern: &Pat, place: usize) -> String {
    let text = tokens::print(pattern.to_token_stream()).replace("r#", "");
    let is_binding =
        |word: &&str| word.starts_with(char::is_lowercase) && !matches!(*word, "mut" | "ref");
    match &tokens::words(&text).filter(is_binding).collect::<Vec<_>>()[..] {
        [] => format!("argument{}", place + 1),
        names => names.join("_"),
    }
}
