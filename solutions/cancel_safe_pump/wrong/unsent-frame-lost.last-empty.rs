//! An empty frame at the end of the buffer is not handed back.

use std::convert::Infallible;
use std::iter;

use support::{HEARTBEAT, HEARTBEAT_PERIOD, PumpEnd, PumpReport};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;
use tokio::time::{MissedTickBehavior, interval};
use tokio_util::bytes::{Buf, BytesMut};
use tokio_util::sync::CancellationToken;

const LENGTH_BYTES: usize = size_of::<u16>();
const READ_SIZE: usize = 4096;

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
    let mut buffer = BytesMut::new();
    let end = tokio::select! {
        biased;
        () = stop.cancelled() => PumpEnd::Stopped,
        () = frames.closed() => PumpEnd::ReceiverGone,
        never = keep_the_beat(writer) => match never {},
        end = forward(reader, &mut buffer, &frames) => end,
    };
    let unsent = iter::from_fn(|| take_frame(&mut buffer)).collect();
    PumpReport { end, unsent }
}

async fn forward(
    mut reader: impl AsyncRead + Unpin,
    buffer: &mut BytesMut,
    frames: &mpsc::Sender<Vec<u8>>,
) -> PumpEnd {
    loop {
        while let Some(length) = whole_frame(buffer) {
            let Ok(slot) = frames.reserve().await else {
                return PumpEnd::ReceiverGone;
            };
            slot.send(cut_frame(buffer, length));
        }
        buffer.reserve(READ_SIZE);
        match reader.read_buf(buffer).await {
            Ok(0) => return PumpEnd::Disconnected,
            Ok(_) => {}
            Err(error) => {
                tracing::warn!(%error, "reading from the vehicle failed");
                return PumpEnd::Disconnected;
            }
        }
    }
}

async fn keep_the_beat(mut writer: impl AsyncWrite + Unpin) -> Infallible {
    let mut beats = interval(HEARTBEAT_PERIOD);
    beats.set_missed_tick_behavior(MissedTickBehavior::Skip);
    loop {
        beats.tick().await;
        if let Err(error) = writer.write_u8(HEARTBEAT).await {
            tracing::debug!(%error, "a heartbeat was not written");
        }
    }
}

fn whole_frame(buffer: &[u8]) -> Option<usize> {
    let (length, rest) = buffer.split_first_chunk::<LENGTH_BYTES>()?;
    let length = usize::from(u16::from_be_bytes(*length));
    (rest.len() >= length).then_some(length)
}

fn cut_frame(buffer: &mut BytesMut, length: usize) -> Vec<u8> {
    buffer.advance(LENGTH_BYTES);
    buffer.split_to(length).to_vec()
}

fn take_frame(buffer: &mut BytesMut) -> Option<Vec<u8>> {
    if buffer.len() <= LENGTH_BYTES {
        return None;
    }
    whole_frame(buffer).map(|length| cut_frame(buffer, length))
}
