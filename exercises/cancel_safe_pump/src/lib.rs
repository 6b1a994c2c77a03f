//! ex7: a pump that loses no frame. The lesson and the whole contract are in README.md.
//!
//! Check your answer with `cargo run -p checker -- ex7`.

use support::{HEARTBEAT, HEARTBEAT_PERIOD, PumpReport};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

/// Forwards each frame from `reader` to `frames`, and writes heartbeats to `writer`, until `stop`
/// is cancelled or either side is gone. Hands back the whole frames that it read and did not send.
///
/// A frame is a big-endian `u16` and then that many bytes of payload.
pub async fn pump<R, W>(
    reader: R,
    writer: W,
    frames: mpsc::Sender<Vec<u8>>,
    stop: CancellationToken,
) -> PumpReport
where
    R: AsyncRead + Unpin + Send + 'static,
    W: AsyncWrite + Unpin + Send + 'static,
{
    let _ = (reader, writer, frames, stop, HEARTBEAT, HEARTBEAT_PERIOD);
    todo!("forward the frames, keep the beat, and account for what is left")
}
