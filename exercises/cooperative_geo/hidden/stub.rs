//! ex2: a Geo service that stops when asked. The lesson and the whole contract are in README.md.

use std::sync::Arc;
use std::time::Duration;

use geo_proto::geo_server::Geo;
use geo_proto::{GetPointRequest, Point};
use support::{Context, PointStore};
use tonic::{Request, Response, Status};

/// Returns `depot-7` at latitude 55.75, longitude 37.62 after `delay`, unless `ctx` ends by then.
pub async fn delayed_point(ctx: &Context, delay: Duration) -> Result<Point, Status> {
    todo!("wait {delay:?}, or until {ctx:?} ends")
}

pub struct GeoService {
    /// Ends when the service shuts down.
    pub root: Context,
    pub store: Arc<dyn PointStore>,
}

#[tonic::async_trait]
impl Geo for GeoService {
    /// Looks the point up in the store, for no longer than the caller and the service want it.
    async fn get_point(
        &self,
        request: Request<GetPointRequest>,
    ) -> Result<Response<Point>, Status> {
        todo!("answer {request:?}")
    }
}
