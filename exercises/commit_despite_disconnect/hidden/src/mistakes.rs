//! The ids that `exercise.toml` describes.

use harness::Mistake;
pub use harness::mistakes::NEVER_RETURNS;

pub const CANCELLATION_IGNORED: Mistake = Mistake("cancellation-ignored");
pub const CLEANUP_AFTER_AWAIT: Mistake = Mistake("cleanup-after-await");
pub const ENDS_THE_SERVICE: Mistake = Mistake("ends-the-service");
pub const ERROR_LEAVES_SEAT_HELD: Mistake = Mistake("error-leaves-seat-held");
pub const EVERYTHING_SHIELDED: Mistake = Mistake("everything-shielded");
pub const FAILURE_NOT_LOGGED: Mistake = Mistake("failure-not-logged");
pub const FINISH_ON_DEAD_TOKEN: Mistake = Mistake("finish-on-dead-token");
pub const FINISH_UNBOUNDED: Mistake = Mistake("finish-unbounded");
pub const FINISH_UNTRACKED: Mistake = Mistake("finish-untracked");
pub const GUARD_ARMED_LATE: Mistake = Mistake("guard-armed-late");
pub const GUARD_DROPPED_EARLY: Mistake = Mistake("guard-dropped-early");
pub const GUARD_LEFT_IN_HANDLER: Mistake = Mistake("guard-left-in-handler");
pub const GUARD_NEVER_DISARMED: Mistake = Mistake("guard-never-disarmed");
pub const WRITES_SPLIT: Mistake = Mistake("writes-split");
pub const WRONG_BUDGET: Mistake = Mistake("wrong-budget");
pub const WRONG_REPLY: Mistake = Mistake("wrong-reply");
pub const WRONG_STEPS: Mistake = Mistake("wrong-steps");
