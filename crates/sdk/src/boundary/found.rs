//! What a bulk read has found, on its way to the host a little at a time.

use serde::{Deserialize, Serialize};

use super::endpoint::{Caller, decode};
use super::operation;
use crate::{ErrorKind, Live, Read, Result, Session};

/// Enough that a message costs little beside its content.
const FULL: usize = 64 << 10;

/// The message of [`operation::FOUND`].
#[derive(Default, Serialize, Deserialize)]
pub struct Found {
    /// The number that the host gave the bulk read.
    pub call: u64,
    /// Each with its position among the reads, and the length of its body.
    resources: Vec<(usize, usize, Live)>,
    /// Those that do not exist.
    #[serde(default)]
    absent: Vec<(usize, Live)>,
    /// End to end, as the message's bytes.
    #[serde(skip)]
    bodies: Vec<u8>,
}

impl Found {
    /// Runs a bulk read, and sends on what it finds.
    pub(super) fn relay(
        (call, reads): (u64, Vec<Read>),
        session: &dyn Session,
        host: &Caller,
    ) -> Result<()> {
        let mut found = Self { call, ..Self::default() };
        let outcome = session.read_many(&reads, &mut |position, mut live| {
            let Some(body) = live.body.take() else { return found.absent.push((position, live)) };
            found.resources.push((position, body.len(), live));
            found.bodies.extend(body);
            if found.bodies.len() >= FULL {
                found.send(host);
            }
        });
        found.send(host);
        // The host would take this for an operation that is unknown, and ask in another way.
        outcome
            .or_else(|error| if error.kind == ErrorKind::Unsupported { Ok(()) } else { Err(error) })
    }

    fn send(&mut self, host: &Caller) {
        // What does not reach the host, it reads again.
        drop(host.call_with_bytes::<()>(operation::FOUND, self, &self.bodies));
        self.resources.clear();
        self.absent.clear();
        self.bodies.clear();
    }

    pub fn receive(json: &[u8], bytes: &[u8]) -> Result<Self> {
        Ok(Self { bodies: bytes.to_vec(), ..decode(json)? })
    }

    /// Gives `take` each resource, with its position among the reads.
    pub fn unpack(self, mut take: impl FnMut(usize, Live)) {
        for (position, live) in self.absent {
            take(position, live);
        }
        let mut rest = &self.bodies[..];
        for (position, length, live) in self.resources {
            let Some(body) = rest.split_off(..length) else { return };
            take(position, Live { body: Some(body.to_vec()), ..live });
        }
    }
}
