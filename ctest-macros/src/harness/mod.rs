//! The code that runs and records cases, as source text for the user's crate.
//!
//! There is no runtime crate, and a copy of the harness for each function would cost more to
//! compile than a dozen cases do. So the first function of a crate brings it, and the others,
//! which can't know its path, call it by its symbol. Only the speed rests on the memory of that
//! between expansions: a function expanded without it brings a copy under a symbol of its own.

use std::sync::OnceLock;

use proc_macro2::TokenStream;

// Never compiled here, but declared so that rustfmt finds them.
#[cfg(false)]
mod hand_over;
#[cfg(false)]
mod result;
#[cfg(false)]
mod run;
#[cfg(false)]
mod text;

/// Judges what a body returns. It is generic, so each test that needs it has its own.
pub(crate) const RESULT: &str = include_str!("result.rs");

/// Parses a string literal into a parameter's type. It is generic too.
pub(crate) const TEXT: &str = include_str!("text.rs");

/// Runs and records rows.
static RUN: Shared = Shared {
    definition: include_str!("run.rs"),
    declarations: r#"
        type Test = (
            fn(&[u128], &'static str, &mut &'static str),
            [&'static str; 5],
            Option<fn(&str) -> Option<&str>>,
        );
        unsafe extern "Rust" {
            #[link_name = "SYMBOL_run"]
            safe fn run_case(test: &Test, start: usize);
        }
        fn run(start: usize) { run_case(&TEST, start) }"#,
    symbol: OnceLock::new(),
};

/// Gets a row past attributes such as `#[tokio::test]`.
static HAND_OVER: Shared = Shared {
    definition: include_str!("hand_over.rs"),
    declarations: r#"
        pub(super) static TURN: std::sync::Mutex<bool> = std::sync::Mutex::new(false);
        unsafe extern "Rust" {
            #[link_name = "SYMBOL_hand_over"]
            pub(super) safe fn hand_over(
                turn: &'static std::sync::Mutex<bool>, cells: &[u128], row: &'static str,
                stage: &mut &'static str, wrapped: fn(),
            );
            #[link_name = "SYMBOL_take_over"]
            pub(super) safe fn take_over(turn: &'static std::sync::Mutex<bool>)
                -> (std::vec::Vec<u128>, &'static str, std::boxed::Box<dyn AsMut<&'static str> + Send>);
        }"#,
    symbol: OnceLock::new(),
};

/// Code that one function of a crate defines for all.
struct Shared {
    definition: &'static str,
    /// Must match the signatures in the definition.
    declarations: &'static str,
    /// What stands for `SYMBOL` in both, once a function has brought the definition.
    symbol: OnceLock<String>,
}

/// What one annotated function needs of the shared code.
#[derive(Default)]
pub(crate) struct Harness {
    /// The parts that no earlier function brought, to stand beside this one.
    pub(crate) definitions: TokenStream,
    /// For the inside of its module.
    pub(crate) declarations: String,
}

impl Harness {
    pub(crate) fn new(function: &str, has_wrappers: bool) -> Self {
        let mut harness = Self::default();
        for shared in [&RUN].into_iter().chain(has_wrappers.then_some(&HAND_OVER)) {
            let symbol = shared.symbol.get_or_init(|| {
                // Two crates, or two copies of this macro, may put a harness in one binary.
                let (copy, file) = (
                    concat!(env!("CARGO_PKG_VERSION"), file!()),
                    proc_macro::Span::call_site().file(),
                );
                let hash = ctest_core::protocol::hash(&format!("{copy} {file} {function}"));
                let symbol = format!("ctest_{hash}");
                let definition = shared.definition.replace("SYMBOL", &symbol);
                let item = format!(
                    "#[cfg(test)]
                    #[allow(clippy::significant_drop_tightening, clippy::useless_let_if_seq)]
                    const _: () = {{ mod harness {{ {definition} }} }};"
                );
                harness.definitions.extend(tokens(&item));
                symbol
            });
            harness.declarations += &shared.declarations.replace("SYMBOL", symbol);
        }
        harness
    }
}

pub(crate) fn tokens(source: &str) -> TokenStream {
    // The compiler's own lexer is optimised, and `proc_macro2`'s is not.
    let tokens: proc_macro::TokenStream = source.parse().expect("generated source is well formed");
    tokens.into()
}
