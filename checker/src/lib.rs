//! Checks answers to the course's exercises, and names the mistake.
//!
//! Every command goes one way:
//!
//! 1. [`course`] finds the course and its [`exercise`]s.
//! 2. [`compile`] has cargo build an exercise's checks once, then compiles only the [`answer`].
//! 3. [`run`] runs the checks in child processes, over the [`protocol`].
//! 4. [`report`] orders what they found by the [`catalogue`] of mistakes.
//! 5. [`render`] prints it.
//!
//! [`judge`] joins steps 2 to 4. The checker knows no exercise by name and links no student code.
//!
//! | Around that | Is |
//! |---|---|
//! | [`cli`], `commands` | the command line, and one module for each command |
//! | `progress` | what is remembered between runs |
//! | [`claim`], `mutate` | what proves the course itself |
//! | [`grade`], [`confine`] | a class's submissions, and keeping them from the machine |
//! | `edition` | what students get |

pub mod answer;
pub mod catalogue;
pub mod claim;
pub mod cli;
mod commands;
pub mod compile;
pub mod confine;
pub mod course;
mod edition;
pub mod exercise;
pub mod grade;
pub mod judge;
mod mutate;
mod output;
pub mod parallel;
mod progress;
pub mod protocol;
pub mod render;
pub mod report;
pub mod run;
mod selection;
mod trouble;
