//! The hidden checks of ex12.
//!
//! A check writes a [`script`]: the limits, what Geo does, and when the client leaves. The contract
//! turns that into a [`plan`], the [`stage`] plays it over two real hops, and the [`diagnosis`]
//! compares what the client and [`geo`] saw with the plan.

mod checks;
mod diagnosis;
#[cfg(test)]
mod facts;
mod geo;
mod mistakes;
mod plan;
mod script;
mod service;
mod stage;

use std::sync::Arc;
use std::time::Duration;

use geo_proto::routes_client::RoutesClient;
use harness::{Check, checks};
use tokio::sync::Semaphore;
use tonic::transport::Channel;

pub use service::{Handler, handler_of};

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Lesson;

/// The fields of a `RouteRelay`.
pub struct Parts {
    pub geo: RoutesClient<Channel>,
    pub slots: Arc<Semaphore>,
    pub max_budget: Duration,
    pub reserve: Duration,
}

#[derive(Clone, Copy)]
pub struct Answer {
    pub relay: fn(Parts) -> Handler,
}

pub const CHECKS: &[Check<Answer>] = checks![
    10 "passes on each point as it comes, and the end of the route" => checks::relays,
    8 "passes on Geo's errors unchanged" => checks::geo_fails,
    8 "holds a slot for as long as Geo's stream is open" => checks::holds_a_slot,
    12 "tells Geo the time that is left until the cutoff" => checks::tells_geo,
    7 "takes the lesser of grpc-timeout and max_budget" => checks::chooses_the_budget,
    11 "ends a silent stream at the cutoff, with DeadlineExceeded" => checks::silent_stream,
    10 "ends a busy stream at the cutoff, with DeadlineExceeded" => checks::busy_stream,
    7 "says DeadlineExceeded when Geo does not answer" => checks::no_answer,
    7 "stops waiting for a slot or a connection at the cutoff" => checks::cut_off_early,
    4 "does not call Geo when no time is left" => checks::no_time,
    10 "lets go of Geo and the slot when the client leaves" => checks::client_leaves,
    2 "takes durations of zero and of Duration::MAX" => checks::extremes,
    4 "leaves nothing behind wherever it is dropped" => checks::when_dropped,
];

pub fn run(answer: Answer) -> ! {
    harness::run(answer, CHECKS)
}
