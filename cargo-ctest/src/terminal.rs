//! Output in cargo's style: results on standard output, and all else on standard error.

use std::borrow::Cow;
use std::env;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anstream::ColorChoice;
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use cargo_config2::{Color, Config, When};
use indicatif::{ProgressBar, ProgressStyle};
use unicode_width::UnicodeWidthStr;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const PLAIN: Style = Style::new();

static QUIET: AtomicBool = AtomicBool::new(false);
static NO_PROGRESS: AtomicBool = AtomicBool::new(false);

/// Follows `--color` and `--quiet`, and else the `[term]` table of cargo's configuration and its variables.
pub fn follow_cargo(color: Option<clap::ColorChoice>, quiet: bool) {
    // Cargo itself names what is wrong with its configuration.
    let term = Config::load().map(|it| it.term).unwrap_or_default();
    let choice = match (color, term.color) {
        (Some(clap::ColorChoice::Always), _) | (None, Some(Color::Always)) => ColorChoice::Always,
        (Some(clap::ColorChoice::Never), _) | (None, Some(Color::Never)) => ColorChoice::Never,
        _ => ColorChoice::Auto,
    };
    choice.write_global();
    let is_quiet = quiet || term.quiet == Some(true);
    // Some CI systems give a job a terminal, and keep all that is drawn on it.
    let is_logged = ["CI", "TF_BUILD"]
        .iter()
        .any(|it| env::var_os(it).is_some());
    let is_unwanted = match term.progress.when {
        Some(When::Always) => false,
        Some(When::Never) => true,
        _ => is_logged,
    };
    QUIET.store(is_quiet, Relaxed);
    NO_PROGRESS.store(is_quiet || is_unwanted, Relaxed);
}

pub fn is_quiet() -> bool {
    QUIET.load(Relaxed)
}

/// Prints results. A reader that has closed the pipe has all it wants, so that is no error.
pub fn print(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("can't write to standard output"),
    }
}

pub fn is_on_actions() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// Whole lines, from which GitHub's runner takes no command. It would obey `##[` anywhere in one.
pub fn guarded(text: &str) -> Cow<'_, str> {
    let is_command = |line: &str| line.contains("##[") || line.trim_start().starts_with("::");
    if !is_on_actions() || !text.split(['\n', '\r']).any(is_command) {
        return text.into();
    }
    // No text holds its own hash.
    let token = md5::compute(text);
    format!("::stop-commands::{token:x}\n{text}::{token:x}::\n").into()
}

fn tell(line: std::fmt::Arguments) {
    // There is nowhere left to report a failure.
    let _ = anstream::stderr().write_all(guarded(&format!("{line}\n")).as_bytes());
}

/// A line such as cargo's `   Compiling foo`.
pub fn status(style: Style, verb: &str, message: impl Display) {
    if !is_quiet() {
        tell(format_args!("{style}{verb:>12}{style:#} {message}"));
    }
}

pub fn warning(message: impl Display) {
    tell(format_args!("{CAUTION}warning{CAUTION:#}: {message}"));
}

pub fn error(message: impl Display) {
    tell(format_args!("{BAD}error{BAD:#}: {message}"));
}

/// Shows `bar` after `verb` in the shape of `template`, but only on a terminal that someone watches.
fn progress(bar: ProgressBar, verb: &'static str, template: &str) -> ProgressBar {
    if NO_PROGRESS.load(Relaxed) {
        return ProgressBar::hidden();
    }
    let style = match anstream::stderr().current_choice() {
        ColorChoice::Never => PLAIN,
        _ => AnsiColor::Cyan.on_default().bold(),
    };
    let template = format!("{style}{verb:>12}{style:#} {template} {{wide_msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    bar.with_style(style.progress_chars("=> "))
}

/// A bar of `length` steps.
pub fn progress_bar(verb: &'static str, length: usize) -> ProgressBar {
    progress(
        ProgressBar::new(length as u64),
        verb,
        "[{bar:25}] {pos}/{len}",
    )
}

/// A line that shows work of unknown length.
pub fn spinner(verb: &'static str) -> ProgressBar {
    let spinner = progress(ProgressBar::new_spinner(), verb, "[{elapsed}]");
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
