//! Real signals, which the process that runs a check sends to itself.
//!
//! Nothing here waits in real time. A handler has run by the time [`Signal::send`] returns, and
//! once the runtime has [settled](crate::settle), every listener has been told.

use std::fmt;

use crate::Verdict;

/// The signals that a service is commonly sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    Terminate,
    Interrupt,
    Hangup,
    Quit,
    User1,
    User2,
}

/// Call this first, and play one scene after it.
///
/// A handler stays for the life of its process, so the check starts again in a fresh one. Where
/// signals cannot be sent, the check is skipped.
pub fn prepare() -> Verdict {
    platform::prepare()
}

impl Signal {
    /// Whether the process has a handler for it, as it does from the first listener on.
    pub fn is_handled(self) -> bool {
        platform::is_handled(self)
    }

    /// Sends it if it [is handled](Self::is_handled), and says so. Unhandled, it would kill us.
    pub fn send(self) -> bool {
        self.is_handled() && platform::raise(self)
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Terminate => "SIGTERM",
            Self::Interrupt => "SIGINT",
            Self::Hangup => "SIGHUP",
            Self::Quit => "SIGQUIT",
            Self::User1 => "SIGUSR1",
            Self::User2 => "SIGUSR2",
        })
    }
}

#[cfg(unix)]
mod platform {
    use std::{mem, ptr};

    use super::Signal;

    pub fn prepare() -> crate::Verdict {
        crate::in_fresh_process();
        Ok(())
    }

    pub fn is_handled(signal: Signal) -> bool {
        // SAFETY: all zeroes are a valid `sigaction`, and a null new action only reads the old.
        let handler = unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(number(signal), ptr::null(), &mut action);
            action.sa_sigaction
        };
        // A shell starts its background jobs with SIGINT ignored.
        ![libc::SIG_DFL, libc::SIG_IGN].contains(&handler)
    }

    pub fn raise(signal: Signal) -> bool {
        // SAFETY: the set is initialised before it is read, and a null old set is allowed.
        unsafe {
            // Whoever started the checker may have blocked it.
            let mut set = mem::zeroed();
            libc::sigemptyset(&mut set);
            libc::sigaddset(&mut set, number(signal));
            libc::pthread_sigmask(libc::SIG_UNBLOCK, &set, ptr::null_mut());
            libc::raise(number(signal)) == 0
        }
    }

    fn number(signal: Signal) -> libc::c_int {
        match signal {
            Signal::Terminate => libc::SIGTERM,
            Signal::Interrupt => libc::SIGINT,
            Signal::Hangup => libc::SIGHUP,
            Signal::Quit => libc::SIGQUIT,
            Signal::User1 => libc::SIGUSR1,
            Signal::User2 => libc::SIGUSR2,
        }
    }
}

#[cfg(not(unix))]
mod platform {
    use super::Signal;
    use crate::{Failure, Verdict};

    pub fn prepare() -> Verdict {
        Err(Failure::skipped("Signals cannot be sent on this system."))
    }

    pub fn is_handled(_: Signal) -> bool {
        false
    }

    pub fn raise(_: Signal) -> bool {
        false
    }
}
