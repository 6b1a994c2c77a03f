//! The checks of `cooperative_geo`: `delay` grades `delayed_point`, and `handler` `get_point`.

mod delay;
#[cfg(test)]
mod facts;
mod handler;
mod life;
mod mistakes;
mod reply;

use std::sync::Arc;
use std::time::Duration;

use geo_proto::Point;
use geo_proto::geo_server::Geo;
use harness::{BoxFuture, Check, checks};
use support::{Context, PointStore};
use tonic::Status;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Lesson;

/// The answer's two parts.
#[derive(Clone, Copy)]
pub struct Answer {
    pub delayed_point: fn(Context, Duration) -> BoxFuture<'static, Result<Point, Status>>,
    pub service: fn(Context, Arc<dyn PointStore>) -> Arc<dyn Geo>,
}

const CHECKS: &[Check<Answer>] = checks![
    8 "delayed_point returns the fixture after the delay" => delay::returns_the_fixture,
    8 "delayed_point stops the instant it is cancelled" => delay::stops_when_cancelled,
    8 "delayed_point stops the instant its deadline passes" => delay::stops_at_the_deadline,
    5 "delayed_point does not wait on an ended context" => delay::refuses_an_ended_context,
    8 "delayed_point lets the context win a tie" => delay::context_wins_ties,
    4 "delayed_point copes with the shortest and longest times" => delay::copes_with_extremes,
    4 "delayed_point leaves nothing running" => delay::leaves_nothing_running,
    5 "get_point refuses a blank id without asking the store" => handler::refuses_blank_ids,
    4 "get_point passes any other id on unchanged, once" => handler::passes_ids_on,
    5 "get_point returns the store's place, or NotFound" => handler::returns_the_place,
    5 "get_point finds a context error anywhere in the chain" => handler::maps_context_errors,
    3 "get_point calls any other store error Internal" => handler::maps_other_errors,
    5 "get_point gives the store a live child of the root" => handler::derives_a_child,
    6 "get_point limits that child by grpc-timeout" => handler::obeys_the_header,
    3 "get_point sets no limit without a well-formed header" => handler::invents_no_limit,
    5 "get_point stops when the root ends or time is up" => handler::stops_with_its_context,
    4 "get_point ends the child when it returns" => handler::ends_the_child_on_return,
    4 "get_point ends the child wherever it is dropped" => handler::ends_the_child_on_drop,
    3 "get_point answers a real tonic client" => handler::serves_a_real_client,
    3 "get_point stops the store when a real client gives up" => handler::follows_a_real_client,
];

/// Runs the checks on `answer`, and ends the process.
pub fn run(answer: Answer) -> ! {
    harness::run(answer, CHECKS)
}
