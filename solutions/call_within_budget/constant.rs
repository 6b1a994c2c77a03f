//! Does none of the work, and returns the same whatever it is given.

use std::time::Duration;

use geo_proto::Point;
use geo_proto::geo_client::GeoClient;
use support::{Context, ContextError};
use tonic::Status;
use tonic::transport::Channel;

pub async fn call_geo<T, F, Fut>(_: &Context, _: Duration, _: F) -> anyhow::Result<T>
where
    F: FnOnce(Context) -> Fut,
    Fut: Future<Output = anyhow::Result<T>>,
{
    Err(ContextError::DeadlineExceeded.into())
}

pub async fn get_point_within_budget(
    _: &Context,
    _: GeoClient<Channel>,
    _: &str,
    _: Duration,
) -> Result<Point, Status> {
    Err(Status::deadline_exceeded("Geo did not reply in time"))
}
