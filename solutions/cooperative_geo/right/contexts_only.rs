//! No `select!`: a child context is the timer, and the handler stacks one context on another.

use std::sync::Arc;
use std::time::Duration;

use geo_proto::{GetPointRequest, Point, geo_server};
use support::{Context, ContextError, PointStore, grpc_timeout};
use tonic::{Request, Response, Status};

pub async fn delayed_point(ctx: &Context, delay: Duration) -> Result<Point, Status> {
    let (timer, _guard) = ctx.with_timeout(delay);
    timer.done().await;
    if let Some(reason) = ctx.err() {
        return Err(Refusal::Ended(reason).into());
    }
    Ok(point("depot-7".to_owned(), 55.75, 37.62))
}

pub struct GeoService {
    pub root: Context,
    pub store: Arc<dyn PointStore>,
}

impl GeoService {
    async fn look_up(&self, id: &str, limit: Option<Duration>) -> Result<Point, Refusal> {
        if id.split_whitespace().next().is_none() {
            return Err(Refusal::BlankId);
        }
        let (request, guard) = self.root.with_cancel();
        let limited = limit.map(|limit| request.with_timeout(limit));
        let ctx = limited.as_ref().map_or(&request, |(ctx, _)| ctx);
        let found = self.store.get(&ctx.with_value(id.to_owned()), id).await;
        guard.cancel();
        let place = found?.ok_or(Refusal::Missing)?;
        Ok(point(place.id, place.latitude, place.longitude))
    }
}

#[support::async_trait]
impl geo_server::Geo for GeoService {
    async fn get_point(
        &self,
        request: Request<GetPointRequest>,
    ) -> Result<Response<Point>, Status> {
        let header = request.metadata().get("grpc-timeout");
        let limit =
            header.and_then(|value| grpc_timeout(&String::from_utf8_lossy(value.as_bytes())));
        let point = self.look_up(&request.get_ref().point_id, limit).await?;
        Ok(point.into())
    }
}

fn point(id: String, latitude: f64, longitude: f64) -> Point {
    Point {
        id,
        latitude,
        longitude,
    }
}

enum Refusal {
    BlankId,
    Missing,
    Ended(ContextError),
    Broken,
}

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        let reason = error.chain().find_map(|cause| cause.downcast_ref());
        reason.copied().map_or(Self::Broken, Self::Ended)
    }
}

impl From<Refusal> for Status {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::BlankId => Self::invalid_argument("blank id"),
            Refusal::Missing => Self::not_found("no such point"),
            Refusal::Ended(ContextError::Cancelled) => Self::cancelled("cancelled"),
            Refusal::Ended(ContextError::DeadlineExceeded) => Self::deadline_exceeded("timed out"),
            Refusal::Broken => Self::internal("store error"),
        }
    }
}
