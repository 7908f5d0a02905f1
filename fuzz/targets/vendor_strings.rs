//! The small languages inside text values: built-in comparisons, and the plugins' normalisers and
//! comparators. The input is two lines, a wanted value and a live one.
#![no_main]

// By path, since its crate would bring a TLS library into every build here.
#[allow(dead_code, unused_imports)]
#[path = "../../plugins/azure/src/comparison/mod.rs"]
mod azure;
#[allow(dead_code)]
#[path = "../../plugins/azure/src/id.rs"]
mod id;

use std::sync::LazyLock;

use serde_json::{Value, json};
use trueup_bigip::BigIp;
use trueup_engine::{Engine, Resource, Verdict};
use trueup_f5os::F5os;
use trueup_fuzz::{diff, engine, lines};
use trueup_sdk::{Answer, Description, Field, Plugin, Result, Side};

/// Those that treat both sides alike.
const BUILT_IN: &str = "text insensitive location trimmed flags optional-prefix number boolean \
                        address duration timestamp json xml";

/// Each comparison holds at the member of its name.
static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let rules = BUILT_IN.split(' ').map(|name| json!({"path": name, "comparison": name}));
    engine(&rules.collect()).unwrap()
});
static PLUGINS: LazyLock<[Description; 3]> = LazyLock::new(|| {
    let mut described = Description::default();
    azure::describe(&mut described);
    [BigIp.describe(), F5os.describe(), described]
});

libfuzzer_sys::fuzz_target!(|input: &str| {
    let [want, have] = lines(input);
    assert_eq!(differing(want, have), differing(have, want));

    let [bigip, f5os, azure] = &*PLUGINS;
    settles(bigip, want, |name, text| BigIp.normalise(name, text, Side::Want, ""));
    settles(f5os, want, |name, text| F5os.normalise(name, text, Side::Want, ""));
    settles(azure, want, azure::normalise);

    let [want, have] = [want, have].map(|text| text.parse().unwrap_or_else(|_| Value::from(text)));
    converges(bigip, &want, &have, |name, field| BigIp.compare(name, field));
    converges(f5os, &want, &have, |name, field| F5os.compare(name, field));
    converges(azure, &want, &have, azure::compare);
});

fn differing(want: &str, have: &str) -> Vec<String> {
    let [want, have] = [want, have].map(|text| BUILT_IN.split(' ').map(|it| (it, text)).collect());
    let found = diff(&ENGINE, Resource::default(), &want, &have).unwrap();
    found.with_verdict(Verdict::Changed).map(|finding| finding.path.clone()).collect()
}

/// A normaliser changes nothing the second time.
fn settles(plugin: &Description, text: &str, normalise: impl Fn(&str, &str) -> Option<String>) {
    for name in &plugin.normalisers {
        let Some(once) = normalise(name, text) else { continue };
        if let Some(twice) = normalise(name, &once) {
            assert_eq!(twice, once, "{name} of {text:?}");
        }
    }
}

/// Once the value that a comparator asks for is live, it asks for no other.
fn converges(
    plugin: &Description,
    want: &Value,
    have: &Value,
    compare: impl Fn(&str, &Field) -> Result<Answer>,
) {
    let mut field = Field::default();
    (field.name, field.want, field.differs) = ("f".into(), json!({"f": want}), true);
    for name in &plugin.comparators {
        field.have = json!({"f": have});
        if let Ok(Answer::Value(written)) = compare(name, &field) {
            field.have = json!({"f": written});
            if let Ok(Answer::Value(again)) = compare(name, &field) {
                assert_eq!(again, written, "{name}");
            }
        }
    }
}
