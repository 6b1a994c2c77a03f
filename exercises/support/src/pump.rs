//! What a pump writes to a vehicle's socket, and how it accounts for the frames that it read.

use std::time::Duration;

/// The byte that tells a vehicle that its connection is alive.
pub const HEARTBEAT: u8 = 0x06;

/// The time from one heartbeat to the next.
pub const HEARTBEAT_PERIOD: Duration = Duration::from_secs(1);

/// Why a pump returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PumpEnd {
    /// Its token was cancelled.
    Stopped,
    /// The socket ended or a read failed, and every whole frame is in the channel.
    Disconnected,
    /// The channel's receiver was closed or dropped.
    ReceiverGone,
}

/// What a pump returns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PumpReport {
    pub end: PumpEnd,
    /// The payloads of the whole frames that were read and not sent, oldest first.
    pub unsent: Vec<Vec<u8>>,
}
