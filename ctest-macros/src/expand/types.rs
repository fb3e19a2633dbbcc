//! What can be told from the spelling of types and values.

use proc_macro2::{Ident, Punct, Spacing, Span, TokenStream, TokenTree};

use crate::parse::Value;
use crate::tokens;

/// Types that hold no borrow, unless their arguments do.
const OWNED: [&str; 27] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32",
    "u64", "u128", "usize", "String", "PathBuf", "Duration", "Option", "Result", "Vec", "Box",
    "Rc", "Arc", "HashMap", "BTreeMap",
];

/// Whether one of these values of type `ty` may borrow a temporary. A wrong yes costs only compile
/// time.
pub(super) fn may_borrow(values: &[&Value], ty: &TokenStream) -> bool {
    let makes_reference = |trees: &[TokenTree], at: usize| {
        ['&', '.', '!', '*']
            .iter()
            .any(|&char| tokens::is_punct(trees.get(at), char))
    };
    let holds_reference = |trees: &[TokenTree], at: usize| match &trees[at] {
        TokenTree::Ident(name) => !OWNED.iter().any(|owned| name == owned),
        tree => tokens::is_punct(Some(tree), '&'),
    };
    let borrows = |value: &&Value| {
        value.text.contains(['&', '.', '!', '*']) && tokens::any(&value.tokens, &makes_reference)
    };
    values.iter().any(borrows) && tokens::any(ty, &holds_reference)
}

/// `ty` for use outside the function that declares its lifetimes.
pub(super) fn without_lifetimes(ty: &TokenStream) -> TokenStream {
    if tokens::mentions(&ty.to_string(), "for") {
        // Those of a `for<'a>` are declared in the type itself.
        return ty.clone();
    }
    tokens::edit(ty.clone(), |trees| {
        for at in 1..trees.len() {
            if tokens::is_punct(trees.get(at - 1), '\'')
                && !tokens::is_word(trees.get(at), "static")
            {
                trees[at] = Ident::new("_", trees[at].span()).into();
            }
        }
    })
}

/// `ty` for use in a type alias, which can't elide a lifetime as `&str` does.
pub(super) fn with_static_lifetimes(ty: &TokenStream) -> TokenStream {
    let text = ty.to_string();
    if ["fn", "Fn", "FnMut", "FnOnce"]
        .iter()
        .any(|name| tokens::mentions(&text, name))
    {
        // There an elided lifetime means any lifetime.
        return ty.clone();
    }
    tokens::edit(ty.clone(), |trees| {
        let forever = || Ident::new("static", Span::call_site()).into();
        for at in (0..trees.len()).rev() {
            let is = |at, char| tokens::is_punct(trees.get(at), char);
            if is(at, '&') && !is(at + 1, '\'') {
                trees.splice(
                    at + 1..at + 1,
                    [Punct::new('\'', Spacing::Joint).into(), forever()],
                );
            } else if is(at, '\'') && tokens::is_word(trees.get(at + 1), "_") {
                trees[at + 1] = forever();
            }
        }
    })
}
