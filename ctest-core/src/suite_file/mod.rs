//! Suites as text: a line of parameter names, then one line for each row.
//!
//! ```
//! use ctest_core::suite_file::{self, Aliases};
//! use ctest_core::{Model, Parameter};
//!
//! let model = Model::new(vec![
//!     Parameter::new("scale", ["1.00", "1.50"]),
//!     Parameter::new("strict", ["false", "true"]),
//! ])?;
//! let aliases = Aliases::new();
//! assert_eq!(suite_file::write(&[vec![1, 0]], &model, &aliases), "scale\tstrict\n1.50\tfalse\n");
//!
//! let from_a_spreadsheet = "Smoke tests\r\nStrict;Scale\r\nTRUE;1,5\r\n;2\r\n";
//! let suite = suite_file::read(from_a_spreadsheet, &model, &aliases)?;
//! assert_eq!(suite.rows[0].cells, [Some(1), Some(1)]);
//! assert_eq!(
//!     suite.rows[1].unread[0].describe(&model),
//!     "`2` is not a value of `scale`, which has `1.00`, `1.50`"
//! );
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod names;
mod records;

use std::collections::BTreeMap;
use std::fmt;

use crate::excerpt::{listed, quoted};
use crate::{Cell, Model, PartialRow, Row, label, limits};
use names::{Found, Names, Vocabulary};
use records::{Record, Records};

/// The further names of values, beside their labels.
pub type Aliases = BTreeMap<Cell, Vec<String>>;

/// The header must be among this many lines with text in them.
const HEADER_WITHIN: usize = 20;

/// The rows of a file, and what in it the model doesn't know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suite {
    /// The line of the parameter names, from 1. Lines above it are titles.
    pub header_line: usize,
    /// The headings that name no parameter. Their columns are ignored.
    pub extra_columns: Vec<String>,
    /// The parameters without a column, which every row leaves open.
    pub missing_columns: Vec<usize>,
    /// The rows that are not empty.
    pub rows: Vec<FileRow>,
}

/// One row of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRow {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// Open where a cell is blank, absent or unread.
    pub cells: PartialRow,
    /// The cells that name no one value.
    pub unread: Vec<UnreadCell>,
}

/// A cell that could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnreadCell {
    /// What the cell holds.
    pub text: String,
    /// Why it names no value.
    pub cause: Cause,
}

/// Why a cell could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The parameter with this index has no such value.
    UnknownValue(usize),
    /// The text fits several values of the parameter with this index.
    Ambiguous(usize),
    /// The cell lies past the header's last column, so the row's cells may have shifted.
    NoColumn,
}

impl UnreadCell {
    /// The cause, for the author of the file.
    pub fn describe(&self, model: &Model) -> String {
        let text = quoted(&self.text);
        let (parameter, verb) = match self.cause {
            Cause::UnknownValue(parameter) => (parameter, "is not a value"),
            Cause::Ambiguous(parameter) => (parameter, "could be more than one value"),
            Cause::NoColumn => return format!("{text} lies past the last column"),
        };
        let parameter = &model.parameters()[parameter];
        let labels = listed(parameter.values.iter().map(|value| value.label.as_str()));
        let name = quoted(&parameter.name);
        format!("{text} {verb} of {name}, which has {labels}")
    }
}

/// Why a file is no suite of a model. It is displayed as `line: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuiteError {
    /// From 1.
    pub line: usize,
    /// The cause.
    pub message: String,
}

impl fmt::Display for SuiteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.line, self.message)
    }
}

impl std::error::Error for SuiteError {}

/// Tab-separated text that [`read`] reads back exactly. A value takes its names in turn.
pub fn write(rows: &[Row], model: &Model, aliases: &Aliases) -> String {
    let vocabulary = Vocabulary::new(model, aliases);
    let parameters = model.parameters().iter();
    let header: Vec<_> = parameters.map(|p| label::write(&p.name)).collect();
    let mut text = header.join("\t") + "\n";
    let mut turns: Vec<Vec<_>> = Vec::new();
    for names in &vocabulary.values {
        let spellings = names.spellings().into_iter();
        turns.push(spellings.map(|spellings| (0, spellings)).collect());
    }
    for row in rows {
        for Cell { parameter, value } in Cell::of_row(row) {
            let (turn, spellings) = &mut turns[parameter][value];
            text += &spellings[*turn % spellings.len()];
            text.push(if parameter + 1 < row.len() {
                '\t'
            } else {
                '\n'
            });
            *turn += 1;
        }
    }
    text
}

/// Reads rows that are separated by tabs, commas or semicolons, whichever the header is.
///
/// A blank cell is open, unless its parameter has a value with an empty name. A file without text
/// has no rows.
pub fn read(text: &str, model: &Model, aliases: &Aliases) -> Result<Suite, SuiteError> {
    let vocabulary = Vocabulary::new(model, aliases);
    let (header, records) = find_header(text, model, &vocabulary)?;
    let mut suite = Suite {
        header_line: header.line,
        extra_columns: Vec::new(),
        missing_columns: Vec::new(),
        rows: Vec::new(),
    };
    let columns = read_columns(&header, model, &vocabulary.parameters, &mut suite)?;
    for record in records {
        let row = read_row(&record, &columns, &vocabulary.values);
        // Suites that were joined end to end repeat their header.
        let is_header = !row.unread.is_empty() && record.fields == header.fields;
        if is_header || row.unread.is_empty() && row.cells.iter().all(Option::is_none) {
            continue;
        }
        if (suite.rows.len() + 1) * row.cells.len() > limits::SUITE_CELLS {
            return Err(SuiteError {
                line: record.line,
                message: format!("a suite is limited to {} cells", limits::SUITE_CELLS),
            });
        }
        suite.rows.push(row);
    }
    Ok(suite)
}

/// The earliest record that names the most parameters under any separator, and those after it.
fn find_header<'a>(
    text: &'a str,
    model: &Model,
    vocabulary: &'a Vocabulary,
) -> Result<(Record<'a>, Records<'a>), SuiteError> {
    let mut best = None;
    let mut best_rank = (0, 0);
    let mut first = None;
    for separator in ['\t', ',', ';'] {
        let mut records = Records::new(text, separator, vocabulary);
        for _ in 0..HEADER_WITHIN {
            let Some(record) = records.next() else { break };
            let mut named = Vec::new();
            for field in &record.fields {
                if let Found::One(parameter) = vocabulary.parameters.find(field) {
                    named.push(parameter);
                }
            }
            named.sort_unstable();
            named.dedup();
            first.get_or_insert(record.line);
            let rank = (named.len(), usize::MAX - record.line);
            if !named.is_empty() && rank > best_rank {
                best_rank = rank;
                best = Some((record, records.clone()));
            }
        }
    }
    match (best, first) {
        (Some(best), _) => Ok(best),
        (None, None) => {
            let fields = Vec::new();
            Ok((
                Record { line: 1, fields },
                Records::new("", '\t', vocabulary),
            ))
        }
        (None, Some(line)) => {
            let names = listed(model.parameters().iter().map(|p| p.name.as_str()));
            let message = format!(
                "expected a header with the names of parameters ({names}), \
                 separated by tabs, commas or semicolons"
            );
            Err(SuiteError { line, message })
        }
    }
}

/// The parameter of each column.
fn read_columns(
    header: &Record,
    model: &Model,
    parameters: &Names,
    suite: &mut Suite,
) -> Result<Vec<Option<usize>>, SuiteError> {
    let line = header.line;
    let mut has_column = vec![false; model.parameters().len()];
    let mut columns = Vec::new();
    for field in &header.fields {
        let heading = names::plain(field);
        let mut column = None;
        match parameters.find(field) {
            Found::One(parameter) if !has_column[parameter] => {
                has_column[parameter] = true;
                column = Some(parameter);
            }
            _ if heading.is_empty() => {}
            Found::Nothing => suite.extra_columns.push(heading),
            found => {
                let fault = match found {
                    Found::Several => "could be more than one parameter",
                    _ => "heads two columns",
                };
                let message = format!("{} {fault}", quoted(&heading));
                return Err(SuiteError { line, message });
            }
        }
        columns.push(column);
    }
    suite.missing_columns = (0..has_column.len()).filter(|&p| !has_column[p]).collect();
    Ok(columns)
}

fn read_row(record: &Record, columns: &[Option<usize>], values: &[Names]) -> FileRow {
    let mut row = FileRow {
        line: record.line,
        cells: vec![None; values.len()],
        unread: Vec::new(),
    };
    for (column, field) in record.fields.iter().enumerate() {
        let cause = match columns.get(column) {
            None => Cause::NoColumn,
            Some(None) => continue,
            Some(&Some(parameter)) => match values[parameter].find(field) {
                Found::One(value) => {
                    row.cells[parameter] = Some(value);
                    continue;
                }
                Found::Several => Cause::Ambiguous(parameter),
                Found::Nothing => Cause::UnknownValue(parameter),
            },
        };
        let text = names::plain(field);
        if !text.is_empty() {
            row.unread.push(UnreadCell { text, cause });
        }
    }
    row
}
