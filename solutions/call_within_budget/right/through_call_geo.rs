//! Right: part 2 is built on part 1, and its errors travel through `anyhow`.

use std::time::Duration;

use geo_proto::geo_client::GeoClient;
use geo_proto::{GetPointRequest, Point};
use support::{Context, ContextError, MAX_GRPC_TIMEOUT};
use tonic::transport::Channel;
use tonic::{Request, Status};

pub async fn call_geo<T, F, Fut>(
    incoming: &Context,
    timeout: Duration,
    call: F,
) -> anyhow::Result<T>
where
    F: FnOnce(Context) -> Fut,
    Fut: Future<Output = anyhow::Result<T>>,
{
    let (child, guard) = incoming.with_timeout(timeout);
    let result = call(child).await;
    guard.cancel();
    result
}

pub async fn get_point_within_budget(
    incoming: &Context,
    mut client: GeoClient<Channel>,
    point_id: &str,
    timeout: Duration,
) -> Result<Point, Status> {
    let outcome = call_geo(incoming, timeout, async |child| {
        if let Some(reason) = child.err() {
            return Err(reason.into());
        }
        let mut request = Request::new(GetPointRequest {
            point_id: point_id.to_owned(),
        });
        if let Some(left) = child.remaining().filter(|left| *left <= MAX_GRPC_TIMEOUT) {
            request.set_timeout(left);
        }
        let reply = tokio::select! {
            reason = child.done() => return Err(reason.into()),
            reply = client.get_point(request) => reply,
        };
        // The select may have picked tonic's timer at the deadline, so the child has the last word.
        match (reply, child.err()) {
            (Err(_), Some(reason)) => Err(reason.into()),
            (reply, _) => Ok(reply?.into_inner()),
        }
    });
    outcome
        .await
        .map_err(|error| match error.downcast::<ContextError>() {
            Ok(reason) => status_of(reason),
            Err(error) => error
                .downcast()
                .unwrap_or_else(|other| Status::internal(other.to_string())),
        })
}

fn status_of(reason: ContextError) -> Status {
    match reason {
        ContextError::Cancelled => Status::cancelled("the caller no longer wants the point"),
        ContextError::DeadlineExceeded => Status::deadline_exceeded("Geo did not reply in time"),
    }
}
