//! The kit must fail a plugin that has one of the faults that it looks for.

#[path = "../../../plugins/example/tests/example/service.rs"]
#[allow(dead_code, reason = "the example's own tests use the rest")]
mod service;

use serde_json::json;
use trueup_example::Example;
use trueup_sdk::{
    Address, Change, Description, Host, Live, Location, Plugin, Read, Result, Session, Side, Steps,
    Target, Write,
};

const NO_FAULT: u8 = 0;
const TAKES_503_FOR_ABSENT: u8 = 1;
const IGNORES_REFUSED_WRITES: u8 = 2;
const LACKS_ITS_RULES: u8 = 3;

/// The example plugin with one fault.
#[derive(Default)]
struct Careless<const FAULT: u8>;

impl<const FAULT: u8> Plugin for Careless<FAULT> {
    fn describe(&self) -> Description {
        let mut description = Example.describe();
        description.rules.retain(|_| FAULT != LACKS_ITS_RULES);
        description
    }

    fn locate(&self, address: &Address) -> Result<Location> {
        Example.locate(address)
    }

    fn steps(&self, change: &Change) -> Result<Steps> {
        Example.steps(change)
    }

    fn normalise(&self, name: &str, text: &str, side: Side, context: &str) -> Option<String> {
        Example.normalise(name, text, side, context)
    }

    fn connect(&self, target: &Target, host: Host) -> Result<Box<dyn Session>> {
        Ok(Box::new(CarelessSession(Example.connect(target, host)?, FAULT)))
    }
}

struct CarelessSession(Box<dyn Session>, u8);

impl Session for CarelessSession {
    fn read(&self, read: &Read) -> Result<Live> {
        match self.0.read(read) {
            Err(error) if self.1 == TAKES_503_FOR_ABSENT && error.message.contains("HTTP 503") => {
                Ok(Live::default())
            }
            read => read,
        }
    }

    fn write(&self, write: &Write) -> Result<()> {
        let written = self.0.write(write);
        if self.1 == IGNORES_REFUSED_WRITES { Ok(()) } else { written }
    }
}

fn run<const FAULT: u8>() {
    let service = service::Service::start();
    trueup_conformance::run_lifecycle::<Careless<FAULT>>(
        &json!({"plugin": "example", "url": service.url(), "token": service::TOKEN}),
        "[{uri: /buckets/logs, config: {quota: 2KiB}}]",
        "[{uri: /buckets/logs, config: {quota: 3KiB}}]",
    );
}

#[test]
fn a_sound_plugin_passes() {
    run::<NO_FAULT>();
}

#[test]
#[should_panic(expected = "a failed read is no error (Status(503) from request 0 on)")]
fn a_failed_read_taken_for_absent_is_caught() {
    run::<TAKES_503_FOR_ABSENT>();
}

#[test]
#[should_panic(expected = "a refused write is no error")]
fn an_ignored_refusal_is_caught() {
    run::<IGNORES_REFUSED_WRITES>();
}

#[test]
#[should_panic(expected = "did not stick")]
fn a_change_that_is_reported_for_ever_is_caught() {
    run::<LACKS_ITS_RULES>();
}
