//! Ctrl-C and its kin, as a flag that long work looks at.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::exit::Exit;
use crate::platform;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on a signal to end sets the flag. A second one ends the process, and leaves the
/// tidying to its [guard](crate::scratch).
pub fn catch() -> &'static AtomicBool {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        let handler = || {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        };
        // Without a handler, Ctrl-C still ends the process.
        platform::keeping_nohup(|| _ = ctrlc::set_handler(handler));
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
