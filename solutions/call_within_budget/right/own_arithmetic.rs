//! Right: works the deadline out itself, and part 2 uses bare tokio timers and no child.

use std::time::Duration;

use geo_proto::geo_client::GeoClient;
use geo_proto::{GetPointRequest, Point};
use support::{Context, ContextError, MAX_GRPC_TIMEOUT};
use tokio::time::{Instant, timeout_at};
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
    let (limited, _limit_guard) = match deadline(incoming, timeout) {
        Some(at) => incoming.with_deadline(at),
        None => incoming.with_cancel(),
    };
    let (child, _guard) = limited.with_cancel();
    call(child).await
}

pub async fn get_point_within_budget(
    incoming: &Context,
    mut client: GeoClient<Channel>,
    point_id: &str,
    timeout: Duration,
) -> Result<Point, Status> {
    let deadline = deadline(incoming, timeout);
    let is_over = || deadline.is_some_and(|at| at <= Instant::now());
    let expired = || status_of(ContextError::DeadlineExceeded);
    if let Some(reason) = incoming.err() {
        return Err(status_of(reason));
    }
    if is_over() {
        return Err(expired());
    }

    let mut request = Request::new(GetPointRequest {
        point_id: point_id.to_owned(),
    });
    if let Some(at) = deadline {
        request.set_timeout((at - Instant::now()).min(MAX_GRPC_TIMEOUT));
    }
    let rpc = client.get_point(request);
    let limited = async {
        match deadline {
            Some(at) => timeout_at(at, rpc).await.unwrap_or_else(|_| Err(expired())),
            None => rpc.await,
        }
    };
    tokio::select! {
        reason = incoming.done() => Err(status_of(reason)),
        reply = limited => match reply {
            Err(_) if is_over() => Err(expired()),
            reply => reply.map(Response::into_inner),
        },
    }
}

fn status_of(reason: ContextError) -> Status {
    match reason {
        ContextError::Cancelled => Status::cancelled("the caller no longer wants the point"),
        ContextError::DeadlineExceeded => Status::deadline_exceeded("Geo did not reply in time"),
    }
}

fn deadline(incoming: &Context, timeout: Duration) -> Option<Instant> {
    let own = Instant::now().checked_add(timeout);
    own.into_iter().chain(incoming.deadline()).min()
}
