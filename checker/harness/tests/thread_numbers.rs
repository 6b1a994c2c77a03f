//! Alone in its process, so that no other test starts a thread in between.

use std::thread;

#[test]
fn the_standard_library_numbers_threads_in_order() {
    let [first, second] = [(); 2].map(|()| format!("{:?}", thread::spawn(|| ()).thread().id()));
    let number: u64 = first["ThreadId(".len()..first.len() - 1].parse().unwrap();
    assert_eq!(second, format!("ThreadId({})", number + 1));
}
