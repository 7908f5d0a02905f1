//! Real exchanges with Azure, played back from a loopback server.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use trueup_azure::Azure;

use crate::mock::{Mock, Seen, not_found, reply};
use crate::support::*;

const RECORDED_ORIGIN: &str = "https://arm.example";

/// Gives the recorded replies to the recorded requests, in order. The recordings hold no read
/// before or after a write, so it makes those up.
struct Player {
    left: VecDeque<Value>,
    /// The reply to a read of the resource that the recording does not have.
    read: Value,
    /// The same, once the recording has been played.
    last_read: Value,
    has_started: bool,
    strays: Vec<String>,
}

impl Player {
    fn answer(&mut self, request: &Seen, resource: &str) -> Value {
        let is_due =
            |next: &mut Value| next["method"] == request.method && url(next) == request.url;
        let Some(mut exchange) = self.left.pop_front_if(is_due) else {
            if request.url.contains("/resources?") {
                return reply(200, json!({"value": []}));
            }
            if request.method != "GET" || request.url != resource || self.is_midway() {
                self.strays.push(format!("{} {}", request.method, request.url));
                return reply(400, Value::Null);
            }
            return if self.has_started { self.last_read.clone() } else { self.read.clone() };
        };
        self.has_started = true;
        let sent: Value = serde_json::from_slice(&request.body).unwrap_or_default();
        let mut headers = exchange["request_headers"].as_object().into_iter().flatten();
        let has_headers =
            headers.all(|(name, it)| request.headers.get(name).is_some_and(|sent| it == sent));
        if sent != exchange["request_body"] || !has_headers {
            self.strays.push(format!("{request:?}"));
        }
        if let Some(delay) = exchange["headers"].get_mut("retry-after") {
            *delay = "0".into();
        }
        let origin = format!("http://{}", request.headers["host"]);
        serde_json::from_str(&exchange.to_string().replace(RECORDED_ORIGIN, &origin)).unwrap()
    }

    fn is_midway(&self) -> bool {
        self.has_started && !self.left.is_empty()
    }
}

fn url(exchange: &Value) -> &str {
    exchange["url"].as_str().unwrap().trim_start_matches(RECORDED_ORIGIN)
}

/// Runs the resource that leads to the recording's first request, and returns the report.
fn replay(file: &Path) -> Value {
    let recording: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let mut left: VecDeque<_> = recording["exchanges"].as_array().unwrap().clone().into();
    let (start, end) = (left[0].clone(), left[left.len() - 1].clone());
    let mut uri = url(&start).to_owned();
    let is_list = start["body"]["value"].is_array();
    if is_list {
        // The one list that the plugin reads is that of a group which is to be deleted.
        let (group, query) =
            (uri.split_once("/providers").unwrap().0, uri.split_once('?').unwrap().1);
        left[0]["url"] = format!("{group}/resources?{query}").into();
        uri = format!("{group}?{query}");
    }

    let (resource, read, last_read) = if start["method"] == "PUT" {
        let made =
            if end["body"]["id"].is_string() { &end["body"] } else { &start["request_body"] };
        (
            json!({"uri": uri, "config": start["request_body"]}),
            not_found(),
            reply(200, made.clone()),
        )
    } else {
        (json!({"uri": uri, "state": "absent"}), reply(200, json!({})), not_found())
    };
    let player = Player { left, read, last_read, has_started: false, strays: Vec::new() };
    let player = Arc::new(Mutex::new(player));
    let playing = Arc::clone(&player);
    let lab =
        Mock::start(move |request| playing.lock().unwrap().answer(request, &uri)).lab::<Azure>();
    lab.set("retry_for", 0);
    let text = manifest([resource]);
    let report = if is_list { lab.plan(&text) } else { lab.apply(&text) };

    let Player { left, strays, .. } = &*player.lock().unwrap();
    assert!(left.is_empty() && strays.is_empty(), "{file:?}: {strays:?}, unplayed {left:?}");
    report
}

#[test]
#[ignore = "needs recorded data"]
fn each_recording_is_followed_request_by_request() {
    let folder = trueup_testkit::recorded("azure-traffic");
    let files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    for file in files {
        let report = replay(&file);
        let (action, outcome) = (&first(&report)["action"], &first(&report)["outcome"]);
        match file.file_stem().unwrap().to_str().unwrap() {
            "put-400" => assert_error(&report, "PrincipalNotFound"),
            "put-409" => assert_error(&report, "RoleAssignmentExists"),
            "list-paged" => {
                assert_eq!(warning(&report, "deletes-contents").matches("vault").count(), 2)
            }
            name if name.starts_with("get-404") => assert_eq!(action, "none", "{name}"),
            // That includes the two duplicate creates: read again, the resource is as wanted.
            name => assert_eq!(outcome, "applied", "{name}: {report:#}"),
        }
    }
}
