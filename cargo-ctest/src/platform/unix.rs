//! A tree of processes is a process group.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::process::{Pid, Resource, Signal, getrlimit, kill_process_group};

/// The file that keeps nothing.
pub const NULL_DEVICE: &str = "/dev/null";

/// How many files this process may have open, if there is a limit.
pub fn most_open_files() -> Option<u64> {
    getrlimit(Resource::Nofile).current
}

/// Calls `catch`, which handles hang-ups, but goes on ignoring them under `nohup`.
#[allow(unsafe_code)]
pub fn keeping_nohup(catch: impl FnOnce()) {
    // SAFETY: this installs no handler.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let before = ignore();
    catch();
    if before == libc::SIG_IGN {
        ignore();
    }
}

/// Keeps Ctrl-C, and other signals to our group, from the process.
pub fn set_apart(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

/// A process that was [set apart](set_apart), and all that it starts. They end when this is dropped.
pub struct Tree(u32);

impl Tree {
    pub fn of(child: &Child) -> io::Result<Self> {
        Ok(Self(child.id()))
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        end_tree_of(self.0);
    }
}

/// Ends the tree that a process leads, if it leads one.
pub fn end_tree_of(id: u32) {
    if let Some(group) = id.try_into().ok().and_then(Pid::from_raw) {
        // It fails when nothing is left.
        let _ = kill_process_group(group, Signal::KILL);
    }
}

/// Sleeps until `child` ends or `time` is up. False if the system can't wake us for that.
#[cfg(target_os = "linux")]
pub fn sleep_until_end(child: &mut Child, time: Duration) -> bool {
    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::process::{PidfdFlags, pidfd_open};

    let child = pidfd_open(Pid::from_child(child), PidfdFlags::empty()).ok();
    child
        .zip(time.try_into().ok())
        .is_some_and(|(child, time)| {
            poll(&mut [PollFd::new(&child, PollFlags::IN)], Some(&time)).is_ok()
        })
}

#[cfg(not(target_os = "linux"))]
pub fn sleep_until_end(_: &mut Child, _: Duration) -> bool {
    false
}
