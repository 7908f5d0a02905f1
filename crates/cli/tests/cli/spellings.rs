//! Files as people write them. Each gives the clean file's result, or a message with the cause.

use serde_json::{Value, json};

use crate::Folder;
use crate::manifests::{TARGET, mistakes};

const POOLS: &str = "/mgmt/tm/ltm/pool";
const WEB: &str = "/mgmt/tm/ltm/pool/~Common~web";

/// The text as editors and shells save it, the plain way first.
fn savings(text: &str) -> [Vec<u8>; 5] {
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    let (little, big) = (utf16(u16::to_le_bytes), utf16(u16::to_be_bytes));
    [text.into(), text.replace('\n', "\r\n").into(), windows.into(), little, big]
}

/// The body that creates a pool with this `config`.
fn sent(folder: &Folder, config: &str) -> Value {
    folder.file("want.yaml", format!("uri: {WEB}\nconfig:\n  {config}")).file("have.json", "null");
    let ran = folder.run("diff --plugin bigip want.yaml have.json --show-requests --format json");
    ran.exits(1).json()["resources"][0]["requests"][0]["body"].clone()
}

#[track_caller]
fn assert_names(err: &str, place: &str, cause: &str) {
    assert!(err.contains(&format!("error: {place}:")) && err.contains(cause), "{cause} in\n{err}");
}

#[test]
fn every_kind_of_file_may_have_a_byte_order_mark_utf16_crlf_and_accents() {
    let files = [
        (
            "want.yaml",
            "uri: /mgmt/tm/ltm/rule/~Common~r\nconfig:\n  a: |\n    é\n    ü\n  b: ${file:b}\n  c: CAFÉ\n  d: ${file:d}\n",
        ),
        ("have.json", "{\"a\": \"é\\nü\\n\",\n \"b\": \"ñø\", \"c\": \"café\", \"d\": \"wört\"}\n"),
        ("rules.yaml", "# Majuscules accentuées\n- path: /c\n  comparison: insensitive\n"),
        ("b", "ñø"),
        ("d", "wört\n"),
    ];
    let folder = Folder::new();
    let diff = || folder.run("diff --plugin bigip want.yaml have.json --rules rules.yaml");
    for saving in 0..5 {
        for (name, text) in files {
            folder.file(name, &savings(text)[saving]);
        }
        diff().exits(0);
        folder.file("b", &savings("nø")[saving]);
        diff().exits(1);
    }
}

#[test]
fn a_saved_plan_survives_windows_and_a_damaged_one_is_called_that() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    let manifest = format!("resources:\n  - {{uri: {WEB}, config: {{description: é}}}}\n");
    folder.file("site.yaml", &savings(&manifest)[3]).run("plan . --out saved").exits(0);
    let saved = folder.read("saved");
    for damaged in [&saved[..100], &saved.replacen("\n}", ",\n}", 1)] {
        let err = folder.file("saved", damaged).run("apply saved --yes").exits(2).err;
        assert!(err.contains("this saved plan is damaged"), "{err}");
    }
    folder.file("saved", &savings(&saved)[3]).run("apply saved --yes").exits(0);
    assert_eq!(simulator.console("GET", WEB, None).1["description"], "é");
}

#[test]
fn a_message_in_a_file_keeps_its_line_ends_and_an_empty_file_is_empty_text() {
    let folder = Folder::new();
    for message in ["GET / HTTP/1.0\r\n\r\n", "EHLO a\r\nQUIT\r\n"] {
        assert_eq!(sent(folder.file("f", message), "a: ${file:f}")["a"], message);
    }
    assert_eq!(sent(folder.file("f", "\n"), "a: x${file:f}")["a"], "x");
}

#[test]
fn a_kinds_fields_may_be_bare_names() {
    let kind = "kind: {uri: '/mgmt/tm/ltm/pool/{name}', fields: {name, description}}";
    let folder = Folder::new();
    folder.file("want.yaml", format!("{kind}\nparams: {{name: web, description: a}}"));
    folder.file("have.json", r#"{"description": "a"}"#);
    folder.run("diff --plugin bigip want.yaml have.json").exits(0);
}

#[test]
fn documents_anchors_capitals_slashes_and_urls_give_the_clean_files_plan() {
    let (folder, simulator) = Folder::with_simulator("f5os");
    let (uri, url) =
        ("/data/openconfig-vlan:vlans/vlan=7", simulator.target()["url"].as_str().unwrap());
    let config = "config: {'openconfig-vlan:vlan': [{vlan-id: 7, config: {vlan-id: 7, name: a}}]}";
    let requests = |manifest: String| {
        let ran = folder.file("site.yaml", manifest).run("plan . --show-requests --format json");
        ran.exits(0).json()["resources"][0]["requests"].clone()
    };
    let with = |keys: &str| format!("resources: [{{{keys}, {config}}}]");
    let clean = requests(with(&format!("uri: '{uri}'")));
    assert_eq!(clean[0]["method"], "PUT");
    for manifest in [
        with(&format!("uri: '{uri}', state: PRESENT, method: put, protect: True")),
        with(&format!("uri: '{uri}/', protect: yes")),
        with(&format!("uri: '{url}/restconf{uri}'")),
        format!("---\n# None here.\n---\n{}\n...\n---\n", with(&format!("uri: '{uri}'"))),
        format!("x-a: &a {{uri: '{uri}', state: absent}}\n{}", with("<<: *a, state: present")),
    ] {
        assert_eq!(requests(manifest.clone()), clean, "{manifest}");
    }
}

#[test]
fn a_whole_url_must_be_on_the_resources_own_target() {
    let manifest = |origin: &str, section: &str, path: &str| {
        format!("{TARGET}{section}:\n  - uri: {origin}{path}")
    };
    for (section, path) in [("resources", WEB), ("scopes", POOLS)] {
        for origin in ["HTTPS://127.0.0.1:1", "https://localhost"] {
            Folder::new()
                .file("a.yaml", manifest(origin, section, path))
                .run("validate .")
                .exits(0);
        }
        for origin in ["https://127.0.0.1:2", "https://localhost:2", "https://a:hidden@127.0.0.1:1"]
        {
            let err = mistakes(&manifest(origin, section, path));
            assert_names(&err, "site.yaml:4", "does not start with the `url` of `lb`");
            assert!(!err.contains("hidden"));
        }
    }
}

#[test]
fn a_name_whose_escapes_would_be_read_as_a_route_domain_is_refused() {
    let manifest =
        |name: &str| format!("{TARGET}resources:\n  - uri: {WEB}/members/~Common~{name}");
    for name in ["192.0.2.1%", "192.0.2.1%:80", "192.0.2.1 old"] {
        assert_names(&mistakes(&manifest(name)), "site.yaml:4", "after an address");
    }
    for name in ["192.0.2.1%25:80", "192.0.2.1%252:80", "192.0.2.1_old:80"] {
        Folder::new().file("site.yaml", manifest(name)).run("validate .").exits(0);
    }
}

#[test]
fn keep_is_forgiven_what_a_uri_is() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    for name in ["a", "b", "c", "stray"] {
        simulator.console("POST", POOLS, Some(&json!({"name": name})));
    }
    let keep = format!("{POOLS}/~Common~a/, 'https://localhost{POOLS}/~Common~b?ver=1', ~Common~c");
    folder.file("site.yaml", format!("scopes: [{{uri: {POOLS}/, keep: [{keep}]}}]"));
    let unmanaged = &folder.run("plan . --format json").exits(0).json()["unmanaged"];
    assert_eq!(*unmanaged, json!([{"target": "lab", "uri": format!("{POOLS}/~Common~stray")}]));
}

#[test]
fn the_body_of_a_get_works_as_a_config() {
    let group = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/g?api-version=2021-04-01";
    let vlan = json!({"openconfig-vlan:vlan": [{"vlan-id": 7, "config": {"vlan-id": 7, "name": "first"}}]});
    for (plugin, uri, config) in [
        (
            "bigip",
            &*format!("{WEB}?expandSubcollections=true"),
            json!({"description": "first", "members": [{"name": "192.0.2.1:80"}]}),
        ),
        ("f5os", "/restconf/data/openconfig-vlan:vlans/vlan=7", vlan),
        ("azure", group, json!({"location": "westeurope", "tags": {"a": "first"}})),
    ] {
        let (folder, simulator) = Folder::with_simulator(plugin);
        let want = |folder: &Folder, config: &str| {
            folder.file("site.yaml", format!("resources:\n- uri: {uri}\n  config: {config}"));
        };
        want(&folder, &config.to_string());
        folder.run("apply . --yes").exits(0);
        let body = simulator.console("GET", uri, None).1.to_string();
        want(&folder, &body);
        folder.run("plan . --exit-code").exits(0);

        // It also changes the resource, and makes it where there is none.
        let (empty, other) = Folder::with_simulator(plugin);
        for (folder, simulator) in [(&folder, &simulator), (&empty, &other)] {
            want(folder, &body.replace("first", "second"));
            folder.run("apply . --yes").exits(0);
            assert!(simulator.console("GET", uri, None).1.to_string().contains("second"));
            folder.run("plan . --exit-code").exits(0);
        }
    }
}

#[test]
fn bare_words_and_odd_numbers_are_sent_and_compared_as_written() {
    let folder = Folder::new();
    for (bare, misread) in [
        ("1.10", "1.1"),
        ("010", "8"),
        ("010", "10"),
        ("1e3", "1000"),
        ("no", "false"),
        ("12:30", "750"),
    ] {
        assert_eq!(sent(&folder, &format!("description: {bare}"))["description"], bare);
        for (live, status) in [(bare, 0), (misread, 1)] {
            folder.file("have.json", json!({"description": live}).to_string());
            folder.run("diff --plugin bigip want.yaml have.json").exits(status);
        }
    }
    assert_eq!(sent(&folder, "a: [True, !!int '7']")["a"], json!([true, 7]));
}

#[test]
fn what_yaml_would_misread_in_silence_is_named_with_its_line() {
    for (config, cause) in [
        ("{description: é, b}", "quote a value that holds a comma"),
        ("{ratio:2}", "put a space after each key's colon"),
        ("{a: 1, a: 1}", "the key `a` appears twice"),
        ("{<<: {a: 1, a: 2}}", "the key `a` appears twice"),
        ("{<<: {a: 1}, <<: {a: 2}}", "two `<<` keys both give `a`"),
        ("{\u{A0}a: 1}", "a non-breaking space (U+00A0)"),
        ("{a\u{200B}: 1}", "a zero-width space"),
        ("{“a”: 1}", "curly quotes"),
        ("{a: !!int 010}", "is not a `!!int`"),
        ("{a: 1}\0\n  - uri: /lost", "a zero byte"),
        ("{a: '${env:TRUEUP_TEST_UNSET}'}", "`TRUEUP_TEST_UNSET` is not set"),
        ("{a: '${var:unset}'}", "has no variable `unset`"),
    ] {
        let start = format!("{TARGET}# ü ✓\nx-a: [\"ü ✓\", ü ✓, {{a: }}]\nx-b: |\n  ü ✓\nx-c:\n");
        let err = mistakes(&format!("{start}resources:\n  - uri: {WEB}\n    config: {config}"));
        assert_names(&err, "site.yaml:10", cause);
    }
}

#[test]
fn what_is_not_json_or_not_text_is_named() {
    let unmarked: Vec<_> = "\nresources: []".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (content, cause) in [
        (&b"{\"x-a\": {\"a\": 1,\n // note\n \"b\": 2}}"[..], "remove the comment"),
        (b"{\"x-a\":\n [1 /* note */]}", "remove the comment"),
        (b"{\"x-a\":\n NaN}", "`NaN` is not JSON"),
        (b"{\"x-a\": 1,\n \"x-a\": 2}", "appears twice"),
        (b"{\"x-a\":\n \"caf\xE9\"}", "save the file as UTF-8"),
        (&[b"\n", &unmarked[2..]].concat(), "UTF-16 without a byte-order mark"),
    ] {
        let err = Folder::new().file("a.json", content).run("validate a.json").exits(2).err;
        assert_names(&err, "a.json:2", cause);
    }
}

#[test]
fn a_cycle_and_a_value_that_is_managed_twice_are_named_with_their_lines() {
    let two = |first: &str, second: &str| {
        mistakes(&format!("{TARGET}resources:\n  - {{uri: {WEB}, {first}}}\n  - {{{second}}}"))
    };
    let err = two("depends_on: b", &format!("id: b, uri: {WEB}2, depends_on: {WEB}/"));
    assert_names(&err, "site.yaml:4", "forms a cycle");
    let err = two("config: {a: 1}", &format!("uri: {POOLS}/web/, config: {{a: 1}}"));
    assert_names(&err, "site.yaml:5", "as /a, by the resource at site.yaml:4");
}

#[test]
fn a_rule_path_that_cannot_match_is_named_with_its_line() {
    let resource = format!(
        "  - uri: {WEB}\n    config: {{members: [{{name: 'a:1', ratio: 1}}], b: {{c: 1}}}}"
    );
    let validate = |own: &str, shared: &str| {
        let folder = Folder::new();
        folder.file("site.yaml", format!("{TARGET}resources:\n{resource}\n    {own}"));
        folder.file("rules", format!("[\n{shared}]")).run("validate site.yaml --rules rules")
    };
    let rule = |path: &str| format!("{{path: '{path}', comparison: ignore}}");
    for (path, fix) in [
        ("/members/0/ratio", "[key] or [*]"),
        ("/members/*/ratio", "[key] or [*]"),
        ("b.c", "put `/` between names"),
        ("$.b", "JSONPath"),
        ("/members[", "has no `]`"),
    ] {
        assert_names(&validate("", &rule(path)).exits(2).err, "rules:2", fix);
        assert_names(
            &validate(&format!("rules: [{}]", rule(path)), "").exits(2).err,
            "site.yaml:6",
            fix,
        );
        assert_names(&validate(&format!("remove: '{path}'"), "").exits(2).err, "site.yaml:6", fix);
    }
    let own = format!("rules: [{}]", rule("/config/b"));
    assert_names(&validate(&own, "").exits(2).err, "site.yaml:6", "starts inside `config`");
    let url = format!("{{resource: 'https://localhost{WEB}', path: /b, comparison: ignore}}");
    assert_names(&validate("", &url).exits(2).err, "rules:2", "is a whole URL");

    // These may match here, or in the reply, or in another resource.
    for path in ["/members[*]/ratio", "/b/*", "/other/0", "/members/ratio", "/b.d", "/config/b"] {
        validate("", &rule(path)).exits(0);
    }
    validate("", "{path: /*, comparison: ignore}").exits(0);
    validate("", "{resource: /other/*, path: /members/0, comparison: ignore}").exits(0);
}
