//! The statements that build the values of any row, in order, and call the body with them.
//!
//! Most inputs are a `let` of a `match` on their cell. Two kinds can't be:
//! - A temporary dies at the end of its `match` arm, so the arms of a value that may borrow one
//!   call a closure that holds all the rest.
//! - The arms of a `match` have one type, so where types differ, each arm holds all the rest.

use ctest_core::sat::Checker;
use ctest_core::{Cell, Tuple, protocol};
use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::{Error, GenericParam};

use super::{Names, body, types};
use crate::parse::{Domain, Function, Kind, Slot, Source, Value};
use crate::plan::{Plan, Planned};
use crate::{limits, tokens};

pub(super) struct Dispatch {
    pub(super) statements: TokenStream,
    /// They need the harness that parses string literals.
    pub(super) converts_text: bool,
}

pub(super) fn statements(function: &Function, plan: &Plan, names: &Names) -> syn::Result<Dispatch> {
    let mut writer = Writer {
        function,
        plan,
        names,
        variables: variables(&plan.inputs),
        checker: None,
        chosen: Tuple::new(),
        calls: 0,
        converts_text: false,
    };
    Ok(Dispatch {
        statements: writer.from(0)?,
        converts_text: writer.converts_text,
    })
}

/// The variable of each input: its own name only if a later value uses that, so that a lint on the
/// name fires once.
fn variables(inputs: &[Planned]) -> Vec<Ident> {
    let variable = |(place, planned): (usize, &Planned)| match &planned.input.ident {
        Some(own) if inputs[place + 1..].iter().any(|later| uses(later, planned)) => own.clone(),
        _ => format_ident!("__value{place}", span = Span::mixed_site()),
    };
    inputs.iter().enumerate().map(variable).collect()
}

fn uses(later: &Planned, earlier: &Planned) -> bool {
    let mentions = |value: &&Value| {
        !matches!(value.kind, Kind::Text(_) | Kind::Literal { .. })
            && tokens::mentions(&value.text, &earlier.input.name)
    };
    later.values.iter().any(mentions)
}

/// A `match` that the compiler refuses, naming the variant, if `#[variants]` left one out.
fn variant_check(planned: &Planned, variable: &Ident) -> Option<TokenStream> {
    let Source::Values {
        all_variants: true, ..
    } = planned.input.source
    else {
        return None;
    };
    let is_fields =
        |tree: &_| matches!(tree, TokenTree::Group(g) if g.delimiter() != Delimiter::None);
    let path = |value: &&Value| -> TokenStream {
        value
            .tokens
            .clone()
            .into_iter()
            .take_while(|tree| !is_fields(tree))
            .collect()
    };
    let paths = planned.values.iter().map(path);
    let mut variable = variable.clone();
    variable.set_span(variable.span().located_at(planned.input.span));
    Some(quote! {
        #[allow(unreachable_patterns)]
        match #variable { #(#paths { .. } => {})* }
    })
}

struct Writer<'a> {
    function: &'a Function,
    plan: &'a Plan<'a>,
    names: &'a Names,
    variables: Vec<Ident>,
    checker: Option<Checker>,
    /// The cells that the enclosing arms have settled.
    chosen: Tuple,
    calls: usize,
    converts_text: bool,
}

impl<'a> Writer<'a> {
    /// Statements for the inputs from `first` on, and the call.
    fn from(&mut self, first: usize) -> syn::Result<TokenStream> {
        let mut statements = TokenStream::new();
        for (place, planned) in self.plan.inputs.iter().enumerate().skip(first) {
            let variable = self.variables[place].clone();
            let ty = self.annotation(planned);
            if let Some(value) = self.of_domain(planned, ty.as_ref()) {
                statements.extend(quote!(let #variable = #value;));
                continue;
            }
            let borrows = |ty| {
                planned
                    .values
                    .iter()
                    .any(|value| types::may_borrow(value, ty))
            };
            let rest = match (&planned.input.source, &ty) {
                (Source::CaseName, _) => {
                    let row = &self.names.row;
                    let ty = ty.unwrap_or_else(|| quote!(&str));
                    statements.extend(quote! {
                        let #variable: #ty = ::core::convert::From::from(#row.rsplit(' ').next().unwrap_or_default());
                    });
                    continue;
                }
                (Source::Violated, _) => {
                    let (row, mark) = (&self.names.row, protocol::VIOLATED_MARK);
                    let name = quote_spanned! {Span::call_site().located_at(planned.input.span)=>
                        #row.split(' ').find_map(|word| word.strip_prefix(#mark))
                    };
                    let ty = ty.iter();
                    statements.extend(quote!(let #variable #(: #ty)* = #name;));
                    continue;
                }
                (_, Some(ty)) if borrows(ty) => self.through_closure(place, ty)?,
                (_, None) if !has_one_literal_type(planned) => self.for_each_type(place)?,
                _ => {
                    let values: Vec<_> = planned
                        .values
                        .iter()
                        .map(|v| self.value(v, ty.as_ref()))
                        .collect();
                    let (ty, choice) = (ty.iter(), self.choose(planned, values));
                    statements.extend(quote!(let #variable #(: #ty)* = #choice;));
                    continue;
                }
            };
            return Ok(quote!(#statements #rest));
        }
        let call = self.call()?;
        Ok(quote!(#statements #call))
    }

    /// The number or the calls that the cells of a range or a sequence give.
    fn of_domain(&mut self, planned: &Planned, ty: Option<&TokenStream>) -> Option<TokenStream> {
        let (cells, first) = (&self.names.cells, planned.parameter?);
        Some(match &planned.input.domain {
            Domain::Listed => return None,
            Domain::Range {
                range, primitive, ..
            } => {
                let name = Ident::new(primitive, Span::call_site());
                let ty = quote!(::core::primitive::#name);
                if range.kind.is_float() {
                    return Some(quote!(#ty::from_bits(#cells[#first] as _)));
                }
                // The macro can't know how wide a pointer of the target is.
                let ends = [range.low, range.high].into_iter();
                let ends = ends.filter(|_| primitive.ends_with("size"));
                quote!({
                    #(const { ::core::assert!(#ends as #ty as i128 == #ends, "the range is too wide for this target") };)*
                    #cells[#first] as #ty
                })
            }
            Domain::Sequence { len, call } => {
                let call = ty.map(|_| types::without_lifetimes(call));
                let calls = planned.values.iter().map(|v| self.value(v, call.as_ref()));
                let (calls, indexes) = (calls.collect::<Vec<_>>(), 1_u128..);
                let arms = indexes.zip(calls).map(|(i, call)| quote!(#i => #call,));
                let [list, cell] = ["__calls", "__cell"].map(|n| Ident::new(n, Span::mixed_site()));
                let ty = ty.cloned().unwrap_or_else(|| quote!(::std::vec::Vec<_>));
                quote!({
                    let mut #list = <#ty>::new();
                    for #cell in &#cells[#first..][..#len] {
                        #list.push(match *#cell { #(#arms)* _ => break });
                    }
                    #list
                })
            }
        })
    }

    /// The type of an argument, unless it is inferred from the value.
    fn annotation(&self, planned: &Planned) -> Option<TokenStream> {
        let Slot::Argument(ty) = &planned.input.slot else {
            return None;
        };
        let text = ty.to_string();
        let generics = &self.function.signature.generics.params;
        let mut inferred = generics
            .iter()
            .filter_map(generic_name)
            .filter(|name| self.chosen_generic(name).is_none());
        let is_inferred = tokens::mentions(&text, "impl")
            || inferred.any(|name| tokens::mentions(&text, &name.to_string()));
        (!is_inferred).then(|| types::without_lifetimes(ty))
    }

    fn chosen_generic(&self, name: &Ident) -> Option<&'a Planned<'a>> {
        let is_it = |planned: &&Planned| {
            !matches!(planned.input.slot, Slot::Argument(_))
                && planned.input.ident.as_ref() == Some(name)
        };
        self.plan.inputs.iter().find(is_it)
    }

    fn value(&mut self, value: &Value, ty: Option<&TokenStream>) -> TokenStream {
        let (module, expression) = (&self.names.module, &value.tokens);
        match ty {
            Some(ty) if matches!(value.kind, Kind::Text(_)) && !ty.to_string().starts_with('&') => {
                self.converts_text = true;
                quote_spanned! {Span::call_site().located_at(value.span())=> {
                    use self::#module::Convert as _;
                    self::#module::Text::<#ty>(#expression, ::core::marker::PhantomData).convert()
                }}
            }
            _ => expression.clone(),
        }
    }

    /// The one of `arms` that the input's cell picks.
    fn choose(
        &self,
        planned: &Planned,
        arms: impl IntoIterator<Item = TokenStream>,
    ) -> TokenStream {
        let mut arms = arms.into_iter();
        let Some(parameter) = planned.parameter else {
            return arms.next().unwrap_or_default();
        };
        let cells = &self.names.cells;
        let indexes = (0..).map(Literal::usize_unsuffixed);
        let arms = indexes
            .zip(arms)
            .map(|(index, arm)| quote!(#index => #arm,));
        quote!(match #cells[#parameter] { #(#arms)* _ => ::core::unreachable!() })
    }

    fn through_closure(&mut self, place: usize, ty: &TokenStream) -> syn::Result<TokenStream> {
        let inputs = &self.plan.inputs;
        let planned = &inputs[place];
        // The closure can't capture what the values still need, so that is passed in after them.
        let (mut passed, mut declared) = (Vec::new(), Vec::new());
        for (earlier, variable) in inputs[..place].iter().zip(&self.variables) {
            if let Some(ty) = self.annotation(earlier).filter(|_| uses(planned, earlier)) {
                declared.push(quote!(#variable: #ty));
                passed.push(variable.clone());
            }
        }
        let (asyncness, wait) = (self.function.signature.asyncness, self.wait());
        let next = Ident::new("__next", Span::mixed_site());
        let call = |value| quote!(#next(#value, #(#passed),*) #wait);
        let arms: Vec<_> = planned
            .values
            .iter()
            .map(|v| call(self.value(v, Some(ty))))
            .collect();
        let (choice, rest) = (self.choose(planned, arms), self.from(place + 1)?);
        let variable = &self.variables[place];
        Ok(quote! {
            let mut #next = #asyncness |#variable: #ty, #(#declared),*| { #rest };
            #choice;
        })
    }

    fn for_each_type(&mut self, place: usize) -> syn::Result<TokenStream> {
        let planned = &self.plan.inputs[place];
        let mut arms = Vec::new();
        for (value, written) in planned.values.iter().enumerate() {
            let settled = self.chosen.len();
            self.chosen
                .extend(planned.parameter.map(|parameter| Cell { parameter, value }));
            // Types that a constraint keeps apart need not compile together.
            arms.push(if self.is_possible()? {
                let rest = self.from(place + 1)?;
                self.bind(place, &written.tokens, &rest)
            } else {
                quote!(::core::unreachable!())
            });
            self.chosen.truncate(settled);
        }
        let choice = self.choose(planned, arms);
        Ok(quote!(#choice;))
    }

    fn bind(&self, place: usize, value: &TokenStream, rest: &TokenStream) -> TokenStream {
        let input = self.plan.inputs[place].input;
        let mut name = input.ident.clone();
        name.iter_mut()
            .for_each(|name| name.set_span(Span::call_site()));
        let variable = &self.variables[place];
        match &input.slot {
            Slot::Type => {
                let ty = types::with_static_lifetimes(value);
                quote!({ type #name = #ty; #rest })
            }
            Slot::Const(ty) => quote!({ const #name: #ty = #value; #rest }),
            Slot::Argument(_) => quote!(match (#value,) { (#variable,) => { #rest } }),
        }
    }

    fn is_possible(&mut self) -> syn::Result<bool> {
        let design = &self.plan.description.design;
        let checker = self
            .checker
            .get_or_insert_with(|| Checker::new(&design.runnable()));
        checker
            .allows(&self.chosen)
            .map_err(|error| Error::new(Span::call_site(), error))
    }

    fn wait(&self) -> Option<TokenStream> {
        self.function.signature.asyncness.map(|_| quote!(.await))
    }

    fn call(&mut self) -> syn::Result<TokenStream> {
        let signature = &self.function.signature;
        self.calls += 1;
        if self.calls > limits::TYPE_COMBINATIONS {
            let message = format!(
                "the body would be compiled for more than {} combinations of types: \
                 use fewer, or give a generic parameter one concrete type",
                limits::TYPE_COMBINATIONS
            );
            return Err(Error::new(signature.ident.span(), message));
        }
        let Names {
            module,
            body,
            stage,
            ..
        } = self.names;
        let generics = signature.generics.params.iter().filter_map(generic_name);
        let generics = generics.map(|name| match self.chosen_generic(name) {
            Some(_) => quote!(#name),
            None => quote!(_),
        });
        let inputs = self.plan.inputs.iter().zip(&self.variables);
        let checks = inputs
            .clone()
            .map(|(planned, variable)| variant_check(planned, variable));
        let arguments = inputs.filter(|(p, _)| matches!(p.input.slot, Slot::Argument(_)));
        let arguments = arguments.map(|(_, variable)| variable);
        let (unmet, returned) = match body::assumes(self.function) {
            true => (
                quote!(#stage),
                quote!(if *#stage == "body" { *#stage = "returned" }),
            ),
            false => (quote!(), quote!(*#stage = "returned";)),
        };
        let wait = self.wait();
        let mut call = quote!(#body::<#(#generics),*>(#(#arguments,)* #unmet) #wait);
        if self.function.result().is_some() {
            call = quote!({
                use self::#module::Judge as _;
                self::#module::Returned(#call).judge(#stage)
            });
        }
        Ok(quote! {
            #(#checks)*
            *#stage = "body";
            #call;
            #[allow(unreachable_code)]
            { #returned }
        })
    }
}

fn generic_name(generic: &GenericParam) -> Option<&Ident> {
    match generic {
        GenericParam::Type(ty) => Some(&ty.ident),
        GenericParam::Const(constant) => Some(&constant.ident),
        GenericParam::Lifetime(_) => None,
    }
}

/// Whether the values of an argument are literals that are sure to have one type.
fn has_one_literal_type(planned: &Planned) -> bool {
    let type_key = |value: &'_ &Value| match &value.kind {
        Kind::Text(_) => Some("string".to_owned()),
        Kind::Literal { type_key, .. } => Some(type_key.clone()),
        _ => None,
    };
    let first = planned.values.first().and_then(type_key);
    matches!(planned.input.slot, Slot::Argument(_))
        && first.is_some()
        && planned.values.iter().all(|value| type_key(value) == first)
}
