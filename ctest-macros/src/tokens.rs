//! Questions about tokens that need no syntax tree.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use crate::limits;

/// The top level of `tokens`.
pub(crate) fn trees(tokens: &TokenStream) -> Vec<TokenTree> {
    tokens.clone().into_iter().collect()
}

/// Whether `test` holds of the tokens from some place on, in `tokens` or any group inside them.
pub(crate) fn any(tokens: &TokenStream, test: &dyn Fn(&[TokenTree], usize) -> bool) -> bool {
    let trees = trees(tokens);
    trees.iter().enumerate().any(|(at, tree)| {
        test(&trees, at) || matches!(tree, TokenTree::Group(group) if any(&group.stream(), test))
    })
}

pub(crate) fn is_punct(tree: Option<&TokenTree>, char: char) -> bool {
    matches!(tree, Some(TokenTree::Punct(punct)) if punct.as_char() == char)
}

pub(crate) fn is_word(tree: Option<&TokenTree>, word: &str) -> bool {
    matches!(tree, Some(TokenTree::Ident(ident)) if ident == word)
}

/// The words of `text`, those inside strings included.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c != '_' && !c.is_alphanumeric())
}

pub(crate) fn mentions(text: &str, name: &str) -> bool {
    words(text).any(|word| word == name)
}

/// Refuses tokens that would overflow the parser's stack, `outer` levels down already.
pub(crate) fn check_nesting(trees: &[TokenTree], outer: usize) -> syn::Result<()> {
    let mut depth = outer;
    for (at, tree) in trees.iter().enumerate() {
        match (tree, trees[..at].last()) {
            (TokenTree::Punct(punct), _) => match punct.as_char() {
                ',' | ';' => depth = outer,
                ':' | '#' | '\'' => {}
                _ => depth += 1,
            },
            // A keyword, or a call of what a call returns.
            (TokenTree::Ident(_), Some(TokenTree::Ident(_)))
            | (TokenTree::Group(_), Some(TokenTree::Group(_))) => depth += 1,
            _ => {}
        }
        if depth >= limits::NESTING {
            let message = format!(
                "brackets and operators nest past the limit of {} here: move some into a function or an alias",
                limits::NESTING
            );
            return Err(syn::Error::new(tree.span(), message));
        } else if let TokenTree::Group(group) = tree {
            check_nesting(&self::trees(&group.stream()), depth + 1)?;
        }
    }
    Ok(())
}

/// `tokens` with `edit` applied to each level of them.
pub(crate) fn edit(tokens: TokenStream, edit: fn(&mut Vec<TokenTree>)) -> TokenStream {
    let descend = |tree| match tree {
        TokenTree::Group(group) => regroup(&group, self::edit(group.stream(), edit)).into(),
        other => other,
    };
    let mut trees = tokens.into_iter().map(descend).collect();
    edit(&mut trees);
    trees.into_iter().collect()
}

/// A group like `group`, with other tokens inside.
pub(crate) fn regroup(group: &Group, inside: TokenStream) -> Group {
    let mut new = Group::new(group.delimiter(), inside);
    new.set_span(group.span());
    new
}

/// The tokens as text. Unlike their `Display`, this is the same under every compiler and however
/// they were spaced, which labels need.
pub(crate) fn print(tokens: TokenStream) -> String {
    const LONG: [&str; 9] = ["::", "..", "..=", "==", "!=", "<=", "=>", "&&", "||"];
    const SPACED: [&str; 12] = [
        "+", "-", "*", "/", "%", "^", "=", "==", "!=", "=>", "&&", "||",
    ];
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '"';
    let mut text = String::new();
    let mut trees = tokens.into_iter().peekable();
    while let Some(tree) = trees.next() {
        let word = match tree {
            TokenTree::Punct(punct) => {
                let mut operator = punct.to_string();
                let is_long = |start: &str, next: &TokenTree| {
                    matches!(next, TokenTree::Punct(_))
                        && LONG.contains(&&*format!("{start}{next}"))
                };
                while let Some(next) = trees.next_if(|next| is_long(&operator, next)) {
                    operator += &next.to_string();
                }
                let after_operand = text.ends_with(|c| in_word(c) || "')]}".contains(c));
                match &operator[..] {
                    "," | ";" | ":" => operator + " ",
                    binary if after_operand && SPACED.contains(&binary) => format!(" {binary} "),
                    _ => operator,
                }
            }
            TokenTree::Group(group) => {
                let inside = print(group.stream());
                match group.delimiter() {
                    Delimiter::Parenthesis => format!("({inside})"),
                    Delimiter::Bracket => format!("[{inside}]"),
                    Delimiter::Brace if text.is_empty() => format!("{{ {inside} }}"),
                    Delimiter::Brace => format!(" {{ {inside} }}"),
                    Delimiter::None => inside,
                }
            }
            word => word.to_string(),
        };
        if text.ends_with(in_word) && word.starts_with(in_word) {
            text.push(' ');
        }
        text += &word;
    }
    // rustfmt adds and removes trailing commas, which must not change a label.
    match text.strip_suffix(", ") {
        Some(items) if items.contains(", ") => items.to_owned(),
        _ => text.trim_end().to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn tokens_print_as_people_write_them_however_they_were_spaced() {
        for (spaced, printed) in [
            ("Some ( - 1 )", "Some(-1)"),
            ("Duration :: from_secs(2*3)", "Duration::from_secs(2 * 3)"),
            ("Vec::< Vec<u8> >::new()", "Vec::<Vec<u8>>::new()"),
            ("& mut [1 ,2, ]", "&mut[1, 2]"),
            ("Point{x:1,y:-2}", "Point { x: 1, y: -2 }"),
            ("(0 ..= 9,)", "(0..=9,)"),
            ("1 as u8", "1 as u8"),
        ] {
            assert_eq!(super::print(spaced.parse().unwrap()), printed);
        }
    }
}
