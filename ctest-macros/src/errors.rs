//! Gathers independent mistakes, so that the user sees them all at once.

use std::fmt::Display;

use proc_macro2::Span;

#[derive(Default)]
pub(crate) struct Errors(Option<syn::Error>);

impl Errors {
    pub(crate) fn add(&mut self, span: Span, message: impl Display) {
        self.keep::<()>(Err(syn::Error::new(span, message)));
    }

    /// The value of `result`, or nothing once its error has been noted.
    pub(crate) fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        let note = |error| match &mut self.0 {
            Some(earlier) => earlier.combine(error),
            None => self.0 = Some(error),
        };
        result.map_err(note).ok()
    }

    /// Fails with all that was noted so far, if anything was.
    pub(crate) fn stop_if_any(&mut self) -> syn::Result<()> {
        self.0.take().map_or(Ok(()), Err)
    }
}

/// `message`, then each of the constraints at fault on a line of its own.
pub(crate) fn listed(message: &str, conflict: &[String]) -> String {
    format!("{message}:\n  | {}", conflict.join("\n  | "))
}
