//! One race, polled by hand, serves both parts. It never polls work under an ended context.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use geo_proto::geo_server::Geo;
use geo_proto::{GetPointRequest, Point};
use support::{Context, ContextError, PointStore};
use tonic::{Request, Response, Status};

pub fn delayed_point(
    ctx: &Context,
    delay: Duration,
) -> impl Future<Output = Result<Point, Status>> {
    let timer = tokio::time::sleep(delay);
    unless_ended(ctx, async {
        timer.await;
        Ok(Point {
            id: "depot-7".to_string(),
            latitude: 55.75,
            longitude: 37.62,
        })
    })
}

pub struct GeoService {
    pub root: Context,
    pub store: Arc<dyn PointStore>,
}

#[tonic::async_trait]
impl Geo for GeoService {
    async fn get_point(
        &self,
        request: Request<GetPointRequest>,
    ) -> Result<Response<Point>, Status> {
        let id = request.get_ref().point_id.as_str();
        if id.trim_start().is_empty() {
            return Err(Status::invalid_argument("point_id is required"));
        }
        let header = request.metadata().get("grpc-timeout");
        let text = header.and_then(|value| value.to_str().ok());
        let (ctx, _guard) = match support::grpc_timeout(text.unwrap_or_default()) {
            None => self.root.with_cancel(),
            Some(limit) => self.root.with_timeout(limit),
        };
        unless_ended(&ctx, self.store.get(&ctx, id))
            .await?
            .map(|place| {
                Response::new(Point {
                    id: place.id,
                    latitude: place.latitude,
                    longitude: place.longitude,
                })
            })
            .ok_or_else(|| Status::not_found(id))
    }
}

async fn unless_ended<T>(
    ctx: &Context,
    work: impl Future<Output = anyhow::Result<T>>,
) -> Result<T, Status> {
    let (mut done, mut work) = (pin!(ctx.done()), pin!(work));
    let result = poll_fn(|cx| match done.as_mut().poll(cx) {
        Poll::Ready(reason) => Poll::Ready(Err(reason.into())),
        Poll::Pending => work.as_mut().poll(cx),
    });
    result.await.map_err(|error| {
        let has = |reason| {
            error
                .chain()
                .any(|cause| cause.downcast_ref() == Some(&reason))
        };
        if has(ContextError::DeadlineExceeded) {
            Status::deadline_exceeded("out of time")
        } else if has(ContextError::Cancelled) {
            Status::cancelled("no longer wanted")
        } else {
            Status::internal("lookup failed")
        }
    })
}
