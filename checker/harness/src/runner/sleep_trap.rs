//! Catches `std::thread::sleep` on the runtime's thread, however short.
//!
//! A short sleep costs no virtual time, and real time cannot tell it from a busy machine. The
//! standard library sleeps through `clock_nanosleep`, and the linker prefers this definition to the
//! C library's. Other platforms rely on the watchdog, which sees only long sleeps.

use std::cell::Cell;
use std::io;

use libc::{c_int, clockid_t, timespec};

use crate::Failure;
use crate::mistakes::BLOCKS_RUNTIME;

thread_local! {
    static ARMED: Cell<bool> = const { Cell::new(false) };
}

pub fn arm_this_thread() {
    ARMED.set(true);
}

/// # Safety
///
/// As for the C function: `request` is readable, and `remaining` is null or writable.
#[unsafe(no_mangle)]
unsafe extern "C" fn clock_nanosleep(
    clock: clockid_t,
    flags: c_int,
    request: *const timespec,
    remaining: *mut timespec,
) -> c_int {
    if ARMED.replace(false) {
        super::abandon(Failure::new(
            BLOCKS_RUNTIME,
            "Your code put the runtime's thread to sleep, as `std::thread::sleep` does.",
        ));
    }
    // SAFETY: the caller's promise is the system call's requirement.
    match unsafe { libc::syscall(libc::SYS_clock_nanosleep, clock, flags, request, remaining) } {
        0 => 0,
        _ => io::Error::last_os_error().raw_os_error().unwrap_or(0),
    }
}
