//! The reference for ex1.
//!
//! One guarded child does all the arithmetic: it takes the earlier deadline, and ends on every way
//! out. The RPC asks that child how much time is left, and looks at it before the reply, so that an
//! ended budget sends nothing and expiry is never reported as tonic's `Cancelled`.

use std::time::Duration;

use geo_proto::geo_client::GeoClient;
use geo_proto::{GetPointRequest, Point};
use support::{Context, ContextError, MAX_GRPC_TIMEOUT};
use tonic::transport::Channel;
use tonic::{Request, Response, Status};

/// Runs `call` once, to its end, with a child of `incoming` that is limited to `timeout`.
pub async fn call_geo<T, F, Fut>(
    incoming: &Context,
    timeout: Duration,
    call: F,
) -> anyhow::Result<T>
where
    F: FnOnce(Context) -> Fut,
    Fut: Future<Output = anyhow::Result<T>>,
{
    // The child takes the earlier of the two deadlines by itself. Its guard has a name, so it lives
    // to the end of the scope and ends the child on every way out: return, panic or drop.
    let (child, _guard) = incoming.with_timeout(timeout);
    call(child).await
}

/// Asks Geo for a point under the same budget, and tells Geo how much of it is left.
///
/// # Cancel safety
///
/// Dropping the future drops the RPC, and tonic then drops Geo's handler.
pub async fn get_point_within_budget(
    incoming: &Context,
    mut client: GeoClient<Channel>,
    point_id: &str,
    timeout: Duration,
) -> Result<Point, Status> {
    let (child, _guard) = incoming.with_timeout(timeout);

    let mut request = Request::new(GetPointRequest {
        point_id: point_id.to_owned(),
    });
    // What is left, not `timeout`: the parent may end sooner. tonic panics on more than fits.
    if let Some(left) = child.remaining() {
        request.set_timeout(left.min(MAX_GRPC_TIMEOUT));
    }

    // The child is asked first, for two reasons. If it was born ended, the RPC is never polled, so
    // nothing is sent. And at the deadline it beats tonic's own timer, which says `Cancelled`.
    tokio::select! {
        biased;
        reason = child.done() => Err(status_of(reason)),
        reply = client.get_point(request) => reply.map(Response::into_inner),
    }
}

fn status_of(reason: ContextError) -> Status {
    match reason {
        ContextError::Cancelled => Status::cancelled("the caller no longer wants the point"),
        ContextError::DeadlineExceeded => Status::deadline_exceeded("Geo did not reply in time"),
    }
}
