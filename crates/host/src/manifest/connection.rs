//! The keys that say how a target is reached: whom to trust, and through which proxy.

use std::path::Path;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use trueup_doc::form::{Form, one_or_many};
use trueup_doc::{Node, Problem};
use trueup_sdk::Setting;

use super::settings::Layers;
use crate::http::proxy::{self, Route};
use crate::http::tls::{Fingerprint, Trust};

/// `declared` are the plugin's own settings. A plugin that has one of these names keeps it.
pub(super) fn read(layers: &Layers<'_>, declared: &[Setting], form: &mut Form) -> (Trust, Route) {
    let get = |key| layers.get(key).filter(|_| declared.iter().all(|it| it.name != key));
    let ca_file = layers.get("ca_file").map(|it| authorities(it, &layers.path("ca_file")));
    let verifies = layers.get("verify_tls").and_then(|it| form.flag(it, "`verify_tls`"));
    let pins = get("tls_fingerprint").and_then(|it| form.take(pins(it)));
    let trust = Trust {
        accepts_any: verifies == Some(false) && pins.is_none(),
        pins: pins.unwrap_or_default(),
        authorities: ca_file.and_then(|it| form.take(it)).unwrap_or_default(),
    };
    let route = match get("proxy") {
        None => Route::of_environment(|name| std::env::var(name).ok(), layers.secrets),
        Some(written) => form.take(route(written, layers)).unwrap_or(Route::Direct),
    };
    (trust, route)
}

fn authorities(node: Node<'_>, path: &Path) -> Result<Vec<CertificateDer<'static>>, Problem> {
    let pem = trueup_sdk::read_file(path).map_err(|error| {
        node.problem(format!("cannot read {}: {error}", path.display()))
            .help("a path is relative to the manifest's folder")
    })?;
    let all = CertificateDer::pem_slice_iter(&pem).collect::<Result<Vec<_>, _>>();
    all.ok().filter(|all| !all.is_empty()).ok_or_else(|| {
        node.problem(format!("{} holds no certificate", path.display()))
            .help("`ca_file` takes PEM, which starts with -----BEGIN CERTIFICATE-----")
    })
}

fn pins(node: Node<'_>) -> Result<Vec<Fingerprint>, Problem> {
    let all: Option<Vec<_>> = one_or_many(node).map(|it| Fingerprint::parse(it.text())).collect();
    all.filter(|all| !all.is_empty()).ok_or_else(|| {
        node.problem("`tls_fingerprint` is not a SHA-256 fingerprint of 64 hex digits")
            .help("`openssl x509 -noout -fingerprint -sha256 -in FILE` prints it")
    })
}

/// The message never quotes the URL, which may hold a password.
fn route(node: Node<'_>, layers: &Layers<'_>) -> Result<Route, Problem> {
    let is_any_of = |words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(node.text()));
    if is_any_of(&["false", "no", "off", "none"]) {
        return Ok(Route::Direct);
    }
    let url =
        proxy::parse(node.text(), layers.secrets).filter(|_| !is_any_of(&["true", "yes", "on"]));
    url.map(Route::Through).ok_or_else(|| {
        node.problem("`proxy` is neither an http or https URL nor `false`").help(proxy::HELP)
    })
}
