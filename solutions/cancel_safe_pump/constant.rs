//! Returns a constant.

use support::{PumpEnd, PumpReport};
use tokio::sync::mpsc::Sender;
use tokio_util::sync::CancellationToken;

pub async fn pump<R, W>(_: R, _: W, _: Sender<Vec<u8>>, _: CancellationToken) -> PumpReport {
    PumpReport {
        end: PumpEnd::Stopped,
        unsent: Vec::new(),
    }
}
