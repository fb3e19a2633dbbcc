//! Writes a record twice with the `csv` crate, and reads it back in the same dialect.
//!
//! Of the 14,848 valid combinations, 1,280 fail, for two reasons. Take out the two
//! `known_failure` options to watch some 30 rows find them both.

use csv::{ByteRecord, QuoteStyle, ReaderBuilder, Terminator, WriterBuilder};
use ctest_macros::combinatorial;

enum Call {
    WriteRecord,
    WriteByteRecord,
}

#[combinatorial(
    t = 2,
    constraints = "terminator != delimiter; style == Never => field in [plain, number]",
    known_failure(
        when = "!double_quote && field == backslash",
        reason = "the backslash is lost"
    ),
    known_failure(
        when = "style == Necessary && field == byte_order_mark",
        reason = "the reader strips the mark"
    )
)]
fn round_trip(
    #[values(comma = b',', tab = b'\t', semicolon = b';')] delimiter: u8,
    #[values(double = b'"', single = b'\'')] quote: u8,
    #[variants(Necessary, Always, NonNumeric, Never, ..)] style: QuoteStyle,
    #[variants(CRLF, newline = Any(b'\n'), semicolon = Any(b';'), ..)] terminator: Terminator,
    double_quote: bool,
    #[values(None, hash = Some(b'#'))] comment: Option<u8>,
    #[values(2, 8192)] capacity: usize,
    #[variants(WriteRecord, WriteByteRecord)] call: Call,
    #[values(1, 3)] columns: usize,
    #[values(
        plain = "abc",
        empty = "",
        number = "1.5",
        comma = "a,b",
        quote = "a\"b",
        newline = "a\nb",
        backslash = r"a\b",
        hash = "#a",
        byte_order_mark = "\u{feff}a"
    )]
    field: &str,
) {
    let mut record = vec!["x"; columns];
    record[0] = field;

    let mut writer = WriterBuilder::new()
        .delimiter(delimiter)
        .quote(quote)
        .quote_style(style)
        .terminator(terminator)
        .double_quote(double_quote)
        .escape(b'\\')
        .comment(comment)
        .buffer_capacity(capacity)
        .from_writer(Vec::new());
    for _ in 0..2 {
        match call {
            Call::WriteRecord => writer.write_record(&record),
            Call::WriteByteRecord => writer.write_byte_record(&ByteRecord::from(&record[..])),
        }
        .unwrap();
    }
    let written = writer.into_inner().unwrap();

    let read: Vec<_> = ReaderBuilder::new()
        .has_headers(false)
        .delimiter(delimiter)
        .quote(quote)
        .terminator(terminator)
        .double_quote(double_quote)
        .escape((!double_quote).then_some(b'\\'))
        .comment(comment)
        .from_reader(&written[..])
        .records()
        .map(Result::unwrap)
        .collect();
    assert_eq!(read, [record.clone(), record]);
}
