//! A client, your relay and a slow Geo, on the real clock:
//!
//!     cargo run -p stream_deadline --example stream_deadline_playground
//!
//! Each scene is played twice: straight to Geo, and through your relay.

use std::sync::Arc;
use std::time::Duration;

use futures::stream::{self, BoxStream, StreamExt};
use geo_proto::routes_client::RoutesClient;
use geo_proto::routes_server::{Routes, RoutesServer};
use geo_proto::{Point, StreamRouteRequest};
use harness::ms;
use stream_deadline::RouteRelay;
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep, timeout};
use tonic::transport::Channel;
use tonic::{Request, Response, Status};

const CLIENT_TIMEOUT: Duration = ms(500);
const RESERVE: Duration = ms(50);
const POINT_TAKES: Duration = ms(130);

#[tokio::main]
async fn main() {
    // A short note for a `todo!()`, in place of a backtrace.
    std::panic::set_hook(Box::new(|panic| println!("  {panic}")));
    let geo = RoutesClient::new(harness_grpc::serve(RoutesServer::new(Geo), Duration::ZERO));
    let slots = Arc::new(Semaphore::new(1));
    let relay = RoutesServer::new(RouteRelay {
        geo: geo.clone(),
        slots: Arc::clone(&slots),
        max_budget: ms(5000),
        reserve: RESERVE,
    });
    let relay = RoutesClient::new(harness_grpc::serve(relay, Duration::ZERO));

    println!("The client allows {CLIENT_TIMEOUT:?}, and the relay's reserve is {RESERVE:?}.");
    for (scene, route, leaves_after) in [
        ("a short route", "short", ms(2000)),
        ("a route that takes too long", "long", ms(2000)),
        ("a client that leaves", "long", ms(200)),
    ] {
        for (way, client) in [("straight to Geo", &geo), ("through your relay", &relay)] {
            println!("\n{scene}, {way}");
            let start = Instant::now();
            let end = timeout(leaves_after, read(client.clone(), route, start)).await;
            let end = match end {
                Ok(Ok(())) => "the route is complete".to_owned(),
                Ok(Err(status)) => format!("{:?}: {}", status.code(), status.message()),
                Err(_) => "leaves".to_owned(),
            };
            println!("  client: {end}, at {:.0?}", start.elapsed());
            sleep(ms(20)).await;
        }
        println!("  free slots: {} of 1", slots.available_permits());
    }
}

async fn read(mut client: RoutesClient<Channel>, route: &str, start: Instant) -> tonic::Result<()> {
    let mut request = Request::new(StreamRouteRequest {
        route_id: route.to_owned(),
    });
    request.set_timeout(CLIENT_TIMEOUT);
    let mut points = client.stream_route(request).await?.into_inner();
    while let Some(point) = points.message().await? {
        println!("  client: {} at {:.0?}", point.id, start.elapsed());
    }
    Ok(())
}

struct Geo;

#[tonic::async_trait]
impl Routes for Geo {
    type StreamRouteStream = BoxStream<'static, Result<Point, Status>>;

    async fn stream_route(
        &self,
        request: Request<StreamRouteRequest>,
    ) -> Result<Response<Self::StreamRouteStream>, Status> {
        let header = request.metadata().get("grpc-timeout");
        let allowed = header.and_then(|value| support::grpc_timeout(value.to_str().ok()?));
        println!("  geo:    is allowed {allowed:.0?}");
        let length = if request.get_ref().route_id == "short" {
            2
        } else {
            6
        };
        let farewell = Farewell;
        let points = stream::iter(1..=length).then(move |number| {
            let _lives_in_the_stream = &farewell;
            async move {
                sleep(POINT_TAKES).await;
                let id = format!("stop-{number}");
                Ok(Point {
                    id,
                    ..Point::default()
                })
            }
        });
        Ok(Response::new(points.boxed()))
    }
}

struct Farewell;

impl Drop for Farewell {
    fn drop(&mut self) {
        println!("  geo:    stops");
    }
}
