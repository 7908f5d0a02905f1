//! The F5OS simulator, as a client sees it.

use std::time::Duration;

use reqwest::blocking::{Client, RequestBuilder};
use serde_json::{Value, json};
use trueup_sim::{Options, Simulator};

const VLANS: &str = "openconfig-vlan:vlans";
const INTERFACE: &str = "openconfig-interfaces:interfaces/interface";
const TRUNKS: &str = "openconfig-interfaces:interfaces/interface=1.0/\
    openconfig-if-ethernet:ethernet/openconfig-vlan:switched-vlan/config/trunk-vlans";
const SYSTEM: &str = "openconfig-system:system";
const DNS: &str = "openconfig-system:system/dns";
const TENANT: &str = "f5-tenants:tenants/tenant=web";
const NONE: Value = Value::Null;

struct Device {
    simulator: Simulator,
    client: Client,
    token: String,
}

#[derive(Default)]
struct Answer {
    /// 0 for a dropped connection.
    status: u16,
    token: Option<String>,
    etag: Option<String>,
    body: Value,
}

impl Device {
    /// Logged in, with VLANs 10 to 12, and then with these faults.
    fn start(faults: &[&str]) -> Self {
        let simulator = Simulator::start("f5os", &Options::default()).unwrap();
        let pem = std::fs::read(simulator.target()["ca_file"].as_str().unwrap()).unwrap();
        let trusted = [reqwest::Certificate::from_pem(&pem).unwrap()];
        let client = Client::builder().no_proxy().tls_certs_only(trusted).build().unwrap();
        let mut device = Self { simulator, client, token: String::new() };
        device.token = device.log_in(SYSTEM, None).token.unwrap();
        let vlans = json!({VLANS: {"vlan": [{"vlan-id": 12}, {"vlan-id": 10}, {"vlan-id": 11}]}});
        assert_eq!(device.simulator.console("PATCH", "/api/data", Some(&vlans)).0, 204);
        for fault in faults.iter() {
            device.simulator.set_fault(fault).unwrap();
        }
        device
    }

    fn request(&self, method: &str, path: &str) -> RequestBuilder {
        let url = self.simulator.target()["url"].as_str().unwrap();
        let root = if path.starts_with('/') { "" } else { "/restconf/data/" };
        self.client.request(method.parse().unwrap(), format!("{url}{root}{path}"))
    }

    fn log_in(&self, path: &str, password: Option<&str>) -> Answer {
        let password = password.or(self.simulator.target()["password"].as_str());
        send(self.request("GET", path).basic_auth("admin", password))
    }

    fn call(&self, method: &str, path: &str, body: &Value) -> Answer {
        let request = self.request(method, path).header("x-auth-token", &self.token);
        let body = if body.is_null() { String::new() } else { body.to_string() };
        send(request.header("content-type", "application/yang-data+json").body(body))
    }

    #[track_caller]
    fn expect(&self, method: &str, path: &str, body: Value, status: u16) -> Value {
        let answer = self.call(method, path, &body);
        assert_eq!(answer.status, status, "{method} {path} {body}: {}", answer.body);
        answer.body
    }

    /// The value of the reply's top member.
    #[track_caller]
    fn get(&self, path: &str) -> Value {
        self.expect("GET", path, NONE, 200).as_object().unwrap().values().next().unwrap().clone()
    }

    fn deploy(&self) {
        let config = json!({
            "image": self.get("f5-tenant-images:images")["image"][1]["name"],
            "nodes": [1], "vlans": [12, 10], "vcpu-cores-per-node": "2", "memory": 14848,
            "running-state": "deployed",
        });
        self.expect("PUT", TENANT, json!({"tenant": {"name": "web", "config": config}}), 201);
    }

    fn change_tenant(&self, config: Value, status: u16) -> Value {
        self.expect("PATCH", &format!("{TENANT}/config"), json!({"config": config}), status)
    }

    fn statuses(&self) -> [Value; 3] {
        [(); 3].map(|()| self.get(&format!("{TENANT}/state/status")))
    }
}

fn send(request: RequestBuilder) -> Answer {
    let Ok(response) = request.send() else { return Answer::default() };
    let header = |name: &str| Some(response.headers().get(name)?.to_str().unwrap().to_owned());
    Answer {
        status: response.status().as_u16(),
        token: header("x-auth-token"),
        etag: header("etag"),
        body: serde_json::from_slice(&response.bytes().unwrap()).unwrap_or_default(),
    }
}

fn dns(addresses: &[&str]) -> Value {
    let servers = addresses.iter().map(|address| json!({"address": address}));
    json!({"dns": {"servers": {"server": Value::from_iter(servers)}}})
}

#[test]
fn a_write_is_respelled_and_gains_defaults_and_state() {
    let device = Device::start(&[]);
    let path = format!("{INTERFACE}=a%2Fb");
    let lag = json!({"interface": {
        "config": {"type": "ieee8023adLag", "description": 7}, "name": "a/b",
        "aggregation": {"switched-vlan": {"config": {"trunk-vlans": ["12", "10..11", 12]}}},
    }});
    device.expect("PUT", &path, lag.clone(), 201);
    device.expect("PUT", &path, lag, 204);
    let read = &device.expect("GET", &path, NONE, 200)["openconfig-interfaces:interface"][0];
    let config = json!({
        "name": "a/b", "type": "iana-if-type:ieee8023adLag", "description": "7", "enabled": true,
    });
    assert_eq!(read["config"], config);
    let switched = &read["openconfig-if-aggregate:aggregation"]["openconfig-vlan:switched-vlan"];
    assert_eq!(switched["config"]["trunk-vlans"], json!([10, 11, 12]));
    assert_eq!(device.get(VLANS)["vlan"][0]["members"]["member"][0]["state"]["interface"], "a/b");

    let store = device.simulator.store();
    assert_ne!(device.get(&path)[0]["state"]["counters"], read["state"]["counters"]);
    assert_eq!(device.get(&format!("{path}?content=config"))[0]["state"], NONE);
    assert_eq!(device.simulator.store(), store);
    assert!(!store.to_string().contains("\"state\""));
}

#[test]
fn put_replaces_patch_merges_and_delete_removes() {
    let device = Device::start(&[]);
    let servers = || {
        let servers = device.get(&format!("{DNS}/servers/server"));
        Value::from_iter(servers.as_array().unwrap().iter().map(|it| it["address"].clone()))
    };
    device.expect("GET", DNS, NONE, 204);
    device.expect("PATCH", DNS, dns(&["2001:DB8:0::1", "192.0.2.9"]), 204);
    device.expect("PATCH", DNS, dns(&["192.0.2.1", "2001:db8::1"]), 204);
    assert_eq!(servers(), json!(["2001:db8::1", "192.0.2.9", "192.0.2.1"]));
    device.simulator.set_fault("merge-moves-items").unwrap();
    device.expect("PATCH", DNS, dns(&["2001:db8::1"]), 204);
    assert_eq!(servers(), json!(["192.0.2.9", "192.0.2.1", "2001:db8::1"]));
    device.expect("PUT", DNS, dns(&["192.0.2.1"]), 204);
    assert_eq!(servers(), json!(["192.0.2.1"]));

    device.expect("PUT", TRUNKS, json!({"trunk-vlans": [11]}), 201);
    device.expect("PATCH", TRUNKS, json!({"trunk-vlans": [12, 10]}), 204);
    device.expect("DELETE", &format!("{VLANS}/vlan=11"), NONE, 400);
    device.expect("DELETE", &format!("{TRUNKS}=11"), NONE, 204);
    device.expect("DELETE", &format!("{TRUNKS}=11"), NONE, 404);
    device.expect("DELETE", &format!("{VLANS}/vlan=11"), NONE, 204);
    assert_eq!(device.get(TRUNKS), json!([10, 12]));
    device.expect("POST", VLANS, json!({"vlan": [{"vlan-id": 11}]}), 201);
}

#[test]
fn a_refused_write_changes_nothing() {
    let device = Device::start(&[]);
    let store = device.simulator.store();
    let vlan = |entry: Value| json!({"vlans": {"vlan": [{"vlan-id": 20}, entry]}});
    let (absent, port) = (format!("{VLANS}/vlan=20"), format!("{INTERFACE}=1.0"));
    let member =
        |lag| json!({"interface": {"name": "1.0", "ethernet": {"config": {"aggregate-id": lag}}}});
    let server = json!({"address": "a", "config": {"key-id": 1}});
    let ntp = json!({"system": {"ntp": {"servers": {"server": server}}}});
    for (method, path, body, status, says) in [
        ("PATCH", VLANS, vlan(json!({"vlan-id": 4095})), 400, "invalid value"),
        ("PATCH", VLANS, vlan(json!({"vlan-id": 20})), 400, "duplicate"),
        ("PATCH", VLANS, vlan(json!({"vlan-id": 9, "state": {}})), 400, "unknown-element"),
        ("PATCH", VLANS, vlan(json!({"vlan-id": 9, "other:config": {}})), 400, "unknown-element"),
        ("PATCH", VLANS, vlan(json!({"vlan-id": 9, "config": {"vlan-id": 8}})), 400, "differs"),
        ("PATCH", VLANS, vlan(json!({"config": {"vlan-id": 8}})), 400, "missing-element"),
        ("PATCH", &absent, json!({"vlan": [{"vlan-id": 20}]}), 404, "nonexistent"),
        ("PUT", &absent, json!({"vlan": [{"vlan-id": 21}]}), 400, "URI names"),
        ("PUT", &absent, NONE, 400, "malformed-message"),
        ("POST", VLANS, json!({"vlan": [{"vlan-id": 20}, {"vlan-id": 10}]}), 409, "data-exists"),
        ("PUT", TRUNKS, json!({"trunk-vlans": ["11..13"]}), 400, "illegal reference"),
        ("PATCH", &port, member("lag"), 400, "illegal reference"),
        ("PATCH", &port, member("2.0"), 400, "not a LAG"),
        ("PATCH", SYSTEM, ntp, 400, "illegal reference"),
        ("DELETE", &port, NONE, 400, "physical"),
        ("DELETE", SYSTEM, NONE, 400, "admin"),
        ("PUT", TENANT, json!({"tenant": {"name": "web"}}), 400, "image is not configured"),
        ("GET", "openconfig-vlan:vlans/typo", NONE, 404, "uri keypath not found"),
        ("GET", "openconfig-vlan:vlans?typo=1", NONE, 400, "query parameter"),
    ] {
        let error = device.expect(method, path, body, status)["ietf-restconf:errors"].to_string();
        assert!(error.contains(says), "{method} {path}: {error}");
        assert_eq!(device.simulator.store(), store);
    }
}

#[test]
fn secrets_are_encrypted_and_passwords_never_read_back() {
    let device = Device::start(&[]);
    let body = json!({"system": {
        "ntp": {"ntp-keys": {"ntp-key": {"key-id": 1, "config": {"key-value": "hunter22"}}}},
        "snmp": {"users": {"user": {"name": "u", "config": {"privacy-password": "hunter22"}}}},
    }});
    device.expect("PATCH", SYSTEM, body, 204);
    let path = format!("{SYSTEM}/ntp/ntp-keys/ntp-key=1/config/key-value");
    let encrypted = device.get(&path);
    assert!(encrypted.as_str().unwrap().starts_with("$8$"));
    device.expect("PUT", &path, json!({"key-value": encrypted}), 204);
    assert_eq!(device.get(&path), encrypted);
    assert!(!device.get(SYSTEM).to_string().contains("privacy-password"));

    let admin = format!("{SYSTEM}/aaa/authentication/f5-system-aaa:users/user=admin/config");
    let password = json!({"f5-system-aaa:password": "hunter22"});
    device.expect("POST", &format!("{admin}/f5-system-aaa:set-password"), password, 204);
    assert_eq!(device.log_in(SYSTEM, None).status, 401);
    assert_eq!(device.log_in(SYSTEM, Some("hunter22")).status, 200);
    assert!(!device.simulator.store().to_string().contains("hunter22"));
}

#[test]
fn a_tenant_must_stop_before_it_is_resized() {
    let device = Device::start(&[]);
    device.deploy();
    assert_eq!(device.statuses(), ["Starting", "Starting", "Running"]);
    let config = device.get(&format!("{TENANT}/config"));
    assert_eq!([&config["memory"], &config["storage"]["size"]], [&json!("14848"), &json!(82)]);

    let resize = json!({"vcpu-cores-per-node": 4, "running-state": "deployed"});
    let error = device.change_tenant(resize.clone(), 400)["errors"].to_string();
    assert!(error.contains("cannot change vcpu-cores-per-node when tenant is in deployed state"));
    device.change_tenant(json!({"vlans": [11], "dag-ipv6-prefix-length": 128}), 204);
    device.simulator.set_fault("tenant-frozen").unwrap();
    device.change_tenant(json!({"cryptos": "enabled"}), 400);

    device.change_tenant(json!({"running-state": "provisioned"}), 204);
    device.change_tenant(resize.clone(), 400);
    assert_eq!(device.statuses(), ["Stopping", "Stopping", "Provisioned"]);
    device.change_tenant(json!({"storage": {"size": 81}}), 400);
    device.change_tenant(json!({"vcpu-cores-per-node": 6}), 400);
    device.change_tenant(json!({"nodes": [2]}), 400);
    device.change_tenant(json!({"max-nodes": 4}), 204);
    device.simulator.set_fault("max-nodes-fixed").unwrap();
    device.change_tenant(json!({"max-nodes": 8}), 400);
    device.change_tenant(resize, 204);
    device.simulator.set_fault("tenant-stuck=1").unwrap();
    assert_eq!(device.statuses(), ["Starting"; 3]);
    let image = format!("f5-tenant-images:images/image={}", config["image"].as_str().unwrap());
    device.expect("DELETE", &image, NONE, 400);
}

#[test]
fn each_platform_has_its_own_trees_and_ports() {
    let description = "openconfig-platform:components/component=platform/state/description";
    let ports = ["1.0", "1%2Fmgmt0", "2%2F1.0"].map(|name| format!("{INTERFACE}={name}"));
    let paths = [description, VLANS, "f5-system-slot:slots", &ports[0], &ports[1], &ports[2]];
    for (faults, statuses) in [
        (&[][..], [200, 200, 404, 200, 404, 404]),
        (&["velos-controller"], [404, 404, 200, 404, 200, 404]),
        (&["velos-partition"], [404, 200, 404, 404, 404, 200]),
    ] {
        let device = Device::start(faults);
        let store = device.simulator.store();
        assert_eq!(paths.map(|path| device.call("GET", path, &NONE).status), statuses);
        assert_eq!(device.simulator.store(), store);
    }
    let device = Device::start(&["velos-controller"]);
    let slot = json!({"slots": {"slot": {"slot-num": 1, "partition": "blue"}}});
    device.expect("PATCH", "f5-system-slot:slots", slot.clone(), 400);
    let partition = json!({"partition": {"name": "blue"}});
    device.expect("POST", "f5-system-partition:partitions", partition, 201);
    device.expect("PATCH", "f5-system-slot:slots", slot, 204);
}

#[test]
fn a_token_is_renewed_five_times_and_then_expires() {
    let mut device = Device::start(&["no-token-renewal=1"]);
    assert_eq!(device.call("GET", VLANS, &NONE).token, None);
    for renewal in 0..5 {
        device.simulator.skip(Duration::from_mins(11));
        if renewal == 0 {
            assert_eq!(device.call("GET", VLANS, &NONE).token, None);
        }
        device.token = device.call("GET", VLANS, &NONE).token.unwrap();
    }
    device.simulator.skip(Duration::from_mins(11));
    let last = device.call("GET", VLANS, &NONE);
    assert_eq!((last.status, last.token), (200, None));
    device.simulator.skip(Duration::from_mins(5));
    device.expect("GET", VLANS, NONE, 401);
}

#[test]
fn logins_can_be_refused() {
    let device = Device::start(&["basic-disabled"]);
    assert_eq!(send(device.request("GET", VLANS)).status, 401);
    assert_eq!(device.log_in(SYSTEM, None).status, 403);
    assert!(device.log_in("/api/data?depth=1", None).token.is_some());

    for (fault, bad_passwords) in [("login-limit", 0), ("lockout", 3), ("lockout=0", 10)] {
        let device = Device::start(&[fault]);
        (0..bad_passwords).for_each(|_| assert_eq!(device.log_in(SYSTEM, Some("no")).status, 401));
        assert_eq!(device.log_in(SYSTEM, None).status, 401, "{fault}");
        device.simulator.skip(Duration::from_mins(1));
        assert_eq!(device.log_in(SYSTEM, None).status, 200, "{fault}");
    }
}

#[test]
fn any_change_outdates_the_etag() {
    let device = Device::start(&[]);
    let etag = device.call("GET", VLANS, &NONE).etag.unwrap();
    let status = |method, header: &str| {
        let request = device.request(method, VLANS).header("x-auth-token", &device.token);
        send(request.header(header, &etag)).status
    };
    assert_eq!(status("GET", "if-none-match"), 304);
    device.expect("PUT", DNS, dns(&["192.0.2.1"]), 201);
    assert_eq!((status("GET", "if-none-match"), status("DELETE", "if-match")), (200, 412));
    device.simulator.set_fault("conditions-ignored").unwrap();
    assert_eq!(status("DELETE", "if-match"), 204);
}

#[test]
fn a_fault_changes_the_status() {
    let vlan = |id| json!({"vlan": {"config": {}, "vlan-id": id}});
    let (old, new) = (format!("{VLANS}/vlan=10"), format!("{VLANS}/vlan=20"));
    for (fault, method, path, body, statuses) in [
        ("api-root-only", "GET", VLANS, NONE, [404, 200]),
        ("restconf-root-only", "GET", "/api/data", NONE, [404, 200]),
        ("token-expired", "GET", VLANS, NONE, [401, 401]),
        ("token-replaced", "GET", VLANS, NONE, [200, 401]),
        ("listener-restart", "PUT", &new, vlan(20), [0, 201]),
        ("reply-lost", "PUT", &new, vlan(20), [0, 204]),
        ("lock-denied", "PUT", &new, vlan(20), [409, 201]),
        ("in-use", "PUT", &new, vlan(20), [409, 201]),
        ("keys-first", "PUT", &new, vlan(20), [400, 201]),
        ("put-always-204", "PUT", &new, vlan(20), [204, 204]),
        ("patch-200", "PATCH", &old, vlan(10), [200, 204]),
        ("patch-absent-400", "PATCH", &new, vlan(20), [400, 404]),
        ("reference-409", "PUT", TRUNKS, json!({"trunk-vlans": [9]}), [409, 400]),
        ("no-vlan-ranges", "PUT", TRUNKS, json!({"trunk-vlans": ["10..11"]}), [400, 201]),
        ("no-content-parameter", "GET", "/api/data?content=config", NONE, [400, 200]),
        ("no-depth-parameter", "GET", "/api/data?depth=1", NONE, [400, 200]),
    ] {
        let device = Device::start(&[&format!("{fault}=1")]);
        assert_eq!([(); 2].map(|()| device.call(method, path, &body).status), statuses, "{fault}");
    }
    let target = json!({"name": "t", "config": {"user": "u"}});
    let snmp = json!({"system": {"snmp": {"targets": {"target": target}}}});
    Device::start(&[]).expect("PATCH", SYSTEM, snmp.clone(), 400);
    Device::start(&["no-snmp-references"]).expect("PATCH", SYSTEM, snmp, 204);
    let plain = Device::start(&["plain-errors"]).expect("GET", &new, NONE, 404);
    assert_eq!(plain["errors"]["error"][0]["error-tag"], "invalid-value");
    assert_eq!(Device::start(&["html-errors"]).expect("GET", &new, NONE, 404), NONE);
}

#[test]
fn a_fault_changes_what_reads_back() {
    let network = json!({"address": "192.0.2.0", "prefix-length": 24});
    let system = json!({"system": {
        "logging": {"remote-servers": {"remote-server": {"host": "2001:DB8::1"}}},
        "allowed-ips": {"allowed-ip": {"name": "a", "config": {"ipv4": network}}},
    }});
    for (fault, shows) in [
        ("addresses-as-written", "2001:DB8::1"),
        ("expanded-ipv6", "2001:0db8:0000:0000:0000:0000:0000:0001"),
        ("keep-vlan-ranges", "10..11"),
        ("no-proto-default", r#""remote-port":514}"#),
        ("empty-descriptions", r#""description":"""#),
        ("numbers-as-text", r#""prefix-length":"24""#),
        ("content-ignored", r#""state""#),
    ] {
        let shown = [&[][..], &[fault]].map(|faults| {
            let device = Device::start(faults);
            device.expect("PATCH", SYSTEM, system.clone(), 204);
            device.expect("PUT", TRUNKS, json!({"trunk-vlans": ["10..11"]}), 201);
            device.get("/api/data?content=config").to_string().contains(shows)
        });
        assert_eq!(shown, [false, true], "{fault}");
    }
}

#[test]
fn changing_ciphers_restarts_the_listener() {
    let device = Device::start(&[]);
    let services = format!("{SYSTEM}/f5-security-ciphers:security/services");
    let sshd = json!({"service": {"name": "sshd", "config": {"ciphers": ["b", "a"]}}});
    device.expect("POST", &services, sshd, 201);
    device.expect("GET", VLANS, NONE, 0);
    let ciphers = format!("{services}/service=sshd/config/ciphers");
    assert_eq!(device.get(&ciphers), json!(["a", "b"]));
    device.simulator.set_fault("ordered-ciphers").unwrap();
    assert_eq!(device.get(&ciphers), json!(["b", "a"]));
}
