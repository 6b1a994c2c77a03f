//! Finds and ends the processes that an answer starts.

pub use platform::{adopt_orphans, end_with_all, kill_all};

#[cfg(unix)]
mod platform {
    use std::{fs, ptr};

    /// On Linux, makes even a daemon that forks twice a child of this process.
    pub fn adopt_orphans() {
        extern "C" fn on_exit() {
            kill_all();
        }
        // SAFETY: neither call is given a pointer, other than to a function that lives for ever.
        unsafe {
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1);
            libc::atexit(on_exit);
        }
    }

    /// Says whether any child was running.
    ///
    /// Linux lists children, so those that left the process group are killed here. The rest end
    /// with the group, which the checker kills after this process.
    pub fn kill_all() -> bool {
        let any = any_running();
        // A child's own children are adopted as it dies, so the list is read again.
        while any && let Some(child) = listed_child() {
            // SAFETY: the child is not yet reaped, so its id is not reused; a null status is allowed.
            unsafe {
                libc::kill(child, libc::SIGKILL);
                libc::waitpid(child, ptr::null_mut(), 0);
            }
        }
        any
    }

    pub fn end_with_all() -> ! {
        kill_all();
        // SAFETY: no pointers. The group is this process's own, if the checker made it one.
        unsafe {
            libc::killpg(libc::getpid(), libc::SIGKILL);
            libc::_exit(1)
        }
    }

    fn any_running() -> bool {
        loop {
            // SAFETY: a null status is allowed.
            match unsafe { libc::waitpid(-1, ptr::null_mut(), libc::WNOHANG) } {
                0 => return true,
                -1 => return false,
                _reaped => {}
            }
        }
    }

    fn listed_child() -> Option<libc::pid_t> {
        fs::read_dir("/proc/self/task").ok()?.find_map(|thread| {
            let children = fs::read_to_string(thread.ok()?.path().join("children")).ok()?;
            children.split_whitespace().next()?.parse().ok()
        })
    }
}

#[cfg(windows)]
mod platform {
    use std::sync::OnceLock;

    use win32job::{ExtendedLimitInfo, Job};

    /// Holds this process and all that it starts. Windows kills them as this process ends.
    static JOB: OnceLock<Job> = OnceLock::new();

    pub fn adopt_orphans() {
        JOB.get_or_init(|| {
            let job =
                Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())
                    .expect("a job object");
            job.assign_current_process().expect("a place in the job");
            job
        });
    }

    /// Says whether any child was running. They end with the job.
    pub fn kill_all() -> bool {
        let members = JOB.get().and_then(|job| job.query_process_id_list().ok());
        members.is_some_and(|members| members.len() > 1)
    }

    pub fn end_with_all() -> ! {
        std::process::exit(1)
    }
}
