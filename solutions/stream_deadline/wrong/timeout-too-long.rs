//! Guards the clock against overflow, but not the header.

use std::sync::Arc;
use std::time::Duration;

use futures::stream::{self, BoxStream, StreamExt};
use geo_proto::routes_client::RoutesClient;
use geo_proto::routes_server::Routes;
use geo_proto::{Point, StreamRouteRequest};
use support::{MAX_GRPC_TIMEOUT, grpc_timeout};
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep_until};
use tonic::transport::Channel;
use tonic::{Request, Response, Status};

pub struct RouteRelay {
    pub geo: RoutesClient<Channel>,
    pub slots: Arc<Semaphore>,
    pub max_budget: Duration,
    pub reserve: Duration,
}

#[tonic::async_trait]
impl Routes for RouteRelay {
    type StreamRouteStream = BoxStream<'static, Result<Point, Status>>;

    async fn stream_route(
        &self,
        request: Request<StreamRouteRequest>,
    ) -> Result<Response<Self::StreamRouteStream>, Status> {
        let (now, span) = (
            Instant::now(),
            self.budget_of(&request).saturating_sub(self.reserve),
        );
        let cutoff = now.checked_add(span).unwrap_or(now + MAX_GRPC_TIMEOUT);
        let slot = before(cutoff, Arc::clone(&self.slots).acquire_owned()).await?;
        let slot = slot.map_err(|_| Status::unavailable("the relay is closed"))?;

        let mut onward = Request::new(request.into_inner());
        onward.set_timeout(cutoff - Instant::now());
        let mut geo = self.geo.clone();
        let points = before(cutoff, geo.stream_route(onward))
            .await??
            .into_inner();

        let relayed = stream::try_unfold((points, slot), move |(mut points, slot)| async move {
            let point = before(cutoff, points.message()).await??;
            Ok(point.map(|point| (point, (points, slot))))
        });
        Ok(Response::new(relayed.boxed()))
    }
}

impl RouteRelay {
    fn budget_of(&self, request: &Request<StreamRouteRequest>) -> Duration {
        let header = request.metadata().get("grpc-timeout");
        let allowed = header.and_then(|value| grpc_timeout(value.to_str().ok()?));
        allowed.unwrap_or(Duration::MAX).min(self.max_budget)
    }
}

async fn before<T>(cutoff: Instant, work: impl Future<Output = T>) -> Result<T, Status> {
    let too_late = || Status::deadline_exceeded("the route was not complete in time");
    if Instant::now() >= cutoff {
        return Err(too_late());
    }
    tokio::select! {
        biased;
        () = sleep_until(cutoff) => Err(too_late()),
        done = work => Ok(done),
    }
}
