//! The model of a one-line text editor, with nine planted faults. Each `assert!` is a contract.
//!
//! `cargo ctest explore -p editor --ignored --time 10s` finds them, and the calls that lead to each.

use std::ops::Range;

/// The text, and where the cursor is in it.
#[derive(Clone, Default)]
struct State {
    text: Vec<u8>,
    cursor: usize,
}

/// A line of text with a selection, a clipboard and a history.
#[derive(Default)]
pub struct Editor {
    state: State,
    /// The other end of the selection.
    anchor: Option<usize>,
    clipboard: Vec<u8>,
    undone: Vec<State>,
    history: Vec<State>,
    saved: Vec<u8>,
    dirty: bool,
    limit: usize,
    overwrite: bool,
}

/// Steps that can be undone.
const HISTORY: usize = 4;

impl Editor {
    /// An empty editor for up to `limit` bytes, in which typing may `overwrite` what is there.
    pub fn new(limit: usize, overwrite: bool) -> Self {
        Self {
            limit,
            overwrite,
            ..Self::default()
        }
    }

    /// Types one byte, if there is room.
    pub fn type_byte(&mut self, byte: u8) {
        let State { text, cursor } = &self.state;
        let replaces = self.overwrite && *cursor < text.len();
        if !replaces && text.len() >= self.limit {
            return;
        }
        self.begin_edit();
        let State { text, cursor } = &mut self.state;
        if replaces {
            text[*cursor] = byte;
        } else {
            text.insert(*cursor, byte);
        }
        *cursor += 1;
    }

    /// Types spaces up to the next multiple of `width`, if there is room.
    pub fn tab(&mut self, width: u8) {
        let spaces = usize::from(width) - self.state.cursor % usize::from(width);
        if self.state.text.len() + spaces > self.limit {
            return;
        }
        self.begin_edit();
        self.insert(&vec![b' '; spaces]);
        // Planted: the column is kept in a byte.
        let column = self.state.cursor as u8;
        assert!(column.is_multiple_of(width), "a tab ends at a stop");
    }

    /// Removes the byte before the cursor.
    pub fn backspace(&mut self) {
        if self.state.cursor > 0 {
            self.begin_edit();
            self.state.cursor -= 1;
            self.state.text.remove(self.state.cursor);
        }
    }

    /// Moves the cursor back by one.
    pub fn left(&mut self) {
        self.state.cursor = self.state.cursor.saturating_sub(1);
    }

    /// Moves the cursor to the start.
    pub fn home(&mut self) {
        self.state.cursor = 0;
    }

    /// Starts a selection at the cursor.
    pub fn mark(&mut self) {
        self.anchor = Some(self.state.cursor);
    }

    /// Copies the selection.
    pub fn copy(&mut self) {
        if let Some(selection) = self.selection() {
            // Planted: an edit may have left the anchor past the end.
            self.clipboard = self.state.text[selection].to_vec();
        }
    }

    /// Moves the selection to the clipboard.
    pub fn cut(&mut self) {
        let length = self.state.text.len();
        let Some(selection) = self.selection().filter(|range| range.end <= length) else {
            return;
        };
        self.begin_edit();
        self.clipboard = self.state.text.drain(selection.clone()).collect();
        // Planted: a longer selection that was made forwards leaves the cursor where it was.
        if selection.len() == 1 || selection.start == self.state.cursor {
            self.state.cursor = selection.start;
        }
        assert!(self.state.cursor == selection.start, "a cut closes up");
    }

    /// Inserts the clipboard, if there is room.
    pub fn paste(&mut self) {
        // Planted: this sees only that one more byte fits.
        if self.clipboard.is_empty() || self.state.text.len() >= self.limit {
            return;
        }
        // Planted: unlike `begin_edit`, this keeps what was undone.
        self.remember();
        self.insert(&self.clipboard.clone());
        assert!(self.undone.is_empty(), "an edit leaves nothing to redo");
        assert!(self.state.text.len() <= self.limit, "the text fits");
    }

    /// Swaps the two bytes before the cursor.
    pub fn transpose(&mut self) {
        let cursor = self.state.cursor;
        // Planted: it is the cursor that must be past two bytes.
        if cursor > 0 && self.state.text.len() >= 2 {
            self.begin_edit();
            self.state.text.swap(cursor - 2, cursor - 1);
        }
    }

    /// Takes back the last edit.
    pub fn undo(&mut self) {
        if let Some(earlier) = self.history.pop() {
            let later = std::mem::replace(&mut self.state, earlier);
            self.undone.push(later);
            // Planted: the oldest state need not be the one that was saved.
            self.dirty = !self.history.is_empty();
            let is_saved = self.state.text == self.saved;
            assert!(self.dirty || is_saved, "changes are known to be unsaved");
        }
    }

    /// Makes the last undone edit again.
    pub fn redo(&mut self) {
        // Planted: of three undone edits, this takes the wrong one.
        let waiting = self.undone.len();
        let Some(next) = self.undone.last().map(|state| state.text.clone()) else {
            return;
        };
        self.remember();
        self.state = self
            .undone
            .remove(if waiting == 3 { 0 } else { waiting - 1 });
        assert!(self.state.text == next, "edits are redone in order");
    }

    /// Notes that the text is on disk, without its trailing spaces.
    pub fn save(&mut self) {
        let kept = self.state.text.trim_ascii_end().len();
        if kept < self.state.text.len() {
            self.begin_edit();
            self.state.text.truncate(kept);
            // Planted: a cursor among those spaces stays there if the clipboard has spaces too.
            if !self.clipboard.ends_with(b" ") {
                self.state.cursor = self.state.cursor.min(kept);
            }
        }
        (self.saved, self.dirty) = (self.state.text.clone(), false);
        assert!(self.state.cursor <= kept, "the cursor is in the text");
    }

    fn selection(&self) -> Option<Range<usize>> {
        let (anchor, cursor) = (self.anchor?, self.state.cursor);
        (anchor != cursor).then(|| anchor.min(cursor)..anchor.max(cursor))
    }

    fn insert(&mut self, bytes: &[u8]) {
        let State { text, cursor } = &mut self.state;
        text.splice(*cursor..*cursor, bytes.iter().copied());
        *cursor += bytes.len();
    }

    fn begin_edit(&mut self) {
        self.remember();
        self.undone.clear();
    }

    fn remember(&mut self) {
        if self.history.len() == HISTORY {
            self.history.remove(0);
        }
        self.history.push(self.state.clone());
        self.dirty = true;
    }
}
