//! One small site for each vendor, and a server that stands in front of its simulator.

use serde_json::{Value, json};
use trueup_sim::Simulator;
use trueup_testkit::{Mock, Seen};

use crate::Folder;

pub(crate) const GROUP: &str =
    "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/g";
const SYSTEM: &str = "/data/openconfig-system:system";

pub(crate) struct Lab {
    pub plugin: &'static str,
    pub folder: Folder,
    pub simulator: Simulator,
}

/// Runs a check for each vendor, side by side.
pub(crate) fn for_each_vendor(check: impl Fn(&Lab) + Sync) {
    std::thread::scope(|scope| {
        for plugin in ["bigip", "f5os", "azure"] {
            let check = &check;
            let run = move || check(&Lab::start(plugin));
            std::thread::Builder::new().name(plugin.into()).spawn_scoped(scope, run).unwrap();
        }
    });
}

impl Lab {
    pub(crate) fn start(plugin: &'static str) -> Self {
        let (folder, simulator) = Folder::with_simulator(plugin);
        let lab = Self { plugin, folder, simulator };
        lab.want(&[lab.with_text("plain")]);
        lab
    }

    pub(crate) fn want(&self, resources: &[Value]) {
        self.folder.file("site.json", json!({"resources": resources}).to_string());
    }

    /// Makes the target the simulator's, but for these keys.
    pub(crate) fn target(&self, keys: Value) -> &Folder {
        let mut target = self.simulator.target().clone();
        target["retry_for"] = 0.into();
        target.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        self.folder.file("targets.json", json!({"targets": {"lab": target}}).to_string())
    }

    /// The key of the credential that the simulator's target has.
    pub(crate) fn credential(&self) -> &'static str {
        if self.plugin == "azure" { "token" } else { "password" }
    }

    /// A resource with a field of free text.
    pub(crate) fn with_text(&self, text: &str) -> Value {
        match self.plugin {
            "bigip" => {
                json!({"uri": "/mgmt/tm/ltm/pool/~Common~web", "config": {"description": text}})
            }
            "f5os" => json!({
                "uri": format!("{SYSTEM}/config"),
                "method": "PATCH",
                "config": {"openconfig-system:config": {"motd-banner": text}},
            }),
            _ => json!({
                "uri": format!("{GROUP}?api-version=2021-04-01"),
                "config": {"location": "eastus", "tags": {"note": text}},
            }),
        }
    }

    /// A resource with a field that the plugin knows to be secret. It needs `with_text` beside it.
    pub(crate) fn with_secret(&self, secret: &str) -> Value {
        match self.plugin {
            "bigip" => json!({
                "uri": "/mgmt/tm/ltm/monitor/http/~Common~m",
                "config": {"username": "probe", "password": secret},
            }),
            "f5os" => json!({
                "uri": format!("{SYSTEM}/ntp/ntp-keys/ntp-key=7"),
                "config": {"openconfig-system:ntp-key": [{
                    "key-id": 7,
                    "config": {"key-id": 7, "key-type": "F5_NTP_AUTH_SHA256", "key-value": secret},
                }]},
            }),
            _ => json!({
                "uri": format!("{GROUP}/providers/Microsoft.Sql/servers/db?api-version=2021-11-01"),
                "config": {
                    "location": "eastus",
                    "properties": {"administratorLogin": "boss", "administratorLoginPassword": secret},
                },
            }),
        }
    }

    /// The command that imports both of those.
    pub(crate) fn import(&self) -> String {
        let scope = match self.plugin {
            "bigip" => "/mgmt/tm/auth/partition/Common",
            "f5os" => SYSTEM,
            _ => GROUP,
        };
        format!("import . --target lab --uri {scope}")
    }

    pub(crate) fn origin(&self) -> &str {
        self.simulator.target()["url"].as_str().unwrap()
    }

    /// The simulator's certificate, as PEM.
    pub(crate) fn certificate(&self) -> Vec<u8> {
        std::fs::read(self.simulator.target()["ca_file"].as_str().unwrap()).unwrap()
    }

    /// A server that passes on to the simulator whatever `intercept` does not answer.
    pub(crate) fn front(
        &self,
        intercept: impl Fn(&Seen) -> Option<Value> + Send + 'static,
    ) -> Mock {
        let relay = self.relay("http");
        Mock::start(move |seen| intercept(seen).unwrap_or_else(|| relay(seen)))
    }

    /// The simulator's answer, with its links leading to the server that was asked.
    pub(crate) fn relay(&self, scheme: &'static str) -> impl Fn(&Seen) -> Value + Send + use<> {
        let authority = reqwest::Certificate::from_pem(&self.certificate()).unwrap();
        let client = reqwest::blocking::Client::builder().no_proxy().tls_certs_only([authority]);
        let (client, origin) = (client.build().unwrap(), self.origin().to_owned());
        move |seen| {
            let request =
                client.request(seen.method.parse().unwrap(), format!("{origin}{}", seen.url));
            let request =
                seen.headers.iter().fold(request, |it, (name, value)| it.header(name, value));
            let reply = request.body(seen.body.clone()).send().unwrap();
            let headers = reply.headers().iter().filter(|(name, _)| *name != "content-length");
            let headers: Value =
                headers.map(|(name, it)| (name.as_str(), it.to_str().unwrap())).collect();
            let status = reply.status().as_u16();
            let reply =
                json!({"status": status, "headers": headers, "body": reply.text().unwrap()});
            let front = format!("{scheme}://{}", seen.headers["host"]);
            serde_json::from_str(&reply.to_string().replace(&origin, &front)).unwrap()
        }
    }
}

/// Whether a request changes the configuration.
pub(crate) fn is_write(seen: &Seen) -> bool {
    let is_aside = seen.url.starts_with("/mgmt/shared/auth") || seen.url == "/mgmt/tm/transaction";
    seen.method != "GET" && !is_aside
}

/// An error that says `message`, in the forms of all three vendors at once.
pub(crate) fn refusal(status: u16, message: &str) -> Value {
    let body = json!({
        "message": message,
        "error": {"code": "Refused", "message": message},
        "errors": {"error": [{"error-message": message}]},
    });
    json!({"status": status, "body": body})
}
