//! Returns no places, whatever it is asked.

use std::num::NonZeroUsize;
use std::sync::Arc;

use support::Place;
use support::lookup::{Locator, LookupError};
use tokio_util::sync::CancellationToken;

pub async fn look_up_all(
    _: Arc<dyn Locator>,
    _: Vec<String>,
    _: NonZeroUsize,
    _: &CancellationToken,
) -> Result<Vec<Place>, LookupError> {
    Ok(Vec::new())
}
