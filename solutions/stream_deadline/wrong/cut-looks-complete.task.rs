//! At the cutoff, the task only drops its sender.

use std::sync::Arc;
use std::time::Duration;

use futures::stream::{self, BoxStream, StreamExt};
use geo_proto::routes_client::RoutesClient;
use geo_proto::routes_server::Routes;
use geo_proto::{Point, StreamRouteRequest};
use support::{Context, MAX_GRPC_TIMEOUT, grpc_timeout};
use tokio::sync::Semaphore;
use tokio::sync::mpsc;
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
        let mut budget = self.max_budget;
        if let Some(value) = request.metadata().get("grpc-timeout")
            && let Some(allowed) = value.to_str().ok().and_then(grpc_timeout)
        {
            budget = budget.min(allowed);
        }
        let (ctx, guard) = Context::background().with_timeout(budget.saturating_sub(self.reserve));
        let (sender, mut receiver) = mpsc::channel(1);
        let (mut geo, slots) = (self.geo.clone(), Arc::clone(&self.slots));
        tokio::spawn(async move {
            let _guard = guard;
            let relay = async {
                let _slot = slots.acquire().await;
                let mut onward = Request::new(request.into_inner());
                if let Some(left) = ctx.remaining() {
                    onward.set_timeout(left.min(MAX_GRPC_TIMEOUT));
                }
                let mut points = geo.stream_route(onward).await?.into_inner();
                while let Some(point) = points.message().await? {
                    let _ = sender.send(Ok(point)).await;
                }
                Ok(())
            };
            let outcome = tokio::select! {
                biased;
                () = sender.closed() => return,
                _ = ctx.done() => return,
                outcome = relay => outcome,
            };
            if let Err(status) = outcome {
                let _ = sender.send(Err(status)).await;
            }
        });
        Ok(Response::new(
            stream::poll_fn(move |cx| receiver.poll_recv(cx)).boxed(),
        ))
    }
}
