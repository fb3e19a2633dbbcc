//! The rows that `rows = "file.tsv"` starts from.

use std::env;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use ctest_core::protocol::NEW_ROWS_FILES_VARIABLE;
use ctest_core::suite_file::{self, Aliases, Cause};
use ctest_core::{Model, PartialRow};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, LitStr};

use crate::limits::{ROWS_FILE_LINES, ROWS_FILE_MEGABYTES};

const BYTES: usize = ROWS_FILE_MEGABYTES << 20;

/// The rows whose labels the model still has, and an item that makes cargo watch the file.
pub(super) fn read(written: &LitStr, model: &Model) -> syn::Result<(Vec<PartialRow>, TokenStream)> {
    let name = written.value();
    let fail = |message: String| Error::new(written.span(), message);
    let path = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(&name);
    let bytes = match start_of(&path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == ErrorKind::NotFound => {
            // Cargo can't watch a missing file, but it rebuilds once the variable is gone.
            let watch = quote!(
                const _: Option<&str> = std::option_env!(#NEW_ROWS_FILES_VARIABLE);
            );
            return match env::var_os(NEW_ROWS_FILES_VARIABLE) {
                Some(_) => Ok((Vec::new(), watch)),
                None => Err(fail(format!(
                    "the package has no file `{name}`: run `cargo ctest optimize` to write it"
                ))),
            };
        }
        Err(error) => return Err(fail(format!("can't read `{name}`: {error}"))),
    };
    let text = text(&bytes).map_err(|problem| fail(format!("`{name}` {problem}")))?;
    let suite = suite_file::read(text, model, &Aliases::new());
    let mut rows = Vec::new();
    for row in suite.map_err(|error| fail(format!("{name}:{error}")))?.rows {
        // A label that is gone only makes its row stale. Anything else is a damaged file.
        match row
            .unread
            .iter()
            .find(|cell| !matches!(cell.cause, Cause::UnknownValue(_)))
        {
            Some(cell) => {
                return Err(fail(format!(
                    "{name}:{}: {}",
                    row.line,
                    cell.describe(model)
                )));
            }
            None if row.unread.is_empty() => rows.push(row.cells),
            None => {}
        }
    }
    let path = path.to_string_lossy();
    Ok((
        rows,
        quote!(
            const _: &[u8] = std::include_bytes!(#path);
        ),
    ))
}

/// The file, up to the first byte past the limit.
fn start_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut file = File::open(path)?.take(BYTES as u64 + 1);
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The text of a file, or what is wrong with it.
fn text(bytes: &[u8]) -> Result<&str, String> {
    if bytes.len() > BYTES {
        return Err(format!("is past the limit of {ROWS_FILE_MEGABYTES} MB"));
    }
    let text = str::from_utf8(bytes).map_err(|_| {
        "is not in UTF-8: save it again, as \"CSV UTF-8\" in Excel or with `-Encoding utf8` in PowerShell"
    })?;
    let mut lines = (text.lines()).filter(|line| line.contains(char::is_alphanumeric));
    match lines.nth(ROWS_FILE_LINES) {
        Some(_) => Err(format!("is past the limit of {ROWS_FILE_LINES} lines")),
        None => Ok(text),
    }
}
