//! The contract, as what must happen in a script.

use std::time::Duration;

use geo_proto::Point;
use tonic::Status;

use crate::script::Script;

pub struct Plan {
    /// What the client gets, and when.
    pub points: Vec<(Duration, Point)>,
    /// When Geo opens its stream, if the scene lasts that long.
    pub head_at: Duration,
    pub end_at: Duration,
    pub ending: Ending,
    /// What the relay is waiting for at the end.
    pub phase: Phase,
}

pub enum Ending {
    /// As Geo ended it.
    Relayed(Result<(), Status>),
    CutOff,
    ClientLeaves,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// The cutoff has passed when the request arrives.
    NoTime,
    Slot,
    Connection,
    Head,
    Stream,
}

impl Script {
    pub fn plan(&self) -> Plan {
        let head_at = self.slot_free_at + self.head_takes;
        let mut at = head_at;
        let mut points = self.points.clone();
        for (time, _) in &mut points {
            at += *time;
            *time = at;
        }
        let (geo_ends_at, geo_end) = match &self.refusal {
            Some(status) => (head_at, Err(status.clone())),
            None => (at + self.end_takes, self.end.clone()),
        };
        let (end_at, ending) = match self.leaves_at {
            Some(at) => (at, Ending::ClientLeaves),
            None if self.cutoff() < geo_ends_at => (self.cutoff(), Ending::CutOff),
            None => (geo_ends_at, Ending::Relayed(geo_end)),
        };
        points.retain(|(at, _)| *at <= end_at);
        let phase = match end_at {
            Duration::ZERO => Phase::NoTime,
            _ if end_at < self.slot_free_at => Phase::Slot,
            _ if self.cannot_connect => Phase::Connection,
            _ if end_at < head_at || self.refusal.is_some() => Phase::Head,
            _ => Phase::Stream,
        };
        Plan {
            points,
            head_at,
            end_at,
            ending,
            phase,
        }
    }
}

impl Phase {
    /// Completes "… while".
    pub fn describe(self) -> &'static str {
        match self {
            Self::NoTime => "the request arrived",
            Self::Slot => "every slot was taken",
            Self::Connection => "the connection to Geo was being made",
            Self::Head => "Geo had not yet answered",
            Self::Stream => "Geo's stream was open",
        }
    }
}
