//! TLS: the system's authorities, a target's own, and pinned certificates.

use std::sync::Arc;

use aws_lc_rs::digest::{SHA256, digest};
use rcgen::{BasicConstraints, CertificateParams, IsCa, Issuer, KeyPair, PublicKeyData};
use rustls::crypto::aws_lc_rs::default_provider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::version::{TLS12, TLS13};
use rustls::{ServerConfig, ServerConnection, StreamOwned, SupportedProtocolVersion};
use serde_json::json;
use trueup_testkit::Mock;

use crate::vendors::{Lab, for_each_vendor};

pub(crate) fn fingerprint(certificate: &[u8]) -> String {
    let digest = digest(&SHA256, certificate);
    digest.as_ref().iter().map(|it| format!("{it:02X}")).collect::<Vec<_>>().join(":")
}

pub(crate) fn simulators_fingerprint(lab: &Lab) -> String {
    fingerprint(&CertificateDer::from_pem_slice(&lab.certificate()).unwrap())
}

/// A server's settings. Nothing checks that the key is the certificate's.
pub(crate) fn showing(
    certificate: &[u8],
    key: &KeyPair,
    version: &'static SupportedProtocolVersion,
) -> Arc<ServerConfig> {
    let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
    let key = default_provider().key_provider.load_private_key(key).unwrap();
    let shown = SingleCertAndKey::from(CertifiedKey::new(vec![certificate.to_vec().into()], key));
    let config = ServerConfig::builder_with_provider(default_provider().into());
    let config = config.with_protocol_versions(&[version]).unwrap().with_no_client_auth();
    config.with_cert_resolver(Arc::new(shown)).into()
}

fn front(lab: &Lab, config: Arc<ServerConfig>) -> Mock {
    let wrap = move |it| StreamOwned::new(ServerConnection::new(Arc::clone(&config)).unwrap(), it);
    Mock::start_over("https", wrap, lab.relay("https"))
}

fn parameters(name: &str, is_authority: bool) -> CertificateParams {
    let mut parameters = CertificateParams::new([name.to_owned()]).unwrap();
    parameters.distinguished_name.push(rcgen::DnType::CommonName, name);
    if is_authority {
        parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    }
    parameters
}

/// As `openssl req -x509` makes one: an authority itself, with the wrong name, and long expired.
fn factory_certificate(key: &KeyPair) -> Vec<u8> {
    let mut parameters = parameters("localhost.localdomain", true);
    parameters.not_after = rcgen::date_time_ymd(2001, 1, 1);
    parameters.self_signed(key).unwrap().der().to_vec()
}

/// As `openssl x509 -req` used to make one. rcgen cannot, so all but the key is left empty.
fn version_1_certificate(key: &KeyPair) -> Vec<u8> {
    let sequence = |content: &[u8]| match u16::try_from(content.len()).unwrap().to_be_bytes() {
        [0, low @ ..128] => [&[0x30, low], content].concat(),
        [0, low] => [&[0x30, 0x81, low], content].concat(),
        [high, low] => [&[0x30, 0x82, high, low], content].concat(),
    };
    let (serial, empty, signature) = (vec![2, 1, 1], sequence(&[]), vec![3, 1, 0]);
    let signed = sequence(&[serial, empty.repeat(4), key.subject_public_key_info()].concat());
    sequence(&[signed, empty, signature].concat())
}

#[test]
fn an_unknown_certificate_is_refused_with_the_line_that_would_pin_it() {
    for_each_vendor(|lab| {
        let refused = lab.target(json!({"ca_file": null})).run("plan .").exits(2).err;
        assert_eq!(lab.simulator.take_exchanges(), []);
        let line = format!("`tls_fingerprint: {}`", simulators_fingerprint(lab));
        assert!(refused.contains("`ca_file`") && refused.contains(&line), "{refused}");
        let pinned = json!({"ca_file": null, "tls_fingerprint": simulators_fingerprint(lab)});
        lab.target(pinned).run("apply . --yes").exits(0);
        lab.target(json!({"ca_file": null, "verify_tls": false})).run("plan .").exits(0);
    });
}

#[test]
fn an_authority_vouches_only_for_what_it_signed_with_the_targets_name() {
    for_each_vendor(|lab| {
        let [authority_key, key] = [(); 2].map(|()| KeyPair::generate().unwrap());
        let authority = parameters("authority", true);
        lab.folder.file("ca.pem", authority.self_signed(&authority_key).unwrap().pem());
        let issuer = Issuer::new(authority, authority_key);
        for (name, status) in [("127.0.0.1", 0), ("other.localhost", 2)] {
            let certificate = parameters(name, false).signed_by(&key, &issuer).unwrap();
            let front = front(lab, showing(certificate.der(), &key, &TLS13));
            let folder = lab.target(json!({"url": front.origin, "ca_file": "ca.pem"}));
            assert_eq!(folder.run("plan .").exits(status).err.contains(name), status == 2);
            assert_eq!(front.take_seen().is_empty(), status == 2);
        }
        // The system's authorities count only for a target that names none.
        let system = lab.simulator.target()["ca_file"].as_str().unwrap();
        for (ca_file, status) in [(None, 0), (Some("ca.pem"), 2)] {
            let mut command = lab.target(json!({"ca_file": ca_file})).command("plan .");
            crate::Ran::of(command.env("SSL_CERT_FILE", system), "").exits(status);
        }
    });
}

#[test]
fn a_pin_accepts_a_factory_certificate_but_only_from_the_holder_of_its_key() {
    let rsa = [(); 2].map(|()| KeyPair::generate_for(&rcgen::PKCS_RSA_SHA256).unwrap());
    let elliptic = [(); 2].map(|()| KeyPair::generate().unwrap());
    for_each_vendor(|lab| {
        for (certificate, [key, other_key], version) in [
            (version_1_certificate(&rsa[0]), &rsa, &TLS12),
            (version_1_certificate(&elliptic[0]), &elliptic, &TLS13),
            (factory_certificate(&elliptic[0]), &elliptic, &TLS12),
            (factory_certificate(&rsa[0]), &rsa, &TLS13),
        ] {
            let pin = fingerprint(&certificate);
            let [device, impostor] =
                [key, other_key].map(|key| front(lab, showing(&certificate, key, version)));
            let unpinned = lab.target(json!({"url": device.origin})).run("plan .").exits(2);
            assert!(unpinned.err.contains(&pin), "{}", unpinned.err);
            let plan = |url| lab.target(json!({"url": url, "tls_fingerprint": pin})).run("plan .");
            plan(&device.origin).exits(0);
            let refused = plan(&impostor.origin).exits(2).err;
            assert!(
                refused.contains("did not prove") && impostor.take_seen().is_empty(),
                "{refused}"
            );
        }
    });
}

#[test]
fn a_pin_refuses_any_other_certificate_whatever_else_the_target_says() {
    for_each_vendor(|lab| {
        let (own, other) = (simulators_fingerprint(lab), fingerprint(b"other"));
        for verifies in [true, false] {
            let folder = lab.target(json!({"tls_fingerprint": other, "verify_tls": verifies}));
            let refused = folder.run("plan .").exits(2).err;
            assert!(refused.contains("is not the one") && refused.contains(&own), "{refused}");
        }
        for wrong in [json!(""), json!([]), json!(own[..59]), json!([own, {}])] {
            let mistake = lab.target(json!({"tls_fingerprint": wrong})).run("plan .").exits(2).err;
            assert!(mistake.contains("64 hex digits"), "{mistake}");
        }
        assert_eq!(lab.simulator.take_exchanges(), []);
        lab.target(json!({"tls_fingerprint": [other, own]})).run("plan .").exits(0);
    });
}

#[test]
fn what_a_target_says_of_its_own_certificate_does_not_cover_its_login_service() {
    let (lab, key) = (Lab::start("azure"), KeyPair::generate().unwrap());
    let certificate = factory_certificate(&key);
    let login = front(&lab, showing(&certificate, &key, &TLS13));
    for (key, value) in
        [("verify_tls", json!(false)), ("tls_fingerprint", json!(fingerprint(&certificate)))]
    {
        let target = json!({
            "token": null, "tenant_id": "t", "client_id": "c", "client_secret": "s",
            "authority": login.origin, key: value,
        });
        let refused = lab.target(target).run("plan .").exits(2).err;
        assert!(refused.contains("add its authority") && login.take_seen().is_empty(), "{refused}");
    }
}
