//! A tree of processes is a job object.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use wait_timeout::ChildExt;
use win32job::{ExtendedLimitInfo, Job};

/// The file that keeps nothing.
pub const NULL_DEVICE: &str = "NUL";

/// None: handles have no limit that a run could reach.
pub fn most_open_files() -> Option<u64> {
    None
}

/// Calls `catch`. There is no `nohup`.
pub fn keeping_nohup(catch: impl FnOnce()) {
    catch();
}

/// Keeps Ctrl-C from the process.
pub fn set_apart(command: &mut Command) -> &mut Command {
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    command.creation_flags(CREATE_NEW_PROCESS_GROUP)
}

/// A process and all that it starts. They end when this is dropped.
pub struct Tree {
    _job: Job,
}

impl Tree {
    pub fn of(child: &Child) -> io::Result<Self> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        // It fails for a process that has ended already.
        let _ = job.assign_process(child.as_raw_handle() as isize);
        Ok(Self { _job: job })
    }
}

/// Nothing: a job has ended with the run that held it.
pub fn end_tree_of(_: u32) {}

/// Sleeps until `child` ends or `time` is up. False if the system can't wake us for that.
pub fn sleep_until_end(child: &mut Child, time: Duration) -> bool {
    child.wait_timeout(time).is_ok()
}
