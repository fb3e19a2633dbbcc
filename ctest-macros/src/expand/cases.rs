//! The inside of the test's module: what the harness needs to know, and a `#[test]` for each row.
//!
//! It is written as text, which is many times quicker than tokens in an unoptimised macro.

use std::fmt::Write;

use ctest_core::Cell;
use ctest_core::protocol::{self, Description};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::Context;
use crate::harness;
use crate::plan::Plan;

/// Characters of one value in what a failing case prints. Every row that holds it repeats them.
const SPELT_LENGTH: usize = 200;

pub(super) fn items(context: &Context, plan: &Plan, converts_text: bool) -> TokenStream {
    let Context {
        function,
        options,
        names,
        harness: shared,
        ..
    } = context;
    let attributes = &function.attributes;
    let generic = [
        (function.result().is_some(), harness::RESULT),
        (converts_text, harness::TEXT),
    ];
    let mut source: String = generic
        .iter()
        .filter(|part| part.0)
        .map(|part| part.1)
        .collect();
    if options.serial {
        source += "pub(super) static SERIAL: std::sync::Mutex<()> = std::sync::Mutex::new(());";
    }
    // The crate may be `no_std`, and the module may have no prelude.
    source += "pub(super) extern crate std; use std::prelude::v1::*;";
    source += &shared.declarations;

    let (cases, tests) = cases(
        &plan.description,
        &attributes.ignore.to_token_stream().to_string(),
    );
    let text = plan.description.to_string();
    let (version, hash, rows) = (
        protocol::VERSION,
        protocol::hash(&text),
        protocol::ROWS_VARIABLE,
    );
    let judge_panic = attributes
        .should_panic
        .as_ref()
        .map_or("None".to_owned(), |expected| {
            let problem = format!("the panic's message does not contain {expected:?}");
            format!("Some(|message| (!message.contains({expected:?})).then_some({problem:?}))")
        });
    let _ = write!(
        source,
        r#"static TEST: Test = (
            dispatch,
            [
                ::core::concat!("{version}\t{hash}\t", ::core::module_path!()),
                ::core::concat!(::core::file!(), ":", ::core::line!()),
                {text:?},
                "{rows}{hash}",
                {cases:?},
            ],
            {judge_panic},
        );"#
    );
    source += &tests;
    let (source, dispatcher, tracking) =
        (harness::tokens(&source), &names.dispatcher, &plan.tracking);
    quote!(use super::#dispatcher as dispatch; #tracking #source)
}

/// The text of all the cases, and a `#[test]` for each. A number that points into one text
/// compiles a good deal quicker than a literal in each test.
///
/// A case has three fields: its row, its values in words and, for a known failure, what to say if
/// it does not fail.
fn cases(description: &Description, ignore: &str) -> (String, String) {
    let widened;
    let description = match description.drawn[..] {
        [] => description,
        _ => {
            widened = description.with_points(&description.points());
            &widened
        }
    };
    let (design, model) = (&description.design, &description.design.model);
    // Each cell is spelt once, and not once for each row.
    let spell = |parameter| {
        let spell = |value| shortened(model.spell([Cell { parameter, value }]));
        (0..model.size(parameter)).map(spell).collect()
    };
    let spelt: Vec<Vec<String>> = (0..model.parameters().len()).map(spell).collect();
    let (mut cases, mut tests) = (String::new(), String::new());
    for (row, name) in description
        .rows
        .iter()
        .zip(protocol::case_names(design, &description.rows))
    {
        let start = cases.len();
        let _ = writeln!(
            tests,
            "#[::core::prelude::v1::test] {ignore} fn {name}() {{ run({start}) }}"
        );
        let values: Vec<&str> = Cell::of_row(row)
            .map(|c| &spelt[c.parameter][c.value][..])
            .collect();
        let did_not_fail = design.known_failure(row).map(|known| known.did_not_fail());
        let did_not_fail = did_not_fail.unwrap_or_default().replace('\t', " ");
        let (line, values) = (protocol::row_line(design, row, &name), values.join(", "));
        let _ = write!(cases, "{line}\t{values}\t{did_not_fail}\t");
    }
    (cases, tests)
}

fn shortened(text: String) -> String {
    match text.char_indices().nth(SPELT_LENGTH) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
