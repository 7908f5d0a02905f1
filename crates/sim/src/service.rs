//! What a simulated API provides to the server around it.

use serde_json::{Map, Value};

use crate::faults::{Fault, Faults};
use crate::http::{Reply, Request};
use crate::{azure, bigip, f5os};

/// One vendor's API. The server calls it with one request at a time.
pub(crate) trait Service: Send {
    /// The target settings that log in, besides `plugin`, `url` and `ca_file`.
    fn credentials(&self) -> Map<String, Value>;

    fn handle(&mut self, request: &Request, faults: &mut Faults) -> Reply;

    /// Everything configured, without counters, tokens or anything else that moves by itself.
    fn store(&self) -> Value;
}

pub(crate) struct Vendor {
    pub name: &'static str,
    pub faults: &'static [Fault],
    /// Builds the service, given the URL that it will answer on.
    pub build: fn(&str) -> Box<dyn Service>,
    /// Builds two that work as a pair, if the vendor has pairs.
    pub build_pair: Option<fn() -> Pair>,
}

type Pair = [Box<dyn Service>; 2];

pub(crate) const VENDORS: [Vendor; 3] = [bigip::VENDOR, f5os::VENDOR, azure::VENDOR];

/// Random capitals and digits, for passwords and tokens.
pub(crate) fn random_word(length: usize) -> String {
    const ALPHABET: &[u8; 32] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
    let mut bytes = vec![0; length];
    if getrandom::fill(&mut bytes).is_err() {
        fastrand::fill(&mut bytes);
    }
    bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect()
}

/// A locally administered address, which tells one simulated device from another.
pub(crate) fn random_mac() -> String {
    let bytes = std::iter::repeat_with(|| format!(":{:02x}", fastrand::u8(..)));
    format!("02{}", bytes.take(5).collect::<String>())
}
