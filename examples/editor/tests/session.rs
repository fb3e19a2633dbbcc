//! Sequences of calls on one live editor. Its contracts are the oracle.

use Call::{Backspace, Copy, Cut, Home, Left, Mark, Paste, Redo, Save, Tab, Transpose, Type, Undo};
use ctest_macros::combinatorial;
use editor::Editor;

enum Call {
    Type(u8),
    Tab,
    Backspace,
    Left,
    Home,
    Mark,
    Copy,
    Cut,
    Paste,
    Transpose,
    Undo,
    Redo,
    Save,
}

#[combinatorial]
#[ignore = "the editor has planted faults"]
fn session(
    #[range(1..=1000)] limit: usize,
    #[range(1..=200)] tab_width: u8,
    overwrite: bool,
    #[sequence(
        len = 12, a = Type(b'a'), b = Type(b'b'), Tab, Backspace, Left, Home, Mark, Copy, Cut, Paste,
        Transpose, Undo, Redo, Save
    )]
    calls: Vec<Call>,
) {
    let mut editor = Editor::new(limit, overwrite);
    for call in calls {
        match call {
            Type(byte) => editor.type_byte(byte),
            Tab => editor.tab(tab_width),
            Backspace => editor.backspace(),
            Left => editor.left(),
            Home => editor.home(),
            Mark => editor.mark(),
            Copy => editor.copy(),
            Cut => editor.cut(),
            Paste => editor.paste(),
            Transpose => editor.transpose(),
            Undo => editor.undo(),
            Redo => editor.redo(),
            Save => editor.save(),
        }
    }
}
