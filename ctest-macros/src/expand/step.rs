//! How each input gets its value from a row's cells.
//!
//! Most inputs are a `let` of a `match` on their cell. Two kinds can't be:
//! - A temporary dies at the end of its `match` arm, so the arms of a value that may borrow one
//!   call a closure that holds all the rest.
//! - The arms of a `match` have one type, so where types differ, each arm holds all the rest.

use std::collections::HashMap;

use ctest_core::protocol;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::{Names, types};
use crate::parse::{Domain, Function, Kind, Slot, Source, Value};
use crate::plan::Planned;
use crate::tokens;

pub(super) struct Step<'a> {
    pub(super) planned: &'a Planned<'a>,
    pub(super) variable: Ident,
    pub(super) form: Form,
    /// The values that it writes out wherever it stands.
    pub(super) size: usize,
}

pub(super) enum Form {
    /// A statement, before the rest.
    Let(TokenStream),
    /// What goes before and after the block that holds the rest.
    Closure(TokenStream, TokenStream),
    /// Each arm holds the rest.
    Types,
}

#[derive(Default)]
pub(super) struct Steps<'a> {
    /// Closures for values that no type affects, so that the arms of types need not repeat them.
    pub(super) shared: TokenStream,
    /// One for each input.
    pub(super) each: Vec<Step<'a>>,
    /// They need the harness that parses string literals.
    pub(super) converts_text: bool,
}

impl<'a> Steps<'a> {
    pub(super) fn new(function: &Function, inputs: &'a [Planned<'a>], names: &Names) -> Self {
        let used = earlier_inputs_used(inputs);
        let mut is_used = vec![false; inputs.len()];
        for &place in used.iter().flatten() {
            is_used[place] = true;
        }
        let mut writer = Writer {
            function,
            inputs,
            names,
            steps: Self::default(),
            under_types: false,
        };
        for (place, planned) in inputs.iter().enumerate() {
            // It has its own name only if a later value uses that, so that a lint on it fires once.
            let variable = match &planned.input.ident {
                Some(own) if is_used[place] => own.clone(),
                _ => format_ident!("__value{place}", span = Span::mixed_site()),
            };
            writer.add(planned, variable, &used[place]);
        }
        writer.steps
    }
}

/// For each input, the places of the earlier ones that its values name. Strings inside an
/// expression count, since a format string can use a name.
fn earlier_inputs_used(inputs: &[Planned]) -> Vec<Vec<usize>> {
    let mut places = HashMap::new();
    let mut all = Vec::new();
    for (place, planned) in inputs.iter().enumerate() {
        let mut used = Vec::new();
        for value in &planned.values {
            if !matches!(value.kind, Kind::Text(_) | Kind::Literal { .. }) {
                for word in tokens::words(&value.text) {
                    match places.get(word) {
                        Some(earlier) if !used.contains(earlier) => used.push(*earlier),
                        _ => {}
                    }
                }
            }
        }
        all.push(used);
        places.insert(&planned.input.name[..], place);
    }
    all
}

/// The one of `arms` that the input's cell picks.
pub(super) fn choose(planned: &Planned, mut arms: Vec<TokenStream>, names: &Names) -> TokenStream {
    let Some(parameter) = planned.parameter else {
        return arms.remove(0);
    };
    let (cells, indexes) = (&names.cells, (0..).map(Literal::usize_unsuffixed));
    quote!(match #cells[#parameter] { #(#indexes => #arms,)* _ => ::core::unreachable!() })
}

struct Writer<'a, 'b> {
    function: &'b Function,
    inputs: &'a [Planned<'a>],
    names: &'b Names,
    steps: Steps<'a>,
    /// An earlier input has arms of several types.
    under_types: bool,
}

impl<'a> Writer<'a, '_> {
    fn add(&mut self, planned: &'a Planned<'a>, variable: Ident, used: &[usize]) {
        let ty = self.annotation(planned);
        let is_listed = matches!(planned.input.domain, Domain::Listed);
        let mut size = planned.values.len().max(1);
        let form = match &ty {
            Some(ty) if is_listed && types::may_borrow(&planned.values, ty) => {
                self.closure(planned, &variable, ty, used)
            }
            None if is_listed && !has_one_type(planned) => {
                self.under_types |= size > 1;
                Form::Types
            }
            _ => {
                let mut value = self.expression(planned, ty.as_ref());
                if self.under_types && size > 1 && used.is_empty() && self.stands_alone(planned) {
                    let place = self.steps.each.len();
                    let make = format_ident!("__make{place}", span = Span::mixed_site());
                    (self.steps.shared).extend(quote!(let #make = || -> #ty { #value };));
                    (value, size) = (quote!(#make()), 1);
                }
                let ty = ty.iter();
                Form::Let(quote!(let #variable #(: #ty)* = #value;))
            }
        };
        self.steps.each.push(Step {
            planned,
            variable,
            form,
            size,
        });
    }

    /// Whether values that name no input mean the same in a closure outside the arms of types. A
    /// macro of the user's could hide a type's name, or an `.await`.
    fn stands_alone(&self, planned: &Planned) -> bool {
        let is_tied = |value: &&Value| {
            let text = value.text.replace("vec!", "").replace("format!", "");
            text.contains('!') || tokens::mentions(&text, "await")
        };
        let is_generic = |ty: &TokenStream| self.is_generic(ty, |_| true);
        matches!(&planned.input.slot, Slot::Argument(ty) if !is_generic(ty))
            && !planned.values.iter().any(is_tied)
    }

    /// Whether `ty` holds an `impl`, or a generic of the function that `counts`.
    fn is_generic(&self, ty: &TokenStream, counts: impl Fn(&Ident) -> bool) -> bool {
        let text = ty.to_string();
        let is_named = |name: &Ident| tokens::mentions(&text, &name.to_string());
        tokens::mentions(&text, "impl")
            || (self.function.generics.iter()).any(|(name, _)| is_named(name) && counts(name))
    }

    /// The type of an argument, unless it is inferred from the value.
    fn annotation(&self, planned: &Planned) -> Option<TokenStream> {
        let Slot::Argument(ty) = &planned.input.slot else {
            return None;
        };
        let is_inferred = self.is_generic(ty, |name| !takes_values(self.inputs, name));
        (!is_inferred).then(|| types::without_lifetimes(ty))
    }

    fn expression(&mut self, planned: &Planned, ty: Option<&TokenStream>) -> TokenStream {
        let Names {
            module, cells, row, ..
        } = self.names;
        let first = planned.parameter;
        match (&planned.input.source, &planned.input.domain) {
            (Source::CaseName, _) => {
                let name = quote!(#row.rsplit_once(' ').unwrap_or_default().1);
                match ty {
                    Some(_) => quote!(::core::convert::From::from(#name)),
                    None => name,
                }
            }
            (Source::Violated, _) => {
                let mark = protocol::VIOLATED_MARK;
                quote_spanned! {Span::call_site().located_at(planned.input.span)=>
                    ::core::iter::Iterator::find_map(&mut #row.split(' '), |word| word.strip_prefix(#mark))
                }
            }
            (_, Domain::Listed) => choose(planned, self.values(planned, ty), self.names),
            (
                _,
                Domain::Range {
                    range, primitive, ..
                },
            ) => {
                let name = Ident::new(primitive, Span::call_site());
                let ty = quote!(::core::primitive::#name);
                if range.kind.is_float() {
                    return quote!(#ty::from_bits(#cells[#first] as _));
                }
                // The macro can't know how wide a pointer of the target is.
                let ends = [range.low, range.high].into_iter();
                let ends = ends.filter(|_| primitive.ends_with("size"));
                quote!({
                    #(const { ::core::assert!(#ends as #ty as i128 == #ends, "the range is too wide for this target") };)*
                    #cells[#first] as #ty
                })
            }
            (_, Domain::Sequence { len, call }) => {
                let call = ty.map(|_| types::without_lifetimes(call));
                let calls = self.values(planned, call.as_ref());
                let indexes = (1..).map(Literal::usize_unsuffixed);
                let [list, cell] = ["__calls", "__cell"].map(|n| Ident::new(n, Span::mixed_site()));
                let ty = ty.cloned();
                let ty = ty.unwrap_or_else(|| quote!(self::#module::std::vec::Vec<_>));
                quote!({
                    let mut #list = <#ty>::new();
                    for #cell in &#cells[#first..][..#len] {
                        #list.push(match *#cell { #(#indexes => #calls,)* _ => break });
                    }
                    #list
                })
            }
        }
    }

    /// The expression of each value, with string literals parsed into `ty`.
    fn values(&mut self, planned: &Planned, ty: Option<&TokenStream>) -> Vec<TokenStream> {
        let module = &self.names.module;
        let parses = ty.is_some_and(|ty| !ty.to_string().starts_with('&'));
        let expression = |value: &&Value| {
            let written = &value.tokens;
            if !parses || !matches!(value.kind, Kind::Text(_)) {
                return written.clone();
            }
            self.steps.converts_text = true;
            quote_spanned! {Span::call_site().located_at(value.span())=> {
                use self::#module::Convert as _;
                self::#module::Text::<#ty>(#written, ::core::marker::PhantomData).convert()
            }}
        };
        planned.values.iter().map(expression).collect()
    }

    fn closure(
        &mut self,
        planned: &Planned,
        variable: &Ident,
        ty: &TokenStream,
        used: &[usize],
    ) -> Form {
        let mut arms = self.values(planned, Some(ty));
        // The closure can't capture what the values still need, so that is passed in after them.
        let (mut passed, mut declared) = (Vec::new(), Vec::new());
        for &place in used {
            let earlier = &self.steps.each[place];
            if let (variable, Some(ty)) = (&earlier.variable, self.annotation(earlier.planned)) {
                declared.push(quote!(#variable: #ty));
                passed.push(variable);
            }
        }
        let (module, asyncness) = (&self.names.module, &self.function.signature.asyncness);
        let next = Ident::new("__next", Span::mixed_site());
        for arm in &mut arms {
            *arm = quote!(#next(#arm, #(#passed),*));
            if asyncness.is_some() {
                // Futures inside one another would soon pass the compiler's limit on depth.
                *arm = quote!(self::#module::std::boxed::Box::pin(#arm).await);
            }
        }
        let choice = choose(planned, arms, self.names);
        Form::Closure(
            quote!(let mut #next = #asyncness |#variable: #ty, #(#declared),*|),
            quote!(; #choice;),
        )
    }
}

/// Whether the generic of this name is one of `inputs`, and not left to inference.
pub(super) fn takes_values(inputs: &[Planned], name: &Ident) -> bool {
    let mut generics = (inputs.iter()).take_while(|p| !matches!(p.input.slot, Slot::Argument(_)));
    generics.any(|planned| planned.input.ident.as_ref() == Some(name))
}

/// Whether the input is an argument whose values, if it has any, are literals of one type.
fn has_one_type(planned: &Planned) -> bool {
    fn type_key(value: &Value) -> Option<&str> {
        match &value.kind {
            Kind::Text(_) => Some("string"),
            Kind::Literal { type_key, .. } => Some(type_key),
            _ => None,
        }
    }
    let is_like_first =
        |v: &&Value| type_key(v).is_some() && type_key(v) == type_key(planned.values[0]);
    matches!(planned.input.slot, Slot::Argument(_)) && planned.values.iter().all(is_like_first)
}
