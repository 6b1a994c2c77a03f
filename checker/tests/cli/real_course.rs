//! The course itself.

use crate::fixture::{Ran, checker_in, real_root};

#[test]
fn every_stub_right_answer_and_wrong_answer_gets_its_verdict() {
    Ran::of(checker_in(real_root()).arg("verify"))
        .exits(0)
        .says("ex1 ");
}
