//! Right: the child's end aborts the RPC through a token; part 1 catches and resumes a panic.

use std::panic::{AssertUnwindSafe, resume_unwind};
use std::time::Duration;

use futures::FutureExt;
use geo_proto::geo_client::GeoClient;
use geo_proto::{GetPointRequest, Point};
use support::{Context, ContextError, MAX_GRPC_TIMEOUT};
use tokio_util::sync::CancellationToken;
use tonic::transport::Channel;
use tonic::{Request, Response, Status};

pub async fn call_geo<T, F, Fut>(
    incoming: &Context,
    timeout: Duration,
    call: F,
) -> anyhow::Result<T>
where
    F: FnOnce(Context) -> Fut,
    Fut: Future<Output = anyhow::Result<T>>,
{
    let limit = incoming
        .remaining()
        .map_or(timeout, |left| left.min(timeout));
    let (child, guard) = incoming.with_timeout(limit);
    let outcome = AssertUnwindSafe(async { call(child).await })
        .catch_unwind()
        .await;
    drop(guard);
    outcome.unwrap_or_else(|payload| resume_unwind(payload))
}

pub async fn get_point_within_budget(
    incoming: &Context,
    mut client: GeoClient<Channel>,
    point_id: &str,
    timeout: Duration,
) -> Result<Point, Status> {
    let (child, _guard) = incoming.with_timeout(timeout);
    if let Some(reason) = child.err() {
        return Err(status_of(reason));
    }

    // The watcher needs no abort: on every way out, the guard ends the child and so the task.
    let stop = CancellationToken::new();
    tokio::spawn({
        let (child, stop) = (child.clone(), stop.clone());
        async move {
            child.done().await;
            stop.cancel();
        }
    });

    let mut request = Request::new(GetPointRequest {
        point_id: point_id.to_owned(),
    });
    if let Some(left) = child.remaining() {
        request.set_timeout(left.min(MAX_GRPC_TIMEOUT));
    }

    let reply = stop.run_until_cancelled(client.get_point(request)).await;
    match (child.err(), reply) {
        (None, Some(reply)) => reply.map(Response::into_inner),
        (reason, _) => Err(status_of(reason.unwrap_or(ContextError::Cancelled))),
    }
}

fn status_of(reason: ContextError) -> Status {
    match reason {
        ContextError::Cancelled => Status::cancelled("the caller no longer wants the point"),
        ContextError::DeadlineExceeded => Status::deadline_exceeded("Geo did not reply in time"),
    }
}
