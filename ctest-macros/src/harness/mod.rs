//! The code that goes into each test's module, as source text.
//!
//! There is no runtime crate, so every annotated function compiles these files again. They are
//! kept short, and a test gets only those that it needs.

use proc_macro2::TokenStream;

// Never compiled here, but declared so that rustfmt finds them.
#[cfg(false)]
mod hand_over;
#[cfg(false)]
mod known_failure;
#[cfg(false)]
mod result;
#[cfg(false)]
mod run;
#[cfg(false)]
mod should_panic;
#[cfg(false)]
mod text;

/// Runs and records a row.
pub(crate) const RUN: &str = include_str!("run.rs");
/// Judges a `#[should_panic]` body.
pub(crate) const SHOULD_PANIC: &str = include_str!("should_panic.rs");
/// Runs a row that must fail.
pub(crate) const KNOWN_FAILURE: &str = include_str!("known_failure.rs");
/// Judges what a body returns.
pub(crate) const RESULT: &str = include_str!("result.rs");
/// Gets a row past attributes such as `#[tokio::test]`.
pub(crate) const HAND_OVER: &str = include_str!("hand_over.rs");
/// Parses a string literal into a parameter's type.
pub(crate) const TEXT: &str = include_str!("text.rs");
/// Judges any other body.
pub(crate) const NO_PANIC: &str =
    "fn verdict<'a>(_: &str, failure: Option<&'a str>) -> Option<&'a str> { failure }";
/// Finds the name at the end of a row's line.
pub(crate) const CASE_NAME: &str = "pub(super) fn case_name(row: &str) -> &'static str {
    row.rsplit(' ').next().unwrap_or_default().to_owned().leak()
}";
/// Held by each case of a `serial` test.
pub(crate) const SERIAL: &str = "pub(super) static SERIAL: sync::Mutex<()> = sync::Mutex::new(());";

pub(crate) fn tokens(source: &str) -> TokenStream {
    // The compiler's own lexer is optimised, and `proc_macro2`'s is not.
    let tokens: proc_macro::TokenStream = source.parse().expect("generated source is well formed");
    tokens.into()
}
