//! Calls as JSON, in either direction.

use std::sync::Arc;

use abi_stable::sabi_trait::TD_Opaque;
use abi_stable::std_types::{RResult, RSlice, RStr, RString};
use serde::Serialize;
use serde::de::DeserializeOwned;
use trueup_abi::{Endpoint, EndpointBox, Message};

use super::guard::guarded;
use super::operation;
use super::reads::{InFull, InShort};
use crate::{Error, ErrorKind, Live, Read, Result};

/// JSON, and raw bytes.
pub type Reply = (Vec<u8>, Vec<u8>);

/// The side that answers.
pub trait Service: Send + Sync + 'static {
    fn answer(&self, operation: &str, json: &[u8], bytes: &[u8]) -> Result<Reply>;
}

/// Lets the other side call a service.
pub fn serve(service: impl Service) -> EndpointBox {
    EndpointBox::from_value(Guarded(Some(service)), TD_Opaque)
}

/// Empty only while it is being dropped.
struct Guarded<S>(Option<S>);

impl<S: Service> Endpoint for Guarded<S> {
    fn call(
        &self,
        operation: RStr<'_>,
        json: RSlice<'_, u8>,
        bytes: RSlice<'_, u8>,
    ) -> RResult<Message, RString> {
        let service = self.0.as_ref().ok_or_else(|| Error::new("the session has ended"));
        answered(|| service?.answer(operation.as_str(), &json, &bytes).map(message))
    }
}

impl<S> Drop for Guarded<S> {
    fn drop(&mut self) {
        let service = self.0.take();
        drop(guarded(|| {
            drop(service);
            Ok(())
        }));
    }
}

/// The side that calls.
#[derive(Clone)]
pub struct Caller(Arc<EndpointBox>);

impl Caller {
    pub fn new(endpoint: EndpointBox) -> Self {
        Self(Arc::new(endpoint))
    }

    pub fn call<T: DeserializeOwned>(&self, operation: &str, input: &impl Serialize) -> Result<T> {
        self.call_with_bytes(operation, input, &[]).map(|(output, _)| output)
    }

    pub fn call_with_bytes<T: DeserializeOwned>(
        &self,
        operation: &str,
        input: &impl Serialize,
        bytes: &[u8],
    ) -> Result<(T, Vec<u8>)> {
        let json = encode(input)?;
        let answer = received(self.0.call(operation.into(), json.as_slice().into(), bytes.into()))?;
        Ok((decode(&answer.json)?, answer.bytes.into_vec()))
    }
}

/// The calls that are made for each resource.
impl Caller {
    pub fn read(&self, read: &Read) -> Result<Live> {
        let ((exists, mut live), body): ((bool, Live), _) =
            self.call_with_bytes(operation::READ, read, &[])?;
        live.body = exists.then_some(body);
        Ok(live)
    }

    /// `call` numbers it, and `read` gives each of `count` reads.
    pub fn read_many(
        &self,
        call: u64,
        count: usize,
        read: &(dyn Fn(usize) -> Read + Sync),
    ) -> Result<()> {
        match self.call(operation::READ_ALIKE, &(call, InShort((count, read)))) {
            Err(error) if error.kind == ErrorKind::Unsupported => {
                self.call(operation::READ_MANY, &(call, InFull((count, read))))
            }
            outcome => outcome,
        }
    }
}

/// A reply that has no raw bytes.
pub fn reply(output: &impl Serialize) -> Result<Reply> {
    Ok((encode(output)?, Vec::new()))
}

pub(super) fn message((json, bytes): Reply) -> Message {
    Message { json: json.into(), bytes: bytes.into() }
}

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    const USUAL_BYTES: usize = 512;
    let mut json = Vec::with_capacity(USUAL_BYTES);
    serde_json::to_writer(&mut json, value)
        .map_err(|error| Error::new(format!("cannot write a plugin message: {error}")))?;
    Ok(json)
}

pub fn decode<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    // Checking all the text at once is quicker than checking each string.
    let text = str::from_utf8(json).map_err(|error| unreadable(&error))?;
    serde_json::from_str(text).map_err(|error| unreadable(&error))
}

fn unreadable(cause: &dyn std::fmt::Display) -> Error {
    Error::new(format!("cannot read a plugin message: {cause}"))
}

/// Runs a call under guard, and puts its result in the form that crosses the boundary.
pub(super) fn answered<T>(call: impl FnOnce() -> Result<T>) -> RResult<T, RString> {
    let as_json = |error: Error| serde_json::to_string(&error).unwrap_or(error.message).into();
    guarded(call).map_err(as_json).into()
}

pub(super) fn received<T>(result: RResult<T, RString>) -> Result<T> {
    let from_json =
        |text: RString| serde_json::from_str(&text).unwrap_or_else(|_| Error::new(text));
    result.into_result().map_err(from_json)
}
