//! The reads of one bulk read, on their way to a plugin. None of these holds them all at once.

use std::mem::take;

use serde::{Serialize, Serializer};

use super::endpoint::decode;
use crate::{Read, Result};

/// How many there are, and what gives each.
pub(super) type Reads<'r> = (usize, &'r (dyn Fn(usize) -> Read + Sync));

/// A URI, an id unless that is the same, and the rest unless the read before has the same.
type Short = (String, Option<String>, Option<Box<Read>>);

/// For [`READ_MANY`](super::operation::READ_MANY).
pub(super) struct InFull<'r>(pub Reads<'r>);

/// For [`READ_ALIKE`](super::operation::READ_ALIKE).
pub(super) struct InShort<'r>(pub Reads<'r>);

impl Serialize for InFull<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let (count, read) = self.0;
        serializer.collect_seq((0..count).map(read))
    }
}

impl Serialize for InShort<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let ((count, read), mut last) = (self.0, Read::default());
        let shorten = |mut read: Read| -> Short {
            let (uri, id) = (take(&mut read.location.uri), take(&mut read.location.id));
            let id = (id != uri).then_some(id);
            if read == last {
                return (uri, id, None);
            }
            last.clone_from(&read);
            (uri, id, Some(Box::new(read)))
        };
        serializer.collect_seq((0..count).map(read).map(shorten))
    }
}

/// The call's number, and its reads.
pub(super) fn from_short(json: &[u8]) -> Result<(u64, Vec<Read>)> {
    let ((call, shorts), mut last): ((u64, Vec<Short>), _) = (decode(json)?, Read::default());
    let mut reads = Vec::with_capacity(shorts.len());
    for (uri, id, rest) in shorts {
        if let Some(rest) = rest {
            last = *rest;
        }
        let mut read = last.clone();
        read.location.id = id.unwrap_or_else(|| uri.clone());
        read.location.uri = uri;
        reads.push(read);
    }
    Ok((call, reads))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Location;

    #[test]
    fn the_short_form_loses_nothing() {
        let read = |at: usize| {
            let mut read = Read { location: Location::new(&format!("/{at}")), ..Read::default() };
            read.location.id += ["", "-id"][at % 2];
            read.mentions = vec!["/a".into(); at / 3 % 2];
            read
        };
        let json = serde_json::to_vec(&(7, InShort((9, &read)))).unwrap();
        assert!(from_short(&json).unwrap() == (7, (0..9).map(read).collect()));
    }
}
