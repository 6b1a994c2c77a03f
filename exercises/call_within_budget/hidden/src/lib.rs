//! The checks of `call_within_budget`.
//!
//! A check plays scenes, each under one `Budget`, and holds what happened to some of the contract's
//! rules. `fake_call` does so for `call_geo`, and `real_rpc` for `get_point_within_budget`.

mod budget;
#[cfg(test)]
mod facts;
mod fake_call;
mod mistakes;
mod real_rpc;

use std::time::Duration;

use geo_proto::Point;
use geo_proto::geo_client::GeoClient;
use harness::{BoxFuture, Check, checks};
use tonic::Status;
use tonic::transport::Channel;

pub use anyhow::Result;
pub use support::Context;

/// What `call_geo` is given to call.
pub type Callee = Box<dyn FnOnce(Context) -> Pending<Result<String>> + Send>;
type Pending<T> = BoxFuture<'static, T>;
type Reply = Result<Point, Status>;

/// The answer's two functions.
#[derive(Clone, Copy)]
pub struct Answer {
    pub call_geo: fn(Context, Duration, Callee) -> Pending<Result<String>>,
    pub get_point: fn(Context, GeoClient<Channel>, String, Duration) -> Pending<Reply>,
}

const CHECKS: &[Check<Answer>] = checks![
    7 "call_geo hands the call a live context and returns its result" => fake_call::live_child,
    7 "call_geo limits the child to the timeout" => fake_call::own_limit,
    7 "call_geo keeps the parent's deadline if that is earlier" => fake_call::parent_limit,
    5 "call_geo passes the parent's values on" => fake_call::values,
    7 "call_geo passes the parent's cancellation on" => fake_call::cancellation,
    5 "call_geo makes the call even with no budget left" => fake_call::born_ended,
    5 "call_geo awaits a call that outlasts its budget" => fake_call::overrun,
    5 "call_geo returns an error or a panic as it is" => fake_call::failures,
    5 "call_geo ends the child when it returns" => fake_call::clean_return,
    5 "call_geo ends the child when it is dropped" => fake_call::clean_drop,
    2 "call_geo takes a timeout of any size" => fake_call::any_duration,
    4 "the RPC is made once and returns Geo's point" => real_rpc::point,
    5 "the RPC returns Geo's errors unchanged" => real_rpc::errors,
    7 "the RPC carries the time left in grpc-timeout" => real_rpc::header,
    5 "the RPC stops when its budget runs out" => real_rpc::expiry,
    4 "the RPC reports expiry as DeadlineExceeded, every time" => real_rpc::expiry_status,
    6 "the RPC stops with Cancelled when the parent is cancelled" => real_rpc::cancellation,
    4 "the RPC is not started with no budget left" => real_rpc::born_ended,
    3 "the RPC leaves nothing running, even when dropped" => real_rpc::clean_up,
    2 "the RPC takes a timeout of any size" => real_rpc::any_duration,
];

/// Runs the checks on `answer`, and ends the process.
pub fn run(answer: Answer) -> ! {
    harness::run(answer, CHECKS)
}

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Lesson;
