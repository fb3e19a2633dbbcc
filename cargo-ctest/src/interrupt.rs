//! Ctrl-C and its kin, as a flag that long work looks at.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::exit::Exit;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on a signal to end sets the flag. A second one ends the process, and leaves the
/// tidying to its [guard](crate::scratch).
pub fn catch() -> &'static AtomicBool {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // Without a handler, a signal still ends the process.
        let _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        });
    });
    &INTERRUPTED
}

/// Whether a signal has come since [`catch`].
pub fn happened() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Fails if one has.
pub fn check() -> anyhow::Result<()> {
    match happened() {
        true => Err(Exit::Interrupted.error("interrupted")),
        false => Ok(()),
    }
}
