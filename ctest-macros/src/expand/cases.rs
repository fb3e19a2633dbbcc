//! The inside of the test's module: the harness, its data, and a `#[test]` for each row.
//!
//! All of it is written as text, which is many times quicker than tokens in an unoptimised macro.

use std::fmt::Write;

use ctest_core::protocol::{self, Description};
use ctest_core::{Cell, Model};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::Names;
use crate::harness;
use crate::parse::{Function, Options, Source};
use crate::plan::Plan;

pub(super) fn items(
    function: &Function,
    options: &Options,
    plan: &Plan,
    names: &Names,
    converts_text: bool,
) -> TokenStream {
    let description = &plan.description;
    let attributes = &function.attributes;
    let names_case = function
        .inputs
        .iter()
        .any(|input| matches!(input.source, Source::CaseName));
    let parts = [
        (true, harness::RUN),
        (function.result().is_some(), harness::RESULT),
        (!attributes.wrappers.is_empty(), harness::HAND_OVER),
        (
            !description.design.known_failures.is_empty(),
            harness::KNOWN_FAILURE,
        ),
        (converts_text, harness::TEXT),
        (names_case, harness::CASE_NAME),
        (options.serial, harness::SERIAL),
    ];
    let mut source: String = parts
        .iter()
        .filter(|part| part.0)
        .map(|part| part.1)
        .collect();
    source += &match &attributes.should_panic {
        None => harness::NO_PANIC.to_owned(),
        Some(expected) => {
            let wrong = format!("the panic's message does not contain {expected:?}");
            let constants = constant("EXPECTED", expected) + &constant("WRONG_PANIC", &wrong);
            constants + harness::SHOULD_PANIC
        }
    };
    source += &data(description);
    source += &tests(
        description,
        &attributes.ignore.to_token_stream().to_string(),
    );
    let (source, dispatcher, tracking) =
        (harness::tokens(&source), &names.dispatcher, &plan.tracking);
    quote!(use super::#dispatcher as dispatch; #tracking #source)
}

fn constant(name: &str, text: &str) -> String {
    format!("const {name}: &str = {text:?};")
}

fn data(description: &Description) -> String {
    let text = description.to_string();
    let (version, hash) = (protocol::VERSION, protocol::hash(&text));
    format!(
        r#"const HEADER: &str = std::concat!("{version}\t{hash}\t", std::module_path!());
        const PLACE: &str = std::concat!(std::file!(), ":", std::line!());"#
    ) + &constant("DESCRIPTION", &text)
        + &constant(
            "ROWS_VARIABLE",
            &format!("{}{hash}", protocol::ROWS_VARIABLE),
        )
        + &constant("LABELS", &labels(&description.design.model))
}

/// A line for each parameter, of its cells in words, which join up to spell a row.
fn labels(model: &Model) -> String {
    let mut text = String::new();
    for parameter in 0..model.parameters().len() {
        let joint = if parameter == 0 { "" } else { ", " };
        for value in 0..model.size(parameter) {
            let _ = write!(
                text,
                "{joint}{}\t",
                model.spell([Cell { parameter, value }])
            );
        }
        text.push('\n');
    }
    text
}

fn tests(description: &Description, ignore: &str) -> String {
    let design = &description.design;
    let mut source = String::new();
    for (row, name) in description
        .rows
        .iter()
        .zip(protocol::case_names(&design.model, &description.rows))
    {
        let line = protocol::row_line(row, &name);
        let call = match design.known_failure(row) {
            None => format!("run(\"{line}\")"),
            Some(known) => {
                let values = design.model.spell(Cell::of_row(row));
                let message = format!("{}\nfailing case: {values}", known.did_not_fail());
                format!("run_known_failure(\"{line}\", {message:?})")
            }
        };
        let _ = writeln!(
            source,
            "#[::core::prelude::v1::test] {ignore} fn {name}() {{ {call} }}"
        );
    }
    source
}
