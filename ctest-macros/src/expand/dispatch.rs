//! The statements that build the values of any row, in order, and call the body with them.

use ctest_core::sat::Checker;
use ctest_core::{Cell, Tuple};
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::quote;
use syn::Error;

use super::step::{self, Form, Step, Steps};
use super::{Context, Names, types};
use crate::limits;
use crate::parse::{Slot, Source, Value};
use crate::plan::Plan;

pub(crate) struct Dispatch {
    pub(super) statements: TokenStream,
    /// They need the harness that parses string literals.
    pub(super) converts_text: bool,
}

impl Dispatch {
    pub(crate) fn new(context: &Context, plan: &Plan) -> syn::Result<Self> {
        let steps = Steps::new(context.function, &plan.inputs, &context.names);
        let mut nested = (steps.each.iter()).filter(|step| !matches!(step.form, Form::Let(_)));
        if let Some(step) = nested.nth(limits::NESTED_INPUTS) {
            let message = format!(
                "a test may have {} parameters that are generic or may borrow a temporary: split it",
                limits::NESTED_INPUTS
            );
            return Err(Error::new(step.planned.input.span, message));
        }
        let mut writer = Writer {
            context,
            plan,
            call: call(context, plan, &steps.each),
            checker: None,
            chosen: Tuple::new(),
            calls: 0,
            values: 0,
        };
        let mut statements = steps.shared;
        statements.extend(writer.nest(&steps.each)?);
        Ok(Self {
            statements,
            converts_text: steps.converts_text,
        })
    }
}

struct Writer<'a> {
    context: &'a Context<'a>,
    plan: &'a Plan<'a>,
    call: TokenStream,
    checker: Option<Checker>,
    /// The cells that the enclosing arms have settled.
    chosen: Tuple,
    /// How many of each are written so far.
    calls: usize,
    values: usize,
}

impl Writer<'_> {
    /// `steps`, and then the call.
    fn nest(&mut self, steps: &[Step]) -> syn::Result<TokenStream> {
        let mut statements = TokenStream::new();
        for (place, step) in steps.iter().enumerate() {
            self.values += step.size;
            if self.values > limits::WRITTEN_VALUES {
                let message = format!(
                    "a test may have {} values in all, where those that may depend on a type count \
                     once for each combination of types: use fewer",
                    limits::WRITTEN_VALUES
                );
                return Err(Error::new(step.planned.input.span, message));
            }
            let rest = &steps[place + 1..];
            match &step.form {
                Form::Let(statement) => statements.extend([statement.clone()]),
                Form::Closure(before, after) => {
                    let rest = self.nest(rest)?;
                    return Ok(quote!(#statements #before { #rest } #after));
                }
                Form::Types => {
                    let choice = self.for_each_type(step, rest)?;
                    return Ok(quote!(#statements #choice;));
                }
            }
        }
        self.calls += 1;
        if self.calls > limits::TYPE_COMBINATIONS {
            let message = format!(
                "the body would be compiled for more than {} combinations of types: \
                 use fewer, or give a generic parameter one concrete type",
                limits::TYPE_COMBINATIONS
            );
            let name = &self.context.function.signature.ident;
            return Err(Error::new(name.span(), message));
        }
        statements.extend([self.call.clone()]);
        Ok(statements)
    }

    fn for_each_type(&mut self, step: &Step, rest: &[Step]) -> syn::Result<TokenStream> {
        let planned = step.planned;
        let mut arms = Vec::new();
        for (value, written) in planned.values.iter().enumerate() {
            let settled = self.chosen.len();
            self.chosen
                .extend(planned.parameter.map(|parameter| Cell { parameter, value }));
            // Types that a constraint keeps apart need not compile together.
            arms.push(match planned.values.len() == 1 || self.is_possible()? {
                true => bind(step, &written.tokens, &self.nest(rest)?),
                false => quote!(::core::unreachable!()),
            });
            self.chosen.truncate(settled);
        }
        Ok(step::choose(planned, arms, &self.context.names))
    }

    fn is_possible(&mut self) -> syn::Result<bool> {
        let design = &self.plan.description.design;
        let checker = self
            .checker
            .get_or_insert_with(|| Checker::within(&design.runnable(), design.options.max_steps));
        checker
            .allows(&self.chosen)
            .map_err(|error| Error::new(Span::call_site(), error))
    }
}

/// `rest`, where the input of `step` is `value`.
fn bind(step: &Step, value: &TokenStream, rest: &TokenStream) -> TokenStream {
    let (input, variable) = (step.planned.input, &step.variable);
    let mut name = input.ident.clone();
    name.iter_mut()
        .for_each(|name| name.set_span(Span::call_site()));
    match &input.slot {
        Slot::Type => {
            let ty = types::with_static_lifetimes(value);
            quote!({ type #name = #ty; #rest })
        }
        Slot::Const(ty) => quote!({ const #name: #ty = #value; #rest }),
        Slot::Argument(_) => quote!(match (#value,) { (#variable,) => { #rest } }),
    }
}

/// Calls the body with the variables of `steps`, and notes how far the case gets.
fn call(context: &Context, plan: &Plan, steps: &[Step]) -> TokenStream {
    let function = context.function;
    let Names {
        module,
        body,
        stage,
        ..
    } = &context.names;
    let generics = (function.generics.iter())
        .filter(|(_, conditions)| plan.configuration.has(conditions))
        .map(|(name, _)| match step::takes_values(&plan.inputs, name) {
            true => quote!(#name),
            false => quote!(_),
        });
    let checks = steps.iter().map(variant_check);
    let arguments = (steps.iter())
        .filter(|step| matches!(step.planned.input.slot, Slot::Argument(_)))
        .map(|step| &step.variable);
    let (unmet, returned) = match context.assumes {
        true => (
            quote!(#stage),
            quote!(if *#stage == "body" { *#stage = "returned" }),
        ),
        false => (quote!(), quote!(*#stage = "returned";)),
    };
    let wait = (function.signature.asyncness.as_ref()).map(|_| quote!(.await));
    let mut call = quote!(#body::<#(#generics),*>(#(#arguments,)* #unmet) #wait);
    if function.result().is_some() {
        call = quote!({
            use self::#module::Judge as _;
            self::#module::Returned(#call).judge(#stage)
        });
    }
    quote! {
        #(#checks)*
        *#stage = "body";
        #call;
        #[allow(unreachable_code)]
        { #returned }
    }
}

/// A `match` that the compiler refuses, naming the variant, if `#[variants]` left one out.
fn variant_check(step: &Step) -> Option<TokenStream> {
    let input = step.planned.input;
    let Source::Values {
        all_variants: true, ..
    } = input.source
    else {
        return None;
    };
    let is_fields =
        |tree: &_| matches!(tree, TokenTree::Group(g) if g.delimiter() != Delimiter::None);
    let path = |value: &&Value| -> TokenStream {
        let trees = value.tokens.clone().into_iter();
        trees.take_while(|tree| !is_fields(tree)).collect()
    };
    let paths = step.planned.values.iter().map(path);
    let mut variable = step.variable.clone();
    variable.set_span(variable.span().located_at(input.span));
    Some(quote! {
        #[allow(unreachable_patterns)]
        match #variable { #(#paths { .. } => {})* }
    })
}
