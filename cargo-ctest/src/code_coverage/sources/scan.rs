//! Finds the test code in one source file, and the files that it includes.
//!
//! It walks tokens rather than a syntax tree, so it also sees into macros such as `cfg_if!`, and
//! syntax that is newer than our parser does no harm.

use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenTree};
use syn::buffer::Cursor;
use syn::ext::IdentExt;
use syn::parse::discouraged::AnyDelimiter;
use syn::parse::{Parse, ParseStream, Parser};
use syn::token::{Brace, Bracket, Paren};
use syn::{Ident, LitStr, Meta, Token};

use super::attributes::{fixed_path, marks_test_code, module_paths};
use crate::code_coverage::counts::{Position, Span};

/// A source file at its place in a crate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    pub file: PathBuf,
    /// Where the files of its `mod` items are.
    pub children: PathBuf,
    /// Whether it is there for tests alone.
    pub is_test: bool,
}

impl Module {
    /// A file whose modules lie beside it: a crate root, a `mod.rs`, or one named by its path.
    pub fn root(file: PathBuf, is_test: bool) -> Self {
        let children = folder_of(&file).to_owned();
        Self {
            file,
            children,
            is_test,
        }
    }
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// What a file holds.
#[derive(Default)]
pub struct Contents {
    /// In order, and apart from each other.
    pub test_spans: Vec<Span>,
    /// The files that it may include. They need not exist.
    pub modules: Vec<Module>,
}

pub fn scan(module: &Module, text: &str) -> syn::Result<Contents> {
    // The compiler counts columns from after a byte order mark, and skips a `#!` line.
    let mut text = text.trim_start_matches('\u{feff}');
    if text.starts_with("#!/") {
        text = text.trim_start_matches(|character| character != '\n');
    }
    let line_ends = text.match_indices('\n').map(|(offset, _)| offset + 1);
    let mut scanner = Scanner {
        folder: folder_of(&module.file),
        line_starts: std::iter::once(0).chain(line_ends).collect(),
        contents: Contents::default(),
    };
    let scope = Scope {
        children: &module.children,
        paths: scanner.folder,
        is_test: module.is_test,
    };
    (|input: ParseStream| scanner.tokens(input, scope)).parse_str(text)?;
    Ok(scanner.contents)
}

#[derive(Clone, Copy)]
struct Scope<'a> {
    /// Where `mod name;` looks.
    children: &'a Path,
    /// What `#[path]` is relative to.
    paths: &'a Path,
    is_test: bool,
}

struct Scanner<'a> {
    folder: &'a Path,
    line_starts: Vec<usize>,
    contents: Contents,
}

impl Scanner<'_> {
    fn tokens(&mut self, input: ParseStream, scope: Scope) -> syn::Result<()> {
        while !input.is_empty() {
            let start = input.span();
            let (attributes, are_inner) = attributes(input)?;
            if !scope.is_test && attributes.iter().any(marks_test_code) {
                let scope = Scope {
                    is_test: true,
                    ..scope
                };
                let end = (!are_inner).then(|| end_of_marked_code(input));
                let mut last = start;
                let mut attributes = &*attributes;
                while !input.is_empty() && end.is_none_or(|end| input.cursor() < end) {
                    last = self.step(input, scope, attributes)?;
                    attributes = &[];
                }
                let start = self.position(start.byte_range().start);
                let end = self.position(last.byte_range().end);
                self.contents.test_spans.push(Span { start, end });
            } else if !are_inner && !input.is_empty() {
                self.step(input, scope, &attributes)?;
            }
        }
        Ok(())
    }

    /// Passes a module, a group or a token, and returns the span of its last token.
    fn step(
        &mut self,
        input: ParseStream,
        scope: Scope,
        attributes: &[Meta],
    ) -> syn::Result<proc_macro2::Span> {
        if (input.peek(Token![pub]) || input.peek(Token![mod]))
            && module_name(&input.fork()).is_ok()
        {
            return self.module(input, scope, attributes);
        }
        if let Some(path) = included_path(input.cursor()) {
            let module = Module::root(self.folder.join(path), scope.is_test);
            self.contents.modules.push(module);
        }
        self.token_tree(input, scope)
    }

    fn token_tree(&mut self, input: ParseStream, scope: Scope) -> syn::Result<proc_macro2::Span> {
        if input.peek(Brace) || input.peek(Bracket) || input.peek(Paren) {
            let (_, span, inside) = input.parse_any_delimiter()?;
            self.tokens(&inside, scope)?;
            Ok(span.close())
        } else {
            Ok(input.parse::<TokenTree>()?.span())
        }
    }

    /// Follows "Module source filenames" and "The `path` attribute" in the Rust Reference.
    fn module(
        &mut self,
        input: ParseStream,
        scope: Scope,
        attributes: &[Meta],
    ) -> syn::Result<proc_macro2::Span> {
        let name = module_name(input)?;
        let children = scope.children.join(&name);
        let paths = module_paths(attributes);
        let mut named = paths.iter().map(|path| scope.paths.join(path));
        if input.peek(Brace) {
            let folder = named.next().unwrap_or(children);
            let inside = Scope {
                children: &folder,
                paths: &folder,
                ..scope
            };
            return self.token_tree(input, inside);
        }
        let modules = &mut self.contents.modules;
        modules.extend(named.map(|file| Module::root(file, scope.is_test)));
        if attributes.iter().find_map(fixed_path).is_none() {
            modules.push(Module::root(children.join("mod.rs"), scope.is_test));
            modules.push(Module {
                file: children.with_extension("rs"),
                children,
                is_test: scope.is_test,
            });
        }
        self.token_tree(input, scope)
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let column = offset - self.line_starts[line - 1] + 1;
        Position::new(line as u32, column as u32)
    }
}

/// Passes one inner attribute or a run of outer ones, and says which it was.
fn attributes(input: ParseStream) -> syn::Result<(Vec<Meta>, bool)> {
    let mut attributes = Vec::new();
    let is_inner = input.peek(Token![#]) && input.peek2(Token![!]) && input.peek3(Bracket);
    while is_inner || input.peek(Token![#]) && input.peek2(Bracket) {
        input.parse::<Token![#]>()?;
        input.parse::<Option<Token![!]>>()?;
        // In a macro, an attribute may hold `$name`, which is not yet Rust.
        attributes.extend(syn::parse2(input.parse::<proc_macro2::Group>()?.stream()));
        if is_inner {
            break;
        }
    }
    Ok((attributes, is_inner))
}

/// Passes `pub mod name`, if a body or a semicolon follows.
fn module_name(input: ParseStream) -> syn::Result<String> {
    input.parse::<syn::Visibility>()?;
    input.parse::<Token![mod]>()?;
    let name = Ident::parse_any(input)?.unraw().to_string();
    if input.peek(Brace) || input.peek(Token![;]) {
        Ok(name)
    } else {
        Err(input.error("not a module"))
    }
}

/// The path in `include!("path")`.
fn included_path(cursor: Cursor) -> Option<String> {
    let (_, rest) = cursor.ident().filter(|(name, _)| name == "include")?;
    let (_, rest) = rest.punct().filter(|(mark, _)| mark.as_char() == '!')?;
    let (inside, ..) = rest.any_group()?;
    Some(syn::parse2::<LitStr>(inside.token_stream()).ok()?.value())
}

/// The end of the match arm, item, statement, field or expression that comes next.
fn end_of_marked_code<'a>(input: ParseStream<'a>) -> Cursor<'a> {
    let is_field = input.peek2(Token![:]) && !input.peek2(Token![::]);
    end_of::<syn::Arm>(input)
        .or_else(|| end_of::<syn::Stmt>(input))
        .or_else(|| is_field.then(|| end_of::<syn::FieldValue>(input))?)
        .or_else(|| (!is_field).then(|| end_of::<syn::Expr>(input))?)
        .unwrap_or_else(|| end_of_unparsed_code(input.cursor(), is_field))
}

fn end_of<'a, Node: Parse>(input: ParseStream<'a>) -> Option<Cursor<'a>> {
    let ahead = input.fork();
    ahead.parse::<Node>().ok().map(|_| ahead.cursor())
}

/// Code with `$name` in it does not parse, but it still ends at a body or a separator.
fn end_of_unparsed_code(mut cursor: Cursor, is_field: bool) -> Cursor {
    let separator = if is_field { ',' } else { ';' };
    while let Some((token, rest)) = cursor.token_tree() {
        cursor = rest;
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => break,
            TokenTree::Punct(mark) if mark.as_char() == separator => break,
            _ => {}
        }
    }
    cursor
}

#[cfg(test)]
mod tests;
