//! Once a frame has begun, the rest is read in an arm.

use std::io;
use std::pin::pin;

use futures::FutureExt;
use support::{HEARTBEAT, HEARTBEAT_PERIOD, PumpEnd, PumpReport};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

pub async fn pump<R, W>(
    reader: R,
    mut writer: W,
    frames: mpsc::Sender<Vec<u8>>,
    stop: CancellationToken,
) -> PumpReport
where
    R: AsyncRead + Unpin + Send + 'static,
    W: AsyncWrite + Unpin + Send + 'static,
{
    let mut reader = tokio::io::BufReader::with_capacity(1, reader);
    let mut timer = pin!(sleep(HEARTBEAT_PERIOD));
    let mut unsent: Vec<Vec<u8>> = Vec::new();
    let end = loop {
        tokio::select! {
            _ = reader.fill_buf(), if unsent.is_empty() => {
                let (_, frame) = read_frame(&mut reader).await;
                let Ok(frame) = frame else { break PumpEnd::Disconnected };
                unsent.push(frame);

            }
            Ok(()) = async { frames.send(unsent[0].clone()).await }, if !unsent.is_empty() => {
                unsent.clear();
            }
            () = &mut timer => {
                let next = timer.deadline() + HEARTBEAT_PERIOD;
                timer.as_mut().reset(next);
                let _ = writer.write(&[HEARTBEAT]).now_or_never();
            }
            () = frames.closed() => break PumpEnd::ReceiverGone,
            () = stop.cancelled() => break PumpEnd::Stopped,
        }
    };
    PumpReport { end, unsent }
}

async fn read_frame<R: AsyncRead + Unpin>(mut reader: R) -> (R, io::Result<Vec<u8>>) {
    let read = async {
        let mut payload = vec![0; reader.read_u16().await?.into()];
        reader.read_exact(&mut payload).await?;
        Ok(payload)
    };
    let frame = read.await;
    (reader, frame)
}
