//! One module for each command.

pub mod autograde;
pub mod check;
pub mod demo;
pub mod export;
pub mod grade;
pub mod hint;
pub mod mutate;
pub mod overview;
pub mod pack;
pub mod reset;
pub mod solution;
pub mod verify;
pub mod watch;
