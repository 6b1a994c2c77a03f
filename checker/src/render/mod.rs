//! Reports, for people and for programs.

pub mod ci;
mod diagnosis;
pub mod json;
pub mod style;
pub mod text;
mod timeline;
