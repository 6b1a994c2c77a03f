//! A real tonic client and server, joined in memory so that virtual time is exact.

use std::convert::Infallible;
use std::time::Duration;

use futures::{StreamExt, stream};
use hyper_util::rt::TokioIo;
use tokio::io::duplex;
use tokio::sync::mpsc;
use tonic::body::Body;
use tonic::codegen::http::{Request, Response};
use tonic::transport::{Channel, Endpoint, Server};
use tower::{Service, service_fn};

const PIPE_CAPACITY: usize = 64 * 1024;

/// Serves `service`, such as a `GeoServer`, for the rest of the check, and returns a channel to it.
///
/// The channel connects on its first call, which takes `connect_time`. The connection's tasks live
/// on, so make one call before taking a [`TaskCount`](crate::TaskCount).
pub fn serve<S>(service: S, connect_time: Duration) -> Channel
where
    S: Service<Request<Body>, Response = Response<Body>, Error = Infallible>,
    S: Clone + Send + 'static,
    S::Future: Send,
{
    serve_with(service, connect_time, |endpoint| endpoint)
}

/// Like [`serve`], with the client's settings changed by `configure`.
pub fn serve_with<S>(
    service: S,
    connect_time: Duration,
    configure: impl FnOnce(Endpoint) -> Endpoint,
) -> Channel
where
    S: Service<Request<Body>, Response = Response<Body>, Error = Infallible>,
    S: Clone + Send + 'static,
    S::Future: Send,
{
    let (dial, mut dialled) = mpsc::unbounded_channel();
    // The end of this stream would start the server's shutdown.
    let incoming = stream::poll_fn(move |cx| dialled.poll_recv(cx))
        .map(Ok::<_, Infallible>)
        .chain(stream::pending());
    tokio::spawn(Server::builder().serve_with_incoming(service, incoming));

    let connector = service_fn(move |_| {
        let dial = dial.clone();
        async move {
            if !connect_time.is_zero() {
                tokio::time::sleep(connect_time).await;
            }
            let (near, far) = duplex(PIPE_CAPACITY);
            dial.send(far).map(|()| TokioIo::new(near))
        }
    });
    configure(Endpoint::from_static("http://in-memory")).connect_with_connector_lazy(connector)
}
