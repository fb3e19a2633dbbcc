//! The `$e:expr` of a `macro_rules!` binds as one operand, but the compiler forgets that once it
//! has passed through us: `$e * 2` would be 3 for `1 + 1`. So it gets real brackets.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};
use syn::Expr;

use crate::tokens::{self, is_punct};

/// `tokens`, with brackets around each fragment that its neighbours could split.
pub(crate) fn bracket_fragments(tokens: TokenStream) -> TokenStream {
    match tokens::any(&tokens, &|trees, at| fragment(&trees[at]).is_some()) {
        true => tokens::edit(tokens, |trees| bracket(trees)),
        false => tokens,
    }
}

fn bracket(trees: &mut [TokenTree]) {
    for at in 0..trees.len() {
        if let Some(group) = fragment(&trees[at])
            && let Ok(expression) = syn::parse2(group.stream())
            && could_split(
                &ungrouped(expression),
                trees[..at].last(),
                trees.get(at + 1),
            )
        {
            let mut brackets = Group::new(Delimiter::Parenthesis, group.stream());
            // As ours, they are needless to no lint.
            brackets.set_span(Span::call_site().located_at(group.span()));
            trees[at] = brackets.into();
        }
    }
}

fn fragment(tree: &TokenTree) -> Option<&Group> {
    match tree {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => Some(group),
        _ => None,
    }
}

fn could_split(expression: &Expr, before: Option<&TokenTree>, after: Option<&TokenTree>) -> bool {
    match expression {
        Expr::Unary(_) | Expr::Reference(_) => match after {
            Some(TokenTree::Group(group)) => group.delimiter() != Delimiter::Brace,
            Some(TokenTree::Punct(dot)) if dot.as_char() == '.' => dot.spacing() == Spacing::Alone,
            _ => is_punct(after, '?'),
        },
        Expr::Binary(_) | Expr::Cast(_) | Expr::Closure(_) | Expr::Range(_) => {
            let ends = |tree| is_punct(tree, ',') || is_punct(tree, ';') || tree.is_none();
            !ends(before) || !ends(after)
        }
        _ => false,
    }
}

pub(super) fn ungrouped(expression: Expr) -> Expr {
    match expression {
        Expr::Group(group) => ungrouped(*group.expr),
        other => other,
    }
}
