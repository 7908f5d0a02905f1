//! tmsh text. Any input is read or refused, and each object's own text gives it a body.
#![no_main]

use trueup_bigip::BigIp;
use trueup_sdk::Plugin;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let read = BigIp.read_configuration(input).unwrap();
    assert!(read.mistake.is_none() || read.resources.is_empty());
    for resource in read.resources.iter().filter(|it| !it.is_implied) {
        let source = resource.span.map_or(&*resource.source, |(start, end)| &input[start..end]);
        let alone = BigIp.read_configuration(source).unwrap().resources.pop();
        let body = alone.map_or(resource.body.clone(), |it| it.body);
        assert!(body.is_empty() || serde_json::from_str::<serde_json::Value>(&body).is_ok());
    }
});
