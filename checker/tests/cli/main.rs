//! The checker as its users meet it: a process, run in a small course that each test makes.

mod bad_answers;
mod caching;
mod checking;
mod compile_errors;
mod fixture;
mod real_course;
mod verify;
