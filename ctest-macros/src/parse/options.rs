//! The arguments of `#[combinatorial(..)]`.

use ctest_core::generate::sample::Exclusion;
use ctest_core::generate::{Effort, Strategy};
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Error, Expr, Ident, LitBool, LitInt, LitStr, Token, bracketed, parenthesized};

use crate::errors::Errors;

const OPTIONS: &str = "`t`, `constraints`, `strength`, `include`, `rows`, `known_failure`, \
    `invalid_when`, `invalid_once`, `strategy`, `cases`, `exclusion`, `seed`, `effort`, `serial` and `follow_ups`";

#[derive(Default)]
pub(crate) struct Options {
    pub(crate) t: Option<(usize, Span)>,
    pub(crate) constraints: Vec<LitStr>,
    pub(crate) groups: Vec<Group>,
    pub(crate) includes: Vec<Include>,
    pub(crate) rows: Option<LitStr>,
    pub(crate) known_failures: Vec<KnownFailure>,
    /// The name and the condition of each.
    pub(crate) invalid_when: Vec<(Ident, LitStr)>,
    pub(crate) invalid_once: Option<Span>,
    pub(crate) strategy: Option<Strategy>,
    pub(crate) cases: Option<(usize, Span)>,
    pub(crate) exclusion: Option<Exclusion>,
    pub(crate) seed: Option<u64>,
    pub(crate) effort: Option<Effort>,
    pub(crate) serial: bool,
    pub(crate) follow_ups: Option<bool>,
    pub(crate) shared_lists: Vec<SharedList>,
}

/// `strength(3, [a, b, c])`
pub(crate) struct Group {
    pub(crate) span: Span,
    pub(crate) t: usize,
    pub(crate) parameters: Vec<Ident>,
}

/// `include(a = x, b = y)`
pub(crate) struct Include {
    pub(crate) span: Span,
    pub(crate) cells: Vec<(Ident, TokenStream)>,
}

/// `known_failure(when = "..", reason = "..")`
pub(crate) struct KnownFailure {
    pub(crate) when: LitStr,
    pub(crate) reason: String,
}

/// `@(path)(values)`, which the macro made by `value_list!` adds.
pub(crate) struct SharedList {
    pub(crate) path: String,
    pub(crate) values: TokenStream,
}

impl Options {
    /// Reads as many options as it can: a mistake in one doesn't hide the next.
    pub(crate) fn parse(tokens: TokenStream, errors: &mut Errors) -> Self {
        let mut options = Self::default();
        let mut trees = tokens.into_iter().peekable();
        while trees.peek().is_some() {
            let ends = |tree: &_| crate::tokens::is_punct(Some(tree), ',');
            let option = trees.by_ref().take_while(|tree| !ends(tree)).collect();
            errors.keep((|input: ParseStream| options.add(input)).parse2(option));
        }
        options
    }

    fn add(&mut self, input: ParseStream) -> syn::Result<()> {
        if input.parse::<Option<Token![@]>>()?.is_some() {
            let (path, values);
            parenthesized!(path in input);
            parenthesized!(values in input);
            let (path, values) = (crate::tokens::print(path.parse()?), values.parse()?);
            self.shared_lists.push(SharedList { path, values });
            return Ok(());
        }
        let name = input
            .call(Ident::parse_any)
            .map_err(|error| Error::new(error.span(), format!("expected one of {OPTIONS}")))?;
        let span = name.span();
        let repeated = match &name.to_string()[..] {
            "t" => {
                let t: LitInt = assigned(input, &name, "2")?;
                self.t.replace((t.base10_parse()?, t.span())).is_some()
            }
            "cases" => {
                let cases: LitInt = assigned(input, &name, "100")?;
                self.cases
                    .replace((cases.base10_parse()?, cases.span()))
                    .is_some()
            }
            "exclusion" => self
                .exclusion
                .replace(super::exclusion::read(input, span)?)
                .is_some(),
            "seed" => {
                let seed: LitInt = assigned(input, &name, "7")?;
                self.seed.replace(seed.base10_parse()?).is_some()
            }
            "rows" => self
                .rows
                .replace(assigned(input, &name, "\"tests/rows.tsv\"")?)
                .is_some(),
            "effort" => {
                let effort = effort(&assigned(input, &name, "\"fast\"")?)?;
                self.effort.replace(effort).is_some()
            }
            "strategy" => {
                let text: LitStr = assigned(input, &name, "\"ipog\"")?;
                let strategy = text
                    .value()
                    .parse()
                    .map_err(|e| Error::new(text.span(), e))?;
                self.strategy.replace(strategy).is_some()
            }
            "follow_ups" => {
                let wanted: LitBool = assigned(input, &name, "false")?;
                self.follow_ups.replace(wanted.value).is_some()
            }
            "invalid_once" => self.invalid_once.replace(span).is_some(),
            "serial" => std::mem::replace(&mut self.serial, true),
            list => {
                match list {
                    "constraints" => self.constraints.push(assigned(input, &name, "\"a => b\"")?),
                    "strength" => self.groups.push(group(input, span)?),
                    "invalid_when" => self
                        .invalid_when
                        .extend(super::invalid::conditions(input, span)?),
                    "include" => self.includes.push(include(input, span)?),
                    "known_failure" => self.known_failures.push(known_failure(input, span)?),
                    _ => {
                        let message = format!("unknown option `{name}`; the options are {OPTIONS}");
                        return Err(Error::new(span, message));
                    }
                }
                false
            }
        };
        if repeated {
            Err(Error::new(
                span,
                format!("`{name}` is given twice: keep one"),
            ))
        } else if input.is_empty() {
            Ok(())
        } else {
            Err(input.error("expected `,` before the next option"))
        }
    }
}

/// What follows `name =`. Any mistake in it is answered with an example.
fn assigned<T: Parse>(input: ParseStream, name: &Ident, example: &str) -> syn::Result<T> {
    let span = if input.is_empty() {
        name.span()
    } else {
        input.span()
    };
    let parsed = input.parse::<Token![=]>().map_err(|_| span);
    parsed
        .and_then(|equals| {
            let span = if input.is_empty() {
                equals.span
            } else {
                input.span()
            };
            input.parse().map_err(|_| span)
        })
        .map_err(|span| Error::new(span, format!("write this as in `{name} = {example}`")))
}

fn effort(text: &LitStr) -> syn::Result<Effort> {
    let message = match &text.value()[..] {
        "fast" => return Ok(Effort::Fast),
        "default" => return Ok(Effort::Default),
        "best" => {
            "`best` takes too long for every build: add `rows = \"file.tsv\"` and run \
             `cargo ctest optimize`"
        }
        _ => "the effort is \"fast\" or \"default\"",
    };
    Err(Error::new(text.span(), message))
}

fn group(input: ParseStream, span: Span) -> syn::Result<Group> {
    let read = || {
        let (arguments, names);
        parenthesized!(arguments in input);
        let t = arguments.parse::<LitInt>()?.base10_parse()?;
        arguments.parse::<Token![,]>()?;
        bracketed!(names in arguments);
        arguments.parse::<Option<Token![,]>>()?;
        let parameters = names.parse_terminated(Ident::parse_any, Token![,])?;
        let parameters = parameters.into_iter().collect();
        Ok(Group {
            span,
            t,
            parameters,
        })
    };
    read().map_err(|_: Error| Error::new(span, "write this as in `strength(3, [a, b, c])`"))
}

fn include(input: ParseStream, span: Span) -> syn::Result<Include> {
    let cell = |input: ParseStream| {
        let name = input.call(Ident::parse_any)?;
        input.parse::<Token![=]>()?;
        let value = match input.fork().parse::<Expr>() {
            Ok(_) => input.parse::<Expr>()?.into_token_stream(),
            Err(_) => input.parse::<syn::Type>()?.into_token_stream(),
        };
        Ok((name, value))
    };
    let read = || {
        let cells;
        parenthesized!(cells in input);
        let cells = cells
            .parse_terminated(cell, Token![,])?
            .into_iter()
            .collect();
        Ok(Include { span, cells })
    };
    read().map_err(|_: Error| Error::new(span, "write this as in `include(a = x, b = y)`"))
}

fn known_failure(input: ParseStream, span: Span) -> syn::Result<KnownFailure> {
    let read = || {
        let fields;
        parenthesized!(fields in input);
        let field = |input: ParseStream| {
            let name: Ident = input.parse()?;
            input.parse::<Token![=]>()?;
            Ok((name.to_string(), input.parse::<LitStr>()?))
        };
        let (mut when, mut reason) = (None, None);
        for (name, text) in fields.parse_terminated(field, Token![,])? {
            match &name[..] {
                "when" if when.is_none() => when = Some(text),
                "reason" if reason.is_none() => reason = Some(text.value()),
                _ => return Err(fields.error("")),
            }
        }
        let when = when.ok_or_else(|| fields.error(""))?;
        let reason = reason.unwrap_or_default();
        Ok(KnownFailure { when, reason })
    };
    read().map_err(|_: Error| {
        Error::new(
            span,
            "write this as in `known_failure(when = \"a == x\", reason = \"why\")`",
        )
    })
}
