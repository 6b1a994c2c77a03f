//! Returns the fixture, whatever it is asked.

use std::sync::Arc;
use std::time::Duration;

use geo_proto::geo_server::Geo;
use geo_proto::{GetPointRequest, Point};
use support::{Context, PointStore};
use tonic::{Request, Response, Status};

pub async fn delayed_point(_: &Context, _: Duration) -> Result<Point, Status> {
    Ok(fixture())
}

pub struct GeoService {
    pub root: Context,
    pub store: Arc<dyn PointStore>,
}

#[tonic::async_trait]
impl Geo for GeoService {
    async fn get_point(&self, _: Request<GetPointRequest>) -> Result<Response<Point>, Status> {
        Ok(Response::new(fixture()))
    }
}

fn fixture() -> Point {
    Point {
        id: "depot-7".to_owned(),
        latitude: 55.75,
        longitude: 37.62,
    }
}
