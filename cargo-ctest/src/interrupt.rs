//! Ctrl-C and its kin, as a flag that long work looks at.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on a signal to end sets the flag. A second one ends the process.
pub fn catch() -> &'static AtomicBool {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // Without a handler, a signal still ends the process.
        let _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                // Time for the cases' watchers to see the first one.
                std::thread::sleep(std::time::Duration::from_millis(200));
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
