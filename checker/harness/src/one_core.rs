//! Makes a race between two threads likely, where no barrier can be put between them.
//!
//! A thread that is woken on another core starts long after its waker has gone on. On the same
//! core, Linux mostly runs it first.

pub use platform::OneCore;

#[cfg(target_os = "linux")]
mod platform {
    use std::mem;

    use libc::cpu_set_t;

    /// Keeps this thread on one core while it lives, and with it every thread that it starts.
    pub struct OneCore {
        before: cpu_set_t,
    }

    impl OneCore {
        pub fn begin() -> Self {
            // SAFETY: zeroes are an empty set, the size is the set's, and the core is within it.
            unsafe {
                let (mut before, mut only): (cpu_set_t, cpu_set_t) = mem::zeroed();
                libc::sched_getaffinity(0, size_of::<cpu_set_t>(), &mut before);
                if let core @ 0..libc::CPU_SETSIZE = libc::sched_getcpu() {
                    libc::CPU_SET(core as usize, &mut only);
                    allow(&only);
                }
                Self { before }
            }
        }
    }

    impl Drop for OneCore {
        fn drop(&mut self) {
            allow(&self.before);
        }
    }

    /// A refusal only makes the race less likely.
    fn allow(cores: &cpu_set_t) {
        // SAFETY: the size is the set's.
        unsafe { libc::sched_setaffinity(0, size_of::<cpu_set_t>(), cores) };
    }

    #[test]
    fn new_threads_share_the_core_until_it_is_dropped() {
        let cores_of_a_new_thread = || {
            let thread = std::thread::spawn(std::thread::available_parallelism);
            thread.join().unwrap().unwrap().get()
        };
        let before = cores_of_a_new_thread();
        let one_core = OneCore::begin();
        assert_eq!(cores_of_a_new_thread(), 1);
        drop(one_core);
        assert_eq!(cores_of_a_new_thread(), before);
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    /// Does nothing on this platform.
    pub struct OneCore;

    impl OneCore {
        pub fn begin() -> Self {
            Self
        }
    }
}
