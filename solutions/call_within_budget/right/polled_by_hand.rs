//! Right: no `select!` and no `set_timeout`; the header is written by hand, rounded up.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;

use futures::FutureExt;
use geo_proto::geo_client::GeoClient;
use geo_proto::{GetPointRequest, Point};
use support::{Context, ContextError};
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
    let (child, guard) = incoming.with_timeout(timeout);
    call(child.with_value("geo"))
        .map(move |result| {
            drop(guard);
            result
        })
        .await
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
    if let Some(value) = child.remaining().and_then(header) {
        let value = value.parse().expect("digits and a letter");
        request.metadata_mut().insert("grpc-timeout", value);
    }

    let mut done = pin!(child.done());
    let mut rpc = pin!(client.get_point(request));
    poll_fn(|cx| match done.as_mut().poll(cx) {
        Poll::Ready(reason) => Poll::Ready(Err(status_of(reason))),
        Poll::Pending => rpc.as_mut().poll(cx).map_ok(Response::into_inner),
    })
    .await
}

fn status_of(reason: ContextError) -> Status {
    match reason {
        ContextError::Cancelled => Status::cancelled("the caller no longer wants the point"),
        ContextError::DeadlineExceeded => Status::deadline_exceeded("Geo did not reply in time"),
    }
}

/// `None` if eight digits cannot hold it in any unit.
fn header(left: Duration) -> Option<String> {
    let millis = left.as_nanos().div_ceil(1_000_000);
    [(1, 'm'), (1000, 'S'), (3_600_000, 'H')]
        .into_iter()
        .map(|(size, unit)| (millis.div_ceil(size), unit))
        .find(|(count, _)| *count < 100_000_000)
        .map(|(count, unit)| format!("{count}{unit}"))
}
