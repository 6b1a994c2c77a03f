//! A payload that takes half a minute is given up.

use std::io;
use std::pin::pin;

use futures::FutureExt;
use support::{HEARTBEAT, HEARTBEAT_PERIOD, PumpEnd, PumpReport};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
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
    let mut reading = pin!(read_frame(reader));
    let mut timer = pin!(sleep(HEARTBEAT_PERIOD));
    let mut unsent: Vec<Vec<u8>> = Vec::new();
    let end = loop {
        tokio::select! {
            (reader, frame) = &mut reading, if unsent.is_empty() => {
                let Ok(frame) = frame else { break PumpEnd::Disconnected };
                unsent.push(frame);
                reading.set(read_frame(reader));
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
        timeout(HEARTBEAT_PERIOD * 30, reader.read_exact(&mut payload)).await??;
        Ok(payload)
    };
    let frame = read.await;
    (reader, frame)
}
