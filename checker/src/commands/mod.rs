//! One module for each command.

pub mod check;
pub mod export;
pub mod grade;
pub mod pack;
pub mod verify;
