//! A vehicle on a poor line, a slow planner, and your pump between them:
//!
//!     cargo run -p cancel_safe_pump --example cancel_safe_pump_playground
//!
//! The lesson's first attempt goes first, for comparison. The clock is paused, so it takes no time.

use std::io;
use std::time::Duration;

use support::{HEARTBEAT, HEARTBEAT_PERIOD, PumpEnd, PumpReport};
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex};
use tokio::sync::mpsc::{self, Receiver, Sender};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

const STOP_AFTER: Duration = Duration::from_millis(3700);
const PATIENCE: Duration = Duration::from_secs(3);

#[tokio::main(flavor = "current_thread", start_paused = true)]
async fn main() {
    println!("The first attempt:");
    play(first_attempt).await;
    println!("\nYour pump:");
    play(cancel_safe_pump::pump).await;
}

async fn play<Pump>(
    pump: impl FnOnce(DuplexStream, DuplexStream, Sender<Vec<u8>>, CancellationToken) -> Pump,
) where
    Pump: Future<Output = PumpReport> + Send + 'static,
{
    let start = Instant::now();
    let say = move |text: String| println!("{:>6} ms  {text}", start.elapsed().as_millis());
    let ((uplink, reader), (writer, downlink)) = (duplex(1024), duplex(1024));
    let (frames, planner) = mpsc::channel(1);
    let stop = CancellationToken::new();
    let mut pump = tokio::spawn(pump(reader, writer, frames, stop.clone()));

    let scene = async {
        let _ = tokio::join!(
            report(uplink, say),
            listen(downlink, say),
            plan(planner, say)
        );
        std::future::pending().await
    };
    let deploy = async {
        sleep(STOP_AFTER).await;
        say("stop is cancelled".into());
        stop.cancel();
        std::future::pending().await
    };
    let ended = tokio::select! {
        () = scene => return,
        () = deploy => return,
        ended = timeout(STOP_AFTER + PATIENCE, &mut pump) => ended,
    };
    pump.abort();
    say(match ended {
        Ok(Ok(PumpReport { end, unsent })) => {
            let unsent: Vec<_> = unsent.iter().map(|frame| text(frame)).collect();
            format!("the pump returns {end:?}, and hands back {unsent:?}")
        }
        Ok(Err(_)) => "the pump panicked, or is not written yet".into(),
        Err(_) => "the pump has still not returned".into(),
    });
}

/// Sends five reports. The third is interrupted by a tunnel.
async fn report(mut uplink: DuplexStream, say: impl Fn(String)) -> io::Result<()> {
    for number in 1..=5 {
        sleep(Duration::from_millis(300)).await;
        let payload = format!("position {number}");
        let (head, tail) = payload.as_bytes().split_at(4);
        uplink.write_u16(payload.len() as u16).await?;
        uplink.write_all(head).await?;
        if number == 3 {
            say(format!(
                "vehicle enters a tunnel, half way through {payload}"
            ));
            sleep(Duration::from_millis(1400)).await;
        }
        uplink.write_all(tail).await?;
        say(format!("vehicle has sent {payload}"));
    }
    // Keeps the connection open.
    std::future::pending().await
}

async fn listen(mut downlink: DuplexStream, say: impl Fn(String)) {
    while downlink.read_u8().await.is_ok() {
        say("vehicle hears a heartbeat".into());
    }
}

/// Takes three frames, and is then too busy for more.
async fn plan(mut frames: Receiver<Vec<u8>>, say: impl Fn(String)) {
    for _ in 0..3 {
        let Some(frame) = frames.recv().await else {
            return;
        };
        say(format!("planner gets {}", text(&frame)));
    }
    say("planner is busy; the channel has room for one more".into());
    std::future::pending().await
}

fn text(frame: &[u8]) -> String {
    frame.escape_ascii().to_string()
}

/// Wrong in every way that the lesson describes.
async fn first_attempt(
    mut reader: DuplexStream,
    mut writer: DuplexStream,
    frames: Sender<Vec<u8>>,
    stop: CancellationToken,
) -> PumpReport {
    let end = loop {
        let read_frame = async {
            let mut payload = vec![0; reader.read_u16().await?.into()];
            reader.read_exact(&mut payload).await.map(|_| payload)
        };
        tokio::select! {
            frame = read_frame => match frame {
                Ok(frame) => drop(frames.send(frame).await),
                Err(_) => break PumpEnd::Disconnected,
            },
            () = sleep(HEARTBEAT_PERIOD) => drop(writer.write_u8(HEARTBEAT).await),
            () = stop.cancelled() => break PumpEnd::Stopped,
        }
    };
    let unsent = Vec::new();
    PumpReport { end, unsent }
}
