//! Combinatorial testing: one ordinary test for each row of a covering array.
//!
//! Most faults need only two or three values together, so a few rows that hold every such
//! combination find what the full product would. [`macro@combinatorial`] makes those rows while
//! compiling. They run under `cargo test`; `cargo ctest` adds coverage figures and a gate.

mod errors;
mod expand;
mod harness;
mod limits;
mod parse;
mod plan;
mod tokens;
mod value_list;

use proc_macro2::TokenStream;

use errors::Errors;
use parse::{Function, Options};
use plan::{Configuration, Plan};

/// Turns a function into a module of tests that hold every valid combination of `t` values.
///
/// ```
/// use ctest_macros::combinatorial;
///
/// #[combinatorial(t = 2, constraints = "text == empty => !twice")]
/// fn trimming_never_adds(
///     #[values(empty = "", "a", spaced = " a ")] text: &str,
///     #[values(' ', 'a')] edge: char,
///     twice: bool,
/// ) {
///     let text = text.repeat(if twice { 2 } else { 1 });
///     assert!(text.trim_matches(edge).len() <= text.len());
/// }
/// ```
///
/// | option | meaning |
/// |---|---|
/// | `t = N` | the strength, 2 by default |
/// | `constraints = "a => b; x in [u, v]"` | no row breaks one |
/// | `strength(3, [a, b, c])` | a higher strength among some parameters |
/// | `include(a = x, b = y)` | a row, whole or partial, that must be present |
/// | `known_failure(when = "..", reason = "..")` | one case must fail, and the others avoid it |
/// | `invalid_when(name = "..")`, `invalid_once` | an invalid combination, tested on purpose |
/// | `cases = N`, `exclusion(..)` | the number of rows, and the regions of `rrt` |
/// | `rows = "path.tsv"` | start from the rows in this file |
/// | `strategy = ".."`, `effort = "fast"`, `seed = N` | how the rows are found |
/// | `serial` | the cases run one at a time |
/// | `follow_ups = false` | `cargo ctest` runs no more rows to find the cause of a failure |
///
/// | on a parameter | meaning |
/// |---|---|
/// | `#[values(a, label = b)]` | any expressions; a `bool` needs none |
/// | `#[variants(A, B)]` | all the variants of an enum |
/// | `#[values_from(list)]` | the values of a [`value_list!`] |
/// | `#[types(A, B)]` | on a type parameter |
/// | `#[invalid(a, b)]`, `#[violated]` | invalid values, and which input of a case is invalid |
/// | `#[range(0..=100)]` | boundary values in arrays, any of its numbers when sampling |
/// | `#[sequence(len = 4, a, b)]` | a `Vec` of up to 4 calls |
/// | `#[fixture(expr)]`, `#[case_name]` | not combined: built for each case |
///
/// `docs/attribute.md` in the repository is the full manual.
#[proc_macro_attribute]
pub fn combinatorial(
    options: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    expand_function(&options.into(), &item.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Ends a case whose precondition is false. The case neither fails nor earns coverage.
///
/// It works directly in the body of a [`macro@combinatorial`] test. Anywhere else, a closure in
/// that body included, it is a compile error.
///
/// ```
/// use ctest_macros::{assume, combinatorial};
///
/// #[combinatorial]
/// fn opens(#[values("/dev/null", "/dev/zero")] path: &str, write: bool) {
///     assume!(std::fs::exists(path).unwrap());
///     std::fs::File::options().read(true).write(write).open(path).unwrap();
/// }
/// ```
#[proc_macro]
pub fn assume(condition: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand::assume(condition.into()).into()
}

/// Names lists of values or types, which tests use with `#[values_from(name)]`.
///
/// Paths in a list are resolved where it is used. If the dependency is renamed, start with
/// `crate = its_name;`.
///
/// ```
/// use ctest_macros::{combinatorial, value_list};
///
/// value_list! {
///     pub(crate) sizes = [0, 1, page = 4096];
/// }
///
/// #[combinatorial]
/// fn reserves(#[values_from(sizes)] size: usize, #[values_from(sizes)] #[values(7)] more: usize) {
///     assert!(Vec::<u8>::with_capacity(size + more).capacity() >= size);
/// }
/// ```
#[proc_macro]
pub fn value_list(lists: proc_macro::TokenStream) -> proc_macro::TokenStream {
    value_list::define(lists.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

fn expand_function(written_options: &TokenStream, item: &TokenStream) -> syn::Result<TokenStream> {
    tokens::check_nesting(&tokens::trees(written_options), 0)?;
    let mut head = tokens::trees(item);
    let body = head.pop();
    tokens::check_nesting(&head, 0)?;
    let mut item = parse::bracket_fragments(head.into_iter().collect());
    item.extend(body);
    let item = &item;
    let mut errors = Errors::default();
    let options = Options::parse(written_options.clone(), &mut errors);
    let function = Function::parse(item.clone(), &options.shared_lists, &mut errors)?;
    if let Some(path) = function.awaited_lists.first() {
        return Ok(value_list::fetch(path, written_options, item));
    }
    let context = expand::Context::new(&function, &options, item);
    let test = |configuration: &Configuration| {
        let mut plan = Plan::new(&function, &options, configuration)?;
        // Both may refuse, and finding rows is the slower.
        let dispatch = expand::Dispatch::new(&context, &plan)?;
        plan.find_rows(&function, &options)?;
        Ok(context.test(&plan, &dispatch))
    };
    let expand = |configuration: &Configuration| {
        test(configuration).unwrap_or_else(|error| context.refusal(error, configuration))
    };
    let configurations = errors
        .stop_if_any()
        .and_then(|()| Configuration::all(&function));
    let expansion = match configurations {
        Ok(all) => all.iter().map(expand).collect(),
        Err(error) => context.refusal(error, &Configuration::default()),
    };
    Ok(context.finish(expansion))
}
