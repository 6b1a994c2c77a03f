//! No code, only a manifest.
//!
//! Cargo picks features anew for each `-p`, so the first exercise with reqwest would build tokio,
//! hyper and tonic a second time. `support` depends on this crate, which gives every exercise the
//! same set. The checker's test `no_crate_is_built_in_two_ways` names any feature that is missing.
