//! A resource's `uri`, as the host cleans it and as each plugin reads it.
#![no_main]

// By path, since their crates would bring a TLS library into every build here.
#[allow(dead_code)]
#[path = "../../plugins/azure/src/id.rs"]
mod azure;
#[allow(dead_code)]
#[path = "../../crates/host/src/uri.rs"]
mod uri;

use percent_encoding::percent_decode_str;
use trueup_sdk::{Address, Location, Plugin};
use url::Url;

libfuzzer_sys::fuzz_target!(|written: &str| {
    let (origin, rest) = uri::split_origin(written);
    assert!(origin.is_none_or(|origin| format!("{origin}{rest}") == written.trim()));
    let Ok(clean) = uri::clean(rest) else { return };
    assert_eq!(uri::clean(&clean).as_ref(), Ok(&clean));
    is_sent_as_it_stands(&clean);

    has_one_spelling(&trueup_bigip::BigIp, &clean);
    has_one_spelling(&trueup_f5os::F5os, &clean);
    if let Ok(read) = azure::ResourceUri::parse(&clean) {
        let url = read.url();
        is_sent_as_it_stands(&url);
        let key = read.id.key();
        assert_eq!(azure::ResourceUri::parse(&url).unwrap().id.key(), key);
        assert!(read.id.ancestors().iter().all(|level| key.starts_with(&(level.key() + "/"))));
        assert!(read.id.root().path.len() <= clean.len() && read.id.resource_type().contains('/'));
    }
});

/// A URL parser finds the same host and the same segments.
fn is_sent_as_it_stands(uri: &str) {
    let url = Url::parse(&format!("https://target.invalid{uri}")).unwrap();
    assert_eq!((url.host_str(), url.fragment()), (Some("target.invalid"), None));
    let segments = |path: &str| -> Vec<Vec<u8>> {
        path.split('/').map(|segment| percent_decode_str(segment).collect()).collect()
    };
    assert_eq!(segments(url.path()), segments(uri.split('?').next().unwrap()), "{uri}");
}

/// The URI that a plugin settles on names the same resource when it is read again.
fn has_one_spelling(plugin: &impl Plugin, uri: &str) {
    let locate = |uri: &str| -> trueup_sdk::Result<Location> {
        let mut address = Address::default();
        address.uri = uri.into();
        plugin.locate(&address)
    };
    let Ok(first) = locate(uri) else { return };
    is_sent_as_it_stands(&first.uri);
    assert!(!first.parents.contains(&first.id), "{} holds itself", first.id);
    let again = locate(&first.uri).unwrap_or_else(|error| panic!("{}: {error}", first.uri));
    assert_eq!((again.uri, again.id, again.parents), (first.uri, first.id, first.parents));
}
