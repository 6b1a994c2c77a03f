//! The references and the other right answers are this package's examples, so that they are linted.
//!
//! `cargo run -p checker -- verify` judges them, and the wrong answers beside them. All are
//! model-written.
