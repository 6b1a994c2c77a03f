//! Asks nobody, and says that the route is empty.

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
    pub slots: Arc<Semaphore>,
    pub max_budget: Duration,
    pub reserve: Duration,
}

#[tonic::async_trait]
impl Routes for RouteRelay {
    type StreamRouteStream = BoxStream<'static, Result<Point, Status>>;

    async fn stream_route(
        &self,
        _: Request<StreamRouteRequest>,
    ) -> Result<Response<Self::StreamRouteStream>, Status> {
        Ok(Response::new(Box::pin(futures::stream::empty())))
    }
}
