//! ex1: a call that stays within its caller's budget. README.md has the lesson and the contract.
//!
//! Check your answer with `cargo run -p checker -- ex1`.

use std::time::Duration;

use geo_proto::Point;
use geo_proto::geo_client::GeoClient;
use support::Context;
use tonic::Status;
use tonic::transport::Channel;

/// Part 1. Runs `call` once, to its end, with a child of `incoming` that is limited to `timeout`.
pub async fn call_geo<T, F, Fut>(
    incoming: &Context,
    timeout: Duration,
    call: F,
) -> anyhow::Result<T>
where
    F: FnOnce(Context) -> Fut,
    Fut: Future<Output = anyhow::Result<T>>,
{
    let _ = (incoming, timeout, call);
    todo!("part 1: hand `call` its own context")
}

/// Part 2. Asks Geo for a point under the same budget, and tells Geo how much of it is left.
pub async fn get_point_within_budget(
    incoming: &Context,
    client: GeoClient<Channel>,
    point_id: &str,
    timeout: Duration,
) -> Result<Point, Status> {
    let _ = (incoming, client, point_id, timeout);
    todo!("part 2: make one RPC, and stop when the budget ends")
}
