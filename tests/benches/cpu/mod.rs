//! CPU time, which unlike wall time doesn't depend on what else the machine does.

use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

/// The user and system time of `work`, and of all the processes that it waits for.
pub fn seconds_of(work: impl FnOnce()) -> f64 {
    let used = || {
        let usages = [UsageWho::RUSAGE_SELF, UsageWho::RUSAGE_CHILDREN].map(getrusage);
        let times = usages.map(|usage| usage.map(|u| u.user_time() + u.system_time()).unwrap());
        (times[0] + times[1]).num_microseconds() as f64 / 1e6
    };
    let before = used();
    work();
    used() - before
}

/// The same for a command that must succeed.
pub fn seconds(command: &mut Command) -> f64 {
    seconds_of(|| {
        let output = command.output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{command:?}\n{errors}");
    })
}
