//! The two halves of a vehicle's socket. They record how much was read, and when each write came.

use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll, Waker, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::task::coop;
use tokio::time::Instant;

/// Past this many reads of an ended socket, or writes, the answer is taken to spin. It is then
/// left waiting, so that the verdict costs no real time.
const MOST_REPEATS: usize = 500;

/// The state of one direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flow {
    #[default]
    Open,
    Blocked,
    Closed,
    Broken(io::ErrorKind),
}

#[derive(Default)]
pub struct Wire {
    pub arrived: Vec<u8>,
    /// How many of those bytes the answer has read.
    pub taken: usize,
    pub most_per_read: Option<usize>,
    /// Whether a read spends from its task's budget, as one from a real socket does.
    pub spends_budget: bool,
    pub inbound: Flow,
    pub outbound: Flow,
    pub written: Vec<(Instant, u8)>,
    /// Runs inside the next read that yields bytes.
    pub in_next_read: Option<Box<dyn FnOnce() + Send>>,
    reads_past_end: usize,
    waiting_reader: Option<Waker>,
    waiting_writer: Option<Waker>,
}

impl Wire {
    pub fn is_spun_on(&self) -> bool {
        self.reads_past_end >= MOST_REPEATS
    }
}

/// The check's side of the socket.
#[derive(Default)]
pub struct Socket(Arc<Mutex<Wire>>);

pub struct Reader(Socket);
pub struct Writer(Socket);

impl Socket {
    pub fn halves(&self) -> (Reader, Writer) {
        let share = || Self(Arc::clone(&self.0));
        (Reader(share()), Writer(share()))
    }

    /// Whether the answer has dropped both halves.
    pub fn is_released(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    pub fn wire(&self) -> MutexGuard<'_, Wire> {
        self.0.lock().unwrap()
    }

    /// Changes the wire, and wakes whoever waits for it.
    pub fn change(&self, change: impl FnOnce(&mut Wire)) {
        let mut wire = self.wire();
        change(&mut wire);
        let waiting = [wire.waiting_reader.take(), wire.waiting_writer.take()];
        waiting.into_iter().flatten().for_each(Waker::wake);
    }
}

impl AsyncRead for Reader {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let mut wire = self.0.wire();
        if wire.spends_budget && wire.taken < wire.arrived.len() {
            ready!(coop::poll_proceed(cx)).made_progress();
        }
        let unread = &wire.arrived[wire.taken..];
        if !unread.is_empty() {
            let most = wire.most_per_read.unwrap_or(usize::MAX);
            let count = unread.len().min(buf.remaining()).min(most);
            buf.put_slice(&unread[..count]);
            wire.taken += count;
            if let Some(happen) = wire.in_next_read.take() {
                happen();
            }
            return Poll::Ready(Ok(()));
        }
        if wire.inbound == Flow::Open || wire.is_spun_on() {
            wire.waiting_reader = Some(cx.waker().clone());
            return Poll::Pending;
        }
        wire.reads_past_end += 1;
        Poll::Ready(match wire.inbound {
            Flow::Broken(kind) => Err(kind.into()),
            _ => Ok(()),
        })
    }
}

impl AsyncWrite for Writer {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let mut wire = self.0.wire();
        match wire.outbound {
            Flow::Open if wire.written.len() < MOST_REPEATS => {
                let now = Instant::now();
                wire.written.extend(bytes.iter().map(|&byte| (now, byte)));
                Poll::Ready(Ok(bytes.len()))
            }
            Flow::Open | Flow::Blocked => {
                wire.waiting_writer = Some(cx.waker().clone());
                Poll::Pending
            }
            Flow::Closed => Poll::Ready(Err(io::ErrorKind::BrokenPipe.into())),
            Flow::Broken(kind) => Poll::Ready(Err(kind.into())),
        }
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
