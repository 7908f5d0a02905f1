//! Marked secrets are planted for each vendor, and looked for in all that is printed or written.

use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use trueup_host::{Doc, Host, Options, Table};
use trueup_testkit::{Mock, Seen};

use crate::vendors::{Lab, for_each_vendor, is_write, refusal};
use crate::{Folder, Ran};

/// Escaping leaves this word as it is, so finding it finds a secret in any spelling but base64.
const MARK: &str = "Marked";
const CREDENTIAL: &str = "Marked \"login\"+<1>&/%41";
const FIELD: &str = "Marked 'field'  é\\<2>&😀";
const LISTED: &str = "Marked/listed=é&\"3\"";
/// Too ordinary to be hidden outside its own field, except where an error quotes it.
const WORD: &str = "Marked";
const FORMATS: [&str; 5] = ["text", "json", "markdown", "junit", "html"];

#[track_caller]
fn assert_clean(text: &str, others: &[String]) {
    // The part of the mark's base64 that does not depend on its neighbours, at each offset.
    let encoded = ["TWFya2Vk", "1hcmtlZ", "NYXJrZW"];
    for secret in encoded.into_iter().chain([MARK]).chain(others.iter().map(String::as_str)) {
        assert!(!text.contains(secret), "{secret} is in: {text}");
    }
}

/// The credentials and tokens that a server has been sent.
fn credentials(lab: &Lab, front: &Mock) -> Vec<String> {
    let mut all = vec![lab.simulator.target()[lab.credential()].as_str().unwrap().to_owned()];
    for (name, value) in front.take_seen().into_iter().flat_map(|seen| seen.headers) {
        all.extend(name.contains("auth").then(|| value.rsplit(' ').next().unwrap().to_owned()));
    }
    all
}

fn site(lab: &Lab, field: &str, listed: &str) -> [Value; 2] {
    let mut with_text = lab.with_text(&format!("see {listed}"));
    with_text["secrets"] = json!([listed]);
    [with_text, lab.with_secret(field)]
}

/// All of a request, and each value in it, in the spellings that web servers use.
fn quote(seen: &Seen) -> String {
    fn leaves(value: &Value) -> Vec<String> {
        match value {
            Value::Object(members) => members.values().flat_map(leaves).collect(),
            Value::Array(elements) => elements.iter().flat_map(leaves).collect(),
            _ => value.as_str().into_iter().map(String::from).collect(),
        }
    }
    let body = String::from_utf8_lossy(&seen.body);
    let mut values = leaves(&serde_json::from_str(&body).unwrap_or_default());
    let basic = seen.headers.get("authorization").and_then(|it| it.strip_prefix("Basic "));
    values.extend(basic.map(|it| String::from_utf8(BASE64_STANDARD.decode(it).unwrap()).unwrap()));
    let encoded: Vec<_> = values.iter().map(|it| BASE64_STANDARD.encode(it)).collect();
    let plain = format!("{} {:?} {body} {}", seen.url, seen.headers, values.join(" "));
    let escaped = |escape: fn(char) -> String| -> String {
        let is_kept = |it: char| it.is_ascii_alphanumeric() || " -_.".contains(it);
        plain.chars().map(|it| if is_kept(it) { it.into() } else { escape(it) }).collect()
    };
    let spellings = [
        escaped(|it| {
            it.encode_utf16(&mut [0; 2]).iter().map(|it| format!("\\u{it:04x}")).collect()
        }),
        escaped(|it| format!("&#{};", u32::from(it))),
        utf8_percent_encode(&plain, NON_ALPHANUMERIC).to_string().replace("%20", "+"),
    ];
    format!("ECHO {plain} {} {}", spellings.join(" "), encoded.join(" "))
}

fn echoes() -> [fn(u16, &Seen) -> Value; 2] {
    [
        |status, seen| refusal(status, &quote(seen)),
        |status, seen| {
            let title = quote(seen).replace('&', "&amp;").replace('<', "&lt;");
            json!({"status": status, "body": format!("<html><title>{title}</title></html>")})
        },
    ]
}

#[test]
fn no_report_log_or_file_holds_a_secret() {
    for_each_vendor(|lab| {
        let front = lab.front(|_| None);
        let (folder, mut all) = (lab.target(json!({"url": front.origin})), String::new());
        let mut run = |arguments: &str| {
            let Ran { out, err, .. } = folder.run(&format!("{arguments} -v")).exits(0);
            assert!(err.contains("lab: GET /"), "{err}");
            all += &(out.clone() + &err);
            out
        };
        // A create, and then an update whose old secrets no manifest names any more.
        for (round, suffix) in [(1, ""), (2, "!")] {
            lab.want(&site(lab, &FIELD.replace(' ', suffix), &LISTED.replace('/', suffix)));
            let plan = "plan . --explain --show-requests --rotate-secrets";
            for format in FORMATS {
                assert!(run(&format!("{plan} --format {format}")).contains("(secret)"), "{format}");
            }
            run(&format!("{plan} --out plan-{round}"));
            run(&format!(
                "apply plan-{round} --yes --undo undo-{round} --learn learned --format json"
            ));
            run(&lab.import());
            run(&format!("{} --format json", lab.import()));
        }
        let files = ["plan-1", "plan-2", "undo-1", "undo-2", "learned"].map(|it| folder.read(it));
        assert!(lab.simulator.store().to_string().contains("Marked!listed"));
        assert_clean(&(all + &files.concat()), &credentials(lab, &front));
    });
}

#[test]
fn an_error_that_quotes_a_write_shows_none_of_its_secrets() {
    for_each_vendor(|lab| {
        lab.folder.run("apply . --yes").exits(0);
        for (echo, field) in echoes().into_iter().flat_map(|echo| [(echo, FIELD), (echo, WORD)]) {
            let front = lab.front(move |seen| is_write(seen).then(|| echo(400, seen)));
            let folder = lab.target(json!({"url": front.origin}));
            let resources = site(lab, field, LISTED);
            let mut all = String::new();
            for (resource, format) in resources.into_iter().zip(["text", "json"]) {
                lab.want(&[resource]);
                let ran = folder.run(&format!("apply . --yes -v --format {format}")).exits(2);
                assert!(ran.out.contains("ECHO"), "{ran:?}");
                all += &format!("{ran:?}{:?}", folder.run("plan . --validate"));
            }
            assert_clean(&all, &credentials(lab, &front));
        }
    });
}

#[test]
fn an_error_that_quotes_a_login_shows_no_credential() {
    for_each_vendor(|lab| {
        let logins = match lab.plugin {
            "azure" => vec![
                json!({"token": CREDENTIAL}),
                json!({"token": null, "tenant_id": "t", "client_id": "c", "client_secret": CREDENTIAL}),
                json!({"token": null, "tenant_id": "t", "client_id": "c", "federated_token_file": "jwt"}),
            ],
            "bigip" => vec![
                json!({"password": CREDENTIAL}),
                json!({"password": CREDENTIAL, "auth": "basic"}),
            ],
            _ => vec![json!({"password": CREDENTIAL})],
        };
        lab.folder.file("jwt", CREDENTIAL);
        for (mut keys, echo) in logins.iter().flat_map(|it| echoes().map(|echo| (it.clone(), echo)))
        {
            let front = Mock::start(move |seen| echo(401, seen));
            keys["url"] = front.origin.clone().into();
            let folder = lab.target(keys);
            let plans = FORMATS.map(|format| format!("plan . -v --format {format}"));
            for arguments in plans.into_iter().chain([lab.import()]) {
                let ran = folder.run(&arguments).exits(2);
                assert!(ran.out.contains("ECHO"), "{ran:?}");
                assert_clean(&format!("{ran:?}"), &credentials(lab, &front));
            }
        }
    });
}

#[test]
fn no_event_config_or_debug_output_of_the_library_holds_a_secret() {
    let mut host = Host::default();
    host.add_plugin(Table::of::<trueup_azure::Azure>()).unwrap();
    host.add_plugin(Table::of::<trueup_bigip::BigIp>()).unwrap();
    host.add_plugin(Table::of::<trueup_f5os::F5os>()).unwrap();
    for_each_vendor(|lab| {
        // Each write that holds a secret is first turned away as if the service were busy.
        let refused = Mutex::new(std::collections::HashSet::new());
        let front = lab.front(move |seen| {
            let has_secret = is_write(seen) && String::from_utf8_lossy(&seen.body).contains(MARK);
            let is_new = has_secret && refused.lock().unwrap().insert(seen.body.clone());
            is_new.then(|| refusal(503, &quote(seen)))
        });
        let mut target = lab.simulator.target().clone();
        target["url"] = front.origin.clone().into();
        let (events, mut options) = (Arc::new(Mutex::new(String::new())), Options::default());
        let log = Arc::clone(&events);
        options.on_event = Some(Arc::new(move |it| *log.lock().unwrap() += &format!("{it:?}")));
        (options.show_configs, options.show_requests) = (true, true);
        (options.explain, options.rotate_secrets) = (true, true);

        let mut all = String::new();
        for (field, listed) in [(WORD, LISTED), (FIELD, "Marked-again")] {
            let site = json!({"targets": {"lab": target}, "resources": site(lab, field, listed)});
            let doc = Doc::from(&site);
            all += &format!("{doc:?} {:?}", doc.root());
            let manifest = host.manifest_from(doc, &[]).unwrap();
            let plan = manifest.plan(options.clone());
            assert!(plan.report().resources.iter().all(|it| it.configs.is_some()));
            all += &format!("{:?} {:?} {:?}", plan.report(), plan.save(), plan.undo());
            let applied = plan.apply();
            assert!(!applied.has_errors(), "{applied:?}");
            all += &format!("{applied:?} {:?}", applied.learnable());
        }
        let events = events.lock().unwrap();
        assert!(events.contains("Waiting") && events.contains("Exchange"), "{events}");
        assert_clean(&(all + &events), &credentials(lab, &front));
    });
}

#[test]
fn a_secret_that_stands_in_another_field_is_neither_learned_nor_imported() {
    for_each_vendor(|lab| {
        lab.want(&[lab.with_text(FIELD), lab.with_secret(FIELD)]);
        let applied = lab.folder.run("apply . --yes").exits(0);
        let imported = lab.folder.run(&lab.import()).exits(0);

        let [wanted, live] = [site(lab, FIELD, LISTED), site(lab, "Marked-old", "Marked-older")];
        let mut all = format!("{applied:?} {imported:?}");
        for (wanted, live) in wanted.into_iter().zip(live) {
            lab.folder.file("want", wanted.to_string()).file("have", live["config"].to_string());
            let diff = format!("diff --plugin {} want have --explain --learn learned", lab.plugin);
            all += &format!("{:?} {}", lab.folder.run(&diff), lab.folder.read("learned"));
        }
        assert!(all.contains("Not learned"), "{all}");
        assert_clean(&all, &[]);
    });
}

#[test]
fn live_text_that_stands_against_a_secret_is_hidden_whatever_the_verdict() {
    let mut options = Options::default();
    (options.show_configs, options.explain, options.learn) = (true, true, true);
    let host = trueup_testkit::host::<trueup_bigip::BigIp>();
    for (fact, value) in [("updatable", json!(false)), ("comparison", json!("insensitive"))] {
        let resource = json!({
            "uri": "/mgmt/tm/ltm/pool/~Common~web",
            "config": {"description": "see MARKED-1"},
            "secrets": "MARKED-1",
            "rules": [{"path": "/description", fact: value}],
        });
        let have = json!({"description": "see Marked-1"});
        let report = format!("{:?}", host.diff("bigip", &resource, &have, &options).unwrap());
        assert!(report.contains("path: \"/description\""), "{report}");
        assert_clean(&report, &[]);
    }
}

#[test]
fn a_name_that_is_a_secret_is_hidden_in_every_uri() {
    let community = "/data/openconfig-system:system/f5-system-snmp:snmp/communities/community=";
    let kind =
        json!({"uri": "/mgmt/tm/ltm/pool/~Common~{name}", "fields": {"name": {"no_log": true}}});
    for (plugin, resource) in [
        ("bigip", json!({"kind": kind, "params": {"name": "Marked-1"}})),
        ("bigip", json!({"uri": "/mgmt/tm/ltm/pool/~Common~Marked-1", "secrets": "Marked-1"})),
        (
            "f5os",
            json!({
                "uri": format!("{community}Marked%2f1"),
                "config": {"community": [{"name": "Marked/1", "config": {"name": "Marked/1"}}]},
            }),
        ),
    ] {
        let (lab, mut all) = (Lab::start(plugin), String::new());
        let mut absent = resource.clone();
        absent["state"] = "absent".into();
        for (resource, undo) in [(resource, "undo-1"), (absent, "undo-2")] {
            lab.want(&[resource]);
            let apply = format!("apply plan --yes --undo {undo}");
            for arguments in ["plan . --show-requests --out plan", &apply, &lab.import()] {
                all += &format!("{:?}", lab.folder.run(&format!("{arguments} -v")).exits(0));
            }
            all += &(lab.folder.read("plan") + &lab.folder.read(undo));
        }
        assert!(all.contains("its name is a secret"), "{all}");
        assert_clean(&all, &[]);
    }
}

#[test]
fn an_error_that_quotes_an_upload_shows_no_private_key() {
    let lab = Lab::start("bigip");
    let front =
        lab.front(|seen| seen.url.contains("/uploads/").then(|| refusal(400, &quote(seen))));
    lab.folder.file("key", "-----BEGIN PRIVATE KEY-----\nMarked\n-----END PRIVATE KEY-----\n");
    lab.want(&[json!({"uri": "/mgmt/tm/sys/file/ssl-key/~Common~k", "options": {"file": "key"}})]);
    let ran = lab.target(json!({"url": front.origin})).run("apply . --yes").exits(2);
    assert!(ran.err.contains("ECHO"), "{ran:?}");
    assert_clean(&format!("{ran:?}"), &[]);
}

#[test]
fn a_password_that_yaml_takes_for_syntax_is_not_quoted() {
    for password in [
        "*Marked",
        "!Marked x",
        "!Marked!x",
        "@Marked",
        "\"\\Marked\"",
        "|Marked",
        "[Marked]",
        "{Marked}",
        "a: Marked",
        "${Marked",
        "!!int Marked",
    ] {
        let target = format!("plugin: bigip\n    username: a\n    password: {password}");
        let folder = Folder::new();
        let ran =
            folder.file("site.yaml", format!("targets:\n  lab:\n    {target}\n")).run("validate .");
        assert_clean(&ran.exits(2).err, &[]);
    }
}
