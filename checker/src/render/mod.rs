//! Reports, for people and for programs.

mod diagnosis;
pub mod json;
pub mod style;
pub mod text;
mod timeline;
