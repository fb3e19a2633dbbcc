//! Output in cargo's style: results on standard output, and all else on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use unicode_width::UnicodeWidthStr;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const PLAIN: Style = Style::new();

/// Prints results. A reader that has closed the pipe has all it wants, so that is no error.
pub fn print(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("can't write to standard output"),
    }
}

fn tell(line: std::fmt::Arguments) {
    // There is nowhere left to report a failure.
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

/// A line such as cargo's `   Compiling foo`.
pub fn status(style: Style, verb: &str, message: impl Display) {
    tell(format_args!("{style}{verb:>12}{style:#} {message}"));
}

pub fn warning(message: impl Display) {
    tell(format_args!("{CAUTION}warning{CAUTION:#}: {message}"));
}

pub fn error(message: impl Display) {
    tell(format_args!("{BAD}error{BAD:#}: {message}"));
}

/// A bar of `length` steps, which shows only on a terminal.
pub fn progress_bar(verb: &'static str, length: usize) -> ProgressBar {
    let template = "{prefix:>12.cyan.bold} [{bar:25}] {pos}/{len} {wide_msg}";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::new(length as u64)
        .with_style(style.progress_chars("=> "))
        .with_prefix(verb)
}

/// A line that shows work of unknown length, only on a terminal.
pub fn spinner(verb: &'static str) -> ProgressBar {
    let template = "{prefix:>12.cyan.bold} [{elapsed}] {wide_msg}";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let spinner = ProgressBar::new_spinner()
        .with_style(style)
        .with_prefix(verb);
    spinner.enable_steady_tick(std::time::Duration::from_millis(200));
    spinner
}

/// `1 case`, `2 cases`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Lines of a user's text behind a bar, so that neither a terminal nor a CI system obeys them.
pub fn quote(text: &str, indent: &str) -> String {
    let text = anstream::adapter::strip_str(text)
        .to_string()
        .replace('\r', "\n");
    text.lines()
        .filter(|line| !line.is_empty())
        .map(|line| format!("{indent}| {line}\n"))
        .collect()
}

/// Columns of text, each as wide as its widest cell.
pub struct Table(Vec<Vec<(Style, String)>>);

impl Table {
    pub fn new<'a>(headings: impl IntoIterator<Item = &'a str>) -> Self {
        Self(vec![
            headings
                .into_iter()
                .map(|text| (BOLD, text.to_owned()))
                .collect(),
        ])
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = (Style, String)>) {
        self.0.push(cells.into_iter().collect());
    }

    /// The headings, then the other rows.
    pub fn rows(&self) -> &[Vec<(Style, String)>] {
        &self.0
    }

    /// The lines, each after `indent`. The first `left` columns are aligned left, the rest right.
    pub fn render(&self, indent: &str, left: usize) -> String {
        let mut widths = Vec::new();
        for row in &self.0 {
            widths.resize(widths.len().max(row.len()), 0);
            for (width, (_, text)) in widths.iter_mut().zip(row) {
                *width = text.width().max(*width);
            }
        }
        let mut rendered = String::new();
        for row in &self.0 {
            let mut line = indent.to_owned();
            for (column, (style, text)) in row.iter().enumerate() {
                let gap = " ".repeat(widths[column] - text.width());
                let (before, after) = if column < left {
                    ("", &gap[..])
                } else {
                    (&gap[..], "")
                };
                line += &format!("{before}{style}{text}{style:#}{after}  ");
            }
            rendered += line.trim_end();
            rendered.push('\n');
        }
        rendered
    }
}
