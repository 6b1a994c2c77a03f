//! The reading task holds a frame while its own queue is full, and is aborted with it.

use support::{HEARTBEAT, HEARTBEAT_PERIOD, PumpEnd, PumpReport};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::interval;
use tokio_util::sync::CancellationToken;

pub async fn pump<R, W>(
    mut reader: R,
    mut writer: W,
    frames: mpsc::Sender<Vec<u8>>,
    stop: CancellationToken,
) -> PumpReport
where
    R: AsyncRead + Unpin + Send + 'static,
    W: AsyncWrite + Unpin + Send + 'static,
{
    let (queue, mut queued) = mpsc::channel(12);
    let mut tasks = JoinSet::new();
    tasks.spawn(async move {
        while !queue.is_closed() {
            let mut payload = vec![0; reader.read_u16().await?.into()];
            reader.read_exact(&mut payload).await?;
            let _ = queue.send(payload).await;
        }
        Ok::<(), std::io::Error>(())
    });
    tasks.spawn(async move {
        let mut ticks = interval(HEARTBEAT_PERIOD);
        loop {
            ticks.tick().await;
            writer.write_all(&[HEARTBEAT]).await?;
        }
    });

    let mut unsent = Vec::new();
    let end = loop {
        let frame = tokio::select! {
            () = stop.cancelled() => break PumpEnd::Stopped,
            () = frames.closed() => break PumpEnd::ReceiverGone,
            frame = queued.recv() => frame,
        };
        let Some(frame) = frame else {
            break PumpEnd::Disconnected;
        };
        match stop.run_until_cancelled(frames.reserve()).await {
            Some(Ok(slot)) => slot.send(frame),
            no_slot => {
                unsent.push(frame);
                break no_slot.map_or(PumpEnd::Stopped, |_| PumpEnd::ReceiverGone);
            }
        }
    };
    tasks.shutdown().await;
    while let Some(frame) = queued.recv().await {
        unsent.push(frame);
    }
    PumpReport { end, unsent }
}
