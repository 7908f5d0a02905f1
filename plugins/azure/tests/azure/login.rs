//! Each credential, against the simulator's token endpoint, a loopback mock or a stub `az`.

use std::collections::HashMap;
use std::process::Command;
use std::time::Duration;

use aws_lc_rs::digest::{SHA256, digest};
use aws_lc_rs::signature::{RSA_PSS_2048_8192_SHA256, UnparsedPublicKey};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use rcgen::{CertificateParams, KeyPair};
use serde_json::{Value, json};
use trueup_azure::Azure;
use trueup_testkit::Lab;

use crate::mock::{Mock, not_found, reply};
use crate::support::*;

/// A lab whose target has these settings in place of its static token.
fn logging_in(settings: Value) -> Lab {
    let lab = lab();
    lab.set("token", Value::Null);
    settings.as_object().unwrap().iter().for_each(|(key, value)| lab.set(key, value.clone()));
    lab
}

fn application(proof: &str, value: &str) -> Lab {
    logging_in(json!({"tenant_id": "tenant", "client_id": "client", proof: value}))
}

fn with_right_secret() -> Lab {
    let lab = application("client_secret", "");
    lab.set("client_secret", secret(&lab));
    lab
}

/// Both a valid token and every client's secret.
fn secret(lab: &Lab) -> &str {
    lab.sim.target()["token"].as_str().unwrap()
}

fn widgets(count: usize) -> String {
    manifest((0..count).map(|number| resource(&format!("{WIDGET}{number}"), located(json!({})))))
}

fn grant(token: &str, seconds: &str) -> Value {
    reply(200, json!({"access_token": token, "expires_in": seconds}))
}

fn form(text: &[u8]) -> HashMap<String, String> {
    form_urlencoded::parse(text).into_owned().collect()
}

/// Plans one widget in another process, which has just these variables and the lab's target.
fn plan_with_variables(lab: &Lab, variables: &[(&str, &str)]) -> String {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "login::plan_for_parent", "--ignored", "--nocapture"]);
    command.env_clear().envs(variables.iter().copied()).env("PATH", lab.folder());
    command.envs(std::env::vars_os().filter(|(name, _)| name == "TRUEUP_PLUGIN_DIR"));
    let output = command.env("TARGETS", lab.folder().join("targets.json")).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "the child process of `plan_with_variables`"]
fn plan_for_parent() {
    let Some(targets) = std::env::var_os("TARGETS") else { return };
    let lab = lab();
    lab.file("targets.json", std::fs::read(targets).unwrap());
    println!("{}", lab.plan(&widget(1)));
}

const PLANNED: &str = r#""action":"create""#;

#[test]
fn a_client_secret_logs_in_once_for_all_reads() {
    let lab = with_right_secret();
    assert_eq!(lab.plan(&widgets(12))["summary"]["create"], 12);
    assert_eq!(statuses(&lab, "POST"), [200]);
}

#[test]
fn a_wrong_secret_is_tried_once_and_never_shown() {
    let lab = application("client_secret", "wrong&hush =+");
    assert_error(&lab.plan(&widgets(12)), "invalid_client");
    assert_eq!(lab.sim.take_exchanges().len(), 1);

    lab.sim.set_fault("echo-login").unwrap();
    let plan = lab.plan(&widget(1));
    assert_error(&plan, "client_secret=");
    assert!(!plan.to_string().contains("hush"), "{plan}");
}

#[test]
fn a_wrong_token_is_not_tried_for_every_resource() {
    let lab = logging_in(json!({"token": "not-the-one"}));
    assert_eq!(lab.plan(&widgets(40))["summary"]["error"], 40);
    assert!(statuses(&lab, "GET").len() <= 8);
}

#[test]
fn a_token_that_azure_calls_expired_is_renewed_once() {
    let lab = with_right_secret();
    let manifest = lab.manifest(&widget(1));
    let plan = manifest.plan(Default::default());
    lab.sim.skip(Duration::from_secs(3600));
    assert!(!plan.apply().has_errors());
    assert_eq!(statuses(&lab, "POST"), [200, 200]);

    lab.sim.set_fault("expired-token").unwrap();
    assert_error(&lab.plan(&widget(1)), "ExpiredAuthenticationToken");
    assert_eq!(statuses(&lab, "GET"), [401, 401]);
}

#[test]
fn a_token_near_its_end_is_renewed_between_polls_from_the_rotated_file() {
    let creating = reply(201, located(json!({"provisioningState": "Creating"})));
    let arm =
        Mock::replying(vec![not_found(), not_found(), creating, reply(200, located(json!({})))]);
    let lab = arm.lab::<Azure>();
    let file = lab.file("jwt", "assertion-0\n");
    let mut issued = 0;
    let authority = Mock::start(move |request| {
        issued += 1;
        std::fs::write(&file, format!("assertion-{issued}\n")).unwrap();
        grant(&format!("for-{}", form(&request.body)["client_assertion"]), "0")
    });
    lab.set("token", Value::Null);
    let settings = [("tenant_id", "t"), ("client_id", "c"), ("federated_token_file", "jwt")];
    for (key, value) in settings {
        lab.set(key, value);
    }
    lab.set("authority", &*authority.origin);

    lab.converge(&want(WIDGET, located(json!({}))));
    for (number, request) in arm.take_seen().iter().enumerate() {
        assert_eq!(request.headers["authorization"], format!("Bearer for-assertion-{number}"));
    }
    assert_eq!(form(&authority.take_seen()[0].body)["scope"], format!("{}/.default", arm.origin));
}

#[test]
fn a_certificate_signs_an_assertion_that_its_public_key_verifies() {
    let key = KeyPair::generate_for(&rcgen::PKCS_RSA_SHA256).unwrap();
    let certificate = CertificateParams::default().self_signed(&key).unwrap();
    let lab = application("client_certificate", "client.pem");
    lab.file("client.pem", key.serialize_pem() + &certificate.pem());
    assert_eq!(first(&lab.plan(&widget(1)))["action"], "create");

    let authority = Mock::replying(vec![grant(secret(&lab), "3599")]);
    lab.set("authority", &*authority.origin);
    lab.set("send_certificate_chain", true);
    lab.plan(&widget(1));
    let assertion = &form(&authority.take_seen()[0].body)["client_assertion"];
    let decode = |part| BASE64_URL_SAFE_NO_PAD.decode(part).unwrap();
    let (signed, signature) = assertion.rsplit_once('.').unwrap();
    let public_key = UnparsedPublicKey::new(&RSA_PSS_2048_8192_SHA256, key.public_key_raw());
    public_key.verify(signed.as_bytes(), &decode(signature)).unwrap();
    let header: Value = serde_json::from_slice(&decode(signed.split_once('.').unwrap().0)).unwrap();
    let thumbprint = digest(&SHA256, certificate.der());
    assert_eq!(header["x5t#S256"], BASE64_URL_SAFE_NO_PAD.encode(thumbprint));
    assert_eq!(header["x5c"], json!([BASE64_STANDARD.encode(certificate.der())]));
}

#[test]
fn an_unusable_certificate_file_is_explained() {
    let lab = application("client_certificate", "client.pem");
    assert_error(&lab.plan(&widget(1)), "cannot read");
    let elliptic = KeyPair::generate().unwrap();
    let certificate = CertificateParams::default().self_signed(&elliptic).unwrap().pem();
    for (content, cause) in [
        (b"\n".to_vec(), "is empty"),
        (vec![0x30, 0x82, 0xff], "PKCS#12"),
        (certificate.clone().into_bytes(), "no unencrypted private key"),
        ((certificate + &elliptic.serialize_pem()).into_bytes(), "not RSA"),
    ] {
        lab.file("client.pem", content);
        assert_error(&lab.plan(&widget(1)), cause);
    }
}

#[test]
fn a_machines_identity_service_is_waited_for() {
    let lab = logging_in(json!({"managed_identity": true, "client_id": "one of many"}));
    let service = Mock::replying(vec![reply(410, Value::Null), grant(secret(&lab), "3599")]);
    lab.set("identity_url", &*service.origin);
    assert_eq!(first(&lab.plan(&widget(1)))["action"], "create");

    let request = &service.take_seen()[1];
    let (path, query) = request.url.split_once('?').unwrap();
    assert_eq!((path, &*request.headers["metadata"]), ("/metadata/identity/oauth2/token", "true"));
    let query = json!(form(query.as_bytes()));
    let url = &lab.sim.target()["url"];
    assert_eq!(
        query,
        json!({"api-version": "2018-02-01", "resource": url, "client_id": "one of many"})
    );
}

#[test]
fn an_apps_identity_endpoint_is_used_only_when_the_target_asks() {
    let lab = logging_in(json!({}));
    let service = Mock::replying(vec![grant(secret(&lab), "3599")]);
    let platform = [("IDENTITY_ENDPOINT", &*service.origin), ("IDENTITY_HEADER", "app-secret")];
    assert!(plan_with_variables(&lab, &platform).contains("no credential"));
    assert!(service.take_seen().is_empty());

    lab.set("managed_identity", true);
    assert!(plan_with_variables(&lab, &platform).contains(PLANNED));
    assert_eq!(service.take_seen()[0].headers["x-identity-header"], "app-secret");
}

#[test]
fn a_target_without_a_credential_takes_the_environments() {
    let lab = logging_in(json!({}));
    let variables =
        [("AZURE_TENANT_ID", "t"), ("AZURE_CLIENT_ID", "c"), ("AZURE_CLIENT_SECRET", secret(&lab))];
    assert!(plan_with_variables(&lab, &variables).contains(PLANNED));
    assert_eq!(statuses(&lab, "POST"), [200]);
}

#[cfg(unix)]
#[test]
fn the_azure_cli_lends_its_token_or_says_why_not() {
    use std::os::unix::fs::PermissionsExt;

    let lab = logging_in(json!({"azure_cli": true, "tenant_id": "tenant"}));
    assert!(plan_with_variables(&lab, &[]).contains("install the Azure CLI"));
    let with_stub = |script: &str| {
        let stub = lab.file("az", format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(stub, PermissionsExt::from_mode(0o700)).unwrap();
        plan_with_variables(&lab, &[])
    };
    let url = lab.sim.target()["url"].as_str().unwrap();
    let arguments =
        format!("account get-access-token --output json --resource {url} --tenant tenant");
    assert!(with_stub("echo \"$@\" >&2; exit 1").contains(&arguments));
    assert!(with_stub("echo '{}'").contains("holds no token"));
    let answer = json!({"accessToken": secret(&lab), "expiresOn": "2040-01-01 00:00:00.000000"});
    assert!(with_stub(&format!("echo '{answer}'")).contains(PLANNED));
}
