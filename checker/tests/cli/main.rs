//! The checker as its users meet it: a process, run in a small course that each test makes.

mod bad_answers;
mod caching;
mod checking;
mod ci;
mod compile_errors;
mod export;
mod fixture;
mod pack;
mod real_course;
mod verify;
