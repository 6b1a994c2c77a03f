//! Wrong: the timeout is added to the clock unchecked.

use std::time::Duration;

use geo_proto::geo_client::GeoClient;
use geo_proto::{GetPointRequest, Point};
use support::{Context, ContextError, MAX_GRPC_TIMEOUT};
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
    let (child, _guard) = incoming.with_deadline(tokio::time::Instant::now() + timeout);
    call(child).await
}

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
    if let Some(left) = child.remaining() {
        request.set_timeout(left.min(MAX_GRPC_TIMEOUT));
    }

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
