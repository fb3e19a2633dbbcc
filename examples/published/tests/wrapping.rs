//! What `textwrap` promises of any wrapped text.

use ctest_macros::{combinatorial, value_list};
use textwrap::core::display_width;
use textwrap::{LineEnding, Options, WordSplitter, WrapAlgorithm};

value_list! {
    texts = [
        empty = "",
        prose = "Memory safety without garbage collection.",
        hyphens = "a well-known out-of-order bug",
        long_word = "see antidisestablishmentarianism now",
        wide = "你好 世界和平 ok",
        coloured = "\x1b[31mred\x1b[0m and plain text",
        trailing_space = "short  ",
        paragraphs = "one two three\n\nfour five six seven",
    ];
}

#[combinatorial(
    constraints = "
        break_words => width >= 6;
        // The first known failure shows at some narrow widths only, and 12 is one.
        text == paragraphs && subsequent_indent == deep && break_words => width in [12, 80];
    ",
    known_failure(
        when = "text == paragraphs && subsequent_indent == deep && break_words && width == 12",
        reason = "a later paragraph's first line is measured with the initial indent"
    ),
    known_failure(
        when = "text == trailing_space && preserve_trailing_space && initial_indent == none && width >= 8",
        reason = "`fill` trims a short text, where `wrap` doesn't"
    )
)]
fn wrapped_lines_keep_the_text_the_indents_and_the_width(
    #[values_from(texts)] text: &str,
    #[range(0..=80)]
    #[values(12)]
    width: usize,
    #[values(none = "", bullet = "* ")] initial_indent: &str,
    #[values(none = "", deep = "    ")] subsequent_indent: &str,
    #[variants(LF, CRLF)] line_ending: LineEnding,
    #[variants(NoHyphenation, HyphenSplitter, ..)] splitter: WordSplitter,
    #[values(WrapAlgorithm::FirstFit, optimal = WrapAlgorithm::new_optimal_fit())]
    algorithm: WrapAlgorithm,
    break_words: bool,
    preserve_trailing_space: bool,
) {
    let text = text.replace('\n', line_ending.as_str());
    let options = Options::new(width)
        .initial_indent(initial_indent)
        .subsequent_indent(subsequent_indent)
        .line_ending(line_ending)
        .word_splitter(splitter)
        .wrap_algorithm(algorithm)
        .break_words(break_words)
        .preserve_trailing_space(preserve_trailing_space);
    let lines = textwrap::wrap(&text, &options);

    let mut kept = String::new();
    for (number, line) in lines.iter().enumerate() {
        let indent = if number == 0 {
            initial_indent
        } else {
            subsequent_indent
        };
        assert!(
            line.is_empty() || line.starts_with(indent),
            "no indent: {lines:?}"
        );
        kept += line.get(indent.len()..).unwrap_or_default();
        assert!(
            !break_words || display_width(line.trim_end()) <= width,
            "too wide: {lines:?}"
        );
    }
    let letters = |text: &str| text.split_whitespace().collect::<String>();
    assert_eq!(letters(&kept), letters(&text));
    assert_eq!(
        textwrap::fill(&text, &options),
        lines.join(line_ending.as_str())
    );
}
