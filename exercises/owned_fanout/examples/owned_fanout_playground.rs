//! Runs a careless fan-out and then your `look_up_all`, and prints what becomes of each lookup.
//!
//! Nothing here is graded: change the ids and times, and run it again.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use owned_fanout::look_up_all;
use support::lookup::{Locator, LookupError};
use support::{Place, async_trait};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

/// An id says how many milliseconds its lookup takes. One that starts with `bad` fails.
const HEALTHY: [&str; 4] = ["depot-300", "depot-100", "depot-150", "depot-50"];
const ONE_BAD: [&str; 4] = ["bad-100", "depot-300", "depot-150", "depot-50"];
const LIMIT: NonZeroUsize = NonZeroUsize::new(2).unwrap();
const LONG: Duration = Duration::from_secs(60);

#[tokio::main(flavor = "current_thread", start_paused = true)]
async fn main() {
    std::panic::set_hook(Box::new(|panic| println!("  {panic}")));
    scene("a careless fan-out, with a bad id", LONG, careless).await;
    scene("yours, left alone", LONG, |geo| yours(geo, HEALTHY)).await;
    scene("yours, with a bad id", LONG, |geo| yours(geo, ONE_BAD)).await;
    let patience = Duration::from_millis(120);
    scene("yours, dropped", patience, |geo| yours(geo, HEALTHY)).await;
}

async fn careless(geo: Arc<Geo>) -> Result<usize, LookupError> {
    let handles = ONE_BAD.map(|id| {
        let geo = geo.clone();
        tokio::spawn(async move { geo.look_up(id, &CancellationToken::new()).await })
    });
    for handle in handles {
        handle.await.map_err(|_| LookupError::Panicked)??;
    }
    Ok(ONE_BAD.len())
}

async fn yours(geo: Arc<Geo>, ids: [&str; 4]) -> Result<usize, LookupError> {
    let ids = ids.map(String::from).to_vec();
    let places = look_up_all(geo, ids, LIMIT, &CancellationToken::new()).await?;
    Ok(places.len())
}

async fn scene<Fut>(title: &str, patience: Duration, call: impl FnOnce(Arc<Geo>) -> Fut)
where
    Fut: Future<Output = Result<usize, LookupError>> + Send + 'static,
{
    println!("\n{title}");
    let geo = Arc::new(Geo(Instant::now()));
    match tokio::spawn(timeout(patience, call(geo.clone()))).await {
        Ok(Ok(result)) => geo.log("the call", &format!("returns {result:?}")),
        Ok(Err(_)) => geo.log("the call", "is dropped"),
        Err(_) => geo.log("the call", "panics"),
    }
    // Leaves time for a lookup that nobody stopped to show itself.
    sleep(LONG).await;
}

struct Geo(Instant);

impl Geo {
    fn log(&self, who: &str, event: &str) {
        println!("  {:>4} ms  {who} {event}", self.0.elapsed().as_millis());
    }
}

#[async_trait]
impl Locator for Geo {
    async fn look_up(&self, id: &str, cancel: &CancellationToken) -> Result<Place, LookupError> {
        self.log(id, "begins");
        let millis = id.rsplit('-').next().and_then(|tail| tail.parse().ok());
        let work = sleep(Duration::from_millis(millis.unwrap_or(100)));
        // The query has a task of its own, as it would have a server: only the token stops it.
        let (geo, name, cancel) = (Self(self.0), id.to_owned(), cancel.clone());
        let query = tokio::spawn(async move {
            let (event, result) = match cancel.run_until_cancelled(work).await {
                None => ("is called off", Err(LookupError::Cancelled)),
                Some(()) if name.starts_with("bad") => {
                    ("fails", Err(LookupError::Failed(name.clone())))
                }
                Some(()) => ("is found", Ok(())),
            };
            geo.log(&name, event);
            result
        });
        query.await.map_err(|_| LookupError::Panicked)??;
        Ok(Place {
            id: id.to_owned(),
            latitude: 55.75,
            longitude: 37.62,
        })
    }
}
