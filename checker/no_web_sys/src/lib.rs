//! No code, only a manifest.
//!
//! Cargo resolves the dependencies of every platform before each `cargo run`. The real `web-sys` is
//! never built here, but its 5 MB of index would be read before every verdict.
//!
//! If a later reqwest needs another version or feature, cargo takes the real crate again, and a test
//! says so. Then run `cargo update` on that crate, once this manifest is in line with reqwest's.
