//! All that differs between operating systems: waiting for a process, and ending it with everything
//! that it started.

use std::time::Duration;

pub use imp::{end_leftovers, end_tree, lead_own_tree};

/// Sleeps until a child ends or `time` is up, with no thread to watch it. False if it can't.
#[cfg(target_os = "linux")]
pub fn sleep_until_end(id: u32, time: Duration) -> bool {
    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::process::{PidfdFlags, pidfd_open};

    let child = imp::pid(id).and_then(|pid| pidfd_open(pid, PidfdFlags::empty()).ok());
    child
        .zip(time.try_into().ok())
        .is_some_and(|(child, time)| {
            poll(&mut [PollFd::new(&child, PollFlags::IN)], Some(&time)).is_ok()
        })
}

#[cfg(not(target_os = "linux"))]
pub fn sleep_until_end(_: u32, _: Duration) -> bool {
    false
}

#[cfg(unix)]
mod imp {
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use rustix::process::{Pid, Signal, kill_process, kill_process_group};

    /// Makes the process the first of a tree that can be ended as one.
    pub fn lead_own_tree(command: &mut Command) {
        command.process_group(0);
    }

    /// Ends a process that is still running, and its tree.
    pub fn end_tree(id: u32) {
        end_leftovers(id);
        // It may have moved to another group.
        let _ = pid(id).map(|pid| kill_process(pid, Signal::KILL));
    }

    /// Ends what is left of the tree of a process that has ended.
    pub fn end_leftovers(id: u32) {
        // It fails when nothing is left.
        let _ = pid(id).map(|pid| kill_process_group(pid, Signal::KILL));
    }

    pub(super) fn pid(id: u32) -> Option<Pid> {
        Pid::from_raw(id.try_into().ok()?)
    }
}

#[cfg(windows)]
mod imp {
    use std::os::windows::process::CommandExt;
    use std::process::Command;

    /// Makes the process the first of a tree that can be ended as one.
    pub fn lead_own_tree(command: &mut Command) {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    }

    /// Ends a process that is still running, and its tree.
    pub fn end_tree(id: u32) {
        let _ = Command::new("taskkill")
            .args(["/F", "/T", "/PID", &id.to_string()])
            .output();
    }

    /// Windows can't find the tree of a process that has ended.
    pub fn end_leftovers(_: u32) {}
}
