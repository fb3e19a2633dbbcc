//! The text being read: places in it, what is said about them, and the work it may still cost.
//!
//! The readers pass around slices of the one text, so a slice is its own position.

use std::fmt;

use super::Syntax;
use crate::limits;

/// Further warnings are only counted.
const WARNINGS: usize = 100;

/// A place in a model file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
}

impl Place {
    pub(super) fn says(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            place: self,
            message: message.into(),
        }
    }
}

/// An error or a warning about a model file. It is displayed as `line:column: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Where the cause is.
    pub place: Place,
    /// The cause, and what to do about it.
    pub message: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { line, column } = self.place;
        write!(f, "{line}:{column}: {}", self.message)
    }
}

impl std::error::Error for Diagnostic {}

pub(super) struct Source<'a> {
    pub syntax: Syntax,
    text: &'a str,
    /// The offset that was last located. Counting on from it keeps a pass over the file linear.
    located: std::cell::Cell<(usize, Place)>,
    warnings: Vec<Diagnostic>,
    unshown_warnings: usize,
    steps_left: usize,
}

const START: (usize, Place) = (0, Place { line: 1, column: 1 });

impl<'a> Source<'a> {
    pub fn new(text: &'a str, syntax: Syntax) -> Self {
        Self {
            syntax,
            text,
            located: START.into(),
            warnings: Vec::new(),
            unshown_warnings: 0,
            steps_left: limits::MODEL_FILE_STEPS,
        }
    }

    /// The lines that are neither empty nor comments.
    pub fn statements(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        statements(self.text)
    }

    /// The text from the start of `part` to the end of the file.
    pub fn onward_from(&self, part: &str) -> &'a str {
        &self.text[self.offset(part)..]
    }

    /// A slice of some other text counts as the start of this one.
    fn offset(&self, part: &str) -> usize {
        let offset = part.as_ptr().addr().checked_sub(self.text.as_ptr().addr());
        offset.filter(|&o| o <= self.text.len()).unwrap_or(0)
    }

    pub fn place(&self, part: &str) -> Place {
        let offset = self.offset(part);
        let last = self.located.get();
        let (from, mut place) = if last.0 <= offset { last } else { START };
        for (index, character) in self.text[from..offset].char_indices() {
            let in_crlf = character == '\r' && self.text[from + index..].starts_with("\r\n");
            if is_line_break(character) && !in_crlf {
                place.line += 1;
                place.column = 1;
            } else {
                place.column += 1;
            }
        }
        self.located.set((offset, place));
        place
    }

    pub fn error(&self, part: &str, message: impl Into<String>) -> Diagnostic {
        self.place(part).says(message)
    }

    pub fn warn(&mut self, part: &str, message: impl FnOnce() -> String) {
        if self.warnings.len() > WARNINGS {
            self.unshown_warnings += 1;
        } else {
            self.warnings.push(self.error(part, message()));
        }
    }

    pub fn into_warnings(mut self) -> Vec<Diagnostic> {
        if self.unshown_warnings > 0 {
            let count = self.unshown_warnings + 1;
            self.warnings[WARNINGS].message = format!("{count} more warnings from here on");
        }
        self.warnings
    }

    /// Accounts for work that the length of `part` doesn't bound.
    pub fn spend(&mut self, part: &str, steps: usize) -> Result<(), Diagnostic> {
        let Some(left) = self.steps_left.checked_sub(steps) else {
            let limit = limits::MODEL_FILE_STEPS;
            return Err(self.error(
                part,
                format!(
                    "comparing and reusing values takes more than the limit of {limit} steps: \
                     use fewer values, or split the model"
                ),
            ));
        };
        self.steps_left = left;
        Ok(())
    }
}

pub(super) fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

/// The lines of `text` that are neither empty nor comments.
pub(super) fn statements(text: &str) -> impl Iterator<Item = &str> {
    let is_statement = |line: &&str| !matches!(line.trim_start().chars().next(), None | Some('#'));
    text.split(is_line_break).filter(is_statement)
}
