//! What may go wrong around a run. Each gets the right result or a clear error, and leaves no
//! process or file behind.

mod children;
#[cfg(unix)]
mod endings;
mod output;
mod surroundings;
#[cfg(unix)]
mod system_calls;

use std::time::{Duration, Instant};

#[track_caller]
fn soon(what: &str, mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(300);
    while !done() {
        assert!(Instant::now() < deadline, "{what} never came");
        std::thread::sleep(Duration::from_millis(20));
    }
}
