//! The Azure simulator over HTTPS: login, preconditions, polling, paging and faults.

use std::time::{Duration, Instant};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use reqwest::blocking::Client;
use reqwest::header::HeaderMap;
use serde_json::{Value, json};
use trueup_sim::{Options, Simulator};

const GROUP: &str = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo";
const WIDGET: &str = "Example/widgets/one";
const TABLE: &str = "Network/routeTables/table";

struct Azure {
    simulator: Simulator,
    client: Client,
    origin: String,
    token: String,
}

struct Answer {
    status: u16,
    headers: HeaderMap,
    body: Value,
}

impl Answer {
    #[track_caller]
    fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }

    fn code(&self) -> &Value {
        &self.body["error"]["code"]
    }

    fn state(&self) -> &Value {
        &self.body["properties"]["provisioningState"]
    }
}

impl Azure {
    fn start(faults: &[&str]) -> Self {
        let simulator = Simulator::start("azure", &Options::default()).unwrap();
        let group = format!("{GROUP}?api-version=2024-05-01");
        simulator.console("PUT", &group, Some(&json!({"location": "uksouth"})));
        for fault in faults.iter() {
            simulator.set_fault(fault).unwrap();
        }
        let setting = |name: &str| simulator.target()[name].as_str().unwrap().to_owned();
        let pem = std::fs::read(setting("ca_file")).unwrap();
        let trusted = [reqwest::Certificate::from_pem(&pem).unwrap()];
        let client = Client::builder().no_proxy().tls_certs_only(trusted).build().unwrap();
        Self { client, origin: setting("url"), token: setting("token"), simulator }
    }

    fn url(&self, path: &str) -> String {
        format!("{}{GROUP}/providers/Microsoft.{path}?api-version=2024-05-01", self.origin)
    }

    fn send(&self, method: &str, url: &str, headers: &[(&str, &str)], body: String) -> Answer {
        assert!(url.starts_with(&self.origin));
        let request = self.client.request(method.parse().unwrap(), url).bearer_auth(&self.token);
        let request = headers.iter().fold(request, |request, (k, v)| request.header(*k, *v));
        let response = request.body(body).send().unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let body = serde_json::from_str(&response.text().unwrap()).unwrap_or_default();
        Answer { status, headers, body }
    }

    fn follow(&self, url: &str) -> Answer {
        self.send("GET", url, &[], String::new())
    }

    fn get(&self, path: &str) -> Answer {
        self.follow(&self.url(path))
    }

    fn write(&self, method: &str, path: &str, condition: &[(&str, &str)]) -> Answer {
        let properties = json!({"addressPrefix": "10.0.0.0/8", "nextHopType": "None"});
        let body = json!({"location": "uksouth", "properties": properties});
        let headers = [condition, &[("content-type", "application/json")]].concat();
        self.send(method, &self.url(path), &headers, body.to_string())
    }

    fn put(&self, path: &str) -> Answer {
        self.write("PUT", path, &[])
    }

    fn token_url(&self) -> String {
        format!("{}/tenant/oauth2/v2.0/token", self.origin)
    }

    fn log_in(&self, proof: &str) -> Answer {
        let form = format!("grant_type=client_credentials&client_id=app&scope=x/.default&{proof}");
        self.send("POST", &self.token_url(), &[], form)
    }
}

#[test]
fn a_secret_buys_a_token_that_expires() {
    let mut azure = Azure::start(&[]);
    assert_eq!(azure.log_in("client_secret=wrong").body["error"], "invalid_client");
    let grant = azure.log_in(&format!("client_secret={}", azure.token)).body;
    azure.token = "wrong".into();
    assert_eq!(azure.get(WIDGET).code(), "InvalidAuthenticationToken");
    azure.token = grant["access_token"].as_str().unwrap().into();
    assert_eq!(azure.put(WIDGET).status, 201);
    azure.simulator.skip(Duration::from_secs(grant["expires_in"].as_u64().unwrap()));
    assert_eq!(azure.get(WIDGET).code(), "ExpiredAuthenticationToken");
}

#[test]
fn an_assertion_needs_the_right_claims() {
    let azure = Azure::start(&[]);
    let encode = |part: &Value| BASE64_URL_SAFE_NO_PAD.encode(part.to_string());
    let header = encode(&json!({"alg": "PS256", "x5t#S256": "print"}));
    let now = jiff::Timestamp::now().as_second();
    for (claim, value, status) in [
        ("nbf", json!(now), 200),
        ("aud", json!("api://AzureADTokenExchange"), 200),
        ("aud", json!("elsewhere"), 401),
        ("sub", json!("another"), 401),
        ("exp", json!(now - 1), 401),
        ("jti", Value::Null, 401),
    ] {
        let mut claims = json!({
            "aud": azure.token_url(), "iss": "app", "sub": "app", "jti": "1", "exp": now + 600,
        });
        claims[claim] = value;
        let kind = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer";
        let jwt = format!("{header}.{}.c2ln", encode(&claims));
        let answer = azure.log_in(&format!("client_assertion_type={kind}&client_assertion={jwt}"));
        assert_eq!(answer.status, status, "{claims}");
    }
}

#[test]
fn preconditions_follow_the_table() {
    let azure = Azure::start(&[]);
    let status = |method, name, value: &str| azure.write(method, WIDGET, &[(name, value)]).status;
    assert_eq!(
        ["PUT", "PATCH", "DELETE"].map(|verb| status(verb, "if-match", "*")),
        [412, 404, 204]
    );
    assert_eq!([(); 2].map(|()| status("PUT", "if-none-match", "*")), [201, 412]);
    let first = azure.get(WIDGET);
    assert_eq!(status("PUT", "if-match", first.header("etag")), 200);
    let stale =
        ["PUT", "PATCH", "DELETE"].map(|verb| status(verb, "if-match", first.header("etag")));
    assert_eq!(stale, [412; 3]);

    azure.simulator.set_fault("concurrent-edit=1").unwrap();
    assert_eq!(status("PUT", "if-match", azure.get(WIDGET).header("etag")), 412);
    assert_eq!(azure.get(WIDGET).body["tags"]["edited-by"], "someone-else");
    assert_eq!(status("DELETE", "if-match", azure.get(WIDGET).header("etag")), 200);
}

#[test]
fn an_async_operation_holds_the_whole_family() {
    let azure = Azure::start(&["retry-after=1"]);
    let started = azure.put(TABLE);
    assert_eq!((started.status, started.state()), (201, &json!("Updating")));
    assert_eq!(started.header("retry-after"), "1");
    let poll = || azure.follow(started.header("azure-asyncoperation")).body["status"].take();
    assert_eq!([poll(), poll()], ["InProgress", "Succeeded"]);

    let [first, second] = ["a", "b"].map(|name| format!("{TABLE}/routes/{name}"));
    assert_eq!(azure.put(&first).header("retry-after"), "0");
    assert_eq!(azure.put(&second).code(), "AnotherOperationInProgress");
    azure.simulator.skip(Duration::from_secs(10));
    assert_eq!(azure.put(&second).status, 201);
}

#[test]
fn a_reference_must_wait_for_its_target() {
    let azure = Azure::start(&[]);
    let table = azure.put(TABLE).body;
    let user = json!({"properties": {"routeTable": {"id": table["id"]}}});
    let (url, media) = (azure.url("Network/virtualHubs/hub"), ("content-type", "application/json"));
    let refer = || azure.send("PUT", &url, &[media], user.to_string());
    assert_eq!(refer().code(), "RetryableError");
    azure.simulator.skip(Duration::from_secs(10));
    assert_eq!(refer().status, 201);

    azure.simulator.set_fault("poll-async-operation").unwrap();
    assert_eq!(azure.write("PATCH", TABLE, &[]).state(), "Succeeded", "tags are written at once");
}

#[test]
fn a_location_operation_takes_effect_at_its_end() {
    let azure = Azure::start(&["poll-location"]);
    let created = azure.put(WIDGET);
    assert_eq!((created.status, azure.get(WIDGET).status), (202, 404));
    assert_eq!(azure.follow(created.header("location")).body["name"], "one");
    let deleted = azure.write("DELETE", WIDGET, &[]);
    assert_eq!([(); 2].map(|()| azure.follow(deleted.header("location")).status), [202, 200]);
    assert_eq!(azure.get(WIDGET).status, 404);
}

#[test]
fn a_failure_shows_in_every_form() {
    let azure = Azure::start(&["failed-operation"]);
    let end = |link: &str| [(); 2].map(|()| azure.follow(link)).into_iter().next_back().unwrap();
    let failed = end(azure.put(TABLE).header("azure-asyncoperation"));
    assert_eq!((failed.status, &failed.body["status"]), (200, &json!("Failed")));
    assert_eq!(azure.get(TABLE).state(), "Failed");
    azure.simulator.set_fault("poll-location=1").unwrap();
    assert_eq!(end(azure.put(WIDGET).header("location")).code(), "ProvisioningFailed");
    azure.simulator.set_fault("poll-resource=1").unwrap();
    assert_eq!(azure.put(WIDGET).status, 201);
    assert_eq!([azure.get(WIDGET).state(), azure.get(WIDGET).state()], ["Updating", "Failed"]);
}

#[test]
fn lists_come_in_pages() {
    let azure = Azure::start(&["small-pages"]);
    for name in ["a", "b", "c"] {
        azure.put(&format!("Example/widgets/{name}"));
    }
    let first = azure.get("Example/widgets").body;
    let next = |page: &Value| Some(azure.follow(page["nextLink"].as_str()?).body);
    let pages = std::iter::successors(Some(first), next);
    let sizes: Vec<_> = pages.map(|page| page["value"].as_array().unwrap().len()).collect();
    assert_eq!(sizes, [0, 2, 1]);
}

#[test]
fn a_throttled_request_must_wait() {
    let azure = Azure::start(&["throttle=1"]);
    let (began, refused) = (Instant::now(), azure.put(WIDGET));
    assert_eq!((refused.status, refused.header("retry-after")), (429, "1"));
    let retry = azure.put(WIDGET);
    if began.elapsed() >= Duration::from_secs(1) {
        return eprintln!("skipped: this machine is too busy to retry early");
    }
    assert_eq!(retry.code(), "SubscriptionRequestsThrottled");
    azure.simulator.skip(Duration::from_secs(1));
    assert_eq!(azure.put(WIDGET).header("x-ms-ratelimit-remaining-subscription-writes"), "199");
    azure.simulator.set_fault("small-buckets").unwrap();
    assert!((0..100).any(|_| azure.put(WIDGET).status == 429));
}

#[test]
fn faults_strike_as_often_as_asked() {
    let azure = Azure::start(&["retryable=1", "unavailable=1", "echo-request=1", "lagging-read=1"]);
    assert_eq!(
        azure.put(WIDGET).body["error"]["details"][0]["code"],
        "ReferencedResourceNotProvisioned"
    );
    assert_eq!(azure.put(WIDGET).status, 503);
    assert!(azure.put(WIDGET).body.to_string().contains(&azure.token));
    azure.simulator.set_fault("timeout-after-write=1").unwrap();
    assert_eq!(azure.put(WIDGET).status, 504);
    assert_eq!([(); 2].map(|()| azure.get(WIDGET).status), [404, 200]);
    azure.simulator.set_fault("foreign-poll-link=1").unwrap();
    assert!(azure.put(TABLE).header("azure-asyncoperation").starts_with("https://127.0.0.2:"));
}

#[test]
fn subscriptions_and_a_providers_types_are_listed() {
    let azure = Azure::start(&[]);
    let get =
        |path: &str| azure.follow(&format!("{}{path}?api-version=2021-04-01", azure.origin)).body;
    let subscriptions = get("/subscriptions");
    let provider = get(&format!(
        "{}/providers/microsoft.keyvault",
        subscriptions["value"][0]["id"].as_str().unwrap()
    ));
    let mut types = provider["resourceTypes"].as_array().unwrap().iter();
    let vaults = types.find(|it| it["resourceType"] == "vaults").unwrap();
    assert!(vaults["apiVersions"].as_array().unwrap().contains(&json!("2023-07-01")));
}
