//! Text from a manifest or a target stays text: in a URL, in a header, on a terminal and in a report.

use serde_json::{Value, json};
use trueup_testkit::Mock;

use crate::vendors::{GROUP, Lab, for_each_vendor, refusal};

/// C0, delete, C1, the marks and overrides of direction, and characters that take no room.
const ACTIVE: &str = "\u{1b}\r\u{7f}\u{85}\u{9b}\u{61c}\u{200f}\u{202e}\u{2066}\u{2028}\u{ad}\u{200b}\u{2060}\u{e0041}";
const MARKUP: &str = "<img src=x>[a](b)]]>";

fn hostile(word: &str) -> String {
    format!("{word}\n{ACTIVE}[2J{MARKUP}")
}

#[track_caller]
fn assert_inert(text: &str) {
    assert_eq!(text.chars().find(|it| ACTIVE.contains(*it)), None, "{text:?}");
}

#[track_caller]
fn assert_reports_hold_as_text(lab: &Lab, word: &str, status: i32) {
    for format in ["text", "json", "markdown", "junit", "html"] {
        let ran =
            lab.folder.run(&format!("plan . -v --show-requests --format {format}")).exits(status);
        assert_inert(&format!("{}{}", ran.out, ran.err));
        assert!(ran.out.contains(word) && ran.out.contains("img src=x"), "{}", ran.out);
        match format {
            "html" => assert!(!ran.out.contains("<img"), "{}", ran.out),
            "junit" => drop(roxmltree::Document::parse(&ran.out).unwrap()),
            "markdown" => {
                use pulldown_cmark::{Event, Options, Parser, Tag};
                let is_markup = |it| {
                    matches!(
                        it,
                        Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. })
                    )
                };
                assert!(
                    !Parser::new_ext(&ran.out, Options::ENABLE_TABLES).any(is_markup),
                    "{}",
                    ran.out
                );
            }
            _ => {}
        }
    }
}

#[test]
fn a_values_controls_and_markup_are_inert_everywhere_and_survive_every_file() {
    for_each_vendor(|lab| {
        let (folder, is_live) = (&lab.folder, |word| {
            lab.simulator
                .store()
                .to_string()
                .contains(json!(hostile(word)).to_string().trim_matches('"'))
        });
        let run = |arguments: &str| {
            let ran = folder.run(arguments).exits(0);
            assert_inert(&format!("{}{}", ran.out, ran.err));
            ran.out
        };
        lab.want(&[lab.with_text(&hostile("older"))]);
        run("apply . --yes --format json");
        for format in ["text", "json"] {
            folder.file("imported", run(&format!("{} --format {format}", lab.import())));
            run("plan targets.json imported --exit-code");
        }
        lab.want(&[lab.with_text(&hostile("newer"))]);
        assert_reports_hold_as_text(lab, "older", 0);
        run("plan . --out plan");
        for undo in [".undo.yaml", ".undo.json"] {
            run(&format!("apply plan --yes --undo {undo}"));
            assert!(is_live("newer"));
            run(&format!("apply targets.json {undo} --yes"));
            assert!(is_live("older"));
        }
        folder.file("have", lab.with_text(&hostile("older"))["config"].to_string());
        folder.file("want", lab.with_text(&hostile("newer")).to_string());
        let diff = format!("diff --plugin {} want have", lab.plugin);
        folder.run(&format!("{diff} --learn learned")).exits(1);
        run(&format!("{diff} --rules learned"));
        assert_inert(
            &["plan", ".undo.yaml", ".undo.json", "learned"].map(|it| folder.read(it)).concat(),
        );
    });
}

#[test]
fn an_errors_controls_and_markup_are_inert_everywhere() {
    for_each_vendor(|lab| {
        let front = Mock::replying(vec![refusal(400, &hostile("refused"))]);
        let folder = lab.target(json!({"url": front.origin}));
        assert_reports_hold_as_text(lab, "refused", 2);
        let mut runs = vec![folder.run(&lab.import())];
        lab.want(&[json!({hostile("key"): 1, "target": hostile("name")})]);
        runs.extend(["validate .", "validate . --format json"].map(|it| folder.run(it)));
        for ran in runs.into_iter().map(|ran| ran.exits(2)) {
            assert_inert(&format!("{}{}", ran.out, ran.err));
            assert!(ran.err.contains(MARKUP) && !ran.err.contains("\n\\u"), "{}", ran.err);
        }
    });
}

/// A kind's resource, and the start of the one segment that its name belongs in.
fn named(lab: &Lab, name: &str) -> (Value, &'static str) {
    let (kind, mut params, start) = match lab.plugin {
        "bigip" => ("pool", json!({}), "/mgmt/tm/ltm/pool/"),
        "f5os" => ("tenant", json!({}), "/api/data/f5-tenants:tenants/tenant="),
        _ => (
            "resource_group",
            json!({"subscription": GROUP.split('/').nth(2)}),
            GROUP.trim_end_matches('g'),
        ),
    };
    params["name"] = name.into();
    (json!({"kind": kind, "params": params, "state": "absent"}), start)
}

#[test]
fn a_name_stays_in_its_segment_of_the_url() {
    for_each_vendor(|lab| {
        let front = lab.front(|_| None);
        let folder = lab.target(json!({"url": front.origin}));
        for name in [
            "a/../z",
            "a\\..\\z",
            "a?b=c&z",
            "a#z",
            "%2e%2e%2fz",
            "a,b;z",
            "a HTTP/1.1\r\nX: z",
            "é@z",
        ] {
            let (resource, start) = named(lab, name);
            lab.want(&[resource]);
            let ran = folder.run("plan .");
            let urls: Vec<_> = front.take_seen().into_iter().map(|seen| seen.url).collect();
            let sent = urls.iter().find_map(|url| url.strip_prefix(start)?.split('?').next());
            let is_one_segment = |it: &str| it.ends_with('z') && !it.contains(['/', ',', ';', '=']);
            assert!(sent.is_some_and(is_one_segment), "{name}: {urls:?} {ran:?}");
        }
        for name in ["", ".", ".."] {
            let mut by_uri = lab.with_text("");
            by_uri["uri"] =
                format!("{}/{name}/z", by_uri["uri"].as_str().unwrap().split('?').next().unwrap())
                    .into();
            for resource in [named(lab, name).0, by_uri] {
                lab.want(&[resource]);
                folder.run("plan .").exits(2);
            }
        }
        assert!(front.take_seen().is_empty());
    });
}

#[test]
fn a_credential_or_token_cannot_start_another_header() {
    const BREAKOUT: &str = "a\r\nInjected: 1";
    for_each_vendor(|lab| {
        let token = json!({"status": 200, "body": {"token": {"token": BREAKOUT}}});
        let front = Mock::replying(vec![token]);
        let folder = lab.target(json!({"url": front.origin, lab.credential(): BREAKOUT}));
        let refused = folder.run("plan .").exits(2).err;
        // F5OS takes its password in base64, and gives its token in a header.
        assert_eq!(refused.contains("holds a line break"), lab.plugin != "f5os", "{refused}");
        assert!(front.take_seen().iter().all(|seen| !seen.headers.contains_key("injected")));
    });
}
