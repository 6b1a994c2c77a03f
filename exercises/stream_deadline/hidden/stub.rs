//! ex12: one deadline for a whole stream. The lesson and the whole contract are in README.md.
//!
//! Check your answer with `cargo run -p checker -- ex12`.

use std::sync::Arc;
use std::time::Duration;

use futures::stream::BoxStream;
use geo_proto::routes_client::RoutesClient;
use geo_proto::routes_server::Routes;
use geo_proto::{Point, StreamRouteRequest};
use tokio::sync::Semaphore;
use tonic::transport::Channel;
use tonic::{Request, Response, Status};

pub struct RouteRelay {
    pub geo: RoutesClient<Channel>,
    /// One permit for each stream that may be open at Geo. It is never closed.
    pub slots: Arc<Semaphore>,
    /// The most that a request may take, whatever its caller allows.
    pub max_budget: Duration,
    /// The end of the budget, kept for the last word to reach the caller.
    pub reserve: Duration,
}

#[tonic::async_trait]
impl Routes for RouteRelay {
    type StreamRouteStream = BoxStream<'static, Result<Point, Status>>;

    /// Waits for a slot, asks Geo for the route, and passes on each point as it comes.
    async fn stream_route(
        &self,
        request: Request<StreamRouteRequest>,
    ) -> Result<Response<Self::StreamRouteStream>, Status> {
        let _ = request;
        todo!("relay Geo's stream, and end it with an error at the cutoff")
    }
}
