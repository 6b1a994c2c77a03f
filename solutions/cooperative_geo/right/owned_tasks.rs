//! Both parts do their work on a task, which is aborted when its handle is dropped.

use std::sync::Arc;
use std::time::Duration;

use geo_proto::geo_server::Geo;
use geo_proto::{GetPointRequest, Point};
use support::{Context, ContextError, PointStore, grpc_timeout};
use tokio::time::{Instant, timeout};
use tokio_util::task::AbortOnDropHandle;
use tonic::{Request, Response, Status};

pub async fn delayed_point(ctx: &Context, delay: Duration) -> Result<Point, Status> {
    let ctx = ctx.clone();
    // `timeout` favours what it wraps, and here that is the context.
    match on_a_task(async move { timeout(delay, ctx.done()).await }).await? {
        Ok(reason) => Err(status_of(reason.into())),
        Err(_elapsed) => Ok(Point {
            id: String::from("depot-7"),
            latitude: 55.75,
            longitude: 37.62,
        }),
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
        let deadline = deadline_of(&request);
        let id = request.into_inner().point_id;
        if id.trim().is_empty() {
            return Err(Status::invalid_argument("the id is blank"));
        }

        let (root, store) = (self.root.clone(), Arc::clone(&self.store));
        let lookup = on_a_task(async move {
            let (ctx, _guard) =
                deadline.map_or_else(|| root.with_cancel(), |at| root.with_deadline(at));
            store.get(&ctx, &id).await
        });
        let Some(place) = lookup.await?.map_err(status_of)? else {
            return Err(Status::not_found("unknown id"));
        };
        Ok(Response::new(Point {
            id: place.id,
            latitude: place.latitude,
            longitude: place.longitude,
        }))
    }
}

async fn on_a_task<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> Result<T, Status> {
    let task = AbortOnDropHandle::new(tokio::spawn(work));
    task.await.map_err(|_| Status::internal("the task failed"))
}

fn deadline_of(request: &Request<GetPointRequest>) -> Option<Instant> {
    let text = request.metadata().get("grpc-timeout")?.to_str().ok()?;
    Instant::now().checked_add(grpc_timeout(text)?)
}

fn status_of(error: anyhow::Error) -> Status {
    for cause in error.chain() {
        match cause.downcast_ref() {
            Some(ContextError::Cancelled) => return Status::cancelled("called off"),
            Some(ContextError::DeadlineExceeded) => return Status::deadline_exceeded("too late"),
            None => {}
        }
    }
    Status::internal("the store failed")
}
