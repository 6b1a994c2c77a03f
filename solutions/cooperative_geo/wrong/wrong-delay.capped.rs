//! Waits for a minute at most, whatever `delay` says.

use std::sync::Arc;
use std::time::Duration;

use geo_proto::geo_server::Geo;
use geo_proto::{GetPointRequest, Point};
use support::{Context, ContextError, Place, PointStore, grpc_timeout};
use tokio::time::sleep;
use tonic::{Request, Response, Status};

pub async fn delayed_point(ctx: &Context, delay: Duration) -> Result<Point, Status> {
    tokio::select! {
        biased;
        reason = ctx.done() => Err(ended(reason)),
        () = sleep(delay.min(Duration::from_secs(60))) => Ok(fixture()),
    }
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
        let id = &request.get_ref().point_id;
        if id.trim().is_empty() {
            return Err(Status::invalid_argument("point_id is blank"));
        }

        let (ctx, _guard) = match time_limit(&request) {
            Some(limit) => self.root.with_timeout(limit),
            None => self.root.with_cancel(),
        };
        match self.store.get(&ctx, id).await {
            Ok(Some(place)) => Ok(Response::new(point_of(place))),
            Ok(None) => Err(Status::not_found("no such point")),
            Err(error) => Err(store_failed(&error)),
        }
    }
}

fn time_limit<T>(request: &Request<T>) -> Option<Duration> {
    let header = request.metadata().get("grpc-timeout")?;
    grpc_timeout(header.to_str().ok()?)
}

fn ended(reason: ContextError) -> Status {
    match reason {
        ContextError::Cancelled => Status::cancelled(reason.to_string()),
        ContextError::DeadlineExceeded => Status::deadline_exceeded(reason.to_string()),
    }
}

fn store_failed(error: &anyhow::Error) -> Status {
    match error.chain().find_map(|cause| cause.downcast_ref()) {
        Some(&reason) => ended(reason),
        None => {
            tracing::error!("the store failed: {error:#}");
            Status::internal("the store failed")
        }
    }
}

fn point_of(place: Place) -> Point {
    Point {
        id: place.id,
        latitude: place.latitude,
        longitude: place.longitude,
    }
}

fn fixture() -> Point {
    Point {
        id: "depot-7".to_owned(),
        latitude: 55.75,
        longitude: 37.62,
    }
}
