//! Input past each limit, with the kernel capping the memory and CPU time of the run. A run that
//! reaches either cap is killed, which fails its test.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use serde_json::json;

use crate::manifests::TARGET;
use crate::{Folder, Ran};

const WEB: &str = "/mgmt/tm/ltm/pool/~Common~web";
const DIFF: &str = "diff --plugin bigip want.yaml have.json";

/// MiB of memory, and seconds of CPU time in a debug build.
struct Cap(usize, usize);
const SMALL: Cap = Cap(256, 10);
/// Enough to reach a limit of 512 MiB, in a buffer that doubles.
const LARGE: Cap = Cap(1280, 60);

impl Cap {
    fn spawn(&self, folder: &Folder, arguments: &str) -> Child {
        let script = format!("ulimit -d {} && ulimit -t {} && exec \"$@\"", self.0 << 10, self.1);
        let mut command = Command::new("sh");
        command.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_trueup")]);
        command.args(arguments.split_whitespace()).current_dir(folder.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn run(&self, folder: &Folder, arguments: &str) -> Ran {
        Ran::ended(self.spawn(folder, arguments))
    }

    #[track_caller]
    fn refuses(&self, folder: &Folder, arguments: &str, cause: &str) {
        let err = self.run(folder, arguments).exits(2).err;
        assert!(err.contains(cause), "{cause} in\n{err:.2000}");
    }

    /// A manifest of one pool with these keys.
    #[track_caller]
    fn refuses_resource(&self, keys: &str, cause: &str) {
        let manifest = format!("{TARGET}resources:\n  - uri: {WEB}\n    {keys}");
        self.refuses(Folder::new().file("site.yaml", manifest), "validate site.yaml", cause);
    }
}

fn nested(open: &str, close: &str, depth: usize) -> String {
    format!("{}1{}", open.repeat(depth), close.repeat(depth))
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

#[test]
fn a_file_of_any_kind_over_512_mib_is_refused_unread() {
    let folder = Folder::new();
    std::fs::File::create(folder.0.path().join("huge")).unwrap().set_len(512 << 20).unwrap();
    folder.file("want.yaml", format!("uri: {WEB}")).file("have.json", "{}");
    folder.file("inside.yaml", format!("uri: {WEB}\nconfig: {{a: '${{file:huge}}'}}"));
    folder.file("upload.yaml", "uri: /mgmt/tm/sys/file/ifile/~Common~a\noptions: {file: huge}");
    folder.file("ca.yaml", TARGET.replace('}', ", ca_file: huge}"));
    for arguments in [
        "validate huge",
        "apply huge",
        "validate ca.yaml",
        "diff --plugin bigip huge have.json",
        "diff --plugin bigip want.yaml huge",
        "diff --plugin bigip inside.yaml have.json",
        "diff --plugin bigip upload.yaml have.json",
        &format!("{DIFF} --rules huge"),
        &format!("{DIFF} --learn huge"),
    ] {
        SMALL.refuses(&folder, arguments, "over the limit of 512 MiB");
    }
}

#[test]
fn a_pipe_with_no_end_is_refused() {
    let folder = Folder::new();
    let mut child = LARGE.spawn(&folder, "validate /dev/stdin");
    pour(child.stdin.take().unwrap());
    assert!(Ran::ended(child).exits(2).err.contains("over the limit of 512 MiB"));
}

/// Writes until the reader hangs up.
fn pour(mut into: impl Write) {
    let spaces = vec![b' '; 1 << 20];
    while into.write_all(&spaces).is_ok() {}
}

#[test]
fn nesting_past_128_levels_is_refused() {
    let folder = Folder::new();
    folder.file("want.yaml", format!("uri: {WEB}")).file("have.json", "{}");
    for deep in [nested("[", "]", 1 << 20), nested("{\"a\":", "}", 129)] {
        SMALL.refuses(
            folder.file("deep", &deep),
            "diff --plugin bigip want.yaml deep",
            "128 levels",
        );
        SMALL.refuses(&folder, &format!("{DIFF} --rules deep"), "128 levels");
        SMALL.refuses_resource(&format!("config: {deep}"), "128 levels");
    }
    SMALL.refuses(folder.file("deep", "- ".repeat(1 << 18)), "validate deep", "128 levels");
    SMALL.refuses_resource(&format!("remove: {}", "/a".repeat(1 << 20)), "more than 128 steps");
    let fields = nested("{fields: {a: ", "}}", 40).replace('1', "~");
    SMALL.refuses_resource(&format!("kind: {fields}"), "over 1024 possible places");

    let side = |leaf: &str| nested("{\"a\":", "}", 120).replace('1', leaf);
    folder.file("want.yaml", format!("uri: {WEB}\nconfig: {}", side("1")));
    SMALL.run(folder.file("have.json", side("2")), &format!("{DIFF} --show-requests")).exits(1);
}

#[test]
fn json_or_xml_too_deep_inside_text_is_compared_as_text() {
    let folder = Folder::new();
    // Some of these tags only seem to close.
    let tags =
        ["<a>", "<a>/>", "<a b='/>'>", "<a><!--</a>-->", "<a><![CDATA[</a>]]>", "<a><?b </a>?>"];
    let xml = tags.map(|open| ("xml", open, "</a>"));
    for (comparison, open, close) in xml.into_iter().chain([("json", "[", "]")]) {
        for (depth, status) in [(100, 0), (30_000, 1)] {
            let (text, rule) =
                (nested(open, close, depth), json!({"path": "/a", "comparison": comparison}));
            let want = json!({"uri": WEB, "config": {"a": text}, "rules": [rule]});
            folder.file("want.yaml", want.to_string());
            folder.file("have.json", json!({"a": text + " "}).to_string());
            SMALL.run(&folder, &format!("{DIFF} --format json")).exits(status);
        }
    }
}

#[test]
fn aliases_that_multiply_values_or_text_are_refused() {
    let laughs = |first: &str, levels: usize| {
        let level = |n: usize| format!("x-{0}: &{0} [{1}]", n + 1, format!("*{n}, ").repeat(10));
        format!("x-0: &0 {first}\n{}", lines(levels, level))
    };
    let anchors = lines(100, |n| format!("{}- &a{n}", " ".repeat(n)));
    for bomb in [
        laughs("a", 12),
        laughs(&"a".repeat(100_000), 5),
        format!("{}x-a:\n{anchors}{}- *6", laughs("a", 6), " ".repeat(100)),
    ] {
        SMALL.refuses(Folder::new().file("site.yaml", bomb), "validate .", "aliases expand");
    }
}

#[test]
fn placeholders_that_multiply_text_are_refused() {
    let target = TARGET.replace('}', &format!(", vars: {{a: {}}}}}", "a".repeat(100_000)));
    let config = format!("{{a: '{}'}}", "${var:a}".repeat(100_000));
    let manifest = format!("{target}resources: [{{uri: {WEB}, config: {config}}}]");
    LARGE.refuses(
        Folder::new().file("site.yaml", manifest),
        "validate .",
        "expand to over 512 MiB",
    );
}

#[test]
fn a_query_that_nests_or_multiplies_is_refused() {
    for (query, cause) in [
        (nested("(", ")", 100_000), "too many operators"),
        ("a==".repeat(100_000) + "a", "too many operators"),
        ("[@,@]|".repeat(60) + "@", "could copy a value"),
        (nested("to_string(", ")", 100).replace('1', "@"), "could copy a value"),
    ] {
        SMALL.refuses_resource(&format!("config_query: '{query}'"), cause);
    }
    let folder = Folder::new();
    folder.file("have.json", r#"{"a": [1, 2, 3]}"#);
    for query in ["{a: a[1::2147483647]}".into(), format!("{{a: a[1:2]}}{}", "|@".repeat(250))] {
        folder
            .file("want.yaml", format!("uri: {WEB}\nconfig: {{a: [2]}}\nconfig_query: '{query}'"));
        SMALL.run(&folder, DIFF).exits(0);
    }
}

#[test]
fn a_mistake_made_thousands_of_times_is_still_reported_quickly() {
    let refuses = |resources: String, cause: &str| {
        let manifest = format!("{TARGET}resources:\n{resources}");
        SMALL.refuses(Folder::new().file("site.yaml", manifest), "validate .", cause);
    };
    let same = |_| format!("- {{uri: {WEB}, config: {{a: 1}}}}");
    refuses(lines(3_000, same), "is also managed");
    refuses(lines(5_001, same), "more than 5000 resources name");
    let linked = |n| format!("- {{uri: {WEB}{n}, id: {n}, depends_on: [{}, 0]}}", n + 1);
    refuses(lines(5_000, linked), "forms a cycle");
    refuses(format!("- uri: {WEB}{}", "~a".repeat(100_000)), "over the limit of 16 KiB");
}

#[test]
fn real_use_is_far_inside_the_limits() {
    let folder = Folder::new();
    let settings = lines(20, |n| format!("  setting{n}: value {n}"));
    let resources = lines(200_000, |n| format!("- {{uri: {WEB}{n}, config: *a}}"));
    folder.file("site.yaml", format!("{TARGET}x-a: &a\n{settings}resources:\n{resources}"));
    let ran = Cap(1024, 240).run(&folder, "validate site.yaml").exits(0);
    assert!(ran.out.starts_with("Valid: 200"), "{}", ran.out);

    let records = (0..100_000).map(|n| json!({"name": format!("k{n}"), "data": "v"}));
    let config = json!({"records": Vec::from_iter(records)});
    let uri = "/mgmt/tm/ltm/data-group/internal/~Common~a";
    let manifest = json!({"resources": [{"uri": uri, "config": config}]});
    let folder = served("bigip", move |_, _, mut stream| drop(write!(stream, "\r\n{config}")));
    LARGE.run(folder.file("site.json", manifest.to_string()), "plan . --exit-code").exits(0);
}

/// A folder whose target logs anyone in, and answers the rest with a status line and then what
/// `answer` writes, given the request's number and URL.
fn served(plugin: &str, answer: impl Fn(usize, &str, &TcpStream) + Send + 'static) -> Folder {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut target = match plugin {
        "azure" => json!({"token": "unused-word"}),
        _ => json!({"username": "a", "password": "unused-word"}),
    };
    target["url"] = format!("http://{}", listener.local_addr().unwrap()).into();
    (target["plugin"], target["retry_for"]) = (plugin.into(), 0.into());
    std::thread::spawn(move || {
        for (number, mut stream) in listener.incoming().flatten().enumerate() {
            let (mut reader, mut head) = (BufReader::new(&stream), String::new());
            while reader.read_line(&mut head).unwrap() > 2 {}
            let length =
                head.lines().find_map(|it| it.strip_prefix("content-length: ")?.parse().ok());
            reader.read_exact(&mut vec![0; length.unwrap_or(0)]).unwrap();
            stream.write_all(b"HTTP/1.1 200 OK\r\nconnection: close\r\n").unwrap();
            match head.split(' ').nth(1).unwrap() {
                url if url.starts_with("/mgmt/shared/auth") => {
                    write!(stream, "\r\n{}", json!({"token": {"token": "STANDINTOKEN"}})).unwrap();
                }
                url => answer(number, url, &stream),
            }
        }
    });
    let folder = Folder::new();
    folder.file("targets.json", json!({"targets": {"lab": target}}).to_string());
    folder
}

#[test]
fn a_reply_that_is_too_long_or_too_deep_is_an_error() {
    let deep = format!("\r\n{}", nested("{\"a\":", "}", 100_000));
    for (start, cap, cause) in [
        ("content-length: 524288001\r\n\r\n".into(), SMALL, "over the limit of 500 MiB"),
        ("\r\n".into(), LARGE, "over the limit of 500 MiB"),
        (deep, SMALL, "128 levels"),
    ] {
        let folder = served("bigip", move |_, url, mut stream| {
            drop(stream.write_all(if url.starts_with(WEB) { start.as_bytes() } else { b"\r\n{}" }));
            if url.starts_with(WEB) && start.ends_with('\n') {
                pour(stream);
            }
        });
        cap.refuses(
            folder.file("site.yaml", format!("resources: [{{uri: {WEB}}}]")),
            "plan .",
            cause,
        );
    }
}

#[test]
fn a_list_with_no_last_page_is_an_error() {
    for (plugin, scope) in
        [("bigip", "/mgmt/tm/ltm/pool"), ("azure", "/subscriptions/s/resourceGroups/g")]
    {
        let folder = served(plugin, |number, url, mut stream| {
            let (origin, path) = (stream.local_addr().unwrap(), url.split('?').next().unwrap());
            let page = json!({
                "kind": "tm:ltm:pool:poolcollectionstate",
                "items": [{"fullPath": format!("/Common/p{number}")}],
                "value": [],
                "nextLink": format!("http://{origin}{path}?page={number}"),
            });
            // Without this, reads are paced as Azure would want them.
            let unthrottled = "x-ms-ratelimit-remaining-subscription-reads: 250";
            drop(stream.write_all(format!("{unthrottled}\r\n\r\n{page}").as_bytes()));
        });
        folder.file("site.yaml", format!("scopes: [{{uri: {scope}}}]"));
        Cap(256, 60).refuses(&folder, "plan .", "over 5000 pages");
    }
}
