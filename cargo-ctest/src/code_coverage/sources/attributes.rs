//! What attributes say about the code under them.

use syn::punctuated::Punctuated;
use syn::{Expr, Lit, Meta, Token};

/// Attributes that make a function a test, by the last segment of their path.
const TEST_ATTRIBUTES: [&str; 6] = [
    "test",
    "bench",
    "combinatorial",
    "rstest",
    "test_case",
    "test_matrix",
];

/// Whether the code under this attribute exists for tests alone.
pub fn marks_test_code(attribute: &Meta) -> bool {
    let path = attribute.path();
    if path.is_ident("cfg") {
        let predicate = arguments(attribute);
        return predicate.first().and_then(outside_tests) == Some(false);
    }
    let last = path.segments.last();
    last.is_some_and(|last| TEST_ATTRIBUTES.iter().any(|name| last.ident == name))
}

/// The value of a `cfg` predicate in builds that are not tests, if all of them agree.
fn outside_tests(predicate: &Meta) -> Option<bool> {
    let operands: Vec<_> = arguments(predicate).iter().map(outside_tests).collect();
    let decided_by = |value| {
        if operands.contains(&Some(value)) {
            Some(value)
        } else {
            (!operands.contains(&None)).then_some(!value)
        }
    };
    match predicate.path().get_ident()?.to_string().as_str() {
        "test" | "doctest" => Some(false),
        _ if operands.is_empty() => None,
        "not" => operands[0].map(|value| !value),
        "all" => decided_by(false),
        "any" => decided_by(true),
        _ => None,
    }
}

/// The files that `#[path]` may name for a module, under `cfg_attr` too.
pub fn module_paths(attributes: &[Meta]) -> Vec<String> {
    let mut paths = Vec::new();
    for attribute in attributes {
        if attribute.path().is_ident("cfg_attr") {
            paths.extend(module_paths(&arguments(attribute)));
        } else {
            paths.extend(fixed_path(attribute));
        }
    }
    paths
}

/// The file that a plain `#[path]` names.
pub fn fixed_path(attribute: &Meta) -> Option<String> {
    match attribute {
        Meta::NameValue(pair) if pair.path.is_ident("path") => match &pair.value {
            Expr::Lit(value) => match &value.lit {
                Lit::Str(path) => Some(path.value()),
                _ => None,
            },
            _ => None,
        },
        _ => None,
    }
}

fn arguments(attribute: &Meta) -> Vec<Meta> {
    let Meta::List(list) = attribute else {
        return Vec::new();
    };
    let arguments = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
    arguments.into_iter().flatten().collect()
}
